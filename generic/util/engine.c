#include "util/engine.h"

#include <inttypes.h>
#include <stdio.h>

#include "util/text.h"

static _Thread_local EbError *divertedError;
static _Thread_local const EbPollHook *divertedPoll;

void
EbDivertErrors(EbError *error)
{
    divertedError = error;
}

void
EbDivertPolls(const EbPollHook *hook)
{
    divertedPoll = hook;
}

bool
EbPoll(const EbEngine *engine, uint64_t done, uint64_t total)
{
    const EbPollHook *hook = divertedPoll ? divertedPoll : &engine->poll;
    return !hook->call || hook->call(hook->clientData, done, total);
}

void
EbFormatMessage(char message[EB_MESSAGE_SPACE], const char *format, va_list arguments)
{
    char raw[EB_MESSAGE_SPACE];
    vsnprintf(raw, sizeof raw, format, arguments);
    EbCopyPrintable(message, EB_MESSAGE_SPACE, raw);
}

static void
Classify(EbError *error, EbErrorKind kind, const char *subject, const char *detail)
{
    error->kind = kind;
    snprintf(error->subject, sizeof error->subject, "%s", subject ? subject : "");
    snprintf(error->detail, sizeof error->detail, "%s", detail ? detail : "");
}

void
EbSetError(EbEngine *engine, EbErrorKind kind, const char *subject, const char *detail,
           const char *format, ...)
{
    EbError *error = divertedError ? divertedError : &engine->error;
    va_list arguments;
    va_start(arguments, format);
    EbFormatMessage(error->message, format, arguments);
    va_end(arguments);
    Classify(error, kind, subject, detail);
}

void
EbSetErrorAt(EbEngine *engine, EbErrorKind kind, const char *file, uint64_t place,
             const char *format, ...)
{
    EbError *error = divertedError ? divertedError : &engine->error;
    va_list arguments;
    va_start(arguments, format);
    EbFormatMessage(error->message, format, arguments);
    va_end(arguments);

    char detail[24];
    snprintf(detail, sizeof detail, "%" PRIu64, place);
    Classify(error, kind, file, detail);
}

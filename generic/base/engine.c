#include "base/engine.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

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
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(engine->error.message, sizeof engine->error.message, format, arguments);
    va_end(arguments);
    Classify(&engine->error, kind, subject, detail);
}

void
EbSetErrorAt(EbEngine *engine, EbErrorKind kind, const char *file, uint64_t place,
             const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(engine->error.message, sizeof engine->error.message, format, arguments);
    va_end(arguments);

    char detail[24];
    snprintf(detail, sizeof detail, "%" PRIu64, place);
    Classify(&engine->error, kind, file, detail);
}

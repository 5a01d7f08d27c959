/*
 * The text of Linux's ftrace, as the kernel, trace-cmd and perf print it. This file cuts it into
 * lines, and joins those that are one event. The text itself is not kept.
 */
#include <inttypes.h>

#include "formats/ftrace/log.h"
#include "formats/ftrace/probe.h"
#include "formats/ftrace/repeats.h"

/* The kernel prints an event into a page or two. */
enum { LONGEST_LINE = 64 << 10 };

enum { ENDINGS_BITS = 12, ENDING_BYTES = 8 };

typedef struct Reader {
    EbReader reader;
    EbTextPlace next; /* of the first unread byte */
    size_t searched;  /* so many of the unread bytes hold no newline */
    bool isSkipping;  /* the rest of an overlong line */

    /* An event that the next lines may add to: its line, and then what they have added. */
    EbSequel sequel;
    EbBuffer held;
    size_t heldLineLength;
    EbTextPlace heldPlace;

    uint64_t endings[1 << ENDINGS_BITS]; /* see IsWhole */
    EbRepeats repeats;
    EbTextLog log;
} Reader;

/* A hash of the last bytes of an event's line, which is longer than those. */
static uint64_t
EndingOf(EbSpan line)
{
    return EbMixHash(0, EbLoadText(line.end - ENDING_BYTES, ENDING_BYTES));
}

/*
 * A last line with no newline may have lost digits or fields. It is trusted if it ends in a
 * bracket, or just as an earlier line did.
 */
static bool
IsWhole(const Reader *reader, EbSpan line)
{
    EbLineHead head;
    const EbSpan trimmed = EbTrimLine(line);
    if (!EbParseHead(trimmed, &head)) {
        const EbRemarkKind kind = EbParseRemark(trimmed).kind;
        return kind == EB_REMARK_LOST || (kind == EB_REMARK_COMMENT && *line.at == '#');
    }
    const uint64_t ending = EndingOf(trimmed);
    return reader->endings[ending >> (64 - ENDINGS_BITS)] == ending ||
           strchr("\r)];}", line.end[-1]);
}

static bool
ReadHeld(Reader *reader)
{
    const EbSequel sequel = reader->sequel;
    const char *text = EbBufferText(&reader->held);
    reader->sequel = EB_NO_SEQUEL;
    if (!text) {
        return false;
    }
    const EbSpan line = {text, text + reader->heldLineLength};
    EbSpan more = {line.end, text + reader->held.length};
    EbLineHead head;
    EbParseHead(line, &head);
    if (sequel == EB_TEXT_FOLLOWS) {
        head.body.end = more.at = more.end;
    }
    const EbTextPlace place = reader->log.place;
    reader->log.place = reader->heldPlace;
    const bool isRead = EbReadEntry(&reader->log, &head, EbTrim(more));
    reader->log.place = place;
    return isRead;
}

static void
AddToHeld(Reader *reader, char separator, EbSpan text)
{
    EbAppendChar(&reader->held, separator);
    EbAppend(&reader->held, text.at, EbSpanLength(text));
}

static bool
ReadEventLine(Reader *reader, EbSpan line, EbLineHead *head)
{
    const uint64_t ending = EndingOf(line);
    reader->endings[ending >> (64 - ENDINGS_BITS)] = ending;
    reader->sequel = EbSequelOf(head);
    if (reader->sequel == EB_NO_SEQUEL) {
        EbTextLog *log = &reader->log;
        return EbReadEntry(log, head, (EbSpan){line.end, line.end}) &&
               (!log->isRepeatable || EbRememberLine(&reader->repeats, &log->types.arena, line,
                                                     head, &log->types.latest));
    }
    EbBufferClear(&reader->held);
    EbAppend(&reader->held, line.at, EbSpanLength(line));
    reader->heldLineLength = EbSpanLength(line);
    reader->heldPlace = reader->log.place;

    /* trace-cmd report -N puts the first frame on the event's own line. */
    EbSpan frame = head->body;
    if (head->layout != EB_LAYOUT_PERF && reader->sequel == EB_FRAMES_FOLLOW &&
        EbTakeThrough(&frame, ":") && EbSpanStarts(EbTrim(frame), "=>") &&
        EbParseFrame(frame, &frame)) {
        AddToHeld(reader, ' ', frame);
    }
    return true;
}

/* Adds the line to the held event, if it belongs there. */
static bool
Continues(Reader *reader, EbSpan line, const EbRemark *remark)
{
    EbSpan frame;
    const bool isKernels = remark->kind == EB_REMARK_LOST || *line.at == '#';
    if (reader->sequel == EB_NO_SEQUEL || isKernels || reader->held.length > LONGEST_LINE ||
        EbHasStamp(line)) {
        return false;
    }
    if (reader->sequel == EB_TEXT_FOLLOWS) {
        AddToHeld(reader, '\n', line);
    } else if (EbParseFrame(line, &frame)) {
        /* Some kernels pad a short stack with zeros. */
        if (!EbSpanIs(frame, "0")) {
            AddToHeld(reader, ' ', frame);
        }
    } else {
        return false;
    }
    return true;
}

static inline bool
EndHeld(Reader *reader)
{
    return reader->sequel == EB_NO_SEQUEL || ReadHeld(reader);
}

static bool
ReadLine(Reader *reader, EbSpan line)
{
    EbTextLog *log = &reader->log;
    if (EB_RARELY(log->place.line == 1)) {
        EbTake(&line, EB_BYTE_ORDER_MARK);
    }
    line = EbTrimLine(line);
    EbLineHead head;
    const EbTextRecord *record = EbFindRepeat(&reader->repeats, line, &head);
    if (record) {
        return EndHeld(reader) && EbReadRepeatedEntry(log, &head, record);
    }

    /* No tool prints a NUL, but a crash leaves them in place of what was not yet written. */
    if (EB_RARELY(memchr(line.at, '\0', EbSpanLength(line)) != NULL)) {
        return EndHeld(reader) && EbWarnOfLine(log, "the line has NUL bytes, and is left out");
    }
    if (EbParseHead(line, &head)) {
        return EndHeld(reader) && ReadEventLine(reader, line, &head);
    }
    const EbRemark remark = EbParseRemark(line);
    if (EbSpanIsEmpty(line) || Continues(reader, line, &remark)) {
        return true;
    }
    if (!EndHeld(reader)) {
        return false;
    }
    if (remark.kind != EB_REMARK_NONE) {
        return EbReadRemark(log, &remark);
    }

    /* Before the events there may be a prompt, or a tool's messages. */
    return (log->eventCount == 0 && !EbHasStamp(line)) ||
           EbWarnOfLine(log, "this is no event, and is left out");
}

static bool
Refuse(const Reader *reader, const char *fault)
{
    const EbImport *import = reader->log.import;
    return EB_FAIL_AT(import->base->engine, EB_ERROR_FORMAT, import->file, reader->log.place.offset,
                      "%s: line %" PRIu64 ": %s", import->file, reader->log.place.line, fault);
}

static bool
ReadOverlongLine(Reader *reader)
{
    return EndHeld(reader) &&
           (reader->log.eventCount == 0
                ? Refuse(reader, "the line is longer than 64 KiB, so this is not ftrace text")
                : EbWarnOfLine(&reader->log, "the line is longer than 64 KiB, and is left out"));
}

static EbSpan
Unread(const Reader *reader)
{
    const EbBytes *bytes = reader->reader.bytes;
    return (EbSpan){(const char *)bytes->unread, (const char *)bytes->end};
}

static bool
Push(EbReader *common)
{
    Reader *reader = (Reader *)common;
    EbSpan rest = Unread(reader);
    if (reader->next.offset == 0 &&
        (EbSpanStarts(rest, "\xff\xfe") || EbSpanStarts(rest, "\xfe\xff"))) {
        return Refuse(reader, "the text is in UTF-16; save it as UTF-8");
    }
    while (!EbSpanIsEmpty(rest)) {
        const char *newline =
            memchr(rest.at + reader->searched, '\n', EbSpanLength(rest) - reader->searched);
        const EbSpan line = {rest.at, newline ? newline : rest.end};
        const bool isOverlong = EbSpanLength(line) > LONGEST_LINE;
        if (!newline && !isOverlong && !reader->isSkipping) {
            reader->searched = EbSpanLength(rest);
            break;
        }
        reader->log.place = reader->next;
        if (!reader->isSkipping &&
            !(isOverlong ? ReadOverlongLine(reader) : ReadLine(reader, line))) {
            return false;
        }
        reader->isSkipping = !newline;
        reader->searched = 0;
        rest.at = newline ? newline + 1 : rest.end;
        reader->next.line += newline != NULL;
        reader->next.offset += (uint64_t)(rest.at - line.at);
    }
    common->bytes->unread = (const uint8_t *)rest.at;
    return !reader->log.isPastOpening || EbRecordsPublish(reader->log.records);
}

static bool
Finish(EbReader *common, const char *loss)
{
    Reader *reader = (Reader *)common;
    EbTextLog *log = &reader->log;
    const EbSpan last = Unread(reader);
    log->place = reader->next;
    const bool hasLast = !EbSpanIsEmpty(EbTrimLine(last));
    const bool isCut = hasLast && (loss || !IsWhole(reader, last));
    if ((hasLast && !isCut && !ReadLine(reader, last)) || !EndHeld(reader)) {
        return false;
    }
    if (log->eventCount == 0 && !log->hasHeader) {
        return Refuse(reader, loss    ? loss
                              : isCut ? "the text ends with no newline, before any whole event"
                                      : "the text ends with no event of ftrace or perf script");
    }
    return (!(loss || isCut) ||
            EbWarnOfLine(log, loss ? loss
                                   : "the last line has no newline and may be cut short, so it is "
                                     "left out")) &&
           EbEndTextLog(log);
}

static void
Destroy(EbReader *common)
{
    Reader *reader = (Reader *)common;
    EbTextLog *log = &reader->log;
    EbEngine *engine = reader->held.engine;
    EbBufferFree(&reader->held);
    EbMapFree(engine, &log->openCalls);
    EbFree(engine, log->functions.items);
    EbTextTypesFree(&log->types);
    EbRecordsDestroy(log->records);
    EbFree(engine, reader);
}

static EbReader *
Open(EbImport *import)
{
    static const EbReaderMethods methods = {Push, Finish, Destroy};
    EbEngine *engine = import->base->engine;
    Reader *reader = EbAllocateZeroed(engine, 1, sizeof *reader);
    EbRecords *records = reader ? EbRecordsCreate(import) : NULL;
    if (!records) {
        EbFree(engine, reader);
        return NULL;
    }
    reader->reader = (EbReader){.methods = &methods, .bytes = EbRecordsBytes(records)};
    reader->reader.bytes->isTransient = true;
    reader->held.engine = engine;
    reader->next.line = reader->log.place.line = 1;
    reader->log.import = import;
    reader->log.records = records;
    if (!EbTextTypesInit(&reader->log.types, import, records)) {
        Destroy(&reader->reader);
        return NULL;
    }
    return &reader->reader;
}

const EbFormat ebFtraceFormat = {
    .name = "ftrace",
    .title = "Linux traces as text",
    .noun = "ftrace text",
    .fileNoun = "a trace",
    .extensions = ".ftrace",
    .abilities = EB_TAKES_MAPS | EB_TAKES_FREQUENCY | EB_CAN_GROW,
    .probe = EbProbeFtrace,
    .open = Open,
};

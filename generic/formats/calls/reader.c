/*
 * Reads a recording of function calls into a base. Threads write their chunks at their own pace,
 * so no event's place is final, and none is published, until the file ends.
 */
#include <inttypes.h>

#include "formats/calls/threads.h"
#include "import/format.h"
#include "import/sniff.h"
#include "store/caveats.h"
#include "store/gaps.h"

#define HEADER_FIELD(reader, member) CALLS_FIELD((reader)->header, EbCallsHeader, member)

typedef struct Reader {
    EbReader reader;
    const EbImport *import;
    EbBase *base;
    EbCallsSource *source;
    const char *file;
    const uint8_t *header; /* NULL until it is whole */
    bool isAtEnd;
    uint64_t chunkCount;
    uint64_t firstHole; /* the offset of a page of zeros where a chunk could start, or 0 */
    EbCallsDamage damage;
} Reader;

static bool
CheckHeader(const Reader *reader, const uint8_t *bytes, size_t length)
{
    EbEngine *engine = reader->base->engine;
    const char *file = reader->file;
    const size_t versionAt = offsetof(EbCallsHeader, version);
    if (memcmp(bytes, CALLS_MAGIC, length < versionAt ? length : versionAt) != 0) {
        return EB_FAIL_AT(engine, EB_ERROR_FORMAT, file, 0,
                          "%s: this is not a recording of calls: it looks like %s", file,
                          EbSniff(bytes, length));
    }
    if (length < CALLS_PAGE) {
        return EB_FAIL_AT(engine, EB_ERROR_FORMAT, file, length,
                          "%s: the recording is cut off inside its header, at byte %zu", file,
                          length);
    }
    const uint64_t version = CALLS_FIELD(bytes, EbCallsHeader, version);
    if (version != CALLS_VERSION) {
        return EB_FAIL_AT(engine, EB_ERROR_FORMAT, file, versionAt,
                          "%s: this recording is of version %" PRIu64 ", which cannot be read: it "
                          "must be of version %d; a later eventbase may have written it",
                          file, version, CALLS_VERSION);
    }
    return CALLS_FIELD(bytes, EbCallsHeader, counterCount) <= CALLS_MAX_COUNTERS ||
           EB_FAIL_AT(engine, EB_ERROR_FORMAT, file, offsetof(EbCallsHeader, counterCount),
                      "%s: the header is damaged: it gives more than %d counters", file,
                      CALLS_MAX_COUNTERS);
}

static bool
ReadHeader(Reader *reader)
{
    EbBytes *bytes = &reader->source->bytes;
    const size_t length = bytes->end ? (size_t)(bytes->end - bytes->unread) : 0;
    if (length < CALLS_PAGE && !reader->isAtEnd) {
        return true;
    }
    if (!CheckHeader(reader, bytes->unread, length)) {
        return false;
    }
    reader->header = bytes->unread;
    bytes->unread += CALLS_PAGE;
    reader->source->counterCount = (uint32_t)HEADER_FIELD(reader, counterCount);
    EbLogInfo *info = &reader->base->info;
    info->os = "Linux";
    info->board = EbCallsText(reader->header + offsetof(EbCallsHeader, machine),
                              sizeof((EbCallsHeader *)0)->machine);
    info->clock = EB_CLOCK_TIMER;
    info->level = EB_LEVEL_EVENTS;
    info->frequency = EB_SECOND;
    return EbCallsMakeTypes(reader->source, reader->header);
}

static void
EndAt(Reader *reader, const uint8_t *at, const char *cause)
{
    EbCallsNoteDamage(&reader->damage, EbBytesOffset(&reader->source->bytes, at), cause);
    reader->reader.hasEnded = true;
}

/* A later name replaces an earlier name with the same number. */
static bool
ReadEntry(EbCallsSource *source, const uint8_t *entry, size_t size)
{
    EbEngine *engine = source->arena.engine;
    const uint64_t id = CALLS_FIELD(entry, EbCallsEntry, id);
    const uint8_t *body = entry + sizeof(EbCallsEntry);
    switch (CALLS_FIELD(entry, EbCallsEntry, kind)) {
    case CALLS_NAME:
        return EB_PUSH(engine, &source->names, EbCallsText(body, size - sizeof(EbCallsEntry))) &&
               EbMapPut(engine, &source->nameById, id, (uint32_t)source->names.count - 1);
    case CALLS_SITE: {
        const EbCallsSite site = {(uint32_t)CALLS_FIELD(body, EbCallsSite, function),
                                  (uint32_t)CALLS_FIELD(body, EbCallsSite, caller)};
        return EB_PUSH(engine, &source->sites, site) &&
               EbMapPut(engine, &source->siteById, id, (uint32_t)source->sites.count - 1);
    }
    case CALLS_MODULE:
        return EB_PUSH(engine, &source->modules, entry);
    default:
        return EB_PUSH(engine, &source->symbols, entry);
    }
}

static bool
ReadNames(Reader *reader, const EbCallsRun *chunk)
{
    static const size_t bodies[] = {[CALLS_NAME] = 1,
                                    [CALLS_SITE] = sizeof(EbCallsSite),
                                    [CALLS_MODULE] = sizeof(EbCallsModule),
                                    [CALLS_SYMBOL] = sizeof(EbCallsSymbol) + 1};
    const uint8_t *at = chunk->start + sizeof(EbCallsChunk);
    while ((size_t)(chunk->end - at) >= sizeof(EbCallsEntry)) {
        const size_t kind = CALLS_FIELD(at, EbCallsEntry, kind);
        const size_t size = CALLS_FIELD(at, EbCallsEntry, size);
        const bool fits = size <= (size_t)(chunk->end - at);
        if (kind == 0 || (!fits && chunk->isCutOff)) {
            break;
        }
        if (!fits || kind >= EB_COUNT_OF(bodies) || size < sizeof(EbCallsEntry) + bodies[kind]) {
            EbCallsNoteDamage(&reader->damage, EbBytesOffset(&reader->source->bytes, at),
                              "has a damaged name");
            break;
        }
        if (!ReadEntry(reader->source, at, size)) {
            return false;
        }
        at += size;
    }
    return true;
}

static bool
IsZeros(const uint8_t *bytes, size_t size)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* The size of the chunk, or of the hole, that is next; 0 for anything else. */
static size_t
NextSize(const uint8_t *at, size_t left)
{
    const size_t size = CALLS_FIELD(at, EbCallsChunk, size);
    if (CALLS_FIELD(at, EbCallsChunk, magic) != CALLS_CHUNK_MAGIC) {
        return IsZeros(at, left < CALLS_PAGE ? left : CALLS_PAGE) ? CALLS_PAGE : 0;
    }
    return size % CALLS_PAGE == 0 && size <= CALLS_MAX_CHUNK &&
                   CALLS_FIELD(at, EbCallsChunk, kind) <= CALLS_RECORDS
               ? size
               : 0;
}

/* A process that is killed as it adds a chunk leaves a hole, which is no damage. */
static bool
ReadChunk(Reader *reader, const uint8_t *at, size_t size, bool isCutOff)
{
    const EbCallsRun chunk = {at, at + size, isCutOff,
                              (uint32_t)CALLS_FIELD(at, EbCallsChunk, thread),
                              (uint32_t)CALLS_FIELD(at, EbCallsChunk, sequence)};
    if (CALLS_FIELD(at, EbCallsChunk, magic) != CALLS_CHUNK_MAGIC) {
        reader->firstHole =
            reader->firstHole ? reader->firstHole : EbBytesOffset(&reader->source->bytes, at);
        return true;
    }
    reader->chunkCount++;
    switch (CALLS_FIELD(at, EbCallsChunk, kind)) {
    case CALLS_NAMES:
        return ReadNames(reader, &chunk);
    case CALLS_RECORDS:
        return EB_PUSH(reader->base->engine, &reader->source->runs, chunk);
    default:
        return true;
    }
}

static bool
Read(Reader *reader)
{
    EbBytes *bytes = &reader->source->bytes;
    if (!reader->header && !ReadHeader(reader)) {
        return false;
    }
    while (reader->header && !reader->reader.hasEnded) {
        const uint8_t *at = bytes->unread;
        const size_t left = (size_t)(bytes->end - at);
        if (left < (reader->isAtEnd ? sizeof(EbCallsChunk) : CALLS_PAGE)) {
            break;
        }
        const size_t size = NextSize(at, left);
        if (size == 0) {
            EndAt(reader, at, "has no chunk where one should start,");
        } else if (size > left && !reader->isAtEnd) {
            break;
        }
        bytes->unread += size < left ? size : left;
        if (size > 0 && !ReadChunk(reader, at, (size_t)(bytes->unread - at), size > left)) {
            return false;
        }
    }
    return true;
}

static bool
Push(EbReader *reader)
{
    return Read((Reader *)reader);
}

/* The header gives the file's size and its number of chunks, and so shows missing chunks. */
static void
CheckExtent(Reader *reader)
{
    const EbBytes *bytes = &reader->source->bytes;
    const uint64_t size = EbBytesOffset(bytes, bytes->end);
    const uint64_t claimed = HEADER_FIELD(reader, claimedEnd);
    if (reader->reader.hasEnded) {
        return;
    }
    if (size < HEADER_FIELD(reader, writtenEnd)) {
        EbCallsNoteDamage(&reader->damage, size, "is cut off");
    } else if (reader->firstHole && reader->chunkCount < HEADER_FIELD(reader, chunkCount)) {
        EbCallsNoteDamage(&reader->damage, reader->firstHole, "has zeros in place of a chunk");
    } else if (size > claimed) {
        const size_t rest = (size_t)(bytes->end - bytes->unread);
        EbCallsNoteDamage(&reader->damage, claimed,
                          rest == 0 || IsZeros(bytes->unread, rest) ? "is padded with zeros"
                                                                    : "goes on past its end,");
    }
}

static void
CheckNames(Reader *reader)
{
    const EbCallsSource *source = reader->source;
    for (size_t i = 0; !reader->damage.cause && i < source->sites.count; i++) {
        if (EbMapGet(&source->nameById, source->sites.items[i].function) == EB_NONE) {
            reader->damage = (EbCallsDamage){CALLS_PAGE, "lacks some names, in the chunks"};
        }
    }
}

/* A ring's slots are taken in turn, so a turn past the last slot has come back to the first. */
static bool
WarnOfWrap(const Reader *reader)
{
    const uint64_t slots = HEADER_FIELD(reader, ringSlots);
    return slots == 0 || HEADER_FIELD(reader, ringTurn) <= slots ||
           EbBaseDoubt(reader->base, EB_CAVEAT_LOST, 0, EB_FOREVER,
                       "the ring has wrapped, and the earlier calls are gone; record with a larger "
                       "--ring, or with none, to keep them");
}

/* A thread that starts to lose events loses all the rest. */
static bool
WarnOfLoss(const Reader *reader, uint64_t origin)
{
    EbBase *base = reader->base;
    const uint64_t lost = HEADER_FIELD(reader, lostEvents);
    const uint64_t from = HEADER_FIELD(reader, lostFrom);
    if (lost == 0) {
        return true;
    }
    const EbTime start = origin > 0 && from > origin ? (EbTime)((from - origin) & INT64_MAX) : 0;
    const EbGap gap = {EB_NONE, start, start > EbBaseEnd(base) ? start : EbBaseEnd(base),
                       .cause = "dropped events"};
    if (from != 0 && !EB_PUSH(base->engine, &base->info.gaps, gap)) {
        return false;
    }
    EbSortGaps(base);
    char time[EB_NUMBER_SPACE];
    *EbWriteTime(time, start) = '\0';
    base->info.isComplete = false;
    base->info.damageOffset = HEADER_FIELD(reader, writtenEnd);
    return EbBaseWarn(base, "%" PRIu64 " entries and exits were lost%s%s%s: %s", lost,
                      from ? ", from " : "", from ? time : "", from ? " s on" : "",
                      EbCallsLossText(HEADER_FIELD(reader, loss)));
}

static bool
WarnOfDamage(const Reader *reader, const char *loss)
{
    EbBase *base = reader->base;
    const EbBytes *bytes = &reader->source->bytes;
    if (!loss && !reader->damage.cause) {
        return true;
    }
    base->info.isComplete = false;
    base->info.damageOffset = loss ? EbBytesOffset(bytes, bytes->end) : reader->damage.offset;
    return loss
               ? EbBaseWarn(base, "%s; the log is read up to byte %" PRIu64, loss,
                            base->info.damageOffset)
               : EbBaseWarn(base, "the recording %s at byte %" PRIu64 "; what comes before is kept",
                            reader->damage.cause, base->info.damageOffset);
}

static bool
WarnOfNoCalls(const Reader *reader)
{
    if (EbBaseCount(reader->base) > 0 || !reader->base->info.isComplete) {
        return true;
    }
    const bool hasFilters = reader->header[offsetof(EbCallsHeader, filters)] != '\0';
    return EbBaseWarn(reader->base, "no calls were recorded: %s",
                      HEADER_FIELD(reader, seen) != 0 && hasFilters
                          ? "--only and --skip left them all out"
                          : "the program ended before its first, or was not built with "
                            "-finstrument-functions");
}

static bool
Finish(EbReader *generalReader, const char *loss)
{
    Reader *reader = (Reader *)generalReader;
    uint64_t origin;
    reader->isAtEnd = true;
    if (!Read(reader) || !EbCallsMergeThreads(reader->import, reader->source, reader->header,
                                              &reader->damage, &origin)) {
        return false;
    }
    EbCallsIndex(reader->source);
    CheckExtent(reader);
    CheckNames(reader);
    return WarnOfWrap(reader) && WarnOfLoss(reader, origin) && WarnOfDamage(reader, loss) &&
           WarnOfNoCalls(reader);
}

static void
Destroy(EbReader *generalReader)
{
    Reader *reader = (Reader *)generalReader;
    EbSourceRelease(reader->source ? &reader->source->source : NULL);
    EbFree(reader->base->engine, reader);
}

static EbReader *
Open(EbImport *import)
{
    static const EbReaderMethods methods = {Push, Finish, Destroy};
    EbBase *base = import->base;
    Reader *reader = EbAllocate(base->engine, 1, sizeof *reader);
    if (!reader) {
        return NULL;
    }
    *reader = (Reader){.reader.methods = &methods,
                       .base = base,
                       .source = EbCallsSourceCreate(base->engine),
                       .import = import,
                       .file = import->file};
    if (!reader->source || !EbBaseAddSource(base, &reader->source->source)) {
        Destroy(&reader->reader);
        return NULL;
    }
    reader->reader.bytes = &reader->source->bytes;
    return &reader->reader;
}

static EbMatch
Probe(const EbProbe *probe)
{
    return EbHeadStartsWith(probe, CALLS_MAGIC) ? EB_MATCHES : EB_NO_MATCH;
}

const EbFormat ebCallsFormat = {
    .name = "calls",
    .title = "Recordings of calls",
    .noun = "a recording of calls",
    .fileNoun = "a recording",
    .extensions = ".calls",
    .probe = Probe,
    .open = Open,
};

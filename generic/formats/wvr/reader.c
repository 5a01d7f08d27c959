/*
 * Reads a VxWorks event log into a base. Damage is no failure: it gives a warning, and ends the log
 * or, with -recover, is skipped.
 *
 * The tokenizer cuts the bytes into batches of timed records, and the kernel model applies those.
 * For a large file the model runs on a worker, while this thread reads and cuts the next piece.
 * Until AwaitBatch, the worker then owns the base, the kernel, the gaps and the source's arena.
 */
#include <inttypes.h>
#include <stdio.h>

#include "formats/wvr/kernel.h"
#include "formats/wvr/records.h"
#include "formats/wvr/recover/gaps.h"
#include "import/format.h"
#include "import/sniff.h"
#include "util/worker.h"

enum { REVISION_END = 6 };

typedef enum Stage { AT_START, IN_HEADER, IN_EVENTS, ENDED } Stage;

/* The records that the model is applying, and how it has fared. */
typedef struct Batch {
    EbWvrRecords records;
    size_t applied; /* all, unless a record is damaged */
    bool hasFailed;
    EbError error;
} Batch;

typedef struct EbWvrReader {
    EbReader reader;
    EbBase *base;
    EbWvrSource *source;
    const char *file;
    const EbImport *import;
    Stage stage;
    const char *loss;
    EbWvrTokenizer tokenizer;
    EbWorker worker;
    Batch batch;
    EbWvrKernel kernel;
    bool isAtEnd;    /* the tokenizer will get no more bytes */
    EbWvrScan *scan; /* NULL without -recover */
    EbWvrGaps gaps;
    const EbWvrSkip *lastSkip; /* set if nothing can be read after the skip */
} EbWvrReader;

static bool
ReadRevision(EbWvrReader *reader, const uint8_t *bytes)
{
    EbWvrTarget *target = &reader->source->target;
    target->revision = EbLoad32(bytes + 2, target->isBigEndian);
    const uint32_t system = target->revision >> 16;
    const uint32_t low = target->revision & 0xffff;
    target->major = EbWvrMajorOf(target->revision);
    if (target->major == 5) {
        reader->base->info.os = low == 5 ? "VxWorks 5.5" : "VxWorks 5.x";
    } else if (target->major != 0) {
        reader->base->info.os = target->major == 7 ? "VxWorks 7" : "VxWorks 6.9";
    } else {
        const char *name = system == 0xcdcd                       ? "VxWorks AE"
                           : system >= 0xb1b1 && system <= 0xb1b5 ? "VxWorks 6.0 to 6.8"
                                                                  : "an unknown system";
        return EB_FAIL_AT(reader->base->engine, EB_ERROR_FORMAT, reader->file, 2,
                          "%s: this is a log of %s, revision 0x%08" PRIx32 ", which cannot be "
                          "read: it must be of VxWorks 5.x, 6.9 or 7",
                          reader->file, name, target->revision);
    }
    target->wordSize = target->major > 5 && low & WVR_IS_64_BIT ? 8 : 4;
    return true;
}

static bool
Identify(EbWvrReader *reader)
{
    EbEngine *engine = reader->base->engine;
    const uint8_t *bytes = reader->source->bytes.unread;
    const size_t length = (size_t)(reader->source->bytes.end - bytes);
    const bool isBigEndian = EbLoad16(bytes, true) == WVR_CONFIG;
    if (!isBigEndian && EbLoad16(bytes, false) != WVR_CONFIG) {
        return EB_FAIL_AT(engine, EB_ERROR_FORMAT, reader->file, 0,
                          "%s: this is not a VxWorks event log: it looks like %s", reader->file,
                          EbSniff(bytes, length));
    }
    if (length < REVISION_END) {
        return EB_FAIL_AT(engine, EB_ERROR_FORMAT, reader->file, 0,
                          "%s: the log is cut off inside its first record", reader->file);
    }
    reader->source->target.isBigEndian = reader->base->info.isBigEndian = isBigEndian;
    reader->base->info.level = EB_LEVEL_STATES;
    return ReadRevision(reader, bytes);
}

static bool
Define(EbWvrReader *reader)
{
    EbBase *base = reader->base;
    EbDefinitionStack *stack = &reader->source->definitions;
    EbHost *host = reader->import->host;
    if (!host->pushEventFiles(host, reader->source->target.revision, stack) ||
        !EbWvrCheckLayouts(reader->source)) {
        return false;
    }
    for (size_t i = 0; i < stack->count; i++) {
        const EbDefinitionFile *file = stack->items[i];
        if (file->isOnDisk && !EB_PUSH(base->engine, &base->info.definitionFiles, file->name)) {
            return false;
        }
        for (size_t j = 0; file->isOnDisk && j < file->warnings.count; j++) {
            if (!EB_PUSH(base->engine, &base->info.warnings, file->warnings.items[j])) {
                return false;
            }
        }
    }
    if (!EbFindLayout(stack, WVR_CONFIG) || !EbFindLayout(stack, WVR_STATE_CHANGE)) {
        return EB_FAIL_AT(base->engine, EB_ERROR_FORMAT, reader->file, 0,
                          "%s: the built-in event definitions of %s were not found", reader->file,
                          base->info.os);
    }
    if (!EbWvrLearnShape(&reader->tokenizer, WVR_STATE_CHANGE)) {
        return false;
    }
    reader->kernel.scheduler.stateChangeType = reader->tokenizer.shapes[WVR_STATE_CHANGE].type;
    return true;
}

static const char *
Remedy(const EbWvrReader *reader)
{
    return reader->scan ? "" : " without -recover";
}

/* Says why the log ends at the first unread byte, or nothing if that is just where it ends. */
static void
DescribeStop(const EbWvrReader *reader, EbWvrStop stop, char cause[WVR_CAUSE_SPACE])
{
    const EbBytes *bytes = &reader->source->bytes;
    const uint64_t offset = EbBytesOffset(bytes, bytes->unread);
    const unsigned id = EbLoad16(bytes->unread, reader->source->target.isBigEndian);
    *cause = '\0';
    if (reader->lastSkip && stop == WVR_NEEDS_MORE) {
        EbWvrDescribeSkip(reader->lastSkip, true, cause);
        if (reader->loss) {
            snprintf(cause + strlen(cause), WVR_CAUSE_SPACE - strlen(cause), "; %s", reader->loss);
        }
    } else if (stop == WVR_UNKNOWN_ID) {
        snprintf(cause, WVR_CAUSE_SPACE,
                 "the record at byte %" PRIu64
                 " has the unknown id %u, so the rest is not read%s; if "
                 "the event is your own, define it in a .e file, as in \"wvEvent MY_EVENT %u {} "
                 "{UINT32 value}\", and load that with -definitions",
                 offset, id, Remedy(reader), id);
    } else if (stop == WVR_LONG_FIELD) {
        snprintf(cause, WVR_CAUSE_SPACE,
                 "the record at byte %" PRIu64 " (id %u) gives a length above the limit of %d MiB, "
                 "so the rest is not read%s",
                 offset, id, WVR_MAX_FIELD_BYTES >> 20, Remedy(reader));
    } else if (stop == WVR_LATE_TIME) {
        snprintf(cause, WVR_CAUSE_SPACE,
                 "the time passes 2^63 ns at byte %" PRIu64 ", so the rest is not read", offset);
    } else if (reader->loss) {
        snprintf(cause, WVR_CAUSE_SPACE, "%s; the log is read up to byte %" PRIu64, reader->loss,
                 offset);
    } else if (stop == WVR_ONLY_ZEROS) {
        snprintf(cause, WVR_CAUSE_SPACE, "the log is padded with zeros from byte %" PRIu64, offset);
    } else if (bytes->unread < bytes->end) {
        const bool mayHideRecords = !reader->scan && bytes->end - bytes->unread > WVR_LONG_RECORD;
        snprintf(cause, WVR_CAUSE_SPACE,
                 "the log is cut off inside the record at byte %" PRIu64 "%s", offset,
                 mayHideRecords ? "; if its length is wrong, -recover reads on" : "");
    }
}

/* The tokenizer runs ahead, and so may have met zeros that lie beyond the log's final end. */
static bool
WarnOfZeros(const EbWvrReader *reader, const uint8_t *end)
{
    const EbWvrTokenizer *tokenizer = &reader->tokenizer;
    if (tokenizer->firstZerosSize == 0 ||
        tokenizer->firstZeros >= EbBytesOffset(&reader->source->bytes, end)) {
        return true;
    }
    reader->base->info.isComplete = false;
    reader->base->info.damageOffset = tokenizer->firstZeros;
    return EbBaseWarn(reader->base,
                      "%zu zeros at byte %" PRIu64 " are read as empty records; events may be "
                      "missing there, and -recover marks that as a gap",
                      tokenizer->firstZerosSize, tokenizer->firstZeros);
}

static bool
EndAt(EbWvrReader *reader, const uint8_t *address, const char *cause)
{
    EbBase *base = reader->base;
    reader->stage = ENDED;
    reader->reader.hasEnded = true;
    if (reader->tokenizer.firstCall > EbBytesOffset(&reader->source->bytes, address)) {
        base->info.level = EB_LEVEL_STATES;
    }
    if (reader->tokenizer.heldCount > 0 &&
        !EbBaseWarn(base,
                    "time was held at %" PRIu64 " of the records, where a stamp above the timer's "
                    "period would have turned it back",
                    reader->tokenizer.heldCount)) {
        return false;
    }
    if (!WarnOfZeros(reader, address) ||
        !EbWvrEndGaps(&reader->gaps, &reader->kernel, *cause != '\0')) {
        return false;
    }
    if (!*cause) {
        return true;
    }
    base->info.isComplete = false;
    base->info.damageOffset = EbBytesOffset(&reader->source->bytes, address);
    return EbBaseWarn(base, "%s", cause);
}

static bool
EndAtKernelDamage(EbWvrReader *reader, const uint8_t *address)
{
    char cause[WVR_CAUSE_SPACE];
    snprintf(cause, sizeof cause, "the record at byte %" PRIu64 " %s, so the rest is not read%s",
             EbBytesOffset(&reader->source->bytes, address), reader->kernel.damage, Remedy(reader));
    return EndAt(reader, address, cause);
}

static bool
EndAtStop(EbWvrReader *reader, EbWvrStop stop)
{
    char cause[WVR_CAUSE_SPACE];
    DescribeStop(reader, stop, cause);
    return EndAt(reader, reader->source->bytes.unread, cause);
}

static bool
EndsTheLog(const EbWvrReader *reader, EbWvrStop stop)
{
    return stop != WVR_GO_ON &&
           (reader->isAtEnd || (stop != WVR_NEEDS_MORE && stop != WVR_ONLY_ZEROS));
}

/* A header that is damaged before it has set the clock leaves nothing to keep. */
static bool
FailInHeader(const EbWvrReader *reader, EbWvrStop stop)
{
    EbEngine *engine = reader->base->engine;
    char cause[WVR_CAUSE_SPACE];
    DescribeStop(reader, stop, cause);
    if (*cause && engine->error.kind == EB_ERROR_FORMAT) {
        EbSetErrorAt(engine, EB_ERROR_FORMAT, reader->file,
                     EbBytesOffset(&reader->source->bytes, reader->source->bytes.unread),
                     "%s: the header gives no usable timer, and %s", reader->file, cause);
    }
    return false;
}

static bool
ReadHeader(EbWvrReader *reader)
{
    EbWvrTokenizer *tokenizer = &reader->tokenizer;
    EbWvrStop stop = EbWvrCutHeader(tokenizer);
    if (stop == WVR_FAILED || (stop != WVR_GO_ON && !EndsTheLog(reader, stop))) {
        return stop != WVR_FAILED;
    }
    if (!EbWvrStart(&reader->kernel, &tokenizer->clock, tokenizer->batch.items,
                    tokenizer->batch.count, reader->file)) {
        return stop != WVR_GO_ON && FailInHeader(reader, stop);
    }
    reader->base->info.records = tokenizer->batch.count;
    reader->stage = IN_EVENTS;
    if (EbWvrPassHeader(tokenizer) == WVR_LATE_TIME) {
        stop = WVR_LATE_TIME;
    }
    if (stop != WVR_GO_ON) {
        return EndAtStop(reader, stop);
    }
    return !reader->kernel.damage[0] || EndAtKernelDamage(reader, reader->source->bytes.unread);
}

static uint64_t
CountHeld(const EbWvrRecords *records, size_t first, size_t end)
{
    uint64_t count = 0;
    for (size_t i = first; i < end; i++) {
        count += (records->items[i].shape.flags & WVR_WAS_HELD) != 0;
    }
    return count;
}

static void
ApplyBatch(void *argument)
{
    EbWvrReader *reader = argument;
    Batch *batch = &reader->batch;
    const EbWvrRecord *records = batch->records.items;
    EbDivertErrors(&batch->error);
    batch->hasFailed =
        (reader->gaps.isOpen && !EbWvrCloseGap(&reader->gaps, &reader->kernel, records->time)) ||
        !EbWvrApply(&reader->kernel, records, batch->records.count, &batch->applied);
    EbDivertErrors(NULL);
}

/* Waits until the batch has been applied, if there is one. Damage in it ends the log. */
static bool
AwaitBatch(EbWvrReader *reader)
{
    Batch *batch = &reader->batch;
    const size_t count = batch->records.count;
    if (count == 0) {
        return true;
    }
    EbWorkerWait(&reader->worker);
    batch->records.count = 0;
    if (batch->hasFailed) {
        reader->base->engine->error = batch->error;
        return false;
    }
    reader->base->info.records += batch->applied;
    if (batch->applied == count) {
        return true;
    }
    EbWvrTokenizer *tokenizer = &reader->tokenizer;
    tokenizer->heldCount -= CountHeld(&batch->records, batch->applied, count) +
                            CountHeld(&tokenizer->batch, 0, tokenizer->timed);
    return EndAtKernelDamage(reader, EbWvrRecordStart(&batch->records.items[batch->applied]));
}

/* Starts to apply the tokenizer's timed records, after the batch before them. */
static bool
HandOver(EbWvrReader *reader)
{
    if (!AwaitBatch(reader)) {
        return false;
    }
    if (reader->stage == ENDED || reader->tokenizer.timed == 0) {
        return true;
    }
    if (!EbWvrTakeTimed(&reader->tokenizer, &reader->batch.records)) {
        return false;
    }
    EbWorkerRun(&reader->worker, ApplyBatch, reader);
    EbPrefaultNow(&reader->base->columns.arena.prefaulter);
    EbPrefaultNow(&reader->base->arena.prefaulter);
    return true;
}

static bool
ApplyTimed(EbWvrReader *reader)
{
    return HandOver(reader) && AwaitBatch(reader);
}

/* Also applies the records that wait for a stamp, as none will come. */
static bool
ApplyAll(EbWvrReader *reader)
{
    EbWvrTimeTheRest(&reader->tokenizer);
    return ApplyTimed(reader);
}

/* With both cores in use, further threads that touch fresh memory would only hold the worker up. */
static void
PrefaultByHand(const EbWvrReader *reader, bool isByHand)
{
    reader->base->arena.prefaulter.isByHand = isByHand;
    reader->base->columns.arena.prefaulter.isByHand = isByHand;
    reader->source->bytes.prefaulter.isByHand = isByHand;
}

/* A live log has no worker, as each of its pieces must show at once. */
static bool
HasWorker(EbWvrReader *reader)
{
    const EbImport *import = reader->import;
    const EbBytes *bytes = &reader->source->bytes;
    const uint64_t size = EbBytesOffset(bytes, bytes->end);
    if (import->path && !reader->worker.hasThread &&
        EbWorkerStart(&reader->worker, reader->base->engine,
                      size > import->total ? size : import->total)) {
        PrefaultByHand(reader, true);
    }
    return reader->worker.hasThread;
}

/*
 * Some pieces' worth of records evens out the pauses in which either thread gets fresh memory. The
 * first batches are smaller, as a short log would not repay the memory for large batches.
 */
static bool
IsWorthHandingOver(const EbWvrReader *reader)
{
    const size_t count = reader->tokenizer.timed;
    return count >= reader->base->engine->readSize / 2 || count >= reader->base->info.records / 32;
}

static bool
ReadEvents(EbWvrReader *reader)
{
    const bool hasWorker = HasWorker(reader);
    EbWvrStop stop = WVR_GO_ON;
    while (stop == WVR_GO_ON && reader->stage == IN_EVENTS) {
        stop = EbWvrCut(&reader->tokenizer, hasWorker);
        const bool mayLag = hasWorker && stop != WVR_NEW_ID && stop != WVR_FAILED;
        if (!(mayLag ? !IsWorthHandingOver(reader) || HandOver(reader) : ApplyTimed(reader))) {
            return false;
        }
        if (stop == WVR_NEW_ID && reader->stage == IN_EVENTS) {
            stop = EbWvrLearnNext(&reader->tokenizer);
        }
    }
    if (stop == WVR_FAILED && reader->stage != ENDED) {
        return false;
    }
    return reader->stage == ENDED || !EndsTheLog(reader, stop) ||
           (ApplyAll(reader) && (reader->stage == ENDED || EndAtStop(reader, stop)));
}

static bool
ReadRecords(EbWvrReader *reader)
{
    if (reader->stage == IN_HEADER && !ReadHeader(reader)) {
        return false;
    }
    return reader->stage != IN_EVENTS || ReadEvents(reader);
}

static bool
Skip(EbWvrReader *reader)
{
    EbWvrTokenizer *tokenizer = &reader->tokenizer;
    const EbWvrSkip *skip = &reader->scan->skip;
    if (reader->stage == IN_EVENTS && !ApplyAll(reader)) {
        return false;
    }
    if (reader->stage == ENDED) {
        return true;
    }
    /* The restart that the next tick would imply may have been skipped. */
    tokenizer->clock.awaitsRestart = false;
    const bool isOpened = EbWvrOpenGap(&reader->gaps, &reader->kernel, skip, tokenizer->lastTime);
    reader->source->bytes.unread += skip->to - skip->from;
    return isOpened;
}

/* Lets the tokenizer have the bytes that the scan trusts, a stretch at a time. */
static bool
ReadScanned(EbWvrReader *reader, bool isAtEnd)
{
    const EbBytes *bytes = &reader->source->bytes;
    EbWvrReport report = WVR_SCAN_SKIPS;
    while (report == WVR_SCAN_SKIPS && reader->stage != ENDED) {
        report = EbWvrScanAhead(reader->scan, isAtEnd);
        reader->tokenizer.withheld =
            (size_t)(EbBytesOffset(bytes, bytes->end) - reader->scan->trusted);
        reader->tokenizer.isAtEnd = report != WVR_SCAN_WAITS;
        reader->isAtEnd = report == WVR_SCAN_STOPS || report == WVR_SCAN_ENDS;
        if (reader->stage == IN_HEADER) {
            reader->kernel.mayLackCpus = reader->scan->plausibility.mayLackCpus;
        }
        reader->lastSkip = report == WVR_SCAN_STOPS ? &reader->scan->skip : NULL;
        if (!ReadRecords(reader) || (report == WVR_SCAN_SKIPS && !Skip(reader))) {
            return false;
        }
    }
    return true;
}

static bool
Read(EbWvrReader *reader, bool isAtEnd)
{
    const EbBytes *bytes = &reader->source->bytes;
    if (reader->stage == AT_START && (isAtEnd || bytes->end - bytes->unread >= EB_SNIFFED_BYTES)) {
        if (!Identify(reader) || !Define(reader)) {
            return false;
        }
        if (reader->import->options & EB_CAN_RECOVER) {
            reader->scan = EbWvrScanCreate(reader->base->engine, reader->source);
            if (!reader->scan) {
                return false;
            }
        }
        reader->stage = IN_HEADER;
    }
    reader->isAtEnd = reader->tokenizer.isAtEnd = isAtEnd;
    if (!(reader->scan ? ReadScanned(reader, isAtEnd) : ReadRecords(reader))) {
        return false;
    }
    /* The worker may go on while the pump reads, unless the pump will add a segment of bytes. */
    if (reader->batch.records.count > 0 && EbBytesRoom(bytes) > 0) {
        return true;
    }
    return AwaitBatch(reader) && EbBasePublish(reader->base);
}

static bool
Push(EbReader *reader)
{
    return Read((EbWvrReader *)reader, false);
}

static bool
Finish(EbReader *generalReader, const char *loss)
{
    EbWvrReader *reader = (EbWvrReader *)generalReader;
    reader->loss = loss;
    return Read(reader, true);
}

static void
Destroy(EbReader *generalReader)
{
    EbWvrReader *reader = (EbWvrReader *)generalReader;
    if (reader->worker.hasThread) {
        EbWorkerStop(&reader->worker);
        PrefaultByHand(reader, false);
    }
    EbFree(reader->base->engine, reader->batch.records.items);
    EbWvrKernelFree(&reader->kernel);
    EbWvrTokenizerFree(&reader->tokenizer);
    EbWvrScanFree(reader->base->engine, reader->scan);
    EbSourceRelease(reader->source ? &reader->source->source : NULL);
    EbFree(reader->base->engine, reader);
}

static EbReader *
Open(EbImport *import)
{
    static const EbReaderMethods methods = {Push, Finish, Destroy};
    EbBase *base = import->base;
    EbWvrReader *reader = EbAllocateZeroed(base->engine, 1, sizeof *reader);
    if (!reader) {
        return NULL;
    }
    reader->reader.methods = &methods;
    reader->base = base;
    reader->source = EbWvrSourceCreate(base->engine);
    EbWvrKernelInit(&reader->kernel, base, reader->source);
    reader->file = import->file;
    reader->import = import;
    if (!EbWvrTokenizerInit(&reader->tokenizer, base, reader->source) || !reader->source ||
        !EbBaseAddSource(base, &reader->source->source)) {
        Destroy(&reader->reader);
        return NULL;
    }
    reader->reader.bytes = &reader->source->bytes;
    return &reader->reader;
}

/* A log starts with EVENT_CONFIG, whose first field is the revision. */
static EbMatch
Probe(const EbProbe *probe)
{
    const bool isBigEndian = probe->length > 0 && EbLoad16(probe->head, true) == WVR_CONFIG;
    if (!isBigEndian && (probe->length == 0 || EbLoad16(probe->head, false) != WVR_CONFIG)) {
        return EB_NO_MATCH;
    }
    const uint32_t system = EbLoad32(probe->head + WVR_ID_SIZE, isBigEndian) >> 16;
    return (system >= 0xb000 && system <= 0xb1ff) || system == 0xcdcd ? EB_MATCHES : EB_MAY_MATCH;
}

const EbFormat ebWvrFormat = {
    .name = "wvr",
    .title = "VxWorks logs",
    .noun = "a .wvr log",
    .fileNoun = "a log",
    .extensions = ".wvr",
    .abilities = EB_TAKES_E_FILES | EB_TAKES_PROCESSORS | EB_CAN_RECOVER | EB_CAN_GROW,
    .probe = Probe,
    .open = Open,
};

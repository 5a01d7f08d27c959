#include "formats/ctf/reader.h"

#include <inttypes.h>

#include "formats/ctf/amend.h"
#include "formats/ctf/clock.h"
#include "formats/ctf/describe.h"
#include "formats/ctf/extent.h"
#include "formats/ctf/scheduler.h"
#include "store/gaps.h"
#include "util/text.h"

_Static_assert((int)EB_CTF_SPARE_BYTES >= (int)CTF_SLACK, "steps read past a packet's end");

enum { EVENTS_PER_REPORT = 1 << 18 };

struct EbCtfReader {
    EbBase *base;
    EbCtfSource *source;
    EbCtfMapping mapping;
    EbCtfLosses losses;
    bool hasOrigin;
    EB_ARRAY(EbCtfFile) given; /* as they were added; they own their places */
    EbCtfFiles files;
    EB_ARRAY(EbCtfStream) streams;
    EB_ARRAY(EbCtfStream *) heap; /* the streams that have an event, the earliest first */
    EbCtfScheduler scheduler;
};

EbCtfReader *
EbCtfReaderCreate(EbBase *base)
{
    EbCtfReader *reader = EbAllocateZeroed(base->engine, 1, sizeof *reader);
    if (!reader) {
        return NULL;
    }
    reader->scheduler.base = reader->losses.base = reader->base = base;
    reader->scheduler.source = reader->source = EbCtfSourceCreate(base->engine);
    if (!reader->source || !EbBaseAddSource(base, &reader->source->source)) {
        EbCtfReaderDestroy(reader);
        return NULL;
    }
    reader->mapping.arena = reader->losses.arena = &reader->source->arena;
    reader->scheduler.stateChangeType = EB_NONE;
    return reader;
}

void
EbCtfReaderDestroy(EbCtfReader *reader)
{
    if (reader) {
        EbEngine *engine = reader->base->engine;
        EbCtfSchedulerFree(&reader->scheduler);
        EbFree(engine, reader->mapping.rules.items);
        EbFree(engine, reader->losses.warnings.items);
        for (size_t i = 0; i < reader->given.count; i++) {
            EbFree(engine, reader->given.items[i].places);
        }
        EbFree(engine, reader->given.items);
        EbFree(engine, reader->files.items);
        EbFree(engine, reader->streams.items);
        EbFree(engine, reader->heap.items);
        EbSourceRelease(reader->source ? &reader->source->source : NULL);
        EbFree(engine, reader);
    }
}

static const char *
Keep(const EbCtfReader *reader, const char *text)
{
    return EbArenaString(&reader->source->arena, text, strlen(text));
}

static const char *
KeepDefinitionFile(const EbCtfReader *reader, const char *file)
{
    const char *kept = Keep(reader, file);
    return kept && EB_PUSH(reader->base->engine, &reader->base->info.definitionFiles, kept) ? kept
                                                                                            : NULL;
}

bool
EbCtfAddMapping(EbCtfReader *reader, const char *file, const char *text, bool isBuiltIn)
{
    file = KeepDefinitionFile(reader, file);
    return file && EbCtfParseMapping(&reader->mapping, file, text, isBuiltIn);
}

bool
EbCtfAddMetadata(EbCtfReader *reader, const char *file, EbCtfContents contents)
{
    EbCtfSource *source = reader->source;
    EbEngine *engine = reader->base->engine;
    const EbCtfTrace model = {
        .metadata = {.arena = &source->arena, .file = KeepDefinitionFile(reader, file)}};
    EbCtfTrace *trace =
        model.metadata.file ? EbArenaCopy(&source->arena, &model, sizeof model) : NULL;
    const bool isParsed =
        trace && EB_PUSH(engine, &source->traces, trace) &&
        (!contents.loss || EbBaseWarn(reader->base, "%s: %s", file, contents.loss)) &&
        EbCtfParseMetadata(&trace->metadata, contents.bytes, contents.size);
    EbFree(engine, contents.bytes);
    if (!isParsed || !EbCtfCompileAmended(trace)) {
        return false;
    }
    source->slotCount = trace->slotCount > source->slotCount ? trace->slotCount : source->slotCount;
    if (!EbCtfMakeTypes(source, trace, &reader->mapping)) {
        return false;
    }
    for (size_t i = 0; i < trace->eventCount; i++) {
        trace->actions |= trace->events[i].type->rules.actions;
    }
    EbCtfDeferAmendment(trace);
    return true;
}

bool
EbCtfAddStreamFile(EbCtfReader *reader, const char *name, EbCtfContents contents)
{
    EbCtfSource *source = reader->source;
    EbEngine *engine = reader->base->engine;
    if (!EB_PUSH(engine, &source->files, contents.bytes)) {
        EbFree(engine, contents.bytes);
        return false;
    }
    memset(contents.bytes + contents.size, 0, EB_CTF_SPARE_BYTES);
    const EbCtfFile file = {.name = EbCtfKeepPrintable(&source->arena, "", name),
                            .trace = source->traces.items[source->traces.count - 1],
                            .order = reader->given.count,
                            .bytes = contents.bytes,
                            .size = contents.size,
                            .loss = contents.loss ? Keep(reader, contents.loss) : NULL};
    return file.name && (file.loss || !contents.loss) && EB_PUSH(engine, &reader->given, file);
}

bool
EbCtfAddIndex(EbCtfReader *reader, const char *name, EbCtfContents contents)
{
    EbCtfSource *source = reader->source;
    EbCtfFile absent = {.name = EbCtfKeepPrintable(&source->arena, "", name),
                        .trace = source->traces.items[source->traces.count - 1]};
    if (absent.name) {
        EbCtfFile *latest =
            reader->given.count > 0 ? &reader->given.items[reader->given.count - 1] : NULL;
        EbCtfCheckIndex(latest && strcmp(latest->name, absent.name) == 0 ? latest : &absent,
                        contents.bytes, contents.size, &reader->losses);
    }
    EbFree(reader->base->engine, contents.bytes);
    return absent.name && !reader->losses.hasFailed;
}

static bool
FindPackets(EbCtfReader *reader)
{
    EbEngine *engine = reader->base->engine;
    EbCtfSlot *slots = EbCtfNewSlots(reader->source);
    for (size_t i = 0; slots && i < reader->given.count; i++) {
        EbCtfFile *file = &reader->given.items[i];
        const uint64_t before = reader->losses.warnings.count + reader->losses.unlisted;
        if (!EbCtfFindPackets(reader->source, file, slots, &reader->losses)) {
            return false;
        }
        const EbGap everything = {EB_NONE, CTF_NO_TIME, INT64_MAX, .cause = "damage"};
        const bool isDamaged = reader->losses.warnings.count + reader->losses.unlisted > before;
        if (file->packetCount > 0
                ? !EbCtfSplitFile(engine, *file, &reader->files)
                : isDamaged && !EB_PUSH(engine, &reader->base->info.gaps, everything)) {
            return false;
        }
    }
    EbCtfSortFiles(reader->files.items, reader->files.count);
    return slots != NULL;
}

static bool
AddStream(EbCtfReader *reader, const EbCtfFile *first, const EbCtfFile *last)
{
    const uint64_t onCpus = CTF_SWITCHING | CTF_ACTION(INTERRUPT);
    const EbCtfStreamClass *streamClass = first->places->packet.streamClass;
    EbCtfStream stream = {.time = CTF_NO_TIME,
                          .cursor.slots = EbCtfNewSlots(reader->source),
                          .context = EB_NONE,
                          .streamClass = streamClass,
                          .source = reader->source,
                          .losses = &reader->losses,
                          .file = first,
                          .lastFile = last,
                          .name = first->name,
                          .lastSign = CTF_NO_TIME,
                          .firstBegin = CTF_NO_TIME,
                          .openGap = EB_NONE};
    for (const EbCtfFile *file = first; file <= last; file++) {
        stream.followsCpu |= (file->trace->actions & onCpus) != 0;
        stream.hasManyCpus |= streamClass->eventsGiveCpu || file->trace->actions & CTF_ACTION(CPU);
    }
    const bool givesCpu = streamClass->roles[CTF_CPU] != EB_NONE || streamClass->eventsGiveCpu;
    stream.isScheduled = stream.followsCpu || (reader->scheduler.hasSwitches && givesCpu);
    reader->scheduler.isSmp |= streamClass->eventsGiveCpu;
    return stream.cursor.slots && EB_PUSH(reader->base->engine, &reader->streams, stream);
}

/* Events at one time come in the order of their streams. */
static inline bool
IsEarlier(const EbCtfStream *a, const EbCtfStream *b)
{
    return a->time < b->time || (a->time == b->time && a < b);
}

static inline void
SiftDown(EbCtfStream **heap, size_t count, size_t place)
{
    EbCtfStream *stream = heap[place];
    for (size_t child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && IsEarlier(heap[child + 1], heap[child]);
        if (IsEarlier(stream, heap[child])) {
            break;
        }
        heap[place] = heap[child];
    }
    heap[place] = stream;
}

static bool
AddStreams(EbCtfReader *reader)
{
    const EbCtfFile *files = reader->files.items;
    for (size_t first = 0, last = 0; first < reader->files.count; first = ++last) {
        while (last + 1 < reader->files.count &&
               EbCtfAreOneStream(&files[first], &files[last + 1])) {
            last++;
        }
        if (!AddStream(reader, &files[first], &files[last])) {
            return false;
        }
    }
    return true;
}

static bool
PrepareStreams(EbCtfReader *reader, EbCtfOptions *options)
{
    EbCtfSlot *spareSlots = EbCtfNewSlots(reader->source);
    bool canRecover = false;
    for (size_t i = 0; i < reader->streams.count; i++) {
        EbCtfStream *stream = &reader->streams.items[i];
        const uint32_t *roles = stream->streamClass->roles;
        stream->spareSlots = spareSlots;
        stream->recovers = options->recovers;
        canRecover |= roles[CTF_TOTAL_SIZE] == EB_NONE && roles[CTF_CONTENT_SIZE] == EB_NONE;
    }
    options->recovers &= canRecover;
    reader->scheduler.gapsHideAll = options->recovers && reader->streams.count == 1;
    return spareSlots && EbCtfStartClocks(reader->base, reader->source, reader->streams.items,
                                          reader->streams.count, &options->frequency);
}

static bool
StartStreams(EbCtfReader *reader)
{
    EbLogInfo *info = &reader->base->info;
    for (size_t i = 0; i < reader->streams.count; i++) {
        EbCtfStream *stream = &reader->streams.items[i];
        if (EbCtfNextEvent(stream) && !EB_PUSH(reader->base->engine, &reader->heap, stream)) {
            return false;
        }
    }
    for (size_t place = reader->heap.count / 2; place-- > 0;) {
        SiftDown(reader->heap.items, reader->heap.count, place);
    }
    info->clock = info->frequency ? EB_CLOCK_TIMER : EB_CLOCK_NONE;
    reader->scheduler.isSmp |= info->cpus > 1 || reader->mapping.actions & CTF_ACTION(CPU);
    return !reader->losses.hasFailed;
}

/* A CPU with a stream of its own is traced from the start. */
static void
StartCpus(EbCtfReader *reader)
{
    for (size_t i = 0; i < reader->streams.count; i++) {
        const EbCtfStream *stream = &reader->streams.items[i];
        if (stream->followsCpu && stream->streamClass->roles[CTF_CPU] != EB_NONE) {
            EbCtfStartCpu(&reader->scheduler, stream->cpu);
        }
    }
}

/* Events that have no time come first, at 0; if none has one, event N is at N seconds. */
static bool
SetUnusualTime(EbCtfReader *reader, const EbCtfStream *stream)
{
    EbLogInfo *info = &reader->base->info;
    if (info->clock == EB_CLOCK_NONE) {
        reader->scheduler.time = (EbTime)info->records * EB_SECOND;
    } else if (stream->time != CTF_NO_TIME && !reader->hasOrigin) {
        info->origin = stream->time;
        reader->hasOrigin = true;
    } else if (reader->hasOrigin) {
        return EB_FAIL(reader->base->engine, EB_ERROR_LIMIT, "time", NULL,
                       "%s: the events span more than 2^63 ns", stream->name);
    }
    return true;
}

static inline bool
TakeEvent(EbCtfReader *reader, EbCtfStream *stream)
{
    EbCtfScheduler *scheduler = &reader->scheduler;
    EbLogInfo *info = &reader->base->info;
    const uint64_t elapsed = (uint64_t)stream->time - (uint64_t)info->origin;
    scheduler->cpu = stream->cpu;
    if (EB_RARELY(!stream->type)) {
        for (uint32_t cpu = 0; stream->followsCpu && cpu < info->cpus; cpu++) {
            if (cpu == stream->cpu || stream->hasManyCpus) {
                EbCtfLoseTrack(scheduler, cpu);
            }
        }
        return !scheduler->hasFailed;
    }
    if (!EB_RARELY(!reader->hasOrigin || elapsed > INT64_MAX)) {
        scheduler->time = (EbTime)elapsed;
    } else if (!SetUnusualTime(reader, stream)) {
        return false;
    }
    scheduler->locator = stream->locator;
    if (EB_RARELY(info->records++ == 0)) {
        StartCpus(reader);
    }
    EbCtfSchedule(scheduler, stream);
    return !scheduler->hasFailed;
}

static uint64_t
BytesDone(const EbCtfReader *reader)
{
    uint64_t done = 0;
    for (size_t i = 0; i < reader->streams.count; i++) {
        done += reader->streams.items[i].bytesDone;
    }
    return done;
}

static bool
Merge(EbCtfReader *reader, EbCtfProgress *progress, void *clientData)
{
    EbCtfStream **heap = reader->heap.items;
    uint32_t taken = 0;
    for (size_t count = reader->heap.count; count > 0;) {
        if (!TakeEvent(reader, heap[0])) {
            return false;
        }
        if (!EbCtfNextEvent(heap[0])) {
            heap[0] = heap[--count];
        }
        SiftDown(heap, count, 0);
        if (EB_RARELY(++taken % EVENTS_PER_REPORT == 0) &&
            !progress(clientData, BytesDone(reader))) {
            return false;
        }
    }
    return !reader->losses.hasFailed && EbCtfEndSchedule(&reader->scheduler);
}

/* The warnings of damage come last, as -strict expects. */
static bool
ReportLosses(EbCtfReader *reader)
{
    EbBase *base = reader->base;
    const EbCtfLosses *losses = &reader->losses;
    for (size_t i = 0; i < base->info.gaps.count; i++) {
        EbGap *gap = &base->info.gaps.items[i];
        gap->from = EbCtfWithinLog(base, gap->from);
        gap->to =
            base->info.clock == EB_CLOCK_NONE ? EbBaseEnd(base) : EbCtfWithinLog(base, gap->to);
    }
    EbSortGaps(base);
    for (size_t i = 0; i < reader->streams.count; i++) {
        if (!EbCtfReportClock(&reader->streams.items[i])) {
            return false;
        }
    }
    if (!EbCtfCheckExtents(base, reader->streams.items, reader->streams.count)) {
        return false;
    }

    /* Where there is damage, that already explains a missing stream. */
    if (losses->warnings.count == 0 &&
        !EbCtfCheckCpus(base, reader->streams.items, reader->streams.count,
                        reader->scheduler.isTarget)) {
        return false;
    }
    if (losses->unlisted > 0 &&
        !EbBaseWarn(base, "%" PRIu64 " more warnings of damage are left out", losses->unlisted)) {
        return false;
    }
    for (size_t i = 0; i < losses->warnings.count; i++) {
        if (!EB_PUSH(base->engine, &base->info.warnings, losses->warnings.items[i])) {
            return false;
        }
    }
    return true;
}

bool
EbCtfRead(EbCtfReader *reader, EbCtfOptions *options, EbCtfProgress *progress, void *clientData)
{
    if (!EbCtfDescribe(reader->base, reader->source, &reader->mapping)) {
        return false;
    }
    EbCtfBeginSchedule(&reader->scheduler, reader->mapping.actions);
    reader->scheduler.isOldLinux = EbGlobMatches("Linux 3.[0-8].*", reader->base->info.os);
    return FindPackets(reader) && AddStreams(reader) && PrepareStreams(reader, options) &&
           StartStreams(reader) && Merge(reader, progress, clientData) &&
           EbCtfNameTasks(&reader->scheduler) && ReportLosses(reader) &&
           EbCtfSourceSeal(reader->source);
}

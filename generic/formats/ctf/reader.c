#include "formats/ctf/reader.h"

#include <inttypes.h>

#include "formats/ctf/amend.h"
#include "formats/ctf/clock.h"
#include "formats/ctf/describe.h"
#include "formats/ctf/extent.h"
#include "import/maps/model.h"
#include "import/sorter.h"
#include "store/gaps.h"

_Static_assert((int)EB_CTF_SPARE_BYTES >= (int)CTF_SLACK, "steps read past a packet's end");

enum { EVENTS_PER_REPORT = 1 << 18 };

struct EbCtfReader {
    EbBase *base;
    EbCtfSource *source;
    EbRuleSet ruleSet;
    EbCtfLosses losses;
    bool hasOrigin;
    EbTime time;               /* of the latest event, from the origin */
    EB_ARRAY(EbCtfFile) given; /* in the order added; these own their `places` */
    EbCtfFiles files;
    EB_ARRAY(EbCtfStream) streams;
    EbStreamHeap heap;
    EbMapped model;
};

EbCtfReader *
EbCtfReaderCreate(EbBase *base)
{
    EbCtfReader *reader = EbAllocateZeroed(base->engine, 1, sizeof *reader);
    if (!reader) {
        return NULL;
    }
    reader->losses.base = reader->base = base;
    reader->source = EbCtfSourceCreate(base->engine);
    EbMappedInit(&reader->model, base, (EbMappedSource *)reader->source);
    if (!reader->source || !EbBaseAddSource(base, &reader->source->mapped.source)) {
        EbCtfReaderDestroy(reader);
        return NULL;
    }
    reader->ruleSet.arena = reader->losses.arena = &reader->source->mapped.arena;
    return reader;
}

void
EbCtfReaderDestroy(EbCtfReader *reader)
{
    if (reader) {
        EbEngine *engine = reader->base->engine;
        EbMappedFree(&reader->model);
        EbRuleSetFree(engine, &reader->ruleSet);
        EbFree(engine, reader->losses.warnings.items);
        for (size_t i = 0; i < reader->given.count; i++) {
            EbFree(engine, reader->given.items[i].places);
        }
        EbFree(engine, reader->given.items);
        EbFree(engine, reader->files.items);
        EbFree(engine, reader->streams.items);
        EbFree(engine, reader->heap.items);
        EbSourceRelease(reader->source ? &reader->source->mapped.source : NULL);
        EbFree(engine, reader);
    }
}

static const char *
Keep(const EbCtfReader *reader, const char *text)
{
    return EbArenaString(&reader->source->mapped.arena, text, strlen(text));
}

static const char *
KeepDefinitionFile(const EbCtfReader *reader, const char *file)
{
    const char *kept = Keep(reader, file);
    return kept && EB_PUSH(reader->base->engine, &reader->base->info.definitionFiles, kept) ? kept
                                                                                            : NULL;
}

EbRuleSet *
EbCtfRuleSet(EbCtfReader *reader)
{
    return &reader->ruleSet;
}

bool
EbCtfAddMetadata(EbCtfReader *reader, const char *file, EbCtfContents contents)
{
    EbCtfSource *source = reader->source;
    EbEngine *engine = reader->base->engine;
    const EbCtfTrace model = {
        .metadata = {.arena = &source->mapped.arena, .file = KeepDefinitionFile(reader, file)}};
    EbCtfTrace *trace =
        model.metadata.file ? EbArenaCopy(&source->mapped.arena, &model, sizeof model) : NULL;
    const bool isParsed =
        trace && EB_PUSH(engine, &source->traces, trace) &&
        (!contents.loss || EbBaseWarn(reader->base, "%s: %s", file, contents.loss)) &&
        EbCtfParseMetadata(&trace->metadata, contents.bytes, contents.size);
    EbFree(engine, contents.bytes);
    if (!isParsed || !EbCtfCompileAmended(trace)) {
        return false;
    }
    source->mapped.slotCount =
        trace->slotCount > source->mapped.slotCount ? trace->slotCount : source->mapped.slotCount;
    if (!EbCtfMakeTypes(source, trace, &reader->ruleSet)) {
        return false;
    }
    for (size_t i = 0; i < trace->eventCount; i++) {
        trace->actions |= trace->events[i].type->mapped.rules.actions;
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
    const EbCtfFile file = {.name = EbKeepPrintable(&source->mapped.arena, "", name),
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
    EbCtfFile absent = {.name = EbKeepPrintable(&source->mapped.arena, "", name),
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
    EbSlot *slots = EbCtfNewSlots(reader->source);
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
    const uint64_t onCpus = EB_SWITCHING | EB_ACTION(INTERRUPT);
    const EbCtfStreamClass *streamClass = first->places->packet.streamClass;
    EbCtfStream stream = {.time = CTF_NO_TIME,
                          .cursor.slots = EbCtfNewSlots(reader->source),
                          .streamClass = streamClass,
                          .source = reader->source,
                          .losses = &reader->losses,
                          .file = first,
                          .lastFile = last,
                          .name = first->name,
                          .intactUntil = CTF_NO_TIME,
                          .firstBegin = CTF_NO_TIME,
                          .openGap = EB_NONE};
    for (const EbCtfFile *file = first; file <= last; file++) {
        stream.followsCpu |= (file->trace->actions & onCpus) != 0;
        stream.hasManyCpus |= streamClass->eventsGiveCpu || file->trace->actions & EB_ACTION(CPU);
    }
    const bool isOfOneCpu = streamClass->roles[CTF_CPU] != EB_NONE;
    const bool givesCpu = isOfOneCpu || streamClass->eventsGiveCpu;
    const EbMappedStream mapped = {.name = stream.name,
                                   .isScheduled =
                                       stream.followsCpu || (reader->model.hasSwitches && givesCpu),
                                   .isOfOneCpu = isOfOneCpu};
    reader->model.scheduler.isSmp |= streamClass->eventsGiveCpu;
    return stream.cursor.slots && EB_PUSH(reader->base->engine, &reader->streams, stream) &&
           EbAddStream(&reader->model, mapped);
}

/* Events with the same time come in the order of their streams. */
static inline EbStreamHead
HeadOf(const EbCtfStream *stream, uint32_t number)
{
    return (EbStreamHead){stream->time, number, number};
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
    EbSlot *spareSlots = EbCtfNewSlots(reader->source);
    bool canRecover = false;
    for (size_t i = 0; i < reader->streams.count; i++) {
        EbCtfStream *stream = &reader->streams.items[i];
        const uint32_t *roles = stream->streamClass->roles;
        stream->spareSlots = spareSlots;
        stream->recovers = options->recovers;
        canRecover |= roles[CTF_TOTAL_SIZE] == EB_NONE && roles[CTF_CONTENT_SIZE] == EB_NONE;
    }
    options->recovers &= canRecover;
    reader->model.gapsHideAll = options->recovers && reader->streams.count == 1;
    return spareSlots && EbCtfStartClocks(reader->base, reader->source, reader->streams.items,
                                          reader->streams.count, &options->frequency);
}

static bool
StartStreams(EbCtfReader *reader)
{
    EbLogInfo *info = &reader->base->info;
    for (uint32_t i = 0; i < reader->streams.count; i++) {
        if (EbCtfNextEvent(&reader->streams.items[i]) &&
            !EbHeapAdd(reader->base->engine, &reader->heap, HeadOf(&reader->streams.items[i], i))) {
            return false;
        }
    }
    info->clock = info->frequency ? EB_CLOCK_TIMER : EB_CLOCK_NONE;
    reader->model.scheduler.isSmp |= info->cpus > 1 || reader->ruleSet.actions & EB_ACTION(CPU);
    return !reader->losses.hasFailed;
}

/* A CPU with a stream of its own is traced from the first event on. */
static bool
StartCpus(EbCtfReader *reader, uint64_t locator)
{
    for (size_t i = 0; i < reader->streams.count; i++) {
        const EbCtfStream *stream = &reader->streams.items[i];
        const EbMappedEvent start = {reader->time, locator, .noticeCpu = stream->cpu,
                                     .kind = EB_CPU_IS_TRACED};
        if (stream->followsCpu && stream->streamClass->roles[CTF_CPU] != EB_NONE &&
            !EbApplyRules(&reader->model, &start, NULL)) {
            return false;
        }
    }
    return true;
}

/* Events that have no time come first, at 0; if none has one, event N is at N seconds. */
static bool
SetUnusualTime(EbCtfReader *reader, const EbCtfStream *stream)
{
    EbLogInfo *info = &reader->base->info;
    if (info->clock == EB_CLOCK_NONE) {
        reader->time = (EbTime)info->records * EB_SECOND;
    } else if (stream->time != CTF_NO_TIME && !reader->hasOrigin) {
        info->origin = stream->time;
        reader->hasOrigin = true;
    } else if (reader->hasOrigin) {
        return EB_FAIL(reader->base->engine, EB_ERROR_LIMIT, "time", NULL,
                       "%s: the events span more than 2^63 ns", stream->name);
    }
    return true;
}

static bool
LoseTrack(EbCtfReader *reader, const EbCtfStream *stream)
{
    for (uint32_t cpu = 0; stream->followsCpu && cpu < reader->base->info.cpus; cpu++) {
        const EbMappedEvent loss = {
            .noticeCpu = cpu, .cpu = (uint16_t)stream->cpu, .kind = EB_CPU_IS_LOST};
        if ((cpu == stream->cpu || stream->hasManyCpus) &&
            !EbApplyRules(&reader->model, &loss, NULL)) {
            return false;
        }
    }
    return true;
}

static inline bool
TakeEvent(EbCtfReader *reader, EbCtfStream *stream, uint32_t number)
{
    if (EB_RARELY(!stream->type)) {
        return LoseTrack(reader, stream);
    }
    EbLogInfo *info = &reader->base->info;
    const uint64_t elapsed = (uint64_t)stream->time - (uint64_t)info->origin;
    if (!EB_RARELY(!reader->hasOrigin || elapsed > INT64_MAX)) {
        reader->time = (EbTime)elapsed;
    } else if (!SetUnusualTime(reader, stream)) {
        return false;
    }
    if (EB_RARELY(info->records++ == 0) && !StartCpus(reader, stream->locator)) {
        return false;
    }
    EbMappedType *type = &stream->type->mapped;
    if (EB_RARELY(type->rules.actions & EB_ACTION(CPU))) {
        const EbRule *rule = EbRuleFor(&type->rules, EB_DO_CPU);
        EbCtfSetCpu(stream, EbRuleNumber(rule, EB_KEY_VALUE, stream->cursor.slots));
    }
    const EbMappedEvent event = {reader->time, stream->locator, type, .stream = number,
                                 .cpu = (uint16_t)stream->cpu};
    return EbApplyRules(&reader->model, &event, stream->cursor.slots);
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
    uint64_t size = 0;
    for (size_t i = 0; i < reader->given.count; i++) {
        size += reader->given.items[i].size;
    }
    if (!EbUseSecondThread(&reader->model, size)) {
        return false;
    }
    for (uint32_t taken = 0; reader->heap.count > 0;) {
        const uint32_t number = reader->heap.items->stream;
        const EbStreamHead rival = EbHeapSecond(&reader->heap);
        EbCtfStream *stream = &reader->streams.items[number];
        bool hasEvent;
        do {
            if (!TakeEvent(reader, stream, number) ||
                (EB_RARELY(++taken % EVENTS_PER_REPORT == 0) &&
                 !progress(clientData, BytesDone(reader)))) {
                return false;
            }
            hasEvent = EbCtfNextEvent(stream);
        } while (hasEvent && EbIsEarlier(HeadOf(stream, number), rival));
        if (hasEvent) {
            EbHeapReplaceFirst(&reader->heap, HeadOf(stream, number));
        } else {
            EbHeapRemoveFirst(&reader->heap);
        }
    }
    return !reader->losses.hasFailed && EbEndRules(&reader->model);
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
                        reader->model.isTarget)) {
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
    if (!EbCtfDescribe(reader->base, reader->source, &reader->ruleSet)) {
        return false;
    }
    EbBeginRules(&reader->model, &reader->ruleSet);
    return FindPackets(reader) && EbCtfSourceSeal(reader->source) && AddStreams(reader) &&
           PrepareStreams(reader, options) && StartStreams(reader) &&
           Merge(reader, progress, clientData) && ReportLosses(reader);
}

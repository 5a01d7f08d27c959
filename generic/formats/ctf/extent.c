#include "formats/ctf/extent.h"

#include "formats/ctf/clock.h"
#include "store/caveats.h"

#define INDEX_MAGIC UINT32_C(0xc1f1dcc1)

/* An index is big-endian: a header, and then an entry for each packet. */
enum { ENTRY_SIZE_AT = 12, INDEX_HEADER_BYTES = 16 };
enum { OFFSET_AT = 0, BEGIN_AT = 24, END_AT = 32, CLASS_AT = 48 };
enum { LEAST_ENTRY_BYTES = 56, INSTANCE_AT = 56, WORD = 8 };

/* A tracer starts, stops and rotates its streams one after the other, within this many ns. */
enum { LONGEST_SKEW = 1000000 };

static EbTime
EntryTime(const EbCtfTrace *trace, const uint8_t *entry, size_t at, EbTime otherwise)
{
    const uint32_t index = EbMapGet(&trace->streamById, EbLoad(entry + CLASS_AT, WORD, true));
    const EbCtfStreamClass *streamClass = index == EB_NONE ? NULL : &trace->streams[index];
    return streamClass && streamClass->frequency
               ? EbCtfTimeOf(EbLoad(entry + at, WORD, true), streamClass->frequency,
                             streamClass->offset)
               : otherwise;
}

void
EbCtfCheckIndex(const EbCtfFile *file, const uint8_t *index, size_t size, EbCtfLosses *losses)
{
    const bool isIndex = size >= INDEX_HEADER_BYTES && EbLoad32(index, true) == INDEX_MAGIC;
    const size_t entrySize = isIndex ? EbLoad32(index + ENTRY_SIZE_AT, true) : 0;
    if (entrySize < LEAST_ENTRY_BYTES) {
        return;
    }
    const uint8_t *entries = index + INDEX_HEADER_BYTES;
    const size_t count = (size - INDEX_HEADER_BYTES) / entrySize;
    size_t present = 0;
    while (present < count &&
           EbLoad(entries + present * entrySize + OFFSET_AT, WORD, true) < file->size) {
        present++;
    }
    if (present == count) {
        return;
    }
    const uint8_t *first = entries + present * entrySize;

    /* LTTng has a stream for each CPU, whose instance id is the CPU's number. */
    const uint64_t cpu =
        entrySize >= INSTANCE_AT + WORD ? EbLoad(first + INSTANCE_AT, WORD, true) : EB_NONE;
    const EbTime from = EntryTime(file->trace, first, BEGIN_AT, CTF_NO_TIME);
    const EbTime to = EntryTime(file->trace, entries + (count - 1) * entrySize, END_AT, INT64_MAX);
    const EbGap gap = {cpu < EB_MAX_CPUS ? (uint32_t)cpu : EB_NONE, from,
                       to > from ? to : INT64_MAX, .cause = "lost packets"};
    losses->hasFailed |= !EB_PUSH(losses->base->engine, &losses->base->info.gaps, gap);
    EbCtfReportDamage(losses, file->name, file->size,
                      "the file %s %zu of the %zu packets that its index lists",
                      file->bytes ? "lacks" : "is missing, with", count - present, count);
}

/* LTTng's kernel streams all span the session, however quiet their CPUs are. */
static bool
SpansSession(const EbCtfStream *stream)
{
    return stream->followsCpu && stream->packet.bits[CTF_END_TIMESTAMP] &&
           EbCtfIsFromLttng(stream->file->trace);
}

typedef struct Extent {
    EbTime from;
    EbTime to;
} Extent;

/* From the earliest start to the latest end of the streams that should span the session. */
static Extent
FindSession(const EbBase *base, const EbCtfStream *streams, size_t count)
{
    Extent session = {EbBaseEnd(base), 0};
    for (size_t i = 0; i < count; i++) {
        if (SpansSession(&streams[i])) {
            const EbTime from = EbCtfWithinLog(base, streams[i].firstBegin);
            const EbTime to = EbCtfWithinLog(base, streams[i].time);
            session.from = from < session.from ? from : session.from;
            session.to = to > session.to ? to : session.to;
        }
    }
    return session;
}

static bool
DoubtStretch(EbBase *base, const EbCtfStream *stream, bool isStart, EbTime time)
{
    char text[EB_NUMBER_SPACE];
    *EbWriteTime(text, time) = '\0';
    return EbBaseDoubt(base, EB_CAVEAT_LOST, isStart ? 0 : time, isStart ? time : EB_FOREVER,
                       "%s: the stream has no packets %s %s s, though others do; a window with %s "
                       "%s leaves that stretch out",
                       stream->name, isStart ? "before" : "after", text, isStart ? "-from" : "-to",
                       text);
}

bool
EbCtfCheckExtents(EbBase *base, const EbCtfStream *streams, size_t count)
{
    const EbTime skew = EbBaseEnd(base) / 100 < LONGEST_SKEW ? EbBaseEnd(base) / 100 : LONGEST_SKEW;
    const Extent session = FindSession(base, streams, count);

    /*
     * The log is complete only from the start of the last stream to the end of the first to stop.
     */
    const EbCtfStream *lastToStart = NULL;
    const EbCtfStream *firstToEnd = NULL;
    Extent whole = {0, EbBaseEnd(base)};
    for (size_t i = 0; i < count; i++) {
        const EbCtfStream *stream = &streams[i];

        /* LTTng numbers its packets from 0, and another tracer may do so from 1. */
        const uint64_t firstNumber = EbCtfIsFromLttng(stream->file->trace) ? 0 : 1;
        const bool hasLostPackets =
            stream->firstSequence > firstNumber && !stream->file->sharesNumbering;
        const EbTime from = EbCtfWithinLog(base, stream->firstBegin);
        const EbTime to = EbCtfWithinLog(base, EbCtfPacketEnd(stream));
        const bool isLate =
            hasLostPackets ? from > skew : SpansSession(stream) && from - session.from > skew;
        if (isLate && from > whole.from) {
            whole.from = from;
            lastToStart = stream;
        }
        if (SpansSession(stream) && stream->openGap == EB_NONE && session.to - to > skew &&
            to < whole.to && stream->packet.values[CTF_END_TIMESTAMP] != 0) {
            whole.to = to;
            firstToEnd = stream;
        }
    }
    return (!lastToStart || DoubtStretch(base, lastToStart, true, whole.from)) &&
           (!firstToEnd || DoubtStretch(base, firstToEnd, false, whole.to));
}

/* The CPU was traced after all, so the caveats about its tasks mean lost, not unlogged, events. */
static void
MarkCaveatsAsLoss(const EbBase *base)
{
    for (size_t i = 0; i < base->info.caveats.count; i++) {
        EbCaveat *caveat = &base->info.caveats.items[i];
        caveat->kind = caveat->context == EB_NONE ? caveat->kind : EB_CAVEAT_LOST;
    }
}

/* Only for LTTng, which traces every CPU. perf may be asked to trace just some. */
bool
EbCtfCheckCpus(EbBase *base, const EbCtfStream *streams, size_t count,
               const bool isTarget[EB_MAX_CPUS])
{
    bool hasStream[EB_MAX_CPUS] = {false};
    bool isFromLttng = false;
    for (size_t i = 0; i < count; i++) {
        hasStream[streams[i].cpu] |= streams[i].followsCpu;
        isFromLttng |= SpansSession(&streams[i]);
    }
    for (size_t cpu = 0; isFromLttng && cpu < EB_MAX_CPUS; cpu++) {
        if (isTarget[cpu] && !hasStream[cpu]) {
            MarkCaveatsAsLoss(base);
            return EbBaseDoubt(base, EB_CAVEAT_LOST, 0, EB_FOREVER,
                               "tasks are put on CPU %zu, but its stream is empty or missing; load "
                               "the trace with all of its files",
                               cpu);
        }
    }
    return true;
}

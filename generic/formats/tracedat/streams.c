#include "formats/tracedat/streams.h"

#include <inttypes.h>
#include <stdio.h>

#include "formats/tracedat/pages.h"
#include "import/clock.h"
#include "import/sorter.h"
#include "import/tracefs/instances.h"

enum { EVENTS_PER_POLL = 1 << 18 };

typedef struct Cursor {
    EbPageWalk walk;
    const EbDatStream *stream;
    EbPayloads *payloads;
    const EbKernelEvent *event; /* of the walk's payload */
    EbTime time;                /* of that event, or 0 before the first */
    uint64_t recordCount;
    bool isDamaged;
    bool marksLoss;       /* some page says that events were lost */
    const char *openLoss; /* the cause of a loss since the latest event, or NULL */
} Cursor;

typedef struct Merge {
    EbDatFile *file;
    uint64_t frequency;
    bool isConverted;
    Cursor *cursors;
    EbStreamHeap heap;
    uint64_t eventCount;
} Merge;

static EbPageWalk
WalkOf(const EbDatFile *file, const EbDatStream *stream)
{
    uint8_t *start = stream->pages ? stream->pages : file->bytes;
    return (EbPageWalk){.at = start,
                        .recordsEnd = start,
                        .isBigEndian = file->catalog->isBigEndian,
                        .nextPage = start,
                        .end = start + stream->length,
                        .pageSize = file->instances.items[stream->instance].pageSize,
                        .longSize = file->catalog->longSize};
}

/* Reading the file counts as the first half of the work. */
static bool
Poll(const Merge *merge, uint64_t eventsDone)
{
    const uint64_t half = merge->file->import->done / 2;
    const uint64_t more = (uint64_t)((double)half * (double)eventsDone / (double)merge->eventCount);
    return EbPoll(merge->file->engine, half + more, merge->file->import->total);
}

static bool
Survey(Merge *merge, Cursor *cursor)
{
    const uint64_t countBefore = merge->eventCount;
    EbPageWalk walk = cursor->walk;
    for (EbPageStep step; (step = EbNextRecord(&walk)) != DAT_END;) {
        cursor->marksLoss |= step == DAT_LOSS;
        cursor->isDamaged |= step == DAT_DAMAGE;
        if (step == DAT_EVENT &&
            (!EbSurveyPayload(cursor->payloads, walk.payload, walk.size) ||
             (++merge->eventCount % EVENTS_PER_POLL == 0 && !Poll(merge, 0)))) {
            return false;
        }
    }
    cursor->recordCount = merge->eventCount - countBefore;
    if (cursor->recordCount > 0 || cursor->stream->isCut) {
        EbNoteTracedCpu(merge->file->records, cursor->stream->cpu);
    }
    return true;
}

/* Negative if the stamp cannot be true. */
static inline EbTime
TimeOf(const Merge *merge, uint64_t stamp)
{
    const EbDatFile *file = merge->file;
    if (EB_RARELY(merge->isConverted)) {
        const uint64_t low = (stamp & UINT32_MAX) * file->tscMultiplier;
        const uint64_t high = (stamp >> 32) * file->tscMultiplier;
        stamp = merge->frequency      ? EbNanoseconds(stamp, merge->frequency)
                : file->tscShift < 32 ? (high << (32 - file->tscShift)) + (low >> file->tscShift)
                                      : (high + (low >> 32)) >> (file->tscShift - 32) % 64;
    }
    return (EbTime)(stamp + file->timeOffset);
}

/* `count` is that of the events, or 0 if it is not known. */
static bool
WarnOfLoss(const Merge *merge, Cursor *cursor, const uint8_t *place, const char *cause,
           uint64_t count, const char *why)
{
    const EbDatStream *stream = cursor->stream;
    const char *instance = cursor->payloads->instance;
    const uint64_t offset = place ? EbDatPlaceOf(merge->file, stream, place) : stream->offset;
    char number[EB_NUMBER_SPACE] = "";
    if (count > 0) {
        snprintf(number, sizeof number, "%" PRIu64 " ", count);
    }
    cursor->openLoss = cursor->openLoss ? cursor->openLoss : cause;
    return EbWarnOfDamage(merge->file->records, offset,
                          "CPU %" PRIu32 "%s%.100s lacks %sevents at byte %" PRIu64 ": %s",
                          stream->cpu, *instance ? " of the instance " : "", instance, number,
                          offset, why);
}

static bool
WarnOfOverwriting(const Merge *merge, Cursor *cursor, const uint8_t *place, uint64_t count)
{
    return WarnOfLoss(merge, cursor, place, "overwritten", count,
                      "the kernel overwrote them; record with a larger buffer (trace-cmd's -b)");
}

static bool
CloseLoss(const Merge *merge, Cursor *cursor, EbTime to)
{
    const char *cause = cursor->openLoss;
    cursor->openLoss = NULL;
    return !cause || EbAddLoss(merge->file->records, cursor->stream->cpu, cursor->time,
                               to > cursor->time ? to : cursor->time, cause);
}

static const EbDatStatistics *
StatisticsOf(const Merge *merge, const Cursor *cursor)
{
    return EbDatStatisticsOf(merge->file, cursor->payloads->instance, cursor->stream->cpu);
}

/* While a program reads the buffer, it can be full at any time, and not just at the end. */
static bool
CheckCounts(const Merge *merge, const Cursor *cursor, const EbDatStatistics *statistics)
{
    const EbDatStream *stream = cursor->stream;
    const bool lacksRecords =
        cursor->recordCount < statistics->kept && !cursor->isDamaged && !stream->isCut;
    const uint64_t count = (lacksRecords ? statistics->kept - cursor->recordCount : 0) +
                           (statistics->wasRead ? statistics->dropped : 0) +
                           statistics->uncommitted;
    return count == 0 ||
           (EbBaseDoubt(merge->file->import->base, EB_CAVEAT_LOST, 0, EB_FOREVER,
                        "CPU %" PRIu32 " lacks events, and the file does not say when",
                        stream->cpu) &&
            EbWarnOfDamage(merge->file->records, stream->offset,
                           "by the kernel's count, the pages at byte %" PRIu64 " lack %" PRIu64
                           " events",
                           stream->offset, count));
}

static bool
EndStream(const Merge *merge, Cursor *cursor)
{
    const EbDatStatistics *statistics = StatisticsOf(merge, cursor);
    const uint8_t *end = cursor->stream->length > 0 ? cursor->walk.end : NULL;
    cursor->event = NULL;
    return (!statistics || CheckCounts(merge, cursor, statistics)) &&
           (!statistics || statistics->dropped == 0 ||
            WarnOfLoss(merge, cursor, end, "dropped", statistics->dropped,
                       "the buffer was full; record with a larger buffer (trace-cmd's -b)")) &&
           (!cursor->stream->isCut ||
            WarnOfLoss(merge, cursor, end, "damage", 0, "its pages are cut off")) &&
           CloseLoss(merge, cursor, INT64_MAX);
}

/* For whatever Advance finds in place of an event that it can read. */
static bool
NoteFault(const Merge *merge, Cursor *cursor, EbPageStep step)
{
    const EbPageWalk *walk = &cursor->walk;
    if (step == DAT_LOSS) {
        return WarnOfOverwriting(merge, cursor, walk->page, walk->lostCount);
    }
    if (step == DAT_DAMAGE) {
        return WarnOfLoss(merge, cursor, walk->page, "damage", 0, "the page is damaged");
    }
    return WarnOfLoss(merge, cursor, walk->payload, "damage", 0,
                      TimeOf(merge, walk->stamp) < 0
                          ? "the time of a record cannot be true"
                          : "a record fits none of the formats that the file describes");
}

/* Moves to the stream's next event. At the end, the cursor has no event. */
static inline bool
Advance(const Merge *merge, Cursor *cursor)
{
    EbPageWalk *walk = &cursor->walk;
    for (EbPageStep step; (step = EbNextRecord(walk)) != DAT_END;) {
        const EbTime time = TimeOf(merge, walk->stamp);
        cursor->event = step == DAT_EVENT && time >= 0
                            ? EbEventOfPayload(cursor->payloads, walk->payload, walk->size)
                            : NULL;
        if (cursor->event) {
            const bool isGood =
                !EB_RARELY(cursor->openLoss != NULL) || CloseLoss(merge, cursor, time);
            cursor->time = time;
            return isGood;
        }
        if (!NoteFault(merge, cursor, step)) {
            return false;
        }
    }
    return EndStream(merge, cursor);
}

/* As in the kernel's own text, of events with the same time the lower CPU's come first. */
static inline EbStreamHead
HeadOf(const Merge *merge, const Cursor *cursor)
{
    const EbDatStream *stream = cursor->stream;
    return (EbStreamHead){cursor->time, stream->instance * EB_MAX_CPUS + stream->cpu,
                          (uint32_t)(cursor - merge->cursors)};
}

/* Old kernels count the events that they overwrite, but mark no page. */
static bool
Start(Merge *merge, Cursor *cursor)
{
    const EbDatStatistics *statistics = StatisticsOf(merge, cursor);
    return (!statistics || statistics->overwritten == 0 || cursor->marksLoss ||
            WarnOfOverwriting(merge, cursor, NULL, statistics->overwritten)) &&
           Advance(merge, cursor) &&
           (!cursor->event || EbHeapAdd(merge->file->engine, &merge->heap, HeadOf(merge, cursor)));
}

static inline bool
AddEvent(const Merge *merge, const Cursor *cursor)
{
    const EbPageWalk *walk = &cursor->walk;

    /* The word before the payload has been read, and so can give way to its size. */
    for (int i = 0; EB_RARELY(cursor->event->needsSize) && i < 4; i++) {
        walk->payload[walk->isBigEndian ? -1 - i : i - 4] = (uint8_t)(walk->size >> 8 * i);
    }
    return EbAddInOrder(merge->file->records, cursor->stream->cpu, cursor->time,
                        EbTypeOfPayload(cursor->event, walk->payload, walk->size), walk->payload);
}

static bool
AddAll(Merge *merge)
{
    for (uint64_t count = 1; merge->heap.count > 0; count++) {
        Cursor *cursor = &merge->cursors[merge->heap.items->stream];
        if (!AddEvent(merge, cursor) || !Advance(merge, cursor) ||
            (count % EVENTS_PER_POLL == 0 && !Poll(merge, count))) {
            return false;
        }
        if (cursor->event) {
            EbHeapReplaceFirst(&merge->heap, HeadOf(merge, cursor));
        } else {
            EbHeapRemoveFirst(&merge->heap);
        }
    }
    return true;
}

/* Markers and stacks, which are of the subsystem ftrace, are each instance's own. */
static bool
DoubtSharedEvents(const EbDatFile *file)
{
    uint8_t isSeen[EB_EVENT_IDS / 8] = {0};
    for (size_t i = 0; i < file->instances.count; i++) {
        const EbPayloads *payloads = &file->instances.items[i].payloads;
        for (size_t j = 0; j < payloads->events.count; j++) {
            const EbKernelEvent *event = &payloads->events.items[j];
            if (event->name && isSeen[event->id / 8] >> event->id % 8 & 1 &&
                strcmp(file->catalog->formats[event->id]->subsystem, "ftrace") != 0) {
                return EbDoubtSharedEvent(file->import->base, event->name, strlen(event->name));
            }
            isSeen[event->id / 8] |= (uint8_t)(1U << event->id % 8);
        }
    }
    return true;
}

bool
EbDatReadStreams(EbDatFile *file, uint64_t frequency)
{
    const size_t count = file->streams.count;
    Merge merge = {file, frequency, frequency != 0 || file->tscMultiplier != 0,
                   .cursors = EbAllocate(file->engine, count, sizeof(Cursor))};
    bool isGood = merge.cursors != NULL;
    for (size_t i = 0; isGood && i < count; i++) {
        const EbDatStream *stream = &file->streams.items[i];
        merge.cursors[i] = (Cursor){WalkOf(file, stream), stream,
                                    .payloads = &file->instances.items[stream->instance].payloads};
        isGood = Survey(&merge, &merge.cursors[i]);
    }
    isGood = isGood && DoubtSharedEvents(file);
    for (size_t i = 0; isGood && i < count; i++) {
        isGood = Start(&merge, &merge.cursors[i]);
    }
    isGood = isGood && AddAll(&merge);
    EbFree(file->engine, merge.cursors);
    EbFree(file->engine, merge.heap.items);
    return isGood;
}

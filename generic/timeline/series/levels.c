/*
 * The series of steps: a queue's depth, and the bytes in use of a heap. A log shows only the
 * changes of these, so each has to say what it knows of the start, and of the time after a gap.
 */
#include "analysis/depths.h"
#include "analysis/heaps.h"
#include "index/objectcalls.h"
#include "timeline/series/measure.h"

typedef struct Level {
    const EbBase *base;
    EbSeries *series;
    size_t nextGap;
    EbTime blindUntil; /* the latest end of the gaps that have been passed, or -1 */
    uint8_t flags;     /* for the next point */
} Level;

static bool
AddStep(const Level *level, EbTime time, EbRow row, double value)
{
    const uint32_t context = row == EB_NONE ? EB_NONE : EbContextAt(level->base, row);
    const EbSeriesPoint point = {time, level->flags & EB_NO_VALUE ? 0 : value, .row = row,
                                 .context = context, .flags = level->flags};
    return EB_PUSH(level->base->engine, &level->series->points, point);
}

/* The level is unknown from the start of each gap up to this time. */
static bool
PassGaps(Level *level, EbTime time)
{
    const EbBase *base = level->base;
    const uint32_t part = level->series->part;
    for (; level->nextGap < base->info.gaps.count; level->nextGap++) {
        const EbGap *gap = &base->info.gaps.items[level->nextGap];
        if (gap->from >= time) {
            break;
        }
        if (part != EB_NONE && gap->cpu != EB_NONE && EbPartOfCpu(base, gap->cpu) != part) {
            continue;
        }
        level->blindUntil = EbMaxTime(level->blindUntil, gap->to);
        level->flags = EB_NO_VALUE;
        if (!AddStep(level, EbMaxTime(gap->from, level->series->from), EB_NONE, 0)) {
            return false;
        }
    }
    return true;
}

static void
AddCaveat(const EbRequest *request, uint32_t part, const char *text)
{
    EbCaveat caveat = EbCaveatOnPart(request->base, part, EB_CAVEAT_UNLOGGED);
    caveat.text = text;
    EbAddCaveat(request->table, request->base, caveat);
}

typedef struct Queue {
    Level level;
    EbDepths depths;
    EbTime shownAt;    /* the start of the latest call that showed the true depth, or -1 */
    EbTime firstShown; /* likewise, of the first */
    bool isCleared;    /* the messages from before a gap have just been dropped */
} Queue;

/* After a gap, a depth that is counted from 0 is a lower bound. */
static bool
AddDepth(void *clientData, size_t number, const EbQueueDepth *depth)
{
    (void)number;
    Queue *queue = clientData;
    Level *level = &queue->level;
    const EbTime time = EbMaxTime(EbTimeAt(level->base, depth->row), level->series->from);
    if (!PassGaps(level, time)) {
        return false;
    }
    if (queue->shownAt >= 0 && queue->shownAt >= level->blindUntil) {
        level->flags = 0;
    } else if (time >= level->blindUntil && (depth->depth == 0 || queue->isCleared)) {
        level->flags = EB_AT_LEAST;
    }
    return AddStep(level, time, depth->row, (double)depth->depth);
}

/* A receiver blocks only at an empty queue, and some kernels log the depth with each call. */
static EbRow
RowThatShowsDepth(const EbBase *base, const EbDelivery *delivery)
{
    if (delivery->step == EB_SEND_CALLED || delivery->step == EB_RECEIVE_CALLED) {
        return EbTypeAt(base, delivery->row)->role.depth != EB_NONE ? delivery->row : EB_NONE;
    }
    const bool hasWaited = delivery->step == EB_DELIVERED || delivery->step == EB_GAVE_UP;
    return hasWaited && delivery->wait ? delivery->wait->startRow : EB_NONE;
}

static bool
FollowQueue(void *clientData, const EbDelivery *delivery)
{
    Queue *queue = clientData;
    const EbRow row = RowThatShowsDepth(queue->level.base, delivery);
    if (row != EB_NONE) {
        queue->shownAt = EbTimeAt(queue->level.base, row);
        queue->firstShown = queue->firstShown < 0 ? queue->shownAt : queue->firstShown;
    }
    const bool isGood = EbFollowDepth(&queue->depths, delivery);
    queue->isCleared = delivery->step == EB_LEFT;
    return isGood;
}

/* Gives the queue's first call, or EB_NONE with an error. */
static EbRow
FindQueue(EbBase *base, EbObjectKey object)
{
    const EbObjectCalls *calls = EbObjectCallsOf(base);
    const uint32_t number = calls ? EbObjectMapGet(&calls->numbers, object) : EB_NONE;
    if (number != EB_NONE && calls->objects.items[number].operations & EB_ON_QUEUES) {
        size_t i = 0;
        while (calls->all.items[i].object != number) {
            i++;
        }
        return calls->all.items[i].row;
    }
    if (calls) {
        EbSetError(base->engine, EB_ERROR_VALUE, "object", NULL,
                   "the log has no sends or receives on that object; the analysis queues lists "
                   "its queues");
    }
    return EB_NONE;
}

bool
EbMeasureDepth(EbSeries *series, EbRequest *request, EbObjectKey object)
{
    EbBase *base = request->base;
    EbDoubtLog(request->table, &request->window);
    EbTrustOrder(request->table, &request->window);
    const EbRow first = EbRequire(request, ebQueues.needs & ~(unsigned)EB_NEEDS_TIMER, "a depth")
                            ? FindQueue(base, object)
                            : EB_NONE;
    if (first == EB_NONE) {
        return false;
    }
    series->kind = EB_SERIES_COUNT;
    series->shape = EB_STEPS;
    EbConfineSeries(series, base, object.part);
    const EbTime purge =
        EbTypeAt(base, first)->role.operation == EB_PURGE ? EbTimeAt(base, first) : -1;
    Queue queue = {.level = {base, series, .blindUntil = -1, .flags = EB_AT_LEAST},
                   .depths = {.base = base, .changed = AddDepth, .clientData = &queue},
                   .shownAt = purge,
                   .firstShown = purge};
    EbResumption fromTheStart = {0};
    const bool isGood = AddStep(&queue.level, series->from, EB_NONE, 0) &&
                        EbTraceDeliveries(base, &object, 1, &fromTheStart, FollowQueue, &queue) &&
                        (queue.depths.queues.count == 0 || EbEndDepth(&queue.depths, 0)) &&
                        PassGaps(&queue.level, series->to);
    EbDepthsFree(&queue.depths);

    /* Once the true depth is seen, deliveries.h has worked out what the log started with. */
    if (queue.firstShown < 0 || EbGapInSeries(base, series, series->from, queue.firstShown)) {
        AddCaveat(request, object.part,
                  "the log does not show how many messages the queue held at its start");
        return isGood;
    }
    for (size_t i = 0; i < series->points.count && series->points.items[i].flags == EB_AT_LEAST;
         i++) {
        series->points.items[i].flags = 0;
    }
    return isGood;
}

typedef struct Heap {
    Level level;
    const EbObjectKey *partition;
    uint64_t bytes;
    EbTime countedFrom; /* only the blocks that were allocated from then on are in `bytes` */
    bool isSeen;
} Heap;

/* A block from before a gap may have been freed in it, so the count starts again. */
static bool
AddHeapChange(void *clientData, const EbHeapChange *change)
{
    Heap *heap = clientData;
    Level *level = &heap->level;
    if (heap->partition && !EbMeansObject(*heap->partition, change->partition)) {
        return true;
    }
    heap->isSeen = true;
    const EbTime time = EbTimeAt(level->base, change->row);
    if (!PassGaps(level, time)) {
        return false;
    }
    if (heap->countedFrom != level->blindUntil) {
        heap->countedFrom = level->blindUntil;
        heap->bytes = 0;
    }
    if (EbTimeAt(level->base, change->allocationRow) < heap->countedFrom) {
        return true;
    }
    heap->bytes += change->isFreed ? 0 - change->size : change->size;
    level->flags = heap->countedFrom > level->series->from ? EB_AT_LEAST : 0;
    EbSeries *series = level->series;
    series->points.count -= series->points.items[series->points.count - 1].row == change->row;
    return AddStep(level, time, change->row, (double)heap->bytes);
}

bool
EbMeasureHeap(EbSeries *series, EbRequest *request, const EbObjectKey *partition)
{
    const EbBase *base = request->base;
    series->kind = EB_SERIES_BYTES;
    series->shape = EB_STEPS;
    if (partition) {
        EbConfineSeries(series, base, partition->part);
    }
    Heap heap = {{base, series, .blindUntil = -1}, partition, .countedFrom = -1};
    EbDoubtLog(request->table, &request->window);
    EbTrustOrder(request->table, &request->window);
    if (!EbRequire(request, ebMemory.needs, "the heap") ||
        !AddStep(&heap.level, series->from, EB_NONE, 0) ||
        !EbTraceHeaps(request, AddHeapChange, &heap) || !PassGaps(&heap.level, series->to)) {
        return false;
    }
    if (partition && !heap.isSeen) {
        return EB_FAIL(base->engine, EB_ERROR_VALUE, "object", NULL,
                       "the log has no allocations from that object; the analysis memory lists "
                       "its partitions");
    }
    if (!heap.isSeen) {
        series->points.items[0].flags = EB_NO_VALUE;
    }
    EbCaveat caveat = EbCaveatOnPart(base, partition ? partition->part : 0, EB_CAVEAT_UNLOGGED);
    caveat.text = !heap.isSeen ? "the log shows no allocations"
                  : heap.level.blindUntil > series->from
                      ? "only the blocks that were allocated since the latest gap are counted"
                      : "only the blocks that were allocated within the log are counted";
    return EB_PUSH(base->engine, &request->table->caveats, caveat);
}

#include "import/sorter.h"

#include <stdlib.h>
#include <string.h>

bool
EbHeapAdd(EbEngine *engine, EbStreamHeap *heap, EbStreamHead head)
{
    if (!EB_RESERVE(engine, heap, 1)) {
        return false;
    }
    size_t place = heap->count++;
    for (; place > 0 && EbIsEarlier(head, heap->items[(place - 1) / 2]); place = (place - 1) / 2) {
        heap->items[place] = heap->items[(place - 1) / 2];
    }
    heap->items[place] = head;
    return true;
}

bool
EbSorterAdd(EbSorter *sorter, uint32_t stream, EbTime time, uint32_t type, uint64_t locator)
{
    while (stream >= sorter->queues.count) {
        if (!EB_PUSH(sorter->engine, &sorter->queues, (EbEventQueue){0})) {
            return false;
        }
    }
    EbEventQueue *queue = &sorter->queues.items[stream];
    const size_t count = queue->events.count;
    queue->isOutOfOrder |= count > 0 && time < queue->events.items[count - 1].time;
    const EbQueuedEvent event = {time, locator, type, sorter->added++};
    return EB_PUSH(sorter->engine, &queue->events, event);
}

static inline EbStreamHead
HeadOf(const EbQueuedEvent *event, uint32_t stream)
{
    return (EbStreamHead){event->time, event->order, stream};
}

static int
CompareEvents(const void *left, const void *right)
{
    return EbIsEarlier(HeadOf(right, 0), HeadOf(left, 0)) -
           EbIsEarlier(HeadOf(left, 0), HeadOf(right, 0));
}

/* Drops the taken events and sorts the rest. To save copying, it drops them only if most are. */
static void
Tidy(EbEventQueue *queue)
{
    EbQueuedEvent *events = queue->events.items;
    const size_t left = queue->events.count - queue->first;
    if (queue->first > left) {
        memmove(events, events + queue->first, left * sizeof *events);
        queue->events.count = left;
        queue->first = 0;
    }
    if (queue->isOutOfOrder) {
        qsort(events + queue->first, left, sizeof *events, CompareEvents);
        queue->isOutOfOrder = false;
    }
}

bool
EbSorterPrepare(EbSorter *sorter)
{
    sorter->heap.count = 0;
    for (uint32_t stream = 0; stream < sorter->queues.count; stream++) {
        EbEventQueue *queue = &sorter->queues.items[stream];
        Tidy(queue);
        if (queue->first < queue->events.count &&
            !EbHeapAdd(sorter->engine, &sorter->heap,
                       HeadOf(&queue->events.items[queue->first], stream))) {
            return false;
        }
    }
    return true;
}

bool
EbSorterTake(EbSorter *sorter, EbTime last, EbQueuedEvent *event, uint32_t *stream)
{
    if (sorter->heap.count == 0 || sorter->heap.items->time > last) {
        return false;
    }
    *stream = sorter->heap.items->stream;
    EbEventQueue *queue = &sorter->queues.items[*stream];
    *event = queue->events.items[queue->first++];
    if (queue->first < queue->events.count) {
        EbHeapReplaceFirst(&sorter->heap, HeadOf(&queue->events.items[queue->first], *stream));
    } else {
        EbHeapRemoveFirst(&sorter->heap);
    }
    return true;
}

void
EbSorterFree(EbSorter *sorter)
{
    for (size_t i = 0; i < sorter->queues.count; i++) {
        EbFree(sorter->engine, sorter->queues.items[i].events.items);
    }
    EbFree(sorter->engine, sorter->queues.items);
    EbFree(sorter->engine, sorter->heap.items);
}

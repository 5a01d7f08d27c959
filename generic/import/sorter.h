/*
 * Merges streams of events into time order.
 *
 * A reader that can fetch any stream's next event on demand needs only the heap. A reader that gets
 * its events in file order puts them into the sorter's queues.
 */
#ifndef EB_SORTER_H
#define EB_SORTER_H

#include "util/memory.h"
#include "util/number.h"

/* A stream's next event. `order` breaks ties in time. */
typedef struct EbStreamHead {
    EbTime time;
    uint32_t order;
    uint32_t stream;
} EbStreamHead;

/* The streams that have an event. The first item is the earliest. */
typedef EB_ARRAY(EbStreamHead) EbStreamHeap;

bool EbHeapAdd(EbEngine *engine, EbStreamHeap *heap, EbStreamHead head);

static inline bool
EbIsEarlier(EbStreamHead a, EbStreamHead b)
{
    return a.time < b.time || (a.time == b.time && a.order < b.order);
}

/* The second earliest head. Events before it can be taken without updating the heap. */
static inline EbStreamHead
EbHeapSecond(const EbStreamHeap *heap)
{
    const EbStreamHead *items = heap->items;
    if (heap->count < 2) {
        return (EbStreamHead){INT64_MAX, UINT32_MAX, EB_NONE};
    }
    return items[heap->count > 2 && EbIsEarlier(items[2], items[1]) ? 2 : 1];
}

static inline void
EbHeapReplaceFirst(const EbStreamHeap *heap, EbStreamHead head)
{
    EbStreamHead *items = heap->items;
    size_t place = 0;
    for (size_t child; (child = 2 * place + 1) < heap->count; place = child) {
        child += child + 1 < heap->count && EbIsEarlier(items[child + 1], items[child]);
        if (EbIsEarlier(head, items[child])) {
            break;
        }
        items[place] = items[child];
    }
    items[place] = head;
}

static inline void
EbHeapRemoveFirst(EbStreamHeap *heap)
{
    heap->count--;
    EbHeapReplaceFirst(heap, heap->items[heap->count]);
}

/* The sorter only carries `locator` and `type` for its caller. */
typedef struct EbQueuedEvent {
    EbTime time;
    uint64_t locator;
    uint32_t type;
    uint32_t order; /* in which it was added */
} EbQueuedEvent;

typedef struct EbEventQueue {
    EB_ARRAY(EbQueuedEvent) events;
    size_t first; /* the index of the first event that has not been taken */
    bool isOutOfOrder;
} EbEventQueue;

/* The owner sets `engine`, and the rest starts as zeros. */
typedef struct EbSorter {
    EbEngine *engine;
    EB_ARRAY(EbEventQueue) queues; /* by stream */
    EbStreamHeap heap;
    uint32_t added;
} EbSorter;

bool EbSorterAdd(EbSorter *sorter, uint32_t stream, EbTime time, uint32_t type, uint64_t locator);

/* Call this between adding and taking. It sorts only the queues that are out of order. */
bool EbSorterPrepare(EbSorter *sorter);

/* Takes the earliest event, unless that is after `last`. Ties come out as they were added. */
bool EbSorterTake(EbSorter *sorter, EbTime last, EbQueuedEvent *event, uint32_t *stream);

void EbSorterFree(EbSorter *sorter);

#endif

/*
 * A priority queue of tasks, lowest key first. It serves as the ready queue, the timer queue and
 * each object's queue of waiters. A task carries its own links, so it can leave from the middle.
 */

#ifndef WVRSIM_HEAP_H
#define WVRSIM_HEAP_H

#include "support.h"

typedef struct Context Context;
typedef struct Heap Heap;

typedef struct {
    Context *task;
    Heap *heap; /* NULL while in none */
    size_t position;
    uint64_t key;
} Link;

struct Heap {
    ARRAY(Link *) links;
};

void heapInsert(Heap *heap, Link *link, uint64_t key);

/* Does nothing if the link is in no heap. */
void heapRemove(Link *link);

/* Returns NULL if the heap is empty. */
Context *heapFirst(const Heap *heap);

#endif

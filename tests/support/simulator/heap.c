#include "heap.h"

static void
place(Heap *heap, Link *link, size_t position)
{
    heap->links.items[position] = link;
    link->position = position;
}

/* Puts the link into the hole at this position, or as far up or down as its key demands. */
static void
settle(Heap *heap, Link *link, size_t hole)
{
    Link *const *links = heap->links.items;
    while (hole > 0 && links[(hole - 1) / 2]->key > link->key) {
        place(heap, links[(hole - 1) / 2], hole);
        hole = (hole - 1) / 2;
    }
    for (size_t child = 2 * hole + 1; child < heap->links.count; child = 2 * hole + 1) {
        if (child + 1 < heap->links.count && links[child + 1]->key < links[child]->key) {
            child++;
        }
        if (links[child]->key >= link->key) {
            break;
        }
        place(heap, links[child], hole);
        hole = child;
    }
    place(heap, link, hole);
}

void
heapInsert(Heap *heap, Link *link, uint64_t key)
{
    link->heap = heap;
    link->key = key;
    APPEND(heap->links, link);
    settle(heap, link, heap->links.count - 1);
}

void
heapRemove(Link *link)
{
    Heap *heap = link->heap;
    if (heap == NULL) {
        return;
    }
    link->heap = NULL;
    Link *last = heap->links.items[--heap->links.count];
    if (last != link) {
        settle(heap, last, link->position);
    }
}

Context *
heapFirst(const Heap *heap)
{
    return heap->links.count > 0 ? heap->links.items[0]->task : NULL;
}

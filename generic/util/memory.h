/*
 * All of the engine's allocation, over malloc. Sizes are checked for overflow, and a failure is
 * recorded in the engine, so that a caller has only to pass it on.
 */
#ifndef EB_MEMORY_H
#define EB_MEMORY_H

#include "util/engine.h"

void *EbAllocate(EbEngine *engine, size_t count, size_t size);
void *EbAllocateZeroed(EbEngine *engine, size_t count, size_t size);
char *EbDuplicate(EbEngine *engine, const char *text);
void EbFree(EbEngine *engine, void *block);

/* On failure the block is as it was. */
void *EbReallocate(EbEngine *engine, void *block, size_t count, size_t size);

/* A growing array. All zeros is an empty one; its owner frees `items`. */
#define EB_ARRAY(Item)   \
    struct {             \
        Item *items;     \
        size_t count;    \
        size_t capacity; \
    }

#define EB_RESERVE(engine, array, extra)                                         \
    ((array)->capacity - (array)->count >= (extra) ||                            \
     ((array)->items = EbGrow((engine), (array)->items, &(array)->capacity,      \
                              (array)->count + (extra), sizeof *(array)->items), \
      (array)->capacity - (array)->count >= (extra)))

#define EB_PUSH(engine, array, item) \
    (EB_RESERVE(engine, array, 1) && ((array)->items[(array)->count++] = (item), true))

/* For EB_RESERVE. Returns the items, and on failure leaves the capacity as it was. */
void *EbGrow(EbEngine *engine, void *items, size_t *capacity, size_t needed, size_t size);

#endif

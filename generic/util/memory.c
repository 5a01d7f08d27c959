#include "util/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "util/platform.h"

enum { WORTH_HUGE_PAGES = 4 << 20, SLOW_TO_COPY = 32 << 20 };

/* The number of bytes to ask for, or 0 if the allocation is to fail. */
static size_t
Request(EbEngine *engine, size_t count, size_t size)
{
    uint64_t left = engine->allocationsUntilFailure;
    while (left > 0 &&
           !atomic_compare_exchange_weak(&engine->allocationsUntilFailure, &left, left - 1)) {
    }
    if (left == 1) {
        return 0;
    }
    if (count == 0 || size == 0) {
        return 1;
    }
    return count <= PTRDIFF_MAX / size ? count * size : 0;
}

static void *
Account(EbEngine *engine, void *block, size_t bytes, bool isNew)
{
    if (!block) {
        EbSetError(engine, EB_ERROR_MEMORY, NULL, NULL, "out of memory");
        return NULL;
    }
    if (bytes >= WORTH_HUGE_PAGES) {
        EbPreferHugePages(block, bytes);
    }
    engine->liveAllocations += isNew;
    return block;
}

void *
EbAllocate(EbEngine *engine, size_t count, size_t size)
{
    return EbReallocate(engine, NULL, count, size);
}

void *
EbAllocateZeroed(EbEngine *engine, size_t count, size_t size)
{
    const size_t bytes = Request(engine, count, size);
    return Account(engine, bytes ? calloc(1, bytes) : NULL, bytes, true);
}

void *
EbReallocate(EbEngine *engine, void *block, size_t count, size_t size)
{
    const size_t bytes = Request(engine, count, size);
    const bool isNew = !block;
    void *(*const reallocate)(void *, size_t) = bytes < SLOW_TO_COPY ? realloc : EbReallocateLarge;
    return Account(engine, bytes ? reallocate(block, bytes) : NULL, bytes, isNew);
}

char *
EbDuplicate(EbEngine *engine, const char *text)
{
    const size_t size = strlen(text) + 1;
    char *copy = EbAllocate(engine, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void
EbFree(EbEngine *engine, void *block)
{
    engine->liveAllocations -= block != NULL;
    free(block);
}

void *
EbGrow(EbEngine *engine, void *items, size_t *capacity, size_t needed, size_t size)
{
    size_t wanted = *capacity < 2 ? 4 : *capacity * 2;
    if (wanted < needed) {
        wanted = needed;
    }
    void *grown = EbReallocate(engine, items, wanted, size);
    if (!grown) {
        return items;
    }
    *capacity = wanted;
    return grown;
}

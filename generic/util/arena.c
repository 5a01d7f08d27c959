#include "util/arena.h"

#include <string.h>

#include "util/memory.h"

/* For the fuzzers each block is a region, so that the sanitizer sees where it ends. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { FIRST_REGION = 0, LARGEST_REGION = 0, REGION_GROWTH = 1 };
#else
enum { FIRST_REGION = 4 << 10, LARGEST_REGION = 64 << 20, REGION_GROWTH = 4 };
#endif

typedef struct EbRegion {
    struct EbRegion *older;
    size_t size;
    uint64_t bytes[];
} EbRegion;

static bool
AddRegion(EbArena *arena, size_t needed)
{
    size_t size = arena->newest ? arena->newest->size * REGION_GROWTH : FIRST_REGION;
    if (size > LARGEST_REGION) {
        size = LARGEST_REGION;
    }
    if (size < needed) {
        size = needed;
    }
    EbRegion *region = EbAllocate(arena->engine, sizeof *region + size, 1);
    if (!region) {
        return false;
    }
    region->older = arena->newest;
    region->size = size;
    arena->newest = region;
    arena->used = 0;
    EbPrefaultStop(&arena->prefaulter);
    return true;
}

static size_t
Aligned(size_t size)
{
    return (size + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
}

void *
EbArenaAllocate(EbArena *arena, size_t size)
{
    size = Aligned(size);
    if ((!arena->newest || arena->newest->size - arena->used < size) && !AddRegion(arena, size)) {
        return NULL;
    }
    uint8_t *bytes = (uint8_t *)arena->newest->bytes;
    void *block = bytes + arena->used;
    arena->used += size;
    EbPrefaultAhead(&arena->prefaulter, bytes + arena->used, bytes + arena->newest->size);
    return block;
}

void
EbArenaGiveBack(EbArena *arena, size_t size)
{
    arena->used -= Aligned(size);
}

void *
EbArenaCopy(EbArena *arena, const void *bytes, size_t size)
{
    void *copy = EbArenaAllocate(arena, size);
    return copy && size > 0 ? memcpy(copy, bytes, size) : copy;
}

char *
EbArenaString(EbArena *arena, const char *text, size_t length)
{
    char *copy = EbArenaAllocate(arena, length + 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

void
EbArenaFree(EbArena *arena)
{
    EbPrefaultStop(&arena->prefaulter);
    while (arena->newest) {
        EbRegion *region = arena->newest;
        arena->newest = region->older;
        EbFree(arena->engine, region);
    }
}

#include "util/map.h"

#include <string.h>

#include "util/memory.h"

enum { FIRST_BITS = 5 };

static bool
Enlarge(EbEngine *engine, EbMap *map)
{
    EbMap larger = {.count = map->count, .shift = map->slots ? map->shift - 1 : 64 - FIRST_BITS};
    larger.mask = (size_t)(UINT64_MAX >> larger.shift);
    larger.slots = EbAllocate(engine, larger.mask + 1, sizeof *larger.slots);
    if (!larger.slots) {
        return false;
    }
    memset(larger.slots, 0xff, (larger.mask + 1) * sizeof *larger.slots);
    for (size_t i = 0; map->slots && i <= map->mask; i++) {
        if (map->slots[i].value != EB_NONE) {
            *EbMapProbe(&larger, map->slots[i].key) = map->slots[i];
        }
    }
    EbFree(engine, map->slots);
    *map = larger;
    return true;
}

bool
EbMapPut(EbEngine *engine, EbMap *map, uint64_t key, uint32_t value)
{
    /* At most a third full: a collision costs a mispredicted branch in the loader's loop. */
    if ((!map->slots || map->count >= map->mask / 3) && !Enlarge(engine, map)) {
        return false;
    }
    EbMapSlot *slot = EbMapProbe(map, key);
    map->count += slot->value == EB_NONE;
    *slot = (EbMapSlot){key, value};
    return true;
}

void
EbMapRemove(EbMap *map, uint64_t key)
{
    if (EbMapGet(map, key) == EB_NONE) {
        return;
    }
    /* Moves back each later key whose search would otherwise stop at the hole. */
    size_t hole = (size_t)(EbMapProbe(map, key) - map->slots);
    for (size_t i = (hole + 1) & map->mask; map->slots[i].value != EB_NONE;
         i = (i + 1) & map->mask) {
        const size_t home = EbMapHome(map, map->slots[i].key);
        if (((i - home) & map->mask) >= ((i - hole) & map->mask)) {
            map->slots[hole] = map->slots[i];
            hole = i;
        }
    }
    map->slots[hole].value = EB_NONE;
    map->count--;
}

void
EbMapFree(EbEngine *engine, EbMap *map)
{
    EbFree(engine, map->slots);
    *map = (EbMap){0};
}

/* FNV-1a. */
uint64_t
EbHashBytes(const void *bytes, size_t length)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

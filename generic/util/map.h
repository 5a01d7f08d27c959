/*
 * A hash table from 64-bit keys to numbers, such as from a task's id to its context.
 */
#ifndef EB_MAP_H
#define EB_MAP_H

#include "util/engine.h"

typedef struct EbMapSlot {
    uint64_t key;
    uint32_t value; /* EB_NONE in a free slot */
} EbMapSlot;

/* All zeros is an empty map. */
typedef struct EbMap {
    EbMapSlot *slots;
    size_t mask;
    size_t count;
    unsigned shift;
} EbMap;

static inline size_t
EbMapHome(const EbMap *map, uint64_t key)
{
    return (size_t)((key * UINT64_C(0x9e3779b97f4a7c15)) >> map->shift);
}

/* The key's slot, or the free one where it would go. */
static inline EbMapSlot *
EbMapProbe(const EbMap *map, uint64_t key)
{
    size_t i = EbMapHome(map, key);
    while (map->slots[i].key != key && map->slots[i].value != EB_NONE) {
        i = (i + 1) & map->mask;
    }
    return &map->slots[i];
}

/* EB_NONE if the key is absent. */
static inline uint32_t
EbMapGet(const EbMap *map, uint64_t key)
{
    return map->slots ? EbMapProbe(map, key)->value : EB_NONE;
}

bool EbMapPut(EbEngine *engine, EbMap *map, uint64_t key, uint32_t value);
void EbMapRemove(EbMap *map, uint64_t key);
void EbMapFree(EbEngine *engine, EbMap *map);

uint64_t EbHashBytes(const void *bytes, size_t length);

#endif

/*
 * A hash table from what a kernel knows by an id, such as a semaphore, to numbers. Two boards may
 * use one id for different things, so a key says whose id it is.
 */
#ifndef EB_OBJECTMAP_H
#define EB_OBJECTMAP_H

#include "util/map.h"
#include "util/memory.h"

typedef struct EbObjectKey {
    uint64_t id;
    uint32_t part; /* see parts.h */
} EbObjectKey;

/* All zeros is an empty map. */
typedef struct EbObjectMap {
    EB_ARRAY(EbMap) byPart;
    uint32_t count;
} EbObjectMap;

static inline bool
EbIsSameObject(EbObjectKey a, EbObjectKey b)
{
    return a.id == b.id && a.part == b.part;
}

/* EB_NONE if the key is absent. */
static inline uint32_t
EbObjectMapGet(const EbObjectMap *map, EbObjectKey key)
{
    return key.part < map->byPart.count ? EbMapGet(&map->byPart.items[key.part], key.id) : EB_NONE;
}

bool EbObjectMapPut(EbEngine *engine, EbObjectMap *map, EbObjectKey key, uint32_t value);

/* The key's number, which for a new key is the count of earlier ones; EB_NONE on failure. */
static inline uint32_t
EbNumberObject(EbEngine *engine, EbObjectMap *map, EbObjectKey key)
{
    const uint32_t number = EbObjectMapGet(map, key);
    if (number != EB_NONE) {
        return number;
    }
    return EbObjectMapPut(engine, map, key, map->count) ? map->count - 1 : EB_NONE;
}

void EbObjectMapFree(EbEngine *engine, EbObjectMap *map);

#endif

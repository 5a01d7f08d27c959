/*
 * A hash table from kernel objects, such as semaphores, to numbers. In a merged base two boards may
 * use the same id, so a key also says which log the object belongs to.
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

/* The key's number. A new key gets the next unused number. EB_NONE on failure. */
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

/*
 * Gives the numbers 0, 1, 2 and so on to (object id, tag) pairs as they first appear, so that an
 * array can hold a record for each pair. A tag is a small number, such as a context.
 */
#ifndef EB_PAIRIDS_H
#define EB_PAIRIDS_H

#include "util/map.h"

/* All zeros is an empty set of pairs. */
typedef struct EbPairIds {
    EbMap objects;
    EbMap pairs;
} EbPairIds;

/* The key's number. A new key gets the next unused number. EB_NONE on failure. */
static inline uint32_t
EbNumberKey(EbEngine *engine, EbMap *map, uint64_t key)
{
    const uint32_t number = EbMapGet(map, key);
    if (number != EB_NONE) {
        return number;
    }
    return EbMapPut(engine, map, key, (uint32_t)map->count) ? (uint32_t)map->count - 1 : EB_NONE;
}

static inline uint32_t
EbNumberPair(EbEngine *engine, EbPairIds *ids, uint64_t object, uint32_t tag)
{
    const uint32_t number = EbNumberKey(engine, &ids->objects, object);
    return number == EB_NONE ? EB_NONE
                             : EbNumberKey(engine, &ids->pairs, (uint64_t)number << 32 | tag);
}

static inline void
EbPairIdsFree(EbEngine *engine, EbPairIds *ids)
{
    EbMapFree(engine, &ids->objects);
    EbMapFree(engine, &ids->pairs);
}

/* The array's item for a number from above. A new number appends `fresh`. NULL on failure. */
#define EB_ITEM(engine, array, number, fresh)                                            \
    ((number) < (array)->count || ((number) != EB_NONE && EB_PUSH(engine, array, fresh)) \
         ? &(array)->items[number]                                                       \
         : NULL)

#endif

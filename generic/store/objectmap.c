#include "store/objectmap.h"

bool
EbObjectMapPut(EbEngine *engine, EbObjectMap *map, EbObjectKey key, uint32_t value)
{
    while (map->byPart.count <= key.part) {
        if (!EB_PUSH(engine, &map->byPart, (EbMap){0})) {
            return false;
        }
    }
    EbMap *ids = &map->byPart.items[key.part];
    const size_t before = ids->count;
    const bool isPut = EbMapPut(engine, ids, key.id, value);
    map->count += (uint32_t)(ids->count - before);
    return isPut;
}

void
EbObjectMapFree(EbEngine *engine, EbObjectMap *map)
{
    for (size_t i = 0; i < map->byPart.count; i++) {
        EbMapFree(engine, &map->byPart.items[i]);
    }
    EbFree(engine, map->byPart.items);
}

#include "util/names.h"

#include <string.h>

/* Colliding texts take consecutive keys. Sets `key` to the text's key, or to a free key. */
static uint32_t
Find(const EbNames *names, const char *text, uint64_t *key)
{
    for (*key = EbHashBytes(text, strlen(text));; ++*key) {
        const uint32_t entry = EbMapGet(&names->byHash, *key);
        if (entry == EB_NONE || strcmp(names->entries.items[entry].text, text) == 0) {
            return entry;
        }
    }
}

EbName *
EbNamesAdd(EbNames *names, const char *text)
{
    EbEngine *engine = names->arena.engine;
    uint64_t key;
    uint32_t entry = Find(names, text, &key);
    if (entry == EB_NONE) {
        const EbName name = {EbArenaString(&names->arena, text, strlen(text)), EB_NONE};
        entry = (uint32_t)names->entries.count;
        if (!name.text || !EB_PUSH(engine, &names->entries, name) ||
            !EbMapPut(engine, &names->byHash, key, entry)) {
            return NULL;
        }
    }
    return &names->entries.items[entry];
}

uint32_t
EbNamesGet(const EbNames *names, const char *text)
{
    uint64_t key;
    const uint32_t entry = Find(names, text, &key);
    return entry == EB_NONE ? EB_NONE : names->entries.items[entry].value;
}

void
EbNamesFree(EbNames *names)
{
    EbMapFree(names->arena.engine, &names->byHash);
    EbFree(names->arena.engine, names->entries.items);
    EbArenaFree(&names->arena);
}

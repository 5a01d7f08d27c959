#include "formats/wvr/definitions/definitions.h"

#include <string.h>

#include "util/number.h"

void
EbDefinitionFileRelease(EbDefinitionFile *file)
{
    if (file && --file->references == 0) {
        EbEngine *engine = file->arena.engine;
        EbFree(engine, file->entries.items);
        EbFree(engine, file->warnings.items);
        EbArenaFree(&file->arena);
        EbFree(engine, file);
    }
}

bool
EbDefinitionsPush(EbDefinitionStack *stack, EbDefinitionFile *file)
{
    if (!EB_PUSH(file->arena.engine, stack, file)) {
        return false;
    }
    file->references++;
    return true;
}

void
EbDefinitionsFree(EbEngine *engine, EbDefinitionStack *stack)
{
    for (size_t i = 0; i < stack->count; i++) {
        EbDefinitionFileRelease(stack->items[i]);
    }
    EbFree(engine, stack->items);
    *stack = (EbDefinitionStack){0};
}

static const EbDefinition *
FindLatest(const EbDefinitionStack *stack, uint16_t id, bool mayBePayload)
{
    for (size_t i = stack->count; i-- > 0;) {
        const EbDefinitionFile *file = stack->items[i];
        for (size_t j = file->entries.count; j-- > 0;) {
            const EbDefinition *entry = &file->entries.items[j];
            if (id >= entry->firstId && id <= entry->lastId &&
                (mayBePayload || !entry->isPayload)) {
                return entry;
            }
        }
    }
    return NULL;
}

const EbDefinition *
EbFindDefinition(const EbDefinitionStack *stack, uint16_t id)
{
    return FindLatest(stack, id, true);
}

const EbDefinition *
EbFindLayout(const EbDefinitionStack *stack, uint16_t id)
{
    return FindLatest(stack, id, false);
}

void
EbFormatEventName(const EbDefinition *definition, uint64_t number, char name[EB_NAME_SPACE])
{
    const char *rest = definition->name;
    const char *mark = strstr(rest, "%d");
    if (mark) {
        memcpy(name, rest, (size_t)(mark - rest));
        name = EbWriteUnsigned(name + (mark - rest), number);
        rest = mark + 2;
    }
    memcpy(name, rest, strlen(rest) + 1);
}

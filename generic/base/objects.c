#include "base/objects.h"

#include <inttypes.h>

static EbObjects *
ObjectsOf(EbBase *base)
{
    if (!base->objects) {
        base->objects = EbAllocateZeroed(base->engine, 1, sizeof *base->objects);
        if (base->objects) {
            base->objects->arena.engine = base->engine;
            base->objects->labelByText.arena.engine = base->engine;
        }
    }
    return base->objects;
}

static bool
IndexRow(EbObjects *objects, const EbType *type, uint64_t id, EbRow row)
{
    EbEngine *engine = objects->arena.engine;
    uint32_t number = EbMapGet(&objects->byId, id);
    if (number == EB_NONE) {
        number = (uint32_t)objects->all.count;
        if (!EB_RESERVE(engine, &objects->all, 1) ||
            !EbMapPut(engine, &objects->byId, id, number)) {
            return false;
        }
        objects->all.items[objects->all.count++] = (EbObject){.id = id, .kind = type->objectKind};
    }
    return EbRowListAppend(&objects->all.items[number].rows, &objects->arena, row);
}

const EbObjects *
EbIndexObjects(EbBase *base)
{
    EbObjects *objects = ObjectsOf(base);
    EbRows rows;
    while (objects && EbColumnsRead(&base->columns, objects->indexed, EbBaseCount(base),
                                    EB_WANT(TYPE) | EB_WANT(LOCATOR), &rows)) {
        for (size_t i = 0; i < rows.count; i++, objects->indexed++) {
            const EbType *type = base->types.items[rows.type[i]];
            uint64_t id;
            if (EbObjectId(type, rows.locator[i], &id) &&
                !IndexRow(objects, type, id, objects->indexed)) {
                return NULL;
            }
        }
    }
    return objects;
}

const EbObject *
EbFindObject(const EbObjects *objects, uint64_t id)
{
    const uint32_t number = EbMapGet(&objects->byId, id);
    return number == EB_NONE ? NULL : &objects->all.items[number];
}

bool
EbRequireObject(EbBase *base, uint64_t id)
{
    const EbObjects *objects = EbIndexObjects(base);
    char digits[EB_NUMBER_SPACE];
    *EbWriteUnsigned(digits, id) = '\0';
    return objects && (EbFindObject(objects, id) ||
                       EB_FAIL(base->engine, EB_ERROR_LOOKUP, "object", digits,
                               "unknown object %s: no event in the log names it", digits));
}

static const EbLabel *
FindLabel(const EbObjects *objects, const char *text)
{
    /* The table also remembers the labels that objects have given up. */
    const uint32_t number = objects ? EbNamesGet(&objects->labelByText, text) : EB_NONE;
    const EbLabel *label = number == EB_NONE ? NULL : &objects->labels.items[number];
    return label && label->text && strcmp(label->text, text) == 0 ? label : NULL;
}

/* A signed parameter can be an object's id too. */
static bool
ParseId(const char *text, uint64_t *id)
{
    const bool isNegative = *text == '-';
    if (!EbParseUnsigned(text + isNegative, strlen(text + isNegative), id)) {
        return false;
    }
    *id = isNegative ? 0 - *id : *id;
    return true;
}

bool
EbParseObject(const EbBase *base, const char *text, uint64_t *id)
{
    const EbLabel *label = FindLabel(base->objects, text);
    if (label) {
        *id = label->id;
        return true;
    }
    return ParseId(text, id) ||
           EB_FAIL(base->engine, EB_ERROR_LOOKUP, "object", text,
                   "unknown object \"%.200s\": must be an id, in decimal or hex, or a label", text);
}

const char *
EbObjectLabel(const EbBase *base, uint64_t id)
{
    const uint32_t number = base->objects ? EbMapGet(&base->objects->labelById, id) : EB_NONE;
    return number == EB_NONE ? NULL : base->objects->labels.items[number].text;
}

static bool
CheckLabel(const EbBase *base, uint64_t id, const char *text)
{
    uint64_t number;
    if (ParseId(text, &number)) {
        return EB_FAIL(base->engine, EB_ERROR_VALUE, "label", NULL,
                       "bad label \"%.200s\": it would be taken for an id", text);
    }
    const EbLabel *other = FindLabel(base->objects, text);
    return !other || other->id == id ||
           EB_FAIL(base->engine, EB_ERROR_VALUE, "label", NULL,
                   "bad label \"%.200s\": object %" PRIu64 " has it already", text, other->id);
}

bool
EbSetObjectLabel(EbBase *base, uint64_t id, const char *text)
{
    EbObjects *objects = CheckLabel(base, id, text) ? ObjectsOf(base) : NULL;
    EbName *name = objects ? EbNamesAdd(&objects->labelByText, text) : NULL;
    if (!name) {
        return false;
    }
    uint32_t number = EbMapGet(&objects->labelById, id);
    if (number == EB_NONE) {
        number = (uint32_t)objects->labels.count;
        if (!EB_RESERVE(base->engine, &objects->labels, 1) ||
            !EbMapPut(base->engine, &objects->labelById, id, number)) {
            return false;
        }
        objects->labels.count++;
    }
    objects->labels.items[number] = (EbLabel){id, *text ? name->text : NULL};
    name->value = number;
    return true;
}

void
EbObjectsFree(EbBase *base)
{
    EbObjects *objects = base->objects;
    if (!objects) {
        return;
    }
    for (size_t i = 0; i < objects->all.count; i++) {
        EbRowListFree(&objects->all.items[i].rows, base->engine);
    }
    EbFree(base->engine, objects->all.items);
    EbFree(base->engine, objects->labels.items);
    EbMapFree(base->engine, &objects->byId);
    EbMapFree(base->engine, &objects->labelById);
    EbNamesFree(&objects->labelByText);
    EbArenaFree(&objects->arena);
    EbFree(base->engine, objects);
}

#include "index/objects.h"

#include "store/derived.h"

static bool
IndexRow(EbObjects *objects, const EbType *type, EbObjectKey key, EbRow row)
{
    EbEngine *engine = objects->arena.engine;
    uint32_t number = EbObjectMapGet(&objects->byKey, key);
    if (number == EB_NONE) {
        number = (uint32_t)objects->all.count;
        if (!EB_RESERVE(engine, &objects->all, 1) ||
            !EbObjectMapPut(engine, &objects->byKey, key, number)) {
            return false;
        }
        objects->all.items[objects->all.count++] = (EbObject){.key = key, .kind = type->objectKind};
    }
    return EbRowListAppend(&objects->all.items[number].rows, &objects->arena, row);
}

static bool
CatchUp(EbBase *base, void *table)
{
    EbObjects *objects = table;
    objects->arena.engine = base->engine;
    EbRows rows;
    bool isGood = true;

    /* A progress script may extend this index too, so `indexed` is read again after each poll. */
    while (isGood && EbColumnsRead(&base->columns, objects->indexed, EbBaseCount(base),
                                   EB_WANT(TYPE) | EB_WANT(LOCATOR), &rows)) {
        for (size_t i = 0; i < rows.count; i++, objects->indexed++) {
            EbObjectKey key;
            if (EbObjectOfEvent(base, rows.type[i], rows.locator[i], &key) &&
                !IndexRow(objects, base->types.items[rows.type[i]], key, objects->indexed)) {
                return false;
            }
        }
        isGood = EbPoll(base->engine, objects->indexed, EbBaseCount(base));
    }
    return isGood;
}

static void
Destroy(EbBase *base, void *table)
{
    EbObjects *objects = table;
    for (size_t i = 0; i < objects->all.count; i++) {
        EbRowListFree(&objects->all.items[i].rows, base->engine);
    }
    EbFree(base->engine, objects->all.items);
    EbObjectMapFree(base->engine, &objects->byKey);
    EbArenaFree(&objects->arena);
}

static const EbDerivedKind objectIndex = {sizeof(EbObjects), CatchUp, Destroy, NULL};

const EbObjects *
EbIndexObjects(EbBase *base)
{
    return EbDerived(base, &objectIndex);
}

EbRow
EbRowsIndexedByObject(const EbBase *base)
{
    const EbObjects *objects = EbDerivedSoFar(base, &objectIndex);
    return objects ? objects->indexed : 0;
}

const EbObject *
EbFindObject(const EbObjects *objects, EbObjectKey key)
{
    const uint32_t number = EbObjectMapGet(&objects->byKey, key);
    return number == EB_NONE ? NULL : &objects->all.items[number];
}

EbObjectKey
EbObjectOfValue(const EbBase *base, const EbValue *value)
{
    const bool hasPrefix = value->kind == EB_VALUE_OBJECT;
    return (EbObjectKey){value->natural,
                         hasPrefix ? EbFindPart(base, value->prefix, strlen(value->prefix)) : 0};
}

/* The first part from `part` on that has the object, or EB_NONE. The index must be up to date. */
static uint32_t
NextPartWith(const EbBase *base, uint64_t id, uint32_t part)
{
    const EbObjects *objects = EbDerivedSoFar(base, &objectIndex);
    while (part < EbPartCount(base) && !EbFindObject(objects, (EbObjectKey){id, part})) {
        part++;
    }
    return part < EbPartCount(base) ? part : EB_NONE;
}

bool
EbRequireObject(EbBase *base, EbObjectKey key)
{
    const EbObjects *objects = EbIndexObjects(base);
    if (!objects) {
        return false;
    }
    if (key.part == EB_NONE ? NextPartWith(base, key.id, 0) != EB_NONE
                            : EbFindObject(objects, key) != NULL) {
        return true;
    }
    const bool hasPrefix = EbIsMerged(base) && key.part != EB_NONE;
    char digits[EB_NUMBER_SPACE];
    *EbWriteUnsigned(digits, key.id) = '\0';
    return EB_FAIL(base->engine, EB_ERROR_LOOKUP, "object", digits,
                   "unknown object %s: no event in %.200s names it", digits,
                   hasPrefix ? base->parts.items[key.part].prefix : "the log");
}

/* An id that is no event's object, such as a function's address, is assigned to the first part. */
bool
EbParseOneObject(EbBase *base, const char *text, EbObjectKey *key)
{
    if (!EbParseObject(base, text, key)) {
        return false;
    }
    if (key->part != EB_NONE) {
        return true;
    }
    if (!EbIndexObjects(base)) {
        return false;
    }
    const uint32_t first = NextPartWith(base, key->id, 0);
    const uint32_t second = first == EB_NONE ? EB_NONE : NextPartWith(base, key->id, first + 1);
    key->part = first == EB_NONE ? 0 : first;
    return second == EB_NONE ||
           EB_FAIL(base->engine, EB_ERROR_LOOKUP, "object", text,
                   "several logs have an object %.200s: say which, as in %.200s/%.200s or "
                   "%.200s/%.200s",
                   text, base->parts.items[first].prefix, text, base->parts.items[second].prefix,
                   text);
}

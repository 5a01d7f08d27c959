/*
 * Kernel objects, and the index of each object's events, which is built when first needed.
 */
#ifndef EB_OBJECTS_H
#define EB_OBJECTS_H

#include "store/objectmap.h"
#include "store/parts.h"

typedef struct EbObject {
    EbObjectKey key;
    const char *kind;
    EbRowList rows;
} EbObject;

typedef struct EbObjects {
    EB_ARRAY(EbObject) all; /* as they first occur */
    EbObjectMap byKey;
    EbRow indexed;
    EbArena arena;
} EbObjects;

/* The object of this id in a context's own log. */
static inline EbObjectKey
EbObjectFor(const EbBase *base, uint32_t context, uint64_t id)
{
    return (EbObjectKey){id, EbPartOfContext(base, context)};
}

/* False if the event names no kernel object. */
static inline bool
EbObjectOfEvent(const EbBase *base, uint64_t type, uint64_t locator, EbObjectKey *key)
{
    key->part = EbPartOfType(base, type);
    return EbObjectId(base->types.items[type], locator, &key->id);
}

/* What users ask for may have the part EB_NONE, which means any. */
static inline bool
EbMeansObject(EbObjectKey asked, EbObjectKey key)
{
    return key.id == asked.id && (key.part == asked.part || asked.part == EB_NONE);
}

static inline bool
EbNamesObject(const EbBase *base, uint64_t type, uint64_t locator, EbObjectKey asked)
{
    EbObjectKey key;
    return EbObjectOfEvent(base, type, locator, &key) && EbMeansObject(asked, key);
}

/* The object as users see it: its id, which in a merge follows its part's prefix. */
static inline EbValue
EbObjectValue(const EbBase *base, EbObjectKey key)
{
    return EbIsMerged(base) ? (EbValue){.kind = EB_VALUE_OBJECT,
                                        .natural = key.id,
                                        .prefix = base->parts.items[key.part].prefix}
                            : EbUnsignedValue(key.id);
}

/* The reverse of that. */
EbObjectKey EbObjectOfValue(const EbBase *base, const EbValue *value);

/* The objects, with their indexes up to date. */
const EbObjects *EbIndexObjects(EbBase *base);

/* How far the index has come, without building it. */
EbRow EbRowsIndexedByObject(const EbBase *base);

/* NULL if no event names the object. */
const EbObject *EbFindObject(const EbObjects *objects, EbObjectKey key);

/* EbParseObject, for where exactly one object is needed: an id alone must not occur in two parts.
 */
bool EbParseOneObject(EbBase *base, const char *text, EbObjectKey *key);

/* Gives a lookup error unless some event names the object, whose part may be EB_NONE. */
bool EbRequireObject(EbBase *base, EbObjectKey key);

#endif

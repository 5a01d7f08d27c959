/*
 * Kernel objects: the index of each one's events, built for all of them when first needed, and the
 * labels that users give them.
 */
#ifndef EB_OBJECTS_H
#define EB_OBJECTS_H

#include "base/base.h"

typedef struct EbObject {
    uint64_t id;
    const char *kind;
    EbRowList rows;
} EbObject;

typedef struct EbLabel {
    uint64_t id;
    const char *text; /* NULL once it is taken away */
} EbLabel;

typedef struct EbObjects {
    EB_ARRAY(EbObject) all; /* as they first occur */
    EbMap byId;
    EbRow indexed;
    EbArena arena;
    EB_ARRAY(EbLabel) labels;
    EbMap labelById;
    EbNames labelByText;
} EbObjects;

/* The objects, with their indexes up to date. */
const EbObjects *EbIndexObjects(EbBase *base);

/* NULL if no event names the object. */
const EbObject *EbFindObject(const EbObjects *objects, uint64_t id);

/* Gives a lookup error unless some event names the object. */
bool EbRequireObject(EbBase *base, uint64_t id);

/* Reads an object's id, or a label in its place. */
bool EbParseObject(const EbBase *base, const char *text, uint64_t *id);

/* NULL if the object has no label. */
const char *EbObjectLabel(const EbBase *base, uint64_t id);

/* An empty text takes the label away. */
bool EbSetObjectLabel(EbBase *base, uint64_t id, const char *text);

void EbObjectsFree(EbBase *base);

#endif

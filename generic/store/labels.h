/*
 * Labels, which are the names that users give to kernel objects such as semaphores.
 */
#ifndef EB_LABELS_H
#define EB_LABELS_H

#include "store/objectmap.h"
#include "util/names.h"

struct EbBase;

typedef struct EbLabelledObject {
    EbObjectKey key;
    const char *text; /* NULL once the label is removed */
} EbLabelledObject;

typedef struct EbLabels {
    EB_ARRAY(EbLabelledObject) all;
    EbObjectMap byKey;
    EbNames byText;
} EbLabels;

/* Reads an id, prefix/id or a label. In a merge, an id without a prefix gets the part EB_NONE. */
bool EbParseObject(const struct EbBase *base, const char *text, EbObjectKey *key);

/* NULL if the object has no label. */
const char *EbObjectLabel(const struct EbBase *base, EbObjectKey key);

/* An empty text removes the label. */
bool EbSetObjectLabel(struct EbBase *base, EbObjectKey key, const char *text);

void EbLabelsFree(struct EbBase *base);

#endif

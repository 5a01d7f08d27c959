/*
 * The index of the events that pass a set of locks. With it a seek or a step costs the same however
 * rare the match. A lock on only a context or an object uses the index that exists already; any
 * other is built when first needed. The base keeps recent selections for their next user.
 */
#ifndef EB_SELECTION_H
#define EB_SELECTION_H

#include "store/base.h"
#include "store/objectmap.h"

typedef struct EbCursorLocks {
    uint32_t context; /* or EB_NONE */
    const char *type; /* a pattern for EbTypeMatches, or NULL */
    bool hasObject;
    EbObjectKey object;
} EbCursorLocks;

typedef struct EbSelection {
    struct EbSelection *next; /* used less recently */
    size_t references;
    EbCursorLocks locks;
    const EbRowList *rows; /* valid while `indexed` is the base's count */
    EbRow indexed;
    EbRowList ownRows;
    EB_ARRAY(bool) typePasses;
    EbArena arena;
} EbSelection;

/* At least one lock must be set. The caller releases the selection before the base goes. */
EbSelection *EbSelect(EbBase *base, const EbCursorLocks *locks);

static inline void
EbSelectionRelease(EbSelection *selection)
{
    if (selection) {
        selection->references--;
    }
}

bool EbSelectionCatchUp(EbBase *base, EbSelection *selection);

static inline const EbRowList *
EbSelectedRows(EbBase *base, EbSelection *selection)
{
    const bool isCurrent = selection->rows && selection->indexed == EbBaseCount(base);
    return isCurrent || EbSelectionCatchUp(base, selection) ? selection->rows : NULL;
}

#endif

/*
 * A lock restricts a cursor to one context, event type or object; it is not a mutex. A selection
 * indexes the events that match a set of locks, so a seek or a step costs the same however rare the
 * matches are. A lock on just a context or just an object reuses that index. Any other selection is
 * built when first needed, and the base caches the recent ones.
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
    struct EbSelection *next; /* in the base's cache, most recently used first */
    size_t references;
    EbCursorLocks locks;
    const EbRowList *rows; /* valid while `indexed` equals the base's row count */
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

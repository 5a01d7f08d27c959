/*
 * Tables that are derived from a base's rows, such as the indexes and the waits. The base owns them
 * without knowing what they hold. Each is made when it is first needed, so a load pays for none.
 */
#ifndef EB_DERIVED_H
#define EB_DERIVED_H

#include "store/base.h"

typedef struct EbDerivedKind {
    size_t size; /* of the table, which starts as zeros */

    /* Takes in the rows that are new since the last call. May be NULL. */
    bool (*catchUp)(EbBase *base, void *table);

    /* Frees what the table holds, but not the table itself. */
    void (*destroy)(EbBase *base, void *table);

    /* For a table that must outlive a rollback, because others point into it. May be NULL. */
    void (*reset)(void *table);
} EbDerivedKind;

/* Makes the table on first use, and brings it up to the base's last row. NULL on failure. */
void *EbDerived(EbBase *base, const EbDerivedKind *kind);

/* The table as it was last brought up to date, or NULL if it has not been made. */
static inline void *
EbDerivedSoFar(const EbBase *base, const EbDerivedKind *kind)
{
    for (size_t i = 0; i < base->derived.count; i++) {
        if (base->derived.items[i].kind == kind) {
            return base->derived.items[i].table;
        }
    }
    return NULL;
}

/* Drops or resets every table, for when the base has changed otherwise than by growing. */
void EbInvalidateDerived(EbBase *base);

void EbFreeDerived(EbBase *base);

#endif

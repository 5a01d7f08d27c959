/*
 * A sweep through the events of some contexts, for an analysis that follows each context apart from
 * the others. On a large log, two threads then share the contexts, with half of the events each.
 */
#ifndef EB_BY_CONTEXT_H
#define EB_BY_CONTEXT_H

#include "store/base.h"

/* `picked` has the places in `rows` of the events to visit, which ascend. */
typedef bool EbVisitRows(const void *clientData, const EbRows *rows, const uint16_t *picked,
                         size_t count);

typedef struct EbContextSweep {
    const EbBase *base;
    const bool *isWanted; /* by context */
    unsigned columns;     /* to unpack besides the context; see EB_WANT */
    EbVisitRows *visit;
    const void *clientData;

    /*
     * The visitor writes only what belongs to the row's context. It may allocate, and read the rows
     * and finished derived tables, but must not poll, decode a parameter or build an index.
     */
    bool isThreadSafe;
} EbContextSweep;

/* Visits each context's events in order, from the row `first` up to the row `end`. */
bool EbSweepByContext(const EbContextSweep *sweep, EbRow first, EbRow end);

#endif

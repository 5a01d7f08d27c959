/*
 * Calls by their place: each context's entries at each depth, and each entry's exit. It is built
 * when first needed, and again once the base has grown.
 */
#ifndef EB_CALLINDEX_H
#define EB_CALLINDEX_H

#include "index/calls.h"

typedef struct EbContextCalls {
    EB_ARRAY(EbRowList) levels; /* from the outermost */
    EbTime end;                 /* of its unfinished calls */
} EbContextCalls;

typedef struct EbCallIndex {
    EbRow rowCount;
    EbRow *exits; /* by the row of an entry; EB_NONE if the call is unfinished */
    EbArena arena;
    EB_ARRAY(EbContextCalls) contexts;
} EbCallIndex;

/* The base owns it. */
const EbCallIndex *EbIndexCalls(EbBase *base);

/* For use after EbIndexCalls, while the base has not grown. */
const EbCallIndex *EbCallIndexSoFar(const EbBase *base);

static inline EbTime
EbCallEnd(const EbBase *base, const EbCallIndex *index, EbRow entry)
{
    const EbRow exit = index->exits[entry];
    return exit == EB_NONE ? index->contexts.items[EbContextAt(base, entry)].end
                           : EbTimeAt(base, exit);
}

#endif

/*
 * An index of function calls: each context's entry events by call depth, and each entry's exit. The
 * index is built when first needed, and rebuilt once the base has grown.
 */
#ifndef EB_CALLINDEX_H
#define EB_CALLINDEX_H

#include "index/calls.h"

typedef struct EbContextCalls {
    EB_ARRAY(EbRowList) levels; /* entries by depth, outermost first */
    EbTime end;                 /* where its unfinished calls end */
} EbContextCalls;

typedef struct EbCallIndex {
    EbRow rowCount;
    EbRow *exits; /* by the row of an entry; EB_NONE if the call is unfinished */
    EbArena arena;
    EB_ARRAY(EbContextCalls) contexts;
} EbCallIndex;

/* Brings the index up to date. The base owns the index. */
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

/*
 * A context's calls as an export shows them: clipped to the filter's window, and each begun before
 * the calls that it makes. The order alone tells how calls with equal times nest.
 */
#ifndef EB_CLIPPEDCALLS_H
#define EB_CLIPPEDCALLS_H

#include "export/export.h"
#include "index/calls.h"

typedef struct EbCallEdge {
    const EbCallWalk *walk;
    EbFrame *frame;
    bool isBegin;
    EbTime time;
    bool isClipped;      /* the call goes on beyond this edge */
    const EbEvent *exit; /* at the end of a call that has an exit of its own there; else NULL */
} EbCallEdge;

typedef bool EbVisitCallEdge(void *clientData, const EbCallEdge *edge);

/* Takes each call that begins from `*allowance`. Every call that is begun is also ended. */
bool EbVisitClippedCalls(EbCallWalk *walk, const EbFilter *filter, uint32_t context,
                         uint64_t *allowance, EbVisitCallEdge *visit, void *clientData);

#endif

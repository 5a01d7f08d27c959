/*
 * A profile measures a call that has no exit up to its context's last entry or exit. A rule must
 * count it to the end of the log, and so the figures of its function get bounds.
 */
#ifndef EB_OPENCALLS_H
#define EB_OPENCALLS_H

#include "analysis/doubt.h"
#include "index/calls.h"

typedef struct EbTimeBounds {
    EbTime atLeast;
    EbTime atMost;
} EbTimeBounds;

typedef struct EbOpenCall {
    EbTime start;
    EbTimeBounds duration;
    EbTimeBounds overhang; /* the part of the duration that the profile leaves out */
} EbOpenCall;

/* The open calls in one row of a profile. All zeros is an empty set. */
typedef struct EbOpenCalls {
    uint64_t count;
    EbTimeBounds total; /* these three are sums of overhangs */
    EbTimeBounds self;
    EbTimeBounds all;
    EbTimeBounds longest;
    EbTime longestAt;
} EbOpenCalls;

/* Maps each process to its context with the latest event. */
bool EbFindLastThreads(const EbBase *base, EbMap *lastThreads);

/* For the frame that the walk has just left, which has no exit or crosses a gap. */
EbOpenCall EbMeasureOpenCall(const EbMap *lastThreads, const EbCallWalk *walk,
                             const EbFrame *frame);

/* `isOutermost` is among the calls of its row, and `isInnermost` among those of its context. */
void EbAddOpenCall(EbOpenCalls *open, const EbOpenCall *call, bool isOutermost, bool isInnermost);

/* These bound the row that was put last, which lists one call or sums up `calls` calls. */
void EbBoundOpenCall(EbTable *table, const EbOpenCall *call);
void EbBoundOpenCalls(EbTable *table, const EbOpenCalls *open, uint64_t calls);

#endif

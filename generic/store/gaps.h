/*
 * The stretches of time for which a log is known to lack events.
 */
#ifndef EB_GAPS_H
#define EB_GAPS_H

#include "store/base.h"

/* A reader adds gaps to the base's info, and then calls this. */
void EbSortGaps(EbBase *base);

/* Or it adds them with this, in the order of their starts, and they are of use at once. */
bool EbAppendGap(EbBase *base, EbGap gap);

/*
 * The first gap that lies at least in part between two times, or NULL. It is one of the given CPU,
 * unless that is EB_NONE.
 */
const EbGap *EbFindGap(const EbBase *base, EbTime from, EbTime to, uint32_t cpu);

/* The first gap that makes EbCrossesGap true, or NULL. */
const EbGap *EbGapMet(const EbBase *base, uint32_t context, EbTime from, EbTime to);

/*
 * Whether events are missing between two times on the CPU that a context is on at either. What is
 * measured across a gap cannot be trusted, and so analyses leave it out.
 */
static inline bool
EbCrossesGap(const EbBase *base, uint32_t context, EbTime from, EbTime to)
{
    return EB_RARELY(base->info.gaps.count > 0) && EbGapMet(base, context, from, to) != NULL;
}

#endif

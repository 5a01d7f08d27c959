/*
 * The stretches of time for which a log is known to lack events.
 */
#ifndef EB_GAPS_H
#define EB_GAPS_H

#include "store/base.h"

/* A reader that adds gaps to the base's info in any order must call this afterwards. */
void EbSortGaps(EbBase *base);

/* Adds a gap that starts no earlier than the previous gap. No sorting is needed. */
bool EbAppendGap(EbBase *base, EbGap gap);

/* The first gap on the CPU that overlaps the time range, or NULL. EB_NONE means any CPU. */
const EbGap *EbFindGap(const EbBase *base, EbTime from, EbTime to, uint32_t cpu);

/* The first gap that makes EbCrossesGap true, or NULL. */
const EbGap *EbGapMet(const EbBase *base, uint32_t context, EbTime from, EbTime to);

/*
 * Whether events are missing in a time range, on the CPU where the context is at its start or at
 * its end. Analyses leave out any measurement that crosses a gap.
 */
static inline bool
EbCrossesGap(const EbBase *base, uint32_t context, EbTime from, EbTime to)
{
    return EB_RARELY(base->info.gaps.count > 0) && EbGapMet(base, context, from, to) != NULL;
}

#endif

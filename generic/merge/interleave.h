/*
 * Copies the rows of several bases into one, in the order of time. Ties go to the earlier base.
 */
#ifndef EB_INTERLEAVE_H
#define EB_INTERLEAVE_H

#include "store/base.h"

/* An input base, and how its times and its context, type and CPU numbers map into the merge. */
typedef struct EbPlacedBase {
    const EbBase *base;
    EbTime offset;
    uint32_t firstContext;
    uint32_t firstType;
    uint32_t cpus[EB_MAX_CPUS];
} EbPlacedBase;

/* There are at most EB_MAX_PARTS bases, and no time may reach INT64_MAX. */
bool EbInterleave(EbBase *merged, const EbPlacedBase *bases, size_t count);

#endif

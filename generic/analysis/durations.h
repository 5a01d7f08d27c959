/*
 * Very many durations, with an exact 99th percentile. Most function calls are short, so once there
 * are many calls, short durations are only counted, which is quicker and takes no more memory.
 */
#ifndef EB_DURATIONS_H
#define EB_DURATIONS_H

#include "analysis/table.h"

enum { EB_TALLIED = 4096 };

/* All zeros is an empty set. */
typedef struct EbDurations {
    uint32_t *tally; /* by duration, or NULL */
    EbSamples others;
} EbDurations;

bool EbKeepDuration(EbEngine *engine, EbDurations *durations, uint64_t duration, EbTime start);

static inline bool
EbAddDuration(EbEngine *engine, EbDurations *durations, uint64_t duration, EbTime start)
{
    if (durations->tally && duration < EB_TALLIED && duration < durations->others.max) {
        durations->tally[duration]++;
        return true;
    }
    return EbKeepDuration(engine, durations, duration, start);
}

/* Puts min, mean, p99, max and maxAt. */
void EbPutDurations(EbTable *table, EbDurations *durations);

void EbDurationsFree(EbEngine *engine, EbDurations *durations);

#endif

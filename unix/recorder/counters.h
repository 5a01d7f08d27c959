/*
 * The performance counters that a thread reads at each entry and exit, as one group.
 */
#ifndef EB_RECORDER_COUNTERS_H
#define EB_RECORDER_COUNTERS_H

#include "file.h"

/* All zeros means that no counter is open. */
typedef struct EbCounters {
    uint32_t count;
    int files[CALLS_MAX_COUNTERS];
    uint64_t ids[CALLS_MAX_COUNTERS];
    struct {
        uint64_t count;
        uint64_t values[CALLS_MAX_COUNTERS];
    } latest;
} EbCounters;

/* Call these two only in a pause (system.h). */
bool EbOpenCounters(EbCounters *counters);
void EbCloseCounters(EbCounters *counters);

bool EbReadCounters(EbCounters *counters);

#endif

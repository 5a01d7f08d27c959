/* The board's timestamp counter. Simulated time is measured in its counts, and never wraps. */

#ifndef WVRSIM_CLOCK_H
#define WVRSIM_CLOCK_H

#include "options.h"
#include "random.h"

#define NEVER UINT64_MAX

typedef struct {
    CounterKind kind;
    uint32_t frequency;
    uint32_t ticksPerSecond;
    uint64_t tickLength;
    uint64_t period; /* after so many counts the stamp restarts */
    uint64_t now;
    uint64_t stamps;    /* how many have been taken */
    uint64_t lastCount; /* the latest one, before it was cut to the period */
} Clock;

Clock clockCreate(const Options *options, Random *random);
uint64_t clockCounts(const Clock *clock, uint32_t microseconds);
uint32_t clockTakeStamp(Clock *clock);

/* The frequency that the log states, and by which a reader turns counts into time. */
uint32_t clockStatedFrequency(const Clock *clock);
uint64_t clockNanoseconds(const Clock *clock, uint64_t counts);

#endif

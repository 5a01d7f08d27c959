/*
 * A thread's clock, in the nanoseconds of CLOCK_MONOTONIC. The system clock is read about once a
 * millisecond, to set an anchor. Between anchors, times come from the much cheaper time stamp
 * counter, provided that its rate was the same in the last two intervals.
 */
#ifndef EB_RECORDER_CLOCK_H
#define EB_RECORDER_CLOCK_H

#include "system.h"

/* All zeros is a clock that has not been read. */
typedef struct EbClock {
    uint64_t anchorTicks;
    uint64_t anchorTime;
    uint64_t trustedTicks; /* how long after the anchor the counter may be used */
    uint64_t pace;         /* nanoseconds in 2^32 ticks */
    uint64_t latestTicks;
} EbClock;

/* Call once, in a pause (system.h). */
void EbChooseClock(void);

uint64_t EbMonotonicTime(void);
uint64_t EbSetClock(EbClock *clock);

EB_ALWAYS_INLINE uint64_t
EbTicks(void)
{
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return EbMonotonicTime();
#endif
}

/* The time may step back slightly when a new anchor is set. */
EB_ALWAYS_INLINE uint64_t
EbReadClock(EbClock *clock)
{
    if (clock->trustedTicks > 0) {
        const uint64_t ticks = EbTicks();
        if (ticks > clock->latestTicks && ticks - clock->anchorTicks < clock->trustedTicks) {
            clock->latestTicks = ticks;
            return clock->anchorTime + ((ticks - clock->anchorTicks) * clock->pace >> 32);
        }
    }
    return EbSetClock(clock);
}

#endif

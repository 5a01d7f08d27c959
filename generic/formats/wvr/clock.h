/*
 * Turns the stamps of a counter that keeps restarting into nanoseconds from the first. It is all
 * inline, for the decoding loop.
 */
#ifndef EB_WVR_CLOCK_H
#define EB_WVR_CLOCK_H

#include "util/number.h"

typedef struct EbWvrClock {
    uint64_t frequency;
    uint64_t period;
    uint64_t wholeNs;    /* in one count of the timer */
    uint64_t fractionNs; /* the rest of one count, in units of 2^-64 ns, rounded up */
    bool restartsAtTick;
    bool isStarted;
    bool awaitsRestart;  /* there has been a tick since the last restart */
    uint32_t stamp;      /* the latest */
    int64_t periodStart; /* in counts since the epoch, like `count` */
    int64_t count;       /* below 2^32 */
    uint64_t epoch;      /* a whole second, in nanoseconds, that keeps the counts small */
} EbWvrClock;

/* The frequency is from 1 to 2^32 - 1. */
static inline EbWvrClock
EbWvrClockMake(uint64_t frequency, uint64_t period, bool restartsAtTick)
{
    const uint64_t rest = EB_SECOND % frequency << 32;
    const uint64_t low = ((rest % frequency << 32) + frequency - 1) / frequency;
    return (EbWvrClock){.frequency = frequency,
                        .period = period,
                        .wholeNs = EB_SECOND / frequency,
                        .fractionNs = (rest / frequency << 32) + low,
                        .restartsAtTick = restartsAtTick};
}

static inline void
EbWvrClockStart(EbWvrClock *clock, uint32_t stamp)
{
    clock->isStarted = true;
    clock->stamp = stamp;
    clock->periodStart = -(int64_t)stamp;
}

static inline void
EbWvrClockMoveEpoch(EbWvrClock *clock)
{
    const uint64_t seconds = (uint64_t)clock->count / clock->frequency;
    const int64_t counts = (int64_t)(seconds * clock->frequency);
    clock->epoch += seconds * EB_SECOND;
    clock->periodStart -= counts;
    clock->count -= counts;
}

/*
 * Takes the next stamp. `startsTick` says that the record is a tick, or the interrupt entry just
 * before one: a counter that restarts at every tick has then restarted, even if it does not show.
 * Returns false if the stamp would have turned time back, and time was held instead.
 */
static inline bool
EbWvrClockAdvance(EbWvrClock *clock, uint32_t stamp, bool startsTick)
{
    if (EB_RARELY(stamp < clock->stamp || (startsTick && clock->awaitsRestart))) {
        clock->periodStart += (int64_t)clock->period;
        clock->awaitsRestart = false;
    }
    clock->stamp = stamp;
    const int64_t count = clock->periodStart + stamp;
    if (EB_RARELY(count < clock->count)) {
        return false;
    }
    clock->count = count;
    if (EB_RARELY(count > UINT32_MAX)) {
        EbWvrClockMoveEpoch(clock);
    }
    return true;
}

/*
 * The highest stamp for which the cheap EbWvrClockMove will do, provided that the stamp has not
 * fallen and starts no tick. Returns -1 if the next stamp needs EbWvrClockAdvance in any case.
 */
static inline int64_t
EbWvrClockEasyUpTo(const EbWvrClock *clock)
{
    const uint64_t longestStep = (clock->wholeNs + 1) << 32;
    const bool isEasy = clock->isStarted && clock->periodStart + clock->stamp == clock->count &&
                        clock->epoch < INT64_MAX - longestStep;
    return isEasy ? UINT32_MAX - clock->periodStart : -1;
}

static inline void
EbWvrClockMove(EbWvrClock *clock, uint32_t stamp)
{
    clock->stamp = stamp;
    clock->count = clock->periodStart + stamp;
}

/* Call this after the clock has taken a tick record's stamp. */
static inline void
EbWvrClockTick(EbWvrClock *clock)
{
    clock->awaitsRestart = clock->restartsAtTick;
}

/*
 * floor(count * 10^9 / frequency), without the cost of a division. It is exact: the rounding adds
 * less than count / 2^64, and the quotient is at least 1 / frequency short of the next integer.
 * Past INT64_MAX the log has to end, which it does before this could overflow.
 */
static inline uint64_t
EbWvrClockTime(const EbWvrClock *clock)
{
    const uint64_t count = (uint64_t)clock->count;
    const uint64_t fraction =
        count * (clock->fractionNs >> 32) + (count * (clock->fractionNs & UINT32_MAX) >> 32);
    return clock->epoch + count * clock->wholeNs + (fraction >> 32);
}

#endif

/*
 * Turns the stamps of a counter that keeps restarting into nanoseconds from the first. It is all
 * inline, so that the decoding loop can keep its state in registers.
 */
#ifndef EB_WVR_CLOCK_H
#define EB_WVR_CLOCK_H

#include "base/number.h"

typedef struct EbWvrClock {
    uint64_t frequency;
    uint64_t period;
    bool restartsAtTick;
    bool isStarted;
    bool awaitsRestart;  /* there has been a tick since the last restart */
    uint32_t stamp;      /* the latest */
    int64_t periodStart; /* in counts since the epoch, like `count` */
    int64_t count;
    uint64_t epoch; /* a whole second, in nanoseconds, that keeps the counts small */
} EbWvrClock;

/* The most counts that can be multiplied by 10^9 and added to a time without overflow. */
#define WVR_COUNTS_PER_EPOCH (INT64_C(1) << 33)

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
    if (EB_RARELY(count >= WVR_COUNTS_PER_EPOCH)) {
        EbWvrClockMoveEpoch(clock);
    }
    return true;
}

/* Call it after a tick's own stamp. */
static inline void
EbWvrClockTick(EbWvrClock *clock)
{
    clock->awaitsRestart = clock->restartsAtTick;
}

/* Past INT64_MAX the log has to end, which it does before this could overflow. */
static inline uint64_t
EbWvrClockTime(const EbWvrClock *clock)
{
    return clock->epoch + (uint64_t)clock->count * EB_SECOND / clock->frequency;
}

#endif

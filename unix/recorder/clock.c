#include "clock.h"

#include <dlfcn.h>
#include <time.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

enum {
    STRETCH = 1000000,     /* nanoseconds between anchors, at least */
    LONGEST_READING = 500, /* nanoseconds; a slower reading was interrupted, and is dropped */
    PACE_TOLERANCE = 1000  /* as one part in so many */
};

typedef int GetTime(clockid_t clock, struct timespec *time);

static GetTime *getTime;
static bool hasSteadyCounter;

void
EbChooseClock(void)
{
    /* Passes over any clock_gettime of the program's own, which may be instrumented. */
    getTime = (GetTime *)dlsym(RTLD_NEXT, "clock_gettime");
    getTime = getTime ? getTime : clock_gettime;
#ifdef __x86_64__
    const unsigned powerManagement = 0x80000007;
    const unsigned invariantCounter = 1U << 8;
    unsigned unused;
    unsigned features;
    hasSteadyCounter = __get_cpuid(powerManagement, &unused, &unused, &unused, &features) &&
                       features & invariantCounter;
#endif
}

uint64_t
EbMonotonicTime(void)
{
    struct timespec time;
    getTime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

/* 0 if the counter has stood still or stepped back. */
static uint64_t
PaceOf(int64_t ticks, uint64_t nanoseconds)
{
    for (; nanoseconds > UINT32_MAX; nanoseconds /= 2) {
        ticks /= 2;
    }
    return ticks > 0 ? (nanoseconds << 32) / (uint64_t)ticks : 0;
}

static void
Anchor(EbClock *clock)
{
    const uint64_t before = EbMonotonicTime();
    const uint64_t ticks = EbTicks();
    const uint64_t after = EbMonotonicTime();
    if (after - before > LONGEST_READING) {
        return;
    }
    const uint64_t time = before + (after - before) / 2;
    const uint64_t pace = PaceOf((int64_t)(ticks - clock->anchorTicks), time - clock->anchorTime);
    const uint64_t change = pace > clock->pace ? pace - clock->pace : clock->pace - pace;
    clock->anchorTicks = clock->latestTicks = ticks;
    clock->anchorTime = time;
    clock->pace = pace;
    EB_IN_ORDER();
    if (change < pace / PACE_TOLERANCE) {
        clock->trustedTicks = ((uint64_t)STRETCH << 32) / pace;
    }
}

uint64_t
EbSetClock(EbClock *clock)
{
    clock->trustedTicks = 0;
    const uint64_t time = EbMonotonicTime();
    if (hasSteadyCounter && time - clock->anchorTime >= STRETCH) {
        Anchor(clock);
    }
    return time;
}

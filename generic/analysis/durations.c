#include "analysis/durations.h"

bool
EbKeepDuration(EbEngine *engine, EbDurations *durations, uint64_t duration, EbTime start)
{
    if (durations->others.keys.count == EB_TALLIED && !durations->tally) {
        durations->tally = EbAllocateZeroed(engine, EB_TALLIED, sizeof *durations->tally);
        if (!durations->tally) {
            return false;
        }
    }
    return EbSamplesAdd(engine, &durations->others, duration, start);
}

/* Leaves only the long ones among the others, and returns how many the tally then has. */
static uint64_t
TallyTheRest(EbDurations *durations)
{
    uint64_t *keys = durations->others.keys.items;
    size_t kept = 0;
    for (size_t i = 0; i < durations->others.keys.count; i++) {
        if (keys[i] < EB_TALLIED) {
            durations->tally[keys[i]]++;
        } else {
            keys[kept++] = keys[i];
        }
    }
    durations->others.keys.count = kept;
    uint64_t count = 0;
    for (size_t i = 0; i < EB_TALLIED; i++) {
        count += durations->tally[i];
    }
    return count;
}

/* The rank counts from 0. */
static EbValue
AtRank(EbDurations *durations, uint64_t rank)
{
    for (size_t i = 0; durations->tally && i < EB_TALLIED; i++) {
        if (rank < durations->tally[i]) {
            return EbTimeValue((EbTime)i);
        }
        rank -= durations->tally[i];
    }
    return EbTimeValue((EbTime)EbSampleAtRank(&durations->others, (size_t)rank));
}

/* The high and the low halves are added apart, so that nothing overflows. */
static EbValue
Mean(const EbDurations *durations, uint64_t count)
{
    uint64_t high = 0;
    uint64_t low = 0;
    for (size_t i = 0; durations->tally && i < EB_TALLIED; i++) {
        low += (uint64_t)i * durations->tally[i];
    }
    for (size_t i = 0; i < durations->others.keys.count; i++) {
        high += durations->others.keys.items[i] >> 32;
        low += durations->others.keys.items[i] & UINT32_MAX;
    }
    high += low >> 32;
    low = high % count << 32 | (low & UINT32_MAX);
    return EbTimeValue((EbTime)((high / count << 32) + low / count + (2 * (low % count) >= count)));
}

void
EbPutDurations(EbTable *table, EbDurations *durations)
{
    const uint64_t tallied = durations->tally ? TallyTheRest(durations) : 0;
    const uint64_t count = tallied + durations->others.keys.count;
    if (count == 0) {
        for (int cell = 0; cell < 5; cell++) {
            EbPutTime(table, -1);
        }
        return;
    }
    EbPut(table, AtRank(durations, 0));
    EbPut(table, Mean(durations, count));
    EbPut(table, AtRank(durations, (count * 99 + 99) / 100 - 1));
    EbPutTime(table, (EbTime)durations->others.max);
    EbPutTime(table, durations->others.maxAt);
}

void
EbDurationsFree(EbEngine *engine, EbDurations *durations)
{
    EbFree(engine, durations->tally);
    EbSamplesFree(engine, &durations->others);
}

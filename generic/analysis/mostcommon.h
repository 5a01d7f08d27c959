/*
 * Finds the commonest of some keys, such as the context that most often woke a task.
 */
#ifndef EB_MOSTCOMMON_H
#define EB_MOSTCOMMON_H

#include "util/map.h"

/* All zeros is an empty tally. */
typedef struct EbTally {
    EbMap counts; /* of every key except the leader */
    uint64_t leader;
    uint32_t leadersCount;
} EbTally;

/* On a tie, the key that reached the count first stays ahead. */
static inline bool
EbTallyAdd(EbEngine *engine, EbTally *tally, uint64_t key)
{
    if (key == tally->leader || tally->leadersCount == 0) {
        tally->leader = key;
        tally->leadersCount++;
        return true;
    }
    const uint32_t earlier = EbMapGet(&tally->counts, key);
    const uint32_t count = earlier == EB_NONE ? 1 : earlier + 1;
    if (count <= tally->leadersCount) {
        return EbMapPut(engine, &tally->counts, key, count);
    }
    const uint64_t former = tally->leader;
    tally->leader = key;
    return EbMapPut(engine, &tally->counts, former, tally->leadersCount++);
}

/* For a tally of contexts. EB_NONE if the tally is empty. */
static inline uint32_t
EbMostCommon(const EbTally *tally)
{
    return tally->leadersCount > 0 ? (uint32_t)tally->leader : EB_NONE;
}

#endif

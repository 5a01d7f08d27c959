/*
 * Finds the commonest of some keys, such as the context that most often woke a task.
 */
#ifndef EB_VOTES_H
#define EB_VOTES_H

#include "base/map.h"

/* All zeros is no votes. */
typedef struct EbVotes {
    EbMap counts; /* but for the leader's */
    uint64_t leader;
    uint32_t leadersCount;
} EbVotes;

/* On a tie, the first to reach the count stays ahead. */
static inline bool
EbVote(EbEngine *engine, EbVotes *votes, uint64_t key)
{
    if (key == votes->leader || votes->leadersCount == 0) {
        votes->leader = key;
        votes->leadersCount++;
        return true;
    }
    const uint32_t earlier = EbMapGet(&votes->counts, key);
    const uint32_t count = earlier == EB_NONE ? 1 : earlier + 1;
    if (count <= votes->leadersCount) {
        return EbMapPut(engine, &votes->counts, key, count);
    }
    const uint64_t former = votes->leader;
    votes->leader = key;
    return EbMapPut(engine, &votes->counts, former, votes->leadersCount++);
}

/* For votes on contexts. */
static inline uint32_t
EbWinner(const EbVotes *votes)
{
    return votes->leadersCount > 0 ? (uint32_t)votes->leader : EB_NONE;
}

#endif

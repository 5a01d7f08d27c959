/*
 * Which of two tasks is more urgent, in a trace that logs no priorities. A task may also stop of
 * its own accord just as another is woken, so the switches between the two are put to a vote.
 */
#ifndef EB_CTF_PREEMPTIONS_H
#define EB_CTF_PREEMPTIONS_H

#include "util/memory.h"
#include "util/pairids.h"

/* What a switch says. A waker that loses the CPU before its call returns is surely preempted. */
typedef enum EbCtfVote { CTF_UNPROMPTED = -1, CTF_PROMPT = 1, CTF_IN_CALL = 1 << 20 } EbCtfVote;

/* Of the switches from one task to another, after which the first may still be ready. */
typedef struct EbCtfRivalry {
    uint32_t from;
    uint32_t to;
    int64_t lead; /* the sum of their votes */
} EbCtfRivalry;

/* All zeros is empty. */
typedef struct EbCtfPreemptions {
    EbMap numbers;
    EB_ARRAY(EbCtfRivalry) rivalries;
} EbCtfPreemptions;

static inline uint64_t
EbCtfPair(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

static inline bool
EbCtfCountSwitch(EbEngine *engine, EbCtfPreemptions *preemptions, uint32_t from, uint32_t to,
                 EbCtfVote vote)
{
    const EbCtfRivalry fresh = {from, to, 0};
    const uint32_t number = EbNumberKey(engine, &preemptions->numbers, EbCtfPair(from, to));
    EbCtfRivalry *rivalry = EB_ITEM(engine, &preemptions->rivalries, number, fresh);
    if (rivalry) {
        rivalry->lead += vote;
    }
    return rivalry != NULL;
}

static inline int64_t
EbCtfLeadOver(const EbCtfPreemptions *preemptions, uint32_t task, uint32_t rival)
{
    const uint32_t number = EbMapGet(&preemptions->numbers, EbCtfPair(rival, task));
    return number == EB_NONE ? 0 : preemptions->rivalries.items[number].lead;
}

static inline bool
EbCtfPreempts(const EbCtfPreemptions *preemptions, uint32_t task, uint32_t rival)
{
    return EbCtfLeadOver(preemptions, task, rival) > 0;
}

/* One prompt switch may be a coincidence. */
static inline bool
EbCtfSurelyPreempts(const EbCtfPreemptions *preemptions, uint32_t task, uint32_t rival)
{
    return EbCtfLeadOver(preemptions, task, rival) > CTF_PROMPT;
}

/* Tasks that preempt each other share a priority, and take turns by time slices. */
static inline bool
EbCtfOutranks(const EbCtfPreemptions *preemptions, uint32_t task, uint32_t rival)
{
    return EbCtfPreempts(preemptions, task, rival) && !EbCtfPreempts(preemptions, rival, task);
}

static inline void
EbCtfFreePreemptions(EbEngine *engine, EbCtfPreemptions *preemptions)
{
    EbMapFree(engine, &preemptions->numbers);
    EbFree(engine, preemptions->rivalries.items);
}

#endif

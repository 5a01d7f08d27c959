/*
 * Which of two tasks is more urgent, in a trace that logs no priorities. A task may also stop of
 * its own accord just as another is woken, so the switches between the two are put to a vote.
 */
#ifndef EB_PREEMPTIONS_H
#define EB_PREEMPTIONS_H

#include "util/memory.h"
#include "util/pairids.h"

/* What a switch says. A waker that loses the CPU before its call returns is surely preempted. */
typedef enum EbVote { EB_UNPROMPTED = -1, EB_PROMPT = 1, EB_IN_CALL = 1 << 20 } EbVote;

/* Of the switches from one task to another, after which the first may still be ready. */
typedef struct EbRivalry {
    uint32_t from;
    uint32_t to;
    int64_t lead; /* the sum of their votes */
} EbRivalry;

/* All zeros is empty. */
typedef struct EbPreemptions {
    EbMap numbers;
    EB_ARRAY(EbRivalry) rivalries;
} EbPreemptions;

static inline uint64_t
EbTaskPair(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

static inline bool
EbCountSwitch(EbEngine *engine, EbPreemptions *preemptions, uint32_t from, uint32_t to, EbVote vote)
{
    const EbRivalry fresh = {from, to, 0};
    const uint32_t number = EbNumberKey(engine, &preemptions->numbers, EbTaskPair(from, to));
    EbRivalry *rivalry = EB_ITEM(engine, &preemptions->rivalries, number, fresh);
    if (rivalry) {
        rivalry->lead += vote;
    }
    return rivalry != NULL;
}

static inline int64_t
EbLeadOver(const EbPreemptions *preemptions, uint32_t task, uint32_t rival)
{
    const uint32_t number = EbMapGet(&preemptions->numbers, EbTaskPair(rival, task));
    return number == EB_NONE ? 0 : preemptions->rivalries.items[number].lead;
}

static inline bool
EbPreempts(const EbPreemptions *preemptions, uint32_t task, uint32_t rival)
{
    return EbLeadOver(preemptions, task, rival) > 0;
}

/* One prompt switch may be a coincidence. */
static inline bool
EbSurelyPreempts(const EbPreemptions *preemptions, uint32_t task, uint32_t rival)
{
    return EbLeadOver(preemptions, task, rival) > EB_PROMPT;
}

/* Tasks that preempt each other share a priority, and take turns by time slices. */
static inline bool
EbOutranks(const EbPreemptions *preemptions, uint32_t task, uint32_t rival)
{
    return EbPreempts(preemptions, task, rival) && !EbPreempts(preemptions, rival, task);
}

static inline void
EbFreePreemptions(EbEngine *engine, EbPreemptions *preemptions)
{
    EbMapFree(engine, &preemptions->numbers);
    EbFree(engine, preemptions->rivalries.items);
}

#endif

/*
 * Which of two tasks is more urgent, in a trace that logs no priorities. One switch proves little,
 * as a task may block just when another is woken. So each switch between the two adds to a score.
 */
#ifndef EB_PREEMPTIONS_H
#define EB_PREEMPTIONS_H

#include "util/memory.h"
#include "util/pairids.h"

/*
 * How strongly a switch suggests a preemption. A prompt switch comes straight after an interrupt or
 * a wake-up. A waker that loses the CPU before its call returns is certainly preempted.
 */
typedef enum EbSwitchWeight {
    EB_UNPROMPTED = -1,
    EB_PROMPT = 1,
    EB_IN_CALL = 1 << 20
} EbSwitchWeight;

/* The switches from one task to another, after which the first may still be ready. */
typedef struct EbPairScore {
    uint32_t from;
    uint32_t to;
    int64_t score; /* the sum of their weights */
} EbPairScore;

/* All zeros is empty. */
typedef struct EbPreemptions {
    EbMap numbers;
    EB_ARRAY(EbPairScore) pairs;
} EbPreemptions;

static inline uint64_t
EbTaskPair(uint32_t first, uint32_t second)
{
    return (uint64_t)first << 32 | second;
}

static inline bool
EbCountSwitch(EbEngine *engine, EbPreemptions *preemptions, uint32_t from, uint32_t to,
              EbSwitchWeight weight)
{
    const EbPairScore fresh = {from, to, 0};
    const uint32_t number = EbNumberKey(engine, &preemptions->numbers, EbTaskPair(from, to));
    EbPairScore *pair = EB_ITEM(engine, &preemptions->pairs, number, fresh);
    if (pair) {
        pair->score += weight;
    }
    return pair != NULL;
}

static inline int64_t
EbScoreOver(const EbPreemptions *preemptions, uint32_t task, uint32_t rival)
{
    const uint32_t number = EbMapGet(&preemptions->numbers, EbTaskPair(rival, task));
    return number == EB_NONE ? 0 : preemptions->pairs.items[number].score;
}

static inline bool
EbPreempts(const EbPreemptions *preemptions, uint32_t task, uint32_t rival)
{
    return EbScoreOver(preemptions, task, rival) > 0;
}

/* One prompt switch may be a coincidence. */
static inline bool
EbSurelyPreempts(const EbPreemptions *preemptions, uint32_t task, uint32_t rival)
{
    return EbScoreOver(preemptions, task, rival) > EB_PROMPT;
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
    EbFree(engine, preemptions->pairs.items);
}

#endif

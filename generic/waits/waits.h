/*
 * What events mean, in tables that are the same for all formats. With the types' roles, these are
 * all that an analysis knows of a kernel. They are filled on first use; see interpreter.h.
 */
#ifndef EB_WAITS_H
#define EB_WAITS_H

#include "index/objects.h"

typedef enum EbWaitKind {
    EB_WAIT_PEND,
    EB_WAIT_DELAY,
    EB_WAIT_SUSPENSION, /* also stopped, or dead */
    EB_WAIT_KINDS
} EbWaitKind;

typedef enum EbEnding {
    EB_ENDED_OTHERWISE, /* or not at all */
    EB_TIMED_OUT,
    EB_SERVED /* it got what it waited for */
} EbEnding;

/* How the holder of a lock is known. */
typedef enum EbEvidence { EB_NO_EVIDENCE, EB_INHERITED_FROM_WAITER, EB_TOOK } EbEvidence;

/* What is absent is EB_NONE. */
typedef struct EbWait {
    uint64_t object;     /* for a delay, a number that tells one way of sleeping from another */
    uint32_t objectType; /* the type of the event that named the object */
    uint32_t context;
    uint32_t next; /* of the same context */
    uint32_t waker;
    uint32_t holder; /* with no evidence: the task whose give ended the wait, if it may be a lock */
    EbRow callRow;
    EbRow startRow;
    EbRow endRow;
    EbRow resumeRow; /* the first from the end on at which the context runs */
    EbRow entryRow;  /* of the waker, if that is an interrupt */
    uint8_t kind;
    uint8_t operation; /* what the context was trying to do */
    uint8_t ending;
    uint8_t evidence;
    bool isWhole; /* its start is in the log */
    bool isInDeadlock;
    bool isMidJob; /* the kernel says that it is part of the work, as Linux does by state D */
} EbWait;

static inline bool
EbHasObject(const EbWait *wait)
{
    return wait->objectType != EB_NONE;
}

static inline EbObjectKey
EbObjectOfWait(const EbBase *base, const EbWait *wait)
{
    return EbObjectFor(base, wait->context, wait->object);
}

static inline bool
EbIsForMutex(const EbBase *base, const EbWait *wait)
{
    return EbHasObject(wait) &&
           strcmp(base->types.items[wait->objectType]->objectKind, "mutex") == 0;
}

/* A delay's `object`: the type of the event that asks for it, and whether that names a time. */
static inline uint64_t
EbSleepCall(uint32_t type, bool isAbsolute)
{
    return (uint64_t)(type + 1) * 2 + isAbsolute;
}

/* EB_NONE if the log does not say. */
static inline uint32_t
EbTypeOfSleep(uint64_t sleepCall)
{
    return (uint32_t)(sleepCall / 2) - 1;
}

static inline bool
EbIsAbsoluteSleep(uint64_t sleepCall)
{
    return sleepCall % 2;
}

static inline uint32_t
EbWaitBitsOf(EbWaitKind kind)
{
    return kind == EB_WAIT_PEND    ? EB_PENDED
           : kind == EB_WAIT_DELAY ? EB_DELAYED
                                   : EB_SUSPENDED | EB_STOPPED | EB_DEAD;
}

typedef struct EbPriorityChange {
    EbRow row;
    int64_t priority;
    bool isLent; /* this is known only where tasks are ranked */
} EbPriorityChange;

/* What a log shows of one task's own priority against another's. */
typedef enum EbRelation { EB_UNRELATED, EB_NOT_BELOW, EB_ABOVE, EB_RELATIONS } EbRelation;

typedef struct EbContextWaits {
    uint32_t firstWait;
    int64_t firstPriority;
    EB_ARRAY(EbPriorityChange) priorities;

    /* The latest wake-up that finds it ready before it has run under its own name; or 0. */
    EbRow unseenWaitEnd;
    bool isUnseenWaitNamed; /* by that wake-up, and then with this object */
    uint64_t unseenWaitObject;

    bool lacksWakeUps; /* its kernel logs none, so only a call can show one */

    /* The switches that leave it ready by its state, though it may have begun an unlogged wait. */
    EB_ARRAY(EbRow) unclearLeaves;

    /* Only where tasks are ranked, for want of logged priorities. */
    bool isRankGuessed; /* `firstPriority` is no logged priority */
    uint32_t place;     /* in the relations of its log's tasks */
    uint8_t *relations; /* to each of those, or NULL */
} EbContextWaits;

/* The task that a CPU's placeholder stood for until its first switch, which is at the row. */
typedef struct EbFirstTask {
    uint32_t cpu;
    EbRow row;
    uint32_t task; /* EB_NONE for an idle loop that has no id */
} EbFirstTask;

typedef enum EbCallResult { EB_RESULT_UNKNOWN, EB_CALL_SUCCEEDED, EB_CALL_FAILED } EbCallResult;

typedef struct EbWaits {
    EbRow rowCount;
    EB_ARRAY(EbWait) all;          /* as they start */
    EB_ARRAY(uint32_t) endedWaits; /* as they end */
    EB_ARRAY(EbContextWaits) contexts;
    EB_ARRAY(EbFirstTask) firstTasks;
    EB_ARRAY(uint8_t)
    results; /* two bits for each row, up to the last call whose result is known */

    /*
     * Waits, each for a lock that the next one's context holds, and the last for the first's. The
     * first closed the cycle. EB_NONE follows each cycle.
     */
    EB_ARRAY(uint32_t) deadlocks;
    struct EbHolders *holders; /* as at the end, for EbUseOfObject */

    /* What an analysis has made of these tables, which goes when they do; or NULL. */
    struct EbSurvey *survey;
    void (*destroySurvey)(struct EbSurvey *survey);
} EbWaits;

/* NULL for a CPU whose first switch names none. */
static inline const EbFirstTask *
EbFirstTaskOn(const EbWaits *waits, uint32_t cpu)
{
    for (size_t i = 0; i < waits->firstTasks.count; i++) {
        if (waits->firstTasks.items[i].cpu == cpu) {
            return &waits->firstTasks.items[i];
        }
    }
    return NULL;
}

/* The base owns the tables. */
const EbWaits *EbWaitsOf(EbBase *base);

/* For use after EbWaitsOf has succeeded, while the base has not grown. */
EbWaits *EbWaitsSoFar(const EbBase *base);

/* Tables of the caller's own, for some rows. Of what came before, they know only the states. */
EbWaits *EbWaitsOfRows(EbBase *base, EbRow first, EbRow end);
void EbWaitsDestroy(EbEngine *engine, EbWaits *waits);

/* What the calls of the whole log show of a semaphore or a queue. */
typedef struct EbObjectUse {
    uint64_t takes; /* or receives; these two are one context's */
    uint64_t gives;
    bool isGiven;      /* or flushed, or sent to, by anyone */
    bool isSignal;     /* mostly given by contexts that had not taken it */
    bool isProvenLock; /* by a lent priority, or by a deadlock */
    bool hasOwner;     /* at the end */
} EbObjectUse;

EbObjectUse EbUseOfObject(const EbWaits *waits, uint32_t context, EbObjectKey object);

/*
 * The context's priority just before the row, or EB_NO_PRIORITY. It is for comparing and not for
 * showing: where a log has no priorities, it may be a rank that merely fits its preemptions. What a
 * verdict rests on must come from EbCompareUrgency.
 */
int64_t EbPriorityBefore(const EbBase *base, uint32_t context, EbRow row);
int64_t EbPriorityIn(const EbContextWaits *waits, EbRow row);

typedef enum EbUrgency { EB_URGENCY_UNKNOWN, EB_LESS_URGENT, EB_NO_LESS_URGENT } EbUrgency;

/* How the task stands to its rival just before the row, as far as the log shows. */
EbUrgency EbCompareUrgency(const EbWaits *waits, uint32_t task, uint32_t rival, EbRow row);

/* How the take, give, flush, send or receive that starts at this row ended, if the log says. */
static inline EbCallResult
EbResultOfCall(const EbWaits *waits, EbRow callRow)
{
    return callRow / 4 < waits->results.count
               ? (EbCallResult)(waits->results.items[callRow / 4] >> callRow % 4 * 2 & 3)
               : EB_RESULT_UNKNOWN;
}

/* A call that failed, at once or after a wait, is no message, holds no lock and releases nobody. */
static inline bool
EbHasCallFailed(const EbWaits *waits, EbRow callRow)
{
    return EbResultOfCall(waits, callRow) == EB_CALL_FAILED;
}

/* Whether the log ends before it shows if the call at this row blocks. */
bool EbIsCutShort(const EbBase *base, uint32_t context, EbRow callRow);

/*
 * The wait that a call led to, or NULL if it did not block. `*next` starts as the context's first
 * wait, and goes along with the calls, which must come in order.
 */
static inline const EbWait *
EbWaitOfCall(const EbWaits *waits, uint32_t *next, EbRow callRow)
{
    const EbWait *all = waits->all.items;
    while (*next != EB_NONE && all[*next].startRow < callRow) {
        *next = all[*next].next;
    }
    return *next != EB_NONE && all[*next].callRow == callRow ? &all[*next] : NULL;
}

#endif

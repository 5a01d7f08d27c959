/*
 * Fills the tables of meaning.h. The interpreter goes through the events in order, and shows each
 * log's to a pass of that log's source. The pass reports what only it can know; the interpreter
 * makes waits of that, and follows who holds which lock.
 */
#ifndef EB_BUILDER_H
#define EB_BUILDER_H

#include "waits/holders.h"

/* What a source knows of why a state changed. EB_UNKNOWN_CAUSE is nothing. */
typedef struct EbCause {
    bool isLogged;       /* a wait that starts here really starts here */
    uint32_t objectType; /* of the event that names the object, or EB_NONE */
    uint64_t object;
    EbOperation operation; /* what the waiting context does with the object */
    uint32_t waker;        /* or EB_NONE */
    EbEnding ending;
    bool isMidJob;
    uint64_t
        sleepCall; /* for a delay: the same number for each that is asked for in the same way */
} EbCause;

#define EB_UNKNOWN_CAUSE ((EbCause){.objectType = EB_NONE, .waker = EB_NONE})

typedef struct EbContextWaitState {
    uint32_t state; /* of the context's latest change that was reported; EB_NONE before its first */
    uint32_t open[EB_WAIT_KINDS];
    uint32_t lastWait;
    uint32_t unresumed; /* the earliest wait since which the context has not run */
    EbRow entryRow;
    EbRow callRow;
    uint64_t callObject;
    bool gaveWhatItHeld; /* in that call */
    int64_t priority;
} EbContextWaitState;

typedef struct EbWaitsBuilder {
    EbBase *base;
    EbWaits *waits;
    EbContextWaitState *waitStates; /* by context */
    EbObjectMap tasks;              /* by id: the latest so far, or else the first to come */
    EbHolders holders;
} EbWaitsBuilder;

bool EbBuildWaits(EbBase *base, EbRow first, EbRow end, EbWaits *waits);

/* For sources. */

/* A source's own structure for a pass starts with this, and is all zeros after it. */
typedef struct EbPass {
    EbWaitsBuilder *builder;
    const EbBase *base;
    EbRange contexts; /* all that it will meet */
    EbRange types;
} EbPass;

typedef struct EbPassMethods {
    size_t size; /* of the source's structure */
    bool (*begin)(EbPass *pass);
    bool (*read)(EbPass *pass, const EbRows *rows, size_t first, size_t end);
    void (*end)(EbPass *pass);    /* also after a failure to begin */
    bool (*finish)(EbPass *pass); /* after the last row; may be NULL */
} EbPassMethods;

/* The task that has this id in a context's log, or EB_NONE. */
static inline uint32_t
EbFindTask(const EbWaitsBuilder *builder, uint32_t context, uint64_t id)
{
    return EbObjectMapGet(&builder->tasks, EbObjectFor(builder->base, context, id));
}

/* Whether an event with this state has to be reported to EbReportState. */
static inline bool
EbIsNews(const EbWaitsBuilder *builder, uint32_t context, uint32_t state)
{
    const uint32_t former = builder->waitStates[context].state;
    return (former ^ state) & ~(uint32_t)(EB_LOCKED | EB_INHERITED);
}

/* The same, but deals with the commonest news itself: being interrupted, and going on. */
static inline bool
EbTakeState(EbWaitsBuilder *builder, uint32_t context, uint32_t state)
{
    EbContextWaitState *waitState = &builder->waitStates[context];
    const uint32_t changes = (waitState->state ^ state) & ~(uint32_t)(EB_LOCKED | EB_INHERITED);
    if (changes & (waitState->unresumed == EB_NONE ? ~(uint32_t)EB_RUNNING : ~0U)) {
        return true;
    }
    waitState->state = state;
    return false;
}

bool EbReportState(EbWaitsBuilder *builder, EbRow row, uint32_t context, uint32_t state,
                   const EbCause *cause);

/* The start of a take, give, flush, send or receive. */
bool EbReportCall(EbWaitsBuilder *builder, EbRow row, uint32_t context, EbOperation operation,
                  uint64_t object, EbCallResult result);

bool EbReportPriority(EbWaitsBuilder *builder, EbRow row, uint32_t context, int64_t priority);

/* The kernel has lent the context's priority to the holder of what it waits for. */
bool EbReportLending(EbWaitsBuilder *builder, uint32_t context, uint32_t holder);

/* The context has begun to wait for a mutex, and so for whoever has taken that. */
void EbReportMutexWait(const EbWaitsBuilder *builder, uint32_t context);

static inline void
EbReportEntry(EbWaitsBuilder *builder, EbRow row, uint32_t interrupt)
{
    builder->waitStates[interrupt].entryRow = row;
}

#endif

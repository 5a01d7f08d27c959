/*
 * Fills the tables of waits.h. Each format has a pass, which reads its log's rows in order and
 * reports what only the format can know. The builder turns the reports into waits, and follows who
 * holds which lock. The builder and the passes keep their state, to go on when the log grows.
 */
#ifndef EB_BUILDER_H
#define EB_BUILDER_H

#include "waits/holders.h"

/* What a pass knows of why a state changed. */
typedef struct EbCause {
    bool isLogged;       /* false if the log only finds the context in this state */
    uint32_t objectType; /* of the event that names the object, or EB_NONE */
    uint64_t object;
    EbOperation operation; /* what the waiting context does with the object */
    uint32_t waker;        /* or EB_NONE */
    EbEnding ending;
    bool isMidJob;
    uint64_t sleepCall; /* for a delay; see EbSleepCall */
} EbCause;

#define EB_UNKNOWN_CAUSE ((EbCause){.objectType = EB_NONE, .waker = EB_NONE})

typedef struct EbContextWaitState {
    uint32_t state; /* EB_NONE before the context's first row */
    uint32_t open[EB_WAIT_KINDS];
    uint32_t lastWait;
    uint32_t unresumed; /* the earliest wait since which the context has not run */
    EbRow entryRow;
    EbRow callRow;
    uint64_t callObject;
    bool gaveWhatItHeld; /* in that call */
    int64_t priority;
    int64_t listedPriority; /* EbContext.priority, when the builder first saw the context */
} EbContextWaitState;

typedef struct EbWaitsBuilder {
    EbBase *base;
    EbWaits *waits;
    EbContextWaitState *waitStates; /* by context */
    EbObjectMap tasks;              /* by id: the latest so far, or else the first to come */
    EbObjectMap missingTasks;       /* the ids that EbLookUpTask has not found */
    EbHolders holders;
    bool isPartial;  /* the tables are for only some of the rows */
    bool isOutdated; /* the log has since shown that earlier rows were misread: start again */
} EbWaitsBuilder;

/* Gives the builder and the tables an item for each context that the base has gained. */
bool EbAddNewContexts(EbWaitsBuilder *builder);

/* For passes. */

/* A format's own structure for a pass starts with this, and is at first all zeros after it. */
typedef struct EbPass {
    EbWaitsBuilder *builder;
    const EbBase *base;
    EbRange contexts; /* of its log, as far as that has been loaded */
    EbRange types;
} EbPass;

/*
 * A pass with no `finish` follows a growing log: `begin` is called again whenever there are more
 * rows, contexts or types. A pass with a `finish` is thrown away then, and all rows are read again.
 */
typedef struct EbPassMethods {
    size_t size; /* of the format's structure */
    bool (*begin)(EbPass *pass);
    bool (*read)(EbPass *pass, const EbRows *rows, size_t first, size_t end);
    void (*end)(EbPass *pass);    /* frees what the pass holds, also after a failure to begin */
    bool (*finish)(EbPass *pass); /* after the last row; may be NULL */
} EbPassMethods;

/* The task that has this id in a context's log, or EB_NONE. */
static inline uint32_t
EbFindTask(const EbWaitsBuilder *builder, uint32_t context, uint64_t id)
{
    return EbObjectMapGet(&builder->tasks, EbObjectFor(builder->base, context, id));
}

/* The same for a pass that follows a growing log, where a missing task may yet appear. */
bool EbLookUpTask(EbWaitsBuilder *builder, uint32_t context, uint64_t id, uint32_t *task);

/* Whether an event with this state has to be reported to EbReportState. */
static inline bool
EbIsNews(const EbWaitsBuilder *builder, uint32_t context, uint32_t state)
{
    const uint32_t former = builder->waitStates[context].state;
    return (former ^ state) & ~(uint32_t)(EB_LOCKED | EB_INHERITED);
}

/* As EbIsNews, but itself records the commonest changes: being preempted, and running again. */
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

/* From `begin`: the new rows show that a take, whose result was unknown, has failed. */
bool EbReportFailedTake(EbWaitsBuilder *builder, EbRow row, uint32_t context);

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

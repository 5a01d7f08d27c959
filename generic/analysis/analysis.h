/*
 * The analyses. Each is one file that defines an EbAnalysis, and one row in analysis.c. They see
 * only the base and its meaning, and so work on every format.
 *
 * An occurrence belongs, whole, to the window in which it starts. One that crosses a gap in the log
 * is left out.
 */
#ifndef EB_ANALYSIS_H
#define EB_ANALYSIS_H

#include "analysis/doubt.h"
#include "query/scan.h"
#include "store/gaps.h"
#include "waits/waits.h"

/* In the order of their names. */
typedef enum EbOption {
    EB_OPTION_BACKTRACE,
    EB_OPTION_BOUNDS,
    EB_OPTION_BUCKETS,
    EB_OPTION_CALLERS,
    EB_OPTION_CAVEATS,
    EB_OPTION_CONTEXT,
    EB_OPTION_DEADLINE,
    EB_OPTION_DESCRIBE,
    EB_OPTION_END,
    EB_OPTION_EVENTS,
    EB_OPTION_FROM,
    EB_OPTION_KEY,
    EB_OPTION_LIST,
    EB_OPTION_ORDER,
    EB_OPTION_RELEASED_BY,
    EB_OPTION_START,
    EB_OPTION_TO,
    EB_OPTION_TREE,
    EB_OPTION_WAITS_ON,
    EB_OPTION_COUNT
} EbOption;

#define EB_OPTION(name) (1U << EB_OPTION_##name)

/* The waits that end a job. */
typedef struct EbJobEnds {
    bool kinds[EB_WAIT_KINDS];     /* every wait of the kind */
    EB_ARRAY(EbObjectKey) objects; /* and those for these objects */
    EB_ARRAY(uint64_t) sleeps;     /* the delays that are asked for in these ways */
    bool hasUnnamed;               /* the waits whose object is not logged */
    bool hasShortDelays;
    bool hasLongDelays;
} EbJobEnds;

typedef struct EbRequest {
    EbBase *base;
    unsigned given;  /* the options */
    EbFilter window; /* from -from, -to and -context */
    uint64_t buckets;
    EbTime deadline;        /* INT64_MAX, if none is given */
    const char *jobOptions; /* those that say how to find jobs, as they were given */
    EbJobEnds waitsOn;
    EbObjectKey releasedBy;
    EbFilter start;
    EbFilter end;
    EbFilter events;
    EbField key;
    bool isFifo;
    const char *callee; /* from -callers */

    /* Ready by the time that the analysis runs. */
    const uint32_t *order; /* the contexts, as they are listed */
    const EbWaits *waits;  /* if the analysis asks for it */
    EbTable *table;

    bool boundsJobs;           /* the analysis gives the bounds that the models call for */
    struct EbJobModel *models; /* by context, once jobs have been found */
} EbRequest;

/* A kind of call that a log may lack, whatever its level. */
typedef struct EbCallKind {
    unsigned operations; /* a bit for each */
    const char *name;
    const char *mapActions;
} EbCallKind;

extern const EbCallKind ebLockCalls;
extern const EbCallKind ebQueueCalls;
extern const EbCallKind ebMemoryCalls;

typedef struct EbAnalysis {
    const char *name;
    unsigned options;  /* beside those that every analysis takes */
    unsigned required; /* of these */
    bool needsTimer;
    bool needsWaits;
    EbLevel level;           /* the lowest that can answer */
    const EbCallKind *calls; /* that it counts, or NULL */
    const char *columns;     /* as EbTableAddColumns takes them */
    const char *listColumns; /* NULL if its rows are occurrences anyway */

    /* May be NULL. Checks how the options go together, and adds the columns that they call for. */
    bool (*prepare)(const EbRequest *request, EbTable *table);

    bool (*run)(EbRequest *request, EbTable *table);
} EbAnalysis;

extern const EbAnalysis ebBlocking;
extern const EbAnalysis ebCpu;
extern const EbAnalysis ebDeadlocks;
extern const EbAnalysis ebExplain;
extern const EbAnalysis ebInterrupts;
extern const EbAnalysis ebIntervals;
extern const EbAnalysis ebInversions;
extern const EbAnalysis ebJobs;
extern const EbAnalysis ebMemory;
extern const EbAnalysis ebProfile;
extern const EbAnalysis ebQueues;
extern const EbAnalysis ebSpans;

/* NULL, with a lookup error that lists them all. */
const EbAnalysis *EbFindAnalysis(EbEngine *engine, const char *name);

/* With -describe, gives the table its columns and no rows. */
bool EbAnalyze(const EbAnalysis *analysis, EbRequest *request, EbTable *table);

void EbRequestFree(EbRequest *request);

/* For analyses. */

/*
 * Gives an error that says what to log, unless the log has the level. In a merge one wanted log
 * must have it, and the others are no longer wanted.
 */
bool EbRequireLevel(EbRequest *request, EbLevel level, const char *asker);

/* logged.c */
bool EbPartHasCalls(const EbBase *base, uint32_t part, const EbCallKind *kind);

/* Whether the log has such calls, or else is at a level that says that none were made. */
bool EbPartCanShowCalls(const EbBase *base, uint32_t part, const EbCallKind *kind);

/* Many threads, with the times of a damaged log, could pass the largest. */
static inline EbTime
EbSaturatedSum(EbTime a, EbTime b)
{
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

static inline bool
EbIsList(const EbRequest *request)
{
    return request->given & EB_OPTION(LIST);
}

static inline bool
EbIsWanted(const EbRequest *request, uint32_t context, EbTime start)
{
    return EbPassesContext(&request->window, context) && EbPassesTime(&request->window, start);
}

static inline bool
EbIsWantedTask(const EbRequest *request, uint32_t context)
{
    return EbContextOf(request->base, context)->kind == EB_TASK &&
           EbPassesContext(&request->window, context);
}

static inline size_t
EbContextCount(const EbRequest *request)
{
    return request->base->contexts.all.count;
}

/* An array of zeros, with an item for each context. */
static inline void *
EbForEachContext(const EbRequest *request, size_t size)
{
    return EbAllocateZeroed(request->base->engine, EbContextCount(request), size);
}

/* The time of a row, or for EB_NONE that at which the context's log ends. */
static inline EbTime
EbTimeOrEnd(const EbBase *base, uint32_t context, EbRow row)
{
    return row == EB_NONE ? EbEndFor(base, context) : EbTimeAt(base, row);
}

/*
 * Notes an occurrence of a context that is not seen to end by `to`, at the age that it is known to
 * have reached: in the set for EbPutMeasure, or with -list as a bound of the column.
 */
bool EbNoteOpen(const EbRequest *request, uint32_t context, EbTime from, EbTime to, EbSamples *open,
                const char *column, const char *reason);

/*
 * The same for the time from one event to the next. The event does not come in a stretch without
 * gaps, so the longest such stretch counts, wherever it lies.
 */
bool EbNoteOpenInterval(const EbRequest *request, uint32_t context, EbTime from, EbTime to,
                        EbSamples *open, const char *column, const char *reason);

/* Puts an empty cell for a wait that is NULL, or for no object. */
static inline void
EbPutObjectOfWait(EbTable *table, const EbBase *base, const EbWait *wait)
{
    if (wait && EbHasObject(wait)) {
        EbPutObject(table, base, EbObjectOfWait(base, wait));
    } else {
        EbPut(table, (EbValue){.kind = EB_VALUE_EMPTY});
    }
}

static inline bool
EbWaitCrossesGap(const EbBase *base, const EbWait *wait)
{
    return base->info.gaps.count > 0 &&
           EbCrossesGap(base, wait->context, EbTimeAt(base, wait->startRow),
                        EbTimeOrEnd(base, wait->context, wait->endRow));
}

#endif

/*
 * A log does not say where a task's jobs begin and end. There are three ways to find them: by the
 * task's waits, by the object that releases it, and by the user's own events. The analyses `jobs`
 * and `explain` take their pick from the options.
 */
#ifndef EB_JOBS_H
#define EB_JOBS_H

#include "analysis/analysis.h"

#define EB_JOB_OPTIONS                                                                       \
    (EB_OPTION(DEADLINE) | EB_OPTION(WAITS_ON) | EB_OPTION(RELEASED_BY) | EB_OPTION(START) | \
     EB_OPTION(END))

typedef enum EbOutcome {
    EB_FINISHED,
    EB_UNFINISHED, /* its end is the log's */
    EB_NEVER_RUN   /* a release that was lost */
} EbOutcome;

typedef struct EbJob {
    uint32_t context;
    EbOutcome outcome;
    EbTime release;
    EbTime start; /* or -1 */
    EbTime end;
    EbTime execution;
    uint32_t waker;     /* or EB_NONE */
    EbRow entryRow;     /* of a waker that is an interrupt; else EB_NONE */
    const EbWait *wait; /* that the release ended, where jobs are found by waits; else NULL */
} EbJob;

typedef bool EbVisitJob(void *clientData, const EbJob *job);

/* Checks that the options name one way. */
bool EbCheckJobOptions(const EbRequest *request);

/* Visits the jobs of the request's tasks, each task's in order, whatever the window's times. */
bool EbFindJobs(EbRequest *request, EbVisitJob *visit, void *clientData);

/* The three ways. */
bool EbFindJobsByWaits(EbRequest *request, EbVisitJob *visit, void *clientData);
bool EbFindJobsByObject(EbRequest *request, EbVisitJob *visit, void *clientData);
bool EbFindJobsByMarks(EbRequest *request, EbVisitJob *visit, void *clientData);

static inline bool
EbIsWantedTask(const EbRequest *request, uint32_t context)
{
    return EbContextOf(request->base, context)->kind == EB_TASK &&
           EbPassesContext(&request->window, context);
}

/* A job that the event at this row releases, with no start or end yet. */
EbJob EbJobReleasedAt(const EbBase *base, uint32_t context, EbRow row);

/* Gives it its start, end, execution and outcome, from its task's running between the two rows. */
void EbMeasureJob(const EbBase *base, EbJob *job, EbRow firstRow, EbRow endRow);

/* The object that a task usually waits on, and how often it took that without blocking. */
typedef struct EbOverruns {
    bool hasObject;
    uint64_t object;
    uint64_t count;
} EbOverruns;

/* Takes an array with an item for each context, and counts those in the window. */
bool EbCountOverruns(const EbRequest *request, EbOverruns *overruns);

#endif

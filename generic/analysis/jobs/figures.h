/*
 * From a task's job model to the bounds of the figures that `jobs` gives for it.
 */
#ifndef EB_JOB_FIGURES_H
#define EB_JOB_FIGURES_H

#include "analysis/jobs/jobs.h"

/* By the chosen model. The greatest period may be one that is still open. */
typedef struct EbJobFigures {
    uint64_t jobs;
    uint64_t misses;
    EbTime endedResponseMax;
    EbTime periodMax;
    EbTime periodMaxAt;
} EbJobFigures;

/* Whether a job that does not end is far older than any job that ended. */
static inline bool
EbIsHung(const EbJobModel *model, EbTime endedResponseMax)
{
    return model->own.response / 2 > endedResponseMax;
}

/* For the task's row, which was put last. */
void EbBoundJobRow(const EbRequest *request, uint32_t context, const EbJobFigures *figures);

/* For a task that has no row, and for every task with -list. */
void EbBoundUnlistedJobs(const EbRequest *request, uint32_t context);

/* Adds a caveat if the options run together the jobs that overran. */
void EbAdviseOfOverruns(const EbRequest *request, uint32_t context, const EbOverruns *overruns);

#endif

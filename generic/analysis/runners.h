/*
 * Who had each CPU when, for asking afterwards who had most of a stretch of time.
 */
#ifndef EB_RUNNERS_H
#define EB_RUNNERS_H

#include "store/base.h"

typedef struct EbRunners EbRunners;

typedef struct EbRunner {
    uint32_t context; /* or EB_NONE */
    EbTime time;
} EbRunner;

/* For the rows from `first` up to `end`. NULL on failure. */
EbRunners *EbFindRunners(const EbBase *base, EbRow first, EbRow end);
void EbRunnersFree(EbRunners *runners);

/* The context that had the CPU for longest in the stretch, and for how long. */
EbRunner EbLongestRunner(EbRunners *runners, uint32_t cpu, EbTime from, EbTime to);

#endif

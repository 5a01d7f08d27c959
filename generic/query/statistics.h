/*
 * The distribution of a numeric field over the events that pass a filter, whole or in groups.
 */
#ifndef EB_STATISTICS_H
#define EB_STATISTICS_H

#include "query/filter.h"
#include "query/samples.h"

typedef struct EbGroupSamples {
    EbValue key;
    EbSamples samples;
} EbGroupSamples;

/* All zeros may be freed. */
typedef struct EbStatistics {
    EbValueKind kind;                /* for EbSummarize */
    bool isFloat;                    /* reals that were logged with 32 bits */
    EB_ARRAY(EbGroupSamples) groups; /* as they first occur; just one without `by` */
    EbMap numbers;
} EbStatistics;

/* Leaves out the events that lack the field, and so narrows the filter. `by` may be NULL. */
bool EbGatherStatistics(EbStatistics *statistics, EbFilter *filter, const EbField *field,
                        const EbField *by);

void EbStatisticsFree(EbEngine *engine, EbStatistics *statistics);

#endif

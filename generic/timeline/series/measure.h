/*
 * Measures series, with the analyses' own code. Each function fills in a series that EbSeriesOf has
 * begun, and puts its caveats into the request's table. EbSummarizeSeries completes the series.
 */
#ifndef EB_SERIES_MEASURE_H
#define EB_SERIES_MEASURE_H

#include "analysis/analysis.h"
#include "timeline/series/series.h"

/* An empty series over the whole log. */
static inline EbSeries
EbSeriesOf(const EbBase *base)
{
    return (EbSeries){.part = EB_NONE, .cpu = EB_NONE, .to = EbBaseEnd(base)};
}

/* Confines a series to one log of a merge. */
static inline void
EbConfineSeries(EbSeries *series, const EbBase *base, uint32_t part)
{
    series->part = part;
    series->from = EbIsMerged(base) ? base->parts.items[part].start : 0;
    series->to = EbPartEnd(base, part);
}

/* Confines it to the times of a window. */
void EbKeepWindow(EbSeries *series, const EbFilter *window);

/* Sorts the points. That is quick if the first `sortedCount` are in order, and the others few. */
bool EbMergePoints(EbEngine *engine, EbSeries *series, size_t sortedCount);

/* False for what is no finite number. */
bool EbNumberOfValue(const EbValue *value, double *number);

/* responses.c. The request is for `jobs`, and about one task. */
bool EbMeasureResponses(EbSeries *series, EbRequest *request, uint32_t task);

/* column.c. `having` has pairs of a column and a text, which a row must have to count. */
bool EbMeasureColumn(EbSeries *series, EbRequest *request, const char *column,
                     const char *const *having, size_t havingCount);

/* events.c */
bool EbMeasureField(EbSeries *series, EbFilter *filter, const EbField *field, EbTable *table);

/* load.c. EB_NONE stands for all CPUs. */
bool EbMeasureLoad(EbSeries *series, EbRequest *request, uint32_t cpu);

/* Replaces a load's points, but not their summaries, with equal slices of a stretch. */
bool EbSliceLoad(EbEngine *engine, EbSeries *series, EbTime start, EbTime stop);

/* levels.c. With no partition, the heap is the sum of them all. */
bool EbMeasureDepth(EbSeries *series, EbRequest *request, EbObjectKey queue);
bool EbMeasureHeap(EbSeries *series, EbRequest *request, const EbObjectKey *partition);

#endif

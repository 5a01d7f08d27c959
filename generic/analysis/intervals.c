/*
 * intervals: the time from each of a context's matching events to its next.
 */
#include "analysis/analysis.h"

typedef struct Series {
    bool hasBegun;
    EbTime latest;
    EbSamples intervals;
} Series;

static bool
AddRows(const EbRequest *request, const EbScan *scan, Series *all, EbTable *table)
{
    uint64_t contexts[EB_BLOCK_ROWS];
    uint64_t times[EB_BLOCK_ROWS];
    EbScanColumn(scan, EB_COLUMN_CONTEXT, contexts);
    EbScanColumn(scan, EB_COLUMN_TIME, times);
    for (size_t i = 0; i < scan->count; i++) {
        Series *series = &all[contexts[i]];
        const EbTime start = series->latest;
        const EbTime interval = (EbTime)times[i] - start;
        const bool isWanted =
            series->hasBegun && EbPassesTime(&request->window, start) &&
            !EbCrossesGap(request->base, (uint32_t)contexts[i], start, (EbTime)times[i]);
        series->hasBegun = true;
        series->latest = (EbTime)times[i];
        if (isWanted && EbIsList(request)) {
            EbPutContext(table, (uint32_t)contexts[i]);
            EbPutTime(table, start);
            EbPutTime(table, interval);
        } else if (isWanted && !EbSamplesAdd(request->base->engine, &series->intervals,
                                             (uint64_t)interval, start)) {
            return false;
        }
    }
    return true;
}

static bool
Run(EbRequest *request, EbTable *table)
{
    Series *all = EbForEachContext(request, sizeof *all);
    EbScan scan = {0};
    bool isGood = all && EbFilterContextSet(&request->events, request->window.contexts) &&
                  EbScanBegin(&scan, &request->events);
    while (isGood && EbScanMore(&scan)) {
        isGood = AddRows(request, &scan, all, table);
    }
    isGood = EbScanEnd(&scan) && isGood;
    for (size_t i = 0; all && i < EbContextCount(request); i++) {
        EbSamples *intervals = &all[request->order[i]].intervals;
        if (isGood && intervals->keys.count > 0) {
            EbPutContext(table, request->order[i]);
            EbPutCount(table, intervals->keys.count);
            EbPutSamples(table, intervals);
        }
        EbSamplesFree(request->base->engine, intervals);
    }
    EbFree(request->base->engine, all);
    EbSortRows(table, "start", false);
    return isGood;
}

const EbAnalysis ebIntervals = {
    .name = "intervals",
    .options = EB_OPTION(EVENTS),
    .required = EB_OPTION(EVENTS),
    .needsTimer = true,
    .columns = "context:context count:count interval*",
    .listColumns = "context:context start:time interval:duration",
    .run = Run,
};

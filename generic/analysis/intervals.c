/*
 * intervals: the time from each of a context's matching events to its next.
 */
#include "analysis/placeholders.h"

static const char stillOpen[] = "no further event comes before the end of the log";

typedef struct Options {
    EbOptionValue events;
} Options;

typedef struct Series {
    bool hasBegun;
    EbRow firstRow;
    EbRow latestRow;
    EbTime latest;
    EbSamples intervals;
    EbSamples open;
} Series;

static bool
AddRows(const EbRequest *request, const EbScan *scan, Series *all, EbUnnamed *unnamed)
{
    EbTable *table = request->table;
    uint64_t contexts[EB_BLOCK_ROWS];
    uint64_t times[EB_BLOCK_ROWS];
    EbScanColumn(scan, EB_COLUMN_CONTEXT, contexts);
    EbScanColumn(scan, EB_COLUMN_TIME, times);
    for (size_t i = 0; i < scan->count; i++) {
        Series *series = &all[contexts[i]];
        const EbTime start = series->latest;
        const EbTime interval = (EbTime)times[i] - start;
        const bool crossesGap =
            series->hasBegun &&
            EbCrossesGap(request->base, (uint32_t)contexts[i], start, (EbTime)times[i]);
        const bool isWanted =
            series->hasBegun && EbIsWanted(request, (uint32_t)contexts[i], start) && !crossesGap;
        if (crossesGap &&
            !EbNoteOpenInterval(request, (uint32_t)contexts[i], start, (EbTime)times[i],
                                &series->open, "interval", stillOpen)) {
            return false;
        }
        if (series->hasBegun &&
            !EbNoteIfUnnamed(request->base, unnamed, (uint32_t)contexts[i], series->latestRow,
                             crossesGap ? EB_NONE : scan->rows[i])) {
            return false;
        }
        series->firstRow = series->hasBegun ? series->firstRow : scan->rows[i];
        series->hasBegun = true;
        series->latestRow = scan->rows[i];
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
PutSeries(const EbRequest *request, uint32_t context, Series *series, EbTable *table)
{
    if (!EbNoteOpenInterval(request, context, series->latest, EbLifeEnd(request->base, context),
                            &series->open, "interval", stillOpen)) {
        return false;
    }
    if (series->intervals.keys.count > 0) {
        EbPutContext(table, context);
        EbPutCount(table, series->intervals.keys.count);
        EbPutMeasure(table, &series->intervals, &series->open, stillOpen);
    } else if (series->open.keys.count > 0) {
        EbBoundOpenOccurrence(table, EbUnsignedValue(context), "interval", series->open.maxAt,
                              (EbTime)series->open.max, stillOpen);
    }
    return true;
}

static EbRow
FindUnnamedEnd(const void *all, uint32_t task, EbRow startRow)
{
    const Series *series = (const Series *)all + task;
    return !series->hasBegun ? EB_NONE : series->firstRow > startRow ? series->firstRow : startRow;
}

static bool
Run(EbRequest *request, EbTable *table)
{
    EbFilter *events = &((Options *)request->options)->events.filter;
    Series *all = EbForEachContext(request, sizeof *all);
    EbScan scan = {0};
    EbUnnamed unnamed = {.findEnd = FindUnnamedEnd, .clientData = all};

    /* The bounds need the placeholders' events too. */
    bool isGood = all &&
                  (table->wantsBounds || EbFilterContextSet(events, request->window.contexts)) &&
                  EbScanBegin(&scan, events);
    while (isGood && EbScanMore(&scan)) {
        isGood = AddRows(request, &scan, all, &unnamed);
    }
    isGood = EbScanEnd(&scan) && isGood;
    for (uint32_t i = 0; isGood && i < EbContextCount(request); i++) {
        isGood = !all[i].hasBegun ||
                 EbNoteIfUnnamed(request->base, &unnamed, i, all[i].latestRow, EB_NONE);
    }
    isGood = isGood && EbBoundUnnamed(request, &unnamed, "interval");
    EbFree(request->base->engine, unnamed.occurrences.items);
    for (size_t i = 0; all && i < EbContextCount(request); i++) {
        Series *series = &all[request->order[i]];
        isGood =
            isGood && (!series->hasBegun || PutSeries(request, request->order[i], series, table));
        EbSamplesFree(request->base->engine, &series->intervals);
        EbSamplesFree(request->base->engine, &series->open);
    }
    EbFree(request->base->engine, all);
    EbSortRows(table, "start", false);
    return isGood;
}

static const EbOptionSpec optionSpecs[] = {
    {"-events", EB_OPTION_FILTER, offsetof(Options, events), .isRequired = true,
     .example = "-type user*", .help = "the type to measure between, or a filter"},
    {0},
};

static const EbAddition addition = {.sums = "count"};

const EbAnalysis ebIntervals = {
    .name = "intervals",
    .about = "the time between consecutive --events",
    .options = optionSpecs,
    .optionsSize = sizeof(Options),
    .needs = EB_NEEDS_TIMER,
    .columns = "context:context count:count interval*",
    .listColumns = "context:context start:time interval:duration",
    .mainColumns = "context count intervalMin intervalP50 intervalP99 intervalMax intervalMaxAt",
    .measure = "interval",
    .countColumn = "count",
    .addition = &addition,
    .run = Run,
};

/*
 * A field of events: a point for each event that passes a filter, and has a number there.
 */
#include "timeline/series/measure.h"

static bool
AddEvents(EbSeries *series, const EbScan *scan, const EbField *field)
{
    EbValue values[EB_BLOCK_ROWS];
    uint64_t times[EB_BLOCK_ROWS];
    uint64_t contexts[EB_BLOCK_ROWS];
    if (!EB_RESERVE(field->base->engine, &series->points, scan->count)) {
        return false;
    }
    EbFieldGather(field, scan->rows, scan->count, values);
    EbScanColumn(scan, EB_COLUMN_TIME, times);
    EbScanColumn(scan, EB_COLUMN_CONTEXT, contexts);
    for (size_t i = 0; i < scan->count; i++) {
        EbSeriesPoint *point = &series->points.items[series->points.count];
        *point = (EbSeriesPoint){(EbTime)times[i], .row = scan->rows[i],
                                 .context = (uint32_t)contexts[i]};
        series->points.count += EbNumberOfValue(&values[i], &point->value);
    }
    return true;
}

bool
EbMeasureField(EbSeries *series, EbFilter *filter, const EbField *field, EbTable *table)
{
    if (!EbCheckSingleValued(field) || !EbFilterHaving(filter, field)) {
        return false;
    }
    const unsigned kinds = EbFieldKinds(field, filter->types);
    if (kinds && !(kinds & EB_NUMBER_KINDS)) {
        return EB_FAIL(filter->base->engine, EB_ERROR_VALUE, "field", NULL,
                       "the field is not a number, and so cannot be plotted");
    }
    series->shape = EB_DOTS;
    series->kind = kinds == EB_KIND(TIME) ? EB_SERIES_DURATION : EB_SERIES_NUMBER;
    series->cpu = filter->hasCpu && filter->cpu < EB_MAX_CPUS ? (uint32_t)filter->cpu : EB_NONE;
    EbKeepWindow(series, filter);
    EbDoubtLog(table, filter);
    EbTrustOrder(table, filter);
    EbScan scan;
    bool isGood = EbScanBegin(&scan, filter);
    while (isGood && EbScanMore(&scan)) {
        isGood = AddEvents(series, &scan, field);
    }
    return EbScanEnd(&scan) && isGood;
}

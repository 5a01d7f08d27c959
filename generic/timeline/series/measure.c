#include "timeline/series/measure.h"

#include "util/keysort.h"

static int
CompareTimes(const void *left, const void *right)
{
    const EbSeriesPoint *a = left;
    const EbSeriesPoint *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

bool
EbMergePoints(EbEngine *engine, EbSeries *series, size_t sortedCount)
{
    EbSeriesPoint *points = series->points.items;
    size_t count = series->points.count - sortedCount;
    EbSortIfUnsorted(points, sortedCount, sizeof *points, CompareTimes);
    if (count == 0) {
        return true;
    }
    EbSeriesPoint *others = EbAllocate(engine, count, sizeof *others);
    if (!others) {
        return false;
    }
    memcpy(others, points + sortedCount, count * sizeof *others);
    EbSortIfUnsorted(others, count, sizeof *others, CompareTimes);
    const size_t total = series->points.count;
    while (count > 0 && EbPollAtStep(engine, total - sortedCount - count, total)) {
        EbSeriesPoint *last = &points[sortedCount + count - 1];
        *last = sortedCount > 0 && points[sortedCount - 1].time > others[count - 1].time
                    ? points[--sortedCount]
                    : others[--count];
    }
    EbFree(engine, others);
    return count == 0;
}

void
EbKeepWindow(EbSeries *series, const EbFilter *window)
{
    series->from = EbMaxTime(series->from, window->from);
    series->to = EbMinTime(series->to, window->to);
}

bool
EbNumberOfValue(const EbValue *value, double *number)
{
    *number = value->kind == EB_VALUE_REAL ? value->real
              : value->kind == EB_VALUE_SIGNED || value->kind == EB_VALUE_TIME
                  ? (double)value->integer
                  : (double)value->natural;
    return 1U << value->kind & EB_NUMBER_KINDS && EbIsFinite(*number);
}

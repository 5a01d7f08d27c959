#include "timeline/series/series.h"

#include "store/gaps.h"
#include "store/parts.h"

enum { FAN = 1 << EB_SERIES_FAN_BITS };

void
EbSeriesFree(EbEngine *engine, EbSeries *series)
{
    EbFree(engine, series->points.items);
    EbFree(engine, series->load.items);
    EbFree(engine, series->loadPlaces.items);
    for (size_t i = 0; i < EB_SERIES_LEVELS; i++) {
        EbFree(engine, series->levels[i].items);
    }
}

static inline double
Greater(double a, double b)
{
    return a > b ? a : b;
}

static inline void
AddPoint(EbExtremes *extremes, const EbSeriesPoint *point)
{
    extremes->count++;
    extremes->misses += (point->flags & EB_MISSED) != 0;
    extremes->flags |= point->flags;
    if (!(point->flags & (EB_AT_LEAST | EB_NO_VALUE))) {
        extremes->least = point->value < extremes->least ? point->value : extremes->least;
        extremes->greatest = Greater(extremes->greatest, point->value);
    } else if (point->flags & EB_AT_LEAST) {
        extremes->greatestOpen = Greater(extremes->greatestOpen, point->value);
    }
}

static inline void
Join(EbExtremes *extremes, const EbExtremes *more)
{
    extremes->least = more->least < extremes->least ? more->least : extremes->least;
    extremes->greatest = Greater(extremes->greatest, more->greatest);
    extremes->greatestOpen = Greater(extremes->greatestOpen, more->greatestOpen);
    extremes->count += more->count;
    extremes->misses += more->misses;
    extremes->flags |= more->flags;
}

void
EbAddToExtremes(EbExtremes *extremes, const EbSeriesPoint *point)
{
    AddPoint(extremes, point);
}

/* The number of points, or of summaries, that a level sums up. */
static size_t
CountBelow(const EbSeries *series, size_t level)
{
    return level == 0 ? series->points.count : series->levels[level - 1].count;
}

static size_t
EndOfFan(size_t first, size_t count)
{
    return count - first < FAN ? count : first + FAN;
}

static EbSeriesSummary
SumUpPoints(EbSeries *series, size_t first, size_t end)
{
    EbSeriesPoint *points = series->points.items;
    EbSeriesSummary summary = {points[first].time, points[end - 1].time, EB_NO_EXTREMES};
    for (size_t i = first; i < end; i++) {
        if (series->hasLimit && points[i].value > series->limit) {
            points[i].flags |= EB_MISSED;
        }
        AddPoint(&summary.extremes, &points[i]);
    }
    return summary;
}

static EbSeriesSummary
SumUpSummaries(const EbSeriesSummary *below, size_t first, size_t end)
{
    EbSeriesSummary summary = {below[first].from, below[end - 1].to, EB_NO_EXTREMES};
    for (size_t i = first; i < end; i++) {
        Join(&summary.extremes, &below[i].extremes);
    }
    return summary;
}

bool
EbSummarizeSeries(EbEngine *engine, EbSeries *series)
{
    for (size_t level = 0; CountBelow(series, level) > (level > 0); level++) {
        const size_t count = CountBelow(series, level);
        if (!EB_RESERVE(engine, &series->levels[level], count / FAN + 1)) {
            return false;
        }
        for (size_t first = 0; first < count; first += FAN) {
            if (!EbPollAtStep(engine, first, count)) {
                return false;
            }
            const size_t end = EndOfFan(first, count);
            series->levels[level].items[series->levels[level].count++] =
                level == 0 ? SumUpPoints(series, first, end)
                           : SumUpSummaries(series->levels[level - 1].items, first, end);
        }
        series->levelCount++;
    }
    return true;
}

size_t
EbFirstPointFrom(const EbSeries *series, EbTime time)
{
    size_t low = 0;
    for (size_t high = series->points.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (series->points.items[middle].time >= time) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

size_t
EbFirstPointInView(const EbSeries *series, EbTime from)
{
    const size_t first = EbFirstPointFrom(series, from);
    const EbSeriesPoint *before = first > 0 ? &series->points.items[first - 1] : NULL;
    return first -
           (before && (series->shape == EB_STEPS ||
                       (series->shape == EB_STEMS && before->length > from - before->time)));
}

typedef struct Gathering {
    const EbSeries *series;
    const EbTime *edges;
    EbExtremes *cells;
    EbTime from;
    EbTime to;
    size_t cell;
} Gathering;

/* For a time within the edges, and no earlier than the last. */
static inline EbExtremes *
MoveToCell(Gathering *gathering, EbTime time)
{
    while (gathering->edges[gathering->cell + 1] <= time) {
        gathering->cell++;
    }
    return &gathering->cells[gathering->cell];
}

/* Opens only the summaries that an edge cuts. */
static void
Gather(Gathering *gathering, size_t level, size_t index)
{
    const EbSeries *series = gathering->series;
    const EbSeriesSummary *summary = &series->levels[level].items[index];
    if (summary->to < gathering->from || summary->from >= gathering->to) {
        return;
    }
    if (summary->from >= gathering->from) {
        EbExtremes *cell = MoveToCell(gathering, summary->from);
        if (summary->to < gathering->edges[gathering->cell + 1]) {
            Join(cell, &summary->extremes);
            return;
        }
    }
    const size_t end = EndOfFan(index * FAN, CountBelow(series, level));
    for (size_t i = index * FAN; i < end; i++) {
        if (level > 0) {
            Gather(gathering, level - 1, i);
            continue;
        }
        const EbSeriesPoint *point = &series->points.items[i];
        if (point->time >= gathering->from && point->time < gathering->to) {
            AddPoint(MoveToCell(gathering, point->time), point);
        }
    }
}

void
EbGatherExtremes(const EbSeries *series, const EbTime *edges, size_t count, EbExtremes *cells)
{
    for (size_t i = 0; i < count; i++) {
        cells[i] = EB_NO_EXTREMES;
    }
    if (series->levelCount > 0) {
        Gather(&(Gathering){series, edges, cells, edges[0], edges[count], 0},
               series->levelCount - 1, 0);
    }
}

static bool
HasExtreme(const EbExtremes *extremes, double value)
{
    return extremes->least == value || extremes->greatest == value ||
           extremes->greatestOpen == value;
}

/* Skips each whole summary that lacks the value, which is an extreme of the points. */
static size_t
FindExtreme(const EbSeries *series, size_t first, size_t end, double value)
{
    for (size_t i = first; i < end;) {
        size_t skipped = 0;
        for (size_t level = 0; level < series->levelCount; level++) {
            const uint64_t size = (uint64_t)FAN << level * EB_SERIES_FAN_BITS;
            if (i % size != 0 || size > end - i ||
                HasExtreme(&series->levels[level].items[i / size].extremes, value)) {
                break;
            }
            skipped = (size_t)size;
        }
        const EbSeriesPoint *point = &series->points.items[i];
        if (skipped == 0 && point->value == value && !(point->flags & EB_NO_VALUE)) {
            return i;
        }
        i += skipped > 0 ? skipped : 1;
    }
    return SIZE_MAX;
}

size_t
EbNearestExtreme(const EbSeries *series, EbTime from, EbTime to, double value)
{
    EbExtremes all;
    EbGatherExtremes(series, (const EbTime[]){from, to}, 1, &all);
    double nearest = all.greatest;
    nearest = fabs(all.least - value) < fabs(nearest - value) ? all.least : nearest;
    nearest = fabs(all.greatestOpen - value) < fabs(nearest - value) ? all.greatestOpen : nearest;
    const size_t first = EbFirstPointFrom(series, from);
    return all.count == 0         ? SIZE_MAX
           : !EbIsFinite(nearest) ? first
                                  : FindExtreme(series, first, first + all.count, nearest);
}

const EbGap *
EbGapInSeries(const EbBase *base, const EbSeries *series, EbTime from, EbTime to)
{
    const EbGap *gap = EbFindGap(base, from, to, series->cpu);
    if (!gap || series->cpu != EB_NONE || series->part == EB_NONE || !EbIsMerged(base)) {
        return gap;
    }
    for (; gap < base->info.gaps.items + base->info.gaps.count && gap->from < to; gap++) {
        if (gap->to > from &&
            (gap->cpu == EB_NONE || EbPartOfCpu(base, gap->cpu) == series->part)) {
            return gap;
        }
    }
    return NULL;
}

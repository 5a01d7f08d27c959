/*
 * The load of any slice of time, from the sums that load.c has measured.
 */
#include "timeline/series/series.h"

/* The last sum at or before the time, searching onwards from one that is no later. */
static size_t
SeekSum(const EbSeries *series, size_t low, EbTime time)
{
    const EbLoadSum *sums = series->load.items;
    size_t step = 1;
    for (; step < series->load.count - low && sums[low + step].time <= time; step *= 2) {
        low += step;
    }
    for (; step > 0; step /= 2) {
        low += step < series->load.count - low && sums[low + step].time <= time ? step : 0;
    }
    return low;
}

/* Between two sums, whole numbers of CPUs are busy and idle. */
static EbLoadSum
SumAt(const EbSeries *series, size_t place, EbTime time)
{
    const EbLoadSum *sum = &series->load.items[place];
    if (place + 1 == series->load.count) {
        return *sum;
    }
    const uint64_t whole = (uint64_t)(sum[1].time - sum->time);
    const uint64_t part = (uint64_t)(time - sum->time);
    return (EbLoadSum){time, sum->busy + (sum[1].busy - sum->busy) / whole * part,
                       sum->idle + (sum[1].idle - sum->idle) / whole * part};
}

EbShares
EbLoadOfSlice(const EbSeries *series, EbTime from, EbTime length, size_t *place)
{
    EbShares shares = {.from = from > series->from ? from : series->from,
                       .to = length < series->to - from ? from + length : series->to,
                       .unknown = 100};
    if (shares.to <= shares.from || series->cpuCount == 0) {
        return shares;
    }
    const size_t start = SeekSum(series, *place, shares.from);
    *place = SeekSum(series, start, shares.to - 1);
    const EbLoadSum first = SumAt(series, start, shares.from);
    const EbLoadSum last = SumAt(series, *place, shares.to);
    const uint64_t whole = (uint64_t)(shares.to - shares.from) * series->cpuCount;
    const uint64_t busy = last.busy - first.busy;
    const uint64_t known = busy + (last.idle - first.idle);
    shares.busy = busy < whole ? 100 * (double)busy / (double)whole : 100;
    shares.unknown = known < whole ? 100 * (double)(whole - known) / (double)whole : 0;
    shares.changes = *place - start;
    return shares;
}

double
EbPeakLoad(const EbSeries *series, EbTime from, EbTime to, EbTime slice)
{
    double peak = 0;
    size_t place = 0;
    for (EbTime time = from; time < to && series->cpuCount > 0;) {
        const EbShares shares = slice > 0
                                    ? EbLoadOfSlice(series, time - time % slice, slice, &place)
                                    : EbLoadOfSlice(series, time, 1, &place);
        peak = fmax(peak, shares.busy);
        time = slice > 0                        ? shares.to
               : place + 1 < series->load.count ? series->load.items[place + 1].time
                                                : to;
    }
    return peak;
}

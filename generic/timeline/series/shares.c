/*
 * The load of any slice of time, from the sums that load.c has measured.
 */
#include "timeline/series/series.h"

enum { SUMS_PER_PLACE = 8 };

bool
EbIndexLoad(EbEngine *engine, EbSeries *series)
{
    const EbLoadSum *sums = series->load.items;
    const size_t count = series->load.count / SUMS_PER_PLACE + 2;
    const EbTime end = sums[series->load.count - 1].time;
    series->loadPitch = end / (EbTime)count + 1;
    if (!EB_RESERVE(engine, &series->loadPlaces, count)) {
        return false;
    }
    uint32_t place = 0;
    for (EbTime i = 0; i <= end / series->loadPitch; i++) {
        if (!EbPollAtStep(engine, (uint64_t)i, count)) {
            return false;
        }
        while (place + 1 < series->load.count && sums[place + 1].time <= i * series->loadPitch) {
            place++;
        }
        series->loadPlaces.items[series->loadPlaces.count++] = place;
    }
    return true;
}

/* The last sum at or before a time that was measured. It is usually near to the indexed one. */
static size_t
SeekSum(const EbSeries *series, EbTime time)
{
    const EbLoadSum *sums = series->load.items;
    size_t low = series->loadPlaces.items[time / series->loadPitch];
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
EbLoadOfSlice(const EbSeries *series, EbTime from, EbTime length)
{
    EbShares shares = {.from = from > series->from ? from : series->from,
                       .to = length < series->to - from ? from + length : series->to,
                       .unknown = 100};
    if (shares.to <= shares.from || series->cpuCount == 0) {
        return shares;
    }
    const size_t start = SeekSum(series, shares.from);
    const size_t stop = SeekSum(series, shares.to - 1);
    const EbLoadSum first = SumAt(series, start, shares.from);
    const EbLoadSum last = SumAt(series, stop, shares.to);
    const uint64_t whole = (uint64_t)(shares.to - shares.from) * series->cpuCount;
    const uint64_t busy = last.busy - first.busy;
    const uint64_t known = busy + (last.idle - first.idle);
    shares.busy = busy < whole ? 100 * (double)busy / (double)whole : 100;
    shares.unknown = known < whole ? 100 * (double)(whole - known) / (double)whole : 0;
    shares.changes = stop - start;
    return shares;
}

double
EbPeakLoad(const EbSeries *series, EbTime from, EbTime to, EbTime slice)
{
    double peak = 0;
    for (EbTime time = from; time < to && series->cpuCount > 0;) {
        const EbShares shares = slice > 0 ? EbLoadOfSlice(series, time - time % slice, slice)
                                          : EbLoadOfSlice(series, time, 1);
        peak = fmax(peak, shares.busy);
        time = slice > 0 ? shares.to : series->load.items[SeekSum(series, time) + 1].time;
    }
    return peak;
}

/*
 * The load: the share of the CPUs' time in which tasks and interrupts ran, as `cpu` counts it. Sums
 * of that time, at each change, give the exact load of any slice.
 */
#include "analysis/occupancy.h"
#include "timeline/series/measure.h"

enum { SLICES = 1000 };

typedef enum Use { BUSY, IDLE, UNKNOWN, USES } Use;

typedef struct Sweep {
    const EbRequest *request;
    EbSeries *series;
    EbOccupancy *occupancy;
    uint8_t *uses;   /* by context */
    bool *isCounted; /* by context: it runs on a CPU of the series */
    uint64_t cpus[USES];
    uint64_t summed[USES]; /* `cpus` as it has been since the last sum */
    EbTime now;
    EbTime nextEnd; /* of a log of a merge */
    bool isCpuSeen[EB_MAX_CPUS];
} Sweep;

static bool
AddSum(Sweep *sweep)
{
    EbSeries *series = sweep->series;
    const EbLoadSum last = series->load.items[series->load.count - 1];
    const uint64_t length = (uint64_t)(sweep->now - last.time);
    const EbLoadSum sum = {sweep->now, last.busy + length * sweep->summed[BUSY],
                           last.idle + length * sweep->summed[IDLE]};
    memcpy(sweep->summed, sweep->cpus, sizeof sweep->cpus);
    return length == 0 || EB_PUSH(sweep->request->base->engine, &series->load, sum);
}

/* A switch from one task to another takes two rows, and needs no sum. */
static inline bool
MoveTo(Sweep *sweep, EbTime time)
{
    const bool hasChanged = time > sweep->now && (sweep->cpus[BUSY] != sweep->summed[BUSY] ||
                                                  sweep->cpus[IDLE] != sweep->summed[IDLE]);
    const bool isGood = !hasChanged || AddSum(sweep);
    sweep->now = time;
    return isGood;
}

static inline void
Count(Sweep *sweep, uint32_t context, bool isCounted)
{
    sweep->cpus[sweep->uses[context]] += (uint64_t)isCounted - sweep->isCounted[context];
    sweep->isCounted[context] = isCounted;
}

/* What ran at the end of its own log does not run on while the other logs of a merge do. */
static bool
EndLogsBefore(Sweep *sweep, EbTime time)
{
    const EbBase *base = sweep->request->base;
    while (sweep->nextEnd < time) {
        if (!MoveTo(sweep, EbMaxTime(sweep->now, sweep->nextEnd))) {
            return false;
        }
        const EbTime end = sweep->nextEnd;
        sweep->nextEnd = EB_FOREVER;
        for (uint32_t i = 0; i < EbPartCount(base); i++) {
            const EbPart part = EbPartAt(base, i);
            for (uint32_t j = 0; part.end == end && j < part.contexts.count; j++) {
                Count(sweep, part.contexts.first + j, false);
            }
            sweep->nextEnd = part.end > end ? EbMinTime(sweep->nextEnd, part.end) : sweep->nextEnd;
        }
    }
    return true;
}

static bool
AddRows(Sweep *sweep)
{
    const EbRows *rows = &sweep->occupancy->rows;
    const uint32_t cpu = sweep->series->cpu;
    for (size_t i = 0; i < rows->count; i++) {
        const uint32_t context = rows->context[i];
        if ((EB_RARELY(rows->time[i] > sweep->nextEnd) && !EndLogsBefore(sweep, rows->time[i])) ||
            !MoveTo(sweep, rows->time[i])) {
            return false;
        }
        if (EbOccupy(sweep->occupancy, i)) {
            const bool isWanted = (cpu == EB_NONE || rows->cpu[i] == cpu) &&
                                  EbPassesContext(&sweep->request->window, context);
            sweep->isCpuSeen[rows->cpu[i]] |= isWanted;
            Count(sweep, context, isWanted);
        } else if (!(rows->state[i] & EB_RUNNING)) {
            Count(sweep, context, false);
        }
    }
    return true;
}

static bool
AddSums(Sweep *sweep)
{
    const EbBase *base = sweep->request->base;
    for (uint32_t i = 0; i < EbContextCount(sweep->request); i++) {
        const EbContextKind kind = EbContextOf(base, i)->kind;
        sweep->uses[i] = kind == EB_IDLE ? IDLE : kind == EB_UNKNOWN ? UNKNOWN : BUSY;
    }
    bool isGood = EB_PUSH(base->engine, &sweep->series->load, (EbLoadSum){0});
    while (isGood && EbSweep(sweep->occupancy, EbBaseCount(base))) {
        isGood = AddRows(sweep);
    }
    for (size_t i = 0; i < EB_MAX_CPUS; i++) {
        sweep->series->cpuCount += sweep->isCpuSeen[i];
    }
    return isGood && !sweep->occupancy->isCancelled && AddSum(sweep);
}

static bool
AddSlices(const EbBase *base, EbSeries *series)
{
    const EbTime span = series->to - series->from;
    const EbTime count = EbMinTime(span, SLICES);
    size_t place = 0;
    EbTime from = series->from;
    for (EbTime i = 1; i <= count; i++) {
        const EbTime to = series->from + span / count * i + span % count * i / count;
        const EbShares shares = EbLoadOfSlice(series, from, to - from, &place);
        const uint8_t flags = shares.unknown == 100 ? EB_NO_VALUE
                              : shares.unknown > 0  ? EB_AT_LEAST
                                                    : 0;
        if (!EB_PUSH(base->engine, &series->points,
                     ((EbSeriesPoint){from, shares.busy, {to - from}, EB_NONE, flags}))) {
            return false;
        }
        from = to;
    }
    return true;
}

bool
EbMeasureLoad(EbSeries *series, EbRequest *request, uint32_t cpu)
{
    const EbBase *base = request->base;
    series->kind = EB_SERIES_PERCENT;
    series->shape = EB_SHARES;
    series->cpu = cpu;
    if (cpu != EB_NONE) {
        EbConfineSeries(series, base, EbPartOfCpu(base, cpu));
    }
    EbDoubtLog(request->table, &request->window);
    if (!EbRequire(request, ebCpu.needs, "the load")) {
        return false;
    }
    Sweep sweep = {.request = request,
                   .series = series,
                   .occupancy = EbOccupancyAt(base, 0),
                   .uses = EbForEachContext(request, sizeof *sweep.uses),
                   .isCounted = EbForEachContext(request, sizeof(bool)),
                   .nextEnd = EbIsMerged(base) ? -1 : EB_FOREVER};
    const bool isGood = sweep.occupancy && sweep.uses && sweep.isCounted && AddSums(&sweep) &&
                        AddSlices(base, series);
    EbOccupancyFree(sweep.occupancy);
    EbFree(base->engine, sweep.uses);
    EbFree(base->engine, sweep.isCounted);
    return isGood;
}

/*
 * The load: the share of the CPUs' time in which tasks and interrupts ran, as `cpu` counts it. Sums
 * of that time, at each change, give the exact load of any slice.
 */
#include "analysis/occupancy.h"
#include "timeline/series/measure.h"

enum { SLICES = 1000 };

typedef enum Use { BUSY, IDLE, UNKNOWN, USES } Use;

typedef struct Cpu {
    uint64_t runners[USES];
    EbTime blindUntil; /* the end of its latest gap */
    EbTime end;        /* of its log */
    bool isBlind;      /* in a gap, or after its log in a merge, whatever seems to run there */
    bool isSeen;
} Cpu;

typedef struct Sweep {
    const EbRequest *request;
    EbSeries *series;
    EbOccupancy *occupancy;
    uint8_t *uses; /* by context */
    Cpu **places;  /* by context: the CPU of the series on which it runs, or NULL */
    Cpu *cpus;
    uint32_t cpuCount;
    uint64_t runners[USES]; /* on the CPUs that are not blind */
    uint64_t summed[USES];  /* `runners` as it has been since the last sum */
    EbTime now;
    size_t nextGap;
    EbTime nextBorder; /* at which a CPU may become blind, or cease to be */
} Sweep;

static bool
AddSum(Sweep *sweep)
{
    EbSeries *series = sweep->series;
    const EbLoadSum last = series->load.items[series->load.count - 1];
    const uint64_t length = (uint64_t)(sweep->now - last.time);
    const EbLoadSum sum = {sweep->now, last.busy + length * sweep->summed[BUSY],
                           last.idle + length * sweep->summed[IDLE]};
    memcpy(sweep->summed, sweep->runners, sizeof sweep->runners);
    return length == 0 || EB_PUSH(sweep->request->base->engine, &series->load, sum);
}

/* A switch from one task to another takes two rows, and needs no sum. */
static inline bool
MoveTo(Sweep *sweep, EbTime time)
{
    const bool hasChanged = time > sweep->now && (sweep->runners[BUSY] != sweep->summed[BUSY] ||
                                                  sweep->runners[IDLE] != sweep->summed[IDLE]);
    const bool isGood = !hasChanged || AddSum(sweep);
    sweep->now = time;
    return isGood;
}

/* With NULL, the context stops running. */
static inline void
Place(Sweep *sweep, uint32_t context, Cpu *cpu)
{
    const Use use = sweep->uses[context];
    Cpu *former = sweep->places[context];
    if (former) {
        former->runners[use]--;
        sweep->runners[use] -= !former->isBlind;
    }
    if (cpu) {
        cpu->runners[use]++;
        cpu->isSeen = true;
        sweep->runners[use] += !cpu->isBlind;
    }
    sweep->places[context] = cpu;
}

static void
CrossBorder(Sweep *sweep)
{
    const EbLogInfo *info = &sweep->request->base->info;
    const EbGap *gaps = info->gaps.items;
    for (; sweep->nextGap < info->gaps.count && gaps[sweep->nextGap].from <= sweep->now;
         sweep->nextGap++) {
        const EbGap *gap = &gaps[sweep->nextGap];
        for (uint32_t i = 0; i < sweep->cpuCount; i++) {
            if (gap->cpu == EB_NONE || gap->cpu == i) {
                sweep->cpus[i].blindUntil = EbMaxTime(sweep->cpus[i].blindUntil, gap->to);
            }
        }
    }
    sweep->nextBorder = sweep->nextGap < info->gaps.count ? gaps[sweep->nextGap].from : EB_FOREVER;
    memset(sweep->runners, 0, sizeof sweep->runners);
    for (Cpu *cpu = sweep->cpus; cpu < sweep->cpus + sweep->cpuCount; cpu++) {
        cpu->isBlind = sweep->now < cpu->blindUntil || sweep->now >= cpu->end;
        if (sweep->now < cpu->end) {
            sweep->nextBorder =
                EbMinTime(sweep->nextBorder, cpu->isBlind ? cpu->blindUntil : cpu->end);
        }
        for (size_t use = 0; !cpu->isBlind && use < USES; use++) {
            sweep->runners[use] += cpu->runners[use];
        }
    }
}

static bool
AddRows(Sweep *sweep)
{
    const EbRows *rows = &sweep->occupancy->rows;
    const uint32_t chosen = sweep->series->cpu;
    for (size_t i = 0; i < rows->count; i++) {
        while (EB_RARELY(sweep->nextBorder < rows->time[i])) {
            if (!MoveTo(sweep, sweep->nextBorder)) {
                return false;
            }
            CrossBorder(sweep);
        }
        if (!MoveTo(sweep, rows->time[i])) {
            return false;
        }
        const uint32_t context = rows->context[i];
        const uint32_t cpu = rows->cpu[i];
        if (EbOccupy(sweep->occupancy, i)) {
            const bool isWanted = (chosen == EB_NONE || cpu == chosen) && cpu < sweep->cpuCount &&
                                  EbPassesContext(&sweep->request->window, context);
            Place(sweep, context, isWanted ? &sweep->cpus[cpu] : NULL);
        } else if (!(rows->state[i] & EB_RUNNING)) {
            Place(sweep, context, NULL);
        }
    }
    return true;
}

static void
Begin(Sweep *sweep)
{
    const EbBase *base = sweep->request->base;
    for (uint32_t i = 0; i < EbContextCount(sweep->request); i++) {
        const EbContextKind kind = EbContextOf(base, i)->kind;
        sweep->uses[i] = kind == EB_IDLE ? IDLE : kind == EB_UNKNOWN ? UNKNOWN : BUSY;
    }
    for (uint32_t i = 0; i < EbPartCount(base); i++) {
        const EbPart part = EbPartAt(base, i);
        for (uint32_t cpu = part.cpus.first; EbIsInRange(part.cpus, cpu) && cpu < EB_MAX_CPUS;
             cpu++) {
            sweep->cpus[cpu].end = part.end;
            sweep->cpuCount = cpu < sweep->cpuCount ? sweep->cpuCount : cpu + 1;
        }
    }
}

static bool
AddSums(Sweep *sweep)
{
    const EbBase *base = sweep->request->base;
    Begin(sweep);
    bool isGood = EB_PUSH(base->engine, &sweep->series->load, (EbLoadSum){0});
    while (isGood && EbSweep(sweep->occupancy, EbBaseCount(base))) {
        isGood = AddRows(sweep);
    }
    for (size_t i = 0; i < sweep->cpuCount; i++) {
        sweep->series->cpuCount += sweep->cpus[i].isSeen;
    }
    return isGood && !sweep->occupancy->isCancelled && AddSum(sweep);
}

bool
EbSliceLoad(EbEngine *engine, EbSeries *series, EbTime start, EbTime stop)
{
    series->points.count = 0;
    start = EbMaxTime(start, series->from);
    const EbTime span = EbMinTime(stop, series->to) - start;
    const EbTime count = EbMinTime(span, SLICES);
    EbTime from = start;
    for (EbTime i = 1; i <= count; i++) {
        const EbTime to = start + span / count * i + span % count * i / count;
        const EbShares shares = EbLoadOfSlice(series, from, to - from);
        const uint8_t flags = shares.unknown == 100 ? EB_NO_VALUE
                              : shares.unknown > 0  ? EB_AT_LEAST
                                                    : 0;
        if (!EB_PUSH(engine, &series->points,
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
                   .places = EbForEachContext(request, sizeof(Cpu *)),
                   .cpus = EbAllocateZeroed(base->engine, EB_MAX_CPUS, sizeof(Cpu))};
    const bool isGood = sweep.occupancy && sweep.uses && sweep.places && sweep.cpus &&
                        AddSums(&sweep) && EbIndexLoad(base->engine, series) &&
                        EbSliceLoad(base->engine, series, 0, EB_FOREVER);
    EbOccupancyFree(sweep.occupancy);
    EbFree(base->engine, sweep.uses);
    EbFree(base->engine, (void *)sweep.places);
    EbFree(base->engine, sweep.cpus);
    return isGood;
}

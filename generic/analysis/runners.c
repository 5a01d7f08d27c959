#include "analysis/runners.h"

#include "analysis/occupancy.h"

/* Each run lasts from its time until that of the next. */
typedef EB_ARRAY(EbRunner) Runs;

struct EbRunners {
    EbEngine *engine;
    EbTime *totals; /* by context; all zeros between two questions */
    Runs byCpu[EB_MAX_CPUS];
};

static bool
AddRuns(EbRunners *runners, EbOccupancy *occupancy, EbRow end)
{
    const EbRows *rows = &occupancy->rows;
    for (uint32_t cpu = 0; cpu < EB_MAX_CPUS; cpu++) {
        const EbRunner first = {occupancy->occupants[cpu].current, 0};
        if (first.context != EB_NONE && !EB_PUSH(runners->engine, &runners->byCpu[cpu], first)) {
            return false;
        }
    }
    while (EbSweep(occupancy, end)) {
        for (size_t i = 0; i < rows->count; i++) {
            if (EbOccupy(occupancy, i) && !EB_PUSH(runners->engine, &runners->byCpu[rows->cpu[i]],
                                                   ((EbRunner){rows->context[i], rows->time[i]}))) {
                return false;
            }
        }
    }
    return !occupancy->isCancelled;
}

EbRunners *
EbFindRunners(const EbBase *base, EbRow first, EbRow end)
{
    EbRunners *runners = EbAllocateZeroed(base->engine, 1, sizeof *runners);
    if (!runners) {
        return NULL;
    }
    runners->engine = base->engine;
    runners->totals = EbAllocateZeroed(base->engine, base->contexts.all.count, sizeof(EbTime));
    EbOccupancy *occupancy = runners->totals ? EbOccupancyAt(base, first) : NULL;
    if (!occupancy || !AddRuns(runners, occupancy, end)) {
        EbRunnersFree(runners);
        runners = NULL;
    }
    EbOccupancyFree(occupancy);
    return runners;
}

void
EbRunnersFree(EbRunners *runners)
{
    if (runners) {
        for (size_t cpu = 0; cpu < EB_MAX_CPUS; cpu++) {
            EbFree(runners->engine, runners->byCpu[cpu].items);
        }
        EbFree(runners->engine, runners->totals);
        EbFree(runners->engine, runners);
    }
}

/* The run that is under way at the time, or else the first. */
static size_t
RunAt(const Runs *runs, EbTime time)
{
    size_t low = 0;
    for (size_t high = runs->count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(runs->items[middle].time <= time ? &low : &high) = middle;
    }
    return low;
}

EbRunner
EbLongestRunner(EbRunners *runners, uint32_t cpu, EbTime from, EbTime to)
{
    const Runs *runs = &runners->byCpu[cpu];
    const size_t first = RunAt(runs, from);
    EbRunner longest = {EB_NONE, 0};
    size_t end = first;
    for (; end < runs->count && runs->items[end].time < to; end++) {
        const EbRunner *run = &runs->items[end];
        const EbTime until = end + 1 < runs->count && run[1].time < to ? run[1].time : to;
        EbTime *total = &runners->totals[run->context];
        *total += until - (run->time > from ? run->time : from);
        longest = *total > longest.time ? (EbRunner){run->context, *total} : longest;
    }
    for (size_t i = first; i < end; i++) {
        runners->totals[runs->items[i].context] = 0;
    }
    return longest;
}

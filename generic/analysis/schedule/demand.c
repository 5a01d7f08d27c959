#include "analysis/schedule/demand.h"

#include <stdlib.h>

/* A curve is exact up to so many arrivals. After that each step stands for a sixteenth more. */
enum { EXACT_STEPS = 32, COARSENESS = 16 };

enum { MOST_SAMPLED_GAPS = 255 };

static int
CompareTimes(const void *a, const void *b)
{
    const EbTime *left = a;
    const EbTime *right = b;
    return (*left > *right) - (*left < *right);
}

static EbTime
TypicalGap(const EbArrivals *arrivals)
{
    EbTime gaps[MOST_SAMPLED_GAPS] = {0};
    const uint64_t all = arrivals->count - 1;
    const size_t count = all < MOST_SAMPLED_GAPS ? (size_t)all : MOST_SAMPLED_GAPS;
    for (size_t i = 0; i < count; i++) {
        const EbArrival *arrival = &arrivals->items[i * all / count];
        gaps[i] = arrival[1].time - arrival[0].time;
    }
    qsort(gaps, count, sizeof *gaps, CompareTimes);
    return gaps[(count - 1) / 2];
}

EbTime
EbJitterFor(const EbArrivals *arrivals, EbTime period)
{
    EbTime jitter = 0;
    EbTime lead = 0; /* of an arrival, over the latest time that earlier ones make it due */
    for (size_t i = 1; i < arrivals->count; i++) {
        const EbTime gap = arrivals->items[i].time - arrivals->items[i - 1].time;
        lead = EbMaxTime(EbSaturatedSum(lead, period) - gap, 0);
        jitter = EbMaxTime(jitter, lead);
    }
    return jitter;
}

/* The mean of the gaps that are within 1% of the typical one, if three in four are; or else 0. */
static EbTime
SteadyGap(const EbArrivals *arrivals, EbTime typical)
{
    EbTime sum = 0;
    size_t count = 0;
    for (size_t i = 1; i < arrivals->count; i++) {
        const EbTime gap = arrivals->items[i].time - arrivals->items[i - 1].time;
        if (llabs(gap - typical) <= typical / 100) {
            sum += gap;
            count++;
        }
    }
    return count >= arrivals->count - 1 - (arrivals->count - 1) / 4 ? sum / (EbTime)count : 0;
}

/*
 * Releases by a clock keep to a grid, of which they may skip some points. A few may be very late,
 * and lost ticks shift the grid, which then shows only in the steady gaps. The releases of a task
 * that sleeps for a time after each job drift, but are never much closer than usual.
 */
EbTime
EbFindPeriod(const EbArrivals *arrivals, EbTime horizon)
{
    const EbTime typical = arrivals->count < 2 ? 0 : TypicalGap(arrivals);
    const EbTime count = (EbTime)arrivals->count;
    if (typical == 0 || EbSaturatedProduct(typical, count) < horizon / 4) {
        return 0;
    }
    EbTime shortest = typical;
    EbTime periods = count - 1;
    for (size_t i = 1; i < arrivals->count; i++) {
        const EbTime gap = arrivals->items[i].time - arrivals->items[i - 1].time;
        shortest = EbMinTime(shortest, gap);
        periods += gap < typical ? 0 : (gap - typical / 2) / typical; /* those that it skips */
    }
    const EbTime mean = (arrivals->items[count - 1].time - arrivals->items[0].time) / periods;
    const EbTime steady = SteadyGap(arrivals, typical);
    const bool isShifted = steady > 0 && llabs(mean - steady) > steady / 500;
    if (isShifted && EbJitterFor(arrivals, steady) < steady) {
        return steady;
    }
    if (EbJitterFor(arrivals, mean) <= (steady > 0 && !isShifted ? mean - 1 : mean / 2)) {
        return mean;
    }
    return shortest >= typical - typical / 4 ? shortest : 0;
}

bool
EbMergeArrivals(EbEngine *engine, EbArrivals *into, const EbArrivals *others)
{
    if (!EB_RESERVE(engine, into, others->count)) {
        return false;
    }
    size_t own = into->count;
    into->count += others->count;
    for (size_t other = others->count; other > 0;) {
        EbArrival *last = &into->items[own + other - 1];
        const bool isOwn = own > 0 && into->items[own - 1].time > others->items[other - 1].time;
        *last = isOwn ? into->items[--own] : others->items[--other];
    }
    return true;
}

static size_t
CountAfter(size_t count, size_t all)
{
    const size_t next = count + (count < EXACT_STEPS ? 1 : count / COARSENESS);
    return next < all ? next : all;
}

bool
EbMakeCurve(EbEngine *engine, EbDemand *demand)
{
    const EbArrivals *arrivals = &demand->arrivals;
    EbTime total = 0;
    for (size_t i = 0; i < arrivals->count; i++) {
        total = EbSaturatedSum(total, arrivals->items[i].work);
        arrivals->items[i].work = total;
    }
    size_t steps = 0;
    for (size_t count = 0; count < arrivals->count; count = CountAfter(count, arrivals->count)) {
        steps++;
    }
    demand->engine = engine;
    demand->steps = steps > 0 ? EbAllocate(engine, steps, sizeof *demand->steps) : NULL;
    return steps == 0 || demand->steps;
}

/* A step that stands for several counts has the span of the least, and the work of the greatest. */
static bool
AddStep(EbDemand *demand)
{
    const EbArrival *arrivals = demand->arrivals.items;
    const size_t all = demand->arrivals.count;
    const size_t before =
        demand->stepCount > 0 ? (size_t)demand->steps[demand->stepCount - 1].count : 0;
    if (before == all || (before > 0 && !EbPoll(demand->engine, before, all))) {
        return false;
    }
    const size_t count = CountAfter(before, all);
    EbStep step = {INT64_MAX, arrivals[count - 1].work, (int64_t)count};
    for (size_t i = before; i < count; i++) {
        step.span = EbMinTime(step.span, arrivals[i].time - arrivals[i - before].time);
    }
    for (size_t i = count; i < all; i++) {
        step.span = EbMinTime(step.span, arrivals[i].time - arrivals[i - before].time);
        step.work = EbMaxTime(step.work, arrivals[i].work - arrivals[i - count].work);
    }
    demand->steps[demand->stepCount++] = step;
    return true;
}

bool
EbCurveStep(EbDemand *demand, size_t number, EbStep *step)
{
    while (number >= demand->stepCount) {
        if (!AddStep(demand)) {
            return false;
        }
    }
    *step = demand->steps[number];
    return true;
}

bool
EbPeriodStep(EbDemand *demand, size_t number, EbStep *step)
{
    const int64_t earlier = (int64_t)number;
    const EbTime span = EbSaturatedProduct(demand->period, earlier) - demand->jitter;
    *step = (EbStep){EbMaxTime(span, 0), EbSaturatedProduct(demand->execution, earlier + 1),
                     earlier + 1};
    return demand->period > 0;
}

static EbTime
TotalOf(const EbDemand *demand)
{
    const EbArrivals *arrivals = &demand->arrivals;
    return arrivals->count > 0 ? arrivals->items[arrivals->count - 1].work : 0;
}

static EbStep
CurveIn(EbDemand *demand, EbTime window)
{
    const EbTime repeats = window > demand->horizon ? (window - 1) / demand->horizon : 0;
    window -= repeats * demand->horizon;
    while ((demand->stepCount == 0 || demand->steps[demand->stepCount - 1].span < window) &&
           AddStep(demand)) {
    }
    size_t low = 0;
    for (size_t high = demand->stepCount; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(demand->steps[middle].span < window ? &low : &high) = middle;
    }
    EbStep step = demand->steps[low];
    step.work = EbSaturatedSum(step.work, EbSaturatedProduct(TotalOf(demand), repeats));
    step.count =
        EbSaturatedSum(step.count, EbSaturatedProduct(repeats, (EbTime)demand->arrivals.count));
    return step;
}

EbStep
EbDemandIn(EbDemand *demand, EbTime window)
{
    EbStep step = demand->arrivals.count > 0 ? CurveIn(demand, window) : (EbStep){0};
    if (demand->period > 0) {
        const EbTime count = (EbSaturatedSum(window, demand->jitter) - 1) / demand->period + 1;
        step.work = EbMaxTime(step.work, EbSaturatedProduct(demand->execution, count));
        step.count = EbMaxTime(step.count, count);
    }
    return step;
}

double
EbLoadOf(const EbDemand *demand)
{
    const double seen = (double)TotalOf(demand) / (double)demand->horizon;
    const double periodic =
        demand->period > 0 ? (double)demand->execution / (double)demand->period : 0;
    return seen > periodic ? seen : periodic;
}

void
EbDemandFree(EbEngine *engine, EbDemand *demand)
{
    EbFree(engine, demand->arrivals.items);
    EbFree(engine, demand->steps);
}

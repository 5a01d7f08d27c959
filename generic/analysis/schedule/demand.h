/*
 * The most work that one context can bring to one CPU in a window of a given length. A periodic
 * task is described by its period, jitter and execution. Any other work is described by an arrival
 * curve: for each number of successive arrivals, the least time and the most work that they took.
 */
#ifndef EB_DEMAND_H
#define EB_DEMAND_H

#include "analysis/analysis.h"

typedef struct EbArrival {
    EbTime time;
    EbTime work; /* after EbMakeCurve, with that of all earlier arrivals */
} EbArrival;

typedef EB_ARRAY(EbArrival) EbArrivals;

/* A window that is longer than `span` can hold `count` arrivals, which bring `work`. */
typedef struct EbStep {
    EbTime span;
    EbTime work;
    int64_t count;
} EbStep;

/* With both a period and arrivals, the greater demand counts. */
typedef struct EbDemand {
    uint32_t context;
    uint32_t cpu;   /* or EB_NONE */
    uint32_t level; /* both as in taskset.h */
    uint32_t reach;
    EbTime period; /* or 0 */
    EbTime jitter;
    EbTime execution;
    EbArrivals arrivals;
    EbTime horizon; /* how long the arrivals were watched for; then they are taken to repeat */
    EbStep *steps;  /* each costs a pass through the arrivals, and so is made when first needed */
    size_t stepCount;
    const EbEngine *engine; /* a curve stops growing once a poll has failed */
} EbDemand;

static inline EbTime
EbSaturatedProduct(EbTime a, EbTime b)
{
    return (a | b) > INT32_MAX && b > 0 && a > INT64_MAX / b ? INT64_MAX : a * b;
}

/* The period of arrivals that are regular for a good part of the horizon, or else 0. */
EbTime EbFindPeriod(const EbArrivals *arrivals, EbTime horizon);

/* The least release jitter with which the arrivals fit the period. */
EbTime EbJitterFor(const EbArrivals *arrivals, EbTime period);

/* Both are in the order of time, and so is the result. */
bool EbMergeArrivals(EbEngine *engine, EbArrivals *into, const EbArrivals *others);

/* For when the arrivals are complete. */
bool EbMakeCurve(EbEngine *engine, EbDemand *demand);

/* The steps of the curve, or those of the period, from 0. False past the last. */
bool EbCurveStep(EbDemand *demand, size_t number, EbStep *step);
bool EbPeriodStep(EbDemand *demand, size_t number, EbStep *step);

/* For a window of more than 0. The step's `span` is not set. */
EbStep EbDemandIn(EbDemand *demand, EbTime window);

/* The share of the CPU in the long run. */
double EbLoadOf(const EbDemand *demand);

void EbDemandFree(EbEngine *engine, EbDemand *demand);

#endif

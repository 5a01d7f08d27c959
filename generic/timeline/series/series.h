/*
 * A series: points in time with values, for a plot or a histogram. It is measured once (measure.h),
 * and never changes. This header needs no analysis, so that the code that draws can include it.
 */
#ifndef EB_SERIES_H
#define EB_SERIES_H

#include <math.h>

#include "store/base.h"

typedef enum EbSeriesKind {
    EB_SERIES_DURATION, /* in nanoseconds */
    EB_SERIES_PERCENT,
    EB_SERIES_COUNT,
    EB_SERIES_BYTES,
    EB_SERIES_NUMBER
} EbSeriesKind;

typedef enum EbSeriesShape {
    EB_STEMS,  /* each point is an occurrence, such as a job */
    EB_DOTS,   /* each point is an event */
    EB_STEPS,  /* each value holds until the next point */
    EB_SHARES, /* the points are equal slices of the load, which `load` has exactly */
} EbSeriesShape;

enum {
    EB_AT_LEAST = 1 << 0, /* the true value may be greater, as of a job that has not ended */
    EB_NO_VALUE = 1 << 1, /* a release that was lost, or the start of an unknown stretch of steps */
    EB_MISSED = 1 << 2    /* over the limit, or a release that was lost */
};

typedef struct EbSeriesPoint {
    EbTime time;
    double value; /* finite; 0 with EB_NO_VALUE */
    union {
        EbTime length; /* of stems and shares; or -1 */
        EbRow row;     /* of dots and steps: the event, or EB_NONE */
    };
    uint32_t context; /* or EB_NONE */
    uint8_t flags;
} EbSeriesPoint;

/* The extremes of some points. With no point that has a plain value, `least` > `greatest`. */
typedef struct EbExtremes {
    double least;
    double greatest;
    double greatestOpen; /* of the points with EB_AT_LEAST, or -INFINITY */
    uint32_t count;
    uint32_t misses;
    uint8_t flags; /* of any of the points */
} EbExtremes;

typedef struct EbSeriesSummary {
    EbTime from; /* the times of its first and last points */
    EbTime to;
    EbExtremes extremes;
} EbSeriesSummary;

/* The CPU time up to an instant at which the load changes. The sums may wrap. */
typedef struct EbLoadSum {
    EbTime time;
    uint64_t busy;
    uint64_t idle; /* the rest of the CPUs' time is unknown */
} EbLoadSum;

enum { EB_SERIES_FAN_BITS = 3, EB_SERIES_LEVELS = 11 };

/* All zeros is an empty series. */
typedef struct EbSeries {
    EbSeriesKind kind;
    EbSeriesShape shape;
    bool hasLimit;
    double limit;
    uint32_t part; /* the log of a merge that it is about, or EB_NONE */
    uint32_t cpu;  /* whose gaps alone bear on it, or EB_NONE */
    EbTime from;   /* the time that was measured */
    EbTime to;
    EB_ARRAY(EbSeriesPoint) points; /* in the order of time */

    /* A summary of level 0 covers 8 points, and one of any other covers 8 of the level below. */
    EB_ARRAY(EbSeriesSummary) levels[EB_SERIES_LEVELS];
    size_t levelCount;

    EB_ARRAY(EbLoadSum) load;
    uint32_t cpuCount;
    EB_ARRAY(uint32_t) loadPlaces; /* the last sum at or before each multiple of `loadPitch` */
    EbTime loadPitch;
} EbSeries;

#define EB_NO_EXTREMES ((EbExtremes){INFINITY, -INFINITY, -INFINITY, 0, 0, 0})

/* MinGW's isfinite warns of a conversion that it does not make. */
static inline bool
EbIsFinite(double value)
{
    return fabs(value) < INFINITY;
}

static inline bool
EbHasEvents(const EbSeries *series)
{
    return series->shape == EB_DOTS || series->shape == EB_STEPS;
}

void EbSeriesFree(EbEngine *engine, EbSeries *series);

/* Flags the points that are over the limit, and makes the summaries. */
bool EbSummarizeSeries(EbEngine *engine, EbSeries *series);

/* The first point at or after the time, or else the count of points. */
size_t EbFirstPointFrom(const EbSeries *series, EbTime time);

/* Likewise, or the one before it if that lasts until after the time. */
size_t EbFirstPointInView(const EbSeries *series, EbTime from);

void EbAddToExtremes(EbExtremes *extremes, const EbSeriesPoint *point);

/*
 * Gives each of `count` cells the exact extremes of the points from its edge up to the next cell's.
 * There is one more edge than cells. The cost depends on the cells, and hardly on the points.
 */
void EbGatherExtremes(const EbSeries *series, const EbTime *edges, size_t count, EbExtremes *cells);

/* The first point in [from, to) whose value is nearest to one of the extremes there, or SIZE_MAX.
 */
size_t EbNearestExtreme(const EbSeries *series, EbTime from, EbTime to, double value);

/* The first gap in [from, to) that bears on the series, or NULL. */
const EbGap *EbGapInSeries(const EbBase *base, const EbSeries *series, EbTime from, EbTime to);

/* shares.c */

typedef struct EbShares {
    EbTime from; /* the part of a slice that was measured, which may be empty */
    EbTime to;
    double busy; /* percentages of the CPUs' time */
    double unknown;
    size_t changes; /* of the load, within the slice */
} EbShares;

/* Once the sums are complete. */
bool EbIndexLoad(EbEngine *engine, EbSeries *series);

EbShares EbLoadOfSlice(const EbSeries *series, EbTime from, EbTime length);

/*
 * The greatest load of the slices that start at multiples of a length, or with 0 of any instant.
 * The range must have been measured.
 */
double EbPeakLoad(const EbSeries *series, EbTime from, EbTime to, EbTime slice);

#endif

/* Counts values in bins with round edges, and keeps the greatest few of each bin. */
#ifndef EB_HISTOGRAM_H
#define EB_HISTOGRAM_H

#include "util/memory.h"

/* A value that is not finite is left out. */
typedef struct EbValueSource {
    const void *items;
    size_t count;
    double (*valueAt)(const void *items, size_t index);
} EbValueSource;

typedef struct EbBinning {
    unsigned steps; /* about the most bins of equal width */
    size_t mostKept;
    double limit; /* or INFINITY */
    bool areNanoseconds;
    bool areShares;    /* percentages */
    bool hasEqualBins; /* however widely the values are spread */
} EbBinning;

typedef struct EbRanked {
    double value;
    size_t index;
} EbRanked;

/* Holds its low end, and not its high end, unless that is a share of 100. */
typedef struct EbBin {
    double low;
    double high;
    size_t count;
    size_t overLimit;
    EB_ARRAY(EbRanked) worst; /* the greatest first, and of equals the earliest */
    double leastKept;
} EbBin;

/* All zeros is an empty one. The first and the last bin are never empty. */
typedef struct EbHistogram {
    EB_ARRAY(EbBin) bins;
    bool isWhole; /* whether every value is a whole number */
} EbHistogram;

/* Polls. The histogram is to be freed even after a failure. */
bool EbCountValues(EbEngine *engine, EbValueSource source, EbBinning binning,
                   EbHistogram *histogram);

void EbHistogramFree(EbEngine *engine, EbHistogram *histogram);

#endif

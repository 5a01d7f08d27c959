#include "timeline/histogram.h"

#include <math.h>
#include <stdlib.h>

/* Values that span more than this factor would nearly all share the first of equal bins. */
enum { WIDE_SPAN = 20 };

typedef struct Spread {
    double least;
    double most;
    double leastAboveZero;
    bool isWhole;
    bool isInThousands;
} Spread;

/* 1, 2 or 5 times a power of ten. */
typedef struct Round {
    int factor;
    int exponent;
} Round;

/* Divides, so that three tenths is the same number as 0.3. */
static double
Multiple(Round round, double times)
{
    const double power = pow(10, abs(round.exponent));
    return round.exponent < 0 ? times * round.factor / power : times * round.factor * power;
}

static Round
NextRound(Round round)
{
    return round.factor == 5 ? (Round){1, round.exponent + 1}
                             : (Round){round.factor == 1 ? 2 : 5, round.exponent};
}

static Round
RoundUp(double least)
{
    least = fmin(fmax(least, 1e-300), 1e308);
    Round round = {1, (int)floor(log10(least)) - 1};
    while (Multiple(round, 1) < least) {
        round = NextRound(round);
    }
    return round;
}

static bool
Survey(const EbEngine *engine, EbValueSource source, Spread *spread)
{
    *spread = (Spread){INFINITY, -INFINITY, INFINITY, true, true};
    for (size_t i = 0; i < source.count; i++) {
        if (!EbPollAtStep(engine, i, 2 * (uint64_t)source.count)) {
            return false;
        }
        const double value = source.valueAt(source.items, i);
        if (!isfinite(value)) {
            continue;
        }
        spread->least = value < spread->least ? value : spread->least;
        spread->most = value > spread->most ? value : spread->most;
        if (value > 0 && value < spread->leastAboveZero) {
            spread->leastAboveZero = value;
        }
        const int64_t whole = fabs(value) < 0x1p62 ? (int64_t)value : 0;
        spread->isWhole &= (double)whole == value;
        spread->isInThousands &= whole % 1000 == 0;
    }
    return true;
}

static bool
AddBin(EbEngine *engine, const Spread *spread, double low, double high, EbHistogram *histogram)
{
    const EbBin bin = {.low = low, .high = high, .leastKept = -INFINITY};
    return high <= spread->least || EB_PUSH(engine, &histogram->bins, bin);
}

static bool
AddGrowingBins(EbEngine *engine, const Spread *spread, EbHistogram *histogram)
{
    const double first = fmax(spread->leastAboveZero / 3, spread->most / 100000);
    Round high = RoundUp(spread->isWhole ? fmax(1, floor(first)) : first);
    double low = 0;
    while (low <= spread->most) {
        if (!AddBin(engine, spread, low, Multiple(high, 1), histogram)) {
            return false;
        }
        low = Multiple(high, 1);
        high = NextRound(high);
    }
    return true;
}

static Round
EqualStep(const Spread *spread, EbBinning binning)
{
    const double size = fmax(fabs(spread->least), fabs(spread->most));
    double step = spread->most / binning.steps - spread->least / binning.steps;
    if (spread->isWhole) {
        step = floor((spread->most - spread->least) / binning.steps) + 1;
    } else if (spread->least == spread->most) {
        step = size / 100;
    }
    /* Bins finer than a clock of microseconds would be empty by turns. */
    if (binning.areNanoseconds && spread->isInThousands) {
        step = fmax(step, 1000);
    }
    /* Finer edges than these could not be told apart. */
    return RoundUp(fmax(step, size / 1e15));
}

static bool
AddEqualBins(EbEngine *engine, const Spread *spread, Round step, EbHistogram *histogram)
{
    /* Starts one early, as the division may have rounded up. */
    int64_t place = (int64_t)floor(spread->least / Multiple(step, 1)) - 1;
    for (; Multiple(step, (double)place) <= spread->most; place++) {
        if (!AddBin(engine, spread, Multiple(step, (double)place),
                    Multiple(step, (double)(place + 1)), histogram)) {
            return false;
        }
    }
    return true;
}

static EbBin *
BinOf(const EbHistogram *histogram, double value)
{
    EbBin *bin = histogram->bins.items;
    for (size_t count = histogram->bins.count; count > 1; count -= count / 2) {
        bin += bin[count / 2].low <= value ? count / 2 : 0;
    }
    return bin;
}

static int
CompareRanked(const void *first, const void *second)
{
    const EbRanked *a = first;
    const EbRanked *b = second;
    return a->value != b->value ? (a->value < b->value ? 1 : -1)
                                : (a->index > b->index) - (a->index < b->index);
}

static void
Prune(EbBin *bin, size_t mostKept)
{
    if (bin->worst.count > 0) {
        qsort(bin->worst.items, bin->worst.count, sizeof(EbRanked), CompareRanked);
    }
    if (bin->worst.count > mostKept) {
        bin->worst.count = mostKept;
        bin->leastKept = bin->worst.items[mostKept - 1].value;
    }
}

static bool
Tally(EbEngine *engine, EbBin *bin, EbBinning binning, EbRanked ranked)
{
    bin->count++;
    bin->overLimit += ranked.value > binning.limit;
    if (binning.mostKept == 0 || ranked.value <= bin->leastKept) {
        return true;
    }
    if (bin->worst.count == 2 * binning.mostKept) {
        Prune(bin, binning.mostKept);
    }
    return EB_PUSH(engine, &bin->worst, ranked);
}

bool
EbCountValues(EbEngine *engine, EbValueSource source, EbBinning binning, EbHistogram *histogram)
{
    Spread spread;
    if (!Survey(engine, source, &spread)) {
        return false;
    }
    histogram->isWhole = spread.isWhole;
    if (spread.least > spread.most) {
        return true;
    }
    /* A full load belongs to the bin that ends there. */
    if (binning.areShares && spread.most == 100) {
        spread.most = nextafter(100, 0);
        spread.least = fmin(spread.least, 99);
    }
    const bool isWide = !binning.hasEqualBins && spread.least >= 0 &&
                        spread.most > WIDE_SPAN * spread.leastAboveZero;
    bool isGood = isWide ? AddGrowingBins(engine, &spread, histogram)
                         : AddEqualBins(engine, &spread, EqualStep(&spread, binning), histogram);
    for (size_t i = 0; isGood && i < source.count; i++) {
        const EbRanked ranked = {source.valueAt(source.items, i), i};
        isGood = (!isfinite(ranked.value) ||
                  Tally(engine, BinOf(histogram, ranked.value), binning, ranked)) &&
                 (i % 1024 != 0 || EbPoll(engine, source.count + i, 2 * (uint64_t)source.count));
    }
    for (size_t i = 0; isGood && i < histogram->bins.count; i++) {
        Prune(&histogram->bins.items[i], binning.mostKept);
    }
    return isGood;
}

void
EbHistogramFree(EbEngine *engine, EbHistogram *histogram)
{
    for (size_t i = 0; i < histogram->bins.count; i++) {
        EbFree(engine, histogram->bins.items[i].worst.items);
    }
    EbFree(engine, histogram->bins.items);
    *histogram = (EbHistogram){0};
}

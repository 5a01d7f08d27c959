/* eventbase::Histogram counts the points of a series. */
#include "tcl/timeline/bins.h"

#include <math.h>

#include "tcl/progress.h"
#include "tcl/timeline/seriescmd.h"
#include "timeline/series/measure.h"

enum { MOST_STEPS = 1000, MOST_KEPT = 10000 };

bool
EbGetBinning(EbPackage *package, Tcl_Obj *const words[], EbBinning *binning)
{
    uint64_t steps;
    uint64_t mostKept;
    if (!EbGetUnsigned(package, words[0], &steps) || !EbGetUnsigned(package, words[1], &mostKept)) {
        return false;
    }
    binning->steps = (unsigned)steps;
    binning->mostKept = (size_t)mostKept;
    return (steps > 0 && steps <= MOST_STEPS && mostKept <= MOST_KEPT) ||
           EB_FAIL(&package->engine, EB_ERROR_LIMIT, "histogram", NULL,
                   "a histogram has from 1 to %d bins, and lists up to %d occurrences of each",
                   MOST_STEPS, MOST_KEPT);
}

static Tcl_Obj *
NewBin(const EbBin *bin, const void *items, EbOccurrenceProc *describe)
{
    Tcl_Obj *worst = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; worst && i < bin->worst.count; i++) {
        worst = EbListAppend(worst, describe(items, bin->worst.items[i].index));
    }
    if (!worst) {
        return NULL;
    }
    Tcl_Obj *dict = Tcl_NewDictObj();
    EbDictSet(dict, "low", EbNewSeriesValue(bin->low));
    EbDictSet(dict, "high", EbNewSeriesValue(bin->high));
    EbDictSet(dict, "count", EbNewUnsigned(bin->count));
    EbDictSet(dict, "over", EbNewUnsigned(bin->overLimit));
    EbDictSet(dict, "worst", worst);
    return dict;
}

Tcl_Obj *
EbNewHistogram(EbPackage *package, EbValueSource source, EbBinning binning,
               EbOccurrenceProc *describe)
{
    EbHistogram histogram = {0};
    Tcl_Obj *bins =
        EbCountValues(&package->engine, source, binning, &histogram) ? Tcl_NewObj() : NULL;
    for (size_t i = 0; bins && i < histogram.bins.count; i++) {
        bins = EbListAppend(bins, NewBin(&histogram.bins.items[i], source.items, describe));
    }
    Tcl_Obj *dict = NULL;
    if (bins) {
        dict = Tcl_NewDictObj();
        EbDictSet(dict, "count", EbNewUnsigned(source.count));
        EbDictSet(dict, "isWhole", EbNewUnsigned(histogram.isWhole));
        EbDictSet(dict, "bins", bins);
    }
    EbHistogramFree(&package->engine, &histogram);
    return dict;
}

typedef struct Measured {
    EbHandle *handle;
    EbSeries series;
    size_t first; /* of the points that are counted */
} Measured;

static double
PointValueAt(const void *items, size_t index)
{
    const Measured *measured = items;
    const EbSeriesPoint *point = &measured->series.points.items[measured->first + index];
    return (point->flags & (EB_AT_LEAST | EB_NO_VALUE)) ? (double)NAN : point->value;
}

static Tcl_Obj *
NewPoint(const void *items, size_t index)
{
    const Measured *measured = items;
    return EbNewSeriesPoint(measured->handle, &measured->series, measured->first + index);
}

static Tcl_Obj *
CountPoints(EbPackage *package, Measured *measured, EbBinning binning, EbTime from, EbTime to)
{
    EbSeries *series = &measured->series;
    if (series->shape == EB_SHARES && !EbSliceLoad(&package->engine, series, from, to)) {
        return NULL;
    }
    measured->first = EbFirstPointInView(series, from);
    const size_t end = to < EB_FOREVER ? EbFirstPointFrom(series, to + 1) : series->points.count;
    const EbValueSource source = {measured, to < from ? 0 : end - measured->first, PointValueAt};
    return EbNewHistogram(package, source, binning, NewPoint);
}

static Tcl_Obj *
NewSeriesHistogram(const EbCall *call, Tcl_Obj *spec, EbBinning binning, EbTime from, EbTime to)
{
    Measured measured = {.handle = call->handle};
    EbSeries *series = &measured.series;
    Tcl_Obj *title;
    Tcl_Obj *caveats;
    Tcl_Obj *result = NULL;
    if (EbMeasureSpec(call, spec, series, &title, &caveats)) {
        binning.limit = series->hasLimit ? series->limit : (double)INFINITY;
        binning.areNanoseconds = series->kind == EB_SERIES_DURATION;
        binning.areShares = series->kind == EB_SERIES_PERCENT;
        binning.hasEqualBins = binning.areShares || series->shape == EB_STEPS;
        result = EbListAppend(Tcl_NewObj(), EbNewSeriesInfo(series, title, caveats));
        result = EbListAppend(result, CountPoints(call->package, &measured, binning, from, to));
    }
    EbSeriesFree(call->base->engine, series);
    return result;
}

/* Returns what a series says of itself, and its histogram. The points are not kept. */
int
EbHistogramCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    if (objc != 5 && objc != 7) {
        Tcl_WrongNumArgs(interp, 1, objv, "base spec steps mostKept ?from to?");
        return TCL_ERROR;
    }
    EbBinning binning = {0};
    EbTime from = 0;
    EbTime to = EB_FOREVER;
    EbHandle *handle = EbFindHandle(package, objv[1]);
    if (!handle || !EbGetBinning(package, objv + 3, &binning) ||
        (objc == 7 && (!EbGetTime(package, objv[5], &from) || !EbGetTime(package, objv[6], &to)))) {
        return EbTclError(package);
    }
    const EbCall call = EbCallOf(handle, EB_NONE, NULL, objc, objv);
    EbProgress progress;
    EbBeginQuestion(&progress, package, handle, NULL, "analysis");
    Tcl_Obj *result = NewSeriesHistogram(&call, objv[2], binning, from, to);
    if (result && !handle->token) {
        EbDiscard(result);
        result = NULL;
        EbSetError(call.base->engine, EB_ERROR_LOOKUP, "base", "",
                   "the event base was destroyed while its histogram was counted");
    }
    EbEndProgress(&progress);
    return EbReturn(package, result);
}

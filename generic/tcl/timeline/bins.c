/* eventbase::Histogram counts the points of a series. */
#include "tcl/timeline/bins.h"

#include <math.h>

#include "tcl/progress.h"
#include "tcl/timeline/seriescmd.h"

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
        EbDictSet(dict, "isWhole", EbNewUnsigned(histogram.isWhole));
        EbDictSet(dict, "bins", bins);
    }
    EbHistogramFree(&package->engine, &histogram);
    return dict;
}

typedef struct Measured {
    EbHandle *handle;
    EbSeries series;
} Measured;

static double
PointValueAt(const void *items, size_t index)
{
    const EbSeriesPoint *point = &((const Measured *)items)->series.points.items[index];
    return (point->flags & (EB_AT_LEAST | EB_NO_VALUE)) ? (double)NAN : point->value;
}

static Tcl_Obj *
NewPoint(const void *items, size_t index)
{
    const Measured *measured = items;
    return EbNewSeriesPoint(measured->handle, &measured->series, index);
}

static Tcl_Obj *
NewSeriesHistogram(const EbCall *call, Tcl_Obj *spec, EbBinning binning)
{
    Measured measured = {.handle = call->handle};
    const EbSeries *series = &measured.series;
    Tcl_Obj *title;
    Tcl_Obj *caveats;
    Tcl_Obj *result = NULL;
    if (EbMeasureSpec(call, spec, &measured.series, &title, &caveats)) {
        binning.limit = series->hasLimit ? series->limit : (double)INFINITY;
        binning.areNanoseconds = series->kind == EB_SERIES_DURATION;
        binning.areShares = series->kind == EB_SERIES_PERCENT;
        const EbValueSource source = {&measured, series->points.count, PointValueAt};
        result = EbListAppend(Tcl_NewObj(), EbNewSeriesInfo(series, title, caveats));
        result = EbListAppend(result, EbNewHistogram(call->package, source, binning, NewPoint));
    }
    EbSeriesFree(call->base->engine, &measured.series);
    return result;
}

/* Returns what a series says of itself, and its histogram. The points are not kept. */
int
EbHistogramCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    if (objc != 5) {
        Tcl_WrongNumArgs(interp, 1, objv, "base spec steps mostKept");
        return TCL_ERROR;
    }
    EbBinning binning = {0};
    EbHandle *handle = EbFindHandle(package, objv[1]);
    if (!handle || !EbGetBinning(package, objv + 3, &binning)) {
        return EbTclError(package);
    }
    const EbCall call = EbCallOf(handle, EB_NONE, NULL, objc, objv);
    EbProgress progress;
    EbBeginQuestion(&progress, package, handle, NULL, "analysis");
    Tcl_Obj *result = NewSeriesHistogram(&call, objv[2], binning);
    if (result && !handle->token) {
        EbDiscard(result);
        result = NULL;
        EbSetError(call.base->engine, EB_ERROR_LOOKUP, "base", "",
                   "the event base was destroyed while its histogram was counted");
    }
    EbEndProgress(&progress);
    return EbReturn(package, result);
}

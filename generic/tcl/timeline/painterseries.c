/*
 * The painter's subcommands that draw a series, and that find what a plot shows in a view or at a
 * place. Each takes the command of a series, and then a range of time.
 */
#include "tcl/timeline/painter.h"
#include "tcl/timeline/seriescmd.h"
#include "timeline/series/chart.h"

typedef struct Stretch {
    const EbSeries *series;
    EbTime from;
    EbTime to;
} Stretch;

static bool
GetStretch(const EbCall *call, Tcl_Obj *const words[3], Stretch *stretch)
{
    stretch->series = EbFindSeries(call->handle, words[0]);
    if (!stretch->series) {
        EbTclError(call->package);
        return false;
    }
    return EbGetWithin(call, words[1], 0, INT64_MAX - 1, &stretch->from) &&
           EbGetWithin(call, words[2], stretch->from + 1, INT64_MAX, &stretch->to);
}

static bool
GetReal(const EbCall *call, int index, double *number)
{
    return Tcl_GetDoubleFromObj(call->interp, call->objv[index], number) == TCL_OK;
}

static Tcl_Obj *
NewValueIfFinite(double value)
{
    return EbIsFinite(value) ? EbNewSeriesValue(value) : Tcl_NewObj();
}

int
EbPainterChart(const EbCall *call)
{
    EbPlot *plot = EbPlotOf(call);
    EbChart chart = {call->base, .raster = &plot->raster, .style = &plot->style,
                     .strip = &plot->strip};
    Stretch view;
    if (!EbGetArea(call, &chart.box) || !GetStretch(call, call->objv + 1, &view) ||
        !GetReal(call, 4, &chart.low) || !GetReal(call, 5, &chart.high) ||
        !EbGetWithin(call, call->objv[6], 0, INT64_MAX, &chart.slice) ||
        !EbGetColor(call, call->objv[7], &chart.ink) ||
        !EbGetColor(call, call->objv[8], &chart.missInk)) {
        return TCL_ERROR;
    }
    chart.series = view.series;
    return EbOutcome(call, EbStripLayOut(&plot->strip, call->base->engine,
                                         chart.box.right - chart.box.left, view.from, view.to) &&
                               EbDrawChart(&chart));
}

/* A dict: count misses least greatest isAtLeast. The last is about the greatest. */
int
EbPainterExtremes(const EbCall *call)
{
    Stretch view;
    if (!GetStretch(call, call->objv, &view)) {
        return TCL_ERROR;
    }
    const EbExtremes all = EbExtremesInView(view.series, view.from, view.to);
    const double open = all.greatestOpen;
    Tcl_Obj *dict = Tcl_NewDictObj();
    EbDictSet(dict, "count", EbNewUnsigned(all.count));
    EbDictSet(dict, "misses", EbNewUnsigned(all.misses));
    EbDictSet(dict, "least",
              NewValueIfFinite(EbIsFinite(open) ? fmin(all.least, open) : all.least));
    EbDictSet(dict, "greatest", NewValueIfFinite(fmax(all.greatest, open)));
    EbDictSet(
        dict, "isAtLeast",
        EbNewUnsigned(EbIsFinite(open) && (open > all.greatest || view.series->shape == EB_STEPS)));
    return EbReturn(call->package, dict);
}

/* The point whose value is the extreme nearest to the given one. */
int
EbPainterNearestPoint(const EbCall *call)
{
    Stretch stretch;
    double value;
    if (!GetStretch(call, call->objv, &stretch) || !GetReal(call, 3, &value)) {
        return TCL_ERROR;
    }
    const size_t index = EbNearestExtreme(stretch.series, stretch.from, stretch.to, value);
    return index == SIZE_MAX
               ? TCL_OK
               : EbReturn(call->package, EbNewSeriesPoint(call->handle, stretch.series, index));
}

/* A dict: the last `point` before the end of the range, and the cause of any `gap` in it. */
int
EbPainterSeriesAt(const EbCall *call)
{
    Stretch stretch;
    if (!GetStretch(call, call->objv, &stretch)) {
        return TCL_ERROR;
    }
    const size_t next = EbFirstPointFrom(stretch.series, stretch.to);
    Tcl_Obj *point =
        next > 0 ? EbNewSeriesPoint(call->handle, stretch.series, next - 1) : Tcl_NewObj();
    Tcl_Obj *dict = point ? Tcl_NewDictObj() : NULL;
    if (dict) {
        const EbGap *gap = EbGapInSeries(call->base, stretch.series, stretch.from, stretch.to);
        EbDictSet(dict, "point", point);
        EbDictSet(dict, "gap", EbNewString(call->package, gap ? gap->cause : ""));
    }
    return EbReturn(call->package, dict);
}

/* A dict: busy unknown from to changes, and with the length of a slice, or 0, the peak. */
int
EbPainterLoad(const EbCall *call)
{
    Stretch stretch;
    EbTime slice = -1;
    if (!GetStretch(call, call->objv, &stretch) ||
        (call->objc > 3 && !EbGetWithin(call, call->objv[3], 0, INT64_MAX, &slice))) {
        return TCL_ERROR;
    }
    const EbSeries *series = stretch.series;
    const EbShares shares = EbLoadOfSlice(series, stretch.from, stretch.to - stretch.from);
    Tcl_Obj *dict = Tcl_NewDictObj();
    EbDictSet(dict, "busy", Tcl_NewDoubleObj(shares.busy));
    EbDictSet(dict, "unknown", Tcl_NewDoubleObj(shares.unknown));
    EbDictSet(dict, "from", Tcl_NewWideIntObj(shares.from));
    EbDictSet(dict, "to", Tcl_NewWideIntObj(shares.to));
    EbDictSet(dict, "changes", EbNewUnsigned(shares.changes));
    if (slice >= 0) {
        EbDictSet(dict, "peak",
                  Tcl_NewDoubleObj(EbPeakLoad(series, shares.from, shares.to, slice)));
    }
    return EbReturn(call->package, dict);
}

/*
 * eventbase::Scatter places the points that AnalyzeBatch gives, and eventbase::HistogramOfPoints
 * counts them, for the report. A series would have to run the analysis a second time.
 */
#include <math.h>

#include "analysis/table.h"
#include "tcl/timeline/bins.h"

/* Of the dots in one square of this many pixels a side, only the latest is drawn. */
enum { SQUARE = 2, MOST_PIXELS = 4096 };

typedef struct Dot {
    EbTime start;
    uint32_t x;
    uint32_t rise;
    bool isDrawn;
} Dot;

typedef struct Scatter {
    uint64_t width;
    uint64_t height;
    uint64_t length; /* the time at the right edge */
    uint64_t top;    /* the measure at the top edge */
    Dot *squares;
} Scatter;

static uint32_t
Pixel(uint64_t time, uint64_t whole, uint64_t pixels)
{
    const double seconds = (double)(time < whole ? time : whole) / 1e9;
    const double exact = 1e9 * (double)pixels * seconds / (double)(whole > 0 ? whole : 1);
    return (uint32_t)exact + (exact - (uint32_t)exact >= 0.5);
}

static Dot
Draw(const Scatter *scatter, EbPoint point, bool isOnTop)
{
    const Dot dot = {point.start, Pixel((uint64_t)point.start, scatter->length, scatter->width),
                     Pixel((uint64_t)point.measure, scatter->top, scatter->height), true};
    Dot *square = &scatter->squares[(scatter->height - dot.rise) / SQUARE * (scatter->width + 1) +
                                    dot.x / SQUARE];
    if (isOnTop || dot.start >= square->start) {
        *square = dot;
    }
    return dot;
}

static void
AppendDot(Tcl_Obj *list, Dot dot)
{
    Tcl_ListObjAppendElement(NULL, list, EbNewUnsigned(dot.x));
    Tcl_ListObjAppendElement(NULL, list, EbNewUnsigned(dot.rise));
}

static Tcl_Obj *
NewScatter(const Scatter *scatter, const EbPoint *points, size_t count)
{
    EbPoint worst = {INT64_MAX, 0};
    for (const EbPoint *point = points; point < points + count; point++) {
        if (point->measure > worst.measure ||
            (point->measure == worst.measure && point->start < worst.start)) {
            worst = *point;
        }
        if (point->measure >= 0) {
            Draw(scatter, *point, false);
        }
    }
    Tcl_Obj *lists[] = {Tcl_NewObj(), Tcl_NewObj()};
    AppendDot(lists[0], Draw(scatter, worst, true));
    Tcl_ListObjAppendElement(NULL, lists[0], EbNewTime(worst.start));
    for (size_t i = 0; i < (scatter->width + 1) * (scatter->height / SQUARE + 1); i++) {
        if (scatter->squares[i].isDrawn) {
            AppendDot(lists[1], scatter->squares[i]);
        }
    }
    return Tcl_NewListObj(EB_COUNT_OF(lists), lists);
}

static const EbPoint *
GetPoints(Tcl_Obj *word, size_t *count)
{
    Tcl_Size size = 0;
    const void *bytes = Tcl_GetByteArrayFromObj(word, &size);
    *count = (size_t)size / sizeof(EbPoint);
    return bytes;
}

/* Returns two lists: the x, rise and start of the earliest worst; and the x and rise of each dot.
 */
int
EbScatterCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbPackage *package = clientData;
    EbEngine *engine = &package->engine;
    Scatter scatter = {0};
    if (objc != 6) {
        Tcl_WrongNumArgs(interp, 1, objv, "points width height length top");
        return TCL_ERROR;
    }
    if (!EbGetUnsigned(package, objv[2], &scatter.width) ||
        !EbGetUnsigned(package, objv[3], &scatter.height) ||
        !EbGetUnsigned(package, objv[4], &scatter.length) ||
        !EbGetUnsigned(package, objv[5], &scatter.top)) {
        return EbTclError(package);
    }
    if (scatter.width > MOST_PIXELS || scatter.height > MOST_PIXELS) {
        EbSetError(engine, EB_ERROR_LIMIT, "picture", NULL, "the plot would be too large");
        return EbTclError(package);
    }
    size_t count;
    const EbPoint *points = GetPoints(objv[1], &count);
    scatter.squares =
        EbAllocateZeroed(engine, (scatter.width + 1) * (scatter.height / SQUARE + 1), sizeof(Dot));
    Tcl_Obj *result = scatter.squares ? NewScatter(&scatter, points, count) : NULL;
    EbFree(engine, scatter.squares);
    return EbReturn(package, result);
}

static double
MeasureAt(const void *items, size_t index)
{
    const EbTime measure = ((const EbPoint *)items)[index].measure;
    return measure >= 0 ? (double)measure : (double)NAN;
}

static Tcl_Obj *
NewPoint(const void *items, size_t index)
{
    const EbPoint *point = (const EbPoint *)items + index;
    Tcl_Obj *dict = Tcl_NewDictObj();
    EbDictSet(dict, "value", Tcl_NewWideIntObj(point->measure));
    EbDictSet(dict, "time", Tcl_NewWideIntObj(point->start));
    EbDictSet(dict, "context", Tcl_NewObj());
    EbDictSet(dict, "length", Tcl_NewWideIntObj(point->measure));
    return dict;
}

int
EbHistogramOfPointsCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    if (objc != 4 && objc != 5) {
        Tcl_WrongNumArgs(interp, 1, objv, "points steps mostKept ?limit?");
        return TCL_ERROR;
    }
    EbBinning binning = {.limit = INFINITY, .areNanoseconds = true};
    if (objc == 5 && Tcl_GetDoubleFromObj(interp, objv[4], &binning.limit) != TCL_OK) {
        return TCL_ERROR;
    }
    if (!EbGetBinning(package, objv + 2, &binning)) {
        return EbTclError(package);
    }
    EbValueSource source = {.valueAt = MeasureAt};
    source.items = GetPoints(objv[1], &source.count);
    return EbReturn(package, EbNewHistogram(package, source, binning, NewPoint));
}

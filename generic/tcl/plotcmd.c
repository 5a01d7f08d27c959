/*
 * eventbase::Scatter places the points that AnalyzeBatch gives, for library/cli/plots.tcl. A script
 * would take a microsecond for each point, which is more than the analysis takes.
 */
#include "analysis/table.h"
#include "tcl/package.h"
#include "util/keysort.h"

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
    EbPoint worst;   /* the earliest of the largest, which is at the top edge */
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
    const Dot dot = {
        point.start, Pixel((uint64_t)point.start, scatter->length, scatter->width),
        Pixel((uint64_t)point.measure, (uint64_t)scatter->worst.measure, scatter->height), true};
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

/* `keys` has room for twice the points. */
static Tcl_Obj *
NewScatter(Scatter *scatter, const EbPoint *points, size_t count, uint64_t *keys)
{
    uint32_t ended = 0;
    for (const EbPoint *point = points; point < points + count; point++) {
        const EbPoint worst = scatter->worst;
        if (point->measure > worst.measure ||
            (point->measure == worst.measure && point->start < worst.start)) {
            scatter->worst = *point;
        }
    }
    for (const EbPoint *point = points; point < points + count; point++) {
        if (point->measure >= 0) {
            Draw(scatter, *point, false);
            keys[ended++] = (uint64_t)point->measure;
        }
    }
    Tcl_Obj *lists[] = {Tcl_NewObj(), Tcl_NewObj(), Tcl_NewObj()};
    const uint64_t *sorted =
        EbSortKeys(keys, keys + ended, ended, 0, (uint64_t)scatter->worst.measure);
    Tcl_Obj *measure = NULL;
    for (size_t i = 0; i < ended; i++) {
        measure = i > 0 && sorted[i] == sorted[i - 1] ? measure : EbNewUnsigned(sorted[i]);
        Tcl_ListObjAppendElement(NULL, lists[0], measure);
    }
    AppendDot(lists[1], Draw(scatter, scatter->worst, true));
    Tcl_ListObjAppendElement(NULL, lists[1], EbNewTime(scatter->worst.start));
    for (size_t i = 0; i < (scatter->width + 1) * (scatter->height / SQUARE + 1); i++) {
        if (scatter->squares[i].isDrawn) {
            AppendDot(lists[2], scatter->squares[i]);
        }
    }
    return Tcl_NewListObj(EB_COUNT_OF(lists), lists);
}

/*
 * Returns three lists: the measures in nanoseconds, ascending; the x, rise and start of the worst;
 * and the x and rise of each dot.
 */
int
EbScatterCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbPackage *package = clientData;
    EbEngine *engine = &package->engine;
    Scatter scatter = {.worst = {INT64_MAX, 0}};
    if (objc != 5) {
        Tcl_WrongNumArgs(interp, 1, objv, "points width height length");
        return TCL_ERROR;
    }
    if (!EbGetUnsigned(package, objv[2], &scatter.width) ||
        !EbGetUnsigned(package, objv[3], &scatter.height) ||
        !EbGetUnsigned(package, objv[4], &scatter.length)) {
        return EbTclError(package);
    }
    if (scatter.width > MOST_PIXELS || scatter.height > MOST_PIXELS) {
        EbSetError(engine, EB_ERROR_LIMIT, "picture", NULL, "the plot would be too large");
        return EbTclError(package);
    }
    Tcl_Size size = 0;
    const void *bytes = Tcl_GetByteArrayFromObj(objv[1], &size);
    const size_t count = (size_t)size / sizeof(EbPoint);
    uint64_t *keys = EbAllocate(engine, 2 * count, sizeof *keys);
    scatter.squares =
        EbAllocateZeroed(engine, (scatter.width + 1) * (scatter.height / SQUARE + 1), sizeof(Dot));
    Tcl_Obj *result = keys && scatter.squares ? NewScatter(&scatter, bytes, count, keys) : NULL;
    EbFree(engine, scatter.squares);
    EbFree(engine, keys);
    return EbReturn(package, result);
}

#include "tcl/timeline/painter.h"

#include "store/lookup.h"
#include "tcl/namescmd.h"

#include <stdio.h>

#include "timeline/font.h"

enum { MAX_PIXELS = 1 << 27, FAR = 1 << 30 };

bool
EbGetWithin(const EbCall *call, Tcl_Obj *word, int64_t least, int64_t most, int64_t *number)
{
    Tcl_WideInt wide;
    if (Tcl_GetWideIntFromObj(call->interp, word, &wide) != TCL_OK) {
        return false;
    }
    *number = wide;
    if (wide < least || wide > most) {
        EbSetError(call->base->engine, EB_ERROR_VALUE, "number", NULL,
                   "expected a number from %lld to %lld but got %lld", (long long)least,
                   (long long)most, (long long)wide);
        EbTclError(call->package);
        return false;
    }
    return true;
}

bool
EbGetContext(const EbCall *call, Tcl_Obj *word, uint32_t *context)
{
    *context = EbFindOneContext(call->base, EbGetText(call->package, word));
    if (*context == EB_NONE) {
        EbTclError(call->package);
    }
    return *context != EB_NONE;
}

static int
OneName(const EbCall *call)
{
    uint32_t context;
    return EbGetContext(call, call->objv[0], &context)
               ? EbReturn(call->package, EbContextNameObj(call->handle, context))
               : TCL_ERROR;
}

static bool
GetInteger(const EbCall *call, Tcl_Obj *word, int least, int most, int *number)
{
    int64_t wide = 0;
    const bool isGood = EbGetWithin(call, word, least, most, &wide);
    *number = (int)wide;
    return isGood;
}

bool
EbGetColor(const EbCall *call, Tcl_Obj *word, EbColor *color)
{
    int number;
    const bool isGood = GetInteger(call, word, 0, 0xffffff, &number);
    *color = (EbColor)number;
    return isGood;
}

bool
EbGetElements(const EbCall *call, Tcl_Obj *list, Tcl_Size expected, Tcl_Obj ***elements)
{
    Tcl_Size count;
    if (Tcl_ListObjGetElements(call->interp, list, &count, elements) != TCL_OK) {
        return false;
    }
    if (count != expected) {
        Tcl_SetObjResult(call->interp, Tcl_ObjPrintf("expected a list of %d", (int)expected));
    }
    return count == expected;
}

bool
EbGetBox(const EbCall *call, int reach, EbBox *box)
{
    Tcl_Obj **sides;
    return EbGetElements(call, call->objv[0], 4, &sides) &&
           GetInteger(call, sides[0], -reach, reach, &box->left) &&
           GetInteger(call, sides[1], -reach, reach, &box->top) &&
           GetInteger(call, sides[2], -reach, reach, &box->right) &&
           GetInteger(call, sides[3], -reach, reach, &box->bottom);
}

bool
EbGetArea(const EbCall *call, EbBox *box)
{
    if (!EbGetBox(call, EB_MAX_SIDE, box)) {
        return false;
    }
    box->right = EbGreater(box->right, box->left + 1);
    return true;
}

static bool
GetPoint(const EbCall *call, int *x, int *y)
{
    return GetInteger(call, call->objv[0], -FAR, FAR, x) &&
           GetInteger(call, call->objv[1], -FAR, FAR, y);
}

static bool
GetColors(const EbCall *call, Tcl_Obj *list, Tcl_Size count, EbColor *colors)
{
    Tcl_Obj **words;
    bool isGood = EbGetElements(call, list, count, &words);
    for (Tcl_Size i = 0; isGood && i < count; i++) {
        isGood = EbGetColor(call, words[i], &colors[i]);
    }
    return isGood;
}

static int
Style(const EbCall *call)
{
    EbStyle *style = &EbPlotOf(call)->style;
    int percent;
    if (!GetInteger(call, call->objv[0], 100, 100 * EB_MAX_SCALE, &percent) ||
        !EbGetColor(call, call->objv[1], &style->paper) ||
        !EbGetColor(call, call->objv[2], &style->link) ||
        !EbGetColor(call, call->objv[3], &style->arrow) ||
        !EbGetColor(call, call->objv[4], &style->path) ||
        !GetColors(call, call->objv[5], EB_SHOWN_NOTHING, style->stateColors) ||
        !GetColors(call, call->objv[6], EB_SHAPE_COUNT, style->markers) ||
        !GetColors(call, call->objv[7], EB_HUE_COUNT, style->hues)) {
        return TCL_ERROR;
    }
    EbSetScale(style, percent / 100.0);
    return TCL_OK;
}

static bool
AssignShapes(const EbCall *call)
{
    EbPainter *painter = call->clientData;
    painter->plot.shapes.count = 0;
    for (size_t i = 0; i < call->base->types.count; i++) {
        Tcl_Obj *name = EbNewString(call->package, call->base->types.items[i]->className);
        Tcl_Obj *own = NULL;
        int shape = EB_SHAPE_RING;
        Tcl_DictObjGet(NULL, painter->shapes, name, &own);
        EbDiscard(name);
        if (own && !GetInteger(call, own, 0, EB_SHAPE_COUNT - 1, &shape)) {
            return EbHostFailed(call->package);
        }
        if (!EB_PUSH(call->base->engine, &painter->plot.shapes, (EbShape)shape)) {
            return false;
        }
    }
    EbLendShapes(&painter->plot);
    return true;
}

/*
 * Hides these classes' markers. Returns a dict of the shapes of all classes, hidden or not.
 */
static int
Hide(const EbCall *call)
{
    EbPlot *plot = EbPlotOf(call);
    if (!AssignShapes(call)) {
        return EbTclError(call->package);
    }
    Tcl_Obj *classes = Tcl_NewDictObj();
    plot->isTypeHidden.count = 0;
    for (size_t i = 0; i < call->base->types.count; i++) {
        const EbType *type = call->base->types.items[i];
        bool isHidden = false;
        for (int j = 0; j < call->objc; j++) {
            isHidden |= strcmp(EbGetText(call->package, call->objv[j]), type->className) == 0;
        }
        if (!EB_PUSH(call->base->engine, &plot->isTypeHidden, isHidden)) {
            EbDiscard(classes);
            return EbTclError(call->package);
        }
        if (type->isSearchable) {
            Tcl_Obj *name = EbNewString(call->package, type->className);
            Tcl_IncrRefCount(name);
            Tcl_DictObjPut(NULL, classes, name, EbNewUnsigned(plot->shapes.items[i]));
            Tcl_DecrRefCount(name);
        }
    }
    return EbReturn(call->package, classes);
}

static void
DropPicture(EbPainter *painter)
{
    if (painter->picture) {
        Tcl_DecrRefCount(painter->picture);
    }
    painter->picture = NULL;
    painter->plot.raster = (EbRaster){0};
}

static int
Begin(const EbCall *call)
{
    EbPainter *painter = call->clientData;
    int width;
    int height;
    EbColor color;
    if (!GetInteger(call, call->objv[0], 1, EB_MAX_SIDE, &width) ||
        !GetInteger(call, call->objv[1], 1, EbLesser(EB_MAX_SIDE, MAX_PIXELS / width), &height) ||
        !EbGetColor(call, call->objv[2], &color)) {
        return TCL_ERROR;
    }
    char header[32];
    const int length = snprintf(header, sizeof header, "P6 %d %d 255\n", width, height);
    DropPicture(painter);
    painter->picture = Tcl_NewObj();
    Tcl_IncrRefCount(painter->picture);
    uint8_t *bytes =
        Tcl_SetByteArrayLength(painter->picture, length + width * height * EB_PIXEL_SIZE);
    memcpy(bytes, header, (size_t)length);
    painter->plot.raster = (EbRaster){bytes + length, width, height, {0, 0, width, height}};
    EbFill(&painter->plot.raster, painter->plot.raster.clip, color);
    return TCL_OK;
}

/* Hands the picture over, as a PPM file. */
static int
Finish(const EbCall *call)
{
    EbPainter *painter = call->clientData;
    if (painter->picture) {
        Tcl_SetObjResult(call->interp, painter->picture);
    }
    DropPicture(painter);
    return TCL_OK;
}

/* Confines what is drawn next to a box. */
static int
Clip(const EbCall *call)
{
    EbRaster *raster = &EbPlotOf(call)->raster;
    EbBox box;
    if (!EbGetBox(call, FAR, &box)) {
        return TCL_ERROR;
    }
    raster->clip = EbOverlap(box, (EbBox){0, 0, raster->width, raster->height});
    return TCL_OK;
}

static int
Fill(const EbCall *call)
{
    EbBox box;
    EbColor color;
    int opacity = EB_OPAQUE;
    if (!EbGetBox(call, FAR, &box) || !EbGetColor(call, call->objv[1], &color) ||
        (call->objc > 2 && !GetInteger(call, call->objv[2], 0, EB_OPAQUE, &opacity))) {
        return TCL_ERROR;
    }
    if (opacity == EB_OPAQUE) {
        EbFill(&EbPlotOf(call)->raster, box, color);
    } else {
        EbTint(&EbPlotOf(call)->raster, box, color, opacity);
    }
    return TCL_OK;
}

/* Returns the labels, as a flat list of boxes and texts. */
static int
Plot(const EbCall *call)
{
    EbPlot *plot = EbPlotOf(call);
    EbBox area;
    int scroll;
    EbTime from;
    EbTime to;
    if (!EbGetArea(call, &area) || !GetInteger(call, call->objv[1], 0, FAR, &scroll) ||
        !EbGetWithin(call, call->objv[2], 0, INT64_MAX - 1, &from) ||
        !EbGetWithin(call, call->objv[3], from + 1, INT64_MAX, &to) ||
        EbOutcome(call, EbPlotDraw(plot, area, scroll, from, to)) != TCL_OK) {
        return TCL_ERROR;
    }
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; i < plot->labels.count; i++) {
        const EbLabel *label = &plot->labels.items[i];
        Tcl_Obj *sides[] = {Tcl_NewIntObj(label->box.left), Tcl_NewIntObj(label->box.top),
                            Tcl_NewIntObj(label->box.right), Tcl_NewIntObj(label->box.bottom)};
        Tcl_ListObjAppendElement(NULL, list, Tcl_NewListObj(4, sides));
        Tcl_ListObjAppendElement(NULL, list, EbNewString(call->package, label->text));
    }
    return EbReturn(call->package, list);
}

/* After `plot`, draws the markers of these events, whether there is room or not. */
static int
Markers(const EbCall *call)
{
    const EbPlot *plot = EbPlotOf(call);
    for (int i = 0; i < call->objc && plot->strip.width > 0; i++) {
        int64_t row;
        if (!EbGetWithin(call, call->objv[i], 0, (int64_t)EbBaseCount(call->base) - 1, &row)) {
            return TCL_ERROR;
        }
        EbDrawMarker(plot, (EbRow)row);
    }
    return TCL_OK;
}

static int
Overview(const EbCall *call)
{
    EbBox box;
    return EbGetArea(call, &box) ? EbOutcome(call, EbDrawOverview(EbPlotOf(call), box)) : TCL_ERROR;
}

static int
StateSample(const EbCall *call)
{
    const EbPlot *plot = EbPlotOf(call);
    EbBox box;
    if (!EbGetBox(call, EB_MAX_SIDE, &box)) {
        return TCL_ERROR;
    }
    EbShownState shown = 0;
    while (shown < EB_SHOWN_NOTHING &&
           strcmp(EbShownStateName(shown), Tcl_GetString(call->objv[1])) != 0) {
        shown++;
    }
    EbDrawState(&plot->raster, &plot->style, shown, box);
    return TCL_OK;
}

static int
Shape(const EbCall *call)
{
    const EbPlot *plot = EbPlotOf(call);
    int x;
    int y;
    int shape;
    if (!GetPoint(call, &x, &y) ||
        !GetInteger(call, call->objv[2], 0, EB_SHAPE_COUNT - 1, &shape)) {
        return TCL_ERROR;
    }
    EbDrawShape(&plot->raster, &plot->style, (EbShape)shape, x, y, plot->style.markers[shape]);
    return TCL_OK;
}

static int
Measure(const EbCall *call)
{
    const char *text = EbGetText(call->package, call->objv[0]);
    return EbReturnInteger(call, EbTextWidth(text, EbPlotOf(call)->style.scale));
}

static int
Text(const EbCall *call)
{
    const EbPlot *plot = EbPlotOf(call);
    int x;
    int y;
    EbColor color;
    if (!GetPoint(call, &x, &y) || !EbGetColor(call, call->objv[2], &color)) {
        return TCL_ERROR;
    }
    EbDrawText(&plot->raster, EbGetText(call->package, call->objv[3]), plot->style.scale, x, y,
               color);
    return TCL_OK;
}

static int
PainterCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    static const EbSubcommand subcommands[] = {
        {"active", EbPainterActive, 3, 3, "context from to"},
        {"begin", Begin, 3, 3, "width height color"},
        {"call", EbPainterCall, 4, 4, "context y from to"},
        {"callRows", EbPainterCallRows, 0, 0, NULL},
        {"chart", EbPainterChart, 9, 9, "box series from to low high slice ink missInk"},
        {"clip", Clip, 1, 1, "box"},
        {"contexts", EbPainterContexts, 0, 0, NULL},
        {"event", EbPainterEvent, 1, 1, "seq"},
        {"extent", EbPainterExtent, 0, 0, NULL},
        {"extremes", EbPainterExtremes, 3, 3, "series from to"},
        {"fill", Fill, 2, 3, "box color ?opacity?"},
        {"finish", Finish, 0, 0, NULL},
        {"groups", EbPainterGroups, 1, 1, "groups"},
        {"hide", Hide, 0, EB_ANY_NUMBER, "?class ...?"},
        {"indexGroups", EbPainterIndexGroups, 1, 1, "most"},
        {"latest", EbPainterLatest, 2, 2, "context time"},
        {"load", EbPainterLoad, 3, 4, "series from to ?slice?"},
        {"look", StateSample, 2, 2, "box look"},
        {"measure", Measure, 1, 1, "text"},
        {"name", OneName, 1, 1, "context"},
        {"names", EbNamesSubcommand, 0, EB_ANY_NUMBER, "?-context list?"},
        {"nearest", EbPainterNearest, 3, 3, "context time reach"},
        {"nearestPoint", EbPainterNearestPoint, 4, 4, "series from to value"},
        {"overview", Overview, 1, 1, "box"},
        {"path", EbPainterPath, 1, 1, "steps"},
        {"pathSample", EbPainterPathSample, 3, 3, "box isEarly isUnknown"},
        {"plot", Plot, 4, 4, "box scroll from to"},
        {"rows", EbPainterRows, 1, 1, "rows"},
        {"runner", EbPainterRunner, 2, 2, "cpu time"},
        {"seriesAt", EbPainterSeriesAt, 3, 3, "series from to"},
        {"shape", Shape, 3, 3, "x y shape"},
        {"signs", Markers, 0, EB_ANY_NUMBER, "?seq ...?"},
        {"step", EbPainterStep, 2, 3, "seq direction ?context?"},
        {"style", Style, 8, 8, "percent paper link arrow path looks signs hues"},
        {"text", Text, 4, 4, "left middle color text"},
        {NULL, NULL, 0, 0, NULL},
    };
    (void)interp;
    const EbPainter *painter = clientData;
    const EbCall call = EbCallOf(painter->dependent.handle, EB_NONE, clientData, objc, objv);

    /* A progress script could draw with this painter, or delete it, in the middle of a picture. */
    EbEngine *engine = &call.package->engine;
    const EbPollHook hook = engine->poll;
    engine->poll = (EbPollHook){NULL, NULL};
    const int code = EbDispatch(subcommands, &call);
    engine->poll = hook;
    return code;
}

static void
PainterDeleted(void *clientData)
{
    EbPainter *painter = clientData;
    DropPicture(painter);
    Tcl_DecrRefCount(painter->shapes);
    EbPlotFree(&painter->plot);
    EbDetachAndFree(&painter->dependent);
}

int
EbPainterCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbPackage *package = clientData;
    if (objc != 4) {
        Tcl_WrongNumArgs(interp, 1, objv, "name base shapes");
        return TCL_ERROR;
    }
    EbHandle *handle = EbFindHandle(package, objv[2]);
    if (handle && !handle->pyramid) {
        handle->pyramid = EbPyramidCreate(handle->base);
    }
    EbPainter *painter = handle && handle->pyramid && EbCheckName(package, objv[1], NULL)
                             ? EbAllocateZeroed(&package->engine, 1, sizeof *painter)
                             : NULL;
    if (!painter) {
        return EbTclError(package);
    }
    painter->shapes = objv[3];
    Tcl_IncrRefCount(painter->shapes);
    painter->plot.base = handle->base;
    painter->plot.pyramid = handle->pyramid;
    EbSetScale(&painter->plot.style, 1);
    EbAttach(handle, &painter->dependent);
    painter->dependent.token = Tcl_CreateObjCommand(interp, Tcl_GetString(objv[1]), PainterCommand,
                                                    painter, PainterDeleted);
    return EbReturn(package, objv[1]);
}

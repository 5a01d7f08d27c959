/*
 * The painter's queries. An event is given by its `seq`, and an empty result means no event.
 */
#include "store/parts.h"
#include "tcl/timeline/painter.h"

/* How many events `nearest` searches on each side for an event that has a marker. */
enum { MARKER_REACH = 64 };

static int
ReturnRow(const EbCall *call, EbRow row)
{
    return row == EB_NONE ? TCL_OK : EbReturnInteger(call, row);
}

static bool
GetTime(const EbCall *call, int index, EbTime *time)
{
    return EbGetWithin(call, call->objv[index], 0, INT64_MAX, time);
}

static bool
GetRow(const EbCall *call, EbRow *row)
{
    int64_t number = 0;
    const bool isGood =
        EbGetWithin(call, call->objv[0], 0, (int64_t)EbBaseCount(call->base) - 1, &number);
    *row = (EbRow)number;
    return isGood;
}

/* Whether the context's own log has ended by this time, while other logs of a merge go on. */
static bool
IsPastOwnLog(const EbBase *base, uint32_t context, EbTime time)
{
    const EbTime end = EbEndFor(base, context);
    return time > end && end < EbBaseEnd(base);
}

int
EbPainterExtent(const EbCall *call)
{
    Tcl_Obj *dict = Tcl_NewDictObj();
    EbDictSet(dict, "end", Tcl_NewWideIntObj(EbBaseEnd(call->base)));
    EbDictSet(dict, "events", EbNewUnsigned(EbBaseCount(call->base)));
    EbDictSet(dict, "contexts", EbNewUnsigned(call->base->contexts.all.count));
    EbDictSet(dict, "cpus", EbNewUnsigned(call->base->info.cpus));
    EbDictSet(dict, "timed", EbNewUnsigned(call->base->info.clock == EB_CLOCK_TIMER));
    return EbReturn(call->package, dict);
}

/* A dict from each name to its kind and priority. */
int
EbPainterContexts(const EbCall *call)
{
    uint32_t *order = EbContextsInOrder(&call->base->contexts);
    Tcl_Obj *list = order ? Tcl_NewListObj(0, NULL) : NULL;
    for (size_t i = 0; list && i < call->base->contexts.all.count; i++) {
        const EbContext *context = EbContextOf(call->base, order[i]);
        list = EbListAppend(list, EbContextNameObj(call->handle, order[i]));
        if (list) {
            Tcl_Obj *facts[] = {Tcl_NewStringObj(EbContextKindName(context->kind), -1),
                                Tcl_NewWideIntObj(EbShownPriority(context))};
            list = EbListAppend(list, Tcl_NewListObj(2, facts));
        }
    }
    EbFree(call->base->engine, order);
    return EbReturn(call->package, list);
}

/* The number of a context's events in a time range, plus 1 if it starts out running or ready. */
int
EbPainterActive(const EbCall *call)
{
    uint32_t number;
    EbTime from;
    EbTime to;
    if (!EbGetContext(call, call->objv[0], &number) || !GetTime(call, 1, &from) ||
        !GetTime(call, 2, &to)) {
        return TCL_ERROR;
    }
    const EbContext *context = EbContextOf(call->base, number);
    const size_t before = EbCountUpTo(call->base, &context->rows, from);
    const bool isActive =
        before > 0 && !IsPastOwnLog(call->base, number, from) &&
        EbShownStateOf(context->kind,
                       EbStateAt(call->base, EbRowListAt(&context->rows, before - 1))) <=
            EB_SHOWN_READY;
    const size_t upToEnd = EbCountUpTo(call->base, &context->rows, to);
    return EbReturnInteger(call, (Tcl_WideInt)upToEnd - (Tcl_WideInt)before + isActive);
}

/* A context's last event at or before a time. */
int
EbPainterLatest(const EbCall *call)
{
    uint32_t context;
    EbTime time;
    if (!EbGetContext(call, call->objv[0], &context) || !GetTime(call, 1, &time)) {
        return TCL_ERROR;
    }
    const EbRowList *rows = &EbContextOf(call->base, context)->rows;
    const EbRow latest = EbRowListBefore(rows, EbRowAfter(call->base, time));
    return ReturnRow(call, IsPastOwnLog(call->base, context, time) ? EB_NONE : latest);
}

/* A context's event nearest to a time, preferring an event with a marker within `reach`. */
int
EbPainterNearest(const EbCall *call)
{
    uint32_t context;
    EbTime time;
    EbTime reach;
    if (!EbGetContext(call, call->objv[0], &context) || !GetTime(call, 1, &time) ||
        !GetTime(call, 2, &reach)) {
        return TCL_ERROR;
    }
    const EbRowList *rows = &EbContextOf(call->base, context)->rows;
    if (EbRowListCount(rows) == 0) {
        return TCL_OK;
    }
    const size_t nearest = EbNearestPlace(call->base, rows, time);
    EbRow best = EbRowListAt(rows, nearest);
    for (size_t place = nearest > MARKER_REACH ? nearest - MARKER_REACH : 0;
         place <= nearest + MARKER_REACH && place < EbRowListCount(rows); place++) {
        const EbRow row = EbRowListAt(rows, place);
        const EbTime offset = EbTimeAt(call->base, row) - time;
        const EbTime distance = offset < 0 ? -offset : offset;
        if (distance < reach && EbHasMarker(EbPlotOf(call), row)) {
            best = row;
            reach = distance;
        }
    }
    return ReturnRow(call, best);
}

/* The event at which the context that is running on a CPU at a time was switched in. */
int
EbPainterRunner(const EbCall *call)
{
    EbPyramid *pyramid = EbPlotOf(call)->pyramid;
    int64_t cpu;
    EbTime time;
    if (!EbGetWithin(call, call->objv[0], 0, (int64_t)call->base->info.cpus - 1, &cpu) ||
        !GetTime(call, 1, &time)) {
        return TCL_ERROR;
    }
    if (!EbIndexCpus(pyramid)) {
        return EbTclError(call->package);
    }
    const EbRowList *rows = &pyramid->cpus.items[cpu].switches;
    const EbRow row = EbRowListBefore(rows, EbRowAfter(call->base, time));
    const bool isRunning = row != EB_NONE && EbStateAt(call->base, row) & EB_RUNNING &&
                           !IsPastOwnLog(call->base, EbContextAt(call->base, row), time);
    return ReturnRow(call, isRunning ? row : EB_NONE);
}

int
EbPainterStep(const EbCall *call)
{
    EbRow row;
    int64_t direction;
    uint32_t context = EB_NONE;
    if (!GetRow(call, &row) || !EbGetWithin(call, call->objv[1], -1, 1, &direction) ||
        (call->objc > 2 && !EbGetContext(call, call->objv[2], &context))) {
        return TCL_ERROR;
    }
    return ReturnRow(call, EbPlotStep(EbPlotOf(call), row, direction > 0, context));
}

/* Adds the shown state at `place`, and its start and end if both are within REACH events. */
static void
DescribeState(Tcl_Obj *dict, const EbBase *base, const EbContext *context, size_t place)
{
    enum { REACH = 4096 };
    const EbRowList *rows = &context->rows;
    const EbShownState shown =
        EbShownStateOf(context->kind, EbStateAt(base, EbRowListAt(rows, place)));
    size_t first = place;
    size_t end = place + 1;
    while (first > 0 && place - first < REACH &&
           EbShownStateOf(context->kind, EbStateAt(base, EbRowListAt(rows, first - 1))) == shown) {
        first--;
    }
    while (end < EbRowListCount(rows) && end - place < REACH &&
           EbShownStateOf(context->kind, EbStateAt(base, EbRowListAt(rows, end))) == shown) {
        end++;
    }
    EbDictSet(dict, "look", Tcl_NewStringObj(EbShownStateName(shown), -1));
    if (place - first < REACH && end - place < REACH) {
        const EbTime until = end < EbRowListCount(rows) ? EbTimeAt(base, EbRowListAt(rows, end))
                                                        : EbPartEnd(base, context->part);
        EbDictSet(dict, "since", Tcl_NewWideIntObj(EbTimeAt(base, EbRowListAt(rows, first))));
        EbDictSet(dict, "until", Tcl_NewWideIntObj(until));
    }
}

/* A dict: description, ns, context, index and look, and usually since and until. */
int
EbPainterEvent(const EbCall *call)
{
    EbRow row;
    if (!GetRow(call, &row)) {
        return TCL_ERROR;
    }
    const EbEvent event = EbEventAt(call->base, row);
    const EbContext *context = EbContextOf(call->base, event.context);
    const size_t place = EbRowListSeek(&context->rows, row);
    Tcl_Obj *name = EbContextNameObj(call->handle, event.context);
    if (!name) {
        return EbTclError(call->package);
    }
    if (EbReturnDescription(call, row, 0, NULL) != TCL_OK) {
        return TCL_ERROR;
    }
    Tcl_Obj *dict = Tcl_NewDictObj();
    EbDictSet(dict, "description", Tcl_GetObjResult(call->interp));
    EbDictSet(dict, "ns", Tcl_NewWideIntObj(event.time));
    EbDictSet(dict, "context", name);
    EbDictSet(dict, "index", EbNewUnsigned(place));
    DescribeState(dict, call->base, context, place);
    return EbReturn(call->package, dict);
}

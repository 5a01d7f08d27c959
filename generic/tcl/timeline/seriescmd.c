#include "tcl/timeline/seriescmd.h"

#include "tcl/progress.h"

typedef struct Holder {
    EbDependent dependent;
    EbSeries series;
    Tcl_Obj *info;
    EbRow rowCount;        /* of the base, when the series was measured */
    Tcl_Obj *declarations; /* of the timing model at that time, or NULL */
} Holder;

Tcl_Obj *
EbNewSeriesValue(double value)
{
    return fabs(value) < 0x1p63 && value == trunc(value) ? Tcl_NewWideIntObj((Tcl_WideInt)value)
                                                         : Tcl_NewDoubleObj(value);
}

Tcl_Obj *
EbNewSeriesPoint(EbHandle *handle, const EbSeries *series, size_t index)
{
    const EbSeriesPoint *point = &series->points.items[index];
    Tcl_Obj *context =
        point->context == EB_NONE ? Tcl_NewObj() : EbContextNameObj(handle, point->context);
    if (!context) {
        return NULL;
    }
    const bool hasLength = !EbHasEvents(series) && point->length >= 0;
    const bool hasRow = EbHasEvents(series) && point->row != EB_NONE;
    Tcl_Obj *dict = Tcl_NewDictObj();
    EbDictSet(dict, "time", Tcl_NewWideIntObj(point->time));
    EbDictSet(dict, "value",
              point->flags & EB_NO_VALUE ? Tcl_NewObj() : EbNewSeriesValue(point->value));
    EbDictSet(dict, "length", hasLength ? Tcl_NewWideIntObj(point->length) : Tcl_NewObj());
    EbDictSet(dict, "context", context);
    EbDictSet(dict, "seq", hasRow ? EbNewUnsigned(point->row) : Tcl_NewObj());
    EbDictSet(dict, "isAtLeast", EbNewUnsigned((point->flags & EB_AT_LEAST) != 0));
    EbDictSet(dict, "isMiss", EbNewUnsigned((point->flags & EB_MISSED) != 0));
    return dict;
}

static int
Info(const EbCall *call)
{
    const Holder *holder = call->clientData;
    return EbReturn(call->package, holder->info);
}

static int
IsStale(const EbCall *call)
{
    const Holder *holder = call->clientData;
    return EbReturnInteger(call, holder->rowCount != EbBaseCount(call->base) ||
                                     holder->declarations != call->handle->declarations);
}

static int
Point(const EbCall *call)
{
    const Holder *holder = call->clientData;
    uint64_t index;
    const bool isGood =
        EbGetUnsigned(call->package, call->objv[0], &index) &&
        (index < holder->series.points.count || EB_FAIL(call->base->engine, EB_ERROR_VALUE, "index",
                                                        NULL, "the series has no such point"));
    return EbReturn(call->package,
                    isGood ? EbNewSeriesPoint(call->handle, &holder->series, (size_t)index) : NULL);
}

static int
HolderCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    static const EbSubcommand subcommands[] = {
        {"info", Info, 0, 0, NULL},
        {"isStale", IsStale, 0, 0, NULL},
        {"point", Point, 1, 1, "index"},
        {NULL, NULL, 0, 0, NULL},
    };
    (void)interp;
    const Holder *holder = clientData;
    const EbCall call = EbCallOf(holder->dependent.handle, EB_NONE, clientData, objc, objv);
    return EbDispatch(subcommands, &call);
}

static void
HolderDeleted(void *clientData)
{
    Holder *holder = clientData;
    EbSeriesFree(&holder->dependent.handle->package->engine, &holder->series);
    Tcl_DecrRefCount(holder->info);
    if (holder->declarations) {
        Tcl_DecrRefCount(holder->declarations);
    }
    EbDetachAndFree(&holder->dependent);
}

const EbSeries *
EbFindSeries(const EbHandle *handle, Tcl_Obj *name)
{
    EbPackage *package = handle->package;
    Tcl_CmdInfo command;
    if (Tcl_GetCommandInfo(package->interp, Tcl_GetString(name), &command) &&
        command.deleteProc == HolderDeleted) {
        const Holder *holder = command.deleteData;
        if (holder->dependent.handle == handle) {
            return &holder->series;
        }
    }
    const char *text = EbGetText(package, name);
    EbSetError(&package->engine, EB_ERROR_LOOKUP, "series", text,
               "this base has no series \"%.200s\"", text);
    return NULL;
}

Tcl_Obj *
EbNewSeriesInfo(const EbSeries *series, Tcl_Obj *title, Tcl_Obj *caveats)
{
    static const char *const kinds[] = {"duration", "percent", "count", "bytes", "number"};
    static const char *const shapes[] = {"stems", "dots", "steps", "shares"};
    Tcl_Obj *info = Tcl_NewDictObj();
    EbDictSet(info, "title", title);
    EbDictSet(info, "kind", Tcl_NewStringObj(kinds[series->kind], -1));
    EbDictSet(info, "shape", Tcl_NewStringObj(shapes[series->shape], -1));
    EbDictSet(info, "limit", series->hasLimit ? EbNewSeriesValue(series->limit) : Tcl_NewObj());
    EbDictSet(info, "count", EbNewUnsigned(series->points.count));
    EbDictSet(info, "from", Tcl_NewWideIntObj(series->from));
    EbDictSet(info, "to", Tcl_NewWideIntObj(series->to));
    EbDictSet(info, "caveats", caveats);
    return info;
}

/* Scripts may run while the series is measured, so the base and the name are checked afterwards. */
static bool
Create(const EbCall *call, Tcl_Obj *name, Tcl_Obj *spec)
{
    EbEngine *engine = call->base->engine;
    EbHandle *handle = call->handle;
    Holder *holder = EbAllocateZeroed(engine, 1, sizeof *holder);
    if (!holder) {
        return false;
    }
    EbAttach(handle, &holder->dependent);
    holder->rowCount = EbBaseCount(call->base);
    if ((holder->declarations = handle->declarations)) {
        Tcl_IncrRefCount(holder->declarations);
    }
    Tcl_Obj *title;
    Tcl_Obj *caveats;
    const bool isMeasured = EbMeasureSpec(call, spec, &holder->series, &title, &caveats);
    holder->info = isMeasured ? EbNewSeriesInfo(&holder->series, title, caveats) : Tcl_NewObj();
    Tcl_IncrRefCount(holder->info);
    if (!isMeasured || !EbCheckName(call->package, name, NULL) ||
        (!handle->token &&
         !EB_FAIL(engine, EB_ERROR_LOOKUP, "base", "", "the event base has been destroyed"))) {
        HolderDeleted(holder);
        return false;
    }
    holder->dependent.token = Tcl_CreateObjCommand(call->interp, Tcl_GetString(name), HolderCommand,
                                                   holder, HolderDeleted);
    return true;
}

int
EbSeriesCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    if (objc != 4) {
        Tcl_WrongNumArgs(interp, 1, objv, "name base spec");
        return TCL_ERROR;
    }
    EbHandle *handle = EbFindHandle(package, objv[2]);
    if (!handle) {
        return EbTclError(package);
    }
    const EbCall call = EbCallOf(handle, EB_NONE, NULL, objc, objv);
    Tcl_Obj *name = EbQualify(interp, objv[1]);
    Tcl_IncrRefCount(name);
    EbProgress progress;
    EbBeginQuestion(&progress, package, handle, NULL, "analysis");
    const bool isGood = Create(&call, name, objv[3]);
    EbEndProgress(&progress);
    const int status = EbReturn(package, isGood ? name : NULL);
    Tcl_DecrRefCount(name);
    return status;
}

/*
 * The queries that give fields of events: select, foreach, and a cursor's get.
 */
#include "query/scan.h"
#include "tcl/queries.h"

enum { MOST_VALUES = 100000000 };

/* On the heap, with a reference to the handle, as a loop's body may yield or destroy the base. */
typedef struct Selection {
    EbHandle *handle;
    EbWords names;
    EbField *fields;
    EbQuery query;
    EbWalk walk;
    Tcl_Obj *body;
} Selection;

static Tcl_Obj *
NewParameters(EbHandle *handle, EbRow row)
{
    const EbType *type = EbTypeAt(handle->base, row);
    const uint64_t locator = EbColumnAt(&handle->base->columns, EB_COLUMN_LOCATOR, row);
    Tcl_Obj *dict = Tcl_NewListObj(0, NULL);
    for (uint32_t i = 0; dict && i < type->parameterCount; i++) {
        const EbValue value = EbParameterValue(type, locator, i);
        Tcl_ListObjAppendElement(NULL, dict,
                                 EbNewString(handle->package, type->parameters[i].name));
        dict = EbListAppend(dict, EbNewValue(handle->package, &value));
    }
    return dict;
}

/* The result may be a cached, shared object. */
static Tcl_Obj *
FieldObj(EbHandle *handle, const EbField *field, EbRow row)
{
    const EbBase *base = handle->base;
    switch (field->kind) {
    case EB_FIELD_NAME:
        return EbTypeNameObj(handle, (uint32_t)EbColumnAt(&base->columns, EB_COLUMN_TYPE, row));
    case EB_FIELD_CONTEXT:
        return EbContextNameObj(handle, EbContextAt(base, row));
    case EB_FIELD_STATE:
        return EbStateObj(handle->package, EbStateAt(base, row));
    case EB_FIELD_PARAMS:
        return NewParameters(handle, row);
    default: {
        const EbValue value = EbFieldAt(field, row);
        return value.kind == EB_VALUE_EMPTY ? Tcl_NewObj() : EbNewValue(handle->package, &value);
    }
    }
}

int
EbReturnField(const EbCall *call, EbRow row)
{
    EbField field;
    Tcl_Obj *value = NULL;
    if (EbFieldInit(&field, call->base, EbGetText(call->package, call->objv[0]))) {
        value = row == EB_NONE ? Tcl_NewObj() : FieldObj(call->handle, &field, row);
    }
    EbFieldFree(&field);
    return EbReturn(call->package, value);
}

static void
FreeSelection(Selection *selection)
{
    EbHandle *handle = selection->handle;
    EbScanEnd(&selection->walk.scan);
    EbFilterFree(&selection->query.filter);
    for (size_t i = 0; selection->fields && i < selection->names.count; i++) {
        EbFieldFree(&selection->fields[i]);
    }
    EbFree(handle->base->engine, selection->fields);
    EbWordsFree(handle->package, &selection->names);
    EbFree(handle->base->engine, selection);
    EbHandleRelease(handle);
}

static bool
GetFields(const EbCall *call, Selection *selection)
{
    const EbWords *names = &selection->names;
    if (!EbGetFieldNames(call->package, call->objv[0], &selection->names)) {
        return false;
    }
    selection->fields = EbAllocateZeroed(call->base->engine, names->count, sizeof(EbField));
    bool isGood = selection->fields != NULL;
    for (size_t i = 0; isGood && i < names->count; i++) {
        isGood = EbFieldInit(&selection->fields[i], call->base, names->texts[i]);
    }
    return isGood;
}

/* The first argument has the fields, and `optionCount` more have the options. */
static Selection *
NewSelection(const EbCall *call, int optionCount, unsigned extras)
{
    Selection *selection = EbAllocateZeroed(call->base->engine, 1, sizeof *selection);
    if (!selection) {
        return NULL;
    }
    selection->handle = call->handle;
    call->handle->references++;
    if (GetFields(call, selection) &&
        EbGetQuery(call, optionCount, call->objv + 1, extras, &selection->query)) {
        return selection;
    }
    FreeSelection(selection);
    return NULL;
}

static EbRow
NextRow(Selection *selection)
{
    return selection->query.limit-- > 0 ? EbWalkNext(&selection->walk) : EB_NONE;
}

static bool
CheckSize(Selection *selection)
{
    const uint64_t most = MOST_VALUES / selection->names.count;
    const EbScan *scan = &selection->walk.scan;
    uint64_t count = 0;
    if (selection->query.limit > most && scan->end - scan->next > most &&
        !EbCountEvents(&selection->query.filter, &count)) {
        return false;
    }
    return count <= most ||
           EB_FAIL(selection->handle->base->engine, EB_ERROR_LIMIT, "result", NULL,
                   "the result has more than %d values: use a filter, -limit, or foreach",
                   MOST_VALUES);
}

int
EbSelectSubcommand(const EbCall *call)
{
    Selection *selection =
        NewSelection(call, call->objc - 1, 1U << EB_QUERY_LIMIT | 1U << EB_QUERY_PROGRESS);
    if (!selection) {
        return EbTclError(call->package);
    }
    EbProgress progress;
    EbQuery *query = &selection->query;
    EbBeginQuestion(&progress, call->package, call->handle, query->values[EB_QUERY_PROGRESS],
                    "query");
    Tcl_Obj *list = EbWalkBegin(&selection->walk, &query->filter) && CheckSize(selection)
                        ? Tcl_NewListObj(0, NULL)
                        : NULL;
    for (EbRow row = NextRow(selection); list && row != EB_NONE; row = NextRow(selection)) {
        for (size_t i = 0; list && i < selection->names.count; i++) {
            list = EbListAppend(list, FieldObj(call->handle, &selection->fields[i], row));
        }
    }
    if (selection->walk.scan.hasFailed) {
        EbDiscard(list);
        list = NULL;
    }
    FreeSelection(selection);
    EbEndProgress(&progress);
    return EbReturn(call->package, list);
}

static int
SetVariables(Selection *selection, EbRow row)
{
    EbPackage *package = selection->handle->package;
    for (size_t i = 0; i < selection->names.count; i++) {
        Tcl_Obj *value = FieldObj(selection->handle, &selection->fields[i], row);
        if (!value) {
            return EbTclError(package);
        }
        if (!Tcl_ObjSetVar2(package->interp, selection->names.objects[i], NULL, value,
                            TCL_LEAVE_ERR_MSG)) {
            return TCL_ERROR;
        }
    }
    return TCL_OK;
}

/* The NRE callback of `foreach`: handles the body's return code, and starts the next iteration. */
static int
Loop(void *data[], Tcl_Interp *interp, int code)
{
    Selection *selection = data[0];
    if (code == TCL_ERROR) {
        Tcl_AppendObjToErrorInfo(
            interp, Tcl_ObjPrintf("\n    (\"foreach\" body line %d)", Tcl_GetErrorLine(interp)));
    } else if (code == TCL_OK || code == TCL_CONTINUE) {
        EbPin(selection->handle);
        const EbRow row = NextRow(selection);
        EbUnpin(selection->handle);
        code = row != EB_NONE                   ? SetVariables(selection, row)
               : selection->walk.scan.hasFailed ? EbTclError(selection->handle->package)
                                                : TCL_BREAK;
        if (code == TCL_OK) {
            Tcl_NRAddCallback(interp, Loop, selection, NULL, NULL, NULL);
            return Tcl_NREvalObj(interp, selection->body, 0);
        }
    }
    if (code == TCL_BREAK) {
        Tcl_ResetResult(interp);
        code = TCL_OK;
    }
    Tcl_DecrRefCount(selection->body);
    FreeSelection(selection);
    return code;
}

int
EbForeachSubcommand(const EbCall *call)
{
    Selection *selection = NewSelection(call, call->objc - 2, 1U << EB_QUERY_LIMIT);
    if (!selection) {
        return EbTclError(call->package);
    }

    /* A failure here sets the scan's `hasFailed`, which Loop reports. */
    EbPin(call->handle);
    EbWalkBegin(&selection->walk, &selection->query.filter);
    EbUnpin(call->handle);
    selection->body = call->objv[call->objc - 1];
    Tcl_IncrRefCount(selection->body);
    void *data[] = {selection};
    return Loop(data, call->interp, TCL_OK);
}

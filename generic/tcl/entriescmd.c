/*
 * eventbase::Entries, which gives `eventbase ktrace` a log's function entries, a batch at a time.
 */
#include "index/callindex.h"
#include "query/scan.h"
#include "tcl/options.h"

typedef struct Entry {
    EbPackage *package;
    const EbCallIndex *index;
    EbBase *base;
    EbRow row;
    EbEvent event;
} Entry;

typedef struct Field Field;

struct Field {
    const char *name;
    Tcl_Obj *(*get)(const Entry *entry, const Field *field);
    const char *parameters[2]; /* the parameter's name, and an alternative name */
};

static uint32_t
FindEither(const EbType *type, const Field *field)
{
    const uint32_t first = EbFindParameter(type, field->parameters[0]);
    return first != EB_NONE || !field->parameters[1] ? first
                                                     : EbFindParameter(type, field->parameters[1]);
}

/* As an unsigned number, which is what a register holds. */
static Tcl_Obj *
NumberAt(const EbBase *base, EbEvent event, const Field *field)
{
    const EbType *type = base->types.items[event.type];
    const uint32_t parameter = FindEither(type, field);
    if (parameter == EB_NONE) {
        return Tcl_NewObj();
    }
    const EbValue value = EbParameterValue(type, event.locator, parameter);
    return EbIsInteger(&value) ? EbNewUnsigned(value.natural) : Tcl_NewObj();
}

static Tcl_Obj *
Number(const Entry *entry, const Field *field)
{
    return NumberAt(entry->base, entry->event, field);
}

static Tcl_Obj *
Result(const Entry *entry, const Field *field)
{
    const EbRow exit = entry->index->exits[entry->row];
    return exit == EB_NONE ? Tcl_NewObj()
                           : NumberAt(entry->base, EbEventAt(entry->base, exit), field);
}

/* Empty for a number with no name. */
static Tcl_Obj *
Symbol(const Entry *entry, const Field *field)
{
    const uint32_t parameter = FindEither(entry->base->types.items[entry->event.type], field);
    EbBuffer *text = &entry->package->text;
    EbBufferClear(text);
    if (parameter != EB_NONE) {
        EbAppendSymbolic(text, entry->base, &entry->event, parameter);
    }
    return EbNewBufferText(entry->package, text);
}

static Tcl_Obj *
NameOrAddress(const Entry *entry, uint32_t parameter)
{
    EbBuffer *text = &entry->package->text;
    EbBufferClear(text);
    if (parameter != EB_NONE) {
        EbAppendNameOrAddress(text, entry->base, &entry->event, parameter);
    }
    return EbNewBufferText(entry->package, text);
}

static Tcl_Obj *
Function(const Entry *entry, const Field *field)
{
    (void)field;
    return NameOrAddress(entry, entry->base->types.items[entry->event.type]->role.function);
}

static Tcl_Obj *
Caller(const Entry *entry, const Field *field)
{
    (void)field;
    return NameOrAddress(entry, entry->base->types.items[entry->event.type]->role.caller);
}

static Tcl_Obj *
Id(const Entry *entry, const Field *field)
{
    const EbContext *context = EbContextOf(entry->base, entry->event.context);
    const bool isProcess = strcmp(field->name, "pid") == 0 && context->process != 0;
    if (FindEither(entry->base->types.items[entry->event.type], field) != EB_NONE) {
        return Number(entry, field);
    }
    return isProcess                                    ? EbNewUnsigned(context->process)
           : context->hasId && context->kind == EB_TASK ? EbNewUnsigned(context->id)
                                                        : Tcl_NewObj();
}

static Tcl_Obj *
Sequence(const Entry *entry, const Field *field)
{
    (void)field;
    return EbNewUnsigned(entry->row);
}

static Tcl_Obj *
Time(const Entry *entry, const Field *field)
{
    (void)field;
    return Tcl_NewWideIntObj(entry->event.time);
}

static Tcl_Obj *
Duration(const Entry *entry, const Field *field)
{
    (void)field;
    const EbRow exit = entry->index->exits[entry->row];
    return exit == EB_NONE ? Tcl_NewObj()
                           : Tcl_NewWideIntObj(EbTimeAt(entry->base, exit) - entry->event.time);
}

static const Field fields[] = {
    {"seq", Sequence, {NULL}},      {"ns", Time, {NULL}},       {"duration", Duration, {NULL}},
    {"function", Function, {NULL}}, {"caller", Caller, {NULL}}, {"pid", Id, {"pid", "vpid"}},
    {"tid", Id, {"tid", "vtid"}},   {"psr", Number, {"psr"}},   {"tpr", Number, {"tpr"}},
    {"arg0", Number, {"arg0"}},     {"arg1", Number, {"arg1"}}, {"arg2", Number, {"arg2"}},
    {"arg3", Number, {"arg3"}},     {"sym0", Symbol, {"arg0"}}, {"sym1", Symbol, {"arg1"}},
    {"sym2", Symbol, {"arg2"}},     {"sym3", Symbol, {"arg3"}}, {"retval", Result, {"retval"}},
    {NULL, NULL, {NULL}},
};

static bool
CanFill(const EbType *type, const Field *field)
{
    const bool isOfExit = field->get == Result || field->get == Duration;
    return (isOfExit ? type->role.operation == EB_FUNCTION_EXIT : EbIsEntry(type)) &&
           (field->get != Caller || type->role.caller != EB_NONE) &&
           (!field->parameters[0] || field->get == Id || FindEither(type, field) != EB_NONE);
}

static Tcl_Obj *
FillableFields(const EbBase *base)
{
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (const Field *field = fields; field->name; field++) {
        for (size_t i = 0; i < base->types.count; i++) {
            if (CanFill(base->types.items[i], field)) {
                Tcl_ListObjAppendElement(NULL, list, Tcl_NewStringObj(field->name, -1));
                break;
            }
        }
    }
    return list;
}

static Tcl_Obj *
AppendEntry(Tcl_Obj *list, const Entry *entry, const EbWords *names)
{
    for (size_t i = 0; list && i < names->count; i++) {
        int index;
        if (Tcl_GetIndexFromObjStruct(entry->package->interp, names->objects[i], fields,
                                      sizeof *fields, "field", TCL_EXACT, &index) != TCL_OK) {
            EbHostFailed(entry->package);
            return EbListAppend(list, NULL);
        }
        list = EbListAppend(list, fields[index].get(entry, &fields[index]));
    }
    return list;
}

/* A batch ends where the time changes, so that the next can start from a time. */
static Tcl_Obj *
NewBatch(const EbCall *call, const EbWords *names, EbQuery *query)
{
    Entry entry = {call->package, EbIndexCalls(call->base), call->base, 0, {0}};
    EbWalk walk = {0};
    Tcl_Obj *list = entry.index && EbFilterOperations(&query->filter, 1U << EB_FUNCTION_ENTRY) &&
                            EbWalkBegin(&walk, &query->filter)
                        ? Tcl_NewListObj(0, NULL)
                        : NULL;
    for (uint64_t count = 0; list && (entry.row = EbWalkNext(&walk)) != EB_NONE; count++) {
        if (count >= query->limit && EbTimeAt(call->base, entry.row) > entry.event.time) {
            break;
        }
        entry.event = EbEventAt(call->base, entry.row);
        list = AppendEntry(list, &entry, names);
    }
    return EbScanEnd(&walk.scan) || !list ? list : EbListAppend(list, NULL);
}

/* Given only a base, returns the names of the fields that its log can supply. */
int
EbEntriesCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbPackage *package = clientData;
    if (objc < 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "base ?fields? ?filter? ?-limit n?");
        return TCL_ERROR;
    }
    EbHandle *handle = EbFindHandle(package, objv[1]);
    if (!handle || !EbRequireCalls(handle->base, NULL, "ktrace")) {
        return EbTclError(package);
    }
    if (objc == 2) {
        return EbReturn(package, FillableFields(handle->base));
    }
    const EbCall call = EbCallOf(handle, EB_NONE, handle, objc, objv);
    EbWords names = {0};
    EbQuery query = {0};
    EbPin(handle);
    Tcl_Obj *batch = EbGetWords(package, objv[2], &names) &&
                             EbGetQuery(&call, objc - 3, objv + 3, 1U << EB_QUERY_LIMIT, &query)
                         ? NewBatch(&call, &names, &query)
                         : NULL;
    EbFilterFree(&query.filter);
    EbWordsFree(package, &names);
    EbUnpin(handle);
    return EbReturn(package, batch);
}

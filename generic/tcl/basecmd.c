/*
 * The command of a base, such as eb.
 */
#include <stdlib.h>

#include "store/parts.h"
#include "tcl/namescmd.h"
#include "tcl/queries.h"
#include "tcl/sql/commands.h"

int
EbForward(const EbCall *call, const char *procedure, int first)
{
    Tcl_Obj *words[] = {Tcl_NewStringObj(procedure, -1), Tcl_NewObj()};
    if (call->handle->token) {
        Tcl_GetCommandFullName(call->interp, call->handle->token, words[1]);
    }
    Tcl_Obj *command = Tcl_NewListObj(2, words);
    Tcl_ListObjReplace(NULL, command, 2, 0, call->objc - first, call->objv + first);
    return Tcl_NREvalObj(call->interp, command, 0);
}

/* A check asks several questions, which must all be about the same log. */
static int
EndCheck(void *data[], Tcl_Interp *interp, int code)
{
    EbHandle *handle = data[0];
    if (!handle->token) {
        Tcl_ResetResult(interp);
        Tcl_SetObjResult(interp, Tcl_NewStringObj("the base was destroyed during the check", -1));
        Tcl_SetErrorCode(interp, "EVENTBASE", "CANCELLED", (char *)NULL);
        code = TCL_ERROR;
    }
    EbUnpin(handle);
    return code;
}

static int
Check(const EbCall *call)
{
    EbPin(call->handle);
    Tcl_NRAddCallback(call->interp, EndCheck, call->handle, NULL, NULL, NULL);
    return EbForward(call, "::eventbase::Check", 0);
}

static int
Model(const EbCall *call)
{
    return EbForward(call, "::eventbase::Model", 0);
}

static int
Destroy(const EbCall *call)
{
    if (call->handle->token) {
        Tcl_DeleteCommandFromToken(call->interp, call->handle->token);
    }
    return TCL_OK;
}

static int
Events(const EbCall *call)
{
    return EbReturnInteger(call, EbBaseCount(call->base));
}

static Tcl_Obj *
ListOfNotes(const EbCall *call, EbRange notes)
{
    const EbNote *all = call->base->info.notes.items;
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; list && i < notes.count; i++) {
        list = EbListAppend(list, EbDescribeNote(call->handle, &all[notes.first + i]));
    }
    return list;
}

static int
Header(const EbCall *call)
{
    const EbRange all = {0, (uint32_t)call->base->info.notes.count};
    return EbReturn(call->package, ListOfNotes(call, all));
}

static Tcl_Obj *
ListOfStrings(const EbPackage *package, const char *const *strings, size_t count)
{
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; i < count; i++) {
        Tcl_ListObjAppendElement(NULL, list, EbNewString(package, strings[i]));
    }
    return list;
}

/* The keys that `info` and each entry of `parts` have in common. */
static Tcl_Obj *
DescribeLog(EbPackage *package, const EbLogInfo *info, EbRow events)
{
    static const char *const clocks[] = {"timer", "sequence", "none"};
    static const char *const levels[] = {"events", "switches", "states", "objects"};
    Tcl_Obj *board = EbNewValue(package, &info->board);
    if (!board) {
        return NULL;
    }
    Tcl_Obj *dict = Tcl_NewDictObj();
    EbDictSet(dict, "format", EbNewString(package, info->format));
    EbDictSet(dict, "os", EbNewString(package, info->os));
    EbDictSet(dict, "board", board);
    EbDictSet(dict, "byteOrder",
              EbNewString(package, info->isBigEndian ? "bigEndian" : "littleEndian"));
    EbDictSet(dict, "cpus", EbNewUnsigned(info->cpus));
    EbDictSet(dict, "clock", EbNewString(package, clocks[info->clock]));
    EbDictSet(dict, "frequency", EbNewUnsigned(info->frequency));
    if (info->hasOrigin) {
        EbDictSet(dict, "origin", Tcl_NewWideIntObj(info->origin));
    }
    EbDictSet(dict, "level", EbNewString(package, levels[info->level]));
    EbDictSet(dict, "records", EbNewUnsigned(info->records));
    EbDictSet(dict, "events", EbNewUnsigned(events));
    EbDictSet(dict, "complete", EbNewUnsigned(info->isComplete));
    return dict;
}

static int
Info(const EbCall *call)
{
    EbPackage *package = call->package;
    const EbLogInfo *info = &call->base->info;
    Tcl_Obj *dict = DescribeLog(package, info, EbBaseCount(call->base));
    if (!dict) {
        return EbTclError(package);
    }
    EbDictSet(dict, "warnings", ListOfStrings(package, info->warnings.items, info->warnings.count));
    EbDictSet(dict, "definitions",
              ListOfStrings(package, info->definitionFiles.items, info->definitionFiles.count));
    return EbReturn(package, dict);
}

static Tcl_Obj *
DescribePart(const EbCall *call, const EbPart *part)
{
    Tcl_Obj *header = ListOfNotes(call, part->notes);
    Tcl_Obj *dict = header ? DescribeLog(call->package, &part->info, part->events) : NULL;
    if (!dict) {
        EbDiscard(header);
        return NULL;
    }
    EbDictSet(dict, "offset", EbNewTime(part->start));
    EbDictSet(dict, "end", EbNewTime(part->end));
    EbDictSet(dict, "firstCpu", EbNewUnsigned(part->cpus.first));
    EbDictSet(dict, "header", header);
    return dict;
}

static int
Parts(const EbCall *call)
{
    Tcl_Obj *dict = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; dict && i < call->base->parts.count; i++) {
        const EbPart *part = &call->base->parts.items[i];
        Tcl_ListObjAppendElement(NULL, dict, EbNewString(call->package, part->prefix));
        dict = EbListAppend(dict, DescribePart(call, part));
    }
    return EbReturn(call->package, dict);
}

static int
Interval(const EbCall *call)
{
    Tcl_Obj *ends[] = {EbNewTime(0), EbNewTime(EbBaseEnd(call->base))};
    return EbReturn(call->package, Tcl_NewListObj(2, ends));
}

typedef struct TypeCount {
    const char *name;
    uint64_t count;
} TypeCount;

static int
CompareNames(const void *a, const void *b)
{
    return strcmp(((const TypeCount *)a)->name, ((const TypeCount *)b)->name);
}

/* Sorted by name, as types are numbered in an order that depends on how the log's bytes arrived. */
static int
Types(const EbCall *call)
{
    const size_t typeCount = call->base->types.count;
    uint64_t *counts = EbCountTypes(call->base);
    TypeCount *types = counts ? EbAllocate(call->base->engine, typeCount, sizeof *types) : NULL;
    Tcl_Obj *dict = NULL;
    if (types) {
        for (size_t i = 0; i < typeCount; i++) {
            types[i] = (TypeCount){call->base->types.items[i]->name, counts[i]};
        }
        qsort(types, typeCount, sizeof *types, CompareNames);
        dict = Tcl_NewDictObj();
        for (size_t i = 0; i < typeCount; i++) {
            /* Several types may share a name. */
            if (i + 1 < typeCount && CompareNames(&types[i], &types[i + 1]) == 0) {
                types[i + 1].count += types[i].count;
            } else if (types[i].count > 0) {
                Tcl_DictObjPut(NULL, dict, EbNewString(call->package, types[i].name),
                               EbNewUnsigned(types[i].count));
            }
        }
    }
    EbFree(call->base->engine, types);
    EbFree(call->base->engine, counts);
    return EbReturn(call->package, dict);
}

int
EbBaseCommand(void *handle, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    static const EbSubcommand subcommands[] = {
        {"analyze", EbAnalyzeSubcommand, 1, EB_ANY_NUMBER, "name ?option ...?"},
        {"caveats", EbCaveatsSubcommand, 0, 6, "?-from time? ?-to time? ?-context list?"},
        {"check", Check, 1, 4, "rules ?-allowIncomplete? ?-progress command?"},
        {"export", EbExportSubcommand, 2, EB_ANY_NUMBER, "format file ?filter?"},
        EB_QUERY_SUBCOMMANDS,
        {"destroy", Destroy, 0, 0, NULL},
        {"events", Events, 0, 0, NULL},
        {"gaps", EbGapsSubcommand, 0, 4, "?-from time? ?-to time?"},
        {"header", Header, 0, 0, NULL},
        {"info", Info, 0, 0, NULL},
        {"interval", Interval, 0, 0, NULL},
        {"model", Model, 0, 1, "?text?"},
        {"names", EbNamesSubcommand, 0, EB_ANY_NUMBER,
         "?-context list? ?-group how? ?-members how?"},
        {"parts", Parts, 0, 0, NULL},
        {"sql", EbSqlSubcommand, 1, EB_ANY_NUMBER, "query ?option ...?"},
        {"types", Types, 0, 0, NULL},
        {NULL, NULL, 0, 0, NULL},
    };
    (void)interp;
    const EbCall call = EbCallOf(handle, EB_NONE, handle, objc, objv);
    return EbDispatch(subcommands, &call);
}

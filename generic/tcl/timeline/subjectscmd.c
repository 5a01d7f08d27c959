/*
 * eventbase::SeriesSubjects: what a log has that series could be about, for
 * library/viewer/series.tcl.
 */
#include "index/objectcalls.h"
#include "query/field.h"
#include "tcl/progress.h"
#include "tcl/timeline/seriescmd.h"

static Tcl_Obj *
NewQueues(EbPackage *package, EbBase *base)
{
    const EbObjectCalls *calls = EbObjectCallsOf(base);
    Tcl_Obj *list = calls ? Tcl_NewListObj(0, NULL) : NULL;
    for (size_t i = 0; list && i < calls->objects.count; i++) {
        const EbCalledObject *object = &calls->objects.items[i];
        if (object->operations & (1U << EB_SEND | 1U << EB_RECEIVE)) {
            EbBufferClear(&package->text);
            EbAppendObjectWord(&package->text, base, object->key);
            list = EbListAppend(list, EbNewBufferText(package, &package->text));
        }
    }
    return list;
}

/* A list of pairs: a type's name, and a parameter of it that is a number and not its object. */
static Tcl_Obj *
NewFields(const EbPackage *package, const EbBase *base)
{
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; i < base->types.count; i++) {
        const EbType *type = base->types.items[i];
        for (uint32_t j = 0; type->isSearchable && j < type->parameterCount; j++) {
            const EbParameter *parameter = &type->parameters[j];
            if (j != type->objectParameter && 1U << parameter->encoding.kind & EB_NUMBER_KINDS) {
                Tcl_Obj *pair[] = {EbNewString(package, type->name),
                                   EbNewString(package, parameter->name)};
                Tcl_ListObjAppendElement(NULL, list, Tcl_NewListObj(2, pair));
            }
        }
    }
    return list;
}

static Tcl_Obj *
NewSubjects(EbPackage *package, EbBase *base)
{
    unsigned operations = 0;
    for (size_t i = 0; i < base->types.count; i++) {
        operations |= 1U << base->types.items[i]->role.operation;
    }
    Tcl_Obj *queues = operations & EB_ON_QUEUES ? NewQueues(package, base) : Tcl_NewObj();
    Tcl_Obj *dict = queues ? Tcl_NewDictObj() : NULL;
    if (dict) {
        EbDictSet(dict, "queues", queues);
        EbDictSet(dict, "fields", NewFields(package, base));
        EbDictSet(dict, "hasHeap", EbNewUnsigned(operations >> EB_ALLOCATE & 1));
        EbDictSet(dict, "hasSamples", EbNewUnsigned(operations >> EB_DURATION & 1));
        EbDictSet(dict, "hasCounters", EbNewUnsigned(operations >> EB_COUNTER & 1));
    }
    return dict;
}

int
EbSeriesSubjectsCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbHandle *handle = EbBaseArgument(package, interp, objv, objc == 2, "base");
    if (!handle) {
        return TCL_ERROR;
    }
    EbProgress progress;
    EbBeginQuestion(&progress, package, handle, NULL, "query");
    Tcl_Obj *subjects = NewSubjects(package, handle->base);
    EbEndProgress(&progress);
    return EbReturn(package, subjects);
}

/*
 * eventbase::merge.
 */
#include "merge/merge.h"
#include "tcl/options.h"
#include "tcl/progress.h"

/* The options before -progress have a value for each base. */
enum { OFFSETS, PREFIXES, PROGRESS, OPTION_COUNT, LIST_COUNT = PROGRESS };

static const EbOptionName options[OPTION_COUNT + 1] = {
    [OFFSETS] = {"-offsets", false},
    [PREFIXES] = {"-prefixes", false},
    [PROGRESS] = {"-progress", false},
};

typedef struct Request {
    EbPackage *package;
    EbWords bases;
    EbWords lists[LIST_COUNT]; /* empty for an option that is not given */
    EbMergeInput *inputs;
    EbHandle **handles; /* each is pinned once it is found */
    Tcl_Obj *progress;
    bool isQuiet; /* every input was loaded with -quiet */
} Request;

static bool
GetLists(Request *request, int objc, Tcl_Obj *const objv[])
{
    EbPackage *package = request->package;
    Tcl_Obj *values[OPTION_COUNT] = {0};
    if (!EbGetOptions(package, options, (1U << OPTION_COUNT) - 1, objc - 3, objv + 3, values) ||
        !EbGetWords(package, objv[2], &request->bases)) {
        return false;
    }
    request->progress = values[PROGRESS];
    if (request->bases.count == 0) {
        return EB_FAIL(&package->engine, EB_ERROR_VALUE, "bases", NULL,
                       "a merge needs at least one event base");
    }
    for (size_t i = 0; i < LIST_COUNT; i++) {
        if (values[i] && !EbGetWords(package, values[i], &request->lists[i])) {
            return false;
        }
        if (values[i] && request->lists[i].count != request->bases.count) {
            return EB_FAIL(&package->engine, EB_ERROR_VALUE, "option", NULL,
                           "%s needs one value for each base, so %zu, but has %zu", options[i].name,
                           request->bases.count, request->lists[i].count);
        }
    }
    return true;
}

static const char *
WithoutNamespace(const char *name)
{
    for (const char *colons; (colons = strstr(name, "::"));) {
        name = colons + strspn(colons, ":");
    }
    return name;
}

static bool
GetInput(Request *request, size_t i)
{
    EbPackage *package = request->package;
    EbHandle *handle = EbFindHandle(package, request->bases.objects[i]);
    if (!handle) {
        return false;
    }
    EbPin(handle);
    request->handles[i] = handle;
    request->isQuiet &= handle->isQuiet;
    EbMergeInput *input = &request->inputs[i];
    input->base = handle->base;
    input->mayAlterPrefix = request->lists[PREFIXES].count == 0;
    input->prefix = input->mayAlterPrefix ? WithoutNamespace(request->bases.texts[i])
                                          : request->lists[PREFIXES].texts[i];
    return request->lists[OFFSETS].count == 0 ||
           EbGetTime(package, request->lists[OFFSETS].objects[i], &input->offset);
}

static bool
MergeAs(Request *request, Tcl_Obj *fullName)
{
    EbPackage *package = request->package;
    const size_t count = request->bases.count;
    request->inputs = EbAllocateZeroed(&package->engine, count, sizeof *request->inputs);
    request->handles =
        request->inputs ? EbAllocateZeroed(&package->engine, count, sizeof(EbHandle *)) : NULL;
    bool isGood = request->handles && EbCheckName(package, fullName, EbBaseCommandDeleted);
    for (size_t i = 0; isGood && i < count; i++) {
        isGood = GetInput(request, i);
    }
    EbProgress progress;
    EbBeginQuestion(&progress, package, NULL, request->progress, "merge");
    EbBase *base = isGood ? EbMerge(&package->engine, request->inputs, count) : NULL;
    EbEndProgress(&progress);
    EbHandle *handle = base ? EbHandleCreate(package, base, request->handles[0]->separator) : NULL;
    if (!handle) {
        return false;
    }
    handle->isQuiet = request->isQuiet;
    isGood = EbHandleInstall(handle, fullName);
    EbHandleRelease(handle);
    return isGood;
}

int
EbMergeCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbPackage *package = clientData;
    if (objc < 3) {
        Tcl_WrongNumArgs(interp, 1, objv,
                         "root bases ?-offsets times? ?-prefixes names? ?-progress command?");
        return TCL_ERROR;
    }
    Request request = {.package = package, .isQuiet = true};
    Tcl_Obj *fullName = EbQualify(interp, objv[1]);
    Tcl_IncrRefCount(fullName);
    const bool isMerged = GetLists(&request, objc, objv) && MergeAs(&request, fullName);
    Tcl_DecrRefCount(fullName);
    for (size_t i = 0; request.handles && i < request.bases.count && request.handles[i]; i++) {
        EbUnpin(request.handles[i]);
    }
    EbFree(&package->engine, (void *)request.handles);
    EbFree(&package->engine, request.inputs);
    EbWordsFree(package, &request.bases);
    for (size_t i = 0; i < LIST_COUNT; i++) {
        EbWordsFree(package, &request.lists[i]);
    }
    return EbReturn(package, isMerged ? objv[1] : NULL);
}

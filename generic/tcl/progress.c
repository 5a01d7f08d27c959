#include "tcl/progress.h"

static int
Evaluate(const EbProgress *progress, uint64_t done, uint64_t total)
{
    Tcl_Interp *interp = progress->package->interp;
    Tcl_Obj *command = Tcl_DuplicateObj(progress->command);
    Tcl_IncrRefCount(command);
    Tcl_Size length;
    int code = Tcl_ListObjLength(interp, command, &length);
    if (code == TCL_OK) {
        Tcl_ListObjAppendElement(NULL, command, EbNewUnsigned(done));
        Tcl_ListObjAppendElement(NULL, command, EbNewUnsigned(total > done ? total : done));
        code = Tcl_EvalObjEx(interp, command, TCL_EVAL_GLOBAL);
    }
    Tcl_DecrRefCount(command);
    return code;
}

static bool
Poll(void *clientData, uint64_t done, uint64_t total)
{
    const EbProgress *progress = clientData;
    EbPackage *package = progress->package;

    /* What the script itself asks of the engine is no part of this work. */
    const EbPollHook hook = package->engine.poll;
    package->engine.poll = (EbPollHook){NULL, NULL};
    const int code = Evaluate(progress, done, total);
    package->engine.poll = hook;

    if (code == TCL_ERROR) {
        return EbHostFailed(package);
    }
    Tcl_ResetResult(package->interp);
    if (code == TCL_BREAK) {
        Tcl_SetObjResult(package->interp, Tcl_ObjPrintf("the %s was cancelled", progress->work));
        Tcl_SetErrorCode(package->interp, "EVENTBASE", "CANCELLED", (char *)NULL);
        return EbHostFailed(package);
    }
    return true;
}

void
EbBeginProgress(EbProgress *progress, EbPackage *package, Tcl_Obj *command, const char *work)
{
    *progress = (EbProgress){package, command, work, package->engine.poll};
    if (command && *Tcl_GetString(command)) {
        package->engine.poll = (EbPollHook){Poll, progress};
    }
}

void
EbEndProgress(const EbProgress *progress)
{
    progress->package->engine.poll = progress->outer;
}

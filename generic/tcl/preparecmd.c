/*
 * The viewer loads a log under a name of its own, makes it ready to draw, and only then puts it in
 * the place of the last log. So all the long steps can be cancelled, and leave that log as it was.
 */
#include "index/callindex.h"
#include "index/calls.h"
#include "tcl/handle.h"
#include "timeline/pyramid.h"

/* eventbase::PrepareToDraw: makes the passes over the log that its first picture would make. */
int
EbPrepareToDrawCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbHandle *handle = EbBaseArgument(package, interp, objv, objc == 2, "base");
    if (!handle) {
        return TCL_ERROR;
    }
    EbBase *base = handle->base;
    if (!handle->pyramid) {
        handle->pyramid = EbPyramidCreate(base);
    }
    EbPin(handle);
    const bool isReady = handle->pyramid && EbIndexContexts(handle->pyramid) &&
                         (base->info.cpus < 2 || EbIndexCpus(handle->pyramid)) &&
                         (!EbHasCalls(base, NULL) || EbIndexCalls(base));
    const int code = isReady ? TCL_OK : EbTclError(package);
    EbUnpin(handle);
    return code;
}

/* eventbase::MoveBase: unlike `rename`, it renames the contexts too, and may replace a base. */
int
EbMoveBaseCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbHandle *handle = EbBaseArgument(package, interp, objv, objc == 3, "base root");
    if (!handle) {
        return TCL_ERROR;
    }
    Tcl_Obj *fullName = EbQualify(interp, objv[2]);
    Tcl_IncrRefCount(fullName);
    EbPin(handle);
    Tcl_DeleteCommandFromToken(interp, handle->token);
    const int code = EbReturn(package, EbHandleInstall(handle, fullName) ? objv[2] : NULL);
    EbUnpin(handle);
    Tcl_DecrRefCount(fullName);
    return code;
}

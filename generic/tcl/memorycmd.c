/*
 * The commands that give memory back.
 */
#include "tcl/package.h"
#include "util/platform.h"

/*
 * eventbase::ReturnFreeMemory, for a command that goes through many logs. The allocator would keep
 * much of one log's memory, in pieces that are of little use to the next.
 */
int
EbReturnFreeMemoryCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    (void)package;
    if (objc != 1) {
        Tcl_WrongNumArgs(interp, 1, objv, NULL);
        return TCL_ERROR;
    }
    EbReturnFreeMemory();
    return TCL_OK;
}

/* eventbase::Discard: unsets a variable that holds a long list, and polls while it frees that. */
int
EbDiscardCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    enum { ELEMENTS_BETWEEN_POLLS = 256 };
    EbPackage *package = clientData;
    if (objc != 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "variable");
        return TCL_ERROR;
    }
    Tcl_Obj *list = Tcl_ObjGetVar2(interp, objv[1], NULL, TCL_LEAVE_ERR_MSG);
    Tcl_Size count;
    if (!list || Tcl_ListObjLength(interp, list, &count) != TCL_OK) {
        return TCL_ERROR;
    }
    Tcl_IncrRefCount(list);
    Tcl_UnsetVar2(interp, Tcl_GetString(objv[1]), NULL, 0);
    bool isGood = true;
    for (Tcl_Size left = count; isGood && !Tcl_IsShared(list) && left > ELEMENTS_BETWEEN_POLLS;) {
        left -= ELEMENTS_BETWEEN_POLLS;
        Tcl_ListObjReplace(NULL, list, left, ELEMENTS_BETWEEN_POLLS, 0, NULL);
        isGood = EbPoll(&package->engine, (uint64_t)(count - left), (uint64_t)count);
    }
    Tcl_DecrRefCount(list);
    return isGood ? TCL_OK : EbTclError(package);
}

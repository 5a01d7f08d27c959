/*
 * eventbase::OpenDraft and ForgetDraft, for library/output.tcl. A draft is a temporary output file
 * that must be deleted if a signal ends the process, which Tcl cannot do: see util/drafts.h.
 */
#include "tcl/package.h"
#include "util/drafts.h"
#include "util/platform.h"

/* Creates the file, and returns its channel and a ticket for ForgetDraft. */
int
EbOpenDraftCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    if (objc != 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "path");
        return TCL_ERROR;
    }
    Tcl_DString path;
    Tcl_Encoding encoding = Tcl_GetEncoding(NULL, EbPathEncoding());
    const size_t ticket =
        EbDraftWatch(Tcl_UtfToExternalDString(encoding, Tcl_GetString(objv[1]), -1, &path));
    Tcl_DStringFree(&path);
    Tcl_FreeEncoding(encoding);
    Tcl_Channel channel = Tcl_FSOpenFileChannel(interp, objv[1], "WRONLY CREAT EXCL", 0666);
    if (!channel) {
        EbDraftForget(ticket);
        return TCL_ERROR;
    }
    void *handle;
    if (Tcl_GetChannelHandle(channel, TCL_WRITABLE, &handle) == TCL_OK) {
        EbDraftSetHandle(ticket, handle);
    }
    Tcl_RegisterChannel(interp, channel);
    Tcl_Obj *words[] = {Tcl_NewStringObj(Tcl_GetChannelName(channel), -1), EbNewUnsigned(ticket)};
    return EbReturn(package, Tcl_NewListObj(2, words));
}

int
EbForgetDraftCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    uint64_t ticket;
    if (objc != 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "ticket");
        return TCL_ERROR;
    }
    if (!EbGetUnsigned(package, objv[1], &ticket)) {
        return EbTclError(package);
    }
    EbDraftForget((size_t)ticket);
    return TCL_OK;
}

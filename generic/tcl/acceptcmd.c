/*
 * Socket operations that library/live/listener.tcl needs and Tcl lacks.
 */
#include <errno.h>

#include "tcl/package.h"
#include "util/platform.h"

/*
 * eventbase::AcceptWaiting: accepts a pending connection now. Tcl accepts only in the event loop,
 * which would run other scripts too. Returns the channel and the peer, or nothing if none waits.
 */
int
EbAcceptWaitingCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    if (objc != 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "server");
        return TCL_ERROR;
    }
    Tcl_Channel server = Tcl_GetChannel(interp, Tcl_GetString(objv[1]), NULL);
    if (!server) {
        return TCL_ERROR;
    }
    void *handle;
    EbConnection connection;
    if (Tcl_GetChannelHandle(server, TCL_READABLE, &handle) != TCL_OK ||
        !EbAcceptWaiting(handle, &connection)) {
        return TCL_OK;
    }
    Tcl_Channel channel = Tcl_MakeTcpClientChannel(connection.handle);
    Tcl_RegisterChannel(interp, channel);
    Tcl_Obj *words[] = {Tcl_NewStringObj(Tcl_GetChannelName(channel), -1),
                        Tcl_NewStringObj(connection.peer, -1)};
    return EbReturn(package, Tcl_NewListObj(2, words));
}

/*
 * eventbase::ReadSocket: returns the bytes that have arrived, and whether the peer has closed. A
 * connection reset is an error, whereas Tcl's own `read` takes it for the end of the data.
 */
int
EbReadSocketCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    enum { PIECE_SIZE = 256 << 10 };
    if (objc != 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "socket");
        return TCL_ERROR;
    }
    Tcl_Channel channel = Tcl_GetChannel(interp, Tcl_GetString(objv[1]), NULL);
    void *handle;
    if (!channel || Tcl_GetChannelHandle(channel, TCL_READABLE, &handle) != TCL_OK) {
        return TCL_ERROR;
    }
    Tcl_Obj *bytes = Tcl_NewByteArrayObj(NULL, 0);
    size_t size = PIECE_SIZE;
    const int error = EbReceive(handle, Tcl_SetByteArrayLength(bytes, PIECE_SIZE), &size);
    if (error != 0 && error != EAGAIN) {
        EbDiscard(bytes);
        Tcl_SetErrno(error);
        Tcl_SetObjResult(interp, Tcl_NewStringObj(Tcl_PosixError(interp), -1));
        return TCL_ERROR;
    }
    Tcl_SetByteArrayLength(bytes, (Tcl_Size)size);
    Tcl_Obj *words[] = {bytes, Tcl_NewBooleanObj(error == 0 && size == 0)};
    return EbReturn(package, Tcl_NewListObj(2, words));
}

/*
 * A Tcl extension with the commands `work`, `call script` and `forked script`.
 */
#include <sys/wait.h>
#include <tcl.h>

#include "program.h"

static int
Work(void *data, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    (void)data, (void)interp, (void)objc, (void)objv;
    return TCL_OK;
}

static int
Call(void *data, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    (void)data;
    return Tcl_EvalObjEx(interp, objv[objc - 1], 0);
}

/* The child prints the script's result. */
static int
Forked(void *data, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    if (fork() == 0) {
        Call(data, interp, objc, objv);
        puts(Tcl_GetStringResult(interp));
        fflush(stdout);
        _exit(0);
    }
    wait(NULL);
    return TCL_OK;
}

int Extension_Init(Tcl_Interp *interp);

UNSEEN int
Extension_Init(Tcl_Interp *interp)
{
    Tcl_CreateObjCommand(interp, "work", Work, NULL, NULL);
    Tcl_CreateObjCommand(interp, "call", Call, NULL, NULL);
    Tcl_CreateObjCommand(interp, "forked", Forked, NULL, NULL);
    return TCL_OK;
}

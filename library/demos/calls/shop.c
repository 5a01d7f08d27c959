/*
 * A program in which C calls Tcl, which calls C again. A sampling profiler would show only that the
 * interpreter is busy; a recording shows that it is MakeInvoice's script, and not MakeReceipt's.
 *
 *     cc -o shop shop.c $(pkg-config --cflags --libs tcl) $(eventbase record --cflags)
 *     eventbase record -- ./shop shop.tcl
 *     eventbase profile shop.calls --tree
 */
#include <stdio.h>
#include <tcl.h>

/* Stands for a search of a large catalogue. */
static int
LookUpPrice(int item)
{
    volatile unsigned hash = (unsigned)item;
    for (int i = 0; i < 20000; i++) {
        hash = hash * 31 + 7;
    }
    return (int)(hash % 100);
}

static int
PriceCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    (void)clientData;
    int item;
    if (objc != 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "item");
        return TCL_ERROR;
    }
    if (Tcl_GetIntFromObj(interp, objv[1], &item) != TCL_OK) {
        return TCL_ERROR;
    }
    Tcl_SetObjResult(interp, Tcl_NewWideIntObj(LookUpPrice(item)));
    return TCL_OK;
}

static int
MakeReceipt(Tcl_Interp *interp)
{
    return Tcl_EvalEx(interp, "receipt", -1, 0);
}

static int
MakeInvoice(Tcl_Interp *interp)
{
    return Tcl_EvalEx(interp, "invoice", -1, 0);
}

int
main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s shop.tcl\n", argv[0]);
        return 2;
    }
    Tcl_FindExecutable(argv[0]);
    Tcl_Interp *interp = Tcl_CreateInterp();
    Tcl_CreateObjCommand(interp, "price", PriceCommand, NULL, NULL);
    int code = Tcl_EvalFile(interp, argv[1]);
    for (int order = 0; order < 10 && code == TCL_OK; order++) {
        code = MakeReceipt(interp) == TCL_OK ? MakeInvoice(interp) : TCL_ERROR;
    }
    printf("%s\n", Tcl_GetStringResult(interp));
    Tcl_DeleteInterp(interp);
    return code != TCL_OK;
}

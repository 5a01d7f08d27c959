/*
 * eventbase::SystemNames: the names that this system gives to its calls and signals.
 */
#include "tcl/package.h"

#ifdef HAVE_SYSCALLS_H
#include <sys/syscall.h>
#endif

enum { SIGNAL_COUNT = 32 };

static void
Put(Tcl_Obj *dict, long number, const char *name)
{
    Tcl_DictObjPut(NULL, dict, Tcl_NewWideIntObj(number), Tcl_NewStringObj(name, -1));
}

/* The build makes syscalls.h from the system's headers. */
static void
PutSystemCalls(Tcl_Obj *dict)
{
#ifdef HAVE_SYSCALLS_H
    static const struct {
        long number;
        const char *name;
    } calls[] = {
#include "syscalls.h"
    };
    for (size_t i = 0; i < EB_COUNT_OF(calls); i++) {
        Put(dict, calls[i].number, calls[i].name);
    }
#else
    (void)dict;
#endif
}

int
EbSystemNamesCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    static const char *const kinds[] = {"signal", "syscall", NULL};
    int kind;
    if (objc != 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "kind");
        return TCL_ERROR;
    }
    if (Tcl_GetIndexFromObj(interp, objv[1], kinds, "kind", TCL_EXACT, &kind) != TCL_OK) {
        return TCL_ERROR;
    }
    Tcl_Obj *dict = Tcl_NewDictObj();
    for (int number = 1; kind == 0 && number < SIGNAL_COUNT; number++) {
        if (strncmp(Tcl_SignalId(number), "SIG", 3) == 0) {
            Put(dict, number, Tcl_SignalId(number));
        }
    }
    if (kind == 1) {
        PutSystemCalls(dict);
    }
    return EbReturn(clientData, dict);
}

/*
 * eventbase::SystemNames: the names of Linux's system calls and signals. Recordings are always made
 * on Linux, but may be read on any system.
 */
#include "tcl/package.h"

static void
Put(Tcl_Obj *dict, long number, const char *name)
{
    Tcl_DictObjPut(NULL, dict, Tcl_NewWideIntObj(number), Tcl_NewStringObj(name, -1));
}

/* The signals are numbered in this order, from 1, on every processor that the recorder supports. */
static void
PutSignals(Tcl_Obj *dict)
{
    static const char *const names[] = {
        "SIGHUP",  "SIGINT",    "SIGQUIT", "SIGILL",   "SIGTRAP", "SIGABRT", "SIGBUS",  "SIGFPE",
        "SIGKILL", "SIGUSR1",   "SIGSEGV", "SIGUSR2",  "SIGPIPE", "SIGALRM", "SIGTERM", "SIGSTKFLT",
        "SIGCHLD", "SIGCONT",   "SIGSTOP", "SIGTSTP",  "SIGTTIN", "SIGTTOU", "SIGURG",  "SIGXCPU",
        "SIGXFSZ", "SIGVTALRM", "SIGPROF", "SIGWINCH", "SIGIO",   "SIGPWR",  "SIGSYS"};
    for (size_t i = 0; i < EB_COUNT_OF(names); i++) {
        Put(dict, (long)i + 1, names[i]);
    }
}

/* The build makes syscalls.h from the headers of Linux, if it has them. */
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
    if (kind == 0) {
        PutSignals(dict);
    } else {
        PutSystemCalls(dict);
    }
    return EbReturn(clientData, dict);
}

/*
 * eventbase::Watch command script: evaluates a script that may never poll, such as `while 1 {}`,
 * and calls the command now and then, in whatever frame the script has reached. An error of the
 * command ends the script with that error, and no `catch` in the script can stop it.
 *
 * It uses the interpreter's limits, which Tcl checks between commands and also while it sleeps.
 */
#include "tcl/progress.h"

enum { MICROSECONDS_BETWEEN_CALLS = 10000 };

typedef struct Watch {
    Tcl_Obj *command;
    Tcl_InterpState failure;
} Watch;

/* The script is ended by a limit on commands, as one on time would also be a background error. */
static void
OnAlarm(void *clientData, Tcl_Interp *interp)
{
    Watch *watch = clientData;
    Tcl_LimitTypeReset(interp, TCL_LIMIT_TIME);
    Tcl_InterpState state = Tcl_SaveInterpState(interp, TCL_OK);
    if (Tcl_EvalObjEx(interp, watch->command, 0) == TCL_ERROR) {
        watch->failure = Tcl_SaveInterpState(interp, TCL_ERROR);
    }
    Tcl_RestoreInterpState(interp, state);
    EbLimitTime(interp, MICROSECONDS_BETWEEN_CALLS);
    if (watch->failure) {
        Tcl_LimitTypeReset(interp, TCL_LIMIT_TIME);
        Tcl_LimitSetCommands(interp, 0);
        Tcl_LimitTypeSet(interp, TCL_LIMIT_COMMANDS);
        Tcl_LimitCheck(interp);
    }
}

int
EbWatchCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    (void)package;
    if (objc != 3) {
        Tcl_WrongNumArgs(interp, 1, objv, "command script");
        return TCL_ERROR;
    }
    /* The limits are in use, by a parent interpreter or by an outer watch. */
    if (Tcl_LimitTypeEnabled(interp, TCL_LIMIT_TIME | TCL_LIMIT_COMMANDS)) {
        return Tcl_EvalObjEx(interp, objv[2], 0);
    }
    Watch watch = {objv[1], NULL};
    Tcl_LimitAddHandler(interp, TCL_LIMIT_TIME, OnAlarm, &watch, NULL);
    EbLimitTime(interp, MICROSECONDS_BETWEEN_CALLS);
    const int code = Tcl_EvalObjEx(interp, objv[2], 0);
    Tcl_LimitTypeReset(interp, TCL_LIMIT_TIME | TCL_LIMIT_COMMANDS);
    Tcl_LimitRemoveHandler(interp, TCL_LIMIT_TIME, OnAlarm, &watch);
    return watch.failure ? Tcl_RestoreInterpState(interp, watch.failure) : code;
}

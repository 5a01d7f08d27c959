/*
 * Ctrl-C, as Tcl has no signals.
 *
 *     eventbase::Interrupts catch|release|seen   lets a capture end in good order
 *     eventbase::Interrupts stop SCRIPT          runs a script that Ctrl-C stops
 *
 * A script is stopped in steps. It is cancelled from the event loop if it gets there soon, so that
 * no event handler is cut short, and otherwise wherever it is. A cancel is an error like any other,
 * and `finally` clauses run. If the script catches it and goes on, a time limit ends it for good.
 * Tcl's own way to do that, TCL_CANCEL_UNWIND, would also end whatever called us.
 */
#include "tcl/progress.h"
#include "util/platform.h"

enum { MICROSECONDS_TO_CANCEL = 100000, MICROSECONDS_TO_CLEAN_UP = 500000 };

/* A process has one terminal, and so one script at a time that its Ctrl-C stops. */
static struct {
    Tcl_AsyncHandler wakeUp;
    Tcl_Interp *interp; /* NULL between scripts */
    enum { RUNNING, INTERRUPTED, CANCELLED } stage;
} script;

static void
Cancel(void *unused, Tcl_Interp *interp)
{
    (void)unused;
    if (script.stage == INTERRUPTED) {
        script.stage = CANCELLED;
        EbLimitTime(interp, MICROSECONDS_TO_CLEAN_UP);
        Tcl_CancelEval(interp, NULL, NULL, 0);
    }
}

/* If there has been a cancel already, it has only ended an event handler. */
static int
CancelFromEventLoop(Tcl_Event *event, int flags)
{
    (void)event;
    (void)flags;
    if (script.interp && script.stage != RUNNING) {
        script.stage = INTERRUPTED;
        Cancel(NULL, script.interp);
    }
    return 1;
}

/* Between scripts, an interrupt stays pending for the next. */
static int
NoticeInterrupt(void *unused, Tcl_Interp *interp, int code)
{
    (void)unused;
    (void)interp;
    if (script.interp && script.stage == RUNNING && EbTakeInterrupt()) {
        script.stage = INTERRUPTED;
        Tcl_LimitSetGranularity(script.interp, TCL_LIMIT_TIME, 1);
        EbLimitTime(script.interp, MICROSECONDS_TO_CANCEL);
        Tcl_Event *event = (Tcl_Event *)Tcl_Alloc(sizeof *event);
        event->proc = CancelFromEventLoop;
        Tcl_QueueEvent(event, TCL_QUEUE_HEAD);
    }
    return code;
}

static void
WakeUp(void)
{
    Tcl_AsyncMark(script.wakeUp);
}

static int
RunUntilInterrupted(Tcl_Interp *interp, Tcl_Obj *body)
{
    if (!script.wakeUp) {
        script.wakeUp = Tcl_AsyncCreate(NoticeInterrupt, NULL);
        (void)EbDivertInterrupts(WakeUp); /* or else Ctrl-C does what it did */
    }
    if (script.interp) {
        return Tcl_EvalObjEx(interp, body, 0);
    }
    script.interp = interp;
    script.stage = RUNNING;
    Tcl_LimitAddHandler(interp, TCL_LIMIT_TIME, Cancel, NULL, NULL);
    NoticeInterrupt(NULL, interp, TCL_OK);
    const int code = Tcl_EvalObjEx(interp, body, 0);
    Tcl_LimitRemoveHandler(interp, TCL_LIMIT_TIME, Cancel, NULL);
    script.interp = NULL;
    if (!EbTakeInterrupt() && script.stage == RUNNING) {
        return code;
    }
    /* The script may have ended before it met its cancel, which must not hit the caller. */
    Tcl_LimitTypeReset(interp, TCL_LIMIT_TIME);
    (void)Tcl_AsyncInvoke(interp, TCL_OK);
    (void)Tcl_Canceled(interp, 0);
    Tcl_ResetResult(interp);
    Tcl_SetObjResult(interp, Tcl_NewStringObj("interrupted", -1));
    Tcl_SetErrorCode(interp, "EVENTBASE", "INTERRUPTED", (char *)NULL);
    return TCL_ERROR;
}

/* But for `stop`, says whether an interrupt has been caught. */
int
EbInterruptsCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    static const char *const actions[] = {"catch", "release", "seen", "stop", NULL};
    enum { CATCH, RELEASE, SEEN, STOP };
    int action = CATCH;
    if (objc > 1 &&
        Tcl_GetIndexFromObj(interp, objv[1], actions, "action", TCL_EXACT, &action) != TCL_OK) {
        return TCL_ERROR;
    }
    if (objc != (action == STOP ? 3 : 2)) {
        Tcl_WrongNumArgs(interp, 1, objv, "action ?script?");
        return TCL_ERROR;
    }
    if (action == STOP) {
        return RunUntilInterrupted(interp, objv[2]);
    }
    if (action != SEEN) {
        EbCatchInterrupts(action == CATCH);
    }
    return EbReturn(package, Tcl_NewBooleanObj(EbWasInterrupted()));
}

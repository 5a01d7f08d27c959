#include "tcl/progress.h"

static int
Evaluate(const EbProgress *progress, uint64_t done, uint64_t total)
{
    Tcl_Interp *interp = progress->package->interp;
    Tcl_Obj *command = Tcl_DuplicateObj(progress->command);
    Tcl_IncrRefCount(command);
    Tcl_Size length;
    int code = Tcl_ListObjLength(interp, command, &length);
    if (code == TCL_OK) {
        Tcl_ListObjAppendElement(NULL, command, EbNewUnsigned(done));
        Tcl_ListObjAppendElement(NULL, command, EbNewUnsigned(total > done ? total : done));
        code = Tcl_EvalObjEx(interp, command, TCL_EVAL_GLOBAL);
    }
    Tcl_DecrRefCount(command);
    return code;
}

static int64_t
Microseconds(void)
{
    Tcl_Time now;
    tclStubsPtr->tcl_GetTime(&now); /* on Win64, the macro of Tcl 8.6.13 spoils `usec` */
    return (int64_t)now.sec * 1000000 + now.usec;
}

void
EbLimitTime(Tcl_Interp *interp, int64_t microseconds)
{
    const int64_t due = Microseconds() + microseconds;
    Tcl_LimitSetTime(interp, &(Tcl_Time){(long)(due / 1000000), (long)(due % 1000000)});
    Tcl_LimitTypeSet(interp, TCL_LIMIT_TIME);
}

/* The work may have failed already, so the script must not disturb its error. */
static void
CallCommand(EbProgress *progress, uint64_t done, uint64_t total)
{
    EbEngine *engine = &progress->package->engine;
    Tcl_Interp *interp = progress->package->interp;
    const EbError error = engine->error;
    Tcl_InterpState state = Tcl_SaveInterpState(interp, TCL_OK);

    /* What the script itself asks of the engine is no part of this work. */
    const EbPollHook hook = engine->poll;
    engine->poll = (EbPollHook){NULL, NULL};
    const int code = Evaluate(progress, done, total);
    engine->poll = hook;

    if (code == TCL_BREAK) {
        Tcl_ResetResult(interp);
        Tcl_SetObjResult(interp, Tcl_ObjPrintf("the %s was cancelled", progress->work));
        Tcl_SetErrorCode(interp, "EVENTBASE", "CANCELLED", (char *)NULL);
    }
    if (code == TCL_BREAK || code == TCL_ERROR) {
        Tcl_DiscardInterpState(state);
        progress->failure = Tcl_SaveInterpState(interp, TCL_ERROR);
    } else {
        Tcl_RestoreInterpState(interp, state);
        engine->error = error;
    }
}

static bool
Poll(void *clientData, uint64_t done, uint64_t total)
{
    EbProgress *progress = clientData;
    if (!progress->failure && (progress->interval == 0 || Microseconds() >= progress->dueAt)) {
        CallCommand(progress, done, total);
        progress->dueAt = Microseconds() + progress->interval;
    }
    return !progress->failure || EbHostFailed(progress->package);
}

void
EbBeginProgress(EbProgress *progress, EbPackage *package, Tcl_Obj *command, const char *work)
{
    *progress = (EbProgress){package, command, work, .outer = package->engine.poll};
    if (command && *Tcl_GetString(command)) {
        package->engine.poll = (EbPollHook){Poll, progress};
    }
}

void
EbBeginQuestion(EbProgress *progress, EbPackage *package, EbHandle *handle, Tcl_Obj *command,
                const char *work)
{
    EbBeginProgress(progress, package, command, work);
    progress->interval = package->progressInterval;
    progress->pinned = handle;
    if (handle) {
        EbPin(handle);
    }
}

void
EbEndProgress(const EbProgress *progress)
{
    progress->package->engine.poll = progress->outer;
    if (progress->failure) {
        Tcl_RestoreInterpState(progress->package->interp, progress->failure);
    }
    if (progress->pinned) {
        EbUnpin(progress->pinned);
    }
}

/*
 * eventbase::WithProgress: one command watches all the work of a script. Each question pins its own
 * base, so a command that is not the library's own may only watch a script that asks questions.
 */
int
EbWithProgressCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    if (objc != 4) {
        Tcl_WrongNumArgs(interp, 1, objv, "work command script");
        return TCL_ERROR;
    }
    EbProgress progress;
    EbBeginQuestion(&progress, package, NULL, objv[2], Tcl_GetString(objv[1]));
    const int code = Tcl_EvalObjEx(interp, objv[3], 0);
    EbEndProgress(&progress);
    return progress.failure ? TCL_ERROR : code;
}

/* eventbase::Poll, for the long loops of the script library. */
int
EbPollCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbPackage *package = clientData;
    uint64_t done;
    uint64_t total;
    if (objc != 3) {
        Tcl_WrongNumArgs(interp, 1, objv, "done total");
        return TCL_ERROR;
    }
    return EbGetUnsigned(package, objv[1], &done) && EbGetUnsigned(package, objv[2], &total) &&
                   EbPoll(&package->engine, done, total)
               ? TCL_OK
               : EbTclError(package);
}

/*
 * eventbase::pmc, and the command of each counter.
 */
#include <errno.h>

#include "tcl/linux/pmc.h"

int
EbPosixError(Tcl_Interp *interp, const char *action, Tcl_Obj *subject, const char *reason)
{
    const char *cause = Tcl_PosixError(interp);
    Tcl_SetObjResult(interp, Tcl_ObjPrintf("cannot %s \"%s\": %s", action, Tcl_GetString(subject),
                                           reason ? reason : cause));
    return TCL_ERROR;
}

#ifdef __linux__
typedef struct Pmc {
    EbPackage *package;
    Tcl_Command token;
    EbCounter counter;
} Pmc;

const EbCounterEvent *
EbAllocateNamedCounter(EbPackage *package, Tcl_Obj *name, int pid, EbCounter *counter)
{
    int index;
    *counter = (EbCounter){.engine = &package->engine};
    if (Tcl_GetIndexFromObjStruct(package->interp, name, EbCounterEvents(), sizeof(EbCounterEvent),
                                  "event", TCL_EXACT, &index) != TCL_OK) {
        Tcl_SetErrorCode(package->interp, "EVENTBASE", "LOOKUP", "event", Tcl_GetString(name),
                         (char *)NULL);
        return NULL;
    }
    if (!EbCounterAllocate(counter, &EbCounterEvents()[index], pid)) {
        EbPosixError(package->interp, "count", name, counter->reason);
        EbCounterRelease(counter);
        return NULL;
    }
    return &EbCounterEvents()[index];
}

static int
CounterCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    static const char *const names[] = {"read", "release", "rw", "start", "stop", "write", NULL};
    enum { READ, RELEASE, RW, START, STOP, WRITE };
    Pmc *pmc = clientData;
    EbCounter *counter = &pmc->counter;
    int index;
    uint64_t value = 0;
    if (objc < 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "subcommand ?value?");
        return TCL_ERROR;
    }
    if (Tcl_GetIndexFromObj(interp, objv[1], names, "subcommand", TCL_EXACT, &index) != TCL_OK) {
        return TCL_ERROR;
    }
    const bool writes = index == RW || index == WRITE;
    if (objc != 2 + writes) {
        Tcl_WrongNumArgs(interp, 2, objv, writes ? "value" : NULL);
        return TCL_ERROR;
    }
    if (writes && !EbGetUnsigned(pmc->package, objv[2], &value)) {
        return EbTclError(pmc->package);
    }
    const bool isDone = writes           ? EbCounterExchange(counter, value, &value)
                        : index == READ  ? EbCounterRead(counter, &value)
                        : index == START ? EbCounterStart(counter)
                        : index == STOP  ? EbCounterStop(counter)
                                         : EbCounterIsOwn(counter);
    if (!isDone) {
        return EbPosixError(interp, writes ? "write" : names[index], objv[0], counter->reason);
    }
    if (index == RELEASE) {
        Tcl_DeleteCommandFromToken(interp, pmc->token);
    } else if (index == READ || index == RW) {
        Tcl_SetObjResult(interp, EbNewUnsigned(value));
    }
    return TCL_OK;
}

static void
CounterDeleted(void *clientData)
{
    Pmc *pmc = clientData;
    EbPackage *package = pmc->package;
    EbCounterRelease(&pmc->counter);
    EbFree(&package->engine, pmc);
    EbPackageRelease(package);
}

static bool
GetPid(EbPackage *package, Tcl_Obj *const objv[], int *pid)
{
    static const char *const options[] = {"-pid", NULL};
    int index;
    uint64_t number;
    if (Tcl_GetIndexFromObj(package->interp, objv[0], options, "option", TCL_EXACT, &index) !=
        TCL_OK) {
        return EbHostFailed(package);
    }
    if (!EbGetUnsigned(package, objv[1], &number)) {
        return false;
    }
    *pid = (int)(number & INT_MAX);
    return number <= INT_MAX || EB_FAIL(&package->engine, EB_ERROR_VALUE, "pid", NULL,
                                        "a process id cannot be above %d", INT_MAX);
}

/* A name is never reused, so that a stale name cannot reach a different counter. */
static Tcl_Obj *
NewName(EbPackage *package)
{
    for (;;) {
        Tcl_Obj *name = Tcl_ObjPrintf("::eventbase::pmc%lu", ++package->counterCount);
        if (!Tcl_FindCommand(package->interp, Tcl_GetString(name), NULL, 0)) {
            return name;
        }
        EbDiscard(name);
    }
}

static int
Allocate(EbPackage *package, int objc, Tcl_Obj *const objv[])
{
    int pid = 0;
    if (objc != 3 && objc != 5) {
        Tcl_WrongNumArgs(package->interp, 2, objv, "event ?-pid pid?");
        return TCL_ERROR;
    }
    Pmc *pmc = objc == 3 || GetPid(package, objv + 3, &pid)
                   ? EbAllocate(&package->engine, 1, sizeof *pmc)
                   : NULL;
    if (!pmc) {
        return EbTclError(package);
    }
    if (!EbAllocateNamedCounter(package, objv[2], pid, &pmc->counter)) {
        EbFree(&package->engine, pmc);
        return TCL_ERROR;
    }
    Tcl_Obj *name = NewName(package);
    package->references++;
    pmc->package = package;
    pmc->token = Tcl_CreateObjCommand(package->interp, Tcl_GetString(name), CounterCommand, pmc,
                                      CounterDeleted);
    return EbReturn(package, name);
}

static int
Events(EbPackage *package, int objc, Tcl_Obj *const objv[])
{
    if (objc != 2) {
        Tcl_WrongNumArgs(package->interp, 2, objv, NULL);
        return TCL_ERROR;
    }
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (const EbCounterEvent *event = EbCounterEvents(); event->name; event++) {
        EbCounter counter = {.engine = &package->engine};
        if (EbCounterAllocate(&counter, event, 0)) {
            Tcl_ListObjAppendElement(NULL, list, Tcl_NewStringObj(event->name, -1));
        }
        EbCounterRelease(&counter);
    }
    return EbReturn(package, list);
}

int
EbPmcCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    static const char *const names[] = {"allocate", "events", NULL};
    int index;
    if (objc < 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "subcommand ?arg ...?");
        return TCL_ERROR;
    }
    if (Tcl_GetIndexFromObj(interp, objv[1], names, "subcommand", TCL_EXACT, &index) != TCL_OK) {
        return TCL_ERROR;
    }
    return index == 0 ? Allocate(package, objc, objv) : Events(package, objc, objv);
}
#else
int
EbPmcCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    (void)package, (void)objc;
    errno = ENOSYS;
    return EbPosixError(interp, "use", objv[0], "the counters come from the kernel of Linux");
}
#endif

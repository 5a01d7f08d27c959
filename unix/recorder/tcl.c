/*
 * Records Tcl procedures as named frames. Each new interpreter gets a command trace, which reports
 * when a procedure starts. To learn when it ends, the trace adds a callback to Tcl's non-recursive
 * engine. Tcl runs that callback however the procedure ends, before any tailcall, and keeps it with
 * its coroutine across a yield.
 */
#include <dlfcn.h>

#include "tclapi.h"
#include "thread.h"

typedef struct Coroutine {
    size_t references; /* one for its command, and one for each pending callback */
    bool isNew;
    bool isRunning;
    struct Coroutine *resumer;
    EbNameId *procedures; /* its open procedures, outermost first */
    size_t count;
} Coroutine;

typedef struct Tracer {
    EbTclObj *name;
    EbTclCommand *coroutineCommand;
    void *deletesProcedure; /* a command's delete procedure tells its kind */
    void *deletesCoroutine;
} Tracer;

static EbTcl tcl;
static EB_THREAD_LOCAL Coroutine *running;

static void
Release(Coroutine *coroutine)
{
    if (--coroutine->references == 0) {
        tcl.Free(coroutine->procedures);
        tcl.Free(coroutine);
    }
}

/* A coroutine that is deleted while suspended runs its callbacks, with no frames to close. */
static int
AfterProcedure(void *data[], EbTclInterp *interp, int result)
{
    (void)interp;
    Coroutine *coroutine = data[1];
    if (!coroutine || coroutine->isRunning) {
        EbNamedHook(EB_EXIT_NAMED, (EbNameId)(uintptr_t)data[0], EB_CALLERS_STACK());
    }
    if (coroutine) {
        coroutine->count--;
        Release(coroutine);
    }
    return result;
}

static void
EnterProcedure(EbTclInterp *interp, EbNameId name)
{
    if (running) {
        if ((running->count & (running->count + 1)) == 0) {
            running->procedures =
                tcl.Realloc(running->procedures, 2 * (running->count + 1) * sizeof name);
        }
        running->procedures[running->count++] = name;
        running->references++;
    }
    tcl.NRAddCallback(interp, AfterProcedure, (void *)(uintptr_t)name, running, NULL, NULL);
    EbNamedHook(EB_ENTER_NAMED, name, EB_CALLERS_STACK());
}

static int
AfterYield(void *data[], EbTclInterp *interp, int result)
{
    (void)interp;
    Coroutine *coroutine = data[0];
    for (size_t i = coroutine->count; i-- > 0;) {
        EbNamedHook(EB_SUSPEND_NAMED, coroutine->procedures[i], EB_CALLERS_STACK());
    }
    coroutine->isRunning = false;
    running = coroutine->resumer;
    Release(coroutine);
    return result;
}

static void
Resume(EbTclInterp *interp, Coroutine *coroutine)
{
    coroutine->references++;
    coroutine->isRunning = true;
    coroutine->resumer = running;
    running = coroutine;
    tcl.NRAddCallback(interp, AfterYield, coroutine, NULL, NULL, NULL);
    for (size_t i = 0; i < coroutine->count; i++) {
        EbNamedHook(EB_RESUME_NAMED, coroutine->procedures[i], EB_CALLERS_STACK());
    }
}

static void
CoroutineDeleted(void *coroutine, EbTclInterp *interp, const char *oldName, const char *newName,
                 int flags)
{
    (void)interp, (void)oldName, (void)newName, (void)flags;
    Release(coroutine);
}

/* A coroutine's command exists only once it runs. A trace on the command then holds our record. */
static void
AttachToCommand(EbTclInterp *interp, Coroutine *coroutine)
{
    coroutine->isNew = false;
    if (tcl.EvalEx(interp, "::tcl::info::coroutine", -1, 0) == EB_TCL_OK &&
        tcl.TraceCommand(interp, tcl.GetStringFromObj(tcl.GetObjResult(interp), NULL),
                         EB_TCL_TRACE_DELETE, CoroutineDeleted, coroutine) == EB_TCL_OK) {
        coroutine->references++;
    }
}

static const char *
FullName(const Tracer *tracer, EbTclInterp *interp, EbTclCommand *command)
{
    tcl.SetObjLength(tracer->name, 0);
    tcl.GetCommandFullName(interp, command, tracer->name);
    return tcl.GetStringFromObj(tracer->name, NULL);
}

static void *
DeleteProcOf(EbTclCommand *command)
{
    EbTclCommandInfo info;
    return tcl.GetCommandInfoFromToken(command, &info) ? info.deleteProc : NULL;
}

static int
BeforeCommand(void *clientData, EbTclInterp *interp, intptr_t level, const char *text,
              EbTclCommand *command, intptr_t objc, EbTclObj *const objv[])
{
    (void)level, (void)text, (void)objc, (void)objv;
    const Tracer *tracer = clientData;
    const void *deleteProc = DeleteProcOf(command);
    if (running && running->isNew) {
        AttachToCommand(interp, running);
    }
    if (deleteProc == tracer->deletesProcedure && EbCurrentThread()) {
        EnterProcedure(interp, EbNameOf(FullName(tracer, interp, command)));
    } else if (deleteProc == tracer->deletesCoroutine) {
        Coroutine *coroutine = tcl.CommandTraceInfo(interp, FullName(tracer, interp, command), 0,
                                                    CoroutineDeleted, NULL);
        if (coroutine && !coroutine->isRunning) {
            Resume(interp, coroutine);
        }
    } else if (command == tracer->coroutineCommand) {
        Coroutine *coroutine = tcl.Alloc(sizeof *coroutine);
        *coroutine = (Coroutine){.isNew = true, .procedures = tcl.Alloc(sizeof(EbNameId))};
        Resume(interp, coroutine);
    }
    return EB_TCL_OK;
}

static void
FreeTracer(void *clientData)
{
    Tracer *tracer = clientData;
    tcl.DbDecrRefCount(tracer->name, __FILE__, __LINE__);
    tcl.Free(tracer);
}

/* Runs a script that creates the command ::probe, and returns that command's delete procedure. */
static void *
Probe(EbTclInterp *interp, const char *script)
{
    tcl.EvalEx(interp, script, -1, 0);
    EbTclCommand *command = tcl.FindCommand(interp, "::probe", NULL, 0);
    void *deleteProc = DeleteProcOf(command);
    if (command) {
        tcl.DeleteCommandFromToken(interp, command);
    }
    tcl.ResetResult(interp);
    return deleteProc;
}

static void
Trace(EbTclInterp *interp)
{
    Tracer *tracer = tcl.Alloc(sizeof *tracer);
    tracer->name = tcl.NewObj();
    tracer->coroutineCommand = tcl.FindCommand(interp, "::coroutine", NULL, 0);
    tracer->deletesProcedure = Probe(interp, "proc ::probe {} {}");
    tracer->deletesCoroutine = Probe(interp, "coroutine ::probe yield");
    if (tracer->deletesProcedure && tracer->deletesCoroutine) {
        tcl.CreateObjTrace(interp, 0, EB_TCL_ALLOW_INLINE_COMPILATION, BeforeCommand, tracer,
                           FreeTracer);
    } else {
        FreeTracer(tracer);
    }
}

/* The library that holds an address, as a handle that also finds what that library needs. */
static void *
LibraryAt(const void *address)
{
    Dl_info info;
    return address && dladdr(address, &info) ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                                             : NULL;
}

/* A Tcl that came in with a plug-in is visible only from there. */
static bool
FindTcl(const void *caller, EbTcl *found)
{
    void *library = LibraryAt(dlsym(RTLD_NEXT, "Tcl_CreateInterp"));
    library = library ? library : LibraryAt(caller);
    bool isWhole = library;
#define LOOK_UP(Result, name, ...)                                                       \
    found->name = library ? (Result(*)(__VA_ARGS__))dlsym(library, "Tcl_" #name) : NULL; \
    isWhole = isWhole && found->name;
    EB_TCL_FUNCTIONS(LOOK_UP)
    return isWhole;
}

EB_EXPORT EbTclInterp *Tcl_CreateInterp(void);

/* Only the first Tcl is traced, and only from 8.6 on. */
EbTclInterp *
Tcl_CreateInterp(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    EbTcl found;
    const bool isWhole = FindTcl(__builtin_return_address(0), &found);
    if (!found.CreateInterp || found.CreateInterp == Tcl_CreateInterp) {
        return NULL;
    }
    pthread_mutex_lock(&lock);
    if (isWhole && !tcl.CreateInterp) {
        tcl = found;
    }
    const bool isTraced = tcl.CreateInterp == found.CreateInterp;
    pthread_mutex_unlock(&lock);
    EbTclInterp *interp = found.CreateInterp();
    if (isTraced && EbCurrentThread()) {
        Trace(interp);
    }
    return interp;
}

/*
 * A base as scripts see it: its command, and the context and cursor commands that go with it.
 *
 * A handle is reference-counted. Each of its commands holds a reference, and so does any code that
 * runs a script, since the script may destroy the base, load over it, or delete the interpreter.
 */
#ifndef EB_HANDLE_H
#define EB_HANDLE_H

#include "store/base.h"
#include "tcl/package.h"

typedef EB_ARRAY(Tcl_Obj *) EbObjCache;

typedef struct EbHandle {
    size_t references;
    size_t pins; /* queries and analyses under way; a live feed must wait for them */
    EbPackage *package;
    EbBase *base;
    Tcl_Command token; /* NULL once the command is deleted */
    struct EbDependent *dependents;
    char separator[8]; /* one character, between a parameter's name and its value */
    bool isQuiet;
    EbObjCache contextNames;
    EbObjCache typeNames;
    size_t contextsInstalled;  /* the number of contexts that have been given a command */
    size_t namesSeen;          /* the size of the base's table of context names at that time */
    Tcl_Obj *declarations;     /* of the timing model, or NULL; see timingcmd.c */
    struct EbPyramid *pyramid; /* shared by the base's timelines, once there is one */
} EbHandle;

/* The first member of the client data of each command that is deleted with its base. */
typedef struct EbDependent {
    EbHandle *handle;
    Tcl_Command token;
    struct EbDependent *next;
    struct EbDependent **link; /* what points to this, or NULL once it is off the list */
    uint32_t context;          /* for a context command */
} EbDependent;

/* One invocation of a subcommand. `objv` starts after the subcommand's name. */
typedef struct EbCall {
    Tcl_Interp *interp;
    EbPackage *package;
    EbHandle *handle;
    EbBase *base;
    uint32_t context; /* of a context command; else EB_NONE */
    void *clientData;
    int objc;
    Tcl_Obj *const *objv;
} EbCall;

typedef int EbSubcommandProc(const EbCall *call);

/* A table of subcommands ends with a NULL name. */
typedef struct EbSubcommand {
    const char *name;
    EbSubcommandProc *run;
    int fewestArguments;
    int mostArguments;
    const char *usage;
} EbSubcommand;

enum { EB_ANY_NUMBER = INT_MAX };

static inline EbCall
EbCallOf(EbHandle *handle, uint32_t context, void *clientData, int objc, Tcl_Obj *const objv[])
{
    return (EbCall){handle->package->interp,
                    handle->package,
                    handle,
                    handle->base,
                    context,
                    clientData,
                    objc - 2,
                    objv + 2};
}

/* Gives the standard error, with the usage of the call's command and subcommand. */
int EbWrongArguments(const EbCall *call, const char *usage);

/* Abbreviations are refused, so that a new subcommand cannot break a script. */
static inline int
EbDispatch(const EbSubcommand *table, const EbCall *call)
{
    int index;
    if (call->objc < 0) {
        return EbWrongArguments(call, "subcommand ?arg ...?");
    }
    if (Tcl_GetIndexFromObjStruct(call->interp, call->objv[-1], table, sizeof *table, "subcommand",
                                  TCL_EXACT, &index) != TCL_OK) {
        return TCL_ERROR;
    }
    if (call->objc < table[index].fewestArguments || call->objc > table[index].mostArguments) {
        return EbWrongArguments(call, table[index].usage);
    }
    return table[index].run(call);
}

static inline int
EbReturnInteger(const EbCall *call, Tcl_WideInt number)
{
    Tcl_SetObjResult(call->interp, number == 0 || number == 1 ? call->package->booleans[number]
                                                              : Tcl_NewWideIntObj(number));
    return TCL_OK;
}

/* handle.c. A function that returns false or NULL has set the engine's error. */

/* Takes ownership of the base, even on failure. The caller gets the only reference. */
EbHandle *EbHandleCreate(EbPackage *package, EbBase *base, const char *separator);
void EbHandleRelease(EbHandle *handle);

/* Keeps the base alive and stops it from growing, whatever a script does meanwhile. */
static inline void
EbPin(EbHandle *handle)
{
    handle->references++;
    handle->pins++;
}

static inline void
EbUnpin(EbHandle *handle)
{
    handle->pins--;
    EbHandleRelease(handle);
}

Tcl_CmdDeleteProc EbBaseCommandDeleted;

void EbAttach(EbHandle *handle, EbDependent *dependent);

/* For a dependent's delete procedure. Frees the dependent, and releases its handle. */
void EbDetachAndFree(EbDependent *dependent);

/* These return cached objects, to which the handle holds a reference. */
Tcl_Obj *EbContextNameObj(EbHandle *handle, uint32_t context);
Tcl_Obj *EbTypeNameObj(EbHandle *handle, uint32_t type);

/* install.c, with errors as above. */

/* The handle of the base with this name. */
EbHandle *EbFindHandle(EbPackage *package, Tcl_Obj *name);

/* For a command whose first argument is a base. If NULL, the error is in the interpreter. */
static inline EbHandle *
EbBaseArgument(EbPackage *package, Tcl_Interp *interp, Tcl_Obj *const objv[], bool isCountRight,
               const char *usage)
{
    if (!isCountRight) {
        Tcl_WrongNumArgs(interp, 1, objv, usage);
        return NULL;
    }
    EbHandle *handle = EbFindHandle(package, objv[1]);
    if (!handle) {
        EbTclError(package);
    }
    return handle;
}

/* The name that a new command will have: global, unless it names a namespace. */
Tcl_Obj *EbQualify(Tcl_Interp *interp, Tcl_Obj *name);

/* Fails unless the full name is free, or its command has this delete procedure. */
bool EbCheckName(EbPackage *package, Tcl_Obj *fullName, Tcl_CmdDeleteProc *replaceable);

/* Creates the commands of the base and its contexts, replacing any base of that full name. */
bool EbHandleInstall(EbHandle *handle, Tcl_Obj *fullName);

/*
 * After the base has grown: creates commands for new contexts, and replaces the commands of renamed
 * contexts. Deleting the old commands may run their traces.
 */
bool EbHandleCatchUp(EbHandle *handle, Tcl_Obj *fullName);

/* basecmd.c and contextcmd.c. Both use Tcl's NRE, so that the body of `foreach` can yield. */
Tcl_ObjCmdProc EbBaseCommand;
Tcl_ObjCmdProc EbContextCommand;

/* describe.c */

/* Returns the row's description, in the form that `objv` asks for: nothing, or -format words. */
int EbReturnDescription(const EbCall *call, EbRow row, int objc, Tcl_Obj *const objv[]);

Tcl_Obj *EbDescribeNote(EbHandle *handle, const EbNote *note);

#endif

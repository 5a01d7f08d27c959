/*
 * A base as scripts see it: its command, and the context and cursor commands that go with it.
 *
 * A handle is a counted reference. Its commands hold one each, and so does anything that runs a
 * script, since the script may destroy the base, load over it, or delete the interpreter.
 */
#ifndef EB_HANDLE_H
#define EB_HANDLE_H

#include "store/base.h"
#include "tcl/package.h"

typedef EB_ARRAY(Tcl_Obj *) EbObjCache;

typedef struct EbHandle {
    size_t references;
    size_t pins; /* questions under way; while there are any, a live feed must wait */
    EbPackage *package;
    EbBase *base;
    Tcl_Command token; /* NULL once the command is deleted */
    struct EbDependent *dependents;
    char separator[8]; /* one character, between a parameter's name and its value */
    bool isQuiet;
    EbObjCache contextNames;
    EbObjCache typeNames;
    size_t contextsInstalled;  /* how many have been given a command, */
    size_t namesSeen;          /* and how many names had been given out by then */
    struct EbPyramid *pyramid; /* shared by the base's timelines, once there is one */
} EbHandle;

/* The start of the client data of a command that is deleted with its base. */
typedef struct EbDependent {
    EbHandle *handle;
    Tcl_Command token;
    struct EbDependent *next;
    struct EbDependent **link; /* what points to this, or NULL once it is off the list */
    uint32_t context;          /* a context command's */
} EbDependent;

/* A subcommand's call. `objv` starts after the subcommand's name. */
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

/* A table of these ends in one with no name. */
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

/* Names must be whole, so that a new subcommand cannot break a script. */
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

/* handle.c. What returns false or NULL has set the engine's error. */

/* Takes over the base, also when it fails. The caller gets the one reference. */
EbHandle *EbHandleCreate(EbPackage *package, EbBase *base, const char *separator);
void EbHandleRelease(EbHandle *handle);

/* Keeps the base alive and the same size, whatever a script does meanwhile. */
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

/* For a dependent's delete procedure. Frees it, and drops its reference. */
void EbDetachAndFree(EbDependent *dependent);

/* Shared; the handle holds a reference. */
Tcl_Obj *EbContextNameObj(EbHandle *handle, uint32_t context);
Tcl_Obj *EbTypeNameObj(EbHandle *handle, uint32_t type);

/* install.c, with errors as above. */

/* The handle of the base with this name. */
EbHandle *EbFindHandle(EbPackage *package, Tcl_Obj *name);

/* The name that a new command will have: global, unless it names a namespace. */
Tcl_Obj *EbQualify(Tcl_Interp *interp, Tcl_Obj *name);

/* Fails unless the full name is free, or its command has this delete procedure. */
bool EbCheckName(EbPackage *package, Tcl_Obj *fullName, Tcl_CmdDeleteProc *replaceable);

/* Creates the base's command and its contexts', in place of any base of that full name. */
bool EbHandleInstall(EbHandle *handle, Tcl_Obj *fullName);

/*
 * After the base has grown: makes commands for new contexts, and renames those of renamed ones. It
 * may run their traces.
 */
bool EbHandleCatchUp(EbHandle *handle, Tcl_Obj *fullName);

/* basecmd.c and contextcmd.c. They are non-recursive, so that a loop's body can yield. */
Tcl_ObjCmdProc EbBaseCommand;
Tcl_ObjCmdProc EbContextCommand;

/* describe.c */

/* Returns the row's description, in the form that `objv` asks for: nothing, or -format words. */
int EbReturnDescription(const EbCall *call, EbRow row, int objc, Tcl_Obj *const objv[]);

Tcl_Obj *EbDescribeNote(EbHandle *handle, const EbNote *note);

#endif

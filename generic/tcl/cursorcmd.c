/*
 * wvCoordsCreate, and the cursor commands that it creates.
 */
#include "index/cursor.h"
#include "index/objects.h"
#include "tcl/queries.h"

typedef struct Command {
    EbDependent dependent;
    EbCursor cursor;
    size_t references; /* held by the command, and while it runs */
} Command;

typedef bool LockReader(const EbHandle *handle, const char *word, EbCursorLocks *locks);

static EbCursor *
Cursor(const EbCall *call)
{
    return &((Command *)call->clientData)->cursor;
}

static EbRow
Row(const EbCall *call)
{
    return Cursor(call)->isPastEnd ? EB_NONE : Cursor(call)->row;
}

static int
ReturnMove(const EbCall *call, EbMove move)
{
    return move == EB_MOVE_FAILED ? EbTclError(call->package) : EbReturnInteger(call, move);
}

static int
Next(const EbCall *call)
{
    return ReturnMove(call, EbCursorNext(Cursor(call)));
}

static int
Previous(const EbCall *call)
{
    return ReturnMove(call, EbCursorPrevious(Cursor(call)));
}

static int
TimeSet(const EbCall *call)
{
    EbTime time;
    if (!EbGetTime(call->package, call->objv[0], &time)) {
        return EbTclError(call->package);
    }
    return ReturnMove(call, EbCursorSeek(Cursor(call), time));
}

static int
Current(const EbCall *call)
{
    return EbReturnDescription(call, Row(call), call->objc, call->objv);
}

static int
Get(const EbCall *call)
{
    return EbReturnField(call, Row(call));
}

/* In the three LockReaders, a NULL word removes the lock. */

static bool
ReadContextLock(const EbHandle *handle, const char *word, EbCursorLocks *locks)
{
    locks->context = word ? EbFindOneContext(handle->base, word) : EB_NONE;
    return !word || locks->context != EB_NONE;
}

static bool
ReadTypeLock(const EbHandle *handle, const char *word, EbCursorLocks *locks)
{
    locks->type = word;
    return !word || EbBaseKnows(handle->base, EB_TYPE_NAMES, word);
}

static bool
ReadObjectLock(const EbHandle *handle, const char *word, EbCursorLocks *locks)
{
    locks->hasObject = word != NULL;
    return !word || EbParseOneObject(handle->base, word, &locks->object);
}

/* WindView's scripts may pass a name when they unlock, which is ignored. */
static int
Lock(const EbCall *call, LockReader *read, const char *usage)
{
    int isOn;
    if (Tcl_GetBooleanFromObj(call->interp, call->objv[0], &isOn) != TCL_OK) {
        return TCL_ERROR;
    }
    if (isOn && call->objc < 2) {
        return EbWrongArguments(call, usage);
    }
    EbCursorLocks locks = EbLocksOfCursor(Cursor(call));
    const bool isLocked =
        read(call->handle, isOn ? EbGetText(call->package, call->objv[1]) : NULL, &locks) &&
        EbCursorLock(Cursor(call), &locks);
    return isLocked ? TCL_OK : EbTclError(call->package);
}

static int
ContextLock(const EbCall *call)
{
    return Lock(call, ReadContextLock, "1 context");
}

static int
EventTypeLock(const EbCall *call)
{
    return Lock(call, ReadTypeLock, "1 type");
}

static int
ObjectIdLock(const EbCall *call)
{
    return Lock(call, ReadObjectLock, "1 id");
}

static Tcl_Obj *
ContextName(const EbCall *call, uint32_t context)
{
    return EbNewString(call->package,
                       context == EB_NONE ? "" : EbContextOf(call->base, context)->name);
}

static Tcl_Obj *
DescribePosition(const EbCall *call)
{
    const EbRow row = Row(call);
    const bool isOnEvent = row != EB_NONE;
    const uint32_t context = isOnEvent ? EbContextAt(call->base, row) : EB_NONE;
    const EbCursorLocks locks = EbLocksOfCursor(Cursor(call));
    const EbValue object = locks.hasObject ? EbObjectValue(call->base, locks.object)
                                           : (EbValue){.kind = EB_VALUE_EMPTY};
    Tcl_Obj *objectLock = EbNewValue(call->package, &object);
    if (!objectLock) {
        return NULL;
    }
    Tcl_Obj *dict = Tcl_NewDictObj();
    EbDictSet(dict, "time", isOnEvent ? EbNewTime(EbTimeAt(call->base, row)) : Tcl_NewObj());
    EbDictSet(dict, "context", ContextName(call, context));
    EbDictSet(dict, "index",
              isOnEvent ? EbNewUnsigned(EbRowListSeek(&EbContextOf(call->base, context)->rows, row))
                        : Tcl_NewObj());
    EbDictSet(dict, "seq", isOnEvent ? EbNewUnsigned(row) : Tcl_NewObj());
    EbDictSet(dict, "contextLock", ContextName(call, locks.context));
    EbDictSet(dict, "eventTypeLock", EbNewString(call->package, locks.type ? locks.type : ""));
    EbDictSet(dict, "objectIdLock", objectLock);
    return dict;
}

static int
Info(const EbCall *call)
{
    return EbReturn(call->package, DescribePosition(call));
}

/* Through `puts`, so that a console that has replaced it gets the line. */
static int
Print(const EbCall *call)
{
    Tcl_Obj *words[] = {Tcl_NewStringObj("::puts", -1), DescribePosition(call)};
    if (!words[1]) {
        EbDiscard(words[0]);
        return EbTclError(call->package);
    }
    return Tcl_EvalObjEx(call->interp, Tcl_NewListObj(2, words), TCL_EVAL_GLOBAL);
}

static int
Destroy(const EbCall *call)
{
    Tcl_DeleteCommandFromToken(call->interp, ((Command *)call->clientData)->dependent.token);
    return TCL_OK;
}

static int
Dispatch(Command *command, int objc, Tcl_Obj *const objv[])
{
    static const EbSubcommand subcommands[] = {
        {"*", Current, 0, EB_ANY_NUMBER, "?-format word ...?"},
        {"++", Next, 0, 0, NULL},
        {"--", Previous, 0, 0, NULL},
        {"contextLock", ContextLock, 1, 2, "boolean ?context?"},
        {"destroy", Destroy, 0, 0, NULL},
        {"eventTypeLock", EventTypeLock, 1, 2, "boolean ?type?"},
        {"get", Get, 1, 1, "field"},
        {"info", Info, 0, 0, NULL},
        {"objectIdLock", ObjectIdLock, 1, 2, "boolean ?id?"},
        {"print", Print, 0, 0, NULL},
        {"timeSet", TimeSet, 1, 1, "time"},
        {NULL, NULL, 0, 0, NULL},
    };
    const EbCall call = EbCallOf(command->dependent.handle, EB_NONE, command, objc, objv);
    return EbDispatch(subcommands, &call);
}

static void
Release(Command *command)
{
    if (--command->references == 0) {
        EbCursorFree(&command->cursor);
        EbDetachAndFree(&command->dependent);
    }
}

static int
Step(Command *command)
{
    EbPackage *package = command->dependent.handle->package;
    const EbMove move = EbCursorNext(&command->cursor);
    if (EB_RARELY(move == EB_MOVE_FAILED)) {
        return EbTclError(package);
    }
    Tcl_SetObjResult(package->interp, package->booleans[move]);
    return TCL_OK;
}

/* `++` bypasses the subcommand table, as the lookup would be a large part of a step's cost. */
static int
CursorCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    (void)interp;
    Command *command = clientData;
    const char *word = objc == 2 ? objv[1]->bytes : NULL;
    const bool isStep = word && word[0] == '+' && word[1] == '+' && word[2] == '\0';

    /* A move may build an index, and so poll. */
    command->references++;
    command->dependent.handle->pins++;
    const int code = isStep ? Step(command) : Dispatch(command, objc, objv);
    command->dependent.handle->pins--;
    Release(command);
    return code;
}

static void
CursorDeleted(void *clientData)
{
    Command *command = clientData;
    command->dependent.token = NULL;
    Release(command);
}

static const char *
OptionalWord(EbPackage *package, int index, int objc, Tcl_Obj *const objv[])
{
    return index < objc && *Tcl_GetString(objv[index]) ? EbGetText(package, objv[index]) : NULL;
}

static bool
Place(const EbHandle *handle, EbCursor *cursor, int objc, Tcl_Obj *const objv[])
{
    EbPackage *package = handle->package;
    EbTime time;
    if (!EbGetTime(package, objv[3], &time)) {
        return false;
    }
    if (time < 0 || time > EbBaseEnd(handle->base)) {
        char end[EB_NUMBER_SPACE];
        *EbWriteTime(end, EbBaseEnd(handle->base)) = '\0';
        return EB_FAIL(&package->engine, EB_ERROR_VALUE, "time", NULL,
                       "the time %.200s is outside the log: it must be from 0 to %s",
                       EbGetText(package, objv[3]), end);
    }
    EbCursorLocks locks = {0};
    return ReadContextLock(handle, OptionalWord(package, 4, objc, objv), &locks) &&
           ReadTypeLock(handle, OptionalWord(package, 5, objc, objv), &locks) &&
           EbCursorLock(cursor, &locks) && EbCursorSeek(cursor, time) != EB_MOVE_FAILED;
}

/* Deleting an older cursor of this name runs its traces, which may destroy the base. */
static bool
ClaimName(const EbHandle *handle, Tcl_Obj *fullName)
{
    EbPackage *package = handle->package;
    if (!EbCheckName(package, fullName, CursorDeleted)) {
        return false;
    }
    Tcl_DeleteCommand(package->interp, Tcl_GetString(fullName));
    return EbCheckName(package, fullName, NULL) &&
           (handle->token || EB_FAIL(&package->engine, EB_ERROR_VALUE, "base", NULL,
                                     "the event base was destroyed meanwhile"));
}

int
EbCoordsCreateCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbPackage *package = clientData;
    if (objc < 4 || objc > 6) {
        Tcl_WrongNumArgs(interp, 1, objv, "name ebHandle time ?context? ?eventType?");
        return TCL_ERROR;
    }
    EbHandle *handle = EbFindHandle(package, objv[2]);
    Command *command = handle ? EbAllocateZeroed(&package->engine, 1, sizeof *command) : NULL;
    if (!command) {
        return EbTclError(package);
    }
    EbAttach(handle, &command->dependent);
    command->references = 1;
    command->cursor.base = handle->base;
    Tcl_Obj *fullName = EbQualify(interp, objv[1]);
    Tcl_IncrRefCount(fullName);
    EbPin(handle);
    const bool isPlaced = Place(handle, &command->cursor, objc, objv);
    EbUnpin(handle);
    const bool isReady = isPlaced && ClaimName(handle, fullName);
    if (isReady) {
        command->dependent.token = Tcl_CreateObjCommand(interp, Tcl_GetString(fullName),
                                                        CursorCommand, command, CursorDeleted);
    } else {
        CursorDeleted(command);
    }
    Tcl_DecrRefCount(fullName);
    return EbReturn(package, isReady ? objv[1] : NULL);
}

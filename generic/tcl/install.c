/*
 * Gives a base and its contexts their commands, and never takes a name that another command has.
 */
#include "tcl/handle.h"

static void
ContextCommandDeleted(void *dependent)
{
    EbDetachAndFree(dependent);
}

Tcl_Obj *
EbQualify(Tcl_Interp *interp, Tcl_Obj *name)
{
    const char *text = Tcl_GetString(name);
    const char *separator = strstr(text, "::");
    const Tcl_Namespace *current = Tcl_GetCurrentNamespace(interp);
    Tcl_Obj *fullName = Tcl_NewObj();
    Tcl_AppendStringsToObj(fullName,
                           separator > text && current->parentPtr ? current->fullName : "",
                           separator == text ? "" : "::", text, (char *)NULL);
    return fullName;
}

/* The client data of the command, if it has this delete procedure. */
static void *
/* cppcheck-suppress constParameter ; a function cannot be const */
FindCommand(Tcl_Interp *interp, const char *name, Tcl_CmdDeleteProc *deleteProc)
{
    Tcl_CmdInfo info;
    return Tcl_GetCommandInfo(interp, name, &info) && info.deleteProc == deleteProc
               ? info.deleteData
               : NULL;
}

EbHandle *
EbFindHandle(EbPackage *package, Tcl_Obj *name)
{
    EbHandle *handle = FindCommand(package->interp, Tcl_GetString(name), EbBaseCommandDeleted);
    if (handle && handle->token) {
        return handle;
    }
    EbSetError(&package->engine, EB_ERROR_LOOKUP, "base", EbGetText(package, name),
               "\"%.200s\" is not an event base: load one with wvEventBaseLoad",
               EbGetText(package, name));
    return NULL;
}

bool
EbCheckName(EbPackage *package, Tcl_Obj *fullName, Tcl_CmdDeleteProc *replaceable)
{
    const char *name = Tcl_GetString(fullName);
    if (Tcl_InterpDeleted(package->interp)) {
        return EB_FAIL(&package->engine, EB_ERROR_VALUE, "name", NULL,
                       "the interpreter has been deleted");
    }
    if (name[strlen(name) - 1] == ':') {
        return EB_FAIL(&package->engine, EB_ERROR_VALUE, "name", NULL,
                       "a command's name must not be empty or end in a colon");
    }
    return !Tcl_FindCommand(package->interp, name, NULL, TCL_GLOBAL_ONLY) ||
           (replaceable && FindCommand(package->interp, name, replaceable)) ||
           EB_FAIL(&package->engine, EB_ERROR_VALUE, "name", NULL,
                   "the command \"%.200s\" already exists: delete it, or choose another name",
                   EbGetText(package, fullName) + 2);
}

static Tcl_Obj *
ContextCommandName(EbHandle *handle, Tcl_Obj *root, uint32_t context)
{
    Tcl_Obj *name = Tcl_DuplicateObj(root);
    Tcl_AppendStringsToObj(name, ".", Tcl_GetString(handle->contextNames.items[context]),
                           (char *)NULL);
    return name;
}

/* Does every step that can fail, so that a failed load leaves the old base of that name intact. */
static bool
PrepareContext(EbHandle *handle, Tcl_Obj *root, uint32_t context, EbDependent **prepared)
{
    EbPackage *package = handle->package;
    if (!EbContextNameObj(handle, context)) {
        return false;
    }
    Tcl_Obj *name = ContextCommandName(handle, root, context);
    const EbDependent *other =
        FindCommand(package->interp, Tcl_GetString(name), ContextCommandDeleted);
    const bool isReplaced =
        other &&
        other->handle == FindCommand(package->interp, Tcl_GetString(root), EbBaseCommandDeleted);
    const bool isFree = isReplaced || EbCheckName(package, name, NULL);
    EbDiscard(name);
    EbDependent *dependent = isFree ? EbAllocate(&package->engine, 1, sizeof *dependent) : NULL;
    if (dependent) {
        *dependent = (EbDependent){.next = *prepared, .context = context};
        *prepared = dependent;
    }
    return dependent != NULL;
}

static int
CallBaseCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    return Tcl_NRCallObjProc(interp, EbBaseCommand, clientData, objc, objv);
}

static int
CallContextCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    return Tcl_NRCallObjProc(interp, EbContextCommand, clientData, objc, objv);
}

static void
InstallContext(EbHandle *handle, Tcl_Obj *root, EbDependent *dependent)
{
    Tcl_Obj *name = ContextCommandName(handle, root, dependent->context);
    EbAttach(handle, dependent);
    dependent->token =
        Tcl_NRCreateCommand(handle->package->interp, Tcl_GetString(name), CallContextCommand,
                            EbContextCommand, dependent, ContextCommandDeleted);
    EbDiscard(name);
}

/*
 * Deleting a command runs its traces, which may do anything. So the old base is deleted first, and
 * the names are then checked again. Creating the commands replaces nothing, and runs no script.
 */
bool
EbHandleInstall(EbHandle *handle, Tcl_Obj *fullName)
{
    EbPackage *package = handle->package;
    EbDependent *prepared = NULL;
    bool isGood = EbCheckName(package, fullName, EbBaseCommandDeleted);
    for (uint32_t i = 0; isGood && i < handle->base->contexts.all.count; i++) {
        isGood = PrepareContext(handle, fullName, i, &prepared);
    }
    if (isGood) {
        Tcl_DeleteCommand(package->interp, Tcl_GetString(fullName));
        isGood = EbCheckName(package, fullName, NULL);
    }
    for (const EbDependent *next = prepared; isGood && next; next = next->next) {
        Tcl_Obj *name = ContextCommandName(handle, fullName, next->context);
        isGood = EbCheckName(package, name, NULL);
        EbDiscard(name);
    }
    if (isGood) {
        handle->contextsInstalled = handle->base->contexts.all.count;
        handle->namesSeen = handle->base->contexts.byName.entries.count;
        handle->references++;
        handle->token =
            Tcl_NRCreateCommand(package->interp, Tcl_GetString(fullName), CallBaseCommand,
                                EbBaseCommand, handle, EbBaseCommandDeleted);
    }
    while (prepared) {
        EbDependent *dependent = prepared;
        prepared = dependent->next;
        if (isGood) {
            InstallContext(handle, fullName, dependent);
        } else {
            EbFree(&package->engine, dependent);
        }
    }
    return isGood;
}

/* If the name is taken, a load fails, but a live log only warns and goes on without the command. */
static bool
InstallLate(EbHandle *handle, Tcl_Obj *root, uint32_t context)
{
    EbPackage *package = handle->package;
    if (!EbContextNameObj(handle, context)) {
        return false;
    }
    Tcl_Obj *name = ContextCommandName(handle, root, context);
    const bool isFree = EbCheckName(package, name, NULL);
    EbDiscard(name);
    if (!isFree) {
        return EbBaseWarn(handle->base, "the context %s has no command, as the name is taken",
                          EbContextOf(handle->base, context)->name);
    }
    EbDependent *dependent = EbAllocate(&package->engine, 1, sizeof *dependent);
    if (dependent) {
        *dependent = (EbDependent){.context = context};
        InstallContext(handle, root, dependent);
    }
    return dependent != NULL;
}

/* Gives renamed contexts new commands, and appends their old commands' names to `formerNames`. */
static bool
InstallRenamed(EbHandle *handle, Tcl_Obj *root, Tcl_Obj *formerNames)
{
    bool isGood = true;
    for (uint32_t i = 0; i < handle->contextsInstalled; i++) {
        Tcl_Obj **cached = &handle->contextNames.items[i];
        if (strcmp(EbGetText(handle->package, *cached), EbContextOf(handle->base, i)->name) != 0) {
            Tcl_ListObjAppendElement(NULL, formerNames, ContextCommandName(handle, root, i));
            Tcl_DecrRefCount(*cached);
            *cached = NULL;
            isGood &= InstallLate(handle, root, i);
        }
    }
    return isGood;
}

static void
DeleteContextCommands(const EbHandle *handle, Tcl_Obj *list)
{
    Tcl_Interp *interp = handle->package->interp;
    Tcl_Size count;
    Tcl_Obj **names;
    Tcl_ListObjGetElements(NULL, list, &count, &names);
    for (Tcl_Size i = 0; i < count; i++) {
        const EbDependent *command =
            FindCommand(interp, Tcl_GetString(names[i]), ContextCommandDeleted);
        if (command && command->handle == handle) {
            Tcl_DeleteCommandFromToken(interp, command->token);
        }
    }
}

bool
EbHandleCatchUp(EbHandle *handle, Tcl_Obj *fullName)
{
    const EbContexts *contexts = &handle->base->contexts;
    const size_t newNames = contexts->byName.entries.count - handle->namesSeen;
    if (!handle->token || (newNames == 0 && handle->contextsInstalled == contexts->all.count)) {
        return true;
    }
    Tcl_Obj *formerNames = Tcl_NewObj();
    bool isGood = newNames == contexts->all.count - handle->contextsInstalled ||
                  InstallRenamed(handle, fullName, formerNames);
    handle->namesSeen += newNames;
    while (isGood && handle->contextsInstalled < contexts->all.count) {
        isGood = InstallLate(handle, fullName, (uint32_t)handle->contextsInstalled);
        handle->contextsInstalled += isGood;
    }
    DeleteContextCommands(handle, formerNames);
    EbDiscard(formerNames);
    return isGood;
}

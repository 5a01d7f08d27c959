/*
 * wvEventBaseLoad: opens a log through Tcl's file system, and feeds it to the reader.
 */
#include <stdio.h>

#include "readers/input.h"
#include "readers/wvr/reader.h"
#include "tcl/handle.h"

typedef struct Load {
    EbPackage *package;
    Tcl_Obj *path;
    Tcl_Obj *definitionPaths;
    Tcl_Obj *progress;
    const char *separator;
    bool isStrict;
    bool isQuiet;
    EbDefinitionStack definitions; /* from -definitions */
    Tcl_Channel channel;
    uint64_t size; /* 0 if it is not known, as for a pipe */
    uint64_t done;
} Load;

static bool
ParseOptions(Load *load, int objc, Tcl_Obj *const objv[])
{
    static const char *const options[] = {"-definitions", "-format", "-progress", "-separator",
                                          "-quiet",       "-strict", NULL};
    enum { DEFINITIONS, FORMAT, PROGRESS, SEPARATOR, QUIET, STRICT };
    static const char *const formats[] = {"wvr", NULL};
    EbPackage *package = load->package;
    for (int i = 3; i < objc; i++) {
        int option;
        if (Tcl_GetIndexFromObj(package->interp, objv[i], options, "option", TCL_EXACT, &option) !=
            TCL_OK) {
            return EbHostFailed(package);
        }
        if (option < QUIET && ++i == objc) {
            return EB_FAIL(&package->engine, EB_ERROR_VALUE, "option", NULL,
                           "the option %s needs a value", options[option]);
        }
        int format;
        if (option == FORMAT && Tcl_GetIndexFromObj(package->interp, objv[i], formats, "format",
                                                    TCL_EXACT, &format) != TCL_OK) {
            return EbHostFailed(package);
        }
        if (option == SEPARATOR &&
            (Tcl_GetCharLength(objv[i]) != 1 || Tcl_UniCharIsControl(Tcl_GetUniChar(objv[i], 0)))) {
            return EB_FAIL(&package->engine, EB_ERROR_VALUE, "separator", NULL,
                           "the separator must be one printable character");
        }
        load->separator = option == SEPARATOR ? EbGetText(package, objv[i]) : load->separator;
        load->definitionPaths = option == DEFINITIONS ? objv[i] : load->definitionPaths;
        load->progress = option == PROGRESS ? objv[i] : load->progress;
        load->isQuiet |= option == QUIET;
        load->isStrict |= option == STRICT;
    }
    return true;
}

/* Pushes the files that a procedure of the library lists. */
static bool
PushListed(EbPackage *package, const char *procedure, Tcl_Obj *argument, EbDefinitionStack *stack)
{
    Tcl_Obj *paths = EbCallLibrary(package, procedure, argument);
    if (!paths) {
        return false;
    }
    const bool arePushed = EbPushDefinitionFiles(package, paths, stack);
    Tcl_DecrRefCount(paths);
    return arePushed;
}

static bool
PushAll(const EbDefinitionStack *from, EbDefinitionStack *to)
{
    for (size_t i = 0; i < from->count; i++) {
        if (!EbDefinitionsPush(to, from->items[i])) {
            return false;
        }
    }
    return true;
}

static bool
Define(void *clientData, uint32_t revision, EbDefinitionStack *stack)
{
    const Load *load = clientData;
    char digits[EB_NUMBER_SPACE];
    snprintf(digits, sizeof digits, "%08lx", (unsigned long)revision);
    return PushListed(load->package, "::eventbase::FilesForRevision", Tcl_NewStringObj(digits, -1),
                      stack) &&
           PushAll(&load->package->definitions, stack) && PushAll(&load->definitions, stack);
}

static bool
Open(Load *load)
{
    Tcl_Interp *interp = load->package->interp;
    load->channel = Tcl_FSOpenFileChannel(interp, load->path, "rb", 0);
    if (!load->channel) {
        return EbHostFailed(load->package);
    }
    Tcl_StatBuf *status = Tcl_AllocStatBuf();
    if (Tcl_FSStat(load->path, status) == 0) {
        load->size = Tcl_GetSizeFromStat(status);
    }
    Tcl_Free((char *)status);
    return true;
}

/* A raw read goes straight to its place, and not through the channel's buffers. */
static bool
ReadFile(void *clientData, uint8_t *bytes, size_t *size)
{
    Load *load = clientData;
    const Tcl_Size count =
        Tcl_ReadRaw(Tcl_GetTopChannel(load->channel), (char *)bytes, (Tcl_Size)*size);
    if (count < 0) {
        Tcl_Interp *interp = load->package->interp;
        Tcl_SetObjResult(interp, Tcl_ObjPrintf("error reading \"%s\": %s",
                                               Tcl_GetString(load->path), Tcl_PosixError(interp)));
        return EbHostFailed(load->package);
    }
    *size = (size_t)count;
    load->done += *size;
    return true;
}

static bool
ReportProgress(const Load *load)
{
    if (!load->progress || !*Tcl_GetString(load->progress)) {
        return true;
    }
    Tcl_Interp *interp = load->package->interp;
    Tcl_Obj *command = Tcl_DuplicateObj(load->progress);
    Tcl_IncrRefCount(command);
    Tcl_Size length;
    int code = Tcl_ListObjLength(interp, command, &length);
    if (code == TCL_OK) {
        Tcl_ListObjAppendElement(NULL, command, EbNewUnsigned(load->done));
        Tcl_ListObjAppendElement(NULL, command,
                                 EbNewUnsigned(load->size > load->done ? load->size : load->done));
        code = Tcl_EvalObjEx(interp, command, TCL_EVAL_GLOBAL);
    }
    Tcl_DecrRefCount(command);
    if (code == TCL_ERROR) {
        return EbHostFailed(load->package);
    }
    Tcl_ResetResult(interp);
    if (code == TCL_BREAK) {
        Tcl_SetObjResult(interp, Tcl_NewStringObj("the load was cancelled", -1));
        Tcl_SetErrorCode(interp, "EVENTBASE", "CANCELLED", (char *)NULL);
        return EbHostFailed(load->package);
    }
    return true;
}

static bool
Pump(const Load *load, EbInput *input, EbWvrReader *reader)
{
    if (!EbInputIsPacked(input) && !EbWvrExpect(reader, load->size)) {
        return false;
    }
    size_t size = 1;
    while (size > 0 && !EbWvrHasEnded(reader)) {
        size = load->package->readSize;
        uint8_t *room = EbWvrReserve(reader, &size);
        if (!room || !EbInputRead(input, room, &size) || !EbWvrPush(reader, size) ||
            !ReportProgress(load)) {
            return false;
        }
    }
    return EbWvrFinish(reader, EbInputLoss(input));
}

static EbBase *
Read(Load *load)
{
    EbEngine *engine = &load->package->engine;
    const char *file = EbGetText(load->package, load->path);
    EbBase *base = EbBaseCreate(engine);
    EbInput *input = base ? EbInputOpen(engine, file, ReadFile, load) : NULL;
    EbWvrReader *reader = input ? EbWvrReaderCreate(base, file, Define, load) : NULL;
    bool isRead = reader && Pump(load, input, reader);
    EbWvrReaderDestroy(reader);
    EbInputClose(input);
    if (isRead && load->isStrict && !base->info.isComplete) {
        isRead = EB_FAIL_AT(engine, EB_ERROR_FORMAT, file, base->info.damageOffset, "%s: %s", file,
                            base->info.warnings.items[base->info.warnings.count - 1]);
    }
    if (!isRead) {
        EbBaseDestroy(base);
        return NULL;
    }
    return base;
}

static void
Announce(const Load *load, const EbBase *base)
{
    const char *file = Tcl_GetString(load->path);
    for (size_t i = 0; i < base->info.warnings.count; i++) {
        Tcl_Obj *warning = EbNewString(load->package, base->info.warnings.items[i]);
        EbPrintLine(TCL_STDERR, Tcl_ObjPrintf("warning: %s: %s", file, Tcl_GetString(warning)));
        EbDiscard(warning);
    }
    Tcl_Obj *flag = Tcl_GetVar2Ex(load->package->interp, "tcl_interactive", NULL, TCL_GLOBAL_ONLY);
    int isInteractive;
    if (flag && Tcl_GetBooleanFromObj(NULL, flag, &isInteractive) == TCL_OK && isInteractive) {
        char length[EB_NUMBER_SPACE];
        *EbWriteTime(length, EbBaseEnd(base)) = '\0';
        char figures[128];
        snprintf(figures, sizeof figures, "%lu events in %zu contexts, %s%s",
                 (unsigned long)EbBaseCount(base), base->contexts.all.count,
                 base->info.clock == EB_CLOCK_TIMER ? length : "no timer",
                 base->info.clock == EB_CLOCK_TIMER ? " s" : "");
        EbPrintLine(TCL_STDOUT, Tcl_ObjPrintf("%s: %s, %s", file, base->info.os, figures));
    }
}

static bool
LoadAs(Load *load, Tcl_Obj *fullName)
{
    EbPackage *package = load->package;
    if (!EbCheckName(package, fullName, EbBaseCommandDeleted) ||
        (load->definitionPaths && !PushListed(package, "::eventbase::FilesAtPaths",
                                              load->definitionPaths, &load->definitions)) ||
        !Open(load)) {
        return false;
    }
    EbBase *base = Read(load);
    Tcl_Close(NULL, load->channel);
    EbHandle *handle = base ? EbHandleCreate(package, base, load->separator) : NULL;
    if (!handle) {
        return false;
    }
    const bool isInstalled = EbHandleInstall(handle, fullName);
    if (isInstalled && !load->isQuiet) {
        Announce(load, base);
    }
    EbHandleRelease(handle);
    return isInstalled;
}

int
EbLoadCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbPackage *package = clientData;
    if (objc < 3) {
        Tcl_WrongNumArgs(interp, 1, objv,
                         "file root ?-definitions files? ?-format format? ?-strict? ?-quiet? "
                         "?-progress command? ?-separator char?");
        return TCL_ERROR;
    }
    Load load = {.package = package, .path = objv[1], .separator = ":"};
    Tcl_Obj *fullName = EbQualify(interp, objv[2]);
    Tcl_IncrRefCount(fullName);
    const bool isLoaded = ParseOptions(&load, objc, objv) && LoadAs(&load, fullName);
    Tcl_DecrRefCount(fullName);
    EbDefinitionsFree(&package->engine, &load.definitions);
    return EbReturn(package, isLoaded ? objv[2] : NULL);
}

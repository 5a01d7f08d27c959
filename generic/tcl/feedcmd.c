/*
 * eventbase::Feed: makes an empty base, and a command that pushes a log into it piece by
 * piece. Where the bytes come from, and when, is up to library/live.
 */
#include <stdio.h>

#include "store/derived.h"
#include "store/rollback.h"
#include "tcl/handle.h"
#include "tcl/load.h"

typedef struct Feed {
    EbDependent dependent;
    size_t references; /* held by the command, and while a subcommand runs */
    Tcl_Obj *root;     /* the base's first name: the prefix of its contexts' commands */
    EbLoading load;
    size_t warningsPrinted;

    const uint8_t *piece; /* what is unread of the latest piece */
    size_t pieceLength;

    char file[4096]; /* the reader points to this, so that a log can be named late */
} Feed;

static void
Release(void *clientData)
{
    Feed *feed = clientData;
    if (--feed->references == 0) {
        EbEndImport(&feed->load.import);
        EbCloseHost(&feed->load.host);
        Tcl_DecrRefCount(feed->load.path);
        Tcl_DecrRefCount(feed->root);
        EbDetachAndFree(&feed->dependent);
    }
}

static void
FeedDeleted(void *feed)
{
    ((Feed *)feed)->dependent.token = NULL;
    Release(feed);
}

static bool
ReadPiece(const EbFile *file, uint8_t *bytes, size_t *size)
{
    Feed *feed = file->owner;
    *size = *size < feed->pieceLength ? *size : feed->pieceLength;
    if (*size > 0) {
        memcpy(bytes, feed->piece, *size);
        feed->piece += *size;
        feed->pieceLength -= *size;
    }
    return true;
}

/* Where a load would fail, a live log ends, with the error as its last warning. */
static void
KeepFailure(const Feed *feed)
{
    EbPackage *package = feed->load.package;
    EbBase *base = feed->load.import.base;
    const char *message = package->engine.error.kind == EB_ERROR_HOST
                              ? EbGetText(package, Tcl_GetObjResult(package->interp))
                              : package->engine.error.message;
    const size_t length = strlen(feed->file);
    if (strncmp(message, feed->file, length) == 0 && strncmp(message + length, ": ", 2) == 0) {
        message += length + 2;
    }
    EbRollBack(base);
    base->info.isComplete = false;
    EbBaseWarn(base, "%s", message);
}

static void
EndLog(Feed *feed, bool isGood)
{
    if (!isGood || !EbMarkDamage(feed->load.import.base)) {
        KeepFailure(feed);
        EbMarkDamage(feed->load.import.base);
    }
    /* A gap may have come with no row. */
    EbInvalidateDerived(feed->load.import.base);
    EbEndImport(&feed->load.import);
}

/* Call this last, as the traces of a context's command may do anything. */
static int
ShowGrowth(const EbCall *call)
{
    Feed *feed = call->clientData;
    while (!EbHandleCatchUp(call->handle, feed->root)) {
        if (feed->load.import.hasEnded) {
            return EbTclError(call->package);
        }
        EndLog(feed, false);
    }
    const size_t first = feed->warningsPrinted;
    feed->warningsPrinted = call->base->info.warnings.count;
    if (!feed->load.isQuiet) {
        EbPrintWarnings(&feed->load, first);
    }
    Tcl_ResetResult(call->interp);
    return EbReturnInteger(call, !feed->load.import.hasEnded);
}

static void
Pump(Feed *feed, bool isAtEnd, const char *loss)
{
    const bool isGood = EbPump(&feed->load.import, isAtEnd, loss);
    if (!isGood || feed->load.import.hasEnded) {
        EndLog(feed, isGood);
    }
}

/* Says whether more bytes are of any use. */
static int
Push(const EbCall *call)
{
    Feed *feed = call->clientData;
    Tcl_Size length = 0;
    feed->piece = Tcl_GetByteArrayFromObj(call->objv[0], &length);
    feed->pieceLength = feed->piece ? (size_t)length : 0;
    if (!feed->load.import.hasEnded) {
        Pump(feed, false, NULL);
    }
    feed->pieceLength = 0;
    return ShowGrowth(call);
}

/* The argument is empty, or says how it is known that bytes are missing. */
static int
Finish(const EbCall *call)
{
    Feed *feed = call->clientData;
    const char *loss = EbGetText(call->package, call->objv[0]);
    if (!feed->load.import.hasEnded) {
        Pump(feed, true, *loss ? loss : NULL);
    } else if (*loss && !EbBaseWarn(call->base, "%s", loss)) {
        return EbTclError(call->package);
    }
    return ShowGrowth(call);
}

/* The base's full name, as it is now. */
static int
Base(const EbCall *call)
{
    Tcl_Obj *name = Tcl_NewObj();
    if (call->handle->token) {
        Tcl_GetCommandFullName(call->interp, call->handle->token, name);
    }
    return EbReturn(call->package, name);
}

/* Says what messages call the log. */
static int
Name(const EbCall *call)
{
    Feed *feed = call->clientData;
    Tcl_IncrRefCount(call->objv[0]);
    Tcl_DecrRefCount(feed->load.path);
    feed->load.path = call->objv[0];
    snprintf(feed->file, sizeof feed->file, "%s", EbGetText(call->package, feed->load.path));
    return TCL_OK;
}

/* Says whether a query or an analysis is running. Nothing may be pushed until it ends. */
static int
IsPinned(const EbCall *call)
{
    return EbReturnInteger(call, call->handle->pins > 0);
}

static int
FeedCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    static const EbSubcommand subcommands[] = {
        {"base", Base, 0, 0, NULL},         {"finish", Finish, 1, 1, "loss"},
        {"isPinned", IsPinned, 0, 0, NULL}, {"name", Name, 1, 1, "file"},
        {"push", Push, 1, 1, "bytes"},      {NULL, NULL, 0, 0, NULL},
    };
    (void)interp;
    Feed *feed = clientData;
    const EbCall call = EbCallOf(feed->dependent.handle, EB_NONE, feed, objc, objv);
    feed->references++;
    const int code = EbDispatch(subcommands, &call);
    Release(feed);
    return code;
}

static Feed *
NewFeed(EbLoading *load, Tcl_Obj *root)
{
    EbPackage *package = load->package;
    EbBase *base = load->import.base = EbBaseCreate(&package->engine);
    EbHandle *handle = base ? EbHandleCreate(package, base, load->separator) : NULL;
    if (!handle) {
        return NULL;
    }
    handle->isQuiet = load->isQuiet;
    base->info.format = package->formats[0].name;
    base->info.os = "";
    Feed *feed = EbAllocateZeroed(&package->engine, 1, sizeof *feed);
    if (feed) {
        EbAttach(handle, &feed->dependent);
        feed->references = 1;
        feed->root = EbQualify(package->interp, root);
        feed->load = *load;
        feed->load.import.file = feed->file;
        feed->load.import.host = &feed->load.host.host;
        feed->load.path = Tcl_NewObj();
        Tcl_IncrRefCount(feed->root);
        Tcl_IncrRefCount(feed->load.path);
    }
    EbHandleRelease(handle);
    return feed;
}

/* The format is not known yet, but a mistake in a .e file should not wait for the log to come. */
static bool
CheckDefinitions(EbTclHost *host)
{
    bool mayBeMaps = false;
    for (const EbFormat *format = host->host.formats; format->name; format++) {
        mayBeMaps |= format->abilities & EB_CAN_GROW && format->abilities & EB_TAKES_MAPS;
    }
    for (EbPaths path = host->host.definitions; mayBeMaps && *path; path++) {
        if (!EbHasExtension(*path, ".e") &&
            host->host.status(&host->host, *path).kind != EB_NO_FILE) {
            return true;
        }
    }
    return EbParseEventFiles(host);
}

int
EbFeedCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbPackage *package = clientData;
    if (objc < 3) {
        Tcl_WrongNumArgs(interp, 1, objv, "name root ?option ...?");
        return TCL_ERROR;
    }
    EbLoading load = {.package = package};
    Feed *feed = EbGetLoadOptions(&load, true, objc - 3, objv + 3) ? NewFeed(&load, objv[2]) : NULL;
    if (!feed) {
        return EbTclError(package);
    }
    EbImport *import = &feed->load.import;
    if (EbOpenHost(&feed->load.host, package, load.definitions) &&
        CheckDefinitions(&feed->load.host)) {
        const EbFile file = {.name = feed->file, .read = ReadPiece, .owner = feed};
        import->input = EbInputOpen(&package->engine, file);
    }
    if (!import->input || !EbHandleInstall(feed->dependent.handle, feed->root)) {
        Release(feed);
        return EbTclError(package);
    }
    feed->dependent.token =
        Tcl_CreateObjCommand(interp, Tcl_GetString(objv[1]), FeedCommand, feed, FeedDeleted);
    return EbReturn(package, objv[1]);
}

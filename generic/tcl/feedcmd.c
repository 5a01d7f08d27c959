/*
 * eventbase::Feed: makes an empty base, and a command that pushes a .wvr log into it piece by
 * piece. Where the bytes come from, and when, is up to library/live.
 */
#include <stdio.h>

#include "formats/calls/format.h"
#include "import/sniff.h"
#include "store/derived.h"
#include "store/rollback.h"
#include "tcl/handle.h"
#include "tcl/load.h"

typedef struct Feed {
    EbDependent dependent;
    size_t references; /* the command's, and a subcommand's, whose scripts may delete that */
    Tcl_Obj *root;     /* the base's first name, which those of its contexts start with */
    EbLoading load;
    EbReader *reader; /* NULL once the log has ended */
    EbInput *input;   /* NULL until there is a whole head to tell the format by */
    size_t warningsPrinted;

    /* What has not been read: the rest of the head, and then of the latest piece. */
    uint8_t head[EB_SNIFFED_BYTES];
    size_t headLength;
    size_t headTaken;
    const uint8_t *piece;
    size_t pieceLength;

    char file[4096]; /* the reader points to this, so that a log can be named late */
} Feed;

static void
CloseReader(Feed *feed)
{
    if (feed->reader) {
        feed->reader->methods->destroy(feed->reader);
    }
    EbInputClose(feed->input);
    feed->reader = NULL;
    feed->input = NULL;
}

static void
Release(void *clientData)
{
    Feed *feed = clientData;
    if (--feed->references == 0) {
        CloseReader(feed);
        EbDefinitionsFree(feed->load.base->engine, &feed->load.definitions);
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

static size_t
TakeFromPiece(Feed *feed, uint8_t *bytes, size_t most)
{
    const size_t size = most < feed->pieceLength ? most : feed->pieceLength;
    if (size > 0) {
        memcpy(bytes, feed->piece, size);
        feed->piece += size;
        feed->pieceLength -= size;
    }
    return size;
}

static bool
GiveBytes(void *clientData, uint8_t *bytes, size_t *size)
{
    Feed *feed = clientData;
    if (feed->headTaken < feed->headLength) {
        *bytes = feed->head[feed->headTaken++];
        *size = 1;
    } else {
        *size = TakeFromPiece(feed, bytes, *size);
    }
    return true;
}

static bool
OpenInput(Feed *feed)
{
    EbEngine *engine = feed->load.base->engine;
    feed->input = EbInputOpen(engine, feed->file, GiveBytes, feed);
    return feed->input &&
           (!EbInputStartsWith(feed->input, CALLS_MAGIC) ||
            EB_FAIL_AT(engine, EB_ERROR_FORMAT, feed->file, 0,
                       "this is a recording of calls, which cannot be read as it grows: load it "
                       "when the program has ended"));
}

static bool
Decode(Feed *feed, bool isAtEnd)
{
    EbReader *reader = feed->reader;
    feed->headLength +=
        TakeFromPiece(feed, feed->head + feed->headLength, sizeof feed->head - feed->headLength);
    if (feed->headLength < sizeof feed->head && !isAtEnd) {
        return true;
    }
    bool isGood = feed->input || OpenInput(feed);
    for (size_t size = 1; isGood && size > 0 && !reader->hasEnded;) {
        size = feed->load.package->readSize;
        uint8_t *room = reader->methods->reserve(reader, &size);
        isGood = room && EbInputRead(feed->input, room, &size) &&
                 (size == 0 || reader->methods->push(reader, size));
    }
    return isGood;
}

/* Where a load would fail, a live log ends, with the error as its last warning. */
static void
KeepFailure(const Feed *feed)
{
    EbPackage *package = feed->load.package;
    EbBase *base = feed->load.base;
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
    if (!isGood || !EbMarkDamage(feed->load.base)) {
        KeepFailure(feed);
        EbMarkDamage(feed->load.base);
    }
    /* A gap may have come with no row. */
    EbInvalidateDerived(feed->load.base);
    CloseReader(feed);
}

/* Comes last, as the traces of a context's command may do anything. */
static int
ShowGrowth(const EbCall *call)
{
    Feed *feed = call->clientData;
    while (!EbHandleCatchUp(call->handle, feed->root)) {
        if (!feed->reader) {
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
    return EbReturnInteger(call, feed->reader != NULL);
}

/* Says whether more bytes are of any use. */
static int
Push(const EbCall *call)
{
    Feed *feed = call->clientData;
    Tcl_Size length = 0;
    feed->piece = Tcl_GetByteArrayFromObj(call->objv[0], &length);
    feed->pieceLength = feed->piece ? (size_t)length : 0;
    const bool isGood = !feed->reader || Decode(feed, false);
    feed->pieceLength = 0;
    if (feed->reader && (!isGood || feed->reader->hasEnded)) {
        EndLog(feed, isGood && feed->reader->methods->finish(feed->reader, NULL));
    }
    return ShowGrowth(call);
}

/* The argument is empty, or says how it is known that bytes are missing. */
static int
Finish(const EbCall *call)
{
    Feed *feed = call->clientData;
    const char *loss = EbGetText(call->package, call->objv[0]);
    if (feed->reader) {
        EndLog(feed, Decode(feed, true) &&
                         feed->reader->methods->finish(feed->reader,
                                                       *loss ? loss : EbInputLoss(feed->input)));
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

static int
FeedCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    static const EbSubcommand subcommands[] = {
        {"base", Base, 0, 0, NULL},   {"finish", Finish, 1, 1, "loss"},
        {"name", Name, 1, 1, "file"}, {"push", Push, 1, 1, "bytes"},
        {NULL, NULL, 0, 0, NULL},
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
    load->base = EbBaseCreate(&package->engine);
    EbHandle *handle = load->base ? EbHandleCreate(package, load->base, load->separator) : NULL;
    if (!handle) {
        return NULL;
    }
    handle->isQuiet = load->isQuiet;
    load->base->info.format = "wvr";
    load->base->info.os = "";
    Feed *feed = EbAllocateZeroed(&package->engine, 1, sizeof *feed);
    if (feed) {
        EbAttach(handle, &feed->dependent);
        feed->references = 1;
        feed->root = EbQualify(package->interp, root);
        feed->load = *load;
        feed->load.file = feed->file;
        feed->load.path = Tcl_NewObj();
        Tcl_IncrRefCount(feed->root);
        Tcl_IncrRefCount(feed->load.path);
    }
    EbHandleRelease(handle);
    return feed;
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
    feed->reader = EbOpenWvr(&feed->load);
    if (!feed->reader || !EbHandleInstall(feed->dependent.handle, feed->root)) {
        Release(feed);
        return EbTclError(package);
    }
    feed->dependent.token =
        Tcl_CreateObjCommand(interp, Tcl_GetString(objv[1]), FeedCommand, feed, FeedDeleted);
    return EbReturn(package, objv[1]);
}

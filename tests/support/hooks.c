/*
 * The package ebtest: what tests and benchmarks need that scripts cannot reach.
 *
 *     ebtest::empty ?arg ...?     does nothing: the baseline for a command's cost
 *     ebtest::failAllocation n    makes the engine's nth allocation from now fail, or none for 0;
 *                                 returns how far off the failure was that had been set before
 *     ebtest::liveAllocations     the number of the engine's blocks, scratch buffers aside
 *     ebtest::progressInterval n  makes questions call -progress at most every n microseconds
 *     ebtest::readSize n          makes loads read, and push to the reader, n bytes at a time
 *     ebtest::threads when        auto, always or never: when work takes a second thread
 *     ebtest::addFormats          adds two formats that make no events: "marked" is any file with
 *                                 "MARK" in it, and "lines" starts with a line of 99 dashes
 */
#include "tcl/package.h"

#ifdef _WIN32
#include "win/commands.h"
#else
#include "unix/commands.h"
#endif

DLLEXPORT int Ebtest_Init(Tcl_Interp *interp);

static int
Empty(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    (void)package;
    (void)interp;
    (void)objc;
    (void)objv;
    return TCL_OK;
}

static bool
GetCount(Tcl_Interp *interp, int objc, Tcl_Obj *const objv[], Tcl_WideInt *count)
{
    if (objc != 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "n");
        return false;
    }
    return Tcl_GetWideIntFromObj(interp, objv[1], count) == TCL_OK;
}

static int
FailAllocation(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbEngine *engine = &((EbPackage *)clientData)->engine;
    Tcl_WideInt count;
    if (!GetCount(interp, objc, objv, &count)) {
        return TCL_ERROR;
    }
    Tcl_SetObjResult(interp, Tcl_NewWideIntObj((Tcl_WideInt)engine->allocationsUntilFailure));
    engine->allocationsUntilFailure = (uint64_t)count;
    return TCL_OK;
}

static int
LiveAllocations(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    const EbPackage *package = clientData;
    const int scratch = (package->text.bytes != NULL);
    (void)objc;
    (void)objv;
    Tcl_SetObjResult(interp,
                     Tcl_NewWideIntObj((Tcl_WideInt)package->engine.liveAllocations - scratch));
    return TCL_OK;
}

static int
ProgressInterval(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    Tcl_WideInt count;
    if (!GetCount(interp, objc, objv, &count)) {
        return TCL_ERROR;
    }
    ((EbPackage *)package)->progressInterval = count;
    return TCL_OK;
}

static int
ReadSize(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    Tcl_WideInt count;
    if (!GetCount(interp, objc, objv, &count)) {
        return TCL_ERROR;
    }
    ((EbPackage *)package)->engine.readSize = (size_t)count;
    return TCL_OK;
}

static int
Threads(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    static const char *const names[] = {"auto", "always", "never", NULL};
    int index;
    if (objc != 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "when");
        return TCL_ERROR;
    }
    if (Tcl_GetIndexFromObj(interp, objv[1], names, "when", TCL_EXACT, &index) != TCL_OK) {
        return TCL_ERROR;
    }
    ((EbPackage *)package)->engine.threads = (EbThreads)index;
    return TCL_OK;
}

static EbMatch
FindMark(const EbProbe *probe)
{
    for (size_t at = 0; at + 4 <= probe->length; at++) {
        if (memcmp(probe->head + at, "MARK", 4) == 0) {
            return EB_MATCHES;
        }
    }
    return EB_NO_MATCH;
}

/* Makes no events. */
static bool
ReadMarked(EbImport *import)
{
    import->base->info.os = "";
    return true;
}

static EbMatch
ProbeLines(const EbProbe *probe)
{
    const size_t dashes = strspn((const char *)probe->head, "-");
    return dashes == 99 && probe->head[dashes] == '\n' ? EB_MATCHES
           : dashes == probe->length                   ? EB_UNDECIDED
                                                       : EB_NO_MATCH;
}

typedef struct LineReader {
    EbReader reader;
    EbBytes bytes;
    EbLogInfo *info;
} LineReader;

/* Each line is a record, and the number of segments that are held is the number of CPUs. */
static bool
CountLines(EbReader *common)
{
    LineReader *reader = (LineReader *)common;
    EbBytes *bytes = &reader->bytes;
    for (const uint8_t *end;
         (end = memchr(bytes->unread, '\n', (size_t)(bytes->end - bytes->unread)));) {
        reader->info->records++;
        bytes->unread = end + 1;
    }
    reader->info->cpus = (uint32_t)bytes->segments.count;
    return true;
}

static bool
FinishLines(EbReader *reader, const char *loss)
{
    (void)loss;
    return CountLines(reader);
}

static void
DestroyLines(EbReader *reader)
{
    EbEngine *engine = reader->bytes->engine;
    EbBytesFree(reader->bytes);
    EbFree(engine, reader);
}

static EbReader *
OpenLines(EbImport *import)
{
    static const EbReaderMethods methods = {CountLines, FinishLines, DestroyLines};
    EbEngine *engine = import->base->engine;
    LineReader *reader = EbAllocate(engine, 1, sizeof *reader);
    if (reader) {
        *reader = (LineReader){{&methods, &reader->bytes, false},
                               {.engine = engine, .isTransient = true},
                               &import->base->info};
        reader->info->os = "";
    }
    return (EbReader *)reader;
}

static int
AddFormats(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    static const EbFormat marked = {"marked",  "Marked dumps", "a marked dump", "a dump",
                                    ".marked", EB_IS_IN_DUMPS, FindMark,        .read = ReadMarked};
    static const EbFormat lines = {"lines", "Lines",     "some lines", "a log",
                                   "",      EB_CAN_GROW, ProbeLines,   .open = OpenLines};
    (void)interp;
    (void)objc;
    (void)objv;
    return EbAddFormat(package, &lines) && EbAddFormat(package, &marked) ? TCL_OK : TCL_ERROR;
}

int
Ebtest_Init(Tcl_Interp *interp)
{
    if (!Tcl_InitStubs(interp, "8.6-", 0) || !Tcl_PkgPresent(interp, PACKAGE_NAME, NULL, 0)) {
        return TCL_ERROR;
    }
    EbPackage *package = Tcl_GetAssocData(interp, EB_PACKAGE_KEY, NULL);
    Tcl_CreateObjCommand(interp, "::ebtest::empty", Empty, package, NULL);
    Tcl_CreateObjCommand(interp, "::ebtest::failAllocation", FailAllocation, package, NULL);
    Tcl_CreateObjCommand(interp, "::ebtest::liveAllocations", LiveAllocations, package, NULL);
    Tcl_CreateObjCommand(interp, "::ebtest::progressInterval", ProgressInterval, package, NULL);
    Tcl_CreateObjCommand(interp, "::ebtest::readSize", ReadSize, package, NULL);
    Tcl_CreateObjCommand(interp, "::ebtest::threads", Threads, package, NULL);
    Tcl_CreateObjCommand(interp, "::ebtest::addFormats", AddFormats, package, NULL);
#ifdef _WIN32
    CreateScreenCommands(interp);
    CreateConsoleCommand(interp);
#else
    CreateTerminalCommands(interp);
#endif
    return Tcl_PkgProvide(interp, "ebtest", PACKAGE_VERSION);
}

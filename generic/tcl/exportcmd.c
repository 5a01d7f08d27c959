/*
 * eb export. library/output.tcl opens the file, so that it is replaced whole or not at all.
 */
#include "export/export.h"
#include "tcl/analyses.h"
#include "tcl/queries.h"
#include "tcl/sql/commands.h"

typedef struct Output {
    EbPackage *package;
    Tcl_Obj *path;
    Tcl_Obj *fields; /* the value of -fields, or NULL */
    Tcl_Obj *state; /* from OpenExport: the channel first; NULL until there is something to write */
    bool isBinary;
} Output;

/* A Windows console takes characters, not bytes. No piece of an export splits a character. */
static bool
WriteToConsole(const EbPackage *package, Tcl_Channel channel, const char *bytes, size_t length)
{
    Tcl_Obj *text = EbNewText(package, bytes, length);
    const bool isWritten = Tcl_WriteObj(channel, text) >= 0;
    EbDiscard(text);
    return isWritten;
}

/* The bytes bypass the channel's buffers, encoding and translation. */
static bool
WriteRaw(Tcl_Channel channel, const char *bytes, size_t length)
{
    Tcl_Size written = Tcl_Flush(channel) == TCL_OK ? 0 : -1;
    for (size_t at = 0; written >= 0 && at < length; at += (size_t)written) {
        const size_t piece = length - at < INT_MAX / 2 ? length - at : INT_MAX / 2;
        written = Tcl_WriteRaw(Tcl_GetTopChannel(channel), bytes + at, (Tcl_Size)piece);
    }
    return written >= 0;
}

static bool
Write(void *clientData, const char *bytes, size_t length)
{
    Output *output = clientData;
    Tcl_Interp *interp = output->package->interp;
    if (!output->state) {
        Tcl_Obj *request[] = {output->path, output->fields};
        output->state = EbCallLibrary(output->package, "::eventbase::OpenExport",
                                      Tcl_NewListObj(output->fields ? 2 : 1, request));
    }
    Tcl_Obj *name = NULL;
    Tcl_Channel channel = NULL;
    if (output->state && Tcl_ListObjIndex(interp, output->state, 0, &name) == TCL_OK && name) {
        channel = Tcl_GetChannel(interp, Tcl_GetString(name), NULL);
    }
    if (!channel) {
        return EbHostFailed(output->package);
    }
    const char *kind = Tcl_ChannelName(Tcl_GetChannelType(channel));
    const bool isConsole = strcmp(kind, "console") == 0;
    if (output->isBinary && (isConsole || strcmp(kind, "tty") == 0)) {
        return EB_FAIL(&output->package->engine, EB_ERROR_VALUE, "file", NULL,
                       "a pftrace is not text, and is not written to a terminal: name a file");
    }
    if (isConsole ? !WriteToConsole(output->package, channel, bytes, length)
                  : !WriteRaw(channel, bytes, length)) {
        Tcl_SetObjResult(interp,
                         Tcl_ObjPrintf("error writing \"%s\": %s", Tcl_GetString(output->path),
                                       Tcl_PosixError(interp)));
        return EbHostFailed(output->package);
    }
    return true;
}

static int
Close(const Output *output, int code)
{
    EbPackage *package = output->package;
    if (!output->state) {
        return code;
    }
    Tcl_InterpState outcome = Tcl_SaveInterpState(package->interp, code);
    Tcl_Obj *result = EbCallLibrary(
        package, code == TCL_OK ? "::eventbase::KeepOutput" : "::eventbase::DiscardOutput",
        output->state);
    Tcl_DecrRefCount(output->state);
    if (result) {
        Tcl_DecrRefCount(result);
    } else if (code == TCL_OK) {
        Tcl_DiscardInterpState(outcome);
        return TCL_ERROR;
    }
    return Tcl_RestoreInterpState(package->interp, outcome);
}

static bool
Export(const EbCall *call, EbExporter *exporter, Output *output)
{
    EbQuery query;
    EbWords fields = {0};
    bool isGood =
        EbGetQuery(call, call->objc - 2, call->objv + 2,
                   1U << EB_QUERY_FIELDS | 1U << EB_QUERY_LIMIT | 1U << EB_QUERY_PROGRESS, &query);
    EbProgress progress;
    EbBeginQuestion(&progress, call->package, call->handle, query.values[EB_QUERY_PROGRESS],
                    "export");
    if (isGood && query.values[EB_QUERY_FIELDS]) {
        isGood = EbGetFieldNames(call->package, query.values[EB_QUERY_FIELDS], &fields);
        output->fields = fields.list;
    }
    EbTimingModel timing = {.arena.engine = call->base->engine};
    isGood = isGood && EbGetTimingModel(call, &timing);
    EbExport export = {.filter = &query.filter,
                       .fields = fields.texts,
                       .fieldCount = fields.count,
                       .limit = query.limit,
                       .separator = call->handle->separator,
                       .timings = timing.tasks,
                       .sink = Write,
                       .clientData = output};
    isGood = isGood && EbRunExport(&export, exporter);
    EbTimingModelFree(&timing);
    EbWordsFree(call->package, &fields);
    EbFilterFree(&query.filter);
    EbEndProgress(&progress);
    return isGood;
}

/* SQLite writes to the draft by its name, and not through the channel. */
static bool
ExportDatabase(const EbCall *call, Output *output)
{
    enum { DRAFT = 2 };
    EbQuery query;
    bool isGood = EbGetQuery(call, call->objc - 2, call->objv + 2,
                             1U << EB_QUERY_LIMIT | 1U << EB_QUERY_PROGRESS, &query);
    EbProgress progress;
    EbBeginQuestion(&progress, call->package, call->handle, query.values[EB_QUERY_PROGRESS],
                    "export");
    if (isGood) {
        output->state =
            EbCallLibrary(call->package, "::eventbase::OpenExport",
                          EbListAppend(EbListAppend(Tcl_NewListObj(1, &output->path), Tcl_NewObj()),
                                       Tcl_NewStringObj("database", -1)));
    }
    Tcl_Obj *draft = NULL;
    isGood = output->state && Tcl_ListObjIndex(NULL, output->state, DRAFT, &draft) == TCL_OK &&
             EbWriteDatabase(call, &query, draft);
    EbFilterFree(&query.filter);
    EbEndProgress(&progress);
    return isGood;
}

static bool
IsNamedAsPftrace(const char *path)
{
    return Tcl_StringCaseMatch(path, "*.pftrace", TCL_MATCH_NOCASE) ||
           Tcl_StringCaseMatch(path, "*.perfetto-trace", TCL_MATCH_NOCASE);
}

int
EbExportSubcommand(const EbCall *call)
{
    static const struct {
        const char *name;
        EbExporter *exporter;
    } formats[] = {{"csv", EbExportCsv},
                   {"json", EbExportJson},
                   {"jsonl", EbExportJsonLines},
                   {"perfetto", EbExportTraceEvents},
                   {"pftrace", EbExportPftrace},
                   {"png", NULL},
                   {"sqlite", NULL},
                   {"text", EbExportText},
                   {NULL, NULL}};
    int format;
    if (Tcl_GetIndexFromObjStruct(call->interp, call->objv[0], formats, sizeof *formats, "format",
                                  TCL_EXACT, &format) != TCL_OK) {
        return TCL_ERROR;
    }
    if (strcmp(formats[format].name, "png") == 0) {
        return EbForward(call, "::eventbase::ExportPng", 1);
    }
    EbExporter *exporter = formats[format].exporter;
    if (exporter == EbExportTraceEvents && IsNamedAsPftrace(Tcl_GetString(call->objv[1]))) {
        exporter = EbExportPftrace;
    }
    Output output = {
        .package = call->package, .path = call->objv[1], .isBinary = exporter == EbExportPftrace};
    const bool isWritten =
        exporter ? Export(call, exporter, &output) : ExportDatabase(call, &output);
    return Close(&output, isWritten ? TCL_OK : EbTclError(call->package));
}

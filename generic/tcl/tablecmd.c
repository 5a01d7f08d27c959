/*
 * What tables for people need from C: the commands Terminal, BinEdges and ListEvents.
 */
#include <math.h>

#include "export/export.h"
#include "tcl/queries.h"
#include "timeline/histogram.h"
#include "util/terminal.h"

/* Gives nothing for a channel that is no terminal, or whose output a transform has taken over. */
int
EbTerminalCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    (void)package;
    if (objc != 2) {
        Tcl_WrongNumArgs(interp, 1, objv, "channel");
        return TCL_ERROR;
    }
    Tcl_Channel channel = Tcl_GetChannel(interp, Tcl_GetString(objv[1]), NULL);
    if (!channel) {
        return TCL_ERROR;
    }
    void *handle;
    EbTerminal terminal;
    if (Tcl_GetTopChannel(channel) == channel &&
        Tcl_GetChannelHandle(channel, TCL_WRITABLE, &handle) == TCL_OK &&
        EbDescribeTerminal(handle, &terminal)) {
        Tcl_SetObjResult(interp, Tcl_ObjPrintf("columns %d takesColor %d", (int)terminal.columns,
                                               (int)terminal.takesColor));
    }
    /* A channel that is written in Tcl has no handle, and would report that when it is closed. */
    Tcl_SetChannelError(channel, NULL);
    return TCL_OK;
}

static double
NumberAt(const void *items, size_t index)
{
    return ((const double *)items)[index];
}

/* The low and high end of each bin for a few numbers. Durations and times are in nanoseconds. */
int
EbBinEdgesCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    enum { STEPS = 12, MOST_NUMBERS = 8 };
    EbPackage *package = clientData;
    if (objc < 2 || objc > 2 + MOST_NUMBERS) {
        Tcl_WrongNumArgs(interp, 1, objv, "kind ?number ...?");
        return TCL_ERROR;
    }
    double numbers[MOST_NUMBERS] = {0};
    for (int i = 2; i < objc; i++) {
        if (Tcl_GetDoubleFromObj(interp, objv[i], &numbers[i - 2]) != TCL_OK) {
            return TCL_ERROR;
        }
    }
    const char *kind = Tcl_GetString(objv[1]);
    const bool areTimes = strcmp(kind, "time") == 0;
    const EbBinning binning = {.steps = STEPS,
                               .limit = INFINITY,
                               .areNanoseconds = areTimes || strcmp(kind, "duration") == 0,
                               .areShares = areTimes || strcmp(kind, "percent") == 0};
    const EbValueSource source = {numbers, (size_t)objc - 2, NumberAt};
    EbHistogram histogram = {0};
    Tcl_Obj *edges =
        EbCountValues(&package->engine, source, binning, &histogram) ? Tcl_NewObj() : NULL;
    for (size_t i = 0; edges && i < histogram.bins.count; i++) {
        Tcl_ListObjAppendElement(NULL, edges, Tcl_NewDoubleObj(histogram.bins.items[i].low));
        Tcl_ListObjAppendElement(NULL, edges, Tcl_NewDoubleObj(histogram.bins.items[i].high));
    }
    EbHistogramFree(&package->engine, &histogram);
    return EbReturn(package, edges);
}

enum { BASE = 1, FORMAT, KEYS, WIDTH, WRITER, QUERY };

typedef EB_ARRAY(EbSortKey) SortKeys;

static bool
GetSortKeys(const EbCall *call, Tcl_Obj *list, SortKeys *keys)
{
    EbWords words;
    bool isGood = EbGetWords(call->package, list, &words);
    for (size_t i = 0; isGood && i + 1 < words.count; i += 2) {
        const EbSortKey key = {.isDescending = strcmp(words.texts[i + 1], "desc") == 0};
        isGood = EB_PUSH(call->base->engine, keys, key) &&
                 EbFieldInit(&keys->items[i / 2].field, call->base, words.texts[i]) &&
                 EbCheckSingleValued(&keys->items[i / 2].field);
    }
    EbWordsFree(call->package, &words);
    return isGood;
}

typedef struct Writer {
    EbPackage *package;
    const char *procedure;
} Writer;

static bool
Write(void *clientData, const char *bytes, size_t length)
{
    const Writer *writer = clientData;
    Tcl_Obj *result = EbCallLibrary(writer->package, writer->procedure,
                                    EbNewText(writer->package, bytes, length));
    if (!result) {
        return EbHostFailed(writer->package);
    }
    Tcl_DecrRefCount(result);
    return true;
}

static bool
ListEvents(const EbCall *call, EbExporter *exporter, Tcl_Obj *const objv[], EbQuery *query)
{
    EbPackage *package = call->package;
    Tcl_Obj *names = query->values[EB_QUERY_FIELDS];
    EbWords fields = {0};
    SortKeys keys = {0};
    uint64_t width;
    bool isGood = EbGetUnsigned(package, objv[WIDTH], &width) &&
                  GetSortKeys(call, objv[KEYS], &keys) &&
                  (!names || EbGetFieldNames(package, names, &fields));
    if (isGood) {
        Writer writer = {package, Tcl_GetString(objv[WRITER])};
        EbExport export = {.filter = &query->filter,
                           .fields = fields.texts,
                           .fieldCount = fields.count,
                           .limit = query->limit,
                           .separator = call->handle->separator,
                           .keys = keys.items,
                           .keyCount = keys.count,
                           .screenWidth = exporter == EbExportText ? (size_t)width : 0,
                           .sink = Write,
                           .clientData = &writer};
        isGood = EbRunExport(&export, exporter);
    }
    for (size_t i = 0; i < keys.count; i++) {
        EbFieldFree(&keys.items[i].field);
    }
    EbFree(&package->engine, keys.items);
    EbWordsFree(package, &fields);
    return isGood;
}

/*
 * As `export`, but sorted by the keys, which are pairs of a field and asc or desc; and as text for
 * a terminal, unless the width is 0. The writer is a procedure, which gets the text in pieces.
 */
int
EbListEventsCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    static const char *const formats[] = {"text", "csv", "json", NULL};
    static EbExporter *const exporters[] = {EbExportText, EbExportCsv, EbExportJson};
    int format;
    if (objc < QUERY) {
        Tcl_WrongNumArgs(interp, 1, objv, "base format keys width writer ?option ...?");
        return TCL_ERROR;
    }
    if (Tcl_GetIndexFromObj(interp, objv[FORMAT], formats, "format", 0, &format) != TCL_OK) {
        return TCL_ERROR;
    }
    EbHandle *handle = EbFindHandle(package, objv[BASE]);
    if (!handle) {
        return EbTclError(package);
    }
    const EbCall call = EbCallOf(handle, EB_NONE, handle, objc, objv);
    EbProgress progress;
    EbBeginQuestion(&progress, package, handle, NULL, "listing");
    EbQuery query;
    const bool isListed = EbGetQuery(&call, objc - QUERY, objv + QUERY,
                                     1U << EB_QUERY_FIELDS | 1U << EB_QUERY_LIMIT, &query) &&
                          ListEvents(&call, exporters[format], objv, &query);
    EbFilterFree(&query.filter);
    EbEndProgress(&progress);
    return isListed ? TCL_OK : EbTclError(package);
}

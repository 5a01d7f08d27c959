/*
 * eb analyze: from options to a request, and from a table to a list of dicts.
 * eventbase::PackedRows does the same, but gives the table as text.
 */
#include "analysis/jobs/jobs.h"
#include "index/objects.h"
#include "tcl/queries.h"

static const EbOptionName options[EB_OPTION_COUNT + 1] = {
    [EB_OPTION_BACKTRACE] = {"-backtrace", true},
    [EB_OPTION_BOUNDS] = {"-bounds", false},
    [EB_OPTION_BUCKETS] = {"-buckets", false},
    [EB_OPTION_CALLERS] = {"-callers", false},
    [EB_OPTION_CAVEATS] = {"-caveats", false},
    [EB_OPTION_CONTEXT] = {"-context", false},
    [EB_OPTION_DEADLINE] = {"-deadline", false},
    [EB_OPTION_DESCRIBE] = {"-describe", true},
    [EB_OPTION_END] = {"-end", false},
    [EB_OPTION_EVENTS] = {"-events", false},
    [EB_OPTION_FROM] = {"-from", false},
    [EB_OPTION_KEY] = {"-key", false},
    [EB_OPTION_LIST] = {"-list", true},
    [EB_OPTION_ORDER] = {"-order", false},
    [EB_OPTION_RELEASED_BY] = {"-releasedBy", false},
    [EB_OPTION_START] = {"-start", false},
    [EB_OPTION_TO] = {"-to", false},
    [EB_OPTION_TREE] = {"-tree", true},
    [EB_OPTION_WAITS_ON] = {"-waitsOn", false},
};

/* A filter that does not start with an option is short for -type. */
static bool
GetFilter(const EbCall *call, Tcl_Obj *list, EbFilter *filter)
{
    EbWords words;
    EbQuery query = {0};
    bool isGood = EbGetWords(call->package, list, &words);
    if (isGood && words.count > 0 && words.texts[0][0] != '-') {
        *filter = EbFilterOf(call->base);
        isGood = EbFilterTypes(filter, EB_TYPE_NAMES, words.texts, words.count);
    } else if (isGood) {
        isGood = EbGetQuery(call, (int)words.count, words.objects, 0, &query);
        *filter = query.filter;
    }
    EbWordsFree(call->package, &words);
    return isGood;
}

static bool
GetJobEnds(const EbCall *call, Tcl_Obj *list, EbJobEnds *ends)
{
    EbWords words;
    bool isGood = EbGetWords(call->package, list, &words) &&
                  (words.count > 0 || EbAddJobEnd(call->base, "", ends));
    for (size_t i = 0; isGood && i < words.count; i++) {
        isGood = EbAddJobEnd(call->base, words.texts[i], ends);
    }
    EbWordsFree(call->package, &words);
    return isGood;
}

static bool
GetOption(const EbCall *call, EbOption option, Tcl_Obj *value, EbRequest *request)
{
    EbPackage *package = call->package;
    const char *text = EbGetText(package, value);
    switch (option) {
    case EB_OPTION_BUCKETS:
        return EbGetUnsigned(package, value, &request->buckets);
    case EB_OPTION_CALLERS:
        request->callee = text;
        return true;
    case EB_OPTION_DEADLINE:
        return EbGetTime(package, value, &request->deadline) &&
               (request->deadline >= 0 || EB_FAIL(&package->engine, EB_ERROR_VALUE, "time", NULL,
                                                  "a deadline cannot be negative"));
    case EB_OPTION_START:
        return GetFilter(call, value, &request->start);
    case EB_OPTION_END:
        return GetFilter(call, value, &request->end);
    case EB_OPTION_EVENTS:
        return GetFilter(call, value, &request->events);
    case EB_OPTION_KEY:
        return EbFieldInit(&request->key, call->base, text);
    case EB_OPTION_ORDER:
        request->isFifo = strcmp(text, "fifo") == 0;
        return request->isFifo || strcmp(text, "lifo") == 0 ||
               EB_FAIL(&package->engine, EB_ERROR_VALUE, "order", NULL,
                       "bad order \"%.200s\": must be fifo or lifo", text);
    case EB_OPTION_RELEASED_BY:
        return EbParseOneObject(call->base, text, &request->releasedBy);
    case EB_OPTION_WAITS_ON:
        return GetJobEnds(call, value, &request->waitsOn);
    default:
        return true;
    }
}

static bool
GetRequest(const EbCall *call, const EbAnalysis *analysis, Tcl_Obj *values[], EbRequest *request)
{
    const unsigned common = EB_OPTION(FROM) | EB_OPTION(TO) | EB_OPTION(CONTEXT) | EB_OPTION(LIST) |
                            EB_OPTION(DESCRIBE) | EB_OPTION(CAVEATS) | EB_OPTION(BOUNDS);
    bool isGood =
        EbGetOptions(call->package, options, common | analysis->options, call->objc - 1,
                     call->objv + 1, values) &&
        EbGetWindow(call->package, values[EB_OPTION_FROM], values[EB_OPTION_TO],
                    &request->window) &&
        EbGetContexts(call->package, options, call->objc - 1, call->objv + 1, &request->window);
    for (EbOption option = 0; isGood && option < EB_OPTION_COUNT; option++) {
        if (values[option]) {
            request->given |= 1U << option;
            isGood = GetOption(call, option, values[option], request);
        } else if (analysis->required >> option & 1 && !values[EB_OPTION_DESCRIBE]) {
            isGood = EB_FAIL(call->base->engine, EB_ERROR_VALUE, "option", NULL,
                             "%s needs the option %s, with a filter such as {-type user1}",
                             analysis->name, options[option].name);
        }
    }
    return isGood;
}

/* The options that say how to find jobs, as a list that the caller releases. */
static Tcl_Obj *
JobOptions(Tcl_Obj *const values[])
{
    static const EbOption ways[] = {EB_OPTION_WAITS_ON, EB_OPTION_RELEASED_BY, EB_OPTION_START,
                                    EB_OPTION_END};
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; i < EB_COUNT_OF(ways); i++) {
        if (values[ways[i]]) {
            Tcl_ListObjAppendElement(NULL, list, Tcl_NewStringObj(options[ways[i]].name, -1));
            Tcl_ListObjAppendElement(NULL, list, values[ways[i]]);
        }
    }
    Tcl_IncrRefCount(list);
    return list;
}

static Tcl_Obj *
NewCell(EbHandle *handle, const EbTableColumn *column, const EbValue *cell)
{
    if (cell->kind == EB_VALUE_UNSIGNED && strcmp(column->kind, "context") == 0) {
        return EbContextNameObj(handle, (uint32_t)cell->natural);
    }
    const bool isObject = EbIsInteger(cell) && strcmp(column->kind, "object") == 0;
    const char *label =
        isObject ? EbObjectLabel(handle->base, EbObjectOfValue(handle->base, cell)) : NULL;
    return label ? EbNewString(handle->package, label) : EbNewValue(handle->package, cell);
}

static Tcl_Obj *
DescribeColumns(const EbTable *table)
{
    Tcl_Obj *dict = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; i < table->columns.count; i++) {
        Tcl_ListObjAppendElement(NULL, dict, Tcl_NewStringObj(table->columns.items[i].name, -1));
        Tcl_ListObjAppendElement(NULL, dict, Tcl_NewStringObj(table->columns.items[i].kind, -1));
    }
    return dict;
}

static bool
IsRepeat(const EbValue *cell, const EbValue *above)
{
    if (cell->kind != above->kind) {
        return false;
    }
    switch (cell->kind) {
    case EB_VALUE_EMPTY:
        return true;
    case EB_VALUE_UNSIGNED:
    case EB_VALUE_TIME:
    case EB_VALUE_REAL:
        return cell->natural == above->natural;
    case EB_VALUE_TEXT:
        return cell->bytes == above->bytes && cell->length == above->length;
    default:
        return false;
    }
}

/*
 * A row is a flat list, which is a third of the size of a ready dict. It shares its keys, and the
 * values that it repeats, with the row above.
 */
static Tcl_Obj *
NewRows(EbHandle *handle, const EbTable *table)
{
    Tcl_Obj *columns = DescribeColumns(table);
    Tcl_Size length;
    Tcl_Obj **keys;
    Tcl_ListObjGetElements(NULL, columns, &length, &keys);
    Tcl_Obj *rows = Tcl_NewListObj(0, NULL);
    Tcl_Obj **above = NULL;
    const size_t width = table->columns.count;
    for (size_t first = 0; rows && first < table->cells.count; first += width) {
        Tcl_Obj *row = Tcl_NewListObj(length, NULL);
        for (size_t i = 0; row && i < width; i++) {
            const EbValue *cell = &table->cells.items[first + i];
            Tcl_ListObjAppendElement(NULL, row, keys[2 * i]);
            row = EbListAppend(row, above && IsRepeat(cell, cell - width)
                                        ? above[2 * i + 1]
                                        : NewCell(handle, &table->columns.items[i], cell));
        }
        if (row) {
            Tcl_ListObjGetElements(NULL, row, &length, &above);
        }
        rows = EbListAppend(rows, row);
    }
    EbDiscard(columns);
    return rows;
}

static bool
AppendRow(EbHandle *handle, const EbTable *table, const EbValue *cells, Tcl_DString *text)
{
    Tcl_DStringStartSublist(text);
    for (size_t i = 0; i < table->columns.count; i++) {
        Tcl_Obj *cell = NewCell(handle, &table->columns.items[i], &cells[i]);
        if (!cell) {
            return false;
        }
        Tcl_DStringAppendElement(text, Tcl_GetString(cell));
        EbDiscard(cell);
    }
    Tcl_DStringEndSublist(text);
    return true;
}

/*
 * The columns, and then blocks of text, each a list of rows that have only their values. That is
 * a sixth of the size of NewRows' result, and a script can parse it a block at a time.
 */
static Tcl_Obj *
NewPackedRows(EbHandle *handle, const EbTable *table)
{
    enum { BLOCK_BYTES = 32 << 10 };
    Tcl_Obj *packed = EbListAppend(Tcl_NewListObj(0, NULL), DescribeColumns(table));
    for (size_t first = 0; packed && first < table->cells.count;) {
        Tcl_DString text;
        Tcl_DStringInit(&text);
        bool isGood = true;
        while (isGood && first < table->cells.count && Tcl_DStringLength(&text) < BLOCK_BYTES) {
            isGood = AppendRow(handle, table, &table->cells.items[first], &text);
            first += table->columns.count;
        }
        packed = EbListAppend(
            packed,
            isGood ? Tcl_NewStringObj(Tcl_DStringValue(&text), Tcl_DStringLength(&text)) : NULL);
        Tcl_DStringFree(&text);
    }
    return packed;
}

static Tcl_Obj *
NewBound(const EbCall *call, const EbTable *table, const EbBound *bound)
{
    Tcl_Obj *subject = NewCell(call->handle, &table->columns.items[0], &bound->subject);
    Tcl_Obj *atLeast = subject ? EbNewValue(call->package, &bound->atLeast) : NULL;
    Tcl_Obj *atMost = atLeast ? EbNewValue(call->package, &bound->atMost) : NULL;
    Tcl_Obj *dict = atMost ? Tcl_NewDictObj() : NULL;
    if (!dict) {
        EbDiscard(subject);
        EbDiscard(atLeast);
    } else {
        EbDictSet(dict, "row", bound->row == EB_NO_ROW ? Tcl_NewObj() : EbNewUnsigned(bound->row));
        EbDictSet(dict, "subject", subject);
        EbDictSet(dict, "column", EbNewString(call->package, bound->column));
        EbDictSet(dict, "atLeast", atLeast);
        EbDictSet(dict, "atMost", atMost);
        EbDictSet(dict, "at", bound->at < 0 ? Tcl_NewObj() : EbNewTime(bound->at));
        EbDictSet(dict, "reason", EbNewString(call->package, bound->reason));
    }
    return dict;
}

static Tcl_Obj *
NewBounds(const EbCall *call, const EbTable *table)
{
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; list && i < table->bounds.count; i++) {
        list = EbListAppend(list, NewBound(call, table, &table->bounds.items[i]));
    }
    return list;
}

/* Takes a reference to the value, which is NULL where no variable was named. */
static Tcl_Obj *
Hold(Tcl_Obj *value)
{
    if (value) {
        Tcl_IncrRefCount(value);
    }
    return value;
}

/* The rows, the caveats and the bounds. A variable's trace may destroy the base, so these come
 * first. */
typedef struct Answer {
    Tcl_Obj *rows;
    Tcl_Obj *caveats;
    Tcl_Obj *bounds;
} Answer;

typedef Tcl_Obj *RowMaker(EbHandle *handle, const EbTable *table);

static bool
MakeAnswer(const EbCall *call, const EbRequest *request, const EbTable *table, RowMaker *newRows,
           Answer *answer)
{
    const bool wantsCaveats = request->given & EB_OPTION(CAVEATS);
    answer->rows = Hold(request->given & EB_OPTION(DESCRIBE) ? DescribeColumns(table)
                                                             : newRows(call->handle, table));
    answer->caveats = Hold(answer->rows && wantsCaveats ? EbNewCaveats(call, table) : NULL);
    answer->bounds =
        Hold(answer->rows && request->given & EB_OPTION(BOUNDS) ? NewBounds(call, table) : NULL);
    if (!wantsCaveats) {
        EbWarnOfHoles(call, table);
    }
    return answer->rows && (answer->caveats || !wantsCaveats) &&
           (answer->bounds || !(request->given & EB_OPTION(BOUNDS)));
}

static bool
SetVariable(EbPackage *package, Tcl_Obj *name, Tcl_Obj *value)
{
    return !name || Tcl_ObjSetVar2(package->interp, name, NULL, value, TCL_LEAVE_ERR_MSG) ||
           EbHostFailed(package);
}

static int
Analyze(const EbCall *call, RowMaker *newRows)
{
    EbPackage *package = call->package;
    EbEngine *engine = call->base->engine;
    const EbAnalysis *analysis = EbFindAnalysis(engine, EbGetText(package, call->objv[0]));
    EbRequest request = {
        .base = call->base, .window = EbFilterOf(call->base), .deadline = INT64_MAX};
    EbTable table = {.arena.engine = engine};
    Tcl_Obj *values[EB_OPTION_COUNT] = {0};
    Answer answer = {0};
    bool isGood = analysis && GetRequest(call, analysis, values, &request);
    Tcl_Obj *jobOptions = JobOptions(values);
    request.jobOptions = EbGetText(package, jobOptions);
    isGood = isGood && EbAnalyze(analysis, &request, &table) &&
             MakeAnswer(call, &request, &table, newRows, &answer);
    EbTableFree(&table);
    EbRequestFree(&request);
    isGood = isGood && SetVariable(package, values[EB_OPTION_CAVEATS], answer.caveats) &&
             SetVariable(package, values[EB_OPTION_BOUNDS], answer.bounds);
    const int status = EbReturn(package, isGood ? answer.rows : NULL);
    Tcl_Obj *const held[] = {jobOptions, answer.rows, answer.caveats, answer.bounds};
    for (size_t i = 0; i < EB_COUNT_OF(held); i++) {
        if (held[i]) {
            Tcl_DecrRefCount(held[i]);
        }
    }
    return status;
}

int
EbAnalyzeSubcommand(const EbCall *call)
{
    return Analyze(call, NewRows);
}

int
EbPackedRowsCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    if (objc < 3) {
        Tcl_WrongNumArgs(interp, 1, objv, "base analysis ?option ...?");
        return TCL_ERROR;
    }
    EbHandle *handle = EbFindHandle(package, objv[1]);
    if (!handle) {
        return EbTclError(package);
    }
    const EbCall call = EbCallOf(handle, EB_NONE, handle, objc, objv);
    return Analyze(&call, NewPackedRows);
}

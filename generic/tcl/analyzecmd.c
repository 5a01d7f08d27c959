/*
 * eb analyze: from options to a request, and from a table to a list of dicts.
 */
#include "analysis/analysis.h"
#include "base/objects.h"
#include "tcl/queries.h"

static const EbOptionName options[EB_OPTION_COUNT + 1] = {
    [EB_OPTION_BACKTRACE] = {"-backtrace", true},
    [EB_OPTION_BUCKETS] = {"-buckets", false},
    [EB_OPTION_CALLERS] = {"-callers", false},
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
AddJobEnd(EbBase *base, const char *word, EbJobEnds *ends)
{
    static const char *const kinds[EB_WAIT_KINDS] = {"object", "delay", "suspension"};
    bool isKind = false;
    for (size_t i = 0; i < EB_WAIT_KINDS; i++) {
        if (strcmp(word, kinds[i]) == 0 || strcmp(word, "any") == 0) {
            isKind = ends->kinds[i] = true;
        }
    }
    EbObjectKey key;
    if (!isKind && !EbParseObject(base, word, &key)) {
        return EB_FAIL(base->engine, EB_ERROR_LOOKUP, "object", word,
                       "unknown wait \"%.200s\": must be any, delay, suspension, object, or an "
                       "object's id or label",
                       word);
    }
    return isKind || EB_PUSH(base->engine, &ends->objects, key);
}

static bool
GetJobEnds(const EbCall *call, Tcl_Obj *list, EbJobEnds *ends)
{
    EbWords words;
    bool isGood = EbGetWords(call->package, list, &words) &&
                  (words.count > 0 || AddJobEnd(call->base, "", ends));
    for (size_t i = 0; isGood && i < words.count; i++) {
        isGood = AddJobEnd(call->base, words.texts[i], ends);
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
GetRequest(const EbCall *call, const EbAnalysis *analysis, EbRequest *request)
{
    const unsigned common = EB_OPTION(FROM) | EB_OPTION(TO) | EB_OPTION(CONTEXT) | EB_OPTION(LIST) |
                            EB_OPTION(DESCRIBE);
    Tcl_Obj *values[EB_OPTION_COUNT] = {0};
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

int
EbAnalyzeSubcommand(const EbCall *call)
{
    EbEngine *engine = call->base->engine;
    const EbAnalysis *analysis = EbFindAnalysis(engine, EbGetText(call->package, call->objv[0]));
    EbRequest request = {.base = call->base, .window = EbFilterOf(call->base)};
    EbTable table = {.arena.engine = engine};
    Tcl_Obj *result = NULL;
    if (analysis && GetRequest(call, analysis, &request) && EbAnalyze(analysis, &request, &table) &&
        (request.given & EB_OPTION(DESCRIBE) || EbWarnOfGaps(call, &request.window))) {
        result = request.given & EB_OPTION(DESCRIBE) ? DescribeColumns(&table)
                                                     : NewRows(call->handle, &table);
    }
    EbTableFree(&table);
    EbRequestFree(&request);
    return EbReturn(call->package, result);
}

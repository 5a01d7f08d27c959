/*
 * eb analyze: runs an analysis, and turns its table into a list of dicts.
 * eventbase::PackedRows does the same, but gives the table as text.
 * eventbase::AnalyzeBatch runs several analyses at once.
 */
#include "analysis/batch.h"
#include "analysis/findings/habits.h"
#include "tcl/analyses.h"
#include "tcl/queries.h"
#include "tcl/scripted.h"

static Tcl_Obj *
NewCell(EbHandle *handle, const EbTableColumn *column, const EbValue *cell)
{
    if (cell->kind == EB_VALUE_UNSIGNED && column->kind == EB_CONTEXT_COLUMN) {
        return EbContextNameObj(handle, (uint32_t)cell->natural);
    }
    const bool isObject = EbIsInteger(cell) && column->kind == EB_OBJECT_COLUMN;
    const char *label =
        isObject ? EbObjectLabel(handle->base, EbObjectOfValue(handle->base, cell)) : NULL;
    return label ? EbNewString(handle->package, label) : EbNewValue(handle->package, cell);
}

static Tcl_Obj *
DescribeColumns(const EbTable *table)
{
    Tcl_Obj *dict = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; i < table->columns.count; i++) {
        const EbTableColumn *column = &table->columns.items[i];
        Tcl_ListObjAppendElement(NULL, dict, Tcl_NewStringObj(column->name, -1));
        Tcl_ListObjAppendElement(NULL, dict, Tcl_NewStringObj(ebColumnKindNames[column->kind], -1));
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
        Tcl_Obj *row = EbPollAtStep(table->arena.engine, first / width, table->cells.count / width)
                           ? Tcl_NewListObj(length, NULL)
                           : NULL;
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
        bool isGood = EbPoll(table->arena.engine, first, table->cells.count);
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

/* All three are made before any variable is set, as its trace may destroy the base. */
typedef struct Answer {
    Tcl_Obj *rows;
    Tcl_Obj *caveats;
    Tcl_Obj *bounds;
} Answer;

/* As NewPackedRows, from a script's rows. They are few, and so make one block. */
static Tcl_Obj *
NewPackedScriptRows(const EbTable *table, Tcl_Obj *rows)
{
    Tcl_Obj *block = Tcl_NewListObj(0, NULL);
    Tcl_Obj *row;
    for (Tcl_Size i = 0; Tcl_ListObjIndex(NULL, rows, i, &row) == TCL_OK && row; i++) {
        Tcl_Obj *values = Tcl_NewListObj(0, NULL);
        Tcl_Obj *value;
        for (Tcl_Size j = 1; Tcl_ListObjIndex(NULL, row, j, &value) == TCL_OK && value; j += 2) {
            Tcl_ListObjAppendElement(NULL, values, value);
        }
        Tcl_ListObjAppendElement(NULL, block, values);
    }
    return EbListAppend(EbListAppend(Tcl_NewListObj(0, NULL), DescribeColumns(table)), block);
}

static bool
AskScript(const EbCall *call, const EbAnalysisWords *words, const EbRequest *request,
          const EbTable *table, bool isPacked, Answer *answer)
{
    Tcl_Obj *parts[EB_SCRIPT_PARTS];
    if (!EbRunScriptedAnalysis(call, words, request, parts)) {
        return false;
    }
    Tcl_Obj *rows = parts[EB_SCRIPT_ROWS];
    answer->rows = Hold(isPacked ? NewPackedScriptRows(table, rows) : rows);
    answer->caveats = Hold(parts[EB_SCRIPT_CAVEATS]);
    answer->bounds = Hold(parts[EB_SCRIPT_BOUNDS]);
    return true;
}

static bool
MakeAnswer(const EbCall *call, const EbAnalysisWords *words, EbRequest *request, EbTable *table,
           bool isPacked, Answer *answer)
{
    const bool wantsColumns = EbWordOf(words, "-describe") != NULL;
    const bool wantsCaveats = EbWordOf(words, "-caveats") != NULL;
    table->wantsBounds = EbWordOf(words, "-bounds") != NULL;
    if (!EbPrepareAnalysis(request, table)) {
        return false;
    }
    if (!wantsColumns && request->analysis->script) {
        return AskScript(call, words, request, table, isPacked, answer);
    }
    if (!wantsColumns && !EbAnalyze(request, table)) {
        return false;
    }
    answer->rows = Hold(wantsColumns ? DescribeColumns(table)
                        : isPacked   ? NewPackedRows(call->handle, table)
                                     : NewRows(call->handle, table));
    answer->caveats = Hold(answer->rows && wantsCaveats ? EbNewCaveats(call, table) : NULL);
    answer->bounds = Hold(answer->rows && table->wantsBounds ? NewBounds(call, table) : NULL);
    if (!wantsCaveats) {
        EbWarnOfHoles(call, table);
    }
    return answer->rows && (answer->caveats || !wantsCaveats) &&
           (answer->bounds || !table->wantsBounds);
}

static bool
SetVariable(EbPackage *package, Tcl_Obj *name, Tcl_Obj *value)
{
    return !name || Tcl_ObjSetVar2(package->interp, name, NULL, value, TCL_LEAVE_ERR_MSG) ||
           EbHostFailed(package);
}

static int
Analyze(const EbCall *call, bool isPacked)
{
    EbPackage *package = call->package;
    EbRequest request;
    EbAnalysisWords words = {0};
    EbTable table = {.arena.engine = call->base->engine};
    Answer answer = {0};
    bool isGood = EbRequestInit(&request, call->base, EbGetText(package, call->objv[0])) &&
                  EbGetAnalysisWords(call, request.analysis, &words);
    EbProgress progress;
    EbBeginQuestion(&progress, package, call->handle, EbWordOf(&words, "-progress"), "analysis");
    isGood = isGood && EbGetRequest(call, &words, &request) &&
             MakeAnswer(call, &words, &request, &table, isPacked, &answer);
    EbTableFree(&table);
    EbRequestFree(&request);
    EbEndProgress(&progress);
    isGood = isGood && SetVariable(package, EbWordOf(&words, "-caveats"), answer.caveats) &&
             SetVariable(package, EbWordOf(&words, "-bounds"), answer.bounds);
    const int status = EbReturn(package, isGood ? answer.rows : NULL);
    Tcl_Obj *const held[] = {answer.rows, answer.caveats, answer.bounds};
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
    return Analyze(call, false);
}

int
EbPackedRowsCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbHandle *handle =
        EbBaseArgument(package, interp, objv, objc >= 3, "base analysis ?option ...?");
    if (!handle) {
        return TCL_ERROR;
    }
    const EbCall call = EbCallOf(handle, EB_NONE, handle, objc, objv);
    return Analyze(&call, true);
}

/* A dict from each subject to its points, as bytes for eventbase::Scatter. */
static Tcl_Obj *
NewPlots(EbHandle *handle, const EbTable *table, uint64_t mostPoints)
{
    Tcl_Obj *dict = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; dict && i < table->plots.count; i++) {
        const EbPlotted *plot = &table->plots.items[i];
        if (plot->points.count == 0 || plot->points.count > mostPoints) {
            continue;
        }
        const Tcl_Size size = (Tcl_Size)(plot->points.count * sizeof(EbPoint));
        dict = EbListAppend(dict, NewCell(handle, &table->columns.items[0], &plot->subject));
        if (dict) {
            Tcl_ListObjAppendElement(
                NULL, dict, Tcl_NewByteArrayObj((const unsigned char *)plot->points.items, size));
        }
    }
    return dict;
}

/* A list of the rows, the caveats and the plots; or of only the reason why there are none. */
static Tcl_Obj *
NewBatchAnswer(const EbCall *call, const EbQuestion *question, uint64_t mostPoints)
{
    const EbTable *table = &question->table;
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    if (!question->isAnswered) {
        return EbListAppend(list, EbNewString(call->package, question->error.message));
    }
    list = EbListAppend(list, NewRows(call->handle, table));
    list = list ? EbListAppend(list, EbNewCaveats(call, table)) : NULL;
    return list ? EbListAppend(list, NewPlots(call->handle, table, mostPoints)) : NULL;
}

/* The words are the name of an analysis in C, and perhaps -from and -to with their times. */
static bool
GetQuestion(const EbCall *call, Tcl_Obj *list, EbQuestion *question)
{
    static const EbOptionName options[] = {{"-from", false}, {"-to", false}, {NULL, false}};
    Tcl_Obj *ends[2] = {0};
    EbRequest *request = &question->request;
    *request = EbRequestFor(&ebHabits, call->base);
    EbWords words;
    bool isGood = EbGetWords(call->package, list, &words);
    const char *name = isGood && words.count > 0 ? words.texts[0] : "";
    isGood =
        isGood && (strcmp(name, "habits") == 0 || EbRequestInit(request, call->base, name)) &&
        (request->analysis->run || EB_FAIL(call->base->engine, EB_ERROR_VALUE, "analysis", NULL,
                                           "%s cannot be run in a batch", name)) &&
        EbGetOptions(call->package, options, ~0U, (int)words.count - 1, words.objects + 1, ends) &&
        EbGetWindow(call->package, ends[0], ends[1], &request->window) &&
        EbGetTimingModel(call, &request->timing) && EbPrepareAnalysis(request, &question->table);
    EbWordsFree(call->package, &words);
    return isGood;
}

/* Returns an answer for each analysis. With `mostPoints` 0, the answers have no plots. */
int
EbAnalyzeBatchCommand(void *package, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    enum { FIRST_NAME = 3 };
    if (objc < FIRST_NAME) {
        Tcl_WrongNumArgs(interp, 1, objv, "base mostPoints ?analysis ...?");
        return TCL_ERROR;
    }
    uint64_t mostPoints;
    EbHandle *handle = EbFindHandle(package, objv[1]);
    if (!handle || !EbGetUnsigned(package, objv[2], &mostPoints)) {
        return EbTclError(package);
    }
    const EbCall call = EbCallOf(handle, EB_NONE, handle, objc, objv);
    EbEngine *engine = call.base->engine;
    EbQuestion *questions = EbAllocateZeroed(engine, (size_t)objc - FIRST_NAME, sizeof *questions);
    size_t count = 0;
    bool isGood = questions != NULL;
    for (int i = FIRST_NAME; isGood && i < objc; i++) {
        EbQuestion *question = &questions[count++];
        question->table = (EbTable){.arena.engine = engine, .wantsPlots = mostPoints > 0};
        isGood = GetQuestion(&call, objv[i], question);
    }
    EbProgress progress;
    EbBeginQuestion(&progress, package, handle, NULL, "analysis");
    isGood = isGood && EbAnalyzeBatch(call.base, questions, count);
    Tcl_Obj *answers = isGood ? Tcl_NewListObj(0, NULL) : NULL;
    for (size_t i = 0; i < count; i++) {
        if (answers) {
            answers = EbListAppend(answers, NewBatchAnswer(&call, &questions[i], mostPoints));
        }
        EbTableFree(&questions[i].table);
        EbRequestFree(&questions[i].request);
    }
    EbFree(engine, questions);
    EbEndProgress(&progress);
    return EbReturn(package, answers);
}

#include "tcl/sql/analyst.h"

#include <stdlib.h>

#include "tcl/scripted.h"

/* The table's cells may point into the other two. */
typedef struct Answer {
    EbTable table;
    EbRequest request;
    Tcl_Obj *words;
} Answer;

static void
NoteCaveat(EbAnalyst *analyst, Tcl_Obj *caveat)
{
    if (!analyst->caveats) {
        analyst->caveats = Tcl_NewDictObj();
        Tcl_IncrRefCount(analyst->caveats);
    }
    Tcl_IncrRefCount(caveat);
    Tcl_DictObjPut(NULL, analyst->caveats, caveat, analyst->call->package->booleans[1]);
    Tcl_DecrRefCount(caveat);
}

static void
NoteEach(EbAnalyst *analyst, Tcl_Obj *caveats)
{
    Tcl_Obj *caveat;
    for (Tcl_Size i = 0; Tcl_ListObjIndex(NULL, caveats, i, &caveat) == TCL_OK && caveat; i++) {
        NoteCaveat(analyst, caveat);
    }
}

bool
EbNoteCaveats(EbAnalyst *analyst, const EbTable *table)
{
    if (table->caveats.count == 0) {
        return true;
    }
    Tcl_Obj *caveats = EbNewCaveats(analyst->call, table);
    if (!caveats) {
        return false;
    }
    NoteEach(analyst, caveats);
    EbDiscard(caveats);
    for (size_t i = 0; analyst->warnsOfHoles && i < table->caveats.count; i++) {
        if (table->caveats.items[i].isHole) {
            EbWarnOfHoles(analyst->call, table);
            analyst->warnsOfHoles = false;
        }
    }
    return true;
}

void
EbNoteRemark(EbAnalyst *analyst, const char *kind, const char *text)
{
    const EbCall *call = analyst->call;
    Tcl_Obj *caveat = Tcl_NewDictObj();
    EbDictSet(caveat, "kind", EbNewString(call->package, kind));
    EbDictSet(caveat, "board", Tcl_NewObj());
    EbDictSet(caveat, "context", Tcl_NewObj());
    EbDictSet(caveat, "from", EbNewTime(0));
    EbDictSet(caveat, "to", EbNewTime(EbBaseEnd(call->base)));
    EbDictSet(caveat, "text", EbNewString(call->package, text));
    EbDictSet(caveat, "options", Tcl_NewObj());
    EbDictSet(caveat, "bounded", EbNewUnsigned(0));
    NoteCaveat(analyst, caveat);
}

void
EbNoteHugeNumbers(EbAnalyst *analyst, const EbSqlQuery *query)
{
    if (EbSqlHasMetHugeNumber(query)) {
        EbNoteRemark(analyst, "number",
                     "a number of 2^63 or more is a text in hex, which compares and sorts as the "
                     "number does, but is 0 in arithmetic unless signed() is applied to it");
    }
}

Tcl_Obj *
EbTakeCaveats(EbAnalyst *analyst)
{
    Tcl_Obj *list = Tcl_NewListObj(0, NULL);
    Tcl_IncrRefCount(list);
    if (analyst->caveats) {
        Tcl_DictSearch search;
        Tcl_Obj *caveat;
        int isDone;
        for (Tcl_DictObjFirst(NULL, analyst->caveats, &search, &caveat, NULL, &isDone); !isDone;
             Tcl_DictObjNext(&search, &caveat, NULL, &isDone)) {
            Tcl_ListObjAppendElement(NULL, list, caveat);
        }
        Tcl_DecrRefCount(analyst->caveats);
        analyst->caveats = NULL;
    }
    return list;
}

static EbValue
ParseCell(EbTable *table, EbColumnKind kind, const char *text)
{
    EbTime time;
    uint64_t count;
    char *end;
    const double real = strtod(text, &end);
    if (!*text) {
        return (EbValue){.kind = EB_VALUE_EMPTY};
    }
    if ((kind == EB_TIME_COLUMN || kind == EB_DURATION_COLUMN) && EbParseTime(text, &time)) {
        return EbTimeValue(time);
    }
    if (kind >= EB_COUNT_COLUMN && !*end) {
        return EbParseUnsigned(text, strlen(text), &count) ? EbUnsignedValue(count)
                                                           : EbRealValue(real);
    }
    return EbTextValue(EbTableText(table, "%s", text));
}

static bool
AskScript(EbAnalyst *analyst, const EbCall *call, const EbAnalysisWords *words, Answer *answer)
{
    Tcl_Obj *parts[EB_SCRIPT_PARTS];
    if (!EbRunScriptedAnalysis(call, words, &answer->request, parts)) {
        return false;
    }
    EbTable *table = &answer->table;
    Tcl_Obj *row;
    for (Tcl_Size i = 0; Tcl_ListObjIndex(NULL, parts[EB_SCRIPT_ROWS], i, &row) == TCL_OK && row;
         i++) {
        for (size_t j = 0; j < table->columns.count; j++) {
            Tcl_Obj *cell = NULL;
            Tcl_ListObjIndex(NULL, row, (Tcl_Size)(2 * j + 1), &cell);
            EbPut(table, ParseCell(table, table->columns.items[j].kind,
                                   cell ? EbGetText(call->package, cell) : ""));
        }
    }
    NoteEach(analyst, parts[EB_SCRIPT_CAVEATS]);
    return !table->hasFailed;
}

static bool
Run(EbAnalyst *analyst, Answer *answer)
{
    Tcl_Size count;
    Tcl_Obj **objects;
    Tcl_ListObjGetElements(NULL, answer->words, &count, &objects);
    EbCall call = *analyst->call;
    call.objc = (int)count;
    call.objv = objects;
    EbRequest *request = &answer->request;
    EbAnalysisWords words = {0};
    if (!EbRequestInit(request, call.base, Tcl_GetString(objects[0])) ||
        !EbGetAnalysisWords(&call, request->analysis, &words) ||
        !EbGetRequest(&call, &words, request) || !EbPrepareAnalysis(request, &answer->table)) {
        return false;
    }
    if (EbWordOf(&words, "-describe")) {
        return true;
    }
    return request->analysis->script
               ? AskScript(analyst, &call, &words, answer)
               : EbAnalyze(request, &answer->table) && EbNoteCaveats(analyst, &answer->table);
}

static void
Release(EbTable *table)
{
    Answer *answer = (Answer *)table;
    EbEngine *engine = table->arena.engine;
    EbTableFree(table);
    EbRequestFree(&answer->request);
    Tcl_DecrRefCount(answer->words);
    EbFree(engine, answer);
}

static EbTable *
Analyze(EbSqlHost *host, const char *const *words, size_t count)
{
    EbAnalyst *analyst = (EbAnalyst *)host;
    EbPackage *package = analyst->call->package;
    Answer *answer = EbAllocateZeroed(&package->engine, 1, sizeof *answer);
    if (!answer) {
        return NULL;
    }
    answer->table.arena.engine = &package->engine;
    answer->words = Tcl_NewListObj(0, NULL);
    Tcl_IncrRefCount(answer->words);
    for (size_t i = 0; i < count; i++) {
        Tcl_ListObjAppendElement(NULL, answer->words, EbNewString(package, words[i]));
    }
    if (analyst->window) {
        Tcl_ListObjAppendList(NULL, answer->words, analyst->window);
    }
    if (!Run(analyst, answer)) {
        Release(&answer->table);
        return NULL;
    }
    return &answer->table;
}

EbAnalyst
EbAnalystFor(const EbCall *call)
{
    return (EbAnalyst){.host = {Analyze, Release}, .call = call};
}

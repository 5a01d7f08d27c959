/*
 * eb export sqlite: the log's tables, each analysis that needs no options, and their caveats.
 */
#include <stdio.h>

#include "tcl/sql/analyst.h"
#include "tcl/sql/commands.h"
#include "util/platform.h"

static bool
CopyCaveats(EbAnalyst *analyst, EbSqlQuery *copy, const char *table)
{
    static const char *const keys[EB_SQL_CAVEAT_CELLS] = {
        NULL, "kind", "board", "context", "from", "to", "text", "options", "bounded"};
    Tcl_Obj *caveats = EbTakeCaveats(analyst);
    Tcl_Obj *caveat;
    bool isGood = true;
    for (Tcl_Size i = 0; isGood && Tcl_ListObjIndex(NULL, caveats, i, &caveat) == TCL_OK && caveat;
         i++) {
        const char *cells[EB_SQL_CAVEAT_CELLS] = {table};
        for (size_t j = 1; j < EB_SQL_CAVEAT_CELLS; j++) {
            Tcl_Obj *key = Tcl_NewStringObj(keys[j], -1);
            Tcl_Obj *value = NULL;
            Tcl_DictObjGet(NULL, caveat, key, &value);
            EbDiscard(key);
            cells[j] = value ? EbGetText(analyst->call->package, value) : "";
        }
        isGood = EbSqlCopyCaveat(copy, cells);
    }
    Tcl_DecrRefCount(caveats);
    return isGood;
}

/* An analysis that cannot answer for this log gets a caveat in place of its table. */
static bool
CopyAnalysis(EbAnalyst *analyst, EbSqlQuery *copy, const EbAnalysis *analysis, bool isList)
{
    if (!EbSqlCopyAnalysis(copy, analysis, isList)) {
        const EbError *error = &analyst->call->base->engine->error;
        if (error->kind != EB_ERROR_UNLOGGED && error->kind != EB_ERROR_LIMIT &&
            (error->kind != EB_ERROR_VALUE || strcmp(error->subject, "sql") == 0)) {
            return false;
        }
        EbNoteRemark(analyst, "omitted", error->message);
    }
    char table[64];
    snprintf(table, sizeof table, "%s%s", analysis->name, isList ? "_list" : "");
    return CopyCaveats(analyst, copy, table);
}

static bool
NeedsOptions(const EbAnalysis *analysis)
{
    bool isNeeded = analysis->traits & EB_ABOUT_ONE_TASK;
    for (const EbOptionSpec *spec = analysis->options; spec && spec->name; spec++) {
        isNeeded |= spec->isRequired;
    }
    return isNeeded;
}

static bool
CopyAll(EbAnalyst *analyst, EbSqlQuery *copy, const EbQuery *events)
{
    EbTable log = {.arena.engine = analyst->call->base->engine};
    EbDoubtLog(&log, &events->filter);
    bool isGood = !log.hasFailed && EbNoteCaveats(analyst, &log) &&
                  CopyCaveats(analyst, copy, "events") && EbSqlCopyLog(copy, events->limit);
    EbTableFree(&log);
    for (size_t i = 0; isGood && ebAnalyses[i]; i++) {
        const EbAnalysis *analysis = ebAnalyses[i];
        const bool hasList = analysis->listColumns || analysis == &ebProfile;
        isGood =
            NeedsOptions(analysis) || (CopyAnalysis(analyst, copy, analysis, false) &&
                                       (!hasList || CopyAnalysis(analyst, copy, analysis, true)));
    }
    return isGood && EbSqlFinishCopy(copy);
}

/* The words of the filter that an analysis takes too. They follow the format and the file. */
static Tcl_Obj *
NewWindow(const EbCall *call)
{
    Tcl_Obj *words = Tcl_NewListObj(0, NULL);
    for (int i = 2; i < call->objc; i += 2) {
        const char *option = Tcl_GetString(call->objv[i]);
        if (strcmp(option, "-from") == 0 || strcmp(option, "-to") == 0 ||
            strcmp(option, "-context") == 0) {
            Tcl_ListObjAppendElement(NULL, words, call->objv[i]);
            Tcl_ListObjAppendElement(NULL, words, call->objv[i + 1]);
        }
    }
    return words;
}

bool
EbWriteDatabase(const EbCall *call, EbQuery *events, Tcl_Obj *path)
{
    EbAnalyst analyst = EbAnalystFor(call);
    analyst.window = NewWindow(call);
    Tcl_IncrRefCount(analyst.window);
    Tcl_DString bytes;
    Tcl_Encoding encoding = Tcl_GetEncoding(NULL, EbPathEncoding());
    Tcl_UtfToExternalDString(encoding, Tcl_GetString(path), -1, &bytes);
    Tcl_FreeEncoding(encoding);
    EbSqlQuery *copy = EbSqlBeginCopy(&events->filter, Tcl_DStringValue(&bytes), &analyst.host);
    const bool isWritten = copy && CopyAll(&analyst, copy, events);
    EbSqlEnd(copy);
    Tcl_DStringFree(&bytes);
    Tcl_Obj *unwritten = EbTakeCaveats(&analyst);
    Tcl_DecrRefCount(unwritten);
    Tcl_DecrRefCount(analyst.window);
    return isWritten;
}

/*
 * eb sql: binds a query's values, and turns its rows into a list of dicts.
 */
#include "tcl/sql/analyst.h"
#include "tcl/sql/commands.h"

enum { BATCH_ROWS = 10000 };

enum { CAVEATS, COMMAND, DESCRIBE, PROGRESS, VALUES, OPTION_COUNT };

static bool
GetNamedValue(const EbCall *call, Tcl_Obj *values, const char *name, Tcl_Obj **value)
{
    Tcl_Obj *key = EbNewString(call->package, name + 1);
    Tcl_IncrRefCount(key);
    const bool isRead =
        values ? Tcl_DictObjGet(call->interp, values, key, value) == TCL_OK
               : (*value = Tcl_ObjGetVar2(call->interp, key, NULL, TCL_LEAVE_ERR_MSG)) != NULL;
    Tcl_DecrRefCount(key);
    return isRead ? *value || EB_FAIL(call->base->engine, EB_ERROR_VALUE, "sql", NULL,
                                      "no value is given for %.200s", name)
                  : EbHostFailed(call->package);
}

static bool
Bind(const EbCall *call, EbSqlQuery *query, Tcl_Obj *values)
{
    const size_t count = EbSqlParameterCount(query);
    size_t named = 0;
    for (size_t i = 0; i < count; i++) {
        named += EbSqlParameterName(query, i) != NULL;
    }
    Tcl_Size given = 0;
    if (named < count && values && Tcl_ListObjLength(call->interp, values, &given) != TCL_OK) {
        return EbHostFailed(call->package);
    }
    if (named < count && (named > 0 || (size_t)given != count)) {
        return named > 0 ? EB_FAIL(call->base->engine, EB_ERROR_VALUE, "sql", NULL,
                                   "a query cannot have both ? and named values")
                         : EB_FAIL(call->base->engine, EB_ERROR_VALUE, "sql", NULL,
                                   "the query has ? for %zu values, but is given %zu", count,
                                   (size_t)given);
    }
    for (size_t i = 0; i < count; i++) {
        Tcl_Obj *value = NULL;
        if (named == 0) {
            Tcl_ListObjIndex(NULL, values, (Tcl_Size)i, &value);
        } else if (!GetNamedValue(call, values, EbSqlParameterName(query, i), &value)) {
            return false;
        }
        if (!EbSqlBind(query, i, EbGetText(call->package, value))) {
            return false;
        }
    }
    return true;
}

static Tcl_Obj *
NewDescription(const EbPackage *package, const EbSqlQuery *query)
{
    static const char *const own[] = {"text", "object", "value"};
    Tcl_Obj *dict = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; i < EbSqlColumnCount(query); i++) {
        const EbSqlKind kind = EbSqlColumnKind(query, i);
        const char *name =
            kind < EB_COLUMN_KINDS ? ebColumnKindNames[kind] : own[kind - EB_COLUMN_KINDS];
        Tcl_ListObjAppendElement(NULL, dict, EbNewString(package, EbSqlColumnName(query, i)));
        Tcl_ListObjAppendElement(NULL, dict, EbNewString(package, name));
    }
    return dict;
}

/* Shares the object of the cell above, if that has the same text. */
static Tcl_Obj *
NewCell(EbPackage *package, const EbValue *cell, Tcl_Obj *above)
{
    if (cell->kind != EB_VALUE_TEXT && cell->kind != EB_VALUE_EMPTY) {
        return EbNewValue(package, cell);
    }
    const char *text = cell->kind == EB_VALUE_TEXT ? (const char *)cell->bytes : "";
    return above && above->bytes && strcmp(above->bytes, text) == 0 ? above
                                                                    : EbNewString(package, text);
}

/* Up to `most` more rows. As with `analyze`, each is a flat list that shares its keys. */
static Tcl_Obj *
NewRows(EbPackage *package, EbSqlQuery *query, size_t most)
{
    Tcl_Obj *description = NewDescription(package, query);
    Tcl_Size length;
    Tcl_Obj **keys;
    Tcl_ListObjGetElements(NULL, description, &length, &keys);
    Tcl_Obj **above = NULL;
    Tcl_Obj *rows = Tcl_NewListObj(0, NULL);
    const size_t width = EbSqlColumnCount(query);
    for (size_t count = 0; rows && count < most && EbSqlStep(query); count++) {
        const bool fits = count * width < EB_MAX_TABLE_CELLS ||
                          EB_FAIL(&package->engine, EB_ERROR_LIMIT, "result", NULL,
                                  "the result has more than %d values: narrow it, or use -command",
                                  EB_MAX_TABLE_CELLS);
        Tcl_Obj *row = fits ? Tcl_NewListObj(length, NULL) : NULL;
        for (size_t i = 0; row && i < width; i++) {
            const EbValue cell = EbSqlCell(query, i);
            Tcl_ListObjAppendElement(NULL, row, keys[2 * i]);
            row = EbListAppend(row, NewCell(package, &cell, above ? above[2 * i + 1] : NULL));
        }
        if (row) {
            Tcl_ListObjGetElements(NULL, row, &length, &above);
        }
        rows = EbListAppend(rows, row);
    }
    EbDiscard(description);
    return rows && EbSqlHasFailed(query) ? EbListAppend(rows, NULL) : rows;
}

/* Calls the command with each batch of rows, until it breaks. */
static Tcl_Obj *
HandOver(EbPackage *package, EbSqlQuery *query, Tcl_Obj *prefix)
{
    int code = TCL_OK;
    for (Tcl_Size count = BATCH_ROWS; count == BATCH_ROWS && code != TCL_BREAK;) {
        Tcl_Obj *rows = NewRows(package, query, BATCH_ROWS);
        if (!rows) {
            return NULL;
        }
        Tcl_IncrRefCount(rows);
        Tcl_ListObjLength(NULL, rows, &count);
        Tcl_Obj *command = Tcl_DuplicateObj(prefix);
        Tcl_IncrRefCount(command);
        code = Tcl_ListObjAppendElement(package->interp, command, rows);
        if (code == TCL_OK && count > 0) {
            code = Tcl_EvalObjEx(package->interp, command, 0);
        }
        Tcl_DecrRefCount(command);
        Tcl_DecrRefCount(rows);
        if (code == TCL_ERROR) {
            EbHostFailed(package);
            return NULL;
        }
    }
    Tcl_ResetResult(package->interp);
    return Tcl_NewObj();
}

static bool
NoteOwnCaveats(EbAnalyst *analyst, const EbSqlQuery *query)
{
    EbTable table = {.arena.engine = analyst->call->base->engine};
    EbSqlDoubtLog(query, &table);
    const bool isGood = !table.hasFailed && EbNoteCaveats(analyst, &table);
    EbTableFree(&table);
    EbNoteHugeNumbers(analyst, query);
    return isGood;
}

static Tcl_Obj *
NewAnswer(EbAnalyst *analyst, EbSqlQuery *query, Tcl_Obj *const options[OPTION_COUNT])
{
    EbPackage *package = analyst->call->package;
    if (options[DESCRIBE]) {
        return NewDescription(package, query);
    }
    if (!Bind(analyst->call, query, options[VALUES])) {
        return NULL;
    }
    Tcl_Obj *answer = options[COMMAND] ? HandOver(package, query, options[COMMAND])
                                       : NewRows(package, query, SIZE_MAX);
    return answer && !NoteOwnCaveats(analyst, query) ? EbListAppend(answer, NULL) : answer;
}

int
EbSqlSubcommand(const EbCall *call)
{
    static const EbOptionName names[] = {{"-caveats", false}, {"-command", false},
                                         {"-describe", true}, {"-progress", false},
                                         {"-values", false},  {NULL, false}};
    EbPackage *package = call->package;
    Tcl_Obj *options[OPTION_COUNT] = {0};
    if (!EbGetOptions(package, names, (1U << OPTION_COUNT) - 1, call->objc - 1, call->objv + 1,
                      options)) {
        return EbTclError(package);
    }
    EbAnalyst analyst = EbAnalystFor(call);
    analyst.warnsOfHoles = !options[CAVEATS];
    EbProgress progress;
    EbBeginQuestion(&progress, package, call->handle, options[PROGRESS], "query");
    EbSqlQuery *query = EbSqlBegin(call->base, EbGetText(package, call->objv[0]), &analyst.host);
    Tcl_Obj *answer = query ? NewAnswer(&analyst, query, options) : NULL;
    EbSqlEnd(query);
    EbEndProgress(&progress);
    Tcl_Obj *caveats = EbTakeCaveats(&analyst);
    if (answer && options[CAVEATS] &&
        !Tcl_ObjSetVar2(call->interp, options[CAVEATS], NULL, caveats, TCL_LEAVE_ERR_MSG)) {
        EbHostFailed(package);
        answer = EbListAppend(answer, NULL);
    }
    Tcl_DecrRefCount(caveats);
    return EbReturn(package, answer);
}

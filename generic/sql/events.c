/*
 * The table `events`. Its conditions become an EbFilter, and its rows come from an EbScan.
 */
#include "export/quoting.h"
#include "query/scan.h"
#include "sql/plan.h"

/* After so many scans in one run, an index is worth building however short each scan is. */
enum { SCANS_WITHOUT_INDEX = 16 };

enum { TIME, NS, NAME, TYPE, SYMBOL, CLASS, CONTEXT, CPU, STATE, OBJECT, INDEX, SEQ, PARAMS };
enum { RISING = 1 << TIME | 1 << NS | 1 << SEQ };

static const EbSqlColumn columns[] = {
    {"time", EB_TIME_COLUMN},       {"ns", EB_COUNT_COLUMN},    {"name", EB_TEXT_COLUMN},
    {"type", EB_COUNT_COLUMN},      {"symbol", EB_TEXT_COLUMN}, {"class", EB_TEXT_COLUMN},
    {"context", EB_CONTEXT_COLUMN}, {"cpu", EB_COUNT_COLUMN},   {"state", EB_SQL_STATE},
    {"object", EB_SQL_ID},          {"index", EB_COUNT_COLUMN}, {"seq", EB_COUNT_COLUMN},
    {"params", EB_TEXT_COLUMN},
};

typedef struct Table {
    EbSqlTable table;
    uint64_t run;
    uint64_t scans; /* in that run */
} Table;

typedef struct Cursor {
    sqlite3_vtab_cursor cursor;
    EbFilter filter;
    EbField fields[EB_COUNT_OF(columns)]; /* each is made when it is first read */
    bool isBackwards;
    size_t left; /* of the scan's rows, with the current one */
    EbScan scan;
} Cursor;

static int
Connect(sqlite3 *db, void *query, int count, const char *const *words, sqlite3_vtab **vtab,
        char **error)
{
    (void)db, (void)count, (void)words, (void)error;
    return EbSqlDeclare(query, columns, EB_COUNT_OF(columns), EB_COUNT_OF(columns), RISING,
                        sizeof(Table), vtab);
}

static int
Disconnect(sqlite3_vtab *vtab)
{
    EbFree(((EbSqlTable *)vtab)->query->base->engine, vtab);
    return SQLITE_OK;
}

static int
BestIndex(sqlite3_vtab *vtab, sqlite3_index_info *info)
{
    const unsigned named = 1 << NAME | 1 << SYMBOL | 1 << CLASS | 1 << CONTEXT;
    EbSqlQuery *query = ((EbSqlTable *)vtab)->query;
    if (!EbSqlCheckLiterals(query, info, columns, EB_COUNT_OF(columns))) {
        return EbSqlStatus(query, false);
    }
    EbSqlTakeOrder(info, RISING);
    EbSqlPlan plan = {info, 0, ""};
    double cost = 1e6;
    unsigned sides = 0;
    bool isPoint = false;
    for (int i = 0; i < info->nConstraint; i++) {
        EbSqlTerm term = EbSqlOffered(query, info, i, columns);
        const bool isIn = sqlite3_vtab_in(info, i, -1);
        if (term.comparison && RISING >> term.column & 1) {
            EbSqlTake(&plan, i, term, true);
            isPoint |= term.comparison == EB_SQL_EQUAL;
            sides |= EbSqlSidesOf(term);
            cost /= 2;
        } else if (term.comparison == EB_SQL_EQUAL && term.column == INDEX && !isIn) {
            EbSqlTake(&plan, i, term, false);
            cost /= 1000;
        } else if (term.comparison == EB_SQL_EQUAL && term.column == CPU && !isIn) {
            EbSqlTake(&plan, i, term, true);
            cost /= 1.5;
        } else if (term.comparison && (named | 1 << OBJECT) >> term.column & 1) {
            /* Each context and each object has its index, which beats one scan for them all. */
            if (isIn && term.column != OBJECT && (term.column != CONTEXT || info->idxNum)) {
                term.comparison = EB_SQL_AMONG;
            }
            EbSqlTake(&plan, i, term,
                      term.column == CONTEXT && EbSqlKnowsContextsExactly(query->base));
            cost /= term.value ? 3 : 10;
        }
    }
    if (sides == (EB_SQL_LESS | EB_SQL_GREATER)) {
        cost /= isPoint ? 1e6 : 1e4;
    }
    return EbSqlFinishPlan(&plan, cost, isPoint ? 1 : cost + 1e4);
}

static int
Open(sqlite3_vtab *vtab, sqlite3_vtab_cursor **cursor)
{
    return EbSqlOpenCursor(vtab, sizeof(Cursor), cursor);
}

static int
Close(sqlite3_vtab_cursor *opened)
{
    Cursor *cursor = (Cursor *)opened;
    EbScanEnd(&cursor->scan);
    EbFilterFree(&cursor->filter);
    for (size_t i = 0; i < EB_COUNT_OF(columns); i++) {
        EbFieldFree(&cursor->fields[i]);
    }
    EbFree(EbSqlQueryOf(opened)->base->engine, cursor);
    return SQLITE_OK;
}

static const char *
NameOfType(const EbType *type, int column)
{
    return column == NAME ? type->name : column == SYMBOL ? type->symbol : type->className;
}

/* Marks the contexts or the types whose name may equal the value. */
static void
Mark(const EbBase *base, int column, sqlite3_value *value, bool *marks)
{
    if (column == CONTEXT) {
        const EbRange contexts = EbSqlContextsFor(base, value);
        for (uint32_t i = contexts.first; i < contexts.first + contexts.count; i++) {
            marks[i] |= EbSqlMayEqual(EbContextOf(base, i)->name, value);
        }
    }
    for (size_t i = 0; column != CONTEXT && i < base->types.count; i++) {
        marks[i] |= EbSqlMayEqual(NameOfType(base->types.items[i], column), value);
    }
}

/* As a pattern, a name stands for at least its own types, unless it is taken for a type's id. */
static bool
OfferIndexOfName(EbFilter *filter, sqlite3_value *value)
{
    const char *name =
        sqlite3_value_type(value) == SQLITE_TEXT ? (const char *)sqlite3_value_text(value) : NULL;
    uint64_t id;
    if (!name || filter->typePattern || EbParseUnsigned(name, strlen(name), &id) ||
        !memchr(filter->types, 1, filter->base->types.count)) {
        return true;
    }
    filter->typePattern = EbDuplicate(filter->base->engine, name);
    return filter->typePattern != NULL;
}

static bool
FilterByName(EbSqlQuery *query, EbFilter *filter, EbSqlTerm term)
{
    const EbBase *base = filter->base;
    const size_t count = term.column == CONTEXT ? base->contexts.all.count : base->types.count;
    bool **mask = term.column == CONTEXT ? &filter->contexts : &filter->types;
    bool *marks = EbAllocateZeroed(base->engine, count, sizeof *marks);
    if (!marks) {
        return false;
    }
    int status = SQLITE_OK;
    if (term.comparison == EB_SQL_AMONG) {
        sqlite3_value *value;
        for (status = sqlite3_vtab_in_first(term.value, &value); status == SQLITE_OK;
             status = sqlite3_vtab_in_next(term.value, &value)) {
            Mark(base, term.column, value, marks);
        }
    } else {
        Mark(base, term.column, term.value, marks);
    }
    for (size_t i = 0; *mask && i < count; i++) {
        marks[i] &= (*mask)[i];
    }
    EbFree(base->engine, *mask);
    *mask = marks;
    return EbSqlCheck(query, status) && (term.column != NAME || term.comparison == EB_SQL_AMONG ||
                                         OfferIndexOfName(filter, term.value));
}

/* Returns whether any event can pass. */
static bool
FilterByObject(EbFilter *filter, sqlite3_value *value)
{
    if (sqlite3_value_type(value) == SQLITE_FLOAT) {
        return true;
    }
    const char *text = (const char *)sqlite3_value_text(value);
    filter->hasObject = text && EbParseObject(filter->base, text, &filter->object);
    return filter->hasObject;
}

/* Keeps the rows from the first to the last that has this place in one of the filter's contexts. */
static void
NarrowToPlace(const EbFilter *filter, uint64_t place, EbSqlRange *rows)
{
    EbSqlRange found = {INT64_MAX, 0};
    for (uint32_t i = 0; i < filter->base->contexts.all.count; i++) {
        const EbRowList *own = &EbContextOf(filter->base, i)->rows;
        if (filter->contexts[i] && place < EbRowListCount(own)) {
            const int64_t row = EbRowListAt(own, (size_t)place);
            found = (EbSqlRange){EbMinTime(found.first, row), EbMaxTime(found.end, row + 1)};
        }
    }
    *rows = (EbSqlRange){EbMaxTime(rows->first, found.first), EbMinTime(rows->end, found.end)};
}

static bool
BuildIndexes(const EbFilter *filter)
{
    if (filter->hasObject) {
        return EbIndexObjects(filter->base) != NULL;
    }
    if (!filter->typePattern) {
        return true;
    }
    EbSelection *index =
        EbSelect(filter->base, &(EbCursorLocks){.context = EB_NONE, .type = filter->typePattern});
    const bool isBuilt = index && EbSelectedRows(filter->base, index);
    EbSelectionRelease(index);
    return isBuilt;
}

static bool
BeginScan(Cursor *cursor, EbSqlRange times, EbSqlRange rows)
{
    Table *table = (Table *)cursor->cursor.pVtab;
    EbSqlQuery *query = table->table.query;
    const EbBase *base = query->base;
    table->scans = table->run == query->run ? table->scans + 1 : 1;
    table->run = query->run;
    const int64_t first = EbMaxTime(rows.first, EbColumnsSeek(&base->columns, times.first));
    const int64_t end = EbMinTime(rows.end, EbColumnsSeek(&base->columns, times.end));

    /* A window that has no events may lie in a gap. */
    if (first < end && rows.end - rows.first < INT64_MAX) {
        EbSqlNoteReading(query, EbTimeAt(base, (EbRow)first), EbTimeAt(base, (EbRow)end - 1));
    } else if (times.first < times.end) {
        EbSqlNoteReading(query, times.first, times.end - 1);
    }
    const bool wantsIndex = table->scans > SCANS_WITHOUT_INDEX && end - first > EB_BLOCK_ROWS;
    return (!wantsIndex || BuildIndexes(&cursor->filter)) &&
           EbScanBeginRows(&cursor->scan, &cursor->filter, (EbRow)EbMinTime(first, end),
                           (EbRow)end);
}

static bool
Search(Cursor *cursor, const char *plan, int count, sqlite3_value **values)
{
    EbSqlQuery *query = EbSqlQueryOf(&cursor->cursor);
    EbFilter *filter = &cursor->filter;
    EbSqlRange times = EB_SQL_WHOLE_RANGE;
    EbSqlRange rows = EB_SQL_WHOLE_RANGE;
    EbSqlRange cpus = EB_SQL_WHOLE_RANGE;
    EbSqlRange places = EB_SQL_WHOLE_RANGE;
    for (int i = 0; i < count; i++) {
        const EbSqlTerm term = EbSqlTermAt(plan, values, i);
        if (!EbSqlCheckOperand(query, &columns[term.column], term.value)) {
            return false;
        }
        if (term.column == OBJECT) {
            rows.end = FilterByObject(filter, term.value) ? rows.end : 0;
        } else if (term.column == INDEX) {
            EbSqlNarrow(&places, term, false);
        } else if (!EbSqlIsText(columns[term.column].kind)) {
            EbSqlNarrow(term.column == SEQ   ? &rows
                        : term.column == CPU ? &cpus
                                             : &times,
                        term, term.column == TIME);
            filter->hasCpu |= term.column == CPU;
        } else if (!FilterByName(query, filter, term)) {
            return false;
        }
    }
    filter->cpu = (uint64_t)cpus.first;
    if (cpus.first >= cpus.end ||
        (filter->contexts && !memchr(filter->contexts, 1, filter->base->contexts.all.count))) {
        rows.end = 0;
    }
    if (filter->contexts && places.end < INT64_MAX) {
        NarrowToPlace(filter, (uint64_t)places.first, &rows);
    }
    return BeginScan(cursor, times, rows);
}

static int
TakeBatch(Cursor *cursor)
{
    EbSqlQuery *query = EbSqlQueryOf(&cursor->cursor);
    EbScan *scan = &cursor->scan;
    (cursor->isBackwards ? EbScanMoreBackwards : EbScanMore)(scan);
    cursor->left = scan->count;
    if (scan->end - scan->first >= query->total) {
        query->done = scan->next - scan->first;
        query->total = scan->end - scan->first;
    }
    return EbSqlStatus(query, !scan->hasFailed);
}

static int
Filter(sqlite3_vtab_cursor *opened, int flags, const char *plan, int count, sqlite3_value **values)
{
    Cursor *cursor = (Cursor *)opened;
    EbSqlQuery *query = EbSqlQueryOf(opened);
    EbScanEnd(&cursor->scan);
    EbFilterFree(&cursor->filter);
    cursor->filter = EbFilterOf(query->base);
    cursor->isBackwards = flags & EB_SQL_BACKWARDS;
    const bool isGood = query->scope ? EbScanBegin(&cursor->scan, query->scope)
                                     : Search(cursor, plan, count, values);
    return isGood ? TakeBatch(cursor) : EbSqlStatus(query, false);
}

static int
Next(sqlite3_vtab_cursor *opened)
{
    Cursor *cursor = (Cursor *)opened;
    return --cursor->left > 0 ? SQLITE_OK : TakeBatch(cursor);
}

static int
IsAtEnd(sqlite3_vtab_cursor *opened)
{
    return ((const Cursor *)opened)->left == 0;
}

static EbRow
RowOf(const Cursor *cursor)
{
    const EbScan *scan = &cursor->scan;
    return scan->rows[cursor->isBackwards ? cursor->left - 1 : scan->count - cursor->left];
}

static int
ReturnParameters(EbSqlQuery *query, sqlite3_context *result, EbRow row)
{
    EbBuffer *json = &query->scratch[0];
    EbBufferClear(json);
    EbAppendJsonParameters(json, EbTypeAt(query->base, row),
                           EbColumnAt(&query->base->columns, EB_COLUMN_LOCATOR, row));
    sqlite3_result_text(result, EbBufferText(json), -1, SQLITE_TRANSIENT);
    return EbSqlStatus(query, !json->failed);
}

static int
Column(sqlite3_vtab_cursor *opened, sqlite3_context *result, int column)
{
    Cursor *cursor = (Cursor *)opened;
    EbSqlQuery *query = EbSqlQueryOf(opened);
    const EbBase *base = query->base;
    const EbRow row = RowOf(cursor);
    if (column == CONTEXT) {
        sqlite3_result_text(result, EbContextOf(base, EbContextAt(base, row))->name, -1,
                            SQLITE_STATIC);
        return SQLITE_OK;
    }
    if (column == PARAMS) {
        return ReturnParameters(query, result, row);
    }
    EbField *field = &cursor->fields[column];
    if (!field->base && !EbFieldInit(field, base, columns[column].name)) {
        return EbSqlStatus(query, false);
    }
    const EbValue value = EbFieldAt(field, row);
    return EbSqlReturn(query, result, columns[column].kind, &value);
}

static int
RowId(sqlite3_vtab_cursor *opened, sqlite3_int64 *id)
{
    *id = RowOf((const Cursor *)opened);
    return SQLITE_OK;
}

int
EbSqlAddEvents(EbSqlQuery *query)
{
    static const sqlite3_module module = EB_SQL_MODULE;
    return sqlite3_create_module(query->db, "events", &module, query);
}

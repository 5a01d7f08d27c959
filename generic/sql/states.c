/*
 * The table `states`: each context's stretches in one state, found from its index as they are read.
 */
#include "sql/plan.h"

enum { CONTEXT, STATE, START, DURATION, END, CPU, FINISHED };

static const EbSqlColumn columns[] = {
    {"context", EB_CONTEXT_COLUMN},   {"state", EB_TEXT_COLUMN}, {"start", EB_TIME_COLUMN},
    {"duration", EB_DURATION_COLUMN}, {"end", EB_TIME_COLUMN},   {"cpu", EB_COUNT_COLUMN},
    {"finished", EB_COUNT_COLUMN},
};

typedef enum State {
    RUNNING,
    READY,
    PENDED,
    DELAYED,
    SUSPENDED,
    STOPPED,
    DEAD,
    INACTIVE,
    UNKNOWN
} State;

/* Places in a context's index. */
typedef struct Stretch {
    size_t first;
    size_t end;
} Stretch;

typedef struct Table {
    EbSqlTable table;
    uint64_t run;
    Stretch *latest; /* by context, in that run: a join may ask for a long stretch many times */
} Table;

typedef struct Cursor {
    sqlite3_vtab_cursor cursor;
    EbSqlRange starts;
    EbSqlRange ends;
    bool isBackwards;
    uint32_t context;
    uint32_t endOfContexts;
    Stretch stretch;
} Cursor;

static State
StateAt(const EbBase *base, const EbContext *context, EbRow row)
{
    const uint32_t bits = EbStateAt(base, row);
    return bits & EB_RUNNING                                          ? RUNNING
           : bits & EB_STATE_UNKNOWN                                  ? UNKNOWN
           : context->kind != EB_TASK                                 ? INACTIVE
           : bits & EB_DEAD                                           ? DEAD
           : EbPartInfo(base, context->part)->level < EB_LEVEL_STATES ? UNKNOWN
           : bits & EB_STOPPED                                        ? STOPPED
           : bits & EB_SUSPENDED                                      ? SUSPENDED
           : bits & EB_PENDED                                         ? PENDED
           : bits & EB_DELAYED                                        ? DELAYED
                                                                      : READY;
}

/* What the events of one stretch have in common: their state, and the CPU of a run. */
static uint32_t
KeyAt(const EbBase *base, const EbContext *context, size_t place)
{
    const EbRow row = EbRowListAt(&context->rows, place);
    const State state = StateAt(base, context, row);
    return state == RUNNING ? UNKNOWN + 1 + EbCpuAt(base, row) : state;
}

static bool
MoveTo(Cursor *cursor, size_t place)
{
    const EbSqlQuery *query = EbSqlQueryOf(&cursor->cursor);
    const EbBase *base = query->base;
    const EbContext *context = EbContextOf(base, cursor->context);
    Stretch *latest = &((Table *)cursor->cursor.pVtab)->latest[cursor->context];
    if (place < latest->first || place >= latest->end) {
        const uint32_t key = KeyAt(base, context, place);
        const size_t count = EbRowListCount(&context->rows);
        Stretch found = {place, place + 1};
        for (size_t steps = 1;; steps++) {
            if (found.first > 0 && KeyAt(base, context, found.first - 1) == key) {
                found.first--;
            } else if (found.end < count && KeyAt(base, context, found.end) == key) {
                found.end++;
            } else {
                break;
            }
            if (!EbPollAtStep(base->engine, steps, count)) {
                return false;
            }
        }
        *latest = found;
    }
    cursor->stretch = *latest;
    return true;
}

static EbTime
TimeAt(const Cursor *cursor, size_t place)
{
    const EbBase *base = EbSqlQueryOf(&cursor->cursor)->base;
    const EbRowList *rows = &EbContextOf(base, cursor->context)->rows;
    return place < EbRowListCount(rows) ? EbTimeAt(base, EbRowListAt(rows, place))
                                        : EbEndFor(base, cursor->context);
}

static size_t
CountBefore(const EbBase *base, const EbRowList *rows, EbTime time)
{
    return EbRowListSeek(rows, EbColumnsSeek(&base->columns, time));
}

/* Whether no stretch from this one on, in the cursor's direction, can pass. */
static bool
IsPast(const Cursor *cursor)
{
    const EbTime start = TimeAt(cursor, cursor->stretch.first);
    const EbTime end = TimeAt(cursor, cursor->stretch.end);
    return cursor->isBackwards ? start < cursor->starts.first || end < cursor->ends.first
                               : start >= cursor->starts.end || end >= cursor->ends.end;
}

/* From the cursor's context on, finds the first stretch that may pass. */
static bool
EnterContext(Cursor *cursor)
{
    EbSqlQuery *query = EbSqlQueryOf(&cursor->cursor);
    const EbBase *base = query->base;
    const EbTime edge = cursor->isBackwards ? EbMinTime(cursor->starts.end, cursor->ends.end)
                                            : EbMaxTime(cursor->starts.first, cursor->ends.first);
    for (; cursor->context < cursor->endOfContexts; cursor->context++) {
        const EbRowList *rows = &EbContextOf(base, cursor->context)->rows;
        if (EbRowListCount(rows) == 0 ||
            (query->scope && !EbPassesContext(query->scope, cursor->context))) {
            continue;
        }
        const size_t before = CountBefore(base, rows, edge);
        if (!MoveTo(cursor, before - (before > 0))) {
            return false;
        }
        if (!IsPast(cursor)) {
            break;
        }
    }
    return true;
}

static int
Connect(sqlite3 *db, void *query, int count, const char *const *words, sqlite3_vtab **vtab,
        char **error)
{
    (void)db, (void)count, (void)words, (void)error;
    EbSqlColumn declared[EB_COUNT_OF(columns)];
    memcpy(declared, columns, sizeof declared);

    /* A duration is shown with a unit, which ticks and steps do not have. A time is not. */
    const EbBase *base = ((const EbSqlQuery *)query)->base;
    for (uint32_t i = 0; i < EbPartCount(base); i++) {
        if (EbPartInfo(base, i)->whyInSteps) {
            declared[DURATION].kind = EB_TIME_COLUMN;
        }
    }
    return EbSqlDeclare(query, declared, EB_COUNT_OF(columns), EB_COUNT_OF(columns), 1 << START,
                        sizeof(Table), vtab);
}

static int
Disconnect(sqlite3_vtab *vtab)
{
    Table *table = (Table *)vtab;
    EbEngine *engine = table->table.query->base->engine;
    EbFree(engine, table->latest);
    EbFree(engine, table);
    return SQLITE_OK;
}

static int
BestIndex(sqlite3_vtab *vtab, sqlite3_index_info *info)
{
    EbSqlQuery *query = ((EbSqlTable *)vtab)->query;
    if (!EbSqlCheckLiterals(query, info, columns, EB_COUNT_OF(columns))) {
        return EbSqlStatus(query, false);
    }
    EbSqlPlan plan = {info, 0, ""};
    double cost = 1e6;
    unsigned sides = 0;
    for (int i = 0; i < info->nConstraint; i++) {
        const EbSqlTerm term = EbSqlOffered(query, info, i, columns);
        if (!term.comparison || term.column == STATE || term.column >= CPU ||
            (term.column == DURATION && term.comparison == EB_SQL_EQUAL)) {
            continue;
        }
        EbSqlTake(&plan, i, term, false);
        if (term.column == CONTEXT) {
            cost /= term.value ? 3 : 10;
        } else if (term.column != DURATION) {
            sides |= EbSqlSidesOf(term);
            cost /= 2;
        }
        if (term.column == CONTEXT) {
            EbSqlTakeOrder(info, 1 << START);
        }
    }
    cost /= sides == (EB_SQL_LESS | EB_SQL_GREATER) ? 5e3 : 1;
    return EbSqlFinishPlan(&plan, cost, cost + 1e4);
}

static int
Open(sqlite3_vtab *vtab, sqlite3_vtab_cursor **cursor)
{
    Table *table = (Table *)vtab;
    EbSqlQuery *query = table->table.query;
    if (!table->latest || table->run != query->run) {
        EbEngine *engine = query->base->engine;
        EbFree(engine, table->latest);
        table->latest = EbAllocateZeroed(engine, query->base->contexts.all.count, sizeof(Stretch));
        table->run = query->run;
    }
    return table->latest ? EbSqlOpenCursor(vtab, sizeof(Cursor), cursor)
                         : EbSqlStatus(query, false);
}

static int
Close(sqlite3_vtab_cursor *cursor)
{
    EbFree(EbSqlQueryOf(cursor)->base->engine, cursor);
    return SQLITE_OK;
}

/* The least range that has all of these contexts that may equal the value. */
static void
NarrowContexts(Cursor *cursor, const EbBase *base, sqlite3_value *value)
{
    const EbRange tried = EbSqlContextsFor(base, value);
    uint32_t first = tried.first > cursor->context ? tried.first : cursor->context;
    uint32_t end = tried.first + tried.count;
    end = end < cursor->endOfContexts ? end : cursor->endOfContexts;
    while (first < end && !EbSqlMayEqual(EbContextOf(base, first)->name, value)) {
        first++;
    }
    while (first < end && !EbSqlMayEqual(EbContextOf(base, end - 1)->name, value)) {
        end--;
    }
    cursor->context = first;
    cursor->endOfContexts = end;
}

static int
Filter(sqlite3_vtab_cursor *opened, int flags, const char *plan, int count, sqlite3_value **values)
{
    Cursor *cursor = (Cursor *)opened;
    EbSqlQuery *query = EbSqlQueryOf(opened);
    *cursor = (Cursor){*opened, EB_SQL_WHOLE_RANGE, EB_SQL_WHOLE_RANGE, flags & EB_SQL_BACKWARDS,
                       .endOfContexts = (uint32_t)query->base->contexts.all.count};
    for (int i = 0; i < count; i++) {
        const EbSqlTerm term = EbSqlTermAt(plan, values, i);
        if (!EbSqlCheckOperand(query, &columns[term.column], term.value)) {
            return EbSqlStatus(query, false);
        }
        if (term.column == CONTEXT) {
            NarrowContexts(cursor, query->base, term.value);
        } else if (term.column != DURATION) {
            EbSqlNarrow(term.column == START ? &cursor->starts : &cursor->ends, term, true);
        }
    }
    return EbSqlStatus(query, EnterContext(cursor));
}

static int
Next(sqlite3_vtab_cursor *opened)
{
    Cursor *cursor = (Cursor *)opened;
    EbSqlQuery *query = EbSqlQueryOf(opened);
    const size_t place = cursor->isBackwards ? cursor->stretch.first - 1 : cursor->stretch.end;
    if (place < EbRowListCount(&EbContextOf(query->base, cursor->context)->rows)) {
        if (!MoveTo(cursor, place)) {
            return EbSqlStatus(query, false);
        }
        if (!IsPast(cursor)) {
            return SQLITE_OK;
        }
    }
    cursor->context++;
    return EbSqlStatus(query, EnterContext(cursor));
}

/* SQLite asks this at each row, so here the row counts as read. */
static int
IsAtEnd(sqlite3_vtab_cursor *opened)
{
    const Cursor *cursor = (const Cursor *)opened;
    if (cursor->context >= cursor->endOfContexts) {
        return true;
    }
    EbSqlNoteReading(EbSqlQueryOf(opened), TimeAt(cursor, cursor->stretch.first),
                     TimeAt(cursor, cursor->stretch.end));
    return false;
}

static EbRow
FirstRow(const Cursor *cursor)
{
    const EbBase *base = EbSqlQueryOf(&cursor->cursor)->base;
    return EbRowListAt(&EbContextOf(base, cursor->context)->rows, cursor->stretch.first);
}

static EbValue
ValueOf(const Cursor *cursor, int column)
{
    static const char *const names[] = {"running", "ready", "pended",   "delayed", "suspended",
                                        "stopped", "dead",  "inactive", "unknown"};
    const EbBase *base = EbSqlQueryOf(&cursor->cursor)->base;
    const EbContext *context = EbContextOf(base, cursor->context);
    const Stretch stretch = cursor->stretch;
    switch (column) {
    case CONTEXT:
        return EbUnsignedValue(cursor->context);
    case STATE:
        return EbTextValue(names[StateAt(base, context, FirstRow(cursor))]);
    case START:
        return EbTimeValue(TimeAt(cursor, stretch.first));
    case DURATION:
        return EbTimeValue(TimeAt(cursor, stretch.end) - TimeAt(cursor, stretch.first));
    case END:
        return EbTimeValue(TimeAt(cursor, stretch.end));
    case CPU:
        return StateAt(base, context, FirstRow(cursor)) == RUNNING
                   ? EbUnsignedValue(EbCpuAt(base, FirstRow(cursor)))
                   : (EbValue){.kind = EB_VALUE_EMPTY};
    default:
        return EbUnsignedValue(stretch.end < EbRowListCount(&context->rows));
    }
}

static int
Column(sqlite3_vtab_cursor *cursor, sqlite3_context *result, int column)
{
    const EbValue value = ValueOf((const Cursor *)cursor, column);
    return EbSqlReturn(EbSqlQueryOf(cursor), result, columns[column].kind, &value);
}

static int
RowId(sqlite3_vtab_cursor *cursor, sqlite3_int64 *id)
{
    *id = FirstRow((const Cursor *)cursor);
    return SQLITE_OK;
}

int
EbSqlAddStates(EbSqlQuery *query)
{
    static const sqlite3_module module = EB_SQL_MODULE;
    return sqlite3_create_module(query->db, "states", &module, query);
}

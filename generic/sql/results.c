#include "sql/results.h"

/* A join may give other options for each outer row, so only the latest answers are kept. */
enum { MOST_ANSWERS = 256 };

typedef struct EbSqlAnswer {
    size_t cursors;
    size_t searches;
    char *options[EB_SQL_MOST_OPTIONS];
    EbTable *table;
    int64_t firstRowId;
    EbSqlLookup *lookups;
    size_t places[]; /* see EbSqlSearch */
} Answer;

typedef struct Cursor {
    sqlite3_vtab_cursor cursor;
    Answer *answer;
    const EbSqlLookup *lookup; /* or NULL, to go through all rows */
    size_t first;
    size_t end;
    bool isBackwards;
} Cursor;

/* The client data of a module. */
typedef struct Registration {
    EbSqlQuery *query;
    const EbSqlProducer *producer;
    char name[64];
} Registration;

static EbEngine *
EngineOf(const EbSqlResults *results)
{
    return results->table.query->base->engine;
}

static bool
IsOption(const EbSqlResults *results, int column)
{
    return (size_t)column - results->shown < results->optionCount;
}

bool
EbSqlAddColumns(EbSqlResults *results, const EbTable *table)
{
    for (size_t i = 0; i < table->columns.count; i++) {
        const EbTableColumn *added = &table->columns.items[i];
        bool isNew = true;
        for (size_t j = 0; j < results->columns.count; j++) {
            isNew &= sqlite3_stricmp(results->columns.items[j].name, added->name) != 0;
        }
        EbSqlColumn column = {NULL, added->kind};
        if (isNew &&
            !((column.name = EbArenaString(results->texts, added->name, strlen(added->name))) &&
              EB_PUSH(EngineOf(results), &results->columns, column))) {
            return false;
        }
    }
    return true;
}

static int
Connect(sqlite3 *db, void *clientData, int count, const char *const *words, sqlite3_vtab **vtab,
        char **error)
{
    (void)db, (void)count, (void)words, (void)error;
    const Registration *registration = clientData;
    EbSqlQuery *query = registration->query;
    EbSqlResults results = {.table.query = query,
                            .producer = registration->producer,
                            .name = registration->name,
                            .texts = &query->names.arena};
    const int status = results.producer->describe(&results)
                           ? EbSqlDeclare(query, results.columns.items, results.columns.count,
                                          results.shown, 0, sizeof results, vtab)
                           : EbSqlStatus(query, false);
    if (status == SQLITE_OK) {
        *(EbSqlResults *)*vtab = results;
    } else {
        EbFree(query->base->engine, results.columns.items);
    }
    return status;
}

static void
FreeAnswer(const EbSqlResults *results, Answer *answer)
{
    for (EbSqlLookup *next; answer->lookups; answer->lookups = next) {
        next = answer->lookups->next;
        EbFree(EngineOf(results), answer->lookups);
    }
    for (size_t i = 0; i < results->optionCount; i++) {
        EbFree(EngineOf(results), answer->options[i]);
    }
    if (answer->table) {
        results->producer->release(results, answer->table);
    }
    EbFree(EngineOf(results), answer);
}

/* Frees the oldest answers that are not in use, until so many are left. */
static void
DropAnswers(EbSqlResults *results, size_t most)
{
    size_t kept = 0;
    for (size_t i = 0; i < results->answers.count; i++) {
        Answer *answer = results->answers.items[i];
        if (answer->cursors == 0 && kept + results->answers.count - i > most) {
            FreeAnswer(results, answer);
        } else {
            results->answers.items[kept++] = answer;
        }
    }
    results->answers.count = kept;
}

static int
Disconnect(sqlite3_vtab *vtab)
{
    EbSqlResults *results = (EbSqlResults *)vtab;
    DropAnswers(results, 0);
    EbFree(EngineOf(results), (void *)results->answers.items);
    EbFree(EngineOf(results), results->columns.items);
    EbFree(EngineOf(results), results);
    return SQLITE_OK;
}

/* A literal NULL leaves an option out, so that a later one can be given by its place. */
static int
TakeOptions(EbSqlResults *results, EbSqlPlan *plan)
{
    sqlite3_index_info *info = plan->info;
    const char *options[EB_SQL_MOST_OPTIONS] = {0};
    uint32_t offered = 0;
    uint32_t taken = 0;
    for (int i = 0; i < info->nConstraint; i++) {
        const struct sqlite3_index_constraint *offer = &info->aConstraint[i];
        if (!IsOption(results, offer->iColumn) || offer->op != SQLITE_INDEX_CONSTRAINT_EQ) {
            continue;
        }
        const size_t option = (size_t)offer->iColumn - results->shown;
        offered |= 1U << option;
        if (offer->usable) {
            taken |= 1U << option;
            sqlite3_value *literal = NULL;
            sqlite3_vtab_rhs_value(info, i, &literal);
            options[option] = literal ? (const char *)sqlite3_value_text(literal) : "";
            EbSqlTake(plan, i,
                      (EbSqlTerm){offer->iColumn, options[option] ? EB_SQL_EQUAL : 0, NULL}, true);
        }
    }
    return taken != offered ? SQLITE_CONSTRAINT
                            : EbSqlStatus(results->table.query,
                                          !results->producer->foresee ||
                                              results->producer->foresee(results, options));
}

/* The column of numbers that outer rows bound on the most sides, or -1. */
static int
ChooseSortedColumn(const EbSqlResults *results, sqlite3_index_info *info, bool *isNarrow)
{
    int chosen = -1;
    for (int i = 0; i < info->nConstraint && !*isNarrow; i++) {
        const EbSqlTerm term = EbSqlOffered(results->table.query, info, i, results->columns.items);
        if (!(term.comparison & (EB_SQL_LESS | EB_SQL_GREATER)) || IsOption(results, term.column)) {
            continue;
        }
        unsigned sides = 0;
        for (int j = i; j < info->nConstraint; j++) {
            const EbSqlTerm other =
                EbSqlOffered(results->table.query, info, j, results->columns.items);
            sides |= other.column == term.column ? EbSqlSidesOf(other) : 0;
        }
        *isNarrow = sides == (EB_SQL_LESS | EB_SQL_GREATER);
        chosen = chosen < 0 || sides ? term.column : chosen;
    }
    return chosen;
}

/*
 * Searching once for each side of an OR must then cost more than one search. SQLite would test the
 * options again afterwards, and to SQLite 0.01 is not '10ms'.
 */
static bool
HasTimeOption(const EbSqlResults *results, const sqlite3_index_info *info)
{
    for (size_t i = results->shown; i < results->shown + results->optionCount; i++) {
        if (EbSqlIsTime(results->columns.items[i].kind) && info->colUsed >> (i < 63 ? i : 63) & 1) {
            return true;
        }
    }
    return false;
}

static int
BestIndex(sqlite3_vtab *vtab, sqlite3_index_info *info)
{
    EbSqlResults *results = (EbSqlResults *)vtab;
    const EbSqlColumn *columns = results->columns.items;
    EbSqlPlan plan = {info, 0, ""};
    const int status = TakeOptions(results, &plan);
    if (status != SQLITE_OK) {
        return status;
    }
    if (!EbSqlCheckLiterals(results->table.query, info, columns, results->shown)) {
        return EbSqlStatus(results->table.query, false);
    }
    bool isNarrow = false;
    const int sorted = ChooseSortedColumn(results, info, &isNarrow);
    info->idxNum = (sorted + 1) * EB_SQL_FIRST_OWN_BIT;
    if (sorted >= 0 && sorted < 64 && EbSqlIsTime(columns[sorted].kind)) {
        EbSqlTakeOrder(info, UINT64_C(1) << sorted);
    }
    double cost = isNarrow ? 10 : 1000;
    for (int i = 0; i < info->nConstraint; i++) {
        const EbSqlTerm term = EbSqlOffered(results->table.query, info, i, columns);
        if (term.comparison && !IsOption(results, term.column)) {
            EbSqlTake(&plan, i, term, false);
            cost /= term.comparison != EB_SQL_EQUAL || term.value ? 1.2
                    : EbSqlIsTime(columns[term.column].kind)      ? 500
                                                                  : 10;
        }
    }
    return EbSqlFinishPlan(&plan, HasTimeOption(results, info) ? 600 + 0.4 * cost : cost, cost);
}

static int
Open(sqlite3_vtab *vtab, sqlite3_vtab_cursor **cursor)
{
    EbSqlResults *results = (EbSqlResults *)vtab;
    if (results->run != results->table.query->run) {
        results->run = results->table.query->run;
        DropAnswers(results, 0);
    }
    return EbSqlOpenCursor(vtab, sizeof(Cursor), cursor);
}

static void
LetGo(Cursor *cursor)
{
    if (cursor->answer) {
        cursor->answer->cursors--;
    }
    *cursor = (Cursor){.cursor = cursor->cursor};
}

static int
Close(sqlite3_vtab_cursor *cursor)
{
    LetGo((Cursor *)cursor);
    EbFree(EbSqlQueryOf(cursor)->base->engine, cursor);
    return SQLITE_OK;
}

static bool
IsAnswerTo(const Answer *answer, const char *const *options, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (options[i] && answer->options[i] ? strcmp(options[i], answer->options[i]) != 0
                                             : options[i] != answer->options[i]) {
            return false;
        }
    }
    return true;
}

static Answer *
AnswerTo(EbSqlResults *results, const char *const *options)
{
    for (size_t i = results->answers.count; i-- > 0;) {
        if (IsAnswerTo(results->answers.items[i], options, results->optionCount)) {
            return results->answers.items[i];
        }
    }
    DropAnswers(results, MOST_ANSWERS - 1);
    EbEngine *engine = EngineOf(results);
    Answer *answer =
        EbAllocateZeroed(engine, 1, sizeof *answer + results->columns.count * sizeof(size_t));
    if (!answer) {
        return NULL;
    }
    bool isGood = true;
    for (size_t i = 0; isGood && i < results->optionCount; i++) {
        isGood = !options[i] || (answer->options[i] = EbDuplicate(engine, options[i]));
    }
    if (!isGood || !(answer->table = results->producer->produce(results, options)) ||
        !EB_PUSH(engine, &results->answers, answer)) {
        FreeAnswer(results, answer);
        return NULL;
    }
    for (size_t i = 0; i < results->columns.count; i++) {
        answer->places[i] = EbFindColumn(answer->table, results->columns.items[i].name);
    }
    answer->firstRowId = results->rowIds;
    results->rowIds += (int64_t)EbSqlRowCount(answer->table);
    return answer;
}

static bool
CheckHasColumn(const EbSqlResults *results, const Answer *answer, int column)
{
    return (size_t)column < results->shown ||
           answer->places[column] < answer->table->columns.count ||
           EB_SQL_FAIL(results->table.query, "%s has the column %s only with other options",
                       results->name, results->columns.items[column].name);
}

/* A single search is quicker without a lookup, unless it needs the order. */
static bool
Search(Cursor *cursor, const EbSqlSearch *search, int flags)
{
    const EbSqlResults *results = search->results;
    for (int i = search->firstTerm; i < search->termCount; i++) {
        const EbSqlTerm term = EbSqlTermAt(search->plan, search->values, i);
        if (!CheckHasColumn(results, cursor->answer, term.column) ||
            !EbSqlCheckOperand(results->table.query, &results->columns.items[term.column],
                               term.value)) {
            return false;
        }
    }
    cursor->end = EbSqlRowCount(search->table);
    cursor->isBackwards = flags & EB_SQL_BACKWARDS;
    if (!(flags & EB_SQL_IN_ORDER) &&
        (search->firstTerm == search->termCount || cursor->answer->searches++ == 0)) {
        return true;
    }
    cursor->lookup = EbSqlLookUp(search, &cursor->answer->lookups, &cursor->first, &cursor->end);
    return cursor->lookup != NULL;
}

static int
Filter(sqlite3_vtab_cursor *opened, int flags, const char *plan, int count, sqlite3_value **values)
{
    Cursor *cursor = (Cursor *)opened;
    EbSqlResults *results = (EbSqlResults *)opened->pVtab;
    LetGo(cursor);
    const char *options[EB_SQL_MOST_OPTIONS] = {0};
    int given = 0;
    for (; given < count && IsOption(results, EbSqlTermAt(plan, values, given).column); given++) {
        const EbSqlTerm term = EbSqlTermAt(plan, values, given);
        const char *text = (const char *)sqlite3_value_text(term.value);
        if (!text && term.comparison) {
            return SQLITE_OK;
        }
        const char **option = &options[(size_t)term.column - results->shown];
        if (text && *option && strcmp(text, *option) != 0) {
            return EbSqlStatus(results->table.query,
                               EB_SQL_FAIL(results->table.query, "%s is given two values of %s",
                                           results->name,
                                           results->columns.items[term.column].name));
        }
        *option = text ? text : *option;
    }
    Answer *answer = cursor->answer = AnswerTo(results, options);
    if (!answer) {
        return EbSqlStatus(results->table.query, false);
    }
    answer->cursors++;
    const EbSqlSearch search = {
        results, answer->table, answer->places, plan,
        values,  given,         count,          flags / EB_SQL_FIRST_OWN_BIT - 1};
    return EbSqlStatus(results->table.query, Search(cursor, &search, flags));
}

static int
Next(sqlite3_vtab_cursor *opened)
{
    Cursor *cursor = (Cursor *)opened;
    if (cursor->isBackwards) {
        cursor->end--;
    } else {
        cursor->first++;
    }
    return SQLITE_OK;
}

static int
IsAtEnd(sqlite3_vtab_cursor *opened)
{
    const Cursor *cursor = (const Cursor *)opened;
    return cursor->first >= cursor->end;
}

static size_t
RowOf(const Cursor *cursor)
{
    const size_t place = cursor->isBackwards ? cursor->end - 1 : cursor->first;
    return cursor->lookup ? cursor->lookup->entries[place].row : place;
}

/* A missing option is not NULL, as a condition on it would then quietly drop all rows. */
static bool
GetOption(const EbSqlResults *results, const Answer *answer, int column, EbValue *value)
{
    const EbSqlColumn *option = &results->columns.items[column];
    const char *text = answer->options[(size_t)column - results->shown];
    if (!text) {
        return EB_SQL_FAIL(results->table.query,
                           "%s is an option of %s, and has no value: give it one with =, or as an "
                           "argument",
                           option->name, results->name);
    }
    EbTime time;
    uint64_t number;
    *value = EbSqlIsTime(option->kind) && EbParseTime(text, &time) ? EbTimeValue(time)
             : !EbSqlIsText(option->kind) && EbParseUnsigned(text, strlen(text), &number)
                 ? EbUnsignedValue(number)
                 : EbTextValue(text);
    return true;
}

static int
Column(sqlite3_vtab_cursor *opened, sqlite3_context *result, int column)
{
    const Cursor *cursor = (const Cursor *)opened;
    const EbSqlResults *results = (const EbSqlResults *)opened->pVtab;
    const Answer *answer = cursor->answer;
    EbValue value = EbSqlCellAt(answer->table, RowOf(cursor), answer->places[column]);
    return (IsOption(results, column) ? GetOption(results, answer, column, &value)
                                      : CheckHasColumn(results, answer, column))
               ? EbSqlReturn(results->table.query, result, results->columns.items[column].kind,
                             &value)
               : EbSqlStatus(results->table.query, false);
}

static int
RowId(sqlite3_vtab_cursor *opened, sqlite3_int64 *id)
{
    const Cursor *cursor = (const Cursor *)opened;
    *id = cursor->answer->firstRowId + (int64_t)RowOf(cursor);
    return SQLITE_OK;
}

int
EbSqlAddResults(EbSqlQuery *query, const char *name, const EbSqlProducer *producer)
{
    static const sqlite3_module module = EB_SQL_MODULE;
    Registration *registration = sqlite3_malloc(sizeof *registration);
    if (!registration) {
        return SQLITE_NOMEM;
    }
    *registration = (Registration){query, producer, ""};
    sqlite3_snprintf(sizeof registration->name, registration->name, "%s", name);
    return sqlite3_create_module_v2(query->db, name, &module, registration, sqlite3_free);
}

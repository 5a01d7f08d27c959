/*
 * Compiles a query, which may only read, and steps through its rows.
 */
#include <stdio.h>

#include "sql/values.h"
#include "store/derived.h"

enum { MOST_KEPT = 16 };

/* The queries that are not running, with the latest last. */
typedef struct Kept {
    EbSqlQuery *queries[MOST_KEPT];
    size_t count;
} Kept;

static void
FreeKept(EbBase *base, void *table)
{
    (void)base;
    const Kept *kept = table;
    for (size_t i = 0; i < kept->count; i++) {
        EbSqlDestroy(kept->queries[i]);
    }
}

static const EbDerivedKind keptQueries = {sizeof(Kept), NULL, FreeKept, NULL};

static EbSqlQuery *
TakeOut(Kept *kept, size_t place)
{
    EbSqlQuery *query = kept->queries[place];
    for (kept->count--; place < kept->count; place++) {
        kept->queries[place] = kept->queries[place + 1];
    }
    return query;
}

static bool
RefuseChange(EbSqlQuery *query)
{
    query->hasFailed = true;
    return EB_SQL_FAIL(query, "not authorized: a query can only read, as with SELECT");
}

static bool
IsAllowed(int action, const char *subject, const char *detail)
{
    switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE:
        return true;
    case SQLITE_FUNCTION:
        return sqlite3_stricmp(detail, "load_extension") != 0 &&
               sqlite3_stricmp(detail, "fts3_tokenizer") != 0;
    case SQLITE_PRAGMA:
        return sqlite3_stricmp(subject, "table_info") == 0 ||
               sqlite3_stricmp(subject, "table_xinfo") == 0;
    case SQLITE_UPDATE:
        /* SQLite asks this as it declares a virtual table. It refuses a real update itself. */
        return strcmp(subject, "sqlite_master") == 0;
    default:
        return false;
    }
}

static int
Authorize(void *query, int action, const char *subject, const char *detail, const char *database,
          const char *view)
{
    (void)database;
    (void)view;
    return IsAllowed(action, subject, detail) || RefuseChange(query) ? SQLITE_OK : SQLITE_DENY;
}

static bool
IsOnlyStatement(EbSqlQuery *query, const char *rest)
{
    sqlite3_stmt *next = NULL;
    const bool isEmpty = sqlite3_prepare_v2(query->db, rest, -1, &next, NULL) == SQLITE_OK && !next;
    sqlite3_finalize(next);
    return isEmpty || EB_SQL_FAIL(query, "a query is one statement, but there is more after the ;");
}

static bool
CompileOnce(EbSqlQuery *query, const char *text, EbSqlPass pass)
{
    query->pass = pass;
    if (!EbSqlConnect(query)) {
        return false;
    }
    sqlite3_limit(query->db, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_set_authorizer(query->db, Authorize, query);
    const char *rest;
    return EbSqlCheck(query, sqlite3_prepare_v2(query->db, text, -1, &query->statement, &rest)) &&
           (query->statement || EB_SQL_FAIL(query, "the query is empty")) &&
           (sqlite3_stmt_readonly(query->statement) || RefuseChange(query)) &&
           IsOnlyStatement(query, rest);
}

/* The first pass that succeeds shows which options the analyses get, and so their columns. */
static bool
CompileWithShapes(EbSqlQuery *query, const char *text)
{
    if (CompileOnce(query, text, EB_SQL_USUAL)) {
        return !query->hasOtherShape || CompileOnce(query, text, EB_SQL_WANTED);
    }
    return query->hasAnalyses && query->base->engine->error.kind == EB_ERROR_VALUE &&
           CompileOnce(query, text, EB_SQL_POSSIBLE) && CompileOnce(query, text, EB_SQL_WANTED);
}

static void
AdviseOnParam(EbSqlQuery *query, bool hasShortParam)
{
    const EbError *error = &query->base->engine->error;
    char message[256];
    snprintf(message, sizeof message, "%.200s", error->message);
    if (error->kind == EB_ERROR_VALUE &&
        (strcmp(message, "wrong number of arguments to function param()") == 0 ||
         (hasShortParam && (strcmp(message, "no such column: seq") == 0 ||
                            strcmp(message, "ambiguous column name: seq") == 0)))) {
        EbSetError(query->base->engine, EB_ERROR_VALUE, "sql", NULL,
                   "%s; say which event is meant, as in param(e.seq, 'priority')", message);
    }
}

/* The second column that is called "time" becomes "time:2". */
static bool
AddColumn(EbSqlQuery *query, int number)
{
    const char *written = sqlite3_column_name(query->statement, number);
    if (!EbSqlCheck(query, written ? SQLITE_OK : SQLITE_NOMEM)) {
        return false;
    }
    EbBuffer *text = &query->scratch[0];
    EbBufferClear(text);
    EbSqlAppendAsWritten(text, written);
    const size_t stem = text->length;
    for (uint64_t use = 2; EbBufferText(text) && EbNamesGet(&query->names, text->bytes) != EB_NONE;
         use++) {
        const EbValue suffix = EbUnsignedValue(use);
        text->length = stem;
        EbAppendChar(text, ':');
        EbAppendValue(text, &suffix);
    }
    EbName *name = EbBufferText(text) ? EbNamesAdd(&query->names, text->bytes) : NULL;
    if (!name) {
        return false;
    }
    name->value = (uint32_t)number;
    const EbSqlColumn column = {name->text,
                                EbSqlKindOfType(sqlite3_column_decltype(query->statement, number))};
    return EB_PUSH(query->base->engine, &query->columns, column);
}

static bool
Compile(EbSqlQuery *query, const char *text)
{
    if (!(query->text = EbDuplicate(query->base->engine, text))) {
        return false;
    }
    query->contextNames = query->base->contexts.byName.entries.count;
    EbBuffer rewritten = {.engine = query->base->engine};
    const bool hasShortParam = EbSqlRewrite(query, &rewritten);
    bool isGood =
        !query->hasFailed && EbBufferText(&rewritten) && CompileWithShapes(query, rewritten.bytes);
    EbBufferFree(&rewritten);
    if (!isGood) {
        AdviseOnParam(query, hasShortParam);
    }
    for (int i = 0; isGood && i < sqlite3_column_count(query->statement); i++) {
        isGood = AddColumn(query, i);
    }
    return isGood;
}

static EbSqlQuery *
FindOrCompile(EbBase *base, const char *text, EbSqlHost *host)
{
    Kept *kept = EbDerived(base, &keptQueries);
    for (size_t i = kept ? kept->count : 0; i-- > 0;) {
        if (kept->queries[i]->contextNames == base->contexts.byName.entries.count &&
            strcmp(kept->queries[i]->text, text) == 0) {
            return TakeOut(kept, i);
        }
    }
    EbSqlQuery *query = kept ? EbSqlCreate(base, host) : NULL;
    if (query && !Compile(query, text)) {
        EbSqlDestroy(query);
        return NULL;
    }
    return query;
}

EbSqlQuery *
EbSqlBegin(EbBase *base, const char *text, EbSqlHost *host)
{
    EbSqlQuery *query = FindOrCompile(base, text, host);
    if (query) {
        query->host = host;
        query->run++;
        query->done = query->total = 0;
        query->readFrom = INT64_MAX;
        query->readTo = INT64_MIN;
        query->hasHugeNumber = false;
    }
    return query;
}

/* An analysis's columns may change with the timing model, so its query is compiled each time. */
void
EbSqlEnd(EbSqlQuery *query)
{
    if (!query) {
        return;
    }
    Kept *kept = EbDerivedSoFar(query->base, &keptQueries);
    if (!kept || !query->text || query->hasAnalyses || query->hasFailed) {
        EbSqlDestroy(query);
        return;
    }
    sqlite3_reset(query->statement);
    if (kept->count == MOST_KEPT) {
        EbSqlDestroy(TakeOut(kept, 0));
    }
    kept->queries[kept->count++] = query;
}

size_t
EbSqlParameterCount(const EbSqlQuery *query)
{
    return (size_t)sqlite3_bind_parameter_count(query->statement);
}

const char *
EbSqlParameterName(const EbSqlQuery *query, size_t parameter)
{
    const char *name = sqlite3_bind_parameter_name(query->statement, (int)parameter + 1);
    return name && *name != '?' ? name : NULL;
}

size_t
EbSqlColumnCount(const EbSqlQuery *query)
{
    return query->columns.count;
}

/* SQLite gives a compound query the kinds of just one of its parts. */
EbSqlKind
EbSqlColumnKind(const EbSqlQuery *query, size_t column)
{
    return query->isCompound ? EB_SQL_COMPUTED : query->columns.items[column].kind;
}

const char *
EbSqlColumnName(const EbSqlQuery *query, size_t column)
{
    return query->columns.items[column].name;
}

bool
EbSqlStep(EbSqlQuery *query)
{
    const int status = query->hasFailed ? SQLITE_ERROR : sqlite3_step(query->statement);
    return EbSqlCheck(query, status) && status == SQLITE_ROW;
}

bool
EbSqlHasFailed(const EbSqlQuery *query)
{
    return query->hasFailed;
}

void
EbSqlDoubtLog(const EbSqlQuery *query, EbTable *table)
{
    EbFilter window = EbFilterOf(query->base);
    window.from = query->readFrom;
    window.to = query->readTo;
    if (window.from <= window.to) {
        EbDoubtLog(table, &window);
    }
}

bool
EbSqlHasMetHugeNumber(const EbSqlQuery *query)
{
    return query->hasHugeNumber;
}

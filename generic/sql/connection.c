#include "sql/connection.h"

#include "sql/values.h"

enum { STEPS_PER_POLL = 20000 };

EbSqlQuery *
EbSqlCreate(EbBase *base, EbSqlHost *host)
{
    EbEngine *engine = base->engine;
    EbSqlQuery *query = EbAllocate(engine, 1, sizeof *query);
    if (query) {
        *query = (EbSqlQuery){.base = base,
                              .host = host,
                              .names.arena.engine = engine,
                              .scratch = {{.engine = engine}, {.engine = engine}}};
    }
    return query;
}

static void
Disconnect(EbSqlQuery *query)
{
    sqlite3_finalize(query->statement);
    sqlite3_close(query->db);
    query->statement = NULL;
    query->db = NULL;
}

void
EbSqlDestroy(EbSqlQuery *query)
{
    EbEngine *engine = query->base->engine;
    Disconnect(query);
    for (size_t i = 0; i < query->shapes.count; i++) {
        EbTableFree(&query->shapes.items[i].wanted);
    }
    EbFree(engine, query->shapes.items);
    EbFree(engine, query->columns.items);
    EbFree(engine, query->text);
    EbNamesFree(&query->names);
    EbBufferFree(&query->scratch[0]);
    EbBufferFree(&query->scratch[1]);
    EbFree(engine, query);
}

bool
EbSqlCheck(EbSqlQuery *query, int status)
{
    if (!query->hasFailed && status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE) {
        query->hasFailed = true;
        EbSetError(query->base->engine, status == SQLITE_NOMEM ? EB_ERROR_MEMORY : EB_ERROR_VALUE,
                   "sql", NULL, "%.1000s", sqlite3_errmsg(query->db));
    }
    return !query->hasFailed;
}

/* SQLite does not know how much is left, so this repeats what a table said last. */
static int
Poll(void *clientData)
{
    EbSqlQuery *query = clientData;
    return EbSqlStatus(query, !query->hasFailed &&
                                  EbPoll(query->base->engine, query->done, query->total + 1));
}

bool
EbSqlConnect(EbSqlQuery *query)
{
    Disconnect(query);
    query->hasFailed = false;
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (!EbSqlCheck(query, sqlite3_open_v2(":memory:", &query->db, flags, NULL))) {
        return false;
    }
    sqlite3_progress_handler(query->db, STEPS_PER_POLL, Poll, query);

    /* Or else a misspelt "column" would pass for a text. */
    sqlite3_db_config(query->db, SQLITE_DBCONFIG_DQS_DML, 0, (int *)NULL);
    return EbSqlCheck(query, EbSqlAddFunctions(query)) &&
           EbSqlCheck(query, EbSqlAddEvents(query)) && EbSqlCheck(query, EbSqlAddStates(query)) &&
           EbSqlCheck(query, EbSqlAddCatalogs(query)) && EbSqlCheck(query, EbSqlAddAnalyses(query));
}

int
EbSqlDeclare(EbSqlQuery *query, const EbSqlColumn *columns, size_t count, size_t shown,
             uint64_t neverNull, size_t size, sqlite3_vtab **vtab)
{
    sqlite3_str *schema = sqlite3_str_new(query->db);
    for (size_t i = 0; i < count; i++) {
        const EbSqlKind kind = columns[i].kind;
        sqlite3_str_appendf(schema, "%s\"%w\" %s %s%s%s%s", i == 0 ? "CREATE TABLE x(" : ", ",
                            columns[i].name, EbSqlKindName(kind), EbSqlAffinity(kind),
                            i < shown ? "" : " HIDDEN",
                            i < 64 && neverNull >> i & 1 ? " NOT NULL" : "",
                            EbSqlIsObject(kind) ? " COLLATE " EB_SQL_OBJECT_COLLATION : "");
    }
    sqlite3_str_appendall(schema, ")");
    char *text = sqlite3_str_finish(schema);
    const int status = text ? sqlite3_declare_vtab(query->db, text) : SQLITE_NOMEM;
    sqlite3_free(text);
    EbSqlTable *table =
        EbSqlCheck(query, status) ? EbAllocateZeroed(query->base->engine, 1, size) : NULL;
    if (table) {
        table->query = query;
        *vtab = &table->vtab;
    }
    return EbSqlStatus(query, table != NULL);
}

int
EbSqlOpenCursor(sqlite3_vtab *vtab, size_t size, sqlite3_vtab_cursor **cursor)
{
    EbSqlQuery *query = ((EbSqlTable *)vtab)->query;
    *cursor = EbAllocateZeroed(query->base->engine, 1, size);
    return EbSqlStatus(query, *cursor != NULL);
}

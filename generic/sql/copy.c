/*
 * Copies the virtual tables into a file, as plain tables that need nothing of ours.
 */
#include "sql/values.h"

/* "EvBs", by which library/precious.tcl knows a database that it may replace. */
#define APPLICATION_ID "1165378163"

static bool
Execute(EbSqlQuery *copy, char *statements)
{
    const int status =
        statements ? sqlite3_exec(copy->db, statements, NULL, NULL, NULL) : SQLITE_NOMEM;
    sqlite3_free(statements);
    return EbSqlCheck(copy, status);
}

static bool
Prepare(EbSqlQuery *copy, char *text)
{
    sqlite3_finalize(copy->statement);
    copy->statement = NULL;
    const int status =
        text ? sqlite3_prepare_v2(copy->db, text, -1, &copy->statement, NULL) : SQLITE_NOMEM;
    sqlite3_free(text);
    return EbSqlCheck(copy, status);
}

/* The file is a draft, which is thrown away after any failure, and so needs no journal. */
EbSqlQuery *
EbSqlBeginCopy(EbFilter *filter, const char *path, EbSqlHost *host)
{
    EbSqlQuery *copy = EbSqlCreate(filter->base, host);
    if (!copy) {
        return NULL;
    }
    copy->scope = filter;
    copy->pass = EB_SQL_WANTED;
    if (!EbSqlConnect(copy) ||
        !Execute(copy, sqlite3_mprintf("ATTACH %Q AS file;"
                                       "PRAGMA file.journal_mode = OFF;"
                                       "PRAGMA file.synchronous = OFF;"
                                       "PRAGMA file.application_id = " APPLICATION_ID ";"
                                       "CREATE TABLE file.caveats(\"table\" TEXT, kind TEXT, "
                                       "board TEXT, context TEXT, start REAL, \"end\" REAL, "
                                       "text TEXT, options TEXT, bounded INTEGER);"
                                       "BEGIN",
                                       path))) {
        EbSqlDestroy(copy);
        return NULL;
    }
    return copy;
}

static bool
CreateTable(EbSqlQuery *copy, const char *table)
{
    if (!Prepare(copy, sqlite3_mprintf("SELECT * FROM main.\"%w\"", table))) {
        return false;
    }
    sqlite3_str *schema = sqlite3_str_new(copy->db);
    sqlite3_str_appendf(schema, "CREATE TABLE file.\"%w\"", table);
    for (int i = 0; i < sqlite3_column_count(copy->statement); i++) {
        const char *name = sqlite3_column_name(copy->statement, i);
        const EbSqlKind kind = EbSqlKindOfType(sqlite3_column_decltype(copy->statement, i));
        sqlite3_str_appendf(schema, "%s\"%w\" %s%s", i == 0 ? "(" : ", ", name, EbSqlAffinity(kind),
                            sqlite3_stricmp(name, "seq") == 0 ? " PRIMARY KEY" : "");
    }
    sqlite3_str_appendall(schema, ")");
    return Execute(copy, sqlite3_str_finish(schema));
}

static bool
CopyTable(EbSqlQuery *copy, const char *table, const char *clauses)
{
    return CreateTable(copy, table) &&
           Execute(copy, sqlite3_mprintf("INSERT INTO file.\"%w\" SELECT * FROM main.\"%w\" %s",
                                         table, table, clauses));
}

bool
EbSqlCopyLog(EbSqlQuery *copy, uint64_t limit)
{
    char first[64];
    char inWindow[128];
    sqlite3_snprintf(sizeof first, first, "LIMIT %lld", limit > INT64_MAX ? -1 : (long long)limit);
    sqlite3_snprintf(sizeof inWindow, inWindow,
                     "WHERE \"end\" >= %lld / 1e9 AND start <= %lld / 1e9",
                     (long long)copy->scope->from, (long long)copy->scope->to);
    return CopyTable(copy, "events", first) && CopyTable(copy, "contexts", "") &&
           CopyTable(copy, "states", inWindow) && CopyTable(copy, "objects", "") &&
           CopyTable(copy, "gaps", inWindow) &&
           Execute(copy,
                   sqlite3_mprintf("CREATE INDEX file.eventsByTime ON events(time);"
                                   "CREATE INDEX file.eventsByContext ON events(context, time);"
                                   "CREATE INDEX file.eventsByName ON events(name, time);"
                                   "CREATE INDEX file.eventsByObject ON events(object, time) "
                                   "WHERE object IS NOT NULL;"
                                   "CREATE INDEX file.statesByContext ON states(context, start)"));
}

/* The analysis runs before anything is written, as no write could be undone. */
bool
EbSqlCopyAnalysis(EbSqlQuery *copy, const EbAnalysis *analysis, bool isList)
{
    char table[64];
    sqlite3_snprintf(sizeof table, table, "%s%s", analysis->name, isList ? "_list" : "");
    const bool isGood =
        Execute(copy, sqlite3_mprintf("SELECT 1 FROM main.\"%w\" LIMIT 1", table)) &&
        CopyTable(copy, table, "");
    copy->hasFailed = false;

    /* Takes the table away with its rows, which would otherwise last until the end. */
    sqlite3_finalize(copy->statement);
    copy->statement = NULL;
    sqlite3_create_module(copy->db, table, NULL, NULL);
    return isGood;
}

bool
EbSqlCopyCaveat(EbSqlQuery *copy, const char *const cells[EB_SQL_CAVEAT_CELLS])
{
    sqlite3_str *insert = sqlite3_str_new(copy->db);
    for (size_t i = 0; i < EB_SQL_CAVEAT_CELLS; i++) {
        sqlite3_str_appendf(insert, "%s%Q", i == 0 ? "INSERT INTO file.caveats VALUES (" : ", ",
                            *cells[i] ? cells[i] : NULL);
    }
    sqlite3_str_appendall(insert, ")");
    return Execute(copy, sqlite3_str_finish(insert));
}

bool
EbSqlFinishCopy(EbSqlQuery *copy)
{
    return Execute(copy, sqlite3_mprintf("COMMIT"));
}

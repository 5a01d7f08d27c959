/*
 * What the files of this folder share: a query's connection, and the tables that it offers.
 */
#ifndef EB_SQL_CONNECTION_H
#define EB_SQL_CONNECTION_H

#include <sqlite3.h>

#include "sql/sql.h"

typedef struct EbSqlColumn {
    const char *name;
    EbSqlKind kind;
} EbSqlColumn;

/* An analysis's table, whose columns depend on its options. See analyses.c. */
typedef struct EbSqlShape {
    const EbAnalysis *analysis;
    bool isList;
    EbTable wanted; /* only columns: those that the query's options call for */
} EbSqlShape;

/* Which columns of an analysis `select *` gives, while a query is compiled. */
typedef enum EbSqlPass { EB_SQL_USUAL, EB_SQL_POSSIBLE, EB_SQL_WANTED } EbSqlPass;

struct EbSqlQuery {
    EbBase *base;
    sqlite3 *db;
    sqlite3_stmt *statement;
    char *text;
    EB_ARRAY(EbSqlColumn) columns;
    EbNames names;
    EB_ARRAY(EbSqlShape) shapes;
    size_t contextNames; /* how many the base had known when the query was planned */
    EbSqlPass pass;
    bool hasOtherShape; /* some options call for other columns than were declared */
    bool hasAnalyses;
    bool isCompound; /* has a UNION, an INTERSECT or an EXCEPT */
    EbBuffer scratch[2];
    EbFilter *scope; /* what a copy is limited to; otherwise NULL */

    /* About the latest run. */
    EbSqlHost *host;
    uint64_t run;
    uint64_t done;
    uint64_t total;
    EbTime readFrom;
    EbTime readTo;
    bool hasHugeNumber;
    bool hasFailed; /* and the engine has the reason */
};

/* The start of each virtual table. */
typedef struct EbSqlTable {
    sqlite3_vtab vtab;
    EbSqlQuery *query;
} EbSqlTable;

/* A table that needs no CREATE, from the functions of these names in its file. */
#define EB_SQL_MODULE                                                                           \
    {                                                                                           \
        .xConnect = Connect, .xBestIndex = BestIndex, .xDisconnect = Disconnect, .xOpen = Open, \
        .xClose = Close, .xFilter = Filter, .xNext = Next, .xEof = IsAtEnd, .xColumn = Column,  \
        .xRowid = RowId                                                                         \
    }

/* connection.c */

EbSqlQuery *EbSqlCreate(EbBase *base, EbSqlHost *host);
void EbSqlDestroy(EbSqlQuery *query);

/* Makes a new connection, in place of any that the query has. */
bool EbSqlConnect(EbSqlQuery *query);

/* Whether SQLite's status is good. If not, the engine has the reason. */
bool EbSqlCheck(EbSqlQuery *query, int status);

/* The status for a callback to return. A failure must have set the engine's error. */
static inline int
EbSqlStatus(EbSqlQuery *query, bool isGood)
{
    query->hasFailed |= !isGood;
    return isGood ? SQLITE_OK : SQLITE_ERROR;
}

#define EB_SQL_FAIL(query, ...) \
    EB_FAIL((query)->base->engine, EB_ERROR_VALUE, "sql", NULL, __VA_ARGS__)

/*
 * For xConnect. The columns from `shown` on are hidden. Those in `neverNull`, a set of 1 << column,
 * let SQLite find a minimum by their order. The table has `size` bytes of zeros.
 */
int EbSqlDeclare(EbSqlQuery *query, const EbSqlColumn *columns, size_t count, size_t shown,
                 uint64_t neverNull, size_t size, sqlite3_vtab **vtab);

/* For xOpen. The cursor has `size` bytes of zeros. */
int EbSqlOpenCursor(sqlite3_vtab *vtab, size_t size, sqlite3_vtab_cursor **cursor);

static inline EbSqlQuery *
EbSqlQueryOf(const sqlite3_vtab_cursor *cursor)
{
    return ((const EbSqlTable *)cursor->pVtab)->query;
}

/* The log's caveats on these times bear on the result. */
static inline void
EbSqlNoteReading(EbSqlQuery *query, EbTime from, EbTime to)
{
    query->readFrom = EbMinTime(query->readFrom, from);
    query->readTo = EbMaxTime(query->readTo, to);
}

/* Each of these adds its tables or functions to the connection, and gives SQLite's status. */
int EbSqlAddEvents(EbSqlQuery *query);
int EbSqlAddStates(EbSqlQuery *query);
int EbSqlAddCatalogs(EbSqlQuery *query);
int EbSqlAddAnalyses(EbSqlQuery *query);
int EbSqlAddFunctions(EbSqlQuery *query);

/* rewrite.c */

/*
 * Appends the query as SQLite must get it. Returns whether any param() was given its event.
 * Sets `isCompound`, and may set `hasFailed`.
 */
bool EbSqlRewrite(EbSqlQuery *query, EbBuffer *rewritten);

/* Appends a column's name without what EbSqlRewrite has put into it. */
void EbSqlAppendAsWritten(EbBuffer *name, const char *rewritten);

#endif

/*
 * SQL on a base, by SQLite's virtual tables.
 *
 * Each query has a connection of its own. So a progress script may ask another query, and an
 * analysis's table can have the columns that this query's options call for.
 */
#ifndef EB_SQL_H
#define EB_SQL_H

#include "analysis/analysis.h"

/* Runs the analyses. Their options are words of a script, and so is one of the analyses. */
typedef struct EbSqlHost {
    /* The words are the analysis's name and its options. NULL on failure. */
    EbTable *(*analyze)(struct EbSqlHost *host, const char *const *words, size_t count);
    void (*release)(EbTable *table);
} EbSqlHost;

/* What a column holds: an EbColumnKind, or one of these. */
typedef unsigned EbSqlKind;
enum {
    EB_SQL_STATE = EB_COLUMN_KINDS,
    EB_SQL_ID,       /* an object that is shown by its id, even if it has a label */
    EB_SQL_COMPUTED, /* anything at all */
    EB_SQL_KINDS
};

typedef struct EbSqlQuery EbSqlQuery;

/* The base must not change until EbSqlEnd, and the host must last until then. */
EbSqlQuery *EbSqlBegin(EbBase *base, const char *text, EbSqlHost *host);

/* The base keeps its latest queries, so that asking again needs no compiling. Takes NULL. */
void EbSqlEnd(EbSqlQuery *query);

size_t EbSqlParameterCount(const EbSqlQuery *query);

/* With its first character, such as $. NULL for a parameter that is known by its place. */
const char *EbSqlParameterName(const EbSqlQuery *query, size_t parameter);

/* Binds a number if the text is a number or a time, and otherwise the text. */
bool EbSqlBind(EbSqlQuery *query, size_t parameter, const char *text);

size_t EbSqlColumnCount(const EbSqlQuery *query);
EbSqlKind EbSqlColumnKind(const EbSqlQuery *query, size_t column);

/* No two columns have the same name. */
const char *EbSqlColumnName(const EbSqlQuery *query, size_t column);

/* Goes to the next row, or returns false: at the end, or with EbSqlHasFailed. */
bool EbSqlStep(EbSqlQuery *query);
bool EbSqlHasFailed(const EbSqlQuery *query);

/* As the commands show it. A text has no NUL, needs no escaping, and lasts until the next step. */
EbValue EbSqlCell(EbSqlQuery *query, size_t column);

/* Adds the log's caveats on the events that the query has read. */
void EbSqlDoubtLog(const EbSqlQuery *query, EbTable *table);

/* Whether the query has met a number that is too large for SQLite, and so became a text. */
bool EbSqlHasMetHugeNumber(const EbSqlQuery *query);

/* copy.c: writes a plain database. */

/* The path names an empty file. The events pass the filter, which must last until EbSqlEnd. */
EbSqlQuery *EbSqlBeginCopy(EbFilter *filter, const char *path, EbSqlHost *host);

/* Copies the events, up to a limit, and the other tables that are no analyses. */
bool EbSqlCopyLog(EbSqlQuery *copy, uint64_t limit);

/* A failure leaves no table, and the copy can go on. */
bool EbSqlCopyAnalysis(EbSqlQuery *copy, const EbAnalysis *analysis, bool isList);

/* The cells are the table that the caveat is about, and then the values of a caveat's dict. */
enum { EB_SQL_CAVEAT_CELLS = 9 };
bool EbSqlCopyCaveat(EbSqlQuery *copy, const char *const cells[EB_SQL_CAVEAT_CELLS]);

bool EbSqlFinishCopy(EbSqlQuery *copy);

#endif

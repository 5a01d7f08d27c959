/*
 * How the engine's values look to SQLite.
 *
 *   a time         the real nearest to its seconds
 *   an object      its id, as a text whose collation also knows hex and labels
 *   2^63 or more   a text of 0x and 16 digits: exact, and in order with all other numbers
 */
#ifndef EB_SQL_VALUES_H
#define EB_SQL_VALUES_H

#include "sql/connection.h"

#define EB_SQL_OBJECT_COLLATION "object"

/* A column is declared with both words. The first comes back as the type of a result's column. */
const char *EbSqlKindName(EbSqlKind kind);
const char *EbSqlAffinity(EbSqlKind kind);
EbSqlKind EbSqlKindOfType(const char *declaredType);

static inline bool
EbSqlIsObject(EbSqlKind kind)
{
    return kind == EB_OBJECT_COLUMN || kind == EB_SQL_ID;
}

static inline bool
EbSqlIsTime(EbSqlKind kind)
{
    return kind == EB_TIME_COLUMN || kind == EB_DURATION_COLUMN;
}

static inline bool
EbSqlIsText(EbSqlKind kind)
{
    return kind <= EB_LIST_COLUMN || kind == EB_SQL_ID;
}

static inline double
EbSqlSeconds(EbTime time)
{
    return (double)time / (double)EB_SECOND;
}

/* To the nearest nanosecond. False if that is out of range. */
bool EbSqlTimeOf(double seconds, EbTime *time);

/* Empty, signed, real or text. A text has a NUL after it, and lasts until the next call. */
EbValue EbSqlPlainValue(EbSqlQuery *query, EbSqlKind kind, const EbValue *value);

/* For xColumn and functions. */
int EbSqlReturn(EbSqlQuery *query, sqlite3_context *result, EbSqlKind kind, const EbValue *value);

#endif

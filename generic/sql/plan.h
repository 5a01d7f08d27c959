/*
 * The conditions that a table takes from SQLite in xBestIndex, and gets back in xFilter.
 *
 * Costs are not measured, but chosen so that a join goes the right way. A bound that is no literal
 * is taken to come from an outer row, and two such to leave few rows. Even so, a table of events or
 * states claims many rows, which makes a table of results the outer loop.
 */
#ifndef EB_SQL_PLAN_H
#define EB_SQL_PLAN_H

#include "sql/values.h"

enum { EB_SQL_MOST_TERMS = 48 };

/* Bits. A comparison is the set of the orders that pass it. */
enum { EB_SQL_LESS = 1, EB_SQL_EQUAL = 2, EB_SQL_GREATER = 4, EB_SQL_AMONG = 8 };

/* Bits of idxNum. */
enum { EB_SQL_IN_ORDER = 1, EB_SQL_BACKWARDS = 2, EB_SQL_FIRST_OWN_BIT = 4 };

typedef struct EbSqlTerm {
    int column;
    unsigned comparison;
    sqlite3_value *value; /* in xBestIndex, NULL unless it is a literal */
} EbSqlTerm;

typedef struct EbSqlPlan {
    sqlite3_index_info *info;
    size_t count;
    char text[2 * EB_SQL_MOST_TERMS + 1];
} EbSqlPlan;

/* Refuses the literals that could only match nothing by mistake, such as time > '5ms'. */
bool EbSqlCheckLiterals(EbSqlQuery *query, sqlite3_index_info *info, const EbSqlColumn *columns,
                        size_t count);

/* The same for a value of xFilter. */
bool EbSqlCheckOperand(EbSqlQuery *query, const EbSqlColumn *column, sqlite3_value *value);

/* The comparison is 0 if no table can use the constraint. */
EbSqlTerm EbSqlOffered(const EbSqlQuery *query, sqlite3_index_info *info, int constraint,
                       const EbSqlColumn *columns);

/* Unless `isExact`, xFilter may give more rows than pass, and SQLite tests them. */
void EbSqlTake(EbSqlPlan *plan, int constraint, EbSqlTerm term, bool isExact);

/* Takes the ORDER BY if it has one direction, and only these columns: a set of 1 << column. */
void EbSqlTakeOrder(sqlite3_index_info *info, uint64_t columns);

/* The sides from which outer rows bound a range, as EB_SQL_LESS and EB_SQL_GREATER. */
static inline unsigned
EbSqlSidesOf(EbSqlTerm term)
{
    return term.comparison == EB_SQL_EQUAL ? EB_SQL_LESS | EB_SQL_GREATER
           : term.value                    ? 0
                                           : term.comparison & ~(unsigned)EB_SQL_EQUAL;
}

int EbSqlFinishPlan(const EbSqlPlan *plan, double cost, double rows);

static inline EbSqlTerm
EbSqlTermAt(const char *plan, sqlite3_value **values, int place)
{
    const unsigned char *code = (const unsigned char *)plan + 2 * (size_t)place;
    return (EbSqlTerm){code[0] - 'A', code[1] - (unsigned)'0', values[place]};
}

/* Whether a name equals the value under any affinity: a number may equal any name like a number. */
bool EbSqlMayEqual(const char *name, sqlite3_value *value);

/* Whether EbSqlMayEqual is exact for every context. That holds until a context gets a new name. */
bool EbSqlKnowsContextsExactly(const EbBase *base);

/* The contexts to try with EbSqlMayEqual. */
EbRange EbSqlContextsFor(const EbBase *base, sqlite3_value *value);

/* The numbers from `first` to before `end`. */
typedef struct EbSqlRange {
    int64_t first;
    int64_t end;
} EbSqlRange;

#define EB_SQL_WHOLE_RANGE ((EbSqlRange){0, INT64_MAX})

/* Keeps exactly the numbers that pass. With `isInSeconds` they are times, and the term is not. */
void EbSqlNarrow(EbSqlRange *range, EbSqlTerm term, bool isInSeconds);

#endif

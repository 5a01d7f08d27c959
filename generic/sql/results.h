/*
 * The virtual tables whose rows are an EbTable: the analyses, and the catalogs such as `contexts`.
 * The rows are made once in a run for each set of options. SQLite builds no index on a virtual
 * table, so a join gets one from lookup.c.
 */
#ifndef EB_SQL_RESULTS_H
#define EB_SQL_RESULTS_H

#include "sql/plan.h"

typedef struct EbSqlResults EbSqlResults;

/* The options are those of the columns from `shown` on, as texts, with NULL for those not given. */
typedef struct EbSqlProducer {
    /* Gives the table its columns: those that are shown, the options, and any others. */
    bool (*describe)(EbSqlResults *results);

    /* May be NULL. Learns of a use of the table. An option that is not yet known is "". */
    bool (*foresee)(EbSqlResults *results, const char *const *options);

    EbTable *(*produce)(const EbSqlResults *results, const char *const *options);
    void (*release)(const EbSqlResults *results, EbTable *table);
} EbSqlProducer;

enum { EB_SQL_MOST_OPTIONS = EB_MAX_OPTIONS + 4 };

struct EbSqlResults {
    EbSqlTable table;
    const EbSqlProducer *producer;
    const char *name;
    EB_ARRAY(EbSqlColumn) columns;
    size_t shown;
    size_t optionCount;
    EbArena *texts;
    uint64_t run;
    int64_t rowIds; /* given out so far */
    EB_ARRAY(struct EbSqlAnswer *) answers;
};

int EbSqlAddResults(EbSqlQuery *query, const char *name, const EbSqlProducer *producer);

/* For `describe`. Adds the table's columns whose names are new. */
bool EbSqlAddColumns(EbSqlResults *results, const EbTable *table);

/* lookup.c */

/* The rows of a table, sorted by a hash of some columns, and then by one column of numbers. */
typedef struct EbSqlLookup {
    struct EbSqlLookup *next;
    char plan[2 * EB_SQL_MOST_TERMS + 1];
    int sortedColumn; /* or -1 */
    struct EbSqlEntry {
        uint64_t hash;
        double number;
        size_t row;
    } entries[];
} EbSqlLookup;

/* What xFilter is asked. */
typedef struct EbSqlSearch {
    const EbSqlResults *results;
    const EbTable *table;
    const size_t *places; /* by column of `results`: that of the table, or its count of columns */
    const char *plan;
    sqlite3_value **values;
    int firstTerm; /* after the options */
    int termCount;
    int sortedColumn;
} EbSqlSearch;

/* Finds or adds a lookup in the list. The entries from `first` to before `end` have all matches. */
const EbSqlLookup *EbSqlLookUp(const EbSqlSearch *search, EbSqlLookup **list, size_t *first,
                               size_t *end);

static inline size_t
EbSqlRowCount(const EbTable *table)
{
    return table->cells.count / table->columns.count;
}

static inline EbValue
EbSqlCellAt(const EbTable *table, size_t row, size_t place)
{
    return place < table->columns.count ? table->cells.items[row * table->columns.count + place]
                                        : (EbValue){.kind = EB_VALUE_EMPTY};
}

#endif

/*
 * What an analysis returns: rows with the same flat columns. Cells are put one after another, row
 * by row. A failure is remembered, so that an analysis puts freely and its caller asks once.
 */
#ifndef EB_TABLE_H
#define EB_TABLE_H

#include "index/objects.h"
#include "query/samples.h"

enum { EB_MAX_TABLE_CELLS = 100000000 };

typedef enum EbColumnKind {
    EB_CONTEXT_COLUMN, /* a number in it is a context's */
    EB_OBJECT_COLUMN,  /* a number in it is shown as the object's label */
    EB_TEXT_COLUMN,
    EB_LIST_COLUMN,
    EB_COUNT_COLUMN,
    EB_BYTES_COLUMN,
    EB_PERCENT_COLUMN,
    EB_DURATION_COLUMN,
    EB_TIME_COLUMN,
    EB_NUMBER_COLUMN, /* of any sign, with no unit */
    EB_COLUMN_KINDS
} EbColumnKind;

extern const char *const ebColumnKindNames[EB_COLUMN_KINDS];

typedef struct EbTableColumn {
    const char *name;
    EbColumnKind kind;
    unsigned figure; /* from 1, among the six columns of a distribution; else 0 */
} EbTableColumn;

#define EB_NO_ROW SIZE_MAX

/* Between which values a figure really lies. See doubt.h. */
typedef struct EbBound {
    size_t row;         /* or EB_NO_ROW */
    EbValue subject;    /* a cell of the first column */
    const char *column; /* or "rows": how many real occurrences the row stands for */
    EbValue atLeast;
    EbValue atMost; /* empty if there is no limit */
    EbTime at;      /* or -1 */
    const char *reason;
} EbBound;

typedef struct EbPoint {
    EbTime start;
    EbTime measure; /* -1 for an occurrence that does not end */
} EbPoint;

/* The occurrences that one row sums up, which would otherwise take a second run with -list. */
typedef struct EbPlotted {
    EbValue subject; /* the row's first cell */
    EB_ARRAY(EbPoint) points;
} EbPlotted;

/* What a distribution in a table was made of. */
typedef struct EbKeptSamples {
    size_t cell; /* the first of its six */
    EbSamples ended;
    EbSamples open;
    const char *reason;
} EbKeptSamples;

/* All zeros but for the arena's engine is a table with no columns. */
typedef struct EbTable {
    EbArena arena;
    EB_ARRAY(EbTableColumn) columns;
    EB_ARRAY(EbValue) cells;
    EB_ARRAY(EbCaveat) caveats;
    EB_ARRAY(EbBound) bounds;
    EB_ARRAY(EbPlotted) plots;
    EB_ARRAY(EbKeptSamples) kept;  /* for rows that are to be added up */
    const struct EbGroups *groups; /* with -group; otherwise NULL */
    struct EbTable *parts; /* the rows before they were added up, which own some of the texts */
    bool keepsSamples;
    bool wantsBounds;
    bool wantsPlots;
    bool hasLinuxColumns; /* see EbAddLinuxColumns */
    bool hasFailed;
} EbTable;

/*
 * Adds columns, given as "name:kind", with spaces between. "name*" stands for the six that
 * EbPutMeasure fills.
 */
bool EbTableAddColumns(EbTable *table, const char *columns);

/* The number of columns, if there is none of that name. */
size_t EbFindColumn(const EbTable *table, const char *name);

void EbTableFree(EbTable *table);

/* For an analysis that knows how many are to come: too many then fail before any work is done. */
void EbExpectRows(EbTable *table, uint64_t count);

void EbPut(EbTable *table, EbValue value);

/* The six cells of a distribution. */
void EbPutSummary(EbTable *table, EbSummary summary);

/* Copies the text. */
void EbPutBuffer(EbTable *table, EbBuffer *text);

static inline void
EbPutObject(EbTable *table, const EbBase *base, EbObjectKey key)
{
    EbPut(table, EbShownObject(base, key));
}

/* These put an empty cell for EB_NONE, for a negative time, and for a whole of 0. */
void EbPutContext(EbTable *table, uint32_t context);
void EbPutTime(EbTable *table, EbTime time);
void EbPutShare(EbTable *table, EbTime part, EbTime whole);

static inline void
EbPutCount(EbTable *table, uint64_t count)
{
    EbPut(table, EbUnsignedValue(count));
}

static inline void
EbPutIf(EbTable *table, bool isPresent, EbValue value)
{
    EbPut(table, isPresent ? value : (EbValue){.kind = EB_VALUE_EMPTY});
}

/* For a table that wants plots. The analysis gives each subject a small number of its own. */
void EbAddPoint(EbTable *table, uint32_t number, EbValue subject, EbPoint point);

/* Appends to a list, for a column of lists. */
void EbListContext(EbBuffer *list, const EbBase *base, uint32_t context);
void EbListObject(EbBuffer *list, const EbBase *base, EbObjectKey key);

/* Sorts the rows by a column of times or counts. Rows that tie keep their order. */
void EbSortRows(EbTable *table, const char *column, bool isDescending);

#endif

/*
 * Adds up the rows of each group, and their bounds. See groups.h.
 */
#include "analysis/analysis.h"
#include "util/pairids.h"

typedef enum Method {
    LEFT_OUT,
    KEY,
    SUM,
    GREATEST,
    GREATEST_AT, /* the time of the figure in the column before */
    EARLIEST,
    OF_FIRST,
    POOLED_MIN, /* these are the columns of a distribution, in order */
    POOLED_MEAN,
    POOLED_P50,
    POOLED_P99,
    POOLED_MAX,
    POOLED_MAX_AT
} Method;

#define EMPTY ((EbValue){.kind = EB_VALUE_EMPTY})

/* The rows of a sum, and the bounds of a row or a group, are linked lists. They end in EB_NONE. */
typedef struct Adder {
    const EbTable *parts;
    EbTable *sum;
    Method *methods;              /* by column of `parts` */
    EB_ARRAY(uint32_t) firstRows; /* by row of `sum` */
    uint32_t *nextRows;
    EbMap boundsOfRows;
    EbMap boundsOfGroups; /* those that have no row */
    uint32_t *nextBounds;
    EbMap keptByCell;
} Adder;

static bool
IsAmong(const char *name, const char *list)
{
    const size_t length = strlen(name);
    for (const char *at = list; at && (at = strstr(at, name)); at += length) {
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length])) {
            return true;
        }
    }
    return false;
}

static bool
IsTimeOfGreatest(const EbAddition *addition, const EbTableColumn *column)
{
    const char *before = column[-1].name;
    return IsAmong(before, addition->greatest) &&
           strncmp(column->name, before, strlen(before)) == 0 &&
           strcmp(column->name + strlen(before), "At") == 0;
}

/* For any column but the first. */
static Method
MethodOf(const EbAddition *addition, const EbTableColumn *column)
{
    return column->figure > 0                          ? (Method)(POOLED_MIN + column->figure - 1)
           : IsAmong(column->name, addition->keys)     ? KEY
           : IsAmong(column->name, addition->sums)     ? SUM
           : IsAmong(column->name, addition->greatest) ? GREATEST
           : IsTimeOfGreatest(addition, column)        ? GREATEST_AT
           : IsAmong(column->name, addition->earliest) ? EARLIEST
           : IsAmong(column->name, addition->ofFirst)  ? OF_FIRST
                                                       : LEFT_OUT;
}

bool
EbAddGroupColumns(const EbAddition *addition, EbGrouping grouping, const EbTable *parts,
                  EbTable *sum)
{
    for (size_t i = 0; i < parts->columns.count; i++) {
        EbTableColumn column = parts->columns.items[i];
        if ((i == 0 || MethodOf(addition, &parts->columns.items[i]) != LEFT_OUT) &&
            !((column.name = EbArenaString(&sum->arena, column.name, strlen(column.name))) &&
              EB_PUSH(sum->arena.engine, &sum->columns, column))) {
            return false;
        }
    }
    return EbTableAddColumns(sum, grouping == EB_BY_PROCESS ? "threads:count leader:context"
                                                            : "threads:count");
}

/* Figures. They are never negative. */

static bool
IsEmpty(EbValue value)
{
    return value.kind == EB_VALUE_EMPTY;
}

static bool
IsBelow(EbValue a, EbValue b)
{
    return a.kind == EB_VALUE_REAL ? a.real < b.real : a.natural < b.natural;
}

/* Takes an empty value for no value. */
static EbValue
Combine(Method method, EbValue a, EbValue b)
{
    if (IsEmpty(a) || IsEmpty(b)) {
        return IsEmpty(a) ? b : a;
    }
    if (method != SUM) {
        return IsBelow(a, b) == (method == GREATEST) ? b : a;
    }
    if (a.kind == EB_VALUE_REAL) {
        a.real += b.real;
    } else {
        a.integer = EbSaturatedSum(a.integer, b.integer);
    }
    return a;
}

static EbValue
CellOf(const Adder *adder, uint32_t row, size_t column)
{
    return adder->parts->cells.items[row * adder->parts->columns.count + column];
}

static uint32_t
GroupOfRow(const Adder *adder, uint32_t row)
{
    return adder->sum->groups->of[CellOf(adder, row, 0).natural];
}

/* Bounds. */

typedef struct Range {
    EbValue least;
    EbValue most;
    bool hasNoLimit;
    bool isInDoubt;       /* by more than occurrences that are still open */
    const EbBound *cause; /* the bound that reaches highest, or NULL */
} Range;

static void
Widen(Range *range, Method lower, Method upper, const EbBound *bound)
{
    range->least = Combine(lower, range->least, bound->atLeast);
    range->most = Combine(upper, range->most, bound->atMost);
    range->isInDoubt |=
        bound->row == EB_NO_ROW || IsEmpty(bound->atMost) || IsBelow(bound->atLeast, bound->atMost);
    if (!range->hasNoLimit &&
        (!range->cause || IsEmpty(bound->atMost) || IsBelow(range->cause->atMost, bound->atMost))) {
        range->cause = bound;
    }
    range->hasNoLimit |= IsEmpty(bound->atMost);
}

/* The first bound of the column in a list, or NULL. */
static const EbBound *
FindBound(const Adder *adder, uint32_t first, size_t column)
{
    const EbTable *parts = adder->parts;
    for (uint32_t i = first; i != EB_NONE; i = adder->nextBounds[i]) {
        if (strcmp(parts->bounds.items[i].column, parts->columns.items[column].name) == 0) {
            return &parts->bounds.items[i];
        }
    }
    return NULL;
}

static const EbBound *
NextBound(const Adder *adder, const EbBound *bound, size_t column)
{
    return FindBound(adder, adder->nextBounds[bound - adder->parts->bounds.items], column);
}

/* Combines the rows' lower bounds by one method, and their upper bounds by another. */
static Range
RangeOfRows(const Adder *adder, uint32_t first, size_t column, Method lower, Method upper)
{
    Range range = {0};
    for (uint32_t row = first; row != EB_NONE; row = adder->nextRows[row]) {
        const EbBound *bound = FindBound(adder, EbMapGet(&adder->boundsOfRows, row), column);
        if (bound) {
            Widen(&range, lower, upper, bound);
        } else {
            range.least = Combine(lower, range.least, CellOf(adder, row, column));
            range.most = Combine(upper, range.most, CellOf(adder, row, column));
        }
    }
    return range;
}

/* What has no row may belong to any row of its group. It makes nothing certain. */
static void
AllowForUnlisted(const Adder *adder, uint32_t group, size_t column, Method upper, Range *range)
{
    for (const EbBound *bound = FindBound(adder, EbMapGet(&adder->boundsOfGroups, group), column);
         bound; bound = NextBound(adder, bound, column)) {
        const EbValue least = range->least;
        Widen(range, EARLIEST, upper, bound);
        range->least = upper == SUM && !IsEmpty(least) ? least : range->least;
    }
}

static void
PutBound(const Adder *adder, size_t column, const Range *range)
{
    if (range->cause) {
        EbBoundCell(adder->sum, adder->parts->columns.items[column].name, range->least,
                    range->hasNoLimit ? EMPTY : range->most, range->cause->at,
                    range->cause->reason);
    }
}

/*
 * These stay beside the rows. One thread's mean or percentile proves nothing of its group's, and
 * a sum may have a share from each thread, even where the group has no row.
 */
static void
PassOnUnlisted(const Adder *adder, const EbBound *bound)
{
    const size_t column = EbFindColumn(adder->parts, bound->column);
    const Method method = column < adder->parts->columns.count ? adder->methods[column] : KEY;
    const uint32_t group = adder->sum->groups->of[bound->subject.natural];
    Range range = {.least = bound->atLeast, .most = bound->atMost};
    if (method == SUM) {
        range.most = EMPTY;
        AllowForUnlisted(adder, group, column, SUM, &range);
    } else if (method >= POOLED_MEAN && method <= POOLED_P99) {
        range.least = EbTimeValue(0);
    }
    if (method != LEFT_OUT) {
        EbBoundUnlisted(adder->sum, EbTextValue(adder->sum->groups->names[group]), bound->column,
                        range.least, range.hasNoLimit ? EMPTY : range.most, bound->at,
                        bound->reason);
    }
}

/* Cells. */

static void
PutCombined(const Adder *adder, uint32_t first, size_t column, Method method)
{
    EbValue value = EMPTY;
    for (uint32_t row = first; row != EB_NONE; row = adder->nextRows[row]) {
        value = Combine(method, value, CellOf(adder, row, column));
    }
    EbPut(adder->sum, value);
    Range range = RangeOfRows(adder, first, column, method, method);
    if (method == SUM) {
        AllowForUnlisted(adder, GroupOfRow(adder, first), column, SUM, &range);
    }
    PutBound(adder, column, &range);
}

static uint32_t
RowOfGreatest(const Adder *adder, uint32_t first, size_t column)
{
    uint32_t greatest = first;
    for (uint32_t row = first; row != EB_NONE; row = adder->nextRows[row]) {
        const EbValue most = CellOf(adder, greatest, column);
        greatest = IsEmpty(most) || IsBelow(most, CellOf(adder, row, column)) ? row : greatest;
    }
    return greatest;
}

/*
 * The mean or a percentile of pooled samples lies between the least and the greatest of the rows'.
 * If the only doubt is what is still open, EbPutMeasure has given a better bound.
 */
static void
BoundPooled(const Adder *adder, uint32_t first, size_t column)
{
    const Method method = adder->methods[column];
    const bool isExtreme = method == POOLED_MIN || method == POOLED_MAX;
    Range range = RangeOfRows(adder, first, column, method == POOLED_MAX ? GREATEST : EARLIEST,
                              method == POOLED_MIN ? EARLIEST : GREATEST);
    if (!isExtreme) {
        AllowForUnlisted(adder, GroupOfRow(adder, first), column, GREATEST, &range);
    }
    if (isExtreme || range.isInDoubt) {
        PutBound(adder, column, &range);
    }
}

static void
PutPooled(const Adder *adder, uint32_t first, size_t column)
{
    const EbTable *parts = adder->parts;
    EbTable *sum = adder->sum;
    EbSamples ended = {0};
    EbSamples open = {0};
    const char *reason = NULL;
    for (uint32_t row = first; row != EB_NONE && !sum->hasFailed; row = adder->nextRows[row]) {
        const size_t cell = row * parts->columns.count + column;
        const EbKeptSamples *kept = &parts->kept.items[EbMapGet(&adder->keptByCell, cell)];
        sum->hasFailed = !EbSamplesAddAll(sum->arena.engine, &ended, &kept->ended) ||
                         !EbSamplesAddAll(sum->arena.engine, &open, &kept->open);
        reason = kept->reason;
    }
    EbPutMeasure(sum, &ended, &open, reason);
    for (size_t i = column; adder->methods[i] != POOLED_MAX_AT; i++) {
        BoundPooled(adder, first, i);
    }
    EbSamplesFree(sum->arena.engine, &ended);
    EbSamplesFree(sum->arena.engine, &open);
}

static void
PutSum(const Adder *adder, uint32_t first)
{
    EbTable *sum = adder->sum;
    const uint32_t group = GroupOfRow(adder, first);
    EbPut(sum, EbTextValue(sum->groups->names[group]));
    for (size_t column = 1; column < adder->parts->columns.count; column++) {
        const Method method = adder->methods[column];
        if (method == KEY || method == OF_FIRST) {
            EbPut(sum, CellOf(adder, first, column));
        } else if (method == SUM || method == GREATEST || method == EARLIEST) {
            PutCombined(adder, first, column, method);
        } else if (method == GREATEST_AT) {
            EbPut(sum, CellOf(adder, RowOfGreatest(adder, first, column - 1), column));
        } else if (method == POOLED_MIN) {
            PutPooled(adder, first, column);
        }
    }
    uint64_t threads = 0;
    for (uint32_t row = first; row != EB_NONE; row = adder->nextRows[row]) {
        threads++;
    }
    EbPutCount(sum, threads);
    if (EbFindColumn(sum, "leader") < sum->columns.count) {
        EbPutContext(sum, sum->groups->leaders[group]);
    }
}

/* Sorting the rows into sums. */

/* Rows get the same number if they have the same group and keys. EB_NONE on failure. */
static uint32_t
NumberRow(const Adder *adder, uint32_t row, EbNames *numbers, EbBuffer *key)
{
    const EbValue group = EbUnsignedValue(GroupOfRow(adder, row));
    EbBufferClear(key);
    EbAppendValue(key, &group);
    for (size_t column = 1; column < adder->parts->columns.count; column++) {
        if (adder->methods[column] == KEY) {
            const EbValue cell = CellOf(adder, row, column);
            EbAppendChar(key, '\n');
            EbAppendValue(key, &cell);
        }
    }
    EbName *name = EbBufferText(key) ? EbNamesAdd(numbers, key->bytes) : NULL;
    if (name && name->value == EB_NONE) {
        name->value = (uint32_t)adder->firstRows.count;
    }
    return name ? name->value : EB_NONE;
}

static bool
LinkRows(Adder *adder, uint32_t count)
{
    EbEngine *engine = adder->sum->arena.engine;
    EbNames numbers = {.arena.engine = engine};
    EbBuffer key = {.engine = engine};
    bool isGood = true;
    for (uint32_t row = 0; isGood && row < count; row++) {
        const uint32_t number = NumberRow(adder, row, &numbers, &key);
        const uint32_t *first = EB_ITEM(engine, &adder->firstRows, number, row);
        isGood = first && EbPollAtStep(engine, row, count);
        adder->nextRows[row] = EB_NONE;
        if (isGood && *first != row) {
            adder->nextRows[row] = adder->nextRows[*first];
            adder->nextRows[*first] = row;
        }
    }
    EbBufferFree(&key);
    EbNamesFree(&numbers);
    return isGood;
}

static bool
LinkBounds(Adder *adder)
{
    for (uint32_t i = (uint32_t)adder->parts->bounds.count; i-- > 0;) {
        const EbBound *bound = &adder->parts->bounds.items[i];
        const bool hasRow = bound->row != EB_NO_ROW;
        EbMap *lists = hasRow ? &adder->boundsOfRows : &adder->boundsOfGroups;
        const uint64_t key = hasRow ? bound->row : adder->sum->groups->of[bound->subject.natural];
        adder->nextBounds[i] = EbMapGet(lists, key);
        if (!EbMapPut(adder->sum->arena.engine, lists, key, i)) {
            return false;
        }
    }
    return true;
}

bool
EbAddUpRows(const EbAddition *addition, const EbTable *parts, EbTable *sum)
{
    EbEngine *engine = sum->arena.engine;
    const uint32_t rows = (uint32_t)(parts->cells.count / parts->columns.count);
    Adder adder = {.parts = parts,
                   .sum = sum,
                   .methods = EbAllocate(engine, parts->columns.count, sizeof(Method)),
                   .nextRows = EbAllocate(engine, rows, sizeof(uint32_t)),
                   .nextBounds = EbAllocate(engine, parts->bounds.count, sizeof(uint32_t))};
    bool isGood = adder.methods && adder.nextRows && adder.nextBounds;
    for (size_t i = 0; isGood && i < parts->columns.count; i++) {
        adder.methods[i] = i == 0 ? KEY : MethodOf(addition, &parts->columns.items[i]);
    }
    for (uint32_t i = 0; isGood && i < parts->kept.count; i++) {
        isGood = EbMapPut(engine, &adder.keptByCell, parts->kept.items[i].cell, i);
    }
    isGood = isGood && LinkRows(&adder, rows) && LinkBounds(&adder);
    for (size_t i = 0; isGood && i < adder.firstRows.count; i++) {
        PutSum(&adder, adder.firstRows.items[i]);
        isGood = !sum->hasFailed && EbPollAtStep(engine, i, adder.firstRows.count);
    }
    for (size_t i = 0; isGood && i < parts->bounds.count; i++) {
        if (parts->bounds.items[i].row == EB_NO_ROW) {
            PassOnUnlisted(&adder, &parts->bounds.items[i]);
        }
    }
    EbFree(engine, adder.methods);
    EbFree(engine, adder.firstRows.items);
    EbFree(engine, adder.nextRows);
    EbFree(engine, adder.nextBounds);
    EbMapFree(engine, &adder.keptByCell);
    EbMapFree(engine, &adder.boundsOfRows);
    EbMapFree(engine, &adder.boundsOfGroups);
    return isGood && !sum->hasFailed;
}

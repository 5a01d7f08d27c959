#include "analysis/table.h"

#include <stdio.h>

#include "util/text.h"

const char *const ebColumnKindNames[EB_COLUMN_KINDS] = {
    "context", "object", "text", "list", "count", "bytes", "percent", "duration", "time", "number"};

/* The kind whose name starts the text. */
static EbColumnKind
ParseKind(const char *text)
{
    for (EbColumnKind kind = 0; kind < EB_COLUMN_KINDS; kind++) {
        if (strncmp(text, ebColumnKindNames[kind], strlen(ebColumnKindNames[kind])) == 0) {
            return kind;
        }
    }
    return EB_TEXT_COLUMN;
}

static bool
AddColumn(EbTable *table, const char *stem, size_t length, EbColumnKind kind, unsigned figure)
{
    static const char *const suffixes[] = {"", "Min", "Mean", "P50", "P99", "Max", "MaxAt"};
    char name[64];
    snprintf(name, sizeof name, "%.*s%s", (int)length, stem, suffixes[figure]);
    const EbTableColumn column = {EbArenaString(&table->arena, name, strlen(name)), kind, figure};
    return column.name && EB_PUSH(table->arena.engine, &table->columns, column);
}

bool
EbTableAddColumns(EbTable *table, const char *columns)
{
    enum { MAX_AT = 6 };
    bool isGood = true;
    while (isGood && *columns) {
        const size_t length = strcspn(columns, ":*");
        if (columns[length] == '*') {
            for (unsigned figure = 1; isGood && figure <= MAX_AT; figure++) {
                isGood = AddColumn(table, columns, length,
                                   figure == MAX_AT ? EB_TIME_COLUMN : EB_DURATION_COLUMN, figure);
            }
        } else {
            isGood = AddColumn(table, columns, length, ParseKind(columns + length + 1), 0);
        }
        columns += strcspn(columns, " ");
        columns += *columns == ' ';
    }
    return isGood;
}

size_t
EbFindColumn(const EbTable *table, const char *name)
{
    size_t index = 0;
    while (index < table->columns.count && strcmp(table->columns.items[index].name, name) != 0) {
        index++;
    }
    return index;
}

static void
FreeOwnMemory(EbTable *table)
{
    EbFree(table->arena.engine, table->columns.items);
    EbFree(table->arena.engine, table->cells.items);
    EbFree(table->arena.engine, table->caveats.items);
    EbFree(table->arena.engine, table->bounds.items);
    for (size_t i = 0; i < table->plots.count; i++) {
        EbFree(table->arena.engine, table->plots.items[i].points.items);
    }
    EbFree(table->arena.engine, table->plots.items);
    for (size_t i = 0; i < table->kept.count; i++) {
        EbSamplesFree(table->arena.engine, &table->kept.items[i].ended);
        EbSamplesFree(table->arena.engine, &table->kept.items[i].open);
    }
    EbFree(table->arena.engine, table->kept.items);
    EbArenaFree(&table->arena);
}

void
EbTableFree(EbTable *table)
{
    if (table->parts) {
        FreeOwnMemory(table->parts);
    }
    FreeOwnMemory(table);
}

static bool
ReserveCells(EbTable *table, uint64_t count)
{
    EbEngine *engine = table->arena.engine;
    if (count > EB_MAX_TABLE_CELLS - table->cells.count) {
        return EB_FAIL(engine, EB_ERROR_LIMIT, "result", NULL,
                       "the result has more than %d values: narrow it with -from, -to or -context",
                       EB_MAX_TABLE_CELLS);
    }
    return EB_RESERVE(engine, &table->cells, (size_t)count);
}

void
EbExpectRows(EbTable *table, uint64_t count)
{
    table->hasFailed = table->hasFailed || !ReserveCells(table, count * table->columns.count);
}

void
EbPut(EbTable *table, EbValue value)
{
    table->hasFailed = table->hasFailed || !ReserveCells(table, 1);
    if (!table->hasFailed) {
        table->cells.items[table->cells.count++] = value;
    }
}

void
EbPutSummary(EbTable *table, EbSummary summary)
{
    EbPut(table, summary.min);
    EbPut(table, summary.mean);
    EbPut(table, summary.p50);
    EbPut(table, summary.p99);
    EbPut(table, summary.max);
    EbPut(table, summary.maxAt);
}

void
EbPutBuffer(EbTable *table, EbBuffer *text)
{
    const char *copy =
        EbBufferText(text) ? EbArenaString(&table->arena, text->bytes, text->length) : NULL;
    table->hasFailed |= !copy;
    EbPut(table, EbTextValue(copy ? copy : ""));
}

void
EbPutContext(EbTable *table, uint32_t context)
{
    EbPutIf(table, context != EB_NONE, EbUnsignedValue(context));
}

void
EbPutTime(EbTable *table, EbTime time)
{
    EbPutIf(table, time >= 0, EbTimeValue(time));
}

void
EbPutShare(EbTable *table, EbTime part, EbTime whole)
{
    EbPutIf(table, whole > 0, EbRealValue(whole > 0 ? 100 * (double)part / (double)whole : 0));
}

void
EbAddPoint(EbTable *table, uint32_t number, EbValue subject, EbPoint point)
{
    EbEngine *engine = table->arena.engine;
    while (!table->hasFailed && table->plots.count <= number) {
        table->hasFailed = !EB_PUSH(engine, &table->plots, (EbPlotted){0});
    }
    if (!table->hasFailed) {
        table->plots.items[number].subject = subject;
        table->hasFailed = !EB_PUSH(engine, &table->plots.items[number].points, point);
    }
}

static void
ListValue(EbBuffer *list, EbValue value)
{
    EbAppend(list, " ", list->length > 0);
    const size_t start = list->length;
    EbAppendValue(list, &value);
    EbQuoteElement(list, start);
}

void
EbListContext(EbBuffer *list, const EbBase *base, uint32_t context)
{
    ListValue(list, EbTextValue(EbContextOf(base, context)->name));
}

void
EbListObject(EbBuffer *list, const EbBase *base, EbObjectKey key)
{
    const char *label = EbObjectLabel(base, key);
    ListValue(list, label ? EbTextValue(label) : EbShownObject(base, key));
}

typedef struct Place {
    uint64_t key;
    size_t row;
} Place;

/*
 * A merge sort, which unlike qsort is stable and can be cancelled. Returns whichever of the two
 * arrays ends up with the places, or NULL.
 */
static Place *
SortPlaces(const EbEngine *engine, Place *places, Place *spare, size_t count)
{
    for (size_t run = 1; run < count; run *= 2) {
        for (size_t out = 0; out < count;) {
            const size_t middle = count - out < run ? count : out + run;
            const size_t end = count - middle < run ? count : middle + run;
            for (size_t left = out, right = middle; out < end; out++) {
                if (!EbPollAtStep(engine, out, count)) {
                    return NULL;
                }
                const bool isLeft =
                    right == end || (left < middle && places[left].key <= places[right].key);
                spare[out] = places[isLeft ? left++ : right++];
            }
        }
        Place *const merged = spare;
        spare = places;
        places = merged;
    }
    return places;
}

/* Takes the former rows in their new order, and uses their keys as scratch space. */
static void
MoveReferences(const EbTable *table, Place *places, size_t count)
{
    const size_t width = table->columns.count;
    for (size_t row = 0; table->bounds.count + table->kept.count > 0 && row < count; row++) {
        places[places[row].row].key = row;
    }
    for (size_t i = 0; i < table->bounds.count; i++) {
        EbBound *bound = &table->bounds.items[i];
        bound->row = bound->row == EB_NO_ROW ? EB_NO_ROW : (size_t)places[bound->row].key;
    }
    for (size_t i = 0; i < table->kept.count; i++) {
        size_t *cell = &table->kept.items[i].cell;
        *cell = (size_t)places[*cell / width].key * width + *cell % width;
    }
}

void
EbSortRows(EbTable *table, const char *column, bool isDescending)
{
    EbEngine *engine = table->arena.engine;
    const size_t width = table->columns.count;
    const size_t index = EbFindColumn(table, column);
    if (table->hasFailed || index == width || table->cells.count == 0) {
        return;
    }
    const size_t count = table->cells.count / width;
    Place *room = EbAllocate(engine, 2 * count, sizeof *room);
    table->hasFailed = !room;
    for (size_t row = 0; !table->hasFailed && row < count; row++) {
        const uint64_t key = table->cells.items[row * width + index].natural;
        room[row] = (Place){isDescending ? ~key : key, row};
        table->hasFailed = !EbPollAtStep(engine, row, count);
    }
    Place *places = table->hasFailed ? NULL : SortPlaces(engine, room, room + count, count);
    EbValue *sorted = places ? EbAllocate(engine, table->cells.count, sizeof *sorted) : NULL;
    table->hasFailed = !sorted;
    for (size_t row = 0; sorted && !table->hasFailed && row < count; row++) {
        memcpy(sorted + row * width, table->cells.items + places[row].row * width,
               width * sizeof *sorted);
        table->hasFailed = !EbPollAtStep(engine, row, count);
    }
    if (!table->hasFailed) {
        MoveReferences(table, places, count);
        EbValue *const unsorted = table->cells.items;
        table->cells.items = sorted;
        table->cells.capacity = table->cells.count;
        sorted = unsorted;
    }
    EbFree(engine, sorted);
    EbFree(engine, room);
}

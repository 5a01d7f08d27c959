/*
 * An index on a table of results. It may give rows that do not match, which SQLite then drops.
 */
#include <math.h>
#include <stdio.h>

#include "sql/results.h"
#include "util/keysort.h"

enum { MOST_SORTED_AT_ONCE = 4096 };

typedef struct EbSqlEntry Entry;

static uint64_t
HashOfNumber(double number)
{
    const double unsignedZero = number + 0.0;
    return EbHashBytes(&unsignedZero, sizeof unsignedZero);
}

/* Values that are equal under any affinity have the same hash. */
static uint64_t
HashOf(const EbBase *base, EbSqlKind kind, EbValue plain)
{
    if (plain.kind != EB_VALUE_TEXT) {
        return plain.kind == EB_VALUE_EMPTY  ? 0
               : plain.kind == EB_VALUE_REAL ? HashOfNumber(plain.real)
                                             : HashOfNumber((double)plain.integer);
    }
    const char *text = (const char *)plain.bytes;
    EbObjectKey key;
    if (EbSqlIsObject(kind) && EbParseObject(base, text, &key)) {
        return HashOfNumber((double)key.id);
    }
    char *end;
    const double number = strtod(text, &end);
    return end > text && !*end ? HashOfNumber(number) : EbHashBytes(text, plain.length);
}

/* In SQLite's order: NULL, the numbers, and all else. */
static double
NumberOf(EbValue plain)
{
    return plain.kind == EB_VALUE_EMPTY    ? -INFINITY
           : plain.kind == EB_VALUE_REAL   ? plain.real
           : plain.kind == EB_VALUE_SIGNED ? (double)plain.integer
                                           : INFINITY;
}

static EbValue
PlainOperand(EbSqlKind kind, sqlite3_value *value)
{
    const int type =
        EbSqlIsText(kind) ? sqlite3_value_type(value) : sqlite3_value_numeric_type(value);
    if (type == SQLITE_FLOAT || (type == SQLITE_INTEGER && !EbSqlIsObject(kind))) {
        return EbRealValue(sqlite3_value_double(value));
    }
    const char *text = (const char *)sqlite3_value_text(value);
    return text ? EbTextValue(text) : (EbValue){.kind = EB_VALUE_EMPTY};
}

static EbValue
PlainCell(const EbSqlSearch *search, size_t row, int column)
{
    const EbValue cell = EbSqlCellAt(search->table, row, search->places[column]);
    return EbSqlPlainValue(search->results->table.query,
                           search->results->columns.items[column].kind, &cell);
}

/* The hash of a row's cells, or for EB_NO_ROW of what they must equal. */
static uint64_t
HashOfEqualities(const EbSqlSearch *search, size_t row)
{
    uint64_t hash = 0;
    for (int i = search->firstTerm; i < search->termCount; i++) {
        const EbSqlTerm term = EbSqlTermAt(search->plan, search->values, i);
        const EbSqlKind kind = search->results->columns.items[term.column].kind;
        if (term.comparison == EB_SQL_EQUAL) {
            hash = 31 * hash + HashOf(search->results->table.query->base, kind,
                                      row == EB_NO_ROW ? PlainOperand(kind, term.value)
                                                       : PlainCell(search, row, term.column));
        }
    }
    return hash;
}

static int
CompareEntries(const void *first, const void *second)
{
    const Entry *a = first;
    const Entry *b = second;
    return a->hash != b->hash       ? (a->hash > b->hash ? 1 : -1)
           : a->number != b->number ? (a->number > b->number ? 1 : -1)
                                    : (a->row > b->row) - (a->row < b->row);
}

/* Quicksort's partitions, until the pieces are small enough to be sorted between two polls. */
static bool
Sort(const EbEngine *engine, Entry *entries, size_t first, size_t end, size_t total)
{
    while (end - first > MOST_SORTED_AT_ONCE) {
        const size_t count = end - first;
        const Entry *pair = &entries[first + EbHashBytes(&count, sizeof count) % (count - 1)];

        /* No two entries are equal, so with the lower of a pair neither piece is empty. */
        const Entry pivot = pair[CompareEntries(&pair[0], &pair[1]) > 0];
        size_t middle = first;
        for (size_t i = first; i < end; i++) {
            if (i % MOST_SORTED_AT_ONCE == 0 && !EbPoll(engine, first, total)) {
                return false;
            }
            if (CompareEntries(&entries[i], &pivot) <= 0) {
                const Entry low = entries[i];
                entries[i] = entries[middle];
                entries[middle++] = low;
            }
        }
        if (!Sort(engine, entries, first, middle, total)) {
            return false;
        }
        first = middle;
    }
    EbSortIfUnsorted(entries + first, end - first, sizeof *entries, CompareEntries);
    return true;
}

static EbSqlLookup *
NewLookup(const EbSqlSearch *search)
{
    const EbSqlQuery *query = search->results->table.query;
    EbEngine *engine = query->base->engine;
    const size_t count = EbSqlRowCount(search->table);
    EbSqlLookup *lookup = EbAllocate(engine, 1, sizeof *lookup + count * sizeof(Entry));
    if (!lookup) {
        return NULL;
    }
    snprintf(lookup->plan, sizeof lookup->plan, "%s", search->plan);
    lookup->sortedColumn = search->sortedColumn;
    for (size_t row = 0; row < count; row++) {
        if (query->hasFailed || !EbPollAtStep(engine, row, count)) {
            EbFree(engine, lookup);
            return NULL;
        }
        lookup->entries[row] = (Entry){
            HashOfEqualities(search, row),
            search->sortedColumn < 0 ? 0 : NumberOf(PlainCell(search, row, search->sortedColumn)),
            row};
    }
    if (!Sort(engine, lookup->entries, 0, count, count)) {
        EbFree(engine, lookup);
        return NULL;
    }
    return lookup;
}

static size_t
CountBelow(const Entry *entries, size_t count, Entry limit)
{
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (CompareEntries(&entries[middle], &limit) < 0) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

const EbSqlLookup *
EbSqlLookUp(const EbSqlSearch *search, EbSqlLookup **list, size_t *first, size_t *end)
{
    EbSqlLookup *lookup = *list;
    while (lookup && (lookup->sortedColumn != search->sortedColumn ||
                      strcmp(lookup->plan, search->plan) != 0)) {
        lookup = lookup->next;
    }
    if (!lookup) {
        if (!(lookup = NewLookup(search))) {
            return NULL;
        }
        lookup->next = *list;
        *list = lookup;
    }
    Entry least = {HashOfEqualities(search, EB_NO_ROW), -INFINITY, 0};
    Entry most = {least.hash, INFINITY, EB_NO_ROW};
    bool hasNull = false;
    for (int i = search->firstTerm; i < search->termCount; i++) {
        const EbSqlTerm term = EbSqlTermAt(search->plan, search->values, i);
        hasNull |= sqlite3_value_type(term.value) == SQLITE_NULL;
        if (term.column == search->sortedColumn) {
            const double bound = NumberOf(PlainOperand(EB_NUMBER_COLUMN, term.value));
            least.number = term.comparison & EB_SQL_LESS ? least.number : fmax(least.number, bound);
            most.number = term.comparison & EB_SQL_GREATER ? most.number : fmin(most.number, bound);
        }
    }
    const size_t count = hasNull ? 0 : EbSqlRowCount(search->table);
    *end = CountBelow(lookup->entries, count, most);
    *first = CountBelow(lookup->entries, *end, least);
    return lookup;
}

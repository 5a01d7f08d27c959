/*
 * What kernel addresses stand for: functions, from kallsyms, and texts, from printk_formats.
 */
#include <stdlib.h>

#include "import/tracefs/catalog.h"

/* An address further than this from a symbol is in code that the table does not list. */
enum { LARGEST_FUNCTION = 256 << 10 };

/* Fills in the entry and returns true, unless the line is of no use. */
typedef bool LineParser(EbByteReader line, EbAddressText *entry);

/* "ffffffff810f0e10 t hrtimer_wakeup", and perhaps a tab and a module. */
static bool
ParseSymbol(EbByteReader line, EbAddressText *entry)
{
    entry->address = EbTakeDigits(&line, 16);
    EbSkipBlanks(&line);
    const uint64_t kind = EbTakeNumber(&line, 1);
    EbSkipBlanks(&line);
    const EbByteReader name = EbTakeUntil(&line, '\t');
    entry->text = name.at;
    entry->length = EbBytesLeft(&name);

    /* Hidden addresses are 0, A is a constant, and ARM marks its kinds of code with $a and such. */
    return entry->address != 0 && (kind | 0x20) != 'a' && entry->length > 0 && *name.at != '$';
}

/* `0xc08a328c : "Suspending %s...\n"`. The escapes are undone in a copy of the listing. */
static bool
ParseString(EbByteReader line, EbAddressText *entry)
{
    EbTakeIf(&line, "0x", 2);
    entry->address = EbTakeDigits(&line, 16);
    if (!EbSkipPast(&line, ": \"") || line.at == line.end) {
        return false;
    }
    uint8_t *out = (uint8_t *)line.at;
    entry->text = out;
    for (line.end--; line.at < line.end; out++) {
        *out = EbTakeIf(&line, "\\n", 2)    ? '\n'
               : EbTakeIf(&line, "\\t", 2)  ? '\t'
               : EbTakeIf(&line, "\\\"", 2) ? '"'
                                            : *line.at++;
    }
    entry->length = (size_t)(out - entry->text) - (out > entry->text && out[-1] == '\n');
    return true;
}

/* Of several names for an address, the first in the listing comes last, and so is found. */
static int
CompareEntries(const void *left, const void *right)
{
    const EbAddressText *a = left;
    const EbAddressText *b = right;
    return a->address != b->address ? (a->address > b->address) - (a->address < b->address)
                                    : (a->text < b->text) - (a->text > b->text);
}

static bool
Parse(EbArena *arena, EbAddressTable *table, LineParser *parseLine)
{
    enum { SHORTEST_LINE = 5 };
    if (table->items) {
        return true;
    }
    size_t lines = 0;
    for (EbByteReader rest = table->listing; rest.at < rest.end;) {
        const EbByteReader line = EbTakeUntil(&rest, '\n');
        lines += EbBytesLeft(&line) >= SHORTEST_LINE;
    }
    EbAddressText *items = EbArenaAllocate(arena, (lines + 1) * sizeof *items);
    if (!items) {
        return false;
    }
    for (EbByteReader rest = table->listing; rest.at < rest.end && table->count < lines;) {
        table->count += parseLine(EbTakeUntil(&rest, '\n'), &items[table->count]);
    }
    qsort(items, table->count, sizeof *items, CompareEntries);
    table->items = items;
    return true;
}

bool
EbParseSymbols(EbCatalog *catalog)
{
    return Parse(catalog->arena, &catalog->symbols, ParseSymbol);
}

bool
EbParseStrings(EbCatalog *catalog)
{
    EbAddressTable *table = &catalog->strings;
    const size_t size = EbBytesLeft(&table->listing);
    if (!table->items && size > 0) {
        const uint8_t *copy = EbArenaCopy(catalog->arena, table->listing.at, size);
        if (!copy) {
            return false;
        }
        table->listing = EbReaderOf(copy, size, false);
    }
    return Parse(catalog->arena, table, ParseString);
}

/* The last entry that is at the address, or at most `reach` bytes before it. */
static const EbAddressText *
Find(const EbAddressTable *table, uint64_t address, uint64_t reach)
{
    size_t low = 0;
    for (size_t high = table->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (table->items[middle].address <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 && address - table->items[low - 1].address <= reach ? &table->items[low - 1]
                                                                       : NULL;
}

const EbAddressText *
EbSymbolAt(const EbCatalog *catalog, uint64_t address)
{
    return Find(&catalog->symbols, address, LARGEST_FUNCTION);
}

const EbAddressText *
EbStringAt(const EbCatalog *catalog, uint64_t address)
{
    return Find(&catalog->strings, address, 0);
}

void
EbAppendSymbol(EbBuffer *text, const EbCatalog *catalog, uint64_t address, bool withOffset)
{
    const EbAddressText *symbol = EbSymbolAt(catalog, address);
    if (symbol) {
        const EbValue name = {EB_VALUE_TEXT, .bytes = symbol->text, .length = symbol->length};
        EbAppendValue(text, &name);
        EbAppend(text, "+", withOffset);
    }
    if (!symbol || withOffset) {
        const EbValue rest = {EB_VALUE_BITS, .natural = address - (symbol ? symbol->address : 0)};
        EbAppendValue(text, &rest);
    }
}

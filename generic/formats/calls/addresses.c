/*
 * Names an address that an event holds, from the symbols of the program that was recorded.
 */
#include <stdlib.h>

#include "formats/calls/source.h"

#define ID_OF(entry) CALLS_FIELD(entry, EbCallsEntry, id)
#define MODULE_FIELD(entry, member) \
    CALLS_FIELD((entry) + sizeof(EbCallsEntry), EbCallsModule, member)
#define SYMBOL_FIELD(entry, member) \
    CALLS_FIELD((entry) + sizeof(EbCallsEntry), EbCallsSymbol, member)

static int
Compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int
CompareToSymbol(uint64_t module, uint64_t address, const uint8_t *symbol)
{
    return module != ID_OF(symbol) ? Compare(module, ID_OF(symbol))
                                   : Compare(address, SYMBOL_FIELD(symbol, address));
}

static int
CompareSymbols(const void *left, const void *right)
{
    const uint8_t *symbol = *(const uint8_t *const *)left;
    return CompareToSymbol(ID_OF(symbol), SYMBOL_FIELD(symbol, address),
                           *(const uint8_t *const *)right);
}

static int
CompareToRun(const void *locator, const void *element)
{
    const EbCallsRun *run = element;
    const uint64_t place = *(const uint64_t *)locator;
    return place < (uintptr_t)run->start ? -1 : place >= (uintptr_t)run->end;
}

static int
CompareRuns(const void *left, const void *right)
{
    const uint64_t start = (uintptr_t)((const EbCallsRun *)left)->start;
    return CompareToRun(&start, right);
}

void
EbCallsIndex(EbCallsSource *source)
{
    if (source->symbols.count > 0 && source->runs.count > 0) {
        qsort(source->symbols.items, source->symbols.count, sizeof *source->symbols.items,
              CompareSymbols);
        qsort(source->runs.items, source->runs.count, sizeof *source->runs.items, CompareRuns);
    }
}

/* The time of the record before this one, as the recorder had it. */
static uint64_t
TimeOf(const EbCallsSource *source, const EbCallsRun *run, uint64_t locator)
{
    uint64_t time = CALLS_FIELD(run->start, EbCallsChunk, time);
    for (const uint8_t *at = run->start + sizeof(EbCallsChunk); (uintptr_t)at < locator;) {
        const uint64_t head = EbLoad(at, sizeof head, false);
        time += EbCallsDelayOf(head);
        at += sizeof head * EbCallsWordCount(EbCallsKindOf(head), source->counterCount);
    }
    return time;
}

/*
 * Several modules may have had the address: after dlclose, or in the children of one parent. The
 * module that was loaded last before the event wins, and the process's own module wins over an
 * inherited module.
 */
static bool
IsLikelier(const uint8_t *module, const uint8_t *other, uint64_t pid, uint64_t time)
{
    if (MODULE_FIELD(module, time) > time || MODULE_FIELD(other, time) > time) {
        return MODULE_FIELD(module, time) < MODULE_FIELD(other, time);
    }
    const bool isOwn = MODULE_FIELD(module, pid) == pid;
    return isOwn != (MODULE_FIELD(other, pid) == pid)
               ? isOwn
               : MODULE_FIELD(module, time) >= MODULE_FIELD(other, time);
}

static const uint8_t *
FindModule(const EbCallsSource *source, uint64_t locator, uint64_t address)
{
    const EbCallsRun *run =
        bsearch(&locator, source->runs.items, source->runs.count, sizeof *run, CompareToRun);
    const uint8_t *best = NULL;
    uint64_t time = 0;
    for (size_t i = 0; run && i < source->modules.count; i++) {
        const uint8_t *module = source->modules.items[i];
        if (MODULE_FIELD(module, space) != CALLS_FIELD(run->start, EbCallsChunk, space) ||
            address < MODULE_FIELD(module, start) || address >= MODULE_FIELD(module, end)) {
            continue;
        }
        time = best && time == 0 ? TimeOf(source, run, locator) : time;
        if (!best || IsLikelier(module, best, CALLS_FIELD(run->start, EbCallsChunk, pid), time)) {
            best = module;
        }
    }
    return best;
}

bool
EbCallsNameAddress(const EbSource *generalSource, uint64_t locator, uint64_t address,
                   EbBuffer *name)
{
    const EbCallsSource *source = (const EbCallsSource *)generalSource;
    const uint8_t *module = source->symbols.count > 0 ? FindModule(source, locator, address) : NULL;
    size_t after = 0;
    for (size_t high = module ? source->symbols.count : 0; after < high;) {
        const size_t middle = after + (high - after) / 2;
        if (CompareToSymbol(ID_OF(module), address, source->symbols.items[middle]) >= 0) {
            after = middle + 1;
        } else {
            high = middle;
        }
    }
    const uint8_t *symbol = after > 0 ? source->symbols.items[after - 1] : NULL;
    if (!symbol || ID_OF(symbol) != ID_OF(module)) {
        return false;
    }
    const EbValue offset = {.kind = EB_VALUE_BITS,
                            .natural = address - SYMBOL_FIELD(symbol, address)};
    if (offset.natural > 0 && offset.natural >= SYMBOL_FIELD(symbol, size)) {
        return false;
    }
    const size_t lead = sizeof(EbCallsEntry) + sizeof(EbCallsSymbol);
    const EbValue text = EbCallsText(symbol + lead, CALLS_FIELD(symbol, EbCallsEntry, size) - lead);
    EbAppendValue(name, &text);
    if (offset.natural > 0) {
        EbAppendChar(name, '+');
        EbAppendValue(name, &offset);
    }
    return true;
}

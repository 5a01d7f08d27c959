#include "query/scan.h"

#include "index/objects.h"

static uint32_t
OnlyContext(const EbFilter *filter)
{
    const size_t count = filter->base->contexts.all.count;
    const bool *first = filter->contexts ? memchr(filter->contexts, 1, count) : NULL;
    if (!first || memchr(first + 1, 1, (size_t)(filter->contexts + count - first - 1))) {
        return EB_NONE;
    }
    return (uint32_t)(first - filter->contexts);
}

/* Switches to the index for these locks, if it is cheap to update and leaves fewer rows to scan. */
static bool
TryIndex(EbScan *scan, const EbCursorLocks *locks, EbRow first, EbRow end)
{
    EbBase *base = scan->filter->base;
    EbSelection *index = EbSelect(base, locks);
    if (!index) {
        return false;
    }
    const EbRow indexed = locks->type         ? index->indexed
                          : !locks->hasObject ? EbBaseCount(base)
                                              : EbRowsIndexedByObject(base);
    bool isGood = true;
    if ((EbBaseCount(base) - indexed) / 2 <= scan->end - scan->next) {
        const EbRowList *rows = EbSelectedRows(base, index);
        const size_t from = rows ? EbRowListSeek(rows, first) : 0;
        const size_t to = rows ? EbRowListSeek(rows, end) : 0;
        isGood = rows != NULL;
        if (rows && to - from <= scan->end - scan->next) {
            EbSelection *former = scan->index;
            scan->index = index;
            scan->next = from;
            scan->end = to;
            index = former;
        }
    }
    EbSelectionRelease(index);
    return isGood;
}

static bool
IndexCoversTypes(const EbScan *scan)
{
    const EbSelection *index = scan->index;
    return index && index->locks.type && index->typePasses.count > 0 &&
           index->typePasses.count == scan->filter->base->types.count &&
           memcmp(index->typePasses.items, scan->filter->types, index->typePasses.count) == 0;
}

bool
EbScanBeginRows(EbScan *scan, EbFilter *filter, EbRow first, EbRow end)
{
    if (end < first || (filter->types && !memchr(filter->types, 1, filter->base->types.count))) {
        end = first;
    }
    scan->filter = filter;
    scan->index = NULL;
    scan->next = first;
    scan->end = end;
    scan->count = 0;

    const EbCursorLocks byContext = {.context = OnlyContext(filter)};
    const EbCursorLocks byObject = {
        .context = EB_NONE, .hasObject = true, .object = filter->object};
    const EbCursorLocks byType = {.context = EB_NONE, .type = filter->typePattern};
    scan->hasFailed = (byContext.context != EB_NONE && !TryIndex(scan, &byContext, first, end)) ||
                      (filter->hasObject && filter->object.part != EB_NONE &&
                       !TryIndex(scan, &byObject, first, end)) ||
                      (byType.type && !TryIndex(scan, &byType, first, end));
    const EbSelection *index = scan->index;
    scan->first = scan->next;
    scan->testsContext = filter->contexts && !(index && index->locks.context != EB_NONE);
    scan->testsType = filter->types && !IndexCoversTypes(scan);
    scan->testsObject = filter->hasObject && !(index && index->locks.hasObject);
    return !scan->hasFailed;
}

bool
EbScanBegin(EbScan *scan, EbFilter *filter)
{
    const EbBase *base = filter->base;
    return EbScanBeginRows(scan, filter, EbColumnsSeek(&base->columns, filter->from),
                           filter->to < filter->from ? 0 : EbRowAfter(base, filter->to));
}

static bool
TakeCandidates(EbScan *scan, size_t place, size_t count)
{
    if (scan->index) {
        const EbRowList *rows = EbSelectedRows(scan->filter->base, scan->index);
        if (!rows) {
            return false;
        }
        EbRowListCopy(rows, place, count, scan->rows);
    } else {
        const EbRow first = (EbRow)place;
        for (EbRow i = 0; i < count; i++) {
            scan->rows[i] = first + i;
        }
    }
    scan->count = count;
    return true;
}

/* Keeps the rows for which the test, an expression in `i`, is true. The loop is branch-free. */
#define KEEP_IF(scan, test)                       \
    do {                                          \
        const size_t count = (scan)->count;       \
        size_t kept = 0;                          \
        for (size_t i = 0; i < count; i++) {      \
            (scan)->rows[kept] = (scan)->rows[i]; \
            kept += (test);                       \
        }                                         \
        (scan)->count = kept;                     \
    } while (0)

static void
SiftByMask(EbScan *scan, EbColumn column, const bool *mask)
{
    uint64_t cells[EB_BLOCK_ROWS];
    EbScanColumn(scan, column, cells);
    KEEP_IF(scan, mask[cells[i]]);
}

static void
SiftByCpu(EbScan *scan, uint64_t cpu)
{
    uint64_t cpus[EB_BLOCK_ROWS];
    EbScanColumn(scan, EB_COLUMN_CPU, cpus);
    KEEP_IF(scan, cpus[i] == cpu);
}

static void
SiftByObject(EbScan *scan, EbObjectKey object)
{
    const EbBase *base = scan->filter->base;
    uint64_t types[EB_BLOCK_ROWS];
    uint64_t locators[EB_BLOCK_ROWS];
    EbScanColumn(scan, EB_COLUMN_TYPE, types);
    EbScanColumn(scan, EB_COLUMN_LOCATOR, locators);
    KEEP_IF(scan, EbNamesObject(base, types[i], locators[i], object));
}

static bool
Sift(EbScan *scan)
{
    EbFilter *filter = scan->filter;
    if (scan->testsType) {
        SiftByMask(scan, EB_COLUMN_TYPE, filter->types);
    }
    if (scan->testsContext) {
        SiftByMask(scan, EB_COLUMN_CONTEXT, filter->contexts);
    }
    if (filter->hasCpu) {
        SiftByCpu(scan, filter->cpu);
    }
    if (scan->testsObject) {
        SiftByObject(scan, filter->object);
    }
    for (size_t i = 0; i < filter->conditions.count; i++) {
        scan->count = EbConditionSift(&filter->conditions.items[i], scan->rows, scan->count);
        if (filter->conditions.items[i].shown.failed) {
            return false;
        }
    }
    return true;
}

static void
Examine(EbScan *scan, size_t place, size_t count)
{
    if (!EbPoll(scan->filter->base->engine, scan->next - scan->first, scan->end - scan->first) ||
        !TakeCandidates(scan, place, count) || !Sift(scan)) {
        scan->hasFailed = true;
        scan->count = 0;
    }
    scan->next += count;
}

bool
EbScanMore(EbScan *scan)
{
    scan->count = 0;
    while (scan->count == 0 && scan->next < scan->end && !scan->hasFailed) {
        const size_t room = EB_BLOCK_ROWS - (scan->index ? 0 : scan->next % EB_BLOCK_ROWS);
        Examine(scan, scan->next, scan->end - scan->next < room ? scan->end - scan->next : room);
    }
    return scan->count > 0;
}

/* `next` still rises from `first`, and so tells how much is done. */
bool
EbScanMoreBackwards(EbScan *scan)
{
    scan->count = 0;
    while (scan->count == 0 && scan->next < scan->end && !scan->hasFailed) {
        const size_t left = scan->end - scan->next;
        const size_t room = (scan->first + left - 1) % EB_BLOCK_ROWS + 1;
        const size_t count = left < room ? left : room;
        Examine(scan, scan->first + left - count, count);
    }
    return scan->count > 0;
}

bool
EbScanEnd(EbScan *scan)
{
    EbSelectionRelease(scan->index);
    scan->index = NULL;
    return !scan->hasFailed;
}

bool
EbCountEvents(EbFilter *filter, uint64_t *count)
{
    EbScan scan;
    EbScanBegin(&scan, filter);
    if (scan.testsContext || scan.testsType || scan.testsObject || filter->hasCpu ||
        filter->conditions.count > 0) {
        for (*count = 0; EbScanMore(&scan);) {
            *count += scan.count;
        }
    } else {
        *count = scan.end - scan.next;
    }
    return EbScanEnd(&scan);
}

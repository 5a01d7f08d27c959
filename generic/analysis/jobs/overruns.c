/*
 * A task that does not block on what it usually waits for was released again before it had
 * finished.
 */
#include "analysis/jobs/jobs.h"

bool
EbIsOverrun(const EbRequest *request, uint32_t context, EbRow row)
{
    const EbBase *base = request->base;
    const EbEvent event = EbEventAt(base, row);
    const EbType *type = base->types.items[event.type];
    return EbPassesTime(&request->window, event.time) && !EbHasCallFailed(request->waits, row) &&
           EbRoleValue(type, event.locator, type->role.timeout, 1) != 0 &&
           !EbIsCutShort(base, context, row);
}

static void
CountRows(const EbRequest *request, const EbScan *scan, uint32_t *nextWaits, EbOverruns *overruns)
{
    const EbBase *base = request->base;
    uint64_t contexts[EB_BLOCK_ROWS];
    uint64_t types[EB_BLOCK_ROWS];
    uint64_t locators[EB_BLOCK_ROWS];
    EbScanColumn(scan, EB_COLUMN_CONTEXT, contexts);
    EbScanColumn(scan, EB_COLUMN_TYPE, types);
    EbScanColumn(scan, EB_COLUMN_LOCATOR, locators);
    for (size_t i = 0; i < scan->count; i++) {
        const uint32_t context = (uint32_t)contexts[i];
        const EbType *type = base->types.items[types[i]];
        uint64_t object;
        overruns[context].count +=
            EbObjectId(type, locators[i], &object) && object == overruns[context].object &&
            !EbWaitOfCall(request->waits, &nextWaits[context], scan->rows[i]) &&
            EbIsOverrun(request, context, scan->rows[i]);
    }
}

bool
EbCountOverruns(const EbRequest *request, EbOverruns *overruns)
{
    EbFilter takes = EbFilterOf(request->base);
    takes.from = request->window.from;
    takes.to = request->window.to;
    takes.contexts = EbForEachContext(request, sizeof(bool));
    uint32_t *nextWaits = EbForEachContext(request, sizeof *nextWaits);
    bool isGood =
        takes.contexts && nextWaits && EbFilterOperations(&takes, 1U << EB_TAKE | 1U << EB_RECEIVE);
    bool isAnyLeft = false;
    for (size_t i = 0; isGood && i < EbContextCount(request); i++) {
        takes.contexts[i] = overruns[i].hasObject && !request->models[i].isByObject;
        isAnyLeft |= takes.contexts[i];
    }
    if (isGood && isAnyLeft) {
        EbFindNextWaits(request->waits, EbColumnsSeek(&request->base->columns, takes.from),
                        nextWaits);
    }
    EbScan scan = {0};
    isGood = isGood && (!isAnyLeft || EbScanBegin(&scan, &takes));
    while (isGood && isAnyLeft && EbScanMore(&scan)) {
        CountRows(request, &scan, nextWaits, overruns);
    }
    isGood = EbScanEnd(&scan) && isGood;
    EbFilterFree(&takes);
    EbFree(request->base->engine, nextWaits);
    return isGood;
}

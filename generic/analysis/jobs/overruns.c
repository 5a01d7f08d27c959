/*
 * A task that does not block on what it usually waits for was released again before it had
 * finished.
 */
#include "analysis/jobs/jobs.h"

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
            !EbWaitOfCall(request->meaning, &nextWaits[context], scan->rows[i]) &&
            EbRoleValue(type, locators[i], type->role.timeout, 1) != 0 &&
            !EbIsCutShort(base, context, scan->rows[i]);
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
    for (size_t i = 0; isGood && i < EbContextCount(request); i++) {
        takes.contexts[i] = overruns[i].hasObject;
        nextWaits[i] = request->meaning->contexts.items[i].firstWait;
    }
    EbScan scan = {0};
    isGood = isGood && EbScanBegin(&scan, &takes);
    while (isGood && EbScanMore(&scan)) {
        CountRows(request, &scan, nextWaits, overruns);
    }
    isGood = EbScanEnd(&scan) && isGood;
    EbFilterFree(&takes);
    EbFree(request->base->engine, nextWaits);
    return isGood;
}

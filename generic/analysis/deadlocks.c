/*
 * deadlocks: cycles of tasks that each wait for a lock that the next one holds. base/locks.c finds
 * them. A cycle lasts until a timeout or a deletion breaks it, or to the end of the log.
 */
#include "analysis/analysis.h"

static void
PutCycle(const EbRequest *request, const uint32_t *cycle, size_t length, EbTable *table)
{
    const EbBase *base = request->base;
    const EbWait *waits = request->meaning->waits.items;
    EbBuffer contexts = {.engine = base->engine};
    EbBuffer objects = {.engine = base->engine};
    const EbTime start = EbTimeAt(base, waits[cycle[0]].startRow);
    EbRow endRow = EB_NONE;
    bool isWanted = false;
    for (size_t i = 0; i < length; i++) {
        const EbWait *wait = &waits[cycle[i]];
        EbListContext(&contexts, base, wait->context);
        EbListObject(&objects, base, EbObjectOfWait(base, wait));
        endRow = wait->endRow < endRow ? wait->endRow : endRow;
        isWanted |= EbIsWanted(request, wait->context, start);
    }
    table->hasFailed |= contexts.failed || objects.failed;
    if (isWanted) {
        EbPutBuffer(table, &contexts);
        EbPutBuffer(table, &objects);
        EbPutTime(table, start);
        EbPutTime(table, EbTimeOrEnd(base, waits[cycle[0]].context, endRow) - start);
        EbPutCount(table, endRow != EB_NONE && !(EbStateAt(base, endRow) & EB_STATE_UNKNOWN));
    }
    EbBufferFree(&contexts);
    EbBufferFree(&objects);
}

static bool
Run(EbRequest *request, EbTable *table)
{
    const uint32_t *waits = request->meaning->deadlocks.items;
    for (size_t first = 0, i = 0; i < request->meaning->deadlocks.count; i++) {
        if (waits[i] == EB_NONE) {
            PutCycle(request, waits + first, i - first, table);
            first = i + 1;
        }
    }
    return true;
}

const EbAnalysis ebDeadlocks = {
    .name = "deadlocks",
    .needsMeaning = true,
    .level = EB_LEVEL_OBJECTS,
    .calls = &ebLockCalls,
    .columns = "contexts:list objects:list start:time duration:duration finished:count",
    .run = Run,
};

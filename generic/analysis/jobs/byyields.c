/*
 * A task that has nothing to wait for may still log a delay of no length between its jobs, to let
 * others of its priority run.
 */
#include "analysis/jobs/search.h"

static bool
AddYield(const EbJobSearch *search, EbRow row)
{
    const EbBase *base = search->request->base;
    const EbEvent event = EbEventAt(base, row);
    const EbType *type = base->types.items[event.type];
    EbTaskPlan *plan = &search->plans[event.context];
    if (EbRoleValue(type, event.locator, type->role.timeout, 1) != 0) {
        return true;
    }
    if (plan->claims.count == 0) {
        plan->firstCallRow = row;
        plan->yieldType = event.type;
    } else {
        plan->claims.items[plan->claims.count - 1].endRow = row;
    }
    return EB_PUSH(base->engine, &plan->claims, ((EbClaim){row, row, EB_NONE, EB_NONE}));
}

bool
EbClaimYields(EbJobSearch *search)
{
    const EbRequest *request = search->request;
    EbFilter delays = EbFilterOf(request->base);
    EbFilterBetween(&delays, EbResumeRow(&search->resumption), EB_NONE);
    delays.contexts = EbForEachContext(request, sizeof(bool));
    bool isAnyWanted = false;
    for (uint32_t i = 0; delays.contexts && i < EbContextCount(request); i++) {
        delays.contexts[i] = EbIsWantedTask(request, i) && !search->survey->tasks[i].hasLoop;
        isAnyWanted |= delays.contexts[i];
    }
    EbWalk walk = {0};
    bool isGood = delays.contexts != NULL;
    if (isGood && isAnyWanted) {
        isGood = EbFilterOperations(&delays, 1U << EB_SLEEP) && EbWalkBegin(&walk, &delays);
        for (EbRow row = EbWalkNext(&walk); isGood && row != EB_NONE; row = EbWalkNext(&walk)) {
            isGood = AddYield(search, row);
        }
    }
    isGood = EbScanEnd(&walk.scan) && isGood;
    EbFilterFree(&delays);
    return isGood;
}

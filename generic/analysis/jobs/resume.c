/*
 * What the plans keep in a checkpoint (analysis/checkpoint.h), and when a search may resume there.
 * Only the default models are resumed.
 *
 * A job that has ended before the window counts only as an ended job, and for its object.
 */
#include "analysis/jobs/search.h"

typedef struct EbSavedPlan {
    EbRow firstCallRow; /* as the whole log showed it, and so perhaps after the checkpoint */
    uint32_t yieldType;
    EbClaim claims[2];
    size_t claimCount;
    uint64_t endedJobs;
    EbTally objects;
    uint64_t otherWaits;
} SavedPlan;

/* All that decides the role of an ended wait, and which objects are traced. */
static void
DescribePremises(const EbJobSearch *search, EbBuffer *premises)
{
    const EbSurvey *survey = search->survey;
    for (size_t i = 0; i < survey->sources.count; i++) {
        const EbWaitSource *source = &survey->sources.items[i];
        const int64_t facts[] = {source->first ? source->first - survey->waits->all.items : -1,
                                 source->role, source->length};
        EbAppend(premises, (const char *)facts, sizeof facts);
    }
    for (uint32_t i = 0; i < EbContextCount(search->request); i++) {
        const EbTaskSources *task = &survey->tasks[i];
        const int64_t facts[] = {EbIsWantedTask(search->request, i), search->plans[i].hasObject,
                                 task->hasLoop, task->delays.takeTurns ? task->meanDelay : -1};
        EbAppend(premises, (const char *)facts, sizeof facts);
    }
}

bool
EbBeginJobCheckpoints(EbJobSearch *search)
{
    const EbRequest *request = search->request;
    EbResumption *resumption = &search->resumption;

    /* Where wake-ups are not logged, an early wait may stand for a release in the window. */
    for (size_t i = 0; i < EbContextCount(request); i++) {
        if (request->waits->contexts.items[i].lacksWakeUps) {
            return true;
        }
    }
    if (!EbBeginResumption(request, EB_FOR_JOBS, resumption)) {
        return false;
    }
    if (!resumption->next) {
        return true;
    }
    EbBuffer premises = {.engine = request->base->engine};
    DescribePremises(search, &premises);
    const size_t size = premises.length;
    const EbSavedSearch saved = {
        .premises = EbBufferText(&premises) ? EbSave(resumption, premises.bytes, size, 1) : NULL,
        .premisesSize = size,
        .plans =
            EbArenaAllocate(&resumption->next->arena, EbContextCount(request) * sizeof(SavedPlan))};
    EbBufferFree(&premises);
    if (!saved.premises || !saved.plans) {
        return false;
    }
    const EbSavedSearch *old = resumption->from ? resumption->from->state : NULL;
    if (old && (old->premisesSize != size || memcmp(old->premises, saved.premises, size) != 0)) {
        EbDropCheckpoint(resumption);
    }
    resumption->next->state = EbSave(resumption, &saved, 1, sizeof saved);
    return resumption->next->state != NULL;
}

void
EbSavePlan(const EbJobSearch *search, uint32_t context, size_t begunClaims)
{
    const EbResumption *resumption = &search->resumption;
    const EbTaskPlan *plan = &search->plans[context];
    SavedPlan *saved = &((EbSavedSearch *)resumption->next->state)->plans[context];
    *saved = (SavedPlan){.firstCallRow = plan->firstCallRow,
                         .yieldType = plan->yieldType,
                         .claimCount = begunClaims < 2 ? begunClaims : 2,
                         .endedJobs = search->request->models[context].endedJobs,
                         .objects = plan->objects,
                         .otherWaits = plan->otherWaits};
    if (begunClaims > 0) {
        EbClaim last = plan->claims.items[begunClaims - 1];
        last.endRow = last.endRow < EbSaveRow(resumption) ? last.endRow : EB_NONE;
        saved->claims[0] = plan->claims.items[0];
        saved->claims[saved->claimCount - 1] = last;
    }
    if (begunClaims < plan->claims.count) {
        EbNoteUnsettledRow(resumption, plan->claims.items[begunClaims].firstRow);
    }
    if (plan->objects.counts.slots) { /* releases by several objects are too rare to save */
        EbAbandonSave(resumption);
    }
}

static bool
RestorePlan(const EbJobSearch *search, uint32_t context, const SavedPlan *saved)
{
    EbEngine *engine = search->request->base->engine;
    EbTaskPlan *plan = &search->plans[context];
    if (saved->firstCallRow < EbResumeRow(&search->resumption)) {
        plan->firstCallRow = saved->firstCallRow;
        plan->yieldType = saved->yieldType;
    }
    search->request->models[context].endedJobs = saved->endedJobs;
    plan->otherWaits = saved->otherWaits;
    plan->objects = saved->objects;
    return EB_RESTORE(engine, &plan->claims, saved->claims, saved->claimCount);
}

bool
EbRestorePlans(const EbJobSearch *search)
{
    const EbCheckpoint *from = search->resumption.from;
    bool isGood = true;
    for (uint32_t i = 0; isGood && from && i < EbContextCount(search->request); i++) {
        isGood = RestorePlan(search, i, &((const EbSavedSearch *)from->state)->plans[i]);
    }
    return isGood;
}

/* A task's first call changes the roles of all its waits; see EbRoleOfWait. */
bool
EbMayResumeSweep(const EbJobSearch *search)
{
    const EbCheckpoint *from = search->resumption.from;
    const SavedPlan *saved = ((const EbSavedSearch *)from->state)->plans;
    for (size_t i = 0; i < EbContextCount(search->request); i++) {
        if ((saved[i].firstCallRow == EB_NONE) != (search->plans[i].firstCallRow == EB_NONE)) {
            return false;
        }
    }
    return search->earliestRevision >= from->row && EbAreRolesAsSaved(search);
}

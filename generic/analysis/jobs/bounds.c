/*
 * How bad a task's worst job can have been. The chosen model gives one answer, and each rival
 * another. Work that no release accounts for, a wake-up that is not logged, and a rival that looks
 * like a lock can only raise the upper bound. A preemption that may have been a wait lowers the
 * lower bound.
 */
#include "analysis/jobs/search.h"

const char ebUnloggedWakeUps[] =
    "the log does not show when it is woken; log the kernel's wake-ups";

static const char unloggedYields[] = "the log does not show whether it is throttled or has ended "
                                     "a job; log the system call sched_yield";

/* The jobs that a task would have if another source released it. */
typedef struct Rival {
    const EbWait *latest; /* wait for that source */
    uint64_t endedJobs;
    EbWorstCase worst;
} Rival;

static EbTime
ReleaseAfter(const EbRequest *request, const EbWait *wait)
{
    const EbWaitTimer *timer = EbTimerOfWait(request->waits, wait);
    return timer ? timer->due : EbTimeAt(request->base, wait->endRow);
}

/* The rival's latest wait released a job, which `next` ends; NULL stands for the task's end. */
static void
WeighRivalJob(const EbRequest *request, Rival *rival, const EbWait *next)
{
    const EbBase *base = request->base;
    const EbWait *wait = rival->latest;
    rival->latest = next;
    if (!wait || wait->endRow == EB_NONE || EbStateAt(base, wait->endRow) & EB_STATE_UNKNOWN) {
        return;
    }
    const uint32_t context = wait->context;
    const EbTime release = ReleaseAfter(request, wait);
    const EbTime lifeEnd = next && next->endRow != EB_NONE ? 0 : EbLifeEnd(base, context);
    const EbTime end = next ? EbTimeAt(base, next->startRow) : lifeEnd;
    const EbTime nextRelease =
        next && next->endRow != EB_NONE ? ReleaseAfter(request, next) : lifeEnd;
    if (EbPassesTime(&request->window, release)) {
        const EbTime period = EbKnownEnd(base, context, release, nextRelease) - release;
        rival->endedJobs += next != NULL;
        rival->worst.period = period > rival->worst.period ? period : rival->worst.period;
        EbWeighJob(EbDeadline(request, wait->context), &rival->worst, release,
                   wait->resumeRow == EB_NONE ? -1 : EbTimeAt(base, wait->resumeRow),
                   EbKnownEnd(base, context, release, end));
    }
}

/* Also finds each task's longest wait for a lock, which lies inside some job under any model. */
static void
MeasureRivals(const EbJobSearch *search, Rival *rivals, EbWorstCase *lockWaits)
{
    const EbRequest *request = search->request;
    const EbBase *base = request->base;
    const EbSurvey *survey = search->survey;
    const EbWaits *waits = request->waits;

    /* A wait that starts before the window counts only if it ends in the window. */
    const EbRow firstRow = EbColumnsSeek(&base->columns, request->window.from);
    for (size_t i = waits->endedWaits.count; firstRow > 0 && i-- > 0;) {
        const EbWait *wait = &waits->all.items[waits->endedWaits.items[i]];
        if (wait->endRow < firstRow) {
            break;
        }
        const uint32_t number = survey->sourceOf[waits->endedWaits.items[i]];
        if (wait->startRow < firstRow && number != EB_NONE &&
            survey->sources.items[number].role == EB_RIVAL &&
            EbIsWantedTask(request, wait->context)) {
            rivals[number].latest = wait;
        }
    }
    for (size_t i = EbFirstWaitFrom(waits, firstRow); i < waits->all.count; i++) {
        const uint32_t number = survey->sourceOf[i];
        const EbSourceRole role = number == EB_NONE ? EB_LOCK : survey->sources.items[number].role;
        const EbWait *wait = &waits->all.items[i];
        if ((role != EB_RIVAL && role != EB_LOCK) || !EbIsWantedTask(request, wait->context)) {
            continue;
        }
        if (role == EB_RIVAL) {
            WeighRivalJob(request, &rivals[number], wait);
        } else if (wait->kind == EB_WAIT_PEND && request->models[wait->context].endedJobs == 0) {
            const EbTime start = EbTimeAt(base, wait->startRow);
            const EbTime end = EbTimeOrEnd(base, wait->context, wait->endRow);
            if (EbPassesTime(&request->window, start)) {
                EbWeighJob(EbDeadline(request, wait->context), &lockWaits[wait->context], start,
                           start, EbKnownEnd(base, wait->context, start, end));
                if (lockWaits[wait->context].responseAt == start) {
                    /* Linux has state D for a disk, too. */
                    search->plans[wait->context].isBlockedByLock =
                        !wait->isMidJob || wait->evidence != EB_NO_EVIDENCE ||
                        !EbPartInfo(base, EbPartOfContext(base, wait->context))->hasLinuxScheduler;
                }
            }
        }
    }
    for (size_t i = 0; i < survey->sources.count; i++) {
        WeighRivalJob(request, &rivals[i], NULL);
    }
}

/* Returns whether the response has risen, or else anything at all has for the first time. */
static bool
Raise(EbJobModel *model, const EbWorstCase *other)
{
    EbWorstCase *most = &model->most;
    const bool isReason = other->response > most->response ||
                          (!model->doubt && (other->latency > most->latency || other->period > 0 ||
                                             other->misses > most->misses));
    if (other->response > most->response) {
        most->response = other->response;
        most->responseAt = other->responseAt;
    }
    if (other->latency > most->latency) {
        most->latency = other->latency;
        most->latencyAt = other->latencyAt;
    }
    most->period = other->period > most->period ? other->period : most->period;
    most->misses = other->misses > most->misses ? other->misses : most->misses;
    return isReason;
}

/* Returns whether the response has fallen. */
static bool
Lower(EbJobModel *model, const EbWorstCase *other)
{
    EbWorstCase *least = &model->least;
    const bool hasFallen = other->response < least->response;
    if (hasFallen) {
        least->response = other->response;
        least->responseAt = other->responseAt;
    }
    if (other->latency < least->latency) {
        least->latency = other->latency;
        least->latencyAt = other->latencyAt;
    }
    least->period =
        model->hasFirmRival && least->period < other->period ? least->period : other->period;
    least->misses = other->misses < least->misses ? other->misses : least->misses;
    model->hasFirmRival = true;
    return hasFallen;
}

static void
AllowForExecution(EbJobModel *model, EbTime execution)
{
    model->otherExecution = execution > model->otherExecution ? execution : model->otherExecution;
}

static void
BlameRival(const EbJobSearch *search, EbJobModel *model, const EbWaitSource *source)
{
    EbTable *table = search->request->table;
    EbBuffer word = {.engine = table->arena.engine};
    EbAppendWaitWord(&word, search->survey, source);
    table->hasFailed |= !EbBufferText(&word);
    model->doubt = EbTableText(
        table, "its jobs are found with %s, but -waitsOn %s fits too; give the one that is right",
        model->options, table->hasFailed ? "" : word.bytes);
    EbBufferFree(&word);
}

static void
AllowForRivals(const EbJobSearch *search, uint32_t context, const Rival *rivals)
{
    EbJobModel *model = &search->request->models[context];
    const EbWaitSource *sources = search->survey->sources.items;
    const EbWaitSource *culprit = NULL;
    for (uint32_t i = search->survey->tasks[context].first; i != EB_NONE; i = sources[i].next) {
        if (sources[i].role != EB_RIVAL) {
            continue;
        }
        const bool isFirm =
            rivals[i].endedJobs > 0 && !EbIsLockLike(&sources[i]) && sources[i].length != EB_SHORT;

        /* Its overruns are run together here, and so its true figures could be any less, but for a
         * latency, which could be as long as a response. */
        const bool hasOverruns = EbTakesOf(search->survey, &sources[i]) > sources[i].loggedCalls;
        EbWorstCase worst = rivals[i].worst;
        worst.latency = hasOverruns ? worst.response : worst.latency;
        const bool hasRaised = Raise(model, &worst);
        AllowForExecution(model, worst.response);
        const EbWorstCase nothing = {0};
        const bool hasLowered = isFirm && Lower(model, hasOverruns ? &nothing : &worst);
        culprit = hasRaised || (hasLowered && !culprit) ? &sources[i] : culprit;
    }
    if (culprit) {
        BlameRival(search, model, culprit);
    }
}

/* Like Raise, for jobs that there may be beside those that were found. */
static bool
RaiseByFurther(EbJobModel *model, EbWorstCase further)
{
    further.misses += model->most.misses;
    return Raise(model, &further);
}

static void
AllowForUnnamed(const EbRequest *request, const EbTaskPlan *plan, EbJobModel *model)
{
    if (RaiseByFurther(model, plan->unnamed)) {
        model->doubt = EbBlamePlaceholder(request, &plan->longestUnnamed);
    }
    AllowForExecution(model, plan->unnamed.response);
}

static void
AllowForGuessedLocks(const EbRequest *request, const EbTaskPlan *plan, EbJobModel *model)
{
    if (RaiseByFurther(model, plan->joined)) {
        model->doubt = EbTableText(
            request->table,
            "its wait at %s may be for a lock, in the middle of a job; log the system call futex",
            EbTextOfTime(plan->guessedLockAt).text);
    }
    AllowForExecution(model, plan->joined.response);
}

static void
AllowForOverdue(const EbRequest *request, const EbTaskPlan *plan, EbJobModel *model)
{
    if (RaiseByFurther(model, plan->overdue)) {
        model->doubt = EbTableText(request->table,
                                   "it is due at %s, and is either still asleep or was woken on a "
                                   "CPU that is not traced; trace every CPU",
                                   EbTextOfTime(plan->overdue.responseAt).text);
    }
}

static void
AllowForStuck(const EbRequest *request, const EbTaskPlan *plan, EbJobModel *model)
{
    if (RaiseByFurther(model, plan->stuck)) {
        model->doubt = EbTableText(request->table,
                                   "the log does not name its last wait, so its job at %s may not "
                                   "have ended; an earlier -to leaves that job out",
                                   EbTextOfTime(plan->stuck.responseAt).text);
    }
}

static void
AllowForUnreleased(const EbJobSearch *search, uint32_t context, const EbWorstCase *lockWaits)
{
    EbTable *table = search->request->table;
    EbJobModel *model = &search->request->models[context];
    EbWorstCase unreleased = search->plans[context].unreleased;
    unreleased.misses += model->most.misses;
    if (Raise(model, &unreleased)) {
        model->doubt = EbTableText(
            table,
            "no release accounts for its work from %s on, which may be a job; %s leaves that out",
            EbTextOfTime(unreleased.responseAt).text, model->options);
    }
    if (model->endedJobs > 0) {
        return;
    }
    model->hasLockWaitsOnly = !*model->options && lockWaits->response > 0;
    model->least.response = lockWaits->response;
    model->least.responseAt = lockWaits->responseAt;
    model->least.misses = lockWaits->misses > 0;

    /* Whatever its jobs are, it asked to run at that time. */
    if (search->plans[context].hasTimedJob && model->own.latency > lockWaits->response) {
        model->least.response = model->own.latency;
        model->least.responseAt = model->own.latencyAt;
        model->least.misses = model->own.latency > EbDeadline(search->request, context);
    }
    Raise(model, &model->least);
    if (*model->options && lockWaits->response > 0 && search->plans[context].isBlockedByLock) {
        model->doubt =
            EbTableText(table, "none of its jobs ends, and it waits for a lock from %s on",
                        EbTextOfTime(lockWaits->responseAt).text);
        return;
    }
    model->doubt =
        *model->options
            ? EbTableText(table,
                          "none of its jobs ends, so it is not certain that %s "
                          "finds them; give the option that is right",
                          model->options)
            : "it waits for nothing that could release it; mark its jobs with -start and -end";
}

static void
AddCaveat(const EbJobSearch *search, uint32_t context, EbCaveatKind kind)
{
    const EbRequest *request = search->request;
    EbJobModel *model = &request->models[context];
    const char *name = EbContextOf(request->base, context)->name;
    if (!EbIsDoubtful(model)) {
        model->doubt = EbTableText(request->table, "%s: %s", name, model->doubt);
        return;
    }
    EbCaveat caveat = EbCaveatOnContext(request->base, context, kind);
    caveat.text = model->doubt =
        EbTableText(request->table, "%s's worst response is between %s and %s: %s", name,
                    EbTextOfDuration(model->least.response).text,
                    EbTextOfDuration(model->most.response).text, model->doubt);
    caveat.options = kind == EB_CAVEAT_MODEL ? model->options : NULL;
    caveat.isBounded = request->boundsJobs && !(EbIsList(request) && model->hasFirmRival);

    /* Most logs have tasks that run briefly and have no job. Only -context or a rule asks. */
    if (model->own.response > 0 || model->hasLockWaitsOnly || search->areTasksNamed) {
        EbAddCaveat(request->table, request->base, caveat);
    }
}

static void
BoundTask(const EbJobSearch *search, uint32_t context, const Rival *rivals,
          const EbWorstCase *lockWaits)
{
    EbJobModel *model = &search->request->models[context];
    EbWorstCase unwoken = search->plans[context].unwoken;
    model->least = model->most = model->own;
    model->least.misses -= search->plans[context].unsureMisses;
    model->releaseJitter = unwoken.latency;
    unwoken.misses += model->own.misses;
    if (Raise(model, &unwoken)) {
        model->doubt = ebUnloggedWakeUps;
    }
    if (search->plans[context].hasPartedJobs) {
        EbWorstCase parted = search->plans[context].parted;
        parted.period = parted.response;
        Lower(model, &parted);
        model->doubt = ebUnloggedWakeUps;
    }
    AllowForUnnamed(search->request, &search->plans[context], model);
    AllowForOverdue(search->request, &search->plans[context], model);
    AllowForStuck(search->request, &search->plans[context], model);
    if (search->isByDefault) {
        AllowForRivals(search, context, rivals);
        AllowForGuessedLocks(search->request, &search->plans[context], model);
        AllowForUnreleased(search, context, &lockWaits[context]);
    }
    if (search->request->waits->contexts.items[context].mayYieldUnseen &&
        EbMayBeParted(search->request, context)) {
        model->doubt = unloggedYields;
    }
    if (model->doubt) {
        AddCaveat(search, context,
                  model->doubt == ebUnloggedWakeUps || model->doubt == unloggedYields
                      ? EB_CAVEAT_UNLOGGED
                      : EB_CAVEAT_MODEL);
    }
}

bool
EbBoundJobs(EbJobSearch *search)
{
    const EbRequest *request = search->request;
    EbEngine *engine = request->base->engine;
    Rival *rivals = EbAllocateZeroed(
        engine, search->isByDefault ? search->survey->sources.count : 0, sizeof *rivals);
    EbWorstCase *lockWaits = EbForEachContext(request, sizeof *lockWaits);
    bool isGood = rivals && lockWaits;
    if (isGood && search->isByDefault) {
        MeasureRivals(search, rivals, lockWaits);
    }
    for (size_t i = 0; isGood && i < EbContextCount(request); i++) {
        if (EbIsWantedTask(request, request->order[i])) {
            BoundTask(search, request->order[i], rivals, lockWaits);
        }
        isGood = EbPollAtStep(engine, i + 1, EbContextCount(request));
    }
    EbFree(engine, rivals);
    EbFree(engine, lockWaits);
    return isGood;
}

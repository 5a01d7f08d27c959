#include "analysis/findings/habits.h"

#include "analysis/lockchains.h"

enum {
    FIRST_TIME_SHARED_PRIORITY = 100, /* on Linux */
    SPARE_JOBS = 4                    /* beyond those that are expected */
};

typedef struct Task {
    EB_ARRAY(EbPastJob) jobs;
    bool hasWorst;
    bool hasOpen;
    EbJob worst;    /* by its response */
    EbJob heaviest; /* by its execution */
    EbJob open;     /* the oldest that is unfinished */
    uint64_t lost;
    uint64_t misses;
    uint64_t overBudget;
    EbTime firstMissAt;
    const EbWait *lastWait; /* that is open when the log ends */
} Task;

typedef struct Tally {
    const EbRequest *request;
    Task *tasks;
} Tally;

static EbTime
ResponseOf(const EbJob *job)
{
    return job->end - job->release;
}

/* A task's first job often sets things up, and would hide a later one that is slow for no reason.
 */
static bool
IsStartUp(const EbRequest *request, const Task *task, const EbJob *job)
{
    return task->jobs.count == 0 && job->outcome == EB_FINISHED &&
           job->execution > ResponseOf(job) / 2 &&
           ResponseOf(job) <= EbDeadline(request, job->context);
}

static bool
Visit(void *clientData, const EbJob *job)
{
    const Tally *tally = clientData;
    const EbRequest *request = tally->request;
    Task *task = &tally->tasks[job->context];
    if (job->outcome == EB_CUT_SHORT || !EbPassesTime(&request->window, job->release)) {
        return true;
    }
    const bool isLost = job->outcome == EB_NEVER_RUN;
    if ((isLost || ResponseOf(job) > EbDeadline(request, job->context)) &&
        (task->misses++ == 0 || job->release < task->firstMissAt)) {
        task->firstMissAt = job->release;
    }
    if (isLost) {
        task->lost++;
        return true;
    }
    task->overBudget += job->execution > EbTimingOf(&request->timing, job->context).budget;
    if (job->execution > task->heaviest.execution) {
        task->heaviest = *job;
    }
    if ((!task->hasWorst || ResponseOf(job) > ResponseOf(&task->worst)) &&
        !IsStartUp(request, task, job)) {
        task->hasWorst = true;
        task->worst = *job;
    }
    if (job->outcome == EB_FINISHED) {
        EbEngine *engine = request->base->engine;
        const size_t room =
            task->jobs.items ? 0 : request->models[job->context].expectedJobs + SPARE_JOBS;
        return EB_RESERVE(engine, &task->jobs, room) &&
               EB_PUSH(engine, &task->jobs,
                       ((EbPastJob){job->release, ResponseOf(job), job->execution, job->waker}));
    }
    if (!task->hasOpen || job->release < task->open.release) {
        task->hasOpen = true;
        task->open = *job;
    }
    return true;
}

/* Of a task that is both pended and delayed, the pend says more. */
static void
FindLastWaits(const Tally *tally)
{
    const EbWaits *waits = tally->request->waits;
    for (size_t i = 0; i < waits->openWaits.count; i++) {
        const EbWait *wait = &waits->all.items[waits->openWaits.items[i]];
        const EbWait **last = &tally->tasks[wait->context].lastWait;
        if (!*last || (*last)->kind != EB_WAIT_PEND) {
            *last = wait;
        }
    }
}

#define TASK_COLUMNS \
    "context:context from:time to:time isDead:count isTimeShared:count jobs:count lost:count "

static void
PutTask(const EbRequest *request, uint32_t context, const Task *task)
{
    const EbBase *base = request->base;
    EbTable *table = request->table;
    const EbContext *own = EbContextOf(base, context);
    const EbRow last = EbRowListBefore(&own->rows, EbBaseCount(base));
    EbPutContext(table, context);
    EbPutTime(table, EbClampFor(base, context, request->window.from));
    EbPutTime(table, EbClampFor(base, context, request->window.to));
    EbPutCount(table, last != EB_NONE && EbStateAt(base, last) & EB_DEAD);
    EbPutCount(table, EbPartInfo(base, own->part)->hasLinuxScheduler &&
                          (own->priority >= FIRST_TIME_SHARED_PRIORITY ||
                           own->priority == EB_NO_PRIORITY));
    EbPutCount(table, task->jobs.count);
    EbPutCount(table, task->lost);
}

#define RHYTHM_COLUMNS                                                                          \
    "period:duration periodMax:duration isPeriodic:count response:duration execution:duration " \
    "overruns:count slowJobs:count lateness:duration lateAt:time lateWaker:context "            \
    "catchesUp:count lastWaker:context releaser:object "

static bool
PutRhythm(const EbRequest *request, uint32_t context, const Task *task)
{
    EbTable *table = request->table;
    const EbJobModel *model = &request->models[context];
    const size_t count = task->jobs.count;
    EbRhythm rhythm;
    if (!EbFindRhythm(request->base, context, task->jobs.items, count, ResponseOf(&task->worst),
                      &rhythm)) {
        return false;
    }
    EbPutTime(table, rhythm.period);
    EbPutTime(table, rhythm.periodMax);
    EbPutCount(table, rhythm.isPeriodic);
    EbPutTime(table, rhythm.response);
    EbPutTime(table, rhythm.execution);
    EbPutCount(table, rhythm.overruns);
    EbPutCount(table, rhythm.slowJobs);
    EbPutTime(table, rhythm.lateness);
    EbPutTime(table, rhythm.lateAt);
    EbPutContext(table, rhythm.lateWaker);
    EbPutCount(table, rhythm.catchesUp);
    EbPutContext(table, count > 0 ? task->jobs.items[count - 1].waker : EB_NONE);
    EbPutIf(table, model->hasObject,
            EbShownObject(request->base, EbObjectFor(request->base, context, model->object)));
    return true;
}

#define JOB_COLUMNS(name) name "At:time " name "Response:duration " name "Execution:duration "

static void
PutJob(EbTable *table, bool isPresent, const EbJob *job)
{
    EbPutTime(table, isPresent ? job->release : -1);
    EbPutTime(table, isPresent ? ResponseOf(job) : -1);
    EbPutTime(table, isPresent ? job->execution : -1);
}

/* A long stall makes a long job, so the worst will do if the jobs cover all the task's time awake.
 */
static EbStall
FindStall(const EbRequest *request, uint32_t context, const Task *task)
{
    const EbBase *base = request->base;
    if (task->hasWorst && !EbWayOf(request, context)->start.isGiven &&
        request->models[context].most.response <= ResponseOf(&task->worst)) {
        return EbLongestStall(base, context, task->worst.release, task->worst.end);
    }
    return EbLongestStall(base, context, EbClampFor(base, context, request->window.from),
                          EbClampFor(base, context, request->window.to));
}

#define EXTREME_COLUMNS                               \
    JOB_COLUMNS("worst")                              \
    JOB_COLUMNS("heaviest")                           \
    JOB_COLUMNS("open")                               \
    "worstLatency:duration responseAtLeast:duration " \
    "responseAtMost:duration misses:count "           \
    "firstMissAt:time overBudget:count stallAt:time stall:duration "

static void
PutExtremes(const EbRequest *request, uint32_t context, const Task *task)
{
    EbTable *table = request->table;
    const EbJob *worst = &task->worst;
    const bool hasMisses = EbHasDeadline(request, context) && task->misses > 0;
    PutJob(table, task->hasWorst, worst);
    PutJob(table, task->heaviest.execution > 0, &task->heaviest);
    PutJob(table, task->hasOpen, &task->open);
    EbPutTime(table, (worst->start < 0 ? worst->end : worst->start) - worst->release);
    EbPutTime(table, request->models[context].least.response);
    EbPutTime(table, request->models[context].most.response);
    EbPutCount(table, hasMisses ? task->misses : 0);
    EbPutTime(table, hasMisses ? task->firstMissAt : -1);
    EbPutCount(table, task->overBudget);
    const EbStall stall = FindStall(request, context, task);
    EbPutTime(table, stall.start);
    EbPutTime(table, stall.duration);
}

#define THROTTLE_COLUMNS "throttles:count throttled:duration throttleAt:time throttle:duration "

static void
PutThrottles(const EbRequest *request, uint32_t context)
{
    const EbThrottleSum sum =
        EbThrottlingBetween(request->waits, context, request->window.from, request->window.to);
    EbPutCount(request->table, sum.count);
    EbPutTime(request->table, sum.total);
    EbPutTime(request->table, sum.count > 0 ? sum.longest.from : -1);
    EbPutTime(request->table, sum.longest.to - sum.longest.from);
}

#define ENDING_COLUMNS                                                                          \
    "awakeSince:time waitKind:text waitAt:time wait:duration waitObject:object holder:context " \
    "isForLock:count isForRoom:count "

/* What the task is doing when the log ends. Nothing is known of it across a gap. */
static void
PutEnding(const EbRequest *request, const EbSurvey *survey, uint32_t context, const Task *task)
{
    static const char *const kinds[EB_WAIT_KINDS] = {"pend", "delay", "suspension"};
    const EbBase *base = request->base;
    EbTable *table = request->table;
    const EbTime end = EbEndFor(base, context);
    const EbRow wakeUp = survey->tasks[context].awakeSince;
    const EbTime awakeSince =
        wakeUp == 0 || wakeUp == EB_NONE ? EbClampFor(base, context, 0) : EbTimeAt(base, wakeUp);
    const bool isAwake = !task->lastWait && !EbCrossesGap(base, context, awakeSince, end);
    EbPutTime(table, isAwake ? awakeSince : -1);

    const EbWait *wait = task->lastWait;
    const EbTime start = wait ? EbTimeAt(base, wait->startRow) : -1;
    if (wait && (!wait->isWhole || !EbPassesTime(&request->window, start))) {
        wait = NULL;
    }
    const bool isHeld = wait && EbIsBehindHolder(base, wait);
    const EbWaitSource *source = wait ? EbSourceOfWait(survey, wait) : NULL;
    EbPut(table, EbTextValue(wait ? kinds[wait->kind] : ""));
    EbPutTime(table, wait ? start : -1);
    EbPutTime(table, wait ? EbKnownEnd(base, context, start, end) - start : -1);
    EbPutObjectOfWait(table, base, wait);
    EbPutContext(table, isHeld ? wait->holder : EB_NONE);
    EbPutCount(table,
               isHeld || (wait && EbIsForMutex(base, wait)) || (source && source->role == EB_LOCK));
    EbPutCount(table, wait && wait->operation == EB_SEND);
}

#define ROOM_COLUMNS \
    "fullQueue:object roomWaits:count roomTime:duration roomAt:time roomMaker:context"

/* The queue for room in which the task waits longest in the window. */
static void
PutWaitsForRoom(const EbRequest *request, const EbSurvey *survey, uint32_t context)
{
    const EbBase *base = request->base;
    const EbWaitSource *fullest = NULL;
    for (uint32_t i = survey->tasks[context].first; i != EB_NONE;
         i = survey->sources.items[i].next) {
        const EbWaitSource *source = &survey->sources.items[i];
        if (source->first && source->first->operation == EB_SEND &&
            (!fullest || EbTimeIn(source) > EbTimeIn(fullest))) {
            fullest = source;
        }
    }
    const EbWait *all = request->waits->all.items;
    const EbWait *first = NULL;
    uint64_t count = 0;
    EbTime total = 0;
    for (uint32_t i = fullest ? (uint32_t)(fullest->first - all) : EB_NONE; i != EB_NONE;
         i = all[i].next) {
        const EbWait *wait = &all[i];
        if (wait->operation == EB_SEND && wait->object == fullest->first->object &&
            wait->ending != EB_TIMED_OUT && wait->endRow != EB_NONE &&
            EbPassesTime(&request->window, EbTimeAt(base, wait->startRow)) &&
            !EbWaitCrossesGap(base, wait)) {
            first = first ? first : wait;
            count++;
            total += EbTimeAt(base, wait->endRow) - EbTimeAt(base, wait->startRow);
        }
    }
    EbPutObjectOfWait(request->table, base, first);
    EbPutCount(request->table, count);
    EbPutTime(request->table, total);
    EbPutTime(request->table, first ? EbTimeAt(base, first->startRow) : -1);
    EbPutContext(request->table, first ? first->waker : EB_NONE);
}

/*
 * A log may have a hundred thousand tasks that come and go. One that lives for too short a time to
 * starve, has no habits, and meets no lock's holder can have no finding, and so gets no row.
 */
static bool
IsFleeting(const EbRequest *request, uint32_t context, const Task *task)
{
    enum { MOST_JOBS = 2, LIVES_IN_LOG = 1000, LONGEST_LIFE = 500000000 };
    const EbBase *base = request->base;
    const EbRowList *rows = &EbContextOf(base, context)->rows;
    const EbRow last = EbRowListBefore(rows, EbBaseCount(base));
    const EbContextWaits *waits = &request->waits->contexts.items[context];
    if (last == EB_NONE || !(EbStateAt(base, last) & EB_DEAD) || task->jobs.count > MOST_JOBS ||
        waits->throttles.count > 0 || EbTimingOf(&request->timing, context).isDeclared) {
        return false;
    }
    const EbWait *all = request->waits->all.items;
    for (uint32_t i = waits->firstWait; i != EB_NONE; i = all[i].next) {
        if (all[i].holder != EB_NONE) {
            return false;
        }
    }
    const EbTime life = EbTimeAt(base, last) - EbTimeAt(base, EbRowListAt(rows, 0));
    const EbTime observed = EbClampFor(base, context, request->window.to) -
                            EbClampFor(base, context, request->window.from);
    return life < LONGEST_LIFE && life < observed / LIVES_IN_LOG;
}

static bool
PutTasks(const Tally *tally, const EbSurvey *survey)
{
    const EbRequest *request = tally->request;
    for (size_t i = 0; i < EbContextCount(request); i++) {
        const uint32_t context = request->order[i];
        const Task *task = &tally->tasks[context];
        if (!EbIsWantedTask(request, context) || IsFleeting(request, context, task)) {
            continue;
        }
        PutTask(request, context, task);
        if (!PutRhythm(request, context, task)) {
            return false;
        }
        PutExtremes(request, context, task);
        PutThrottles(request, context);
        PutEnding(request, survey, context, task);
        PutWaitsForRoom(request, survey, context);
        if (!EbPoll(request->base->engine, i, EbContextCount(request))) {
            return false;
        }
    }
    return true;
}

static bool
Run(EbRequest *request, EbTable *table)
{
    (void)table;
    EbEngine *engine = request->base->engine;
    Tally tally = {request, EbForEachContext(request, sizeof(Task))};
    request->takesJobsByTask = true;
    bool isGood = tally.tasks && EbFindJobs(request, Visit, &tally);
    const EbSurvey *survey = isGood ? EbSurveyOf(request->base) : NULL;
    if (survey) {
        FindLastWaits(&tally);
    }
    isGood = survey && PutTasks(&tally, survey);
    for (size_t i = 0; tally.tasks && i < EbContextCount(request); i++) {
        EbFree(engine, tally.tasks[i].jobs.items);
    }
    EbFree(engine, tally.tasks);
    return isGood;
}

const EbAnalysis ebHabits = {
    .name = "findings",
    .needs = EB_NEEDS_TIMER,
    .traits = EB_USES_WAITS,
    .columns =
        TASK_COLUMNS RHYTHM_COLUMNS EXTREME_COLUMNS THROTTLE_COLUMNS ENDING_COLUMNS ROOM_COLUMNS,
    .run = Run,
};

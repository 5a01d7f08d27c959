/*
 * schedule: a bound on each task's response, and its headroom. See taskset.h.
 */
#include "analysis/jobs/jobs.h"
#include "analysis/schedule/taskset.h"
#include "store/runs.h"
#include "util/keysort.h"

/* Under a second's work. */
enum { EFFORT_FOR_HEADROOMS = 50000000 };

static bool
Visit(void *clientData, const EbJob *job)
{
    const EbTaskSet *set = clientData;
    EbSetTask *task = &set->tasks[job->context];
    if (!EbPassesTime(&set->request->window, job->release)) {
        return true;
    }
    if (job->outcome == EB_NEVER_RUN) {
        task->losesReleases = true;
        return true;
    }
    const bool isFinished = job->outcome == EB_FINISHED;
    EbTime *response = isFinished ? &task->response : &task->openResponse;
    EbTime *execution = isFinished ? &task->execution : &task->openExecution;
    *response = EbMaxTime(*response, job->end - job->release);
    *execution = EbMaxTime(*execution, job->execution);

    /* A job that crosses a gap has no execution, so the sweep is left to find its work. */
    const EbSeenJob seen = {job->release, job->start < 0 ? job->end : job->start, job->end,
                            job->execution, isFinished};
    EbEngine *engine = set->request->base->engine;
    const size_t room = task->jobs.items ? 0 : set->request->models[job->context].expectedJobs;
    return (job->outcome == EB_CUT_SHORT && job->execution == 0) ||
           (EB_RESERVE(engine, &task->jobs, room) && EB_PUSH(engine, &task->jobs, seen));
}

static int
CompareJobs(const void *a, const void *b)
{
    const EbSeenJob *left = a;
    const EbSeenJob *right = b;
    return left->end != right->end ? (left->end > right->end) - (left->end < right->end)
           : left->start != right->start
               ? (left->start > right->start) - (left->start < right->start)
               : (left->release > right->release) - (left->release < right->release);
}

static int
CompareArrivals(const void *a, const void *b)
{
    const EbArrival *left = a;
    const EbArrival *right = b;
    return left->time != right->time ? (left->time > right->time) - (left->time < right->time)
                                     : (left->work > right->work) - (left->work < right->work);
}

/* That of its last job. For a task that never runs, the first of its log. */
static uint32_t
CpuOf(const EbBase *base, const EbSetTask *task, uint32_t context)
{
    const EbTime time =
        task->jobs.count > 0 ? task->jobs.items[task->jobs.count - 1].end : INT64_MAX;
    const EbRow run = EbLastRun(base, context, EbRowAfter(base, time));
    return run != EB_NONE ? EbCpuAt(base, run)
                          : EbPartAt(base, EbPartOfContext(base, context)).cpus.first;
}

static bool
CollectJobs(EbTaskSet *set, EbRequest *request)
{
    const EbBase *base = request->base;
    const size_t count = EbContextCount(request);
    set->tasks = EbForEachContext(request, sizeof *set->tasks);
    if (!set->tasks || !EB_RESERVE(base->engine, &set->demands, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        set->tasks[i] = (EbSetTask){.execution = -1,
                                    .response = -1,
                                    .priority = EB_NO_PRIORITY,
                                    .lentLevel = EB_NONE,
                                    .deadline = INT64_MAX,
                                    .assumedHeir = EB_NONE,
                                    .runaway = EB_NONE,
                                    .limiter = EB_NONE};
        const EbTime horizon =
            EbClampFor(base, i, request->window.to) - EbClampFor(base, i, request->window.from);
        set->demands.items[set->demands.count++] =
            (EbDemand){.context = i, .cpu = EB_NONE, .horizon = EbMaxTime(horizon, 1)};
    }
    request->boundsJobs = request->takesJobsByTask = true;
    if (!EbFindJobs(request, Visit, set)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        EbSetTask *task = &set->tasks[i];
        EbSortIfUnsorted(task->jobs.items, task->jobs.count, sizeof(EbSeenJob), CompareJobs);
        if (EbContextOf(base, i)->kind == EB_TASK) {
            set->demands.items[i].cpu = CpuOf(base, task, i);
        }
    }
    return true;
}

/*
 * Whether its releases follow the ends of its jobs more closely than they keep to the period. A job
 * that overruns makes a gap of several periods.
 */
static bool
PacesItself(const EbSetTask *task, EbTime period)
{
    EbTime gaps[2] = {INT64_MAX, 0}; /* the least and the greatest */
    EbTime rests[2] = {INT64_MAX, 0};
    for (size_t i = 1; i < task->jobs.count; i++) {
        const EbSeenJob *job = &task->jobs.items[i];
        const EbTime whole = EbMaxTime(job->release - job[-1].release, 0);
        const EbTime gap = whole - EbMaxTime(whole - period / 2, 0) / period * period;
        const EbTime rest = EbMaxTime(job->release - job[-1].end, 0);
        gaps[0] = EbMinTime(gaps[0], gap);
        gaps[1] = EbMaxTime(gaps[1], gap);
        rests[0] = EbMinTime(rests[0], rest);
        rests[1] = EbMaxTime(rests[1], rest);
    }
    return rests[0] > gaps[0] / 2 && rests[1] - rests[0] < (gaps[1] - gaps[0]) / 2;
}

/* Without a model, a task that a clock releases is taken to be due by its next release. */
static EbTime
DeadlineOf(const EbTaskSet *set, const EbDemand *demand)
{
    const EbTimingModel *model = &set->request->timing;
    const EbTaskTiming timing = EbTimingOf(model, demand->context);
    const EbSetTask *task = &set->tasks[demand->context];
    if (timing.deadline < INT64_MAX || demand->period == 0) {
        return timing.deadline;
    }
    const bool isImplied = timing.isDeclared || !(model->hasDeadlines || task->isTimeShared ||
                                                  PacesItself(task, demand->period));
    return isImplied ? demand->period : INT64_MAX;
}

/* The job that a regular task is found at is one of its series, and no work besides. */
static void
DropFoundJob(const EbTaskSet *set, EbDemand *demand, EbTime firstRelease)
{
    const EbRequest *request = set->request;
    const EbTime start = EbClampFor(request->base, demand->context, request->window.from);
    EbArrivals *strays = &demand->arrivals;
    if (set->tasks[demand->context].isFoundAtWork && strays->items[0].work <= demand->execution &&
        firstRelease - start - demand->period <= EbMaxTime(demand->jitter, demand->period / 20)) {
        memmove(strays->items, strays->items + 1, --strays->count * sizeof(EbArrival));
    }
}

/* Joins the task's jobs to the other work that the sweep has found. */
static bool
DescribeTask(const EbTaskSet *set, EbDemand *demand, EbArrivals *releases)
{
    EbEngine *engine = set->request->base->engine;
    EbSetTask *task = &set->tasks[demand->context];
    const EbTaskTiming timing = EbTimingOf(&set->request->timing, demand->context);
    releases->count = 0;
    if (!EB_RESERVE(engine, releases, task->jobs.count)) {
        return false;
    }
    const EbTime budget = timing.budget < INT64_MAX ? timing.budget : -1;
    for (size_t i = 0; i < task->jobs.count; i++) {
        const EbSeenJob *job = &task->jobs.items[i];
        releases->items[releases->count++] =
            (EbArrival){job->release, EbMaxTime(job->execution, budget)};
    }
    EbSortIfUnsorted(releases->items, releases->count, sizeof(EbArrival), CompareArrivals);
    demand->period =
        timing.period < INT64_MAX ? timing.period : EbFindPeriod(releases, demand->horizon);
    demand->jitter = EbJitterFor(releases, demand->period);
    task->execution = EbMaxTime(task->execution, budget);
    demand->execution = EbMaxTime(task->execution, task->openExecution);
    task->deadline = DeadlineOf(set, demand);
    if (demand->period > 0 && releases->count > 0) {
        DropFoundJob(set, demand, releases->items[0].time);
    }
    if (task->execution < 0 || (releases->count == 0 && demand->period == 0)) {
        EbObstruct(task, EB_HAS_NO_JOB, EB_NONE);
    } else if (task->openExecution / 2 > task->execution) {
        EbObstruct(task, EB_HAS_OPEN_JOB, EB_NONE);
    }
    const EbFilter *window = &set->request->window;
    if (EbThrottlingBetween(set->request->waits, demand->context, window->from, window->to).count) {
        EbObstruct(task, EB_IS_THROTTLED, EB_NONE);
    }
    return (demand->period > 0 && demand->arrivals.count == 0) ||
           EbMergeArrivals(engine, &demand->arrivals, releases);
}

static bool
DescribeDemands(const EbTaskSet *set)
{
    const EbBase *base = set->request->base;
    EbArrivals releases = {0};
    bool isGood = true;
    for (size_t i = 0; isGood && i < set->demands.count; i++) {
        EbDemand *demand = &set->demands.items[i];
        const bool isTask =
            i == demand->context && EbContextOf(base, demand->context)->kind == EB_TASK;
        isGood = EbPoll(base->engine, i, set->demands.count) &&
                 (!isTask || DescribeTask(set, demand, &releases)) &&
                 EbMakeCurve(base->engine, demand);
    }
    EbFree(base->engine, releases.items);
    return isGood;
}

static int
CompareDemands(const void *a, const void *b)
{
    const EbDemand *left = *(EbDemand *const *)a;
    const EbDemand *right = *(EbDemand *const *)b;
    const uint64_t own = EbPair(left->cpu, left->level);
    const uint64_t other = EbPair(right->cpu, right->level);
    return own != other ? (own > other) - (own < other) : (left > right) - (left < right);
}

static int
CompareReaches(const void *a, const void *b)
{
    const EbDemand *left = *(EbDemand *const *)a;
    const EbDemand *right = *(EbDemand *const *)b;
    return left->reach != right->reach ? (left->reach > right->reach) - (left->reach < right->reach)
                                       : (left > right) - (left < right);
}

static bool
AnalyzeProcessor(EbProcessor *processor)
{
    processor->taskCount = 0;
    for (size_t i = 0; i < processor->count; i++) {
        EbDemand *demand = processor->demands[i];
        if (EbOwnerOf(processor->set, demand)) {
            processor->tasks[processor->taskCount++] = demand;
        }
    }
    qsort(processor->tasks, processor->taskCount, sizeof(EbDemand *), CompareReaches);
    memset(processor->grid, 0, EB_GRID_POINTS * sizeof *processor->grid);
    return EbFindBlocking(processor) && EbBoundResponses(processor) && EbFindHeadrooms(processor);
}

static bool
AnalyzeProcessors(EbTaskSet *set)
{
    EbEngine *engine = set->request->base->engine;
    EbDemand **all = EbAllocate(engine, set->demands.count + 1, sizeof(EbDemand *));
    EbProcessor processor = {.set = set,
                             .tasks =
                                 EbAllocate(engine, set->demands.count + 1, sizeof(EbDemand *)),
                             .grid = EbAllocate(engine, EB_GRID_POINTS, sizeof(EbGridPoint))};
    bool isGood = all && processor.tasks && processor.grid;
    size_t count = 0;
    for (size_t i = 0; isGood && i < set->demands.count; i++) {
        EbDemand *demand = &set->demands.items[i];
        if (demand->period > 0 || demand->arrivals.count > 0) {
            all[count++] = demand;
        }
    }
    EbSortIfUnsorted(all, count, sizeof(EbDemand *), CompareDemands);
    for (size_t first = 0, end = 0; isGood && first < count; first = end) {
        while (end < count && all[end]->cpu == all[first]->cpu) {
            end++;
        }
        processor.demands = all + first;
        processor.count = end - first;

        /* A poll that has failed in a curve fails again here, so no figure rests on that curve. */
        isGood = AnalyzeProcessor(&processor) && EbPoll(engine, end, count);
    }
    EbFree(engine, all);
    EbFree(engine, processor.tasks);
    EbFree(engine, processor.grid);
    return isGood;
}

static void
FreeTaskSet(EbTaskSet *set)
{
    EbEngine *engine = set->request->base->engine;
    for (size_t i = 0; set->tasks && i < EbContextCount(set->request); i++) {
        EbFree(engine, set->tasks[i].jobs.items);
    }
    for (size_t i = 0; i < set->demands.count; i++) {
        EbDemandFree(engine, &set->demands.items[i]);
    }
    EbFree(engine, set->tasks);
    EbFree(engine, set->demands.items);
    EbFree(engine, set->locks);
    EbFree(engine, set->sections.items);
    EbMapFree(engine, &set->sectionByPair);
    EbMapFree(engine, &set->nestings);
}

/* -context chooses the rows, but every task of their logs bears on them. */
static bool
WidenToLogs(EbRequest *whole, const EbRequest *request)
{
    const EbBase *base = request->base;
    whole->window.contexts = whole->window.types = NULL;
    whole->models = NULL;
    bool isGood = true;
    for (uint32_t part = 0; isGood && EbIsMerged(base) && part < EbPartCount(base); part++) {
        isGood = EbPassesPart(&request->window, part) || EbFilterOutPart(&whole->window, part);
    }
    return isGood;
}

static void
DropOthersCaveats(const EbRequest *request, size_t first)
{
    EbTable *table = request->table;
    size_t kept = first;
    for (size_t i = first; i < table->caveats.count; i++) {
        const EbCaveat caveat = table->caveats.items[i];
        if (caveat.context == EB_NONE || EbPassesContext(&request->window, caveat.context)) {
            table->caveats.items[kept++] = caveat;
        }
    }
    table->caveats.count = kept;
}

static bool
Analyze(EbTaskSet *set, EbRequest *whole)
{
    set->request = whole;
    set->effort = EFFORT_FOR_HEADROOMS;
    if (!CollectJobs(set, whole) || !EbCountRefusedReleases(set) || !EbFindLevels(set) ||
        !EbFindLockUsers(set) || !EbMeasureTaskSet(set) || !DescribeDemands(set)) {
        return false;
    }
    EbJudgeLocks(set);
    return AnalyzeProcessors(set);
}

/* A rule must also hold if tasks that only go in a fixed order have the same priority. */
static bool
AnalyzeCautiously(EbTaskSet *cautious, EbRequest *whole)
{
    const size_t caveats = whole->table->caveats.count;
    EbFree(whole->base->engine, whole->models);
    whole->models = NULL;
    cautious->ignoresOrder = true;
    const bool isGood = Analyze(cautious, whole);
    whole->table->caveats.count = caveats;
    return isGood;
}

static bool
Run(EbRequest *request, EbTable *table)
{
    EbEngine *engine = request->base->engine;
    const size_t firstCaveat = table->caveats.count;
    EbRequest whole = *request;
    EbTaskSet set = {.request = &whole};
    EbTaskSet cautious = set;
    const bool isGood =
        WidenToLogs(&whole, request) && Analyze(&set, &whole) &&
        (!table->wantsBounds || !set.restsOnOrder || AnalyzeCautiously(&cautious, &whole));
    if (isGood) {
        DropOthersCaveats(request, firstCaveat);
        EbPutSchedule(&set, cautious.tasks ? &cautious : NULL, request);
    }
    FreeTaskSet(&set);
    FreeTaskSet(&cautious);
    EbFree(engine, whole.window.contexts);
    EbFree(engine, whole.window.types);
    EbFree(engine, whole.models);
    return isGood;
}

const EbAnalysis ebSchedule = {
    .name = "schedule",
    .about = "a bound on each task's response, and its headroom",
    .needs = EB_NEEDS_TIMER | EB_NEEDS_STATES,
    .traits = EB_USES_WAITS,
    .columns =
        "context:context priority:number period:duration execution:duration blocking:duration "
        "response:duration bound:duration deadline:duration headroom:percent note:text",
    .mainColumns = "context priority period execution blocking response bound deadline headroom",
    .report = {.title = "Could it be worse?",
               .introduction = "A bound is a task's response if the worst measured executions, "
                               "blocking and arrivals all coincide.",
               .rankedBy = "bound"},
    .run = Run,
};

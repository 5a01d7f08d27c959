#include "analysis/sources.h"

#include "store/derived.h"

enum { WAITS_BETWEEN_POLLS = 1 << 16 };

enum { LOOK_AHEAD = 64 }; /* waits end in nearly the order in which they start */

/* Beside the kinds of wait, what tells one of a task's sources from another with the same key. */
enum { TAG_OBJECT = EB_WAIT_KINDS, TAG_SHORT_DELAYS, TAGS };

/*
 * An ended wait is counted once, in `tallies`. The survey's sources are made from the tallies and
 * the open waits each time that the log has grown.
 */
typedef struct Tally {
    EbWaitSource counts;
    uint32_t firstWait; /* or EB_NONE */
} Tally;

typedef struct Surveyor {
    EbSurvey survey;
    EbPairIds numbers;       /* of the sources */
    EB_ARRAY(Tally) tallies; /* by source */
    EbMap wakeUps;           /* EbWaitSource.wakeUps, by an object's number and the waker */
    size_t taskCount;
    size_t waitCapacity;

    /* How far the tables of waits had come. */
    size_t endedCount;
    EbRow rowCount;
    uint64_t revision;
} Surveyor;

/* A task's creation shows as a suspension, but is a source of its own. */
static uint64_t
KeyOf(const EbWaits *waits, const EbWait *wait)
{
    if (wait->kind == EB_WAIT_SUSPENSION) {
        return EbIsFirstWait(waits, wait);
    }
    return EbHasObject(wait) || wait->kind == EB_WAIT_DELAY ? wait->object : 0;
}

static bool
HasSource(const EbBase *base, const EbWait *wait)
{
    if (wait->isMidJob || EbContextOf(base, wait->context)->kind != EB_TASK) {
        return false;
    }
    if (wait->kind == EB_WAIT_SUSPENSION) {
        return !(EbStateAt(base, wait->startRow) & EB_DEAD);
    }
    return EbHasObject(wait) || wait->evidence == EB_NO_EVIDENCE;
}

/* EB_NONE on failure. */
static inline uint32_t
NumberSource(Surveyor *surveyor, uint32_t context, uint64_t key, uint32_t tag)
{
    static const Tally fresh = {.firstWait = EB_NONE};
    EbEngine *engine = surveyor->survey.base->engine;
    const uint32_t number = EbNumberPair(engine, &surveyor->numbers, key, context * TAGS + tag);
    const bool isNew = number == surveyor->tallies.count;
    return !isNew || EB_PUSH(engine, &surveyor->tallies, fresh) ? number : EB_NONE;
}

/* Sets the wait's item of `sourceOf`. */
static inline bool
FindSource(Surveyor *surveyor, uint32_t number)
{
    const EbSurvey *survey = &surveyor->survey;
    const EbWait *wait = &survey->waits->all.items[number];
    if (!HasSource(survey->base, wait)) {
        survey->sourceOf[number] = EB_NONE;
        return true;
    }
    survey->sourceOf[number] = NumberSource(surveyor, wait->context, KeyOf(survey->waits, wait),
                                            EbHasObject(wait) ? TAG_OBJECT : wait->kind);
    return survey->sourceOf[number] != EB_NONE;
}

/* Where tasks are ranked, a task that is not shown to be as urgent as the waiter may be less so. */
static bool
MayBeLessUrgent(const EbWaits *waits, uint32_t task, const EbWait *wait)
{
    const EbUrgency urgency = EbCompareUrgency(waits, task, wait->context, wait->startRow);
    return urgency == EB_LESS_URGENT ||
           (urgency == EB_URGENCY_UNKNOWN && waits->contexts.items[task].relations);
}

static uint64_t
WakeUpKey(const Surveyor *surveyor, uint64_t object, uint32_t waker)
{
    return (uint64_t)EbMapGet(&surveyor->numbers.objects, object) << 32 | waker;
}

static uint32_t
WakeUpCount(const Surveyor *surveyor, uint64_t key)
{
    const uint32_t count = EbMapGet(&surveyor->wakeUps, key);
    return count == EB_NONE ? 0 : count;
}

/* Takes the waits as they end, so that it is known when each waker last slept. */
static inline bool
TallyEndedWait(Surveyor *surveyor, uint32_t number)
{
    const EbSurvey *survey = &surveyor->survey;
    const EbBase *base = survey->base;
    const EbWait *wait = &survey->waits->all.items[number];
    EbTaskSources *task = &survey->tasks[wait->context];
    const bool isByTask = wait->kind == EB_WAIT_PEND && wait->waker != EB_NONE &&
                          EbContextOf(base, wait->waker)->kind == EB_TASK;
    survey->isLockLike[number] =
        wait->operation == EB_SEND ||
        (isByTask && survey->tasks[wait->waker].awakeSince <= wait->startRow &&
         MayBeLessUrgent(survey->waits, wait->waker, wait));
    if (wait->evidence == EB_NO_EVIDENCE && !wait->isForLock) {
        task->awakeSince = wait->endRow;
    }
    if (!FindSource(surveyor, number)) {
        return false;
    }
    if (survey->sourceOf[number] == EB_NONE) {
        return true;
    }
    Tally *tally = &surveyor->tallies.items[survey->sourceOf[number]];
    tally->firstWait = number < tally->firstWait ? number : tally->firstWait;
    EbCountWait(base, &tally->counts, wait);
    tally->counts.lockLikeWaits += survey->isLockLike[number];
    tally->counts.wakesByInterrupt += !isByTask && wait->ending == EB_SERVED;
    if (isByTask && EbHasObject(wait) && wait->callRow == EB_NONE) {
        const uint64_t key = WakeUpKey(surveyor, wait->object, wait->waker);
        return EbMapPut(base->engine, &surveyor->wakeUps, key, WakeUpCount(surveyor, key) + 1);
    }
    if (wait->kind != EB_WAIT_DELAY) {
        return true;
    }
    if (task->delays.ended.count == 0) {
        task->delays.shortSource = NumberSource(surveyor, wait->context, 0, TAG_SHORT_DELAYS);
    }
    return task->delays.shortSource != EB_NONE &&
           EB_PUSH(base->engine, &task->delays.ended, number);
}

/* A task's list has the source with the latest first wait at its head. */
static void
ListSource(const Surveyor *surveyor, uint32_t number)
{
    EbWaitSource *sources = surveyor->survey.sources.items;
    const EbWait *first = sources[number].first;
    EbTaskSources *task = &surveyor->survey.tasks[first->context];
    uint32_t *link = &task->first;
    while (*link != EB_NONE && sources[*link].first > first) {
        link = &sources[*link].next;
    }
    sources[number].next = *link;
    *link = number;
    task->delayWays += first->kind == EB_WAIT_DELAY;
    if (EbHasObject(first)) {
        sources[number].wakeUps =
            WakeUpCount(surveyor, WakeUpKey(surveyor, first->object, first->context));
    }
}

static void
CountOpenWait(const EbSurvey *survey, uint32_t number)
{
    const EbWait *wait = &survey->waits->all.items[number];
    survey->isLockLike[number] = false;
    if (survey->sourceOf[number] != EB_NONE) {
        EbWaitSource *source = &survey->sources.items[survey->sourceOf[number]];
        source->first = source->first ? source->first : wait;
        EbCountWait(survey->base, source, wait);
        if (wait->kind == EB_WAIT_DELAY) {
            survey->tasks[wait->context].delays.open = wait;
        }
    }
}

static bool
MakeSources(Surveyor *surveyor)
{
    EbSurvey *survey = &surveyor->survey;
    const EbWaits *waits = survey->waits;
    survey->sources.count = 0;
    if (!EB_RESERVE(survey->base->engine, &survey->sources, surveyor->tallies.count)) {
        return false;
    }
    for (size_t i = 0; i < surveyor->tallies.count; i++) {
        const Tally *tally = &surveyor->tallies.items[i];
        EbWaitSource *source = &survey->sources.items[survey->sources.count++];
        *source = tally->counts;
        source->first = tally->firstWait == EB_NONE ? NULL : &waits->all.items[tally->firstWait];
    }
    for (EbTaskSources *task = survey->tasks; task < survey->tasks + surveyor->taskCount; task++) {
        task->first = EB_NONE;
        task->delayWays = 0;
        task->delays.open = NULL;
    }
    for (size_t i = 0; i < waits->openWaits.count; i++) {
        CountOpenWait(survey, waits->openWaits.items[i]);
    }
    for (uint32_t i = 0; i < survey->sources.count; i++) {
        if (survey->sources.items[i].first) {
            ListSource(surveyor, i);
        }
    }
    for (uint32_t i = 0; i < surveyor->taskCount; i++) {
        EbSplitDelays(survey, i);
        EbChooseRelease(survey, i);
    }
    return true;
}

static bool
MakeRoom(Surveyor *surveyor)
{
    EbSurvey *survey = &surveyor->survey;
    EbEngine *engine = survey->base->engine;
    const size_t taskCount = survey->waits->contexts.count;
    EbTaskSources *tasks = EbReallocate(engine, survey->tasks, taskCount, sizeof *tasks);
    if (!tasks) {
        return false;
    }
    survey->tasks = tasks;
    while (surveyor->taskCount < taskCount) {
        tasks[surveyor->taskCount++] = (EbTaskSources){0};
    }

    const size_t capacity = survey->waits->all.capacity;
    if (surveyor->waitCapacity == capacity) {
        return true;
    }
    surveyor->waitCapacity = capacity;
    uint32_t *sourceOf = EbReallocate(engine, survey->sourceOf, capacity, sizeof *sourceOf);
    if (!sourceOf) {
        return false;
    }
    survey->sourceOf = sourceOf;
    bool *isLockLike = EbReallocate(engine, survey->isLockLike, capacity, sizeof *isLockLike);
    survey->isLockLike = isLockLike ? isLockLike : survey->isLockLike;
    return isLockLike != NULL;
}

static void
Clear(EbBase *base, void *table)
{
    Surveyor *surveyor = table;
    const EbSurvey *survey = &surveyor->survey;
    for (size_t i = 0; i < surveyor->taskCount; i++) {
        EbFree(base->engine, survey->tasks[i].delays.ended.items);
    }
    EbFree(base->engine, survey->sources.items);
    EbFree(base->engine, survey->tasks);
    EbFree(base->engine, survey->sourceOf);
    EbFree(base->engine, survey->isLockLike);
    EbFree(base->engine, surveyor->tallies.items);
    EbPairIdsFree(base->engine, &surveyor->numbers);
    EbMapFree(base->engine, &surveyor->wakeUps);
    *surveyor = (Surveyor){0};
}

static bool
HasTalliedAll(const Surveyor *surveyor)
{
    return surveyor->endedCount == surveyor->survey.waits->endedWaits.count;
}

/* Takes in only so many waits, and makes the sources after the last. */
static bool
CatchUp(EbBase *base, void *table)
{
    Surveyor *surveyor = table;
    const EbWaits *waits = EbWaitsSoFar(base);
    if (!surveyor->survey.waits || surveyor->revision != waits->revision) {
        Clear(base, surveyor);
        *surveyor =
            (Surveyor){.survey = {.base = base, .waits = waits}, .revision = waits->revision};
    } else if (surveyor->rowCount == waits->rowCount &&
               surveyor->taskCount == waits->contexts.count && HasTalliedAll(surveyor)) {
        return true;
    }
    surveyor->rowCount = waits->rowCount;
    bool isGood = MakeRoom(surveyor);
    for (size_t i = 0; isGood && i < WAITS_BETWEEN_POLLS && !HasTalliedAll(surveyor); i++) {
        if (surveyor->endedCount + LOOK_AHEAD < waits->all.count) {
            EB_PREFETCH(&waits->all.items[surveyor->endedCount + LOOK_AHEAD]);
        }
        isGood = TallyEndedWait(surveyor, waits->endedWaits.items[surveyor->endedCount++]);
    }
    if (isGood && !HasTalliedAll(surveyor)) {
        return true;
    }
    for (size_t i = 0; isGood && i < waits->openWaits.count; i++) {
        isGood = FindSource(surveyor, waits->openWaits.items[i]);
    }
    if (!isGood || !MakeSources(surveyor)) {
        Clear(base, surveyor);
        return false;
    }
    return true;
}

const EbSurvey *
EbSurveyOf(EbBase *base)
{
    static const EbDerivedKind surveyTable = {sizeof(Surveyor), CatchUp, Clear, NULL};
    for (;;) {
        const Surveyor *surveyor = EbDerived(base, &surveyTable);
        if (surveyor && HasTalliedAll(surveyor)) {
            return &surveyor->survey;
        }
        if (!surveyor ||
            !EbPoll(base->engine, surveyor->endedCount, surveyor->survey.waits->endedWaits.count)) {
            return NULL;
        }
    }
}

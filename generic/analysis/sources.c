#include "analysis/sources.h"

enum { MOST_TIMED_WAITS = 1024 };
enum { FEWEST_CYCLES = 3 }; /* of delays that take turns */

/* A task's creation shows as a suspension, but is a source of its own. */
static uint64_t
KeyOf(const EbWaits *waits, const EbWait *wait)
{
    if (wait->kind == EB_WAIT_SUSPENSION) {
        return EbIsFirstWait(waits, wait);
    }
    return EbHasObject(wait) || wait->kind == EB_WAIT_DELAY ? wait->object : 0;
}

static uint32_t
TagOf(uint32_t context, const EbWait *wait)
{
    return context * (EB_WAIT_KINDS + 1) + (EbHasObject(wait) ? EB_WAIT_KINDS : wait->kind);
}

static EbTime
EndOf(const EbBase *base, const EbWait *wait)
{
    return wait->endRow == EB_NONE ? EbEndFor(base, wait->context) : EbTimeAt(base, wait->endRow);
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

static EbWaitSource
NewSource(EbSurvey *survey, const EbWait *wait, EbDelayLength length)
{
    EbTaskSources *task = &survey->tasks[wait->context];
    const EbWaitSource source = {.first = wait, .next = task->first, .length = length};
    task->first = (uint32_t)survey->sources.count;
    task->delayWays += wait->kind == EB_WAIT_DELAY;
    return source;
}

static inline void
Count(const EbBase *base, EbWaitSource *source, const EbWait *wait)
{
    source->waits++;
    source->wholeWaits += wait->isWhole;
    source->loggedCalls += wait->callRow != EB_NONE;
    source->endedWaits += wait->endRow != EB_NONE;
    if (source->timedWaits < MOST_TIMED_WAITS) {
        source->timedWaits++;
        source->timedTotal += EndOf(base, wait) - EbTimeAt(base, wait->startRow);
    }
}

static bool
GroupWaits(EbSurvey *survey)
{
    const EbBase *base = survey->base;
    for (size_t i = 0; i < survey->waits->all.count; i++) {
        const EbWait *wait = &survey->waits->all.items[i];
        if (!HasSource(base, wait)) {
            survey->sourceOf[i] = EB_NONE;
            continue;
        }
        const uint32_t number = EbNumberPair(
            base->engine, &survey->numbers, KeyOf(survey->waits, wait), TagOf(wait->context, wait));
        if (number >= survey->sources.count) {
            const EbWaitSource source = NewSource(survey, wait, EB_ANY_LENGTH);
            if (number == EB_NONE || !EB_PUSH(base->engine, &survey->sources, source)) {
                return false;
            }
        }
        survey->sourceOf[i] = number;
        Count(base, &survey->sources.items[number], wait);
    }
    return true;
}

/* Where tasks are ranked, one that is not shown to be as urgent as the waiter may be less so. */
static bool
MayBeLessUrgent(const EbWaits *waits, uint32_t task, const EbWait *wait)
{
    const EbUrgency urgency = EbCompareUrgency(waits, task, wait->context, wait->startRow);
    return urgency == EB_LESS_URGENT ||
           (urgency == EB_URGENCY_UNKNOWN && waits->contexts.items[task].relations);
}

static void
CountWakeUp(const EbSurvey *survey, const EbWait *wait)
{
    const uint64_t object = EbMapGet(&survey->numbers.objects, wait->object);
    const uint32_t own = EbMapGet(&survey->numbers.pairs, object << 32 | TagOf(wait->waker, wait));
    if (own != EB_NONE) {
        survey->sources.items[own].wakeUps++;
    }
}

/* Goes through the waits as they end, so that it is known when each waker last slept. */
static bool
LookAtWakers(const EbSurvey *survey)
{
    const EbBase *base = survey->base;
    const EbWaits *waits = survey->waits;
    EbRow *awakeSince = EbAllocateZeroed(base->engine, waits->contexts.count, sizeof(EbRow));
    for (size_t i = 0; awakeSince && i < waits->endedWaits.count; i++) {
        const uint32_t number = waits->endedWaits.items[i];
        const EbWait *wait = &waits->all.items[number];
        const bool isByTask = wait->kind == EB_WAIT_PEND && wait->waker != EB_NONE &&
                              EbContextOf(base, wait->waker)->kind == EB_TASK;
        survey->isLockLike[number] =
            wait->operation == EB_SEND || (isByTask && awakeSince[wait->waker] <= wait->startRow &&
                                           MayBeLessUrgent(waits, wait->waker, wait));
        if (survey->sourceOf[number] != EB_NONE) {
            EbWaitSource *source = &survey->sources.items[survey->sourceOf[number]];
            source->lockLikeWaits += survey->isLockLike[number];
            source->wakesByInterrupt += !isByTask && wait->ending == EB_SERVED;
            if (isByTask && EbHasObject(wait) && wait->callRow == EB_NONE) {
                CountWakeUp(survey, wait);
            }
        }
        if (wait->evidence == EB_NO_EVIDENCE) {
            awakeSince[wait->context] = wait->endRow;
        }
    }
    EbFree(base->engine, awakeSince);
    return awakeSince != NULL;
}

EbDelayLength
EbLengthOfDelay(const EbSurvey *survey, const EbWait *wait)
{
    const EbBase *base = survey->base;
    return wait->endRow != EB_NONE && EndOf(base, wait) - EbTimeAt(base, wait->startRow) <
                                          survey->tasks[wait->context].meanDelay
               ? EB_SHORT
               : EB_LONG;
}

typedef struct Turns {
    uint32_t counts[EB_LONG + 1];
    double lengths[EB_LONG + 1];
    double spacings[EB_LONG + 1]; /* from the end of the delay before */
    uint32_t run;                 /* of short delays, since the last long one */
    uint32_t formerRun;
    uint32_t irregularCycles;
    EbTime lastEnd;
} Turns;

static void
TakeTurn(const EbSurvey *survey, Turns *turns, const EbWait *wait)
{
    const EbDelayLength length = EbLengthOfDelay(survey, wait);
    const EbTime start = EbTimeAt(survey->base, wait->startRow);
    const EbTime end = EbTimeAt(survey->base, wait->endRow);
    turns->counts[length]++;
    turns->lengths[length] += (double)(end - start);
    turns->spacings[length] += (double)(end - (turns->lastEnd < 0 ? start : turns->lastEnd));
    turns->lastEnd = end;
    if (length == EB_SHORT) {
        turns->run++;
        return;
    }
    /* The log may begin in the middle of the first cycle. */
    const uint32_t cycle = turns->counts[EB_LONG];
    turns->irregularCycles +=
        cycle > 1 && (turns->run == 0 || (cycle > 2 && turns->run != turns->formerRun));
    turns->formerRun = turns->run;
    turns->run = 0;
}

/*
 * Whether the same number of clearly shorter delays comes before each long one. A loop that sleeps
 * until its next period, after work of two lengths, has such delays too, but wakes evenly.
 */
static bool
DoDelaysTakeTurns(const EbSurvey *survey, const EbWaitSource *source)
{
    const double clearRatio = 2.2;
    const double unevenRatio = 1.25;
    const uint32_t mostIrregular = source->timedWaits / 10;
    const EbWait *allWaits = survey->waits->all.items;
    Turns turns = {.lastEnd = -1};
    for (uint32_t i = (uint32_t)(source->first - allWaits);
         i != EB_NONE && turns.irregularCycles <= mostIrregular &&
         turns.counts[EB_SHORT] + turns.counts[EB_LONG] < MOST_TIMED_WAITS;
         i = allWaits[i].next) {
        if (allWaits[i].kind == EB_WAIT_DELAY && allWaits[i].isWhole &&
            allWaits[i].endRow != EB_NONE) {
            TakeTurn(survey, &turns, &allWaits[i]);
        }
    }
    const uint32_t shorts = turns.counts[EB_SHORT];
    const uint32_t longs = turns.counts[EB_LONG];
    return longs >= FEWEST_CYCLES && shorts >= FEWEST_CYCLES &&
           turns.irregularCycles <= longs / 5 &&
           turns.lengths[EB_LONG] * shorts >= clearRatio * turns.lengths[EB_SHORT] * longs &&
           turns.spacings[EB_LONG] * shorts >= unevenRatio * turns.spacings[EB_SHORT] * longs;
}

/* The source keeps the long delays, and a new one gets the short. */
static bool
SplitDelays(EbSurvey *survey, uint32_t number)
{
    const EbWait *allWaits = survey->waits->all.items;
    const EbWaitSource whole = survey->sources.items[number];
    const uint32_t added = (uint32_t)survey->sources.count;
    const EbWaitSource shorts = NewSource(survey, whole.first, EB_SHORT);
    if (!EB_PUSH(survey->base->engine, &survey->sources, shorts)) {
        return false;
    }
    survey->sources.items[number] =
        (EbWaitSource){.first = whole.first, .next = whole.next, .length = EB_LONG};
    for (uint32_t i = (uint32_t)(whole.first - allWaits); i != EB_NONE; i = allWaits[i].next) {
        if (survey->sourceOf[i] == number) {
            survey->sourceOf[i] =
                EbLengthOfDelay(survey, &allWaits[i]) == EB_SHORT ? added : number;
            Count(survey->base, &survey->sources.items[survey->sourceOf[i]], &allWaits[i]);
        }
    }
    return true;
}

static bool
LookAtDelays(EbSurvey *survey, uint32_t context)
{
    EbTaskSources *task = &survey->tasks[context];
    double total = 0;
    uint32_t count = 0;
    uint32_t delays = EB_NONE;
    for (uint32_t i = task->first; i != EB_NONE; i = survey->sources.items[i].next) {
        const EbWaitSource *source = &survey->sources.items[i];
        if (source->first->kind == EB_WAIT_DELAY) {
            total += EbTimeIn(source);
            count += source->waits;
            delays = i;
        }
    }
    task->meanDelay = count > 0 ? (EbTime)(total / count) : 0;
    return task->delayWays != 1 || !DoDelaysTakeTurns(survey, &survey->sources.items[delays]) ||
           SplitDelays(survey, delays);
}

static bool
Survey(EbSurvey *survey, const EbBase *base, const EbWaits *waits)
{
    EbEngine *engine = base->engine;
    *survey = (EbSurvey){
        .base = base,
        .waits = waits,
        .tasks = EbAllocate(engine, waits->contexts.count, sizeof *survey->tasks),
        .sourceOf = EbAllocate(engine, waits->all.count, sizeof *survey->sourceOf),
        .isLockLike = EbAllocateZeroed(engine, waits->all.count, sizeof *survey->isLockLike)};
    if (!survey->tasks || !survey->sourceOf || !survey->isLockLike) {
        return false;
    }
    for (size_t i = 0; i < waits->contexts.count; i++) {
        survey->tasks[i] = (EbTaskSources){.first = EB_NONE, .release = EB_NONE};
    }
    if (!GroupWaits(survey) || !LookAtWakers(survey)) {
        return false;
    }
    for (uint32_t i = 0; i < waits->contexts.count; i++) {
        if (!LookAtDelays(survey, i)) {
            return false;
        }
        EbChooseRelease(survey, i);
    }
    return true;
}

static void
Destroy(EbSurvey *survey)
{
    EbEngine *engine = survey->base->engine;
    EbFree(engine, survey->sources.items);
    EbFree(engine, survey->tasks);
    EbFree(engine, survey->sourceOf);
    EbFree(engine, survey->isLockLike);
    EbPairIdsFree(engine, &survey->numbers);
    EbFree(engine, survey);
}

const EbSurvey *
EbSurveyOf(const EbBase *base)
{
    EbWaits *waits = EbWaitsSoFar(base);
    if (!waits->survey) {
        EbSurvey *survey = EbAllocate(base->engine, 1, sizeof *survey);
        if (survey && !Survey(survey, base, waits)) {
            Destroy(survey);
            return NULL;
        }
        waits->survey = survey;
        waits->destroySurvey = Destroy;
    }
    return waits->survey;
}

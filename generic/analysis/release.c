/*
 * Chooses the source that releases a task's jobs: the source that the task waits for most often,
 * leaving out locks and the waits of its start-up.
 */
#include "analysis/sources.h"

/* A source of a later rank is chosen only if the task has no source of an earlier rank. */
typedef enum Rank { ORDINARY, LOCK_LIKE, LAST_RESORT, NEVER } Rank;

/* A proven signal from a less urgent task still wins if it has this many times the waits. */
enum { OVERWHELMING = 4 };

static EbObjectUse
UseOf(const EbSurvey *survey, const EbWaitSource *source)
{
    const EbWait *wait = source->first;
    return EbHasObject(wait)
               ? EbUseOfObject(survey->waits, wait->context, EbObjectOfWait(survey->base, wait))
               : (EbObjectUse){0};
}

static bool
IsUsedAsLock(const EbWaitSource *source, EbObjectUse use)
{
    if (use.isProvenLock || source->first->operation != EB_TAKE) {
        return use.isProvenLock;
    }
    const uint64_t takes = use.takes > 0 ? use.takes : source->waits;
    return 2 * (use.takes > 0 ? use.gives : source->wakeUps) >= takes;
}

uint64_t
EbTakesOf(const EbSurvey *survey, const EbWaitSource *source)
{
    return UseOf(survey, source).takes;
}

static bool
Recurs(const EbSurvey *survey, const EbWaitSource *source)
{
    return source->waits > 1 || EbTakesOf(survey, source) > 1;
}

/* The wait in which the log finds a task, or a task is created, says nothing of its loop. */
static bool
IsOnlyItsBeginning(const EbSurvey *survey, const EbWaitSource *source)
{
    const EbWait *wait = source->first;
    if (wait->kind == EB_WAIT_SUSPENSION) {
        return EbIsFirstWait(survey->waits, wait);
    }
    return wait->kind == EB_WAIT_PEND && !EbHasObject(wait) && source->wholeWaits == 0;
}

/* The log finds the task in its loop, and in that first job it waits as if for a lock. */
static bool
IsInFirstJob(const EbSurvey *survey, const EbWaitSource *source)
{
    const EbWaits *waits = survey->waits;
    const uint32_t firstWait = waits->contexts.items[source->first->context].firstWait;
    return source->first->isWhole && EbIsLockLike(source) &&
           EbIsWakeUpFromUnknown(&waits->all.items[firstWait]);
}

/* Marks the locks, and the sources that the task waits for only before its loop begins. */
static void
SetAside(const EbSurvey *survey, uint32_t first)
{
    EbWaitSource *sources = survey->sources.items;
    EbRow loopRow = EB_NONE; /* the first wait for a source that recurs */
    for (uint32_t i = first; i != EB_NONE; i = sources[i].next) {
        EbWaitSource *source = &sources[i];
        if (EbIsForMutex(survey->base, source->first) ||
            IsUsedAsLock(source, UseOf(survey, source))) {
            source->role = EB_LOCK;
        } else if (IsOnlyItsBeginning(survey, source)) {
            source->role = EB_START_UP;
        } else if (Recurs(survey, source) && source->first->startRow < loopRow) {
            loopRow = source->first->startRow;
        }
    }
    for (uint32_t i = first; loopRow != EB_NONE && i != EB_NONE; i = sources[i].next) {
        /* A timed wait that is under way as the log begins shows as a delay and a pend at once. */
        const bool isAtOnce = !sources[i].first->isWhole && sources[i].first->startRow == loopRow;
        if (sources[i].role == EB_RIVAL && !Recurs(survey, &sources[i]) &&
            !IsInFirstJob(survey, &sources[i]) &&
            (sources[i].first->startRow < loopRow || isAtOnce)) {
            sources[i].role = EB_START_UP;
        }
    }
}

static Rank
RankOf(const EbSurvey *survey, const EbWaitSource *source)
{
    if (source->role == EB_RIVAL) {
        return EbIsLockLike(source) || source->length == EB_SHORT ? LOCK_LIKE : ORDINARY;
    }
    if (source->role == EB_START_UP) {
        return source->endedWaits > 0 ? LAST_RESORT : NEVER;
    }
    /* What a map calls a mutex is a signal, if the task gets it again and again and keeps it. */
    const EbObjectUse use = UseOf(survey, source);
    return !IsUsedAsLock(source, use) && use.gives == 0 && source->endedWaits > 1 ? LOCK_LIKE
                                                                                  : NEVER;
}

/* The ends of the log can leave one more wait for one source than for another of the same loop. */
static uint32_t
BestOfRank(const EbSurvey *survey, uint32_t first, Rank rank)
{
    const EbWaitSource *sources = survey->sources.items;
    uint32_t most = 0;
    for (uint32_t i = first; i != EB_NONE; i = sources[i].next) {
        if (sources[i].waits > most && RankOf(survey, &sources[i]) == rank) {
            most = sources[i].waits;
        }
    }
    const uint32_t enough = most > 2 ? most - 1 : most;
    uint32_t best = EB_NONE;
    for (uint32_t i = first; most > 0 && i != EB_NONE; i = sources[i].next) {
        if (sources[i].waits >= enough && RankOf(survey, &sources[i]) == rank &&
            (best == EB_NONE || EbTimeIn(&sources[i]) >= EbTimeIn(&sources[best]))) {
            best = i;
        }
    }
    return best;
}

static bool
IsProvenSignal(const EbSurvey *survey, const EbWaitSource *source)
{
    return source->first->operation == EB_RECEIVE || UseOf(survey, source).isSignal;
}

bool
EbMayBeForLock(const EbSurvey *survey, const EbWait *wait)
{
    const EbWaitSource *source = EbSourceOfWait(survey, wait);
    if (!source || wait->operation != EB_TAKE || wait->isForSignal || source->role == EB_RELEASE) {
        return false;
    }
    return source->role == EB_LOCK ||
           (!UseOf(survey, source).isSignal && source->wakesByInterrupt == 0);
}

void
EbChooseRelease(const EbSurvey *survey, uint32_t context)
{
    EbTaskSources *task = &survey->tasks[context];
    EbWaitSource *sources = survey->sources.items;
    SetAside(survey, task->first);
    const uint32_t ordinary = BestOfRank(survey, task->first, ORDINARY);
    const uint32_t lockLike = BestOfRank(survey, task->first, LOCK_LIKE);
    task->hasLoop = ordinary != EB_NONE || lockLike != EB_NONE;
    if (ordinary == EB_NONE) {
        task->release =
            lockLike != EB_NONE ? lockLike : BestOfRank(survey, task->first, LAST_RESORT);
    } else {
        const bool isOverwhelmed =
            lockLike != EB_NONE &&
            sources[lockLike].waits / OVERWHELMING > sources[ordinary].waits &&
            IsProvenSignal(survey, &sources[lockLike]);
        task->release = isOverwhelmed ? lockLike : ordinary;
    }
    if (task->release != EB_NONE) {
        sources[task->release].role = EB_RELEASE;
    }
    task->hasRival = false;
    for (uint32_t i = task->first; i != EB_NONE; i = sources[i].next) {
        task->hasRival |= sources[i].role == EB_RIVAL && sources[i].endedWaits > 1 &&
                          RankOf(survey, &sources[i]) == ORDINARY;
    }
}

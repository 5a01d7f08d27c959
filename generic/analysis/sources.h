/*
 * What each task waits for, over the whole log, and which of those sources releases its jobs. A
 * source is an object, a way of sleeping, suspension, or all the waits whose object is not logged.
 * eventbase-analyses(n) gives the rules.
 */
#ifndef EB_SOURCES_H
#define EB_SOURCES_H

#include "util/pairids.h"
#include "waits/waits.h"

typedef enum EbSourceRole {
    EB_RIVAL, /* inside the jobs, unless the choice of the release is wrong */
    EB_RELEASE,
    EB_LOCK,
    EB_START_UP
} EbSourceRole;

/* Long and short delays that take turns are two sources. */
typedef enum EbDelayLength { EB_ANY_LENGTH, EB_SHORT, EB_LONG } EbDelayLength;

typedef struct EbWaitSource {
    const EbWait *first; /* which gives the task, the kind and the object */
    uint32_t next;       /* of the same task, or EB_NONE */
    EbSourceRole role;
    EbDelayLength length;
    uint32_t waits;
    uint32_t wholeWaits;
    uint32_t loggedCalls; /* the waits that a logged take or receive began */
    uint32_t endedWaits;
    uint32_t lockLikeWaits;
    uint32_t wakesByInterrupt; /* not timeouts; an interrupt holds no lock */
    uint32_t wakeUps;          /* of other tasks that waited for the same object, by this task */
    uint32_t timedWaits; /* the first ones, which are enough to tell how long such a wait is */
    EbTime timedTotal;
} EbWaitSource;

typedef struct EbTaskSources {
    uint32_t first; /* or EB_NONE, like the next */
    uint32_t release;
    bool hasLoop;  /* its release is more than the way in which it began */
    bool hasRival; /* that recurs, and does not look like a lock */
    uint32_t delayWays;
    EbTime meanDelay; /* which parts the long delays from the short */
} EbTaskSources;

typedef struct EbSurvey {
    const EbBase *base;
    const EbWaits *waits;
    EB_ARRAY(EbWaitSource) sources;
    EbTaskSources *tasks; /* by context */

    /* These two are by wait. */
    uint32_t *sourceOf; /* EB_NONE for a wait that is certainly inside a job, and for a death */
    bool *isLockLike;   /* a full queue; or ended by a less urgent task that did not sleep in it */

    EbPairIds numbers;
} EbSurvey;

/* The base owns the survey. Its tables of waits must be up to date (EbWaitsOf). */
const EbSurvey *EbSurveyOf(const EbBase *base);

/* NULL for a wait that has none. */
static inline const EbWaitSource *
EbSourceOfWait(const EbSurvey *survey, const EbWait *wait)
{
    const uint32_t number = survey->sourceOf[wait - survey->waits->all.items];
    return number == EB_NONE ? NULL : &survey->sources.items[number];
}

/* NULL for a task that nothing releases. */
static inline const EbWaitSource *
EbReleaseOf(const EbSurvey *survey, uint32_t context)
{
    const uint32_t release = survey->tasks[context].release;
    return release == EB_NONE ? NULL : &survey->sources.items[release];
}

/* An estimate, for a source with many waits. */
static inline double
EbTimeIn(const EbWaitSource *source)
{
    return source->timedWaits > 0 ? (double)source->timedTotal / source->timedWaits * source->waits
                                  : 0;
}

/* A lock's holder and a busy, less urgent producer look alike. */
static inline bool
EbIsLockLike(const EbWaitSource *source)
{
    return source->endedWaits > 0 && source->lockLikeWaits == source->endedWaits;
}

static inline bool
EbIsFirstWait(const EbWaits *waits, const EbWait *wait)
{
    return wait == &waits->all.items[waits->contexts.items[wait->context].firstWait];
}

/* The log shows the wake-up, but not what the task was doing before. */
static inline bool
EbIsWakeUpFromUnknown(const EbWait *wait)
{
    return !wait->isWhole && wait->startRow == wait->endRow;
}

/* A delay that outlasts the log is taken for a long one. */
EbDelayLength EbLengthOfDelay(const EbSurvey *survey, const EbWait *wait);

/* How often the task took the object or received from it, whether or not it had to wait. */
uint64_t EbTakesOf(const EbSurvey *survey, const EbWaitSource *source);

/* Whether the wait is for a semaphore that the log does not show to be a signal or a release. */
bool EbMayBeForLock(const EbSurvey *survey, const EbWait *wait);

/* For sources.c, from release.c: gives each of the task's sources its role. */
void EbChooseRelease(EbSurvey *survey, uint32_t context);

#endif

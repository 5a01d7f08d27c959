/*
 * What each task waits for, over the whole log, and which of those sources releases its jobs. A
 * source is an object, a way of sleeping, suspension, or all the waits whose object is not logged.
 * eventbase-analyses(n) gives the rules.
 */
#ifndef EB_SOURCES_H
#define EB_SOURCES_H

#include "util/pairids.h"
#include "waits/waits.h"

/* A source's first waits are enough to tell how long such a wait is. */
enum { EB_MOST_TIMED_WAITS = 1024 };

typedef enum EbSourceRole {
    EB_RIVAL, /* inside the jobs, unless the choice of the release is wrong */
    EB_RELEASE,
    EB_LOCK,
    EB_START_UP
} EbSourceRole;

/* Long and short delays that take turns are two sources. */
typedef enum EbDelayLength { EB_ANY_LENGTH, EB_SHORT, EB_LONG } EbDelayLength;

typedef struct EbWaitSource {
    const EbWait *first; /* gives the task, the kind and the object; NULL in an unused source */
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
    uint32_t timedWaits;       /* up to EB_MOST_TIMED_WAITS */
    EbTime timedTotal;
} EbWaitSource;

/* What delays.c keeps of a task, so that it need look only at new delays. */
typedef struct EbDelays {
    EB_ARRAY(uint32_t) ended;
    const EbWait *open; /* or NULL */
    bool takeTurns;
    bool isDecided; /* further delays will not change `takeTurns`, unless they change the mean */
    uint32_t shortSource;
    uint32_t longSource;
    size_t splitCount; /* how many of the ended delays are counted in the next two */
    EbWaitSource shorts;
    EbWaitSource longs;
} EbDelays;

typedef struct EbTaskSources {
    uint32_t first;     /* of a list through EbWaitSource.next; or EB_NONE */
    uint32_t release;   /* or EB_NONE */
    bool hasLoop;       /* its release is more than the way in which it began */
    bool hasRival;      /* another source that recurs, and does not look like a lock */
    uint32_t delayWays; /* how many of its sources are delays */
    EbTime meanDelay;   /* which parts the long delays from the short */
    EbRow awakeSince;   /* the end of its latest wait that was not for a lock */
    EbDelays delays;
} EbTaskSources;

typedef struct EbSurvey {
    const EbBase *base;
    const EbWaits *waits;
    EB_ARRAY(EbWaitSource) sources;
    EbTaskSources *tasks; /* by context */

    /* These two are by wait. */
    uint32_t *sourceOf; /* EB_NONE for a wait that is certainly inside a job, and for a death */
    bool *isLockLike;   /* a full queue; or ended by a less urgent task that stayed awake */
} EbSurvey;

/* The base owns the survey. The tables of waits must be up to date (EbWaitsOf). */
const EbSurvey *EbSurveyOf(EbBase *base);

/* NULL for a wait that has no source. */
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

/* A delay that outlasts the log is taken to be long. */
EbDelayLength EbLengthOfDelay(const EbSurvey *survey, const EbWait *wait);

/* How often the task took the object or received from it, whether or not it had to wait. */
uint64_t EbTakesOf(const EbSurvey *survey, const EbWaitSource *source);

/* Whether the wait is for a semaphore that the log does not show to be a signal or a release. */
bool EbMayBeForLock(const EbSurvey *survey, const EbWait *wait);

/* For the survey's own files. */

static inline void
EbCountWait(const EbBase *base, EbWaitSource *source, const EbWait *wait)
{
    source->waits++;
    source->wholeWaits += wait->isWhole;
    source->loggedCalls += wait->callRow != EB_NONE;
    source->endedWaits += wait->endRow != EB_NONE;
    if (source->timedWaits < EB_MOST_TIMED_WAITS) {
        const EbTime end =
            wait->endRow == EB_NONE ? EbEndFor(base, wait->context) : EbTimeAt(base, wait->endRow);
        source->timedWaits++;
        source->timedTotal += end - EbTimeAt(base, wait->startRow);
    }
}

/* delays.c: finds the task's mean delay, and makes two sources of delays that take turns. */
void EbSplitDelays(const EbSurvey *survey, uint32_t context);

/* release.c: gives each of the task's sources its role. */
void EbChooseRelease(const EbSurvey *survey, uint32_t context);

#endif

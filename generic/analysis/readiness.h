/*
 * When a task can have become ready, where the log does not say: from what else ran on its CPU.
 */
#ifndef EB_READINESS_H
#define EB_READINESS_H

#include "waits/waits.h"

/* The wait seems to last until the task runs, as with a sleep in Zephyr before 4.3. */
static inline bool
EbIsWakeUpUnlogged(const EbWait *wait)
{
    return wait->waker == EB_NONE && wait->endRow == wait->resumeRow && wait->endRow != EB_NONE;
}

/* For a wait whose wake-up is not logged. */
EbTime EbEarliestWakeUp(const EbBase *base, const EbWait *wait);

/* For a task that the log first shows as ready at `since`. The search stops at a gap. */
EbTime EbReadySince(const EbBase *base, uint32_t context, EbTime since);

/* A time off the CPU that counts as ready, but may have been a wait that the log does not show. */
typedef struct EbAbsence {
    EbTime start;
    EbTime end; /* where the task runs again, or the log loses sight of it */
} EbAbsence;

/* For one of the context's `unclearLeaves`. */
EbAbsence EbUnclearAbsence(const EbBase *base, uint32_t context, size_t number);

/* The number of the first absence at or after this time, or else the count of absences. */
size_t EbFirstUnclearAbsence(const EbBase *base, uint32_t context, EbTime time);

#endif

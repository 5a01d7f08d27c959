#include "analysis/wakeups.h"

#include "analysis/occupancy.h"

/* Past so many events, the search gives the earliest time that is possible at all. */
enum { LONGEST_LOOK_BACK = 4096 };

/* Whether an interrupt took the CPU from this task, which is still ready when the other resumes. */
static bool
WasPreemptedFor(const EbBase *base, EbRow row, EbRow resumeRow)
{
    const EbRowList *rows = &EbContextOf(base, EbContextAt(base, row))->rows;
    return EbContextOf(base, EbContextAt(base, row + 1))->kind == EB_INTERRUPT &&
           EbStateAt(base, row) == 0 && EbRowListBefore(rows, resumeRow + 1) == row;
}

/* The task was not ready while its CPU was idle, or ran a task that it went on to preempt. */
EbTime
EbEarliestWakeUp(const EbBase *base, const EbWait *wait)
{
    const uint32_t cpu = EbCpuAt(base, wait->resumeRow);
    for (EbRow row = wait->resumeRow; row-- > wait->startRow;) {
        const EbContextKind kind = EbContextOf(base, EbContextAt(base, row))->kind;
        if (wait->resumeRow - row > LONGEST_LOOK_BACK) {
            break;
        }
        if (EbCpuAt(base, row) == cpu &&
            (kind == EB_IDLE || (kind == EB_TASK && WasPreemptedFor(base, row, wait->resumeRow)))) {
            return EbTimeAt(base, row);
        }
    }
    return EbTimeAt(base, wait->startRow);
}

/*
 * The state in which a log finds a task may be stale. A task that it calls ready was not, while its
 * CPU was idle or ran a less urgent task.
 */
EbTime
EbReadySince(const EbBase *base, uint32_t context, EbTime since)
{
    const EbRow first = EbRowAfter(base, since);
    const EbRow run = EbNextRun(base, context, first);
    const EbRow end = run == EB_NONE ? EbBaseCount(base) - 1 : run;
    const int64_t priority = EbPriorityBefore(base, context, end);
    for (EbRow row = end; row-- > first && end - row <= LONGEST_LOOK_BACK;) {
        const uint32_t other = EbContextAt(base, row);
        const EbContext *about = EbContextOf(base, other);
        if (EbCpuAt(base, row) == EbCpuAt(base, end) && EbStateAt(base, row) == EB_RUNNING &&
            about->part == EbPartOfContext(base, context) &&
            (about->kind == EB_IDLE || (about->kind == EB_TASK && priority != EB_NO_PRIORITY &&
                                        EbPriorityBefore(base, other, row + 1) > priority))) {
            return EbTimeAt(base, row);
        }
    }
    return since;
}

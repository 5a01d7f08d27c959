#include "analysis/readiness.h"

#include "analysis/analysis.h"
#include "analysis/occupancy.h"

/* Past so many events, the search gives the earliest time that is possible at all. */
enum { LONGEST_LOOK_BACK = 4096 };

/* Whether an interrupt took the CPU from this task, which is still ready when the other resumes. */
static bool
WasPreemptedFor(const EbBase *base, EbRow row, EbRow resumeRow)
{
    const EbRowList *rows = &EbContextOf(base, EbContextAt(base, row))->rows;
    const EbRow before = EbRowListBefore(rows, row);
    return EbContextOf(base, EbContextAt(base, row + 1))->kind == EB_INTERRUPT &&
           before != EB_NONE && EbStateAt(base, before) & EB_RUNNING && EbStateAt(base, row) == 0 &&
           EbRowListBefore(rows, resumeRow + 1) == row;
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

static bool
IsPlaceholderRunning(const EbBase *base, uint32_t context, EbRow row)
{
    const EbRange contexts = EbPartAt(base, EbPartOfContext(base, context)).contexts;
    for (uint32_t i = contexts.first; EbIsInRange(contexts, i); i++) {
        const EbContext *about = EbContextOf(base, i);
        const EbRow last = about->kind == EB_UNKNOWN ? EbRowListBefore(&about->rows, row) : EB_NONE;
        if (last != EB_NONE && EbStateAt(base, last) & EB_RUNNING) {
            return true;
        }
    }
    return false;
}

/*
 * The state in which a log finds a task may be stale. A task listed as ready was not ready while
 * its CPU was idle or ran a less urgent task, unless it was running unnamed on another CPU.
 */
EbTime
EbReadySince(const EbBase *base, uint32_t context, EbTime since)
{
    const uint32_t part = EbPartOfContext(base, context);
    const EbRow first = EbRowAfter(base, since);
    const EbRow nextRun = EbNextRun(base, context, first);
    const EbTime runTime = EbTimeOrEnd(base, context, nextRun);
    EbTime until = EbKnownEnd(base, context, since, runTime); /* then the CPU's next event */
    const EbRow run = until < runTime ? EB_NONE : nextRun;
    const EbRow end = run == EB_NONE ? EbRowAfter(base, until) : run;
    uint32_t cpu = run == EB_NONE ? EB_NONE : EbCpuAt(base, run);
    for (EbRow row = end; row-- > first && end - row <= LONGEST_LOOK_BACK;) {
        const uint32_t other = EbContextAt(base, row);
        const EbContext *about = EbContextOf(base, other);
        cpu = cpu == EB_NONE && about->part == part ? EbCpuAt(base, row) : cpu;
        if (EbCpuAt(base, row) != cpu) {
            continue;
        }
        if (EbStateAt(base, row) == EB_RUNNING &&
            (about->kind == EB_IDLE ||
             (about->kind == EB_TASK &&
              EbCompareUrgency(EbWaitsSoFar(base), other, context, row + 1) == EB_LESS_URGENT))) {
            return IsPlaceholderRunning(base, context, row) ? since : until;
        }
        until = EbTimeAt(base, row);
    }
    return since;
}

EbAbsence
EbUnclearAbsence(const EbBase *base, uint32_t context, size_t number)
{
    const EbRow row = EbWaitsSoFar(base)->contexts.items[context].unclearLeaves.items[number];
    const EbTime start = EbTimeAt(base, row);
    const EbTime end = EbTimeOrEnd(base, context, EbNextRun(base, context, row + 1));
    return (EbAbsence){start, EbKnownEnd(base, context, start, end)};
}

size_t
EbFirstUnclearAbsence(const EbBase *base, uint32_t context, EbTime time)
{
    const EbContextWaits *waits = &EbWaitsSoFar(base)->contexts.items[context];
    size_t low = 0;
    size_t high = waits->unclearLeaves.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (EbTimeAt(base, waits->unclearLeaves.items[middle]) < time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

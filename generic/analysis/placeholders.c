#include "analysis/placeholders.h"

#include "analysis/occupancy.h"

/* The evidence for which tasks a placeholder may stand for, if no switch names the task. */
typedef struct Clues {
    EbRow lastRow;
    const EbWait *wait;   /* in which the placeholder leaves its CPU; or NULL */
    bool isWaitEnded;     /* as far as the wake-up of some task fits it */
    int64_t leastUrgency; /* of the ready tasks that are enough for all the CPUs */
} Clues;

static bool
IsFoundReady(const EbBase *base, uint32_t task, EbRow lastRow)
{
    const EbContext *about = EbContextOf(base, task);
    const EbRow firstRow =
        EbRowListCount(&about->rows) > 0 ? EbRowListAt(&about->rows, 0) : EB_NONE;
    return about->kind == EB_TASK && firstRow < lastRow && EbIsReady(EbStateAt(base, firstRow));
}

/* The most urgent of the ready tasks have the CPUs. Affinities are not read. */
static int64_t
LeastUrgencyOnCpus(const EbBase *base, const EbPart *part, EbRow lastRow)
{
    int64_t least = INT64_MIN;
    for (uint32_t placed = 0; placed < part->cpus.count && least < INT64_MAX;) {
        int64_t next = INT64_MAX;
        uint32_t count = 0;
        for (uint32_t i = part->contexts.first; EbIsInRange(part->contexts, i); i++) {
            const int64_t priority = EbContextOf(base, i)->priority;
            if (priority > least && priority <= next && IsFoundReady(base, i, lastRow)) {
                count = priority == next ? count + 1 : 1;
                next = priority;
            }
        }
        least = next;
        placed += count;
    }
    return least;
}

/* The pend, if there is one, of the waits that are open just after the row; or NULL. */
static const EbWait *
WaitAt(const EbWaits *waits, uint32_t context, EbRow row)
{
    const EbWait *allWaits = waits->all.items;
    const EbWait *found = NULL;
    for (uint32_t i = waits->contexts.items[context].firstWait;
         i != EB_NONE && allWaits[i].startRow <= row; i = allWaits[i].next) {
        if (allWaits[i].endRow > row && (!found || allWaits[i].kind == EB_WAIT_PEND)) {
            found = &allWaits[i];
        }
    }
    return found;
}

/*
 * VxWorks lists a task that runs on another CPU as ready, and it stays so when its placeholder
 * blocks, until a wake-up. The list may also be stale, and call it pended.
 */
static bool
IsWokenFromWait(const EbBase *base, const Clues *clues, uint32_t task)
{
    const EbWait *wait = clues->wait;
    if (IsFoundReady(base, task, clues->lastRow)) {
        const EbContextWaits *waits = &EbWaitsSoFar(base)->contexts.items[task];
        return waits->unseenWaitEnd > clues->lastRow &&
               (!waits->isUnseenWaitNamed ||
                (wait->kind == EB_WAIT_PEND &&
                 (!EbHasObject(wait) || wait->object == waits->unseenWaitObject)));
    }
    const EbWait *own = WaitAt(EbWaitsSoFar(base), task, clues->lastRow);
    return EbContextOf(base, task)->kind == EB_TASK && own && !own->isWhole && EbHasObject(own) &&
           EbHasObject(wait) && own->object == wait->object;
}

static bool
MayStandFor(const EbBase *base, const Clues *clues, uint32_t task)
{
    const EbRow firstRun = EbNextRun(base, task, 0);
    if (firstRun <= clues->lastRow) {
        return false;
    }
    if (clues->isWaitEnded) {
        return IsWokenFromWait(base, clues, task);
    }
    return IsFoundReady(base, task, clues->lastRow) &&
           EbContextOf(base, task)->priority <= clues->leastUrgency &&
           EbWaitsSoFar(base)->contexts.items[task].unseenWaitEnd == 0 &&
           (!clues->wait || firstRun == EB_NONE);
}

static Clues
CluesTo(const EbBase *base, const EbPart *part, uint32_t placeholder, EbRow lastRow)
{
    Clues clues = {.lastRow = lastRow,
                   .wait = WaitAt(EbWaitsSoFar(base), placeholder, lastRow),
                   .leastUrgency = LeastUrgencyOnCpus(base, part, lastRow)};
    for (uint32_t i = part->contexts.first; clues.wait && EbIsInRange(part->contexts, i); i++) {
        clues.isWaitEnded |= IsWokenFromWait(base, &clues, i);
    }
    return clues;
}

static bool
AddRunsOf(const EbRequest *request, uint32_t placeholder, EbUnnamedTimes *runs)
{
    const EbBase *base = request->base;
    const EbPart part = EbPartAt(base, EbPartOfContext(base, placeholder));
    const EbTime knownEnd = EbKnownEnd(base, placeholder, part.start, EbEndFor(base, placeholder));
    const EbRow lastRow =
        EbRowListBefore(&EbContextOf(base, placeholder)->rows, EbRowAfter(base, knownEnd));
    if (lastRow == EB_NONE) {
        return true;
    }
    const EbFirstTask *first = EbFirstTaskOn(EbWaitsSoFar(base), EbCpuAt(base, lastRow));
    if (first) {
        const EbUnnamedTime run = {placeholder, first->task, part.start, EbTimeAt(base, first->row),
                                   first->row};
        return run.task == EB_NONE || run.end > knownEnd || !EbIsWantedTask(request, run.task) ||
               EB_PUSH(base->engine, runs, run);
    }
    const Clues clues = CluesTo(base, &part, placeholder, lastRow);
    for (uint32_t i = part.contexts.first; EbIsInRange(part.contexts, i); i++) {
        const EbUnnamedTime run = {placeholder, i, part.start, EbTimeAt(base, lastRow), lastRow};
        if (EbIsWantedTask(request, i) && MayStandFor(base, &clues, i) &&
            !EB_PUSH(base->engine, runs, run)) {
            return false;
        }
    }
    return true;
}

bool
EbFindUnnamedRuns(const EbRequest *request, EbUnnamedTimes *runs)
{
    bool isGood = EbWaitsOf(request->base) != NULL;
    for (uint32_t i = 0; isGood && i < EbContextCount(request); i++) {
        isGood = !EbIsPlaceholder(request->base, i) || AddRunsOf(request, i, runs);
    }
    return isGood;
}

EbRow
EbFindUnnamedWaitEnd(const void *clientData, uint32_t task, EbRow startRow)
{
    const EbWaits *waits = clientData;
    const EbRow unseenEnd = waits->contexts.items[task].unseenWaitEnd;
    const EbWait *listed = WaitAt(waits, task, startRow);
    return unseenEnd > startRow ? unseenEnd : listed ? listed->endRow : EB_NONE;
}

/* Of a run's occurrences, only these two can be the longest for any task. */
typedef struct Contenders {
    EbTime endedStart;
    EbTime endedEnd;
    EbRow firstOpenRow; /* or EB_NONE */
} Contenders;

static Contenders
ContendersIn(const EbRequest *request, const EbUnnamed *unnamed, const EbUnnamedTime *run)
{
    const EbBase *base = request->base;
    Contenders best = {.firstOpenRow = EB_NONE};
    for (size_t i = 0; i < unnamed->occurrences.count; i++) {
        const EbUnnamedOccurrence *occurrence = &unnamed->occurrences.items[i];
        const EbTime start = EbTimeAt(base, occurrence->startRow);
        if (occurrence->placeholder != run->placeholder || occurrence->startRow > run->lastRow ||
            !EbPassesTime(&request->window, start)) {
            continue;
        }
        if (occurrence->endRow == EB_NONE) {
            best.firstOpenRow =
                occurrence->startRow < best.firstOpenRow ? occurrence->startRow : best.firstOpenRow;
        } else if (EbTimeAt(base, occurrence->endRow) - start > best.endedEnd - best.endedStart) {
            best.endedStart = start;
            best.endedEnd = EbTimeAt(base, occurrence->endRow);
        }
    }
    return best;
}

static void
NarrowToLongest(const EbBase *base, const EbUnnamed *unnamed, const Contenders *contenders,
                EbUnnamedTime *run)
{
    run->start = contenders->endedStart;
    run->end = contenders->endedEnd;
    if (contenders->firstOpenRow == EB_NONE) {
        return;
    }
    const EbRow endRow = unnamed->findEnd(unnamed->clientData, run->task, contenders->firstOpenRow);
    const EbTime start = EbTimeAt(base, contenders->firstOpenRow);
    const EbTime end =
        EbKnownEnd(base, run->task, start,
                   endRow == EB_NONE ? EbLifeEnd(base, run->task) : EbTimeAt(base, endRow));
    if (end - start > run->end - run->start) {
        run->start = start;
        run->end = end;
    }
}

bool
EbFindLongestUnnamed(const EbRequest *request, const EbUnnamed *unnamed, EbUnnamedTimes *longest)
{
    if (unnamed->occurrences.count > 0 && !EbFindUnnamedRuns(request, longest)) {
        return false;
    }
    Contenders contenders = {0};
    uint32_t placeholder = EB_NONE;
    size_t kept = 0;
    for (size_t i = 0; i < longest->count; i++) {
        EbUnnamedTime run = longest->items[i];
        if (run.placeholder != placeholder) {
            placeholder = run.placeholder;
            contenders = ContendersIn(request, unnamed, &run);
        }
        NarrowToLongest(request->base, unnamed, &contenders, &run);
        longest->items[kept] = run;
        kept += run.end > run.start;
    }
    longest->count = kept;
    return true;
}

const char *
EbBlamePlaceholder(const EbRequest *request, const EbUnnamedTime *time)
{
    return EbTableText(request->table, "what %s begins at %s may be %s's; -from leaves it out",
                       EbContextOf(request->base, time->placeholder)->name,
                       EbTextOfTime(time->start).text,
                       EbContextOf(request->base, time->task)->name);
}

bool
EbBoundUnnamed(const EbRequest *request, const EbUnnamed *unnamed, const char *measure)
{
    EbUnnamedTimes longest = {0};
    const bool isGood =
        !request->table->wantsBounds || EbFindLongestUnnamed(request, unnamed, &longest);
    for (size_t i = 0; isGood && i < longest.count; i++) {
        const EbUnnamedTime *time = &longest.items[i];
        EbBoundUnlistedMeasure(request->table, EbUnsignedValue(time->task), measure, 0,
                               time->end - time->start, time->start,
                               EbBlamePlaceholder(request, time));
    }
    EbFree(request->base->engine, longest.items);
    return isGood;
}

/*
 * blocking: how often and how long each task waits for each object.
 */
#include "analysis/analysis.h"
#include "analysis/mostcommon.h"
#include "analysis/placeholders.h"
#include "analysis/readiness.h"
#include "util/pairids.h"

static const char stillOpen[] = "a wait is still open at the end of the log";
static const char unlogged[] = "the log does not show when a wait ends; log the kernel's wake-ups";

typedef struct Group {
    const EbWait *first;
    uint32_t next; /* of the same context */
    EbTime total;
    EbTime openTotal;
    EbTime certainMax; /* below the maximum, if the longest wait has no logged wake-up */
    EbTime unfinished;
    bool hasRow;
    uint64_t timeouts;
    EbSamples durations;
    EbSamples open; /* the ages of the waits that the end of the log, or a gap, cuts short */
    EbTally wakers;
} Group;

typedef struct Tally {
    const EbRequest *request;
    EbPairIds numbers;
    EB_ARRAY(Group) groups;
} Tally;

static void
PutIdentity(const EbBase *base, const EbWait *wait, EbTable *table)
{
    const bool hasObject = EbHasObject(wait);
    EbPutContext(table, wait->context);
    EbPutObjectOfWait(table, base, wait);
    EbPut(table, EbTextValue(hasObject ? base->types.items[wait->objectType]->objectKind : ""));
}

/* A wait whose wake-up is not logged may have ended well before it seems to, or to be cut short. */
static EbTime
CertainEnd(const EbBase *base, const EbWait *wait, EbTime start, EbTime end)
{
    EbTime earliest = end;
    if (EbIsWakeUpUnlogged(wait)) {
        earliest = EbEarliestWakeUp(base, wait);
    } else if (wait->waker == EB_NONE &&
               EbWaitsSoFar(base)->contexts.items[wait->context].lacksWakeUps &&
               !EbIsForMutex(base, wait)) {
        earliest = EbReadySince(base, wait->context, start);
    }
    return earliest < end ? earliest : end;
}

static bool
Count(Tally *tally, const EbWait *wait, EbTime start)
{
    const EbBase *base = tally->request->base;
    const uint32_t number = EbNumberPair(base->engine, &tally->numbers, wait->object,
                                         wait->context << 1 | EbHasObject(wait));
    Group *group = EB_ITEM(base->engine, &tally->groups, number, (Group){.first = wait});
    if (!group) {
        return false;
    }
    const EbTime end = EbTimeOrEnd(base, wait->context, wait->endRow);
    const EbTime duration = EbKnownEnd(base, wait->context, start, end) - start;
    const bool crossesGap = EbWaitCrossesGap(base, wait);
    group->hasRow |= !crossesGap;
    if (tally->request->table->wantsBounds && duration > group->certainMax) {
        const EbTime certain = CertainEnd(base, wait, start, start + duration) - start;
        group->certainMax = certain > group->certainMax ? certain : group->certainMax;
    }
    if (wait->endRow == EB_NONE || crossesGap) {
        group->unfinished = crossesGap ? group->unfinished : duration;
        group->openTotal += duration;
        return EbSamplesAdd(base->engine, &group->open, (uint64_t)duration, start);
    }
    group->total += duration;
    group->timeouts += wait->ending == EB_TIMED_OUT;
    return EbSamplesAdd(base->engine, &group->durations, (uint64_t)duration, start) &&
           (wait->waker == EB_NONE || EbTallyAdd(base->engine, &group->wakers, wait->waker));
}

static void
PutGroup(const EbBase *base, Group *group, EbTable *table)
{
    const EbSamples *open = &group->open;
    if (!group->hasRow) {
        EbBoundUnlistedMeasure(table, EbUnsignedValue(group->first->context), "duration",
                               group->certainMax, (EbTime)open->max, open->maxAt,
                               group->certainMax < (EbTime)open->max ? unlogged : stillOpen);
        return;
    }
    const EbValue waits = EbUnsignedValue(group->durations.keys.count + open->keys.count);
    const EbValue total = EbTimeValue(group->total + group->openTotal);
    PutIdentity(base, group->first, table);
    EbPutCount(table, group->durations.keys.count);
    EbPutTime(table, group->total);
    EbPutMeasure(table, &group->durations, open, stillOpen);
    EbPutCount(table, group->timeouts);
    EbPutContext(table, EbMostCommon(&group->wakers));
    EbPutTime(table, group->unfinished);
    if (open->keys.count > 0) {
        EbBoundCell(table, "waits", waits, waits, open->maxAt, stillOpen);
        EbBoundCell(table, "total", total, total, open->maxAt, stillOpen);
    }
    const EbTime most =
        (EbTime)(open->max > group->durations.max ? open->max : group->durations.max);
    if (table->wantsBounds && group->certainMax < most) {
        EbBoundCell(table, "durationMax", EbTimeValue(group->certainMax), EbTimeValue(most), -1,
                    unlogged);
        static const char *const others[] = {"total", "durationMean", "durationP50", "durationP99"};
        for (size_t i = 0; i < EB_COUNT_OF(others); i++) {
            EbLowerBound(table, others[i], EbTimeValue(0), unlogged);
        }
    }
}

static void
PutWait(const EbBase *base, const EbWait *wait, EbTime start, EbTable *table)
{
    const EbTime end = EbTimeOrEnd(base, wait->context, wait->endRow);
    if (wait->endRow == EB_NONE || EbWaitCrossesGap(base, wait)) {
        const EbValue subject = EbUnsignedValue(wait->context);
        const EbTime knownEnd = EbKnownEnd(base, wait->context, start, end);
        const EbTime certainEnd =
            table->wantsBounds ? CertainEnd(base, wait, start, knownEnd) : knownEnd;
        EbBoundUnlistedMeasure(table, subject, "duration", certainEnd - start, knownEnd - start,
                               start, certainEnd < knownEnd ? unlogged : stillOpen);
        EbCountOpenRow(table, subject, start, stillOpen);
        return;
    }
    PutIdentity(base, wait, table);
    EbPutTime(table, start);
    EbPutTime(table, end - start);
    EbPutCount(table, wait->ending == EB_TIMED_OUT);
    EbPutContext(table, wait->waker);
    if (table->wantsBounds && EbIsWakeUpUnlogged(wait)) {
        EbBoundCell(table, "duration", EbTimeValue(EbEarliestWakeUp(base, wait) - start),
                    EbTimeValue(end - start), start, unlogged);
    }
}

/* A wait for no known object is most often a sleep, or a system task's endless wait. */
static void
BoundEarlierWait(const EbBase *base, const EbWait *wait, EbTime start, EbTable *table)
{
    if (EbHasObject(wait)) {
        EbBoundUnlistedMeasure(table, EbUnsignedValue(wait->context), "duration", 0,
                               EbTimeOrEnd(base, wait->context, wait->endRow) - start, start,
                               "a longer wait began before the log; -from leaves it out");
    }
}

static bool
PutGroups(Tally *tally, EbTable *table)
{
    const EbRequest *request = tally->request;
    uint32_t *firstGroups = EbForEachContext(request, sizeof *firstGroups);
    if (!firstGroups) {
        return false;
    }
    memset(firstGroups, 0xff, EbContextCount(request) * sizeof *firstGroups);
    for (uint32_t i = (uint32_t)tally->groups.count; i-- > 0;) {
        Group *group = &tally->groups.items[i];
        group->next = firstGroups[group->first->context];
        firstGroups[group->first->context] = i;
    }
    for (size_t i = 0; i < EbContextCount(request); i++) {
        for (uint32_t next = firstGroups[request->order[i]]; next < tally->groups.count;) {
            Group *group = &tally->groups.items[next];
            PutGroup(request->base, group, table);
            next = group->next;
        }
    }
    EbFree(request->base->engine, firstGroups);
    return true;
}

/* Any of the task's unclear absences may be one more wait for no object. */
static void
BoundUnclearAbsences(const Tally *tally, uint32_t context, EbTable *table)
{
    static const char reason[] = "the log does not show whether the task waits or is preempted; "
                                 "log the kernel's waits and wake-ups";
    const EbRequest *request = tally->request;
    uint64_t count = 0;
    EbTime total = 0;
    EbAbsence longest = {0};
    for (size_t i = 0; i < request->waits->contexts.items[context].unclearLeaves.count; i++) {
        const EbAbsence absence = EbUnclearAbsence(request->base, context, i);
        if (EbIsWanted(request, context, absence.start)) {
            count++;
            total += absence.end - absence.start;
            longest =
                absence.end - absence.start >= longest.end - longest.start ? absence : longest;
        }
    }
    if (count == 0) {
        return;
    }
    const EbValue subject = EbUnsignedValue(context);
    EbBoundUnlistedMeasure(table, subject, "duration", 0, longest.end - longest.start,
                           longest.start, reason);
    if (EbIsList(request)) {
        EbBoundUnlisted(table, subject, "rows", EbUnsignedValue(0), EbUnsignedValue(count),
                        longest.start, reason);
        return;
    }
    for (size_t i = 0; i < tally->groups.count; i++) {
        const Group *group = &tally->groups.items[i];
        if (group->first->context == context && !EbHasObject(group->first)) {
            count += group->durations.keys.count + group->open.keys.count;
            total += group->total + group->openTotal;
        }
    }
    EbBoundUnlisted(table, subject, "waits", EbUnsignedValue(0), EbUnsignedValue(count),
                    longest.start, reason);
    EbBoundUnlisted(table, subject, "total", EbTimeValue(0), EbTimeValue(total), longest.start,
                    reason);
}

static bool
Run(EbRequest *request, EbTable *table)
{
    const EbBase *base = request->base;
    Tally tally = {.request = request};
    EbUnnamed unnamed = {.findEnd = EbFindUnnamedWaitEnd, .clientData = request->waits};
    bool isGood = true;
    const EbRange waits = EbWaitsInWindow(request);
    for (uint32_t i = waits.first; isGood && EbIsInRange(waits, i); i++) {
        const EbWait *wait = &request->waits->all.items[i];
        isGood = EbPollAtStep(base->engine, i, request->waits->all.count);
        if (!isGood || wait->kind != EB_WAIT_PEND) {
            continue;
        }
        if (EbContextOf(base, wait->context)->kind != EB_TASK) {
            isGood = EbNoteIfUnnamed(base, &unnamed, wait->context, wait->startRow, EB_NONE);
            continue;
        }
        const EbTime start = EbTimeAt(base, wait->startRow);
        if (!EbIsWanted(request, wait->context, start)) {
            continue;
        }
        if (!wait->isWhole) {
            BoundEarlierWait(base, wait, start, table);
        } else if (!EbIsList(request)) {
            isGood = Count(&tally, wait, start);
        } else {
            PutWait(base, wait, start, table);
        }
    }
    for (uint32_t i = 0; isGood && table->wantsBounds && i < EbContextCount(request); i++) {
        BoundUnclearAbsences(&tally, i, table);
    }
    isGood = isGood && EbBoundUnnamed(request, &unnamed, "duration") && PutGroups(&tally, table);
    EbFree(base->engine, unnamed.occurrences.items);
    for (size_t i = 0; i < tally.groups.count; i++) {
        EbSamplesFree(base->engine, &tally.groups.items[i].durations);
        EbSamplesFree(base->engine, &tally.groups.items[i].open);
        EbMapFree(base->engine, &tally.groups.items[i].wakers.counts);
    }
    EbFree(base->engine, tally.groups.items);
    EbPairIdsFree(base->engine, &tally.numbers);
    return isGood;
}

static const EbAddition addition = {
    .keys = "object kind", .sums = "waits total timeouts", .greatest = "unfinished"};

const EbAnalysis ebBlocking = {
    .name = "blocking",
    .about = "which task waits on which object",
    .needs = EB_NEEDS_TIMER | EB_NEEDS_STATES,
    .traits = EB_USES_WAITS,
    .columns = "context:context object:object kind:text waits:count total:duration duration* "
               "timeouts:count wokenBy:context unfinished:duration",
    .listColumns = "context:context object:object kind:text start:time duration:duration "
                   "timeouts:count wokenBy:context",
    .mainColumns = "context object kind waits total durationP50 durationMax durationMaxAt timeouts "
                   "unfinished wokenBy",
    .measure = "duration",
    .countColumn = "waits",
    .report = {.title = "Blocking",
               .introduction = "Each task's waits on each object. A wait for work is no fault.",
               .rankedBy = "total"},
    .addition = &addition,
    .run = Run,
};

/*
 * Who has each CPU, and what state each thread is in. This follows the same rows as the analysis
 * `cpu`, so that their times are equal. That is also why an interrupt takes the CPU as a thread of
 * its own: Perfetto would charge one of its own kind to the task.
 *
 * The rows of one switch come in no fixed order, so nothing is written until the time moves on.
 */
#include "analysis/occupancy.h"
#include "export/pftrace/switches.h"

/* What the rows have said of a context. */
typedef struct Change {
    bool isScheduled; /* its log has context switches */
    bool isListed;
    bool isMidJob;
    uint32_t cpu;      /* of its latest row */
    uint32_t takenCpu; /* at this time, or EB_NONE; likewise `waker` */
    uint32_t waker;
    uint32_t wakerCpu;
} Change;

typedef struct Schedule {
    EbTrace *trace;
    EbSwitches *switches;
    EbOccupancy *occupancy;
    Change *changes;
    uint32_t *listed; /* the contexts that have changed at this time */
    size_t listedCount;
    size_t nextWait;
    size_t nextEndedWait;
} Schedule;

static bool
IsRunning(const Schedule *schedule, uint32_t context)
{
    return schedule->occupancy->states[context] & EB_RUNNING;
}

/* Perfetto has no state for "unknown", so that gets one which means nothing else here. */
static EbThreadState
StateOf(const Schedule *schedule, uint32_t context)
{
    const uint32_t state = context == EB_NONE ? EB_RUNNING : schedule->occupancy->states[context];
    if (state & EB_RUNNING) {
        return STATE_RUNNABLE;
    }
    if (state & (EB_DEAD | EB_STATE_UNKNOWN)) {
        return state & EB_DEAD ? STATE_DEAD : STATE_NO_LOAD;
    }
    if (EbContextOf(schedule->trace->base, context)->kind != EB_TASK) {
        return STATE_SLEEPING;
    }
    return (state & (EB_SUSPENDED | EB_STOPPED)) ? STATE_STOPPED
           : !(state & EB_WAIT_BITS)             ? STATE_RUNNABLE
           : schedule->changes[context].isMidJob ? STATE_UNINTERRUPTIBLE
                                                 : STATE_SLEEPING;
}

static void
List(Schedule *schedule, uint32_t context)
{
    Change *change = &schedule->changes[context];
    if (change->isScheduled && !change->isListed) {
        change->isListed = true;
        schedule->listed[schedule->listedCount++] = context;
    }
}

/* A context that runs on, although it has lost this CPU, is listed to be given another. */
static void
Give(Schedule *schedule, uint32_t cpu, uint32_t context)
{
    const uint32_t former = schedule->switches->cpus[cpu].context;
    EbSwitchTo(schedule->switches, cpu, context, StateOf(schedule, former));
    if (former != EB_NONE && IsRunning(schedule, former)) {
        List(schedule, former);
    }
}

static void
ShowWakeUp(const Schedule *schedule, uint32_t context)
{
    const Change *change = &schedule->changes[context];
    const EbShownThread *shown = &schedule->switches->threads[context];
    if (change->waker != EB_NONE && shown->tid != 0 && shown->cpu == EB_NONE &&
        shown->state != STATE_RUNNABLE && StateOf(schedule, context) == STATE_RUNNABLE) {
        EbWake(schedule->switches, change->wakerCpu, change->waker, context);
    }
}

static void
ShowArrival(Schedule *schedule, uint32_t context)
{
    const uint32_t cpu = schedule->changes[context].takenCpu;
    const uint32_t formerCpu = schedule->switches->threads[context].cpu;
    if (cpu != EB_NONE && cpu != formerCpu && IsRunning(schedule, context) &&
        schedule->occupancy->occupants[cpu].current == context) {
        if (formerCpu != EB_NONE) {
            Give(schedule, formerCpu, EB_NONE);
        }
        Give(schedule, cpu, context);
    }
}

/* Apart from a wake-up, only a switch can set a thread's state. So it gets a run of no length. */
static void
Restate(const Schedule *schedule, uint32_t context, EbThreadState state)
{
    EbSwitches *switches = schedule->switches;
    const uint32_t cpu = schedule->changes[context].cpu;
    const uint32_t holder = switches->cpus[cpu].context;
    if (switches->threads[context].tid != 0 && switches->threads[context].state != state) {
        EbSwitchTo(switches, cpu, context, STATE_RUNNABLE);
        EbSwitchTo(switches, cpu, holder, state);
    }
}

static void
ShowAbsence(Schedule *schedule, uint32_t context)
{
    const uint32_t cpu = schedule->switches->threads[context].cpu;
    if (IsRunning(schedule, context)) {
        return;
    }
    if (cpu != EB_NONE) {
        Give(schedule, cpu, EB_NONE);
    } else if (EbContextOf(schedule->trace->base, context)->kind == EB_TASK) {
        Restate(schedule, context, StateOf(schedule, context));
    }
}

/*
 * A task that is current on two CPUs as it moves is shown on the new one, and may lose that one
 * first. It then goes to the CPU that stands empty, or in a damaged log to one that does not exist.
 */
static void
ShowStray(Schedule *schedule, uint32_t context)
{
    const EbBase *base = schedule->trace->base;
    const EbSwitches *switches = schedule->switches;
    if (!IsRunning(schedule, context) || switches->threads[context].cpu != EB_NONE) {
        return;
    }
    const uint32_t part = EbPartOfContext(base, context);
    const EbRange own = EbPartAt(base, part).cpus;
    const EbRange last = EbPartAt(base, EbPartCount(base) - 1).cpus;
    uint32_t found = EB_NONE;
    for (uint32_t cpu = own.first; cpu < EB_MAX_CPUS; cpu++) {
        const bool isOwn = EbIsInRange(own, cpu);
        const bool isSpare = cpu >= last.first + last.count && found == EB_NONE;
        if (switches->cpus[cpu].context == EB_NONE && (isOwn || isSpare) &&
            (found == EB_NONE || schedule->occupancy->occupants[cpu].current == context)) {
            found = cpu;
        }
    }
    if (found != EB_NONE) {
        Give(schedule, found, context);
    }
}

/* Writes the changes at the time in hand, all of whose rows are before this one. */
static void
ShowChanges(Schedule *schedule, EbRow row)
{
    schedule->switches->row = row;
    for (size_t i = 0; i < schedule->listedCount; i++) {
        ShowWakeUp(schedule, schedule->listed[i]);
    }
    for (size_t i = 0; i < schedule->listedCount; i++) {
        ShowArrival(schedule, schedule->listed[i]);
    }
    for (size_t i = 0; i < schedule->listedCount; i++) {
        ShowAbsence(schedule, schedule->listed[i]);
    }
    for (size_t i = 0; i < schedule->listedCount; i++) {
        Change *change = &schedule->changes[schedule->listed[i]];
        ShowStray(schedule, schedule->listed[i]);
        change->isListed = false;
        change->takenCpu = change->waker = EB_NONE;
    }
    schedule->listedCount = 0;
}

/* A wake-up on an idle CPU, by an interrupt that is not logged, is the idle loop's in Linux too. */
static uint32_t
WakerOf(const Schedule *schedule, const EbWait *wait, uint32_t cpu)
{
    const uint32_t current = schedule->occupancy->occupants[cpu].current;
    const bool isIdle =
        current != EB_NONE && EbContextOf(schedule->trace->base, current)->kind == EB_IDLE;
    return wait->waker == EB_NONE && isIdle ? current : wait->waker;
}

/* Takes in the waits that start or end before `end`. Those that end before `first` are past. */
static void
ReadWaits(Schedule *schedule, EbRow first, EbRow end)
{
    const EbWaits *waits = schedule->trace->waits;
    for (; schedule->nextWait < waits->all.count; schedule->nextWait++) {
        const EbWait *wait = &waits->all.items[schedule->nextWait];
        if (wait->startRow >= end) {
            break;
        }
        schedule->changes[wait->context].isMidJob = wait->isMidJob;
    }
    for (; schedule->nextEndedWait < waits->endedWaits.count; schedule->nextEndedWait++) {
        const EbWait *wait = &waits->all.items[waits->endedWaits.items[schedule->nextEndedWait]];
        if (wait->endRow >= end) {
            break;
        }
        if (wait->endRow >= first) {
            Change *change = &schedule->changes[wait->context];
            change->wakerCpu = EbCpuAt(schedule->trace->base, wait->endRow);
            change->waker = WakerOf(schedule, wait, change->wakerCpu);
        }
    }
}

static void
ReadRow(Schedule *schedule, size_t i)
{
    EbOccupancy *occupancy = schedule->occupancy;
    const EbRows *rows = &occupancy->rows;
    const EbRow row = rows->first + (EbRow)i;
    const uint32_t context = rows->context[i];
    Change *change = &schedule->changes[context];
    if (rows->time[i] != schedule->switches->time) {
        ShowChanges(schedule, row);
        schedule->switches->time = rows->time[i];
    }
    const bool hasChanged = rows->state[i] != occupancy->states[context];
    const bool takesCpu = EbOccupy(occupancy, i);
    if (hasChanged || takesCpu) {
        change->cpu = rows->cpu[i];
        change->takenCpu = takesCpu ? rows->cpu[i] : change->takenCpu;
        List(schedule, context);
        ReadWaits(schedule, row, row + 1);
    }
}

static void
ReadStart(Schedule *schedule, EbRow first)
{
    const EbTrace *trace = schedule->trace;
    const EbBase *base = trace->base;
    for (uint32_t i = 0; i < base->contexts.all.count; i++) {
        const EbRow last = EbRowListBefore(&EbContextOf(base, i)->rows, first);
        schedule->changes[i] = (Change){.isScheduled = EbLevelFor(base, i) >= EB_LEVEL_SWITCHES &&
                                                       EbEndFor(base, i) >= trace->from,
                                        .takenCpu = EB_NONE,
                                        .waker = EB_NONE};
        if (last != EB_NONE) {
            schedule->changes[i].cpu = EbCpuAt(base, last);
            List(schedule, i);
        }
    }
    for (uint32_t cpu = 0; cpu < EB_MAX_CPUS; cpu++) {
        const uint32_t context = schedule->occupancy->occupants[cpu].current;
        if (context != EB_NONE) {
            schedule->changes[context].takenCpu = cpu;
        }
    }
    ReadWaits(schedule, first, first);
    schedule->switches->time = trace->from;
}

/* Perfetto gives no length to a run without an end. Other states last to the end of the trace. */
static bool
ShowEnd(const Schedule *schedule)
{
    const EbTrace *trace = schedule->trace;
    EbSwitches *switches = schedule->switches;
    bool isGood = true;
    for (uint32_t cpu = 0; cpu < EB_MAX_CPUS; cpu++) {
        if (switches->cpus[cpu].context != EB_NONE) {
            switches->time = EbClampFor(trace->base, switches->cpus[cpu].context, trace->to);
            EbSwitchTo(switches, cpu, EB_NONE, STATE_NO_LOAD);
        }
    }
    for (uint32_t i = 0; isGood && i < trace->base->contexts.all.count; i++) {
        switches->time = EbEndFor(trace->base, i);
        if (switches->time < trace->to) {
            Restate(schedule, i, STATE_NO_LOAD);
            isGood = EbFlushSwitches(switches);
        }
    }
    return isGood && EbFlushSwitches(switches);
}

static bool
Sweep(Schedule *schedule, EbRow first, EbRow end)
{
    ReadStart(schedule, first);
    while (EbSweep(schedule->occupancy, end)) {
        for (size_t i = 0; i < schedule->occupancy->rows.count; i++) {
            ReadRow(schedule, i);
        }
        if (!EbFlushSwitches(schedule->switches)) {
            return false;
        }
    }
    ShowChanges(schedule, end);
    return !schedule->occupancy->isCancelled && ShowEnd(schedule);
}

bool
EbWriteSchedule(EbTrace *trace)
{
    const EbBase *base = trace->base;
    const size_t count = base->contexts.all.count;
    const EbRow first = EbColumnsSeek(&base->columns, trace->from);
    Schedule schedule = {.trace = trace,
                         .switches = EbSwitchesCreate(trace),
                         .occupancy = EbOccupancyAt(base, first),
                         .changes = EbAllocate(base->engine, count, sizeof(Change)),
                         .listed = EbAllocate(base->engine, count, sizeof(uint32_t))};
    const bool isGood = schedule.switches && schedule.occupancy && schedule.changes &&
                        schedule.listed && Sweep(&schedule, first, EbRowAfter(base, trace->to));
    EbSwitchesDestroy(schedule.switches);
    EbOccupancyFree(schedule.occupancy);
    EbFree(base->engine, schedule.changes);
    EbFree(base->engine, schedule.listed);
    return isGood;
}

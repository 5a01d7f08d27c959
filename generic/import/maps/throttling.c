/*
 * Finds where Linux throttled a task, for which it logs no event. The sign is that a CPU goes to a
 * lower class of task, though a task of a higher class is ready there. A migration can look the
 * same, so nothing is concluded until that task, the witness, returns.
 *
 * A deadline task is throttled alone, until a timer refills its budget. Real-time tasks are
 * throttled together: the CPU has a recess, in which it runs only ordinary tasks.
 */
#include "import/linux.h"
#include "import/maps/pass.h"
#include "store/gaps.h"
#include "store/runs.h"

/* A deadline task leaves its CPU this soon after the timer for its budget is started. */
enum { TO_LEAVE_NANOSECONDS = 200000 };

typedef struct Recess {
    EbRow startRow;
    EbRow endRow; /* or EB_NONE */
    uint32_t cpu;
    uint32_t earlier; /* with the same witness, or EB_NONE */
    bool isProven;
} Recess;

typedef struct Task {
    EbRow leaveRow; /* if it is a witness, or a deadline task that left runnable; else EB_NONE */
    bool isDeadline;
    bool hasBeenRealTime;
    bool isPassedOver; /* for a task of a lower class */
    bool isPreempted;
    EbArming refill;
    uint32_t latestRecess;
} Task;

typedef struct Cpu {
    uint32_t witness; /* or EB_NONE; likewise `recess`, which is under way */
    uint32_t recess;
    EbArming arming; /* the first of the timers that have just been started, or since a yield */
    bool isArmedInYield;
} Cpu;

typedef struct EbThrottling {
    Task *tasks;
    EB_ARRAY(Recess) recesses;
    EB_ARRAY(uint32_t) refilling; /* the tasks that have a `refill` */
    Cpu cpus[EB_MAX_CPUS];
} Throttling;

bool
EbBeginThrottling(EbMappedPass *pass)
{
    EbEngine *engine = pass->common.base->engine;
    const uint32_t count = pass->common.contexts.count;
    if (!EbInfoOfPass(pass)->hasLinuxScheduler) {
        return true;
    }
    Throttling *throttling = pass->throttling = EbAllocateZeroed(engine, 1, sizeof *throttling);
    if (!throttling || !(throttling->tasks = EbAllocate(engine, count, sizeof(Task)))) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        throttling->tasks[i] = (Task){.leaveRow = EB_NONE, .refill.row = EB_NONE};
    }
    for (size_t i = 0; i < EB_MAX_CPUS; i++) {
        throttling->cpus[i] = (Cpu){EB_NONE, EB_NONE, {.row = EB_NONE}, false};
    }
    return true;
}

void
EbEndThrottling(const EbMappedPass *pass)
{
    EbEngine *engine = pass->common.base->engine;
    if (pass->throttling) {
        EbFree(engine, pass->throttling->tasks);
        EbFree(engine, pass->throttling->recesses.items);
        EbFree(engine, pass->throttling->refilling.items);
        EbFree(engine, pass->throttling);
    }
}

static Task *
TaskOf(const EbMappedPass *pass, uint32_t context)
{
    return &pass->throttling->tasks[context - pass->common.contexts.first];
}

/* A migration is logged on the CPU that causes it, which may be any. */
static bool
ShowsMigrations(const EbMappedPass *pass)
{
    return EbInfoOfPass(pass)->cpus == 1 ||
           (pass->actions & EB_ACTION(MIGRATE) && !EbLacksCpus(pass));
}

static void
Dismiss(const EbMappedPass *pass, uint32_t context)
{
    Throttling *throttling = pass->throttling;
    Task *task = TaskOf(pass, context);
    Cpu *cpu = &throttling->cpus[EbCpuAt(pass->common.base, task->leaveRow)];
    cpu->witness = cpu->witness == context ? EB_NONE : cpu->witness;
    task->leaveRow = EB_NONE;
    for (size_t i = 0; task->refill.row != EB_NONE; i++) {
        if (throttling->refilling.items[i] == context) {
            throttling->refilling.items[i] =
                throttling->refilling.items[--throttling->refilling.count];
            task->refill.row = EB_NONE;
        }
    }
}

/* A deadline task stays throttled wherever it is moved to. */
void
EbRuleOutThrottling(const EbMappedPass *pass, uint32_t context)
{
    const Task *task = pass->throttling && context != EB_NONE ? TaskOf(pass, context) : NULL;
    if (task && task->leaveRow != EB_NONE &&
        !(task->refill.row != EB_NONE && pass->type->rules.actions & EB_ACTION(MIGRATE))) {
        Dismiss(pass, context);
    }
}

static bool
AddThrottle(const EbMappedPass *pass, uint32_t context, EbTime from, EbTime to)
{
    EbContextWaits *waits = &pass->common.builder->waits->contexts.items[context];
    const size_t count = waits->throttles.count;
    const EbTime earliest = count > 0 ? waits->throttles.items[count - 1].to : 0;
    const EbThrottle throttle = {from > earliest ? from : earliest, to};
    return throttle.from >= to || EbCrossesGap(pass->common.base, context, from, to) ||
           EB_PUSH(pass->common.base->engine, &waits->throttles, throttle);
}

/* The end of a job looks the same as throttling, unless the log shows the calls that yield. */
static bool
EndDeadlineAbsence(const EbMappedPass *pass, uint32_t context, EbTime end)
{
    const EbBase *base = pass->common.base;
    const Task *task = TaskOf(pass, context);
    EbContextWaits *waits = &pass->common.builder->waits->contexts.items[context];
    const bool mayBeYield = !task->isPreempted && !(pass->actions & EB_ACTION(YIELD));
    waits->mayYieldUnseen |= mayBeYield;
    return AddThrottle(pass, context, EbTimeAt(base, task->leaveRow), end) &&
           (!mayBeYield || EB_PUSH(base->engine, &waits->unclearLeaves, task->leaveRow));
}

void
EbNoteArming(const EbMappedPass *pass, const EbArming *arming)
{
    const EbBase *base = pass->common.base;
    if (!pass->throttling) {
        return;
    }
    Cpu *cpu = &pass->throttling->cpus[EbCpuAt(base, arming->row)];
    const bool isInYield = EbPendingCallOf(pass, pass->context)->isYield;
    if (cpu->arming.row == EB_NONE || (isInYield && !cpu->isArmedInYield) ||
        EbTimeAt(base, arming->row) - EbTimeAt(base, cpu->arming.row) > TO_LEAVE_NANOSECONDS) {
        cpu->arming = *arming;
        cpu->isArmedInYield = isInYield;
    }
}

bool
EbNoteExpiry(const EbMappedPass *pass, const EbExpiry *expiry)
{
    const Throttling *throttling = pass->throttling;
    for (size_t i = 0; throttling && i < throttling->refilling.count; i++) {
        const uint32_t context = throttling->refilling.items[i];
        const EbArming *refill = &TaskOf(pass, context)->refill;
        if (EbIsExpiryOf(expiry, refill)) {
            const uint32_t yield = pass->common.builder->waitStates[context].open[EB_WAIT_DELAY];
            const bool isGood =
                yield != EB_NONE
                    ? EbReportTimer(pass, yield, refill, expiry)
                    : EndDeadlineAbsence(pass, context, EbTimeAt(pass->common.base, expiry->row));
            Dismiss(pass, context);
            return isGood;
        }
    }
    return true;
}

/* The task has stayed ready on its CPU until this time. */
static bool
BearWitness(const EbMappedPass *pass, uint32_t context, EbTime end)
{
    const Task *task = TaskOf(pass, context);
    Recess *recesses = pass->throttling->recesses.items;
    if (task->isDeadline) {
        return !task->isPassedOver || EndDeadlineAbsence(pass, context, end);
    }
    for (uint32_t i = task->latestRecess; i != EB_NONE; i = recesses[i].earlier) {
        recesses[i].isProven = true;
    }
    return true;
}

static bool
Return(const EbMappedPass *pass, const EbLinuxSwitch *change)
{
    const EbBase *base = pass->common.base;
    const Task *task = TaskOf(pass, change->next);
    const bool isAsItLeft = EbCpuAt(base, task->leaveRow) == change->cpu &&
                            (task->isDeadline ? change->nextPriority == EB_LINUX_DEADLINE_PRIORITY
                                              : EbIsLinuxRealTime(change->nextPriority));
    const bool isGood = !isAsItLeft || BearWitness(pass, change->next, EbTimeAt(base, change->row));
    Dismiss(pass, change->next);
    return isGood;
}

/* The migration thread outranks deadline tasks too, though its priority is logged as 0. */
static bool
LeaveAsDeadline(const EbMappedPass *pass, const EbLinuxSwitch *change, bool isReady)
{
    const EbBase *base = pass->common.base;
    const EbArming *arming = &pass->throttling->cpus[change->cpu].arming;
    Task *task = TaskOf(pass, change->previous);
    task->leaveRow = change->row;
    task->isDeadline = true;
    task->isPassedOver = isReady && (change->next == EB_NONE || change->nextPriority > 0);
    task->isPreempted = change->isPreemption;
    if (arming->row == EB_NONE ||
        EbTimeAt(base, change->row) - EbTimeAt(base, arming->row) > TO_LEAVE_NANOSECONDS) {
        return true;
    }
    task->refill = *arming;
    return EB_PUSH(base->engine, &pass->throttling->refilling, change->previous);
}

static bool
Leave(const EbMappedPass *pass, const EbLinuxSwitch *change, bool isToOrdinary)
{
    const uint32_t state = pass->common.builder->waitStates[change->previous].state;
    const bool isReady = state != EB_NONE && EbIsReady(state);
    const bool isYield = EbPendingCallOf(pass, change->previous)->isYield;
    Task *task = TaskOf(pass, change->previous);
    Cpu *cpu = &pass->throttling->cpus[change->cpu];
    if (task->leaveRow != EB_NONE) {
        Dismiss(pass, change->previous);
    }
    if (change->previousPriority == EB_LINUX_DEADLINE_PRIORITY) {
        return !(isReady || (isYield && state & EB_DELAYED)) ||
               LeaveAsDeadline(pass, change, isReady);
    }
    task->hasBeenRealTime = true;
    if (isReady && !isYield &&
        (isToOrdinary || (cpu->witness == EB_NONE && ShowsMigrations(pass)))) {
        task->leaveRow = change->row;
        task->isDeadline = false;
        task->latestRecess = EB_NONE;
        cpu->witness = change->previous;
    }
    return true;
}

bool
EbFollowThrottling(const EbMappedPass *pass, const EbLinuxSwitch *change)
{
    Throttling *throttling = pass->throttling;
    Cpu *cpu = &throttling->cpus[change->cpu];
    const bool isToOrdinary =
        change->next == EB_NONE || change->nextPriority >= EB_LINUX_FIRST_ORDINARY_PRIORITY;
    const bool wasUrgent = change->previous != EB_NONE &&
                           change->previousPriority >= EB_LINUX_DEADLINE_PRIORITY &&
                           change->previousPriority < EB_LINUX_FIRST_ORDINARY_PRIORITY;
    if (wasUrgent && !Leave(pass, change, isToOrdinary)) {
        return false;
    }
    cpu->arming.row = EB_NONE;
    if (cpu->recess != EB_NONE && !isToOrdinary) {
        throttling->recesses.items[cpu->recess].endRow = change->row;
        cpu->recess = EB_NONE;
    }
    if (change->next != EB_NONE && TaskOf(pass, change->next)->leaveRow != EB_NONE &&
        !Return(pass, change)) {
        return false;
    }
    if (!isToOrdinary || cpu->witness == EB_NONE || cpu->recess != EB_NONE) {
        return true;
    }
    Task *witness = TaskOf(pass, cpu->witness);
    const Recess recess = {change->row, EB_NONE, change->cpu, witness->latestRecess, false};
    cpu->recess = witness->latestRecess = (uint32_t)throttling->recesses.count;
    return EB_PUSH(pass->common.base->engine, &throttling->recesses, recess);
}

/* A recess holds back each real-time task that is ready at its end, and next runs on its CPU. */
static bool
ShareRecess(const EbMappedPass *pass, const Recess *recess, uint32_t context)
{
    const EbBase *base = pass->common.base;
    const EbWaits *waits = pass->common.builder->waits;
    const EbRowList *rows = &EbContextOf(base, context)->rows;
    const EbRow end = recess->endRow == EB_NONE ? waits->rowCount : recess->endRow;
    EbRow since = EB_NONE;
    for (size_t place = EbRowListSeek(rows, end);
         place-- > 0 && EbIsReady(EbStateAt(base, EbRowListAt(rows, place)));) {
        since = EbRowListAt(rows, place);
    }
    if (since == EB_NONE ||
        !EbIsLinuxRealTime(EbPriorityIn(&waits->contexts.items[context], end))) {
        return true;
    }
    const EbRow next = EbNextRun(base, context, end);
    const EbRow run = next != EB_NONE ? next : EbLastRun(base, context, end);
    return run == EB_NONE || EbCpuAt(base, run) != recess->cpu ||
           AddThrottle(pass, context,
                       EbTimeAt(base, since > recess->startRow ? since : recess->startRow),
                       recess->endRow == EB_NONE ? EbEndFor(base, context) : EbTimeAt(base, end));
}

/* A task that sleeps more often than it is throttled has its jobs ended by those sleeps. */
static void
RuleOutYields(const EbWaits *waits, EbContextWaits *task)
{
    size_t count = 0;
    for (uint32_t i = task->firstWait; i != EB_NONE; i = waits->all.items[i].next) {
        count += waits->all.items[i].kind != EB_WAIT_SUSPENSION && !waits->all.items[i].isMidJob;
    }
    if (count > task->unclearLeaves.count) {
        task->unclearLeaves.count = 0;
        task->mayYieldUnseen = false;
    }
}

bool
EbListThrottles(const EbMappedPass *pass)
{
    const Throttling *throttling = pass->throttling;
    const EbWaits *waits = pass->common.builder->waits;
    const EbRange contexts = pass->common.contexts;
    if (!throttling || pass->common.builder->isPartial) {
        return true;
    }
    bool isGood = true;
    for (uint32_t i = contexts.first; isGood && EbIsInRange(contexts, i); i++) {
        if (TaskOf(pass, i)->leaveRow != EB_NONE && ShowsMigrations(pass)) {
            isGood = BearWitness(pass, i, EbEndFor(pass->common.base, i));
        }
        if (waits->contexts.items[i].mayYieldUnseen) {
            RuleOutYields(waits, &waits->contexts.items[i]);
        }
    }
    for (uint32_t i = contexts.first; EbIsInRange(contexts, i); i++) {
        const bool mayBeRealTime = TaskOf(pass, i)->hasBeenRealTime ||
                                   EbIsLinuxRealTime(waits->contexts.items[i].firstPriority);
        for (size_t j = 0; isGood && mayBeRealTime && j < throttling->recesses.count; j++) {
            const Recess *recess = &throttling->recesses.items[j];
            isGood = !recess->isProven || ShareRecess(pass, recess, i);
        }
    }
    return isGood;
}

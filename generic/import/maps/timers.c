/*
 * Finds the waits that a task's own timer ends, and when each was due. A timer is a task's own if
 * the task started it, and is woken while the timer's function runs. That needs neither the
 * function's name nor the task's calls.
 *
 * A timer has a clock of its own. Its expiry logs that clock's reading, and so how late it is.
 */
#include "import/linux.h"
#include "import/maps/pass.h"
#include "store/gaps.h"

enum {
    SAME_CLOCK_NANOSECONDS = 10000, /* an expiry is logged this soon after its clock is read */
    TO_BLOCK_NANOSECONDS = 100000,  /* a task blocks this soon after it starts its timer */
    TO_STOP_NANOSECONDS = 1000000   /* the CPUs of a trace stop within this time of each other */
};

static const EbArming noArming = {.row = EB_NONE};

typedef struct Timer {
    EbArming arming;
    uint32_t owner; /* the task that started it; EB_NONE once it has woken that task */
} Timer;

typedef struct Task {
    EbArming sleep;    /* what seems to be for its next wait, or its present one */
    uint32_t wait;     /* that followed, or EB_NONE */
    bool isServer;     /* it runs the softirqs, and so the timers that are not hard */
    bool hasBeenWoken; /* by a timer, whose start is the next */
    EbArming lastWaker;
    bool isRacing; /* that timer woke it from another CPU, and it may yet block */
    EbExpiry racer;
} Task;

typedef struct Cpu {
    EbExpiry expiry; /* the latest */
    bool hasExpiry;  /* since the latest switch */
    bool isExpiring;
    uint32_t task; /* these two are EB_NONE until one has run */
    uint32_t server;
    EbExpiry served;   /* the server's latest, whose function may be preempted or interrupted */
    uint32_t servedIn; /* the server, or its softirq */
    bool isServing;
} Cpu;

typedef struct EbTimers {
    EbMap byKey;
    EB_ARRAY(Timer) all;
    Task *tasks;
    bool hasClock;
    int64_t clockLead; /* of the monotonic clock over the log's time */
    Cpu cpus[EB_MAX_CPUS];
} Timers;

bool
EbBeginTimers(EbMappedPass *pass)
{
    const EbBase *base = pass->common.base;
    const EbRange contexts = pass->common.contexts;
    if (!(pass->actions & (EB_ACTION(ARM) | EB_ACTION(EXPIRE) | EB_ACTION(EXPIRED)))) {
        return true;
    }
    Timers *timers = pass->timers = EbAllocateZeroed(base->engine, 1, sizeof *timers);
    if (!timers || !(timers->tasks = EbAllocate(base->engine, contexts.count, sizeof(Task)))) {
        return false;
    }
    for (uint32_t i = 0; i < contexts.count; i++) {
        const char *name = EbContextOf(base, contexts.first + i)->name;
        timers->tasks[i] = (Task){noArming, EB_NONE, .isServer = EbIsLinuxSoftirqThread(name)};
    }
    for (size_t i = 0; i < EB_MAX_CPUS; i++) {
        timers->cpus[i].task = timers->cpus[i].server = EB_NONE;
    }
    return true;
}

void
EbEndTimers(const EbMappedPass *pass)
{
    EbEngine *engine = pass->common.base->engine;
    if (pass->timers) {
        EbMapFree(engine, &pass->timers->byKey);
        EbFree(engine, pass->timers->all.items);
        EbFree(engine, pass->timers->tasks);
        EbFree(engine, pass->timers);
    }
}

static Task *
TaskOf(const EbMappedPass *pass, uint32_t context)
{
    return &pass->timers->tasks[context - pass->common.contexts.first];
}

static Cpu *
CpuAt(const EbMappedPass *pass, EbRow row)
{
    return &pass->timers->cpus[EbCpuAt(pass->common.base, row)];
}

/* A log's numbers may be anything, so this wraps. */
static int64_t
Difference(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a - (uint64_t)b);
}

/* Where the timers' addresses are hidden, a task is taken to have one timer for each function. */
static uint64_t
KeyOf(uint64_t timer, uint64_t function, uint32_t task)
{
    return timer != 0 ? timer : function ^ (uint64_t)task << 40;
}

static uint64_t
FunctionOf(const EbMappedPass *pass, const EbRule *rule, const EbSlot *slots)
{
    if (!EbRuleHas(rule, EB_KEY_FUNCTION)) {
        return 0;
    }
    const EbOperand *operand = &rule->operands[EB_KEY_FUNCTION];
    const EbSlot *slot = &slots[operand->slot];
    const bool isText =
        pass->type->type.parameters[operand->parameter].encoding.kind == EB_VALUE_TEXT;
    return isText && slot->count > 0 ? EbHashBytes(slot->text, (size_t)slot->count) : slot->value;
}

static bool
Arm(const EbMappedPass *pass, EbRow row, const EbRule *rule, const EbSlot *slots)
{
    EbEngine *engine = pass->common.base->engine;
    Timers *timers = pass->timers;
    const EbRuleKey latest = EbRuleHas(rule, EB_KEY_LATEST) ? EB_KEY_LATEST : EB_KEY_EXPIRES;
    const EbArming arming = {EbRuleNumber(rule, EB_KEY_TIMER, slots), FunctionOf(pass, rule, slots),
                             (int64_t)EbRuleNumber(rule, EB_KEY_EXPIRES, slots),
                             (int64_t)EbRuleNumber(rule, latest, slots), row};

    /* A periodic timer is started again as it expires, whatever task it has interrupted. */
    Cpu *cpu = CpuAt(pass, row);
    const bool isRestart = cpu->hasExpiry && EbIsSameTimer(&cpu->expiry, &arming);
    const bool isOwn = !isRestart && EbIsTaskOfPass(pass, pass->context) &&
                       !(pass->type->rules.actions & EB_ACTION(INTERRUPTED));
    cpu->hasExpiry &= !isRestart;
    if (!isRestart) {
        EbNoteArming(pass, &arming);
    }
    const uint32_t owner = isOwn ? pass->context : EB_NONE;
    if (isOwn) {
        Task *task = TaskOf(pass, owner);
        const bool isFirstInSleep = EbPendingCallOf(pass, owner)->sleepCall != 0 &&
                                    (task->sleep.row == EB_NONE || task->wait != EB_NONE);
        if (isFirstInSleep || (task->hasBeenWoken && task->lastWaker.function == arming.function)) {
            task->sleep = arming;
            task->wait = EB_NONE;
            task->isRacing = false;
        }
    }
    const uint64_t key = KeyOf(arming.timer, arming.function, owner);
    const uint32_t known = EbMapGet(&timers->byKey, key);
    if (known != EB_NONE) {
        timers->all.items[known] = (Timer){arming, owner};
        return true;
    }
    return !isOwn || (EbMapPut(engine, &timers->byKey, key, (uint32_t)timers->all.count) &&
                      EB_PUSH(engine, &timers->all, ((Timer){arming, owner})));
}

/* The kernel reads the clock once for all the timers that it then expires. */
static EbTime
TimeOfReading(const EbMappedPass *pass, const Cpu *cpu, int64_t now, EbRow row)
{
    const EbBase *base = pass->common.base;
    if (cpu->expiry.row > 0 && cpu->expiry.now == now) {
        return cpu->expiry.readAt;
    }
    const EbTime time = EbTimeAt(base, row);
    const EbTime bySameClock = Difference(now, base->info.origin);
    return !EbIsMerged(base) && bySameClock >= 0 && bySameClock >= time - SAME_CLOCK_NANOSECONDS &&
                   bySameClock <= time
               ? bySameClock
               : time;
}

static bool
Expire(const EbMappedPass *pass, EbRow row, const EbRule *rule, const EbSlot *slots)
{
    Timers *timers = pass->timers;
    Cpu *cpu = CpuAt(pass, row);
    const int64_t now = (int64_t)EbRuleNumber(rule, EB_KEY_NOW, slots);
    const bool isServed =
        cpu->task == cpu->server && !(pass->type->rules.actions & EB_ACTION(INTERRUPTED));
    cpu->expiry = (EbExpiry){EbRuleNumber(rule, EB_KEY_TIMER, slots),
                             FunctionOf(pass, rule, slots),
                             now,
                             TimeOfReading(pass, cpu, now, row),
                             row,
                             isServed ? cpu->server : EB_NONE};
    cpu->hasExpiry = cpu->isExpiring = true;
    const bool isNested =
        cpu->isServing && pass->context != cpu->servedIn && pass->context != cpu->server;
    if (cpu->expiry.server != EB_NONE && !isNested) {
        cpu->served = cpu->expiry;
        cpu->servedIn = pass->context;
        cpu->isServing = pass->actions & EB_ACTION(EXPIRED);
    }

    /* Of the kernel's clocks, the monotonic one reads least. */
    const int64_t lead = Difference(now, cpu->expiry.readAt);
    if (!timers->hasClock || Difference(lead, timers->clockLead) < EB_SECOND) {
        timers->hasClock = true;
        timers->clockLead = lead;
    }
    return EbNoteExpiry(pass, &cpu->expiry);
}

bool
EbFollowTimerRule(const EbMappedPass *pass, EbRow row, const EbRule *rule)
{
    if (rule->action == EB_DO_EXPIRED) {
        Cpu *cpu = CpuAt(pass, row);
        const bool isNested = cpu->isExpiring && cpu->expiry.row != cpu->served.row;
        cpu->isServing &= isNested;
        cpu->isExpiring = false;
        return true;
    }
    const EbSlot *slots = EbSlotsOf(pass->type, pass->locator);
    return rule->action == EB_DO_ARM ? Arm(pass, row, rule, slots) : Expire(pass, row, rule, slots);
}

void
EbNoteSwitchForTimers(const EbMappedPass *pass, const EbLinuxSwitch *change)
{
    Cpu *cpu = &pass->timers->cpus[change->cpu];
    cpu->hasExpiry = cpu->isExpiring = false;
    cpu->task = change->next;
    if (change->next != EB_NONE && TaskOf(pass, change->next)->isServer) {
        cpu->server = change->next;
    }
}

/* A time by the timer's clock as a time of the log, no later than the expiry. */
static EbTime
TimeInLog(const EbExpiry *expiry, int64_t time)
{
    const uint64_t lateness = expiry->now > time ? (uint64_t)expiry->now - (uint64_t)time : 0;
    return lateness < (uint64_t)expiry->readAt ? expiry->readAt - (EbTime)lateness : 0;
}

/*
 * A task that has overrun asks for a time that is past. But a time that is no later than the last
 * that it asked for, or is before the log first shows the task, says nothing of its work.
 */
static EbTime
DueTime(const EbMappedPass *pass, uint32_t context, const EbArming *arming, const EbExpiry *expiry)
{
    const EbBase *base = pass->common.base;
    const Task *task = TaskOf(pass, context);
    const EbTime due = TimeInLog(expiry, arming->expires);
    const EbTime armed = EbTimeAt(base, arming->row);
    const EbTime firstSeen = EbTimeAt(base, EbRowListAt(&EbContextOf(base, context)->rows, 0));
    const bool isStale = task->hasBeenWoken && task->lastWaker.row != arming->row
                             ? arming->expires <= task->lastWaker.expires
                             : due <= firstSeen;
    return isStale && due < armed ? armed : due > firstSeen ? due : firstSeen;
}

static bool
KeepTimer(const EbMappedPass *pass, uint32_t number, EbWaitTimer timer)
{
    EbEngine *engine = pass->common.base->engine;
    EbWaits *waits = pass->common.builder->waits;
    waits->all.items[number].hasTimer = true;
    return EbMapPut(engine, &waits->timerByWait, number, (uint32_t)waits->timers.count) &&
           EB_PUSH(engine, &waits->timers, timer);
}

bool
EbReportTimer(const EbMappedPass *pass, uint32_t wait, const EbArming *arming,
              const EbExpiry *expiry)
{
    const EbBase *base = pass->common.base;
    const uint32_t context = pass->common.builder->waits->all.items[wait].context;
    return KeepTimer(pass, wait,
                     (EbWaitTimer){DueTime(pass, context, arming, expiry),
                                   TimeInLog(expiry, arming->latest), EbTimeAt(base, expiry->row),
                                   EbCpuAt(base, expiry->row), expiry->server});
}

static uint32_t
OpenWaitOf(const EbMappedPass *pass, uint32_t task)
{
    const uint32_t *open = pass->common.builder->waitStates[task].open;
    return open[EB_WAIT_DELAY] != EB_NONE ? open[EB_WAIT_DELAY] : open[EB_WAIT_PEND];
}

/* The timer has fired before the task could block. */
static bool
SkipSleep(const EbMappedPass *pass, uint32_t context, const EbArming *arming,
          const EbExpiry *expiry)
{
    const EbBase *base = pass->common.base;
    const EbWaitsBuilder *builder = pass->common.builder;
    const uint32_t lastWait = builder->waitStates[context].lastWait;
    EbContextWaits *waits = &builder->waits->contexts.items[context];
    const size_t count = waits->skippedSleeps.count;
    if ((lastWait != EB_NONE && builder->waits->all.items[lastWait].startRow > arming->row) ||
        (count > 0 && waits->skippedSleeps.items[count - 1].row > arming->row)) {
        return true;
    }
    Task *task = TaskOf(pass, context);
    task->isRacing = EbCpuAt(base, expiry->row) != EbCpuAt(base, arming->row);
    task->racer = *expiry;
    const EbSkippedSleep sleep = {arming->row, EbPendingCallOf(pass, context)->sleepCall,
                                  DueTime(pass, context, arming, expiry)};
    return EB_PUSH(base->engine, &waits->skippedSleeps, sleep);
}

/* The timer in whose function the present event happens, or NULL. */
static const EbExpiry *
RunningTimer(const Cpu *cpu)
{
    if (cpu->isExpiring) {
        return &cpu->expiry;
    }
    return cpu->isServing && cpu->task == cpu->served.server ? &cpu->served : NULL;
}

bool
EbMatchWakeUp(const EbMappedPass *pass, EbRow row, uint32_t context)
{
    Cpu *cpu = CpuAt(pass, row);
    const EbExpiry *expiry = RunningTimer(cpu);
    const uint32_t number =
        expiry ? EbMapGet(&pass->timers->byKey, KeyOf(expiry->timer, expiry->function, context))
               : EB_NONE;
    Timer *timer = number == EB_NONE ? NULL : &pass->timers->all.items[number];
    if (!timer || timer->owner != context || !EbIsExpiryOf(expiry, &timer->arming) ||
        EbFindGap(pass->common.base, EbTimeAt(pass->common.base, timer->arming.row),
                  EbTimeAt(pass->common.base, row), EbCpuAt(pass->common.base, row))) {
        return true;
    }
    const uint32_t wait = OpenWaitOf(pass, context);
    const bool isGood = wait == EB_NONE ? SkipSleep(pass, context, &timer->arming, expiry)
                                        : EbReportTimer(pass, wait, &timer->arming, expiry);
    Task *task = TaskOf(pass, context);
    task->hasBeenWoken = true;
    task->lastWaker = timer->arming;
    task->sleep = noArming;
    timer->owner = EB_NONE;

    /* What looks like a restart is now a sleep: this task's or, with no addresses, any task's. */
    cpu->hasExpiry &= cpu->task != context && expiry->timer != 0;
    return isGood;
}

bool
EbMatchWait(const EbMappedPass *pass, uint32_t context)
{
    const EbBase *base = pass->common.base;
    EbWaits *waits = pass->common.builder->waits;
    Task *task = TaskOf(pass, context);
    const uint32_t number = OpenWaitOf(pass, context);
    const EbWait *wait = &waits->all.items[number];
    const EbTime longAgo = EbTimeAt(base, wait->startRow) - TO_BLOCK_NANOSECONDS;
    if (task->sleep.row != EB_NONE &&
        (task->wait != EB_NONE ||
         (wait->kind == EB_WAIT_PEND && EbTimeAt(base, task->sleep.row) < longAgo))) {
        task->sleep = noArming;
    }
    task->wait = number;
    const bool hasLostRace = task->isRacing && EbTimeAt(base, task->racer.row) >= longAgo;
    task->isRacing = false;
    waits->contexts.items[context].skippedSleeps.count -= hasLostRace;
    return !hasLostRace || EbReportTimer(pass, number, &task->lastWaker, &task->racer);
}

void
EbForgetSleep(const EbMappedPass *pass, uint32_t task)
{
    TaskOf(pass, task)->sleep = noArming;
    TaskOf(pass, task)->isRacing = false;
}

/* Only an expiry shows a timer's clock, so a timer that has not expired is taken for monotonic. */
bool
EbFindOverdueWaits(const EbMappedPass *pass)
{
    const EbBase *base = pass->common.base;
    const Timers *timers = pass->timers;
    const EbRange contexts = pass->common.contexts;
    EbWaits *waits = pass->common.builder->waits;
    const bool showsAll = timers && timers->hasClock && !pass->common.builder->isPartial;
    for (uint32_t i = contexts.first; showsAll && EbIsInRange(contexts, i); i++) {
        const Task *task = TaskOf(pass, i);
        if (task->sleep.row == EB_NONE || task->wait == EB_NONE ||
            task->wait != OpenWaitOf(pass, i) ||
            EbFindGap(base, EbTimeAt(base, task->sleep.row), EbEndFor(base, i), EB_NONE)) {
            continue;
        }
        const uint32_t cpu = EbCpuAt(base, task->sleep.row);
        const EbWaitTimer timer = {Difference(task->sleep.expires, timers->clockLead),
                                   Difference(task->sleep.latest, timers->clockLead), INT64_MAX,
                                   cpu, timers->cpus[cpu].server};
        if (timer.due < 0 || timer.due > timer.latest ||
            timer.latest >= EbEndFor(base, i) - TO_STOP_NANOSECONDS ||
            waits->all.items[task->wait].hasTimer) {
            continue;
        }
        if (EbLacksCpus(pass)) {
            waits->contexts.items[i].unseenDue = timer.due;
        } else if (!KeepTimer(pass, task->wait, timer)) {
            return false;
        }
    }
    return true;
}

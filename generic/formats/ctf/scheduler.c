#include "formats/ctf/turn.h"
#include "store/caveats.h"

/* Linux logs a switch as it starts, and for a moment after that events are still the old task's. */
enum { SWITCH_NANOSECONDS = 50000 };

static inline uint32_t
StateOf(const EbCtfActivity *activity)
{
    return activity->isCurrent && !(activity->waits & EB_DEAD)
               ? activity->waits | EB_RUNNING | (activity->isInherited ? EB_INHERITED : 0U)
               : activity->waits;
}

static inline void
AddRow(EbCtfScheduler *scheduler, uint32_t context, uint32_t type, uint32_t cpu)
{
    EbRows *draft = &scheduler->base->columns.draft;
    EbCtfActivity *activity = EbCtfActivityOf(scheduler, context);
    const size_t row = draft->count++;
    draft->time[row] = scheduler->time;
    draft->locator[row] = scheduler->locator;
    draft->context[row] = context;
    draft->type[row] = type;
    draft->state[row] = activity->shown = StateOf(activity);
    draft->cpu[row] = cpu;
    if (EB_RARELY(draft->count == EB_BLOCK_ROWS) &&
        (scheduler->hasFailed || !EbBasePublish(scheduler->base))) {
        scheduler->hasFailed = true;
        draft->count = 0;
    }
}

void
EbCtfShow(EbCtfScheduler *scheduler, uint32_t context)
{
    const EbCtfActivity *activity = EbCtfActivityOf(scheduler, context);
    if (activity->shown == StateOf(activity)) {
        return;
    }
    if (EB_RARELY(scheduler->stateChangeType == EB_NONE)) {
        scheduler->stateChangeType =
            EbBaseAddType(scheduler->base, &scheduler->source->stateChange);
        scheduler->hasFailed |= scheduler->stateChangeType == EB_NONE;
    }
    AddRow(scheduler, context, scheduler->stateChangeType,
           activity->cpu == EB_NONE ? scheduler->cpu : activity->cpu);
}

static inline uint32_t
CurrentOn(const EbCtfCpu *cpu)
{
    return cpu->depth > 0 ? cpu->stack[cpu->depth - 1] : cpu->task;
}

/* Makes the context the CPU's task in the place of the one that is, and shows neither. */
static void
SetCpuTask(const EbCtfScheduler *scheduler, EbCtfCpu *cpu, uint32_t task)
{
    EbCtfActivity *leaving = EbCtfActivityOf(scheduler, cpu->task);
    EbCtfActivity *coming = EbCtfActivityOf(scheduler, task);
    leaving->isCurrent = false;
    leaving->cpu = EB_NONE;
    cpu->task = task;
    coming->isCurrent = cpu->depth == 0;
    coming->cpu = cpu->number;
    coming->waits = 0;
    coming->hasRun = true;
    coming->isWoken = coming->isFoundLeaving = false;
}

/* Ends the interrupts above a depth. The context that they leave current is not yet marked so. */
static void
Unwind(EbCtfScheduler *scheduler, EbCtfCpu *cpu, uint32_t depth)
{
    while (cpu->depth > depth) {
        const uint32_t interrupt = cpu->stack[--cpu->depth];
        EbCtfActivityOf(scheduler, interrupt)->isCurrent = false;
        EbCtfShow(scheduler, interrupt);
    }
}

static EbCtfCpu *
AddCpu(EbCtfScheduler *scheduler, uint32_t number)
{
    const uint32_t unknown = EbCtfAddCpuContext(scheduler, EB_UNKNOWN, number);
    EbCtfCpu *cpu =
        unknown == EB_NONE ? NULL : EbAllocateZeroed(scheduler->base->engine, 1, sizeof *cpu);
    if (!cpu) {
        scheduler->hasFailed = true;
        return NULL;
    }
    *cpu = (EbCtfCpu){.number = number,
                      .task = unknown,
                      .unknown = unknown,
                      .idle = EB_NONE,
                      .previous = EB_NONE};
    SetCpuTask(scheduler, cpu, unknown);
    EbCtfShow(scheduler, unknown);
    return scheduler->cpus[number] = cpu;
}

EbCtfCpu *
EbCtfStartCpu(EbCtfScheduler *scheduler, uint32_t number)
{
    return EB_RARELY(!scheduler->cpus[number]) ? AddCpu(scheduler, number)
                                               : scheduler->cpus[number];
}

/* A task has left its CPU, or has got one, and no switch has said when. */
static void
ShowAsLost(EbCtfScheduler *scheduler, uint32_t context)
{
    EbCtfActivity *activity = EbCtfActivityOf(scheduler, context);
    if (EbCtfIsTask(scheduler, context) && !(activity->waits & EB_DEAD)) {
        activity->waits = EB_STATE_UNKNOWN;
    }
    EbCtfShow(scheduler, context);
}

void
EbCtfLoseTrack(EbCtfScheduler *scheduler, uint32_t number)
{
    if (scheduler->backlog.isHolding) {
        EbCtfHoldGap(scheduler, number);
    } else {
        EbCtfVacate(scheduler, number);
    }
}

void
EbCtfVacate(EbCtfScheduler *scheduler, uint32_t number)
{
    EbCtfCpu *cpu = scheduler->cpus[number];
    if (!cpu) {
        return;
    }
    const uint32_t task = cpu->task;
    Unwind(scheduler, cpu, 0);
    SetCpuTask(scheduler, cpu, cpu->unknown);
    ShowAsLost(scheduler, task);
    EbCtfShow(scheduler, cpu->unknown);
    for (uint32_t i = 0; scheduler->gapsHideAll && i < scheduler->activities.count; i++) {
        if (EbCtfIsTask(scheduler, i) && EbCtfActivityOf(scheduler, i)->cpu == EB_NONE) {
            ShowAsLost(scheduler, i);
        }
    }
}

/* A CPU's own word that a task has left it may come late, or be lost. */
static void
TakeFromItsCpu(EbCtfScheduler *scheduler, uint32_t task)
{
    EbCtfCpu *other = scheduler->cpus[EbCtfActivityOf(scheduler, task)->cpu];
    SetCpuTask(scheduler, other, other->unknown);
    EbCtfShow(scheduler, task);
    EbCtfShow(scheduler, other->unknown);
}

void
EbCtfHandOver(EbCtfScheduler *scheduler, EbCtfCpu *cpu, uint32_t task)
{
    const uint32_t seated = cpu->task;
    Unwind(scheduler, cpu, 0);
    if (task != seated && EbCtfActivityOf(scheduler, task)->cpu != EB_NONE) {
        TakeFromItsCpu(scheduler, task);
    }
    SetCpuTask(scheduler, cpu, task);
    EbCtfShow(scheduler, seated);
    EbCtfShow(scheduler, task);
}

/* The event is in a task that no switch has put on this CPU. */
static void
Adopt(EbCtfTurn *turn, uint32_t task, bool isLeaving)
{
    EbCtfScheduler *scheduler = turn->scheduler;
    EbCtfCpu *cpu = turn->cpu;
    const uint32_t seated = cpu->task;
    if (EbCtfActivityOf(scheduler, task)->waits & EB_DEAD ||
        (task == cpu->previous && scheduler->time - cpu->switchTime < SWITCH_NANOSECONDS)) {
        return;
    }
    if (EbCtfActivityOf(scheduler, task)->cpu != EB_NONE) {
        TakeFromItsCpu(scheduler, task);
    }
    EbCtfActivity *activity = EbCtfActivityOf(scheduler, task);
    const uint32_t waits = isLeaving ? activity->waits & EB_WAIT_BITS : 0;
    if (waits == 0) {
        ShowAsLost(scheduler, task);
    }
    SetCpuTask(scheduler, cpu, task);
    activity->waits = waits;
    activity->isFoundLeaving = isLeaving && waits == 0;
    ShowAsLost(scheduler, seated);
    EbCtfShow(scheduler, task);
    turn->context = CurrentOn(cpu);
}

/* Switches have the last word, as a thread's id in a container is not the kernel's. */
static inline void
FollowThread(EbCtfTurn *turn, const EbCtfRule *rule, const EbCtfType *type)
{
    const EbCtfScheduler *scheduler = turn->scheduler;
    const EbCtfCpu *cpu = turn->cpu;
    if (!cpu || (!scheduler->hasSwitches && cpu->depth == 0)) {
        turn->context = EbCtfTaskOf(turn, rule, CTF_KEY_TASK, false);
    } else if (scheduler->hasSwitches &&
               (cpu->task == cpu->unknown || EbCtfValueOf(turn, rule, CTF_KEY_CERTAIN))) {
        const uint32_t task = EbCtfTaskOf(turn, rule, CTF_KEY_TASK, false);
        if (task != cpu->task && task != EB_NONE) {
            Adopt(turn, task, type->rules.actions & CTF_ACTION(LEAVE));
        }
    }
}

/* Whether the CPU has a task that is known, and that cannot go without a word. */
static bool
OwesLeave(const EbCtfScheduler *scheduler, const EbCtfCpu *cpu)
{
    return cpu->task != cpu->unknown && !(EbCtfActivityOf(scheduler, cpu->task)->waits & EB_DEAD);
}

static void
Leave(const EbCtfTurn *turn, const EbCtfRule *rule)
{
    EbCtfScheduler *scheduler = turn->scheduler;
    const EbContext *seated = EbContextOf(scheduler->base, turn->cpu->task);
    scheduler->strayCount += seated->hasId &&
                             seated->id != EbCtfValueOf(turn, rule, CTF_KEY_TASK) &&
                             OwesLeave(scheduler, turn->cpu);
    scheduler->hasLeaves = turn->cpu->maySwitch = true;
}

static void
Switch(EbCtfTurn *turn, const EbCtfRule *rule)
{
    EbCtfScheduler *scheduler = turn->scheduler;
    EbCtfCpu *cpu = turn->cpu;
    const uint32_t seated = cpu->task;
    const uint32_t previous = EbCtfHas(rule, CTF_KEY_PREVIOUS)
                                  ? EbCtfTaskOf(turn, rule, CTF_KEY_PREVIOUS, false)
                                  : seated;
    const uint32_t next = EbCtfHas(rule, CTF_KEY_TASK) ? EbCtfTaskOf(turn, rule, CTF_KEY_TASK, true)
                                                       : EbCtfIdleOf(turn);
    if (scheduler->hasFailed) {
        return;
    }
    scheduler->strayCount += !cpu->maySwitch && next != seated && OwesLeave(scheduler, cpu);
    cpu->maySwitch = false;
    Unwind(scheduler, cpu, 0);
    if (next != seated && EbCtfActivityOf(scheduler, next)->cpu != EB_NONE) {
        TakeFromItsCpu(scheduler, next);
    }
    SetCpuTask(scheduler, cpu, next);
    EbCtfNotePriority(turn, rule, CTF_KEY_PREVIOUS_PRIORITY, previous);
    EbCtfNotePriority(turn, rule, CTF_KEY_PRIORITY, next);
    if (seated != previous && seated != next) {
        ShowAsLost(scheduler, seated);
    }
    if (EB_RARELY(seated == cpu->unknown)) {
        EbCtfActivity *placeholder = EbCtfActivityOf(scheduler, seated);
        EbCtfActivityOf(scheduler, previous)->isSleepy = placeholder->isSleepy;
        placeholder->isSleepy = false;
    }
    if (EbCtfActivityOf(scheduler, previous)->cpu == EB_NONE) {
        if (EbCtfIsTask(scheduler, previous)) {
            EbCtfSetWaitsOnLeaving(turn, rule, previous);
        }
        EbCtfShow(scheduler, previous);
    }
    cpu->previous = previous;
    cpu->switchTime = scheduler->time;
    turn->context = next;
}

/* An interrupt with no number goes by how deep it is nested. */
static uint64_t
InterruptKey(const EbCtfTurn *turn, const EbCtfRule *rule, uint64_t *number)
{
    *number = EbCtfHas(rule, CTF_KEY_NUMBER) ? EbCtfValueOf(turn, rule, CTF_KEY_NUMBER)
                                             : turn->cpu->depth;
    return *number ^ rule->operands[CTF_KEY_PREFIX].constant;
}

/* The interrupt's place on the stack, or else the stack's depth. */
static uint32_t
DepthOf(const EbCtfCpu *cpu, uint32_t interrupt)
{
    uint32_t depth = 0;
    while (depth < cpu->depth && cpu->stack[depth] != interrupt) {
        depth++;
    }
    return depth;
}

static void
Interrupt(EbCtfTurn *turn, const EbCtfRule *rule)
{
    EbCtfScheduler *scheduler = turn->scheduler;
    EbCtfCpu *cpu = turn->cpu;
    uint64_t number;
    const uint64_t key = InterruptKey(turn, rule, &number);
    uint32_t interrupt = EbMapGet(&cpu->interrupts, key);
    if (EB_RARELY(interrupt == EB_NONE)) {
        interrupt = EbCtfAddInterrupt(scheduler, rule, turn->cursor, number);
        if (interrupt == EB_NONE ||
            !EbMapPut(scheduler->base->engine, &cpu->interrupts, key, interrupt)) {
            scheduler->hasFailed = true;
            return;
        }
    }
    /* Neither happens unless exits are missing. */
    const uint32_t depth = DepthOf(cpu, interrupt);
    Unwind(scheduler, cpu, depth < CTF_MAX_INTERRUPTS ? depth : 0);

    EbCtfActivityOf(scheduler, CurrentOn(cpu))->isCurrent = false;
    EbCtfShow(scheduler, CurrentOn(cpu));
    turn->context = cpu->stack[cpu->depth++] = interrupt;
    cpu->maySwitch = true;
    EbCtfActivityOf(scheduler, interrupt)->isCurrent = true;
}

/* The exit is the interrupt's own last event. One whose entry was not seen changes nothing. */
static void
Return(EbCtfTurn *turn, const EbCtfRule *rule)
{
    EbCtfScheduler *scheduler = turn->scheduler;
    EbCtfCpu *cpu = turn->cpu;
    uint64_t number;
    const uint32_t depth =
        EbCtfHas(rule, CTF_KEY_NUMBER)
            ? DepthOf(cpu, EbMapGet(&cpu->interrupts, InterruptKey(turn, rule, &number)))
            : cpu->depth - 1;
    if (depth >= cpu->depth) {
        return;
    }
    Unwind(scheduler, cpu, depth + 1);
    turn->context = cpu->stack[--cpu->depth];
    EbCtfActivityOf(scheduler, turn->context)->isCurrent = false;
    EbCtfActivityOf(scheduler, CurrentOn(cpu))->isCurrent = true;
    EbCtfTouch(turn, CurrentOn(cpu));
}

static void
MarkIdle(const EbCtfTurn *turn, const EbCtfRule *rule)
{
    EbCtfScheduler *scheduler = turn->scheduler;
    if (EbCtfIsTask(scheduler, turn->context) &&
        EbCtfIsIdleName(EbCtfActivityOf(scheduler, turn->context)->name,
                        EbCtfIsCertain(rule, turn->cursor))) {
        scheduler->base->contexts.all.items[turn->context].kind = EB_IDLE;
        scheduler->idleCount++;
    }
}

/* A wake-up that has only begun names the task's former CPU, which may be offline by then. */
static void
NoteTarget(const EbCtfTurn *turn, const EbCtfRule *rule)
{
    const uint64_t cpu = EbCtfValueOf(turn, rule, CTF_KEY_CPU);
    if (cpu < EB_MAX_CPUS && EbCtfIsCertain(rule, turn->cursor)) {
        turn->scheduler->isTarget[cpu] = true;
    }
}

static inline void
Follow(EbCtfTurn *turn, const EbCtfRule *rule, const EbCtfType *type)
{
    if (rule->action == CTF_DO_THREAD) {
        FollowThread(turn, rule, type);
    } else if (rule->action == CTF_DO_LEAVE && turn->cpu) {
        Leave(turn, rule);
    } else if (rule->action == CTF_DO_SWITCH && turn->cpu) {
        Switch(turn, rule);
    } else if (rule->action == CTF_DO_INTERRUPT && turn->cpu) {
        Interrupt(turn, rule);
    } else if (rule->action == CTF_DO_RETURN && turn->cpu) {
        Return(turn, rule);
    } else if (rule->action == CTF_DO_IDLE) {
        MarkIdle(turn, rule);
    } else if (rule->action > CTF_DO_IDLE) {
        EbCtfChangeTask(turn, rule);
        if (EbCtfHas(rule, CTF_KEY_CPU)) {
            NoteTarget(turn, rule);
        }
    }
}

static void
Prepare(EbCtfScheduler *scheduler, EbCtfStream *stream)
{
    EbCtfType *type = stream->type;
    if (type->number == EB_NONE) {
        type->number = EbBaseAddType(scheduler->base, &type->type);
        scheduler->hasFailed |= type->number == EB_NONE;
    }
    if (type->rules.actions & CTF_ACTION(CPU)) {
        const EbCtfRule *rule = EbCtfRuleFor(&type->rules, CTF_DO_CPU);
        EbCtfSetCpu(stream, EbCtfNumber(rule, CTF_KEY_VALUE, stream->cursor.slots));
        scheduler->cpu = stream->cpu;
    }
}

void
EbCtfTakeTurn(EbCtfScheduler *scheduler, EbCtfStream *stream, const EbCtfType *type,
              const EbCtfCursor *cursor)
{
    EbCtfTurn turn;
    turn.scheduler = scheduler;
    turn.stream = stream;
    turn.cursor = cursor;
    turn.cpu = stream->isScheduled ? EbCtfStartCpu(scheduler, scheduler->cpu) : NULL;
    turn.context = turn.cpu ? CurrentOn(turn.cpu) : EB_NONE;
    turn.touchedCount = 0;
    for (size_t i = 0; i < type->rules.countForStates && !scheduler->hasFailed; i++) {
        Follow(&turn, &type->rules.items[i], type);
    }
    if (turn.context == EB_NONE) {
        if (EB_RARELY(stream->context == EB_NONE) && !scheduler->hasFailed) {
            stream->context = EbCtfAddStreamContext(scheduler, stream);
        }
        turn.context = stream->context;
    }
    if (scheduler->hasFailed) {
        return;
    }
    AddRow(scheduler, turn.context, type->number, scheduler->cpu);
    for (size_t i = 0; i < turn.touchedCount; i++) {
        EbCtfShow(scheduler, turn.touched[i]);
    }
}

void
EbCtfSchedule(EbCtfScheduler *scheduler, EbCtfStream *stream)
{
    const EbCtfType *type = stream->type;
    if (EB_RARELY(type->number == EB_NONE || type->rules.actions & CTF_ACTION(CPU))) {
        Prepare(scheduler, stream);
    }
    if (EB_RARELY(scheduler->backlog.isHolding)) {
        EbCtfHold(scheduler, stream);
    } else {
        EbCtfTakeTurn(scheduler, stream, type, &stream->cursor);
    }
}

void
EbCtfBeginSchedule(EbCtfScheduler *scheduler, uint64_t actions)
{
    scheduler->hasSwitches = actions & CTF_SWITCHING;
    scheduler->source->isPreemptive = actions & CTF_ACTION(PREEMPTIVE);
    EbCtfOpenBacklog(&scheduler->backlog, actions);
}

bool
EbCtfEndSchedule(EbCtfScheduler *scheduler)
{
    EbBase *base = scheduler->base;
    EbCtfDrainBacklog(scheduler);
    if (scheduler->hasFailed || !EbBasePublish(base)) {
        return false;
    }
    const bool isMixedUp = scheduler->hasLeaves &&
                           (scheduler->strayCount > 0 || scheduler->idleCount > base->info.cpus);
    return !isMixedUp ||
           EbBaseDoubt(base, EB_CAVEAT_SCHEDULE, 0, EB_FOREVER,
                       "the switches do not fit one task at a time on each CPU, so who ran is not "
                       "known: either several CPUs write to one stream, and each event needs its "
                       "CPU's number, or the tracer dropped events, and needs a larger buffer");
}

void
EbCtfSchedulerFree(EbCtfScheduler *scheduler)
{
    EbEngine *engine = scheduler->base->engine;
    for (size_t i = 0; i < EB_MAX_CPUS; i++) {
        if (scheduler->cpus[i]) {
            EbMapFree(engine, &scheduler->cpus[i]->interrupts);
            EbFree(engine, scheduler->cpus[i]);
        }
    }
    EbCtfFreeBacklog(engine, &scheduler->backlog);
    EbMapFree(engine, &scheduler->tasks);
    EbFree(engine, scheduler->activities.items);
}

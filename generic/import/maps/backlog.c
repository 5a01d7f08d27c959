#include "import/maps/scope.h"

/* A sleeper that neither runs nor is woken within this many events is left asleep. */
enum { LONGEST_SEARCH = 16384 };

void
EbOpenBacklog(EbBacklog *backlog, uint64_t actions)
{
    backlog->unseen = ((actions & EB_ACTION(LEAVE)) ? EB_ACTION(SWITCH) : 0) |
                      ((actions & EB_ACTION(PREEMPTIVE)) ? EB_ACTION(WAKE) : 0);
    backlog->sleeper = EB_NONE;
    backlog->isHolding = backlog->unseen != 0;
}

void
EbFreeBacklog(EbEngine *engine, EbBacklog *backlog)
{
    EbFree(engine, backlog->events.items);
    EbFree(engine, backlog->nextLeaves);
}

static EbHeldEvent
CurrentEvent(const EbMapped *model)
{
    return (EbHeldEvent){
        .time = model->step.time, .locator = model->step.locator, .cpu = (uint16_t)model->cpu};
}

static void
SetCurrentEvent(EbMapped *model, const EbHeldEvent *event)
{
    model->step.time = event->time;
    model->step.locator = event->locator;
    model->cpu = event->cpu;
}

static void
Wake(EbMapped *model, uint32_t context)
{
    if (EbIsTask(model, context)) {
        *EbWaitsOfContext(model, context) &= ~(uint32_t)(EB_PENDED | EB_DELAYED);
        EbShowContext(model, context);
    }
}

/* For a log with no switches: the task that leaves the CPU next must be running now. */
static void
RunNextToLeave(EbMapped *model, EbCpu *cpu, size_t index)
{
    EbBacklog *backlog = &model->backlog;
    uint32_t task = cpu->unknown;
    if (backlog->nextLeaves[index] != EB_NONE) {
        const EbHeldEvent *leave = &backlog->events.items[backlog->nextLeaves[index]];
        const EbRuleScope scope = {.model = model, .slots = EbHeldSlots(leave)};
        task = EbTaskOf(&scope, EbRuleFor(&leave->type->rules, EB_DO_LEAVE), EB_KEY_TASK, true);
    }
    if (!model->hasFailed && (task != cpu->unknown || cpu->task != cpu->unknown)) {
        EbSwitchUnlogged(model, cpu, task);
    }
}

/* Applies what inference.c found about the outgoing task. The switch then shows its state. */
static void
SettleLeaver(EbMapped *model, const EbHeldEvent *event, uint32_t context)
{
    uint32_t *waits = EbWaitsOfContext(model, context);
    if (!EbIsTask(model, context) || *waits != 0) {
        return;
    }
    if (event->leavesWaiting) {
        *waits = EB_PENDED;
    } else if (event->mayLeaveWaiting) {
        model->hasFailed |= !EbMapPut(model->scheduler.base->engine, &model->source->unclearLeaves,
                                      event->locator, context);
    }
}

static void
Replay(EbMapped *model, size_t index)
{
    EbBacklog *backlog = &model->backlog;
    const EbHeldEvent *event = &backlog->events.items[index];
    SetCurrentEvent(model, event);
    if (!event->type) {
        EbForgetCpuTask(model, event->cpu);
        return;
    }
    const EbMappedStream *stream = &model->streams.items[event->stream];
    EbCpu *cpu = stream->isScheduled ? EbStartCpu(model, event->cpu) : NULL;
    const bool lacksSwitches = cpu && backlog->nextLeaves;
    const bool standsForSwitch = lacksSwitches && EbActionsOf(event) & EB_ACTION(LEAVE);
    if (lacksSwitches && !standsForSwitch && cpu->task == cpu->unknown) {
        RunNextToLeave(model, cpu, index);
    }
    if (cpu && !standsForSwitch) {
        SettleLeaver(model, event, cpu->task);
    }
    EbFollowRules(model, event->stream, event->type, EbHeldSlots(event));
    if (event->impliesWake && !model->hasFailed) {
        Wake(model, EbMapGet(&model->scheduler.tasks, event->task));
    }
    if (standsForSwitch && !model->hasFailed) {
        SettleLeaver(model, event, cpu->task);
        RunNextToLeave(model, cpu, index);
    }
}

void
EbHoldForSleeper(EbMapped *model, uint32_t context)
{
    model->backlog.sleeper = context;
    model->backlog.sleep = CurrentEvent(model);
    model->backlog.sleep.task = EbContextOf(model->scheduler.base, context)->id;
    model->backlog.isHolding = true;
}

static bool
DecidesSleep(const EbBacklog *backlog, const EbHeldEvent *event)
{
    return !event->type || (event->task == backlog->sleep.task &&
                            EbActionsOf(event) & (EB_ACTION(WAKE) | EB_ACTION(SWITCH)));
}

/*
 * Wakes the sleeper if later events show that it never slept. A second uncertain wake-up shows that
 * it did sleep. Returns false if more events are needed to tell.
 */
static bool
SettleSleeper(EbMapped *model, bool isAtEnd)
{
    EbBacklog *backlog = &model->backlog;
    for (size_t i = backlog->first; i < backlog->first + LONGEST_SEARCH; i++) {
        if (i == backlog->events.count) {
            return isAtEnd;
        }
        const EbHeldEvent *event = &backlog->events.items[i];
        if (DecidesSleep(backlog, event)) {
            if (event->type && !event->isWakeUncertain) {
                SetCurrentEvent(model, &backlog->sleep);
                Wake(model, backlog->sleeper);
            }
            break;
        }
    }
    return true;
}

/* Replays held events until they run out, or a sleeper's state is still undecided. */
static void
Release(EbMapped *model, bool isAtEnd)
{
    EbBacklog *backlog = &model->backlog;
    const EbHeldEvent latest = CurrentEvent(model);
    while (!model->hasFailed && (backlog->sleeper == EB_NONE || SettleSleeper(model, isAtEnd))) {
        backlog->sleeper = EB_NONE;
        if (backlog->first == backlog->events.count) {
            backlog->first = backlog->events.count = 0;
            backlog->isHolding = false;
            break;
        }
        Replay(model, backlog->first++);
    }
    SetCurrentEvent(model, &latest);
}

static void
Keep(EbMapped *model, const EbHeldEvent *event)
{
    EbBacklog *backlog = &model->backlog;
    EbEngine *engine = model->scheduler.base->engine;
    if (backlog->events.count == EB_MAX_EVENTS) {
        EbSetError(engine, EB_ERROR_LIMIT, "events", NULL, "the trace has too many events");
        model->hasFailed = true;
    }
    if (model->hasFailed || !EB_PUSH(engine, &backlog->events, *event)) {
        model->hasFailed = true;
        return;
    }
    backlog->unseen &= ~EbActionsOf(event);
    if (backlog->unseen == 0 && (backlog->sleeper == EB_NONE || DecidesSleep(backlog, event) ||
                                 backlog->events.count - backlog->first >= LONGEST_SEARCH)) {
        Release(model, false);
    }
}

void
EbHoldGap(EbMapped *model, uint32_t cpu)
{
    EbHeldEvent gap = CurrentEvent(model);
    gap.cpu = (uint16_t)cpu;
    Keep(model, &gap);
}

void
EbHold(EbMapped *model, uint32_t stream, const EbMappedType *type, const EbSlot *slots)
{
    const EbBoundRules *rules = &type->rules;
    EbHeldEvent event = CurrentEvent(model);
    event.type = type;
    event.stream = stream;
    if (rules->actions & (EB_ACTION(WAKE) | EB_ACTION(SWITCH))) {
        const bool wakes = rules->actions & EB_ACTION(WAKE);
        const EbRule *rule = EbRuleFor(rules, wakes ? EB_DO_WAKE : EB_DO_SWITCH);
        event.task = EbRuleNumber(rule, EB_KEY_TASK, slots);
        event.isWakeUncertain = wakes && !EbRuleIsCertain(rule, slots);
    }
    Keep(model, &event);
}

static bool
LinkLeaves(EbEngine *engine, EbBacklog *backlog)
{
    uint32_t next[EB_MAX_CPUS];
    memset(next, 0xff, sizeof next);
    backlog->nextLeaves = EbAllocate(engine, backlog->events.count, sizeof *backlog->nextLeaves);
    for (size_t i = backlog->events.count; backlog->nextLeaves && i-- > 0;) {
        const EbHeldEvent *event = &backlog->events.items[i];
        backlog->nextLeaves[i] = next[event->cpu];
        if (!event->type || EbActionsOf(event) & EB_ACTION(LEAVE)) {
            next[event->cpu] = event->type ? (uint32_t)i : EB_NONE;
        }
    }
    return backlog->nextLeaves != NULL;
}

void
EbDrainBacklog(EbMapped *model)
{
    EbBacklog *backlog = &model->backlog;
    EbEngine *engine = model->scheduler.base->engine;
    model->hasFailed |= (backlog->unseen & EB_ACTION(SWITCH) && !LinkLeaves(engine, backlog)) ||
                        (backlog->unseen & EB_ACTION(WAKE) && !EbInferWaits(model));
    model->source->lacksWakeUps = backlog->unseen & EB_ACTION(WAKE);
    Release(model, true);
}

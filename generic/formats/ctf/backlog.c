#include "formats/ctf/turn.h"

/* A sleeper that neither runs nor is woken within this many events is left asleep. */
enum { LONGEST_SEARCH = 16384 };

void
EbCtfOpenBacklog(EbCtfBacklog *backlog, uint64_t actions)
{
    backlog->unseen = ((actions & CTF_ACTION(LEAVE)) ? CTF_ACTION(SWITCH) : 0) |
                      ((actions & CTF_ACTION(PREEMPTIVE)) ? CTF_ACTION(WAKE) : 0);
    backlog->sleeper = EB_NONE;
    backlog->isHolding = backlog->unseen != 0;
}

void
EbCtfFreeBacklog(EbEngine *engine, EbCtfBacklog *backlog)
{
    EbFree(engine, backlog->events.items);
    EbFree(engine, backlog->origins.items);
    EbFree(engine, backlog->nextLeaves);
}

const EbCtfCursor *
EbCtfDecodeHeld(EbCtfBacklog *backlog, const EbCtfHeld *event)
{
    EbCtfDecodeInto(event->type, event->locator, &backlog->origins.items[event->origin].packet,
                    &backlog->cursor);
    return &backlog->cursor;
}

static EbCtfHeld
EventAtHand(const EbCtfScheduler *scheduler)
{
    return (EbCtfHeld){
        .time = scheduler->time, .locator = scheduler->locator, .cpu = (uint16_t)scheduler->cpu};
}

static void
TakeInHand(EbCtfScheduler *scheduler, const EbCtfHeld *event)
{
    scheduler->time = event->time;
    scheduler->locator = event->locator;
    scheduler->cpu = event->cpu;
}

static void
Wake(EbCtfScheduler *scheduler, uint32_t context)
{
    if (EbCtfIsTask(scheduler, context)) {
        EbCtfActivityOf(scheduler, context)->waits &= ~(uint32_t)(EB_PENDED | EB_DELAYED);
        EbCtfShow(scheduler, context);
    }
}

/* Gives the CPU to the task that is the next to leave it. */
static void
RunNextToLeave(EbCtfScheduler *scheduler, EbCtfCpu *cpu, size_t index)
{
    EbCtfBacklog *backlog = &scheduler->backlog;
    uint32_t task = cpu->unknown;
    if (backlog->nextLeaves[index] != EB_NONE) {
        const EbCtfHeld *leave = &backlog->events.items[backlog->nextLeaves[index]];
        const EbCtfTurn turn = {.scheduler = scheduler, .cursor = EbCtfDecodeHeld(backlog, leave)};
        task =
            EbCtfTaskOf(&turn, EbCtfRuleFor(&leave->type->rules, CTF_DO_LEAVE), CTF_KEY_TASK, true);
    }
    if (!scheduler->hasFailed && (task != cpu->unknown || cpu->task != cpu->unknown)) {
        EbCtfHandOver(scheduler, cpu, task);
    }
}

/* The switch that follows shows the state. */
static void
SettleLeaver(EbCtfScheduler *scheduler, const EbCtfHeld *event, uint32_t context)
{
    EbCtfActivity *task = EbCtfActivityOf(scheduler, context);
    if (!EbCtfIsTask(scheduler, context) || task->waits != 0) {
        return;
    }
    if (event->leavesWaiting) {
        task->waits = EB_PENDED;
    } else if (event->mayLeaveWaiting) {
        scheduler->hasFailed |= !EbMapPut(
            scheduler->base->engine, &scheduler->source->unclearLeaves, event->locator, context);
    }
}

static void
Replay(EbCtfScheduler *scheduler, size_t index)
{
    EbCtfBacklog *backlog = &scheduler->backlog;
    const EbCtfHeld *event = &backlog->events.items[index];
    TakeInHand(scheduler, event);
    if (!event->type) {
        EbCtfVacate(scheduler, event->cpu);
        return;
    }
    EbCtfStream *stream = backlog->origins.items[event->origin].stream;
    EbCtfCpu *cpu = stream->isScheduled ? EbCtfStartCpu(scheduler, event->cpu) : NULL;
    const bool lacksSwitches = cpu && backlog->nextLeaves;
    const bool standsForSwitch = lacksSwitches && EbCtfActionsOf(event) & CTF_ACTION(LEAVE);
    if (lacksSwitches && !standsForSwitch && cpu->task == cpu->unknown) {
        RunNextToLeave(scheduler, cpu, index);
    }
    if (cpu && !standsForSwitch) {
        SettleLeaver(scheduler, event, cpu->task);
    }
    EbCtfTakeTurn(scheduler, stream, event->type, EbCtfDecodeHeld(backlog, event));
    if (event->impliesWake && !scheduler->hasFailed) {
        Wake(scheduler, EbMapGet(&scheduler->tasks, event->task));
    }
    if (standsForSwitch && !scheduler->hasFailed) {
        SettleLeaver(scheduler, event, cpu->task);
        RunNextToLeave(scheduler, cpu, index);
    }
}

void
EbCtfAskIfWoken(EbCtfScheduler *scheduler, uint32_t context)
{
    scheduler->backlog.sleeper = context;
    scheduler->backlog.sleep = EventAtHand(scheduler);
    scheduler->backlog.sleep.task = EbContextOf(scheduler->base, context)->id;
    scheduler->backlog.isHolding = true;
}

static bool
IsAnswer(const EbCtfBacklog *backlog, const EbCtfHeld *event)
{
    return !event->type || (event->task == backlog->sleep.task &&
                            EbCtfActionsOf(event) & (CTF_ACTION(WAKE) | CTF_ACTION(SWITCH)));
}

/* Returns false if that takes more events. A second wake-up shows that the first came to nothing.
 */
static bool
SettleSleeper(EbCtfScheduler *scheduler, bool isAtEnd)
{
    EbCtfBacklog *backlog = &scheduler->backlog;
    for (size_t i = backlog->first; i < backlog->first + LONGEST_SEARCH; i++) {
        if (i == backlog->events.count) {
            return isAtEnd;
        }
        const EbCtfHeld *event = &backlog->events.items[i];
        if (IsAnswer(backlog, event)) {
            if (event->type && !event->isHalfWaking) {
                TakeInHand(scheduler, &backlog->sleep);
                Wake(scheduler, backlog->sleeper);
            }
            break;
        }
    }
    return true;
}

/* Passes on as many events as can be. */
static void
Release(EbCtfScheduler *scheduler, bool isAtEnd)
{
    EbCtfBacklog *backlog = &scheduler->backlog;
    const EbCtfHeld latest = EventAtHand(scheduler);
    while (!scheduler->hasFailed &&
           (backlog->sleeper == EB_NONE || SettleSleeper(scheduler, isAtEnd))) {
        backlog->sleeper = EB_NONE;
        if (backlog->first == backlog->events.count) {
            backlog->first = backlog->events.count = backlog->origins.count = 0;
            backlog->isHolding = false;
            break;
        }
        Replay(scheduler, backlog->first++);
    }
    TakeInHand(scheduler, &latest);
}

static void
Keep(EbCtfScheduler *scheduler, const EbCtfHeld *event)
{
    EbCtfBacklog *backlog = &scheduler->backlog;
    EbEngine *engine = scheduler->base->engine;
    if (backlog->events.count == EB_MAX_EVENTS) {
        EbSetError(engine, EB_ERROR_LIMIT, "events", NULL, "the trace has too many events");
        scheduler->hasFailed = true;
    }
    if (scheduler->hasFailed || !EB_PUSH(engine, &backlog->events, *event)) {
        scheduler->hasFailed = true;
        return;
    }
    backlog->unseen &= ~EbCtfActionsOf(event);
    if (backlog->unseen == 0 && (backlog->sleeper == EB_NONE || IsAnswer(backlog, event) ||
                                 backlog->events.count - backlog->first >= LONGEST_SEARCH)) {
        Release(scheduler, false);
    }
}

void
EbCtfHoldGap(EbCtfScheduler *scheduler, uint32_t cpu)
{
    EbCtfHeld gap = EventAtHand(scheduler);
    gap.cpu = (uint16_t)cpu;
    Keep(scheduler, &gap);
}

static bool
NoteOrigin(EbCtfScheduler *scheduler, EbCtfStream *stream)
{
    EbCtfBacklog *backlog = &scheduler->backlog;
    const EbCtfOrigin origin = {stream,
                                {.start = stream->cursor.packet, .bits = stream->cursor.end}};
    if (backlog->origins.count > 0) {
        const EbCtfOrigin *last = &backlog->origins.items[backlog->origins.count - 1];
        if (last->stream == stream && last->packet.start == origin.packet.start &&
            last->packet.bits == origin.packet.bits) {
            return true;
        }
    }
    if (!backlog->cursor.slots) {
        backlog->cursor.slots = EbCtfNewSlots(scheduler->source);
    }
    return backlog->cursor.slots && EB_PUSH(scheduler->base->engine, &backlog->origins, origin);
}

void
EbCtfHold(EbCtfScheduler *scheduler, EbCtfStream *stream)
{
    if (!NoteOrigin(scheduler, stream)) {
        scheduler->hasFailed = true;
        return;
    }
    const EbCtfRules *rules = &stream->type->rules;
    EbCtfHeld event = EventAtHand(scheduler);
    event.type = stream->type;
    event.origin = (uint32_t)scheduler->backlog.origins.count - 1;
    if (rules->actions & (CTF_ACTION(WAKE) | CTF_ACTION(SWITCH))) {
        const bool wakes = rules->actions & CTF_ACTION(WAKE);
        const EbCtfRule *rule = EbCtfRuleFor(rules, wakes ? CTF_DO_WAKE : CTF_DO_SWITCH);
        event.task = EbCtfNumber(rule, CTF_KEY_TASK, stream->cursor.slots);
        event.isHalfWaking = wakes && !EbCtfIsCertain(rule, &stream->cursor);
    }
    Keep(scheduler, &event);
}

static bool
LinkLeaves(EbEngine *engine, EbCtfBacklog *backlog)
{
    uint32_t next[EB_MAX_CPUS];
    memset(next, 0xff, sizeof next);
    backlog->nextLeaves = EbAllocate(engine, backlog->events.count, sizeof *backlog->nextLeaves);
    for (size_t i = backlog->events.count; backlog->nextLeaves && i-- > 0;) {
        const EbCtfHeld *event = &backlog->events.items[i];
        backlog->nextLeaves[i] = next[event->cpu];
        if (!event->type || EbCtfActionsOf(event) & CTF_ACTION(LEAVE)) {
            next[event->cpu] = event->type ? (uint32_t)i : EB_NONE;
        }
    }
    return backlog->nextLeaves != NULL;
}

void
EbCtfDrainBacklog(EbCtfScheduler *scheduler)
{
    EbCtfBacklog *backlog = &scheduler->backlog;
    EbEngine *engine = scheduler->base->engine;
    scheduler->hasFailed |=
        (backlog->unseen & CTF_ACTION(SWITCH) && !LinkLeaves(engine, backlog)) ||
        (backlog->unseen & CTF_ACTION(WAKE) && !EbCtfInferWaits(engine, backlog));
    scheduler->source->lacksScheduler = backlog->unseen & CTF_ACTION(WAKE);
    Release(scheduler, true);
}

/*
 * Finds the waits and wake-ups of a preemptive kernel that logs neither, as Zephyr before 4.3.
 *
 * A give, send or receive wakes one of the threads that are blocked on its object. And as a thread
 * can begin to wait only while it runs, one that is off its CPU when the idle thread or a less
 * urgent one gets it has waited ever since it left. Any other thread is shown as ready, but
 * unless an interrupt or its own call brought a more urgent one, it is marked as one that may wait.
 */
#include "import/maps/preemptions.h"
#include "import/maps/scope.h"

/* A switch that comes this soon after an interrupt is taken for its doing. */
enum { PROMPT_NANOSECONDS = 50000 };

/* These bound the work for each event. A waiter beyond them is woken unseen. */
enum { MOST_WAITERS = 64, MOST_SUPERIORS = 64 };

/* Events are named by their place in the backlog. What is absent is EB_NONE. */
typedef struct Thread {
    uint64_t id;
    EbLoggedName name;
    bool isIdle;
    bool isWaiting;   /* as an event has said */
    EbAction call;    /* that it is in, or EB_DO_IGNORE */
    uint32_t object;  /* of that call */
    bool hasWokenOne; /* in that call */
    uint32_t lenders; /* that wait for a mutex of its own */
    uint32_t absence; /* the switch that took it off, while the reason is open */

    /* While it is blocked in its call. */
    uint32_t blockEvent;
    uint32_t wakeEvent;
    uint32_t borrower;
    uint32_t nextWaiter;
} Thread;

typedef struct Object {
    uint32_t firstWaiter;
    uint32_t owner;
    bool isMutex;
} Object;

typedef struct Switch {
    uint32_t event;
    uint32_t from;
    uint32_t to;
    EbVote vote;
    bool isOpen;     /* nothing shows whether `from` waits */
    bool isBorrower; /* `to` may have inherited a priority */
} Switch;

typedef struct Cpu {
    uint32_t thread;
    uint32_t depth;     /* of interrupts */
    uint32_t idleUntil; /* the event after the latest at which it was idle */
    bool isFresh;       /* its thread has done nothing since the latest interrupt */
    bool isLeaving;     /* the thread has said so, and `isFresh` is settled */
    EbTime returnTime;
} Cpu;

typedef struct Survey {
    EbEngine *engine;
    const EbMapped *model;
    EbBacklog *backlog;
    EbMap threadById;
    EbMap objectById;
    EB_ARRAY(Thread) threads;
    EB_ARRAY(Object) objects;
    EB_ARRAY(Switch) switches;
    EbPreemptions preemptions;
    Cpu cpus[EB_MAX_CPUS];
    bool hasFailed;

    /* The event at hand. */
    uint32_t at;
    Cpu *cpu;
} Survey;

static EbHeldEvent *
EventAt(const Survey *survey, uint32_t place)
{
    return &survey->backlog->events.items[place];
}

static Thread
FreshThread(uint64_t id)
{
    return (Thread){.id = id, .absence = EB_NONE, .blockEvent = EB_NONE, .borrower = EB_NONE};
}

/* The thread that the rule's event names, or EB_NONE on failure. */
static uint32_t
ThreadOf(Survey *survey, const EbRule *rule, const EbSlot *slots)
{
    const Thread fresh = FreshThread(EbRuleNumber(rule, EB_KEY_TASK, slots));
    const uint32_t number = EbNumberKey(survey->engine, &survey->threadById, fresh.id);
    Thread *thread = EB_ITEM(survey->engine, &survey->threads, number, fresh);
    if (thread && EbRuleHas(rule, EB_KEY_NAME)) {
        const EbValue name = EbRuleText(rule, EB_KEY_NAME, slots);
        thread->name = (EbLoggedName){name.bytes, name.length};
    }
    survey->hasFailed |= !thread;
    return thread ? number : EB_NONE;
}

/* The thread in which the event at hand happens, or NULL. */
static Thread *
Caller(const Survey *survey)
{
    const Cpu *cpu = survey->cpu;
    return cpu->depth == 0 && cpu->thread != EB_NONE ? &survey->threads.items[cpu->thread] : NULL;
}

static Thread *
ThreadAt(const Survey *survey, uint32_t number)
{
    return number == EB_NONE ? NULL : &survey->threads.items[number];
}

static void
StopLending(const Survey *survey, Thread *waiter)
{
    if (waiter->borrower != EB_NONE) {
        survey->threads.items[waiter->borrower].lenders--;
        waiter->borrower = EB_NONE;
    }
}

static void
Lend(const Survey *survey, Thread *waiter, const Object *object)
{
    StopLending(survey, waiter);
    if (object->isMutex && object->owner != EB_NONE) {
        waiter->borrower = object->owner;
        survey->threads.items[object->owner].lenders++;
    }
}

/* A thread that is handed a mutex may inherit from a later waiter before it has run. */
static bool
MayHaveInherited(const Survey *survey, const Thread *thread)
{
    const Object *object =
        thread->blockEvent == EB_NONE ? NULL : &survey->objects.items[thread->object];
    return thread->lenders > 0 || (object && object->isMutex && thread->nextWaiter != EB_NONE);
}

static void
Block(Survey *survey, Thread *thread)
{
    thread->isWaiting = true;
    if (thread->call == EB_DO_IGNORE || thread->blockEvent != EB_NONE) {
        return;
    }
    Object *object = &survey->objects.items[thread->object];
    uint32_t *link = &object->firstWaiter;
    for (size_t count = 1; *link != EB_NONE; count++) {
        if (count == MOST_WAITERS) {
            return;
        }
        link = &survey->threads.items[*link].nextWaiter;
    }
    *link = survey->cpu->thread;
    thread->nextWaiter = thread->wakeEvent = EB_NONE;
    thread->blockEvent = survey->at;
    Lend(survey, thread, object);
}

/*
 * Picks the longest waiter for now. An owner that unlocks a mutex again had locked it twice, so
 * only its last unlock counts.
 */
static bool
WakeWaiter(const Survey *survey, const Object *object, EbAction served)
{
    for (Thread *waiter = ThreadAt(survey, object->firstWaiter); waiter;
         waiter = ThreadAt(survey, waiter->nextWaiter)) {
        if (waiter->call == served && (waiter->wakeEvent == EB_NONE || object->isMutex)) {
            waiter->wakeEvent = survey->at;
            return true;
        }
    }
    return false;
}

/* Kernels wake their most urgent waiter, and so the first to return had the first wake-up. */
static void
ClaimFirstWake(const Survey *survey, Thread *thread)
{
    for (Thread *other = ThreadAt(survey, survey->objects.items[thread->object].firstWaiter); other;
         other = ThreadAt(survey, other->nextWaiter)) {
        if (other->call == thread->call && other->wakeEvent < thread->wakeEvent &&
            other->wakeEvent > thread->blockEvent) {
            const uint32_t later = thread->wakeEvent;
            thread->wakeEvent = other->wakeEvent;
            other->wakeEvent = later;
        }
    }
}

/* A thread that timed out was not waiting any more when that wake-up came. */
static void
PassWakeOn(const Survey *survey, Thread *thread)
{
    for (Thread *other = ThreadAt(survey, survey->objects.items[thread->object].firstWaiter);
         other && thread->wakeEvent != EB_NONE; other = ThreadAt(survey, other->nextWaiter)) {
        if (other->call == thread->call && other->wakeEvent == EB_NONE &&
            other->blockEvent < thread->wakeEvent) {
            other->wakeEvent = thread->wakeEvent;
            break;
        }
    }
    thread->wakeEvent = EB_NONE;
}

/* Marks the event that woke the thread, if it was blocked and one did. */
static void
EndCall(const Survey *survey, Thread *thread)
{
    if (thread->blockEvent != EB_NONE) {
        uint32_t *link = &survey->objects.items[thread->object].firstWaiter;
        while (ThreadAt(survey, *link) != thread) {
            link = &survey->threads.items[*link].nextWaiter;
        }
        *link = thread->nextWaiter;
        if (thread->wakeEvent != EB_NONE) {
            EventAt(survey, thread->wakeEvent)->impliesWake = true;
            EventAt(survey, thread->wakeEvent)->task = thread->id;
        }
    }
    StopLending(survey, thread);
    thread->blockEvent = EB_NONE;
    thread->call = EB_DO_IGNORE;
    thread->isWaiting = thread->hasWokenOne = false;
}

static void
Proceed(const Survey *survey, Thread *thread, bool hasFailed)
{
    if (thread->blockEvent != EB_NONE) {
        (hasFailed ? PassWakeOn : ClaimFirstWake)(survey, thread);
    }
    if (thread->call == EB_DO_TAKE && !hasFailed) {
        Object *object = &survey->objects.items[thread->object];
        object->owner = survey->cpu->thread;
        for (Thread *waiter = ThreadAt(survey, object->firstWaiter); waiter;
             waiter = ThreadAt(survey, waiter->nextWaiter)) {
            Lend(survey, waiter, object);
        }
    }
    EndCall(survey, thread);
}

static void
Call(Survey *survey, const EbRule *rule, const EbSlot *slots)
{
    const char *kind = rule->operands[EB_KEY_KIND].text;
    const Object fresh = {EB_NONE, EB_NONE, kind && strcmp(kind, EB_MUTEX_KIND) == 0};
    const uint32_t number =
        EbNumberKey(survey->engine, &survey->objectById, EbRuleNumber(rule, EB_KEY_OBJECT, slots));
    const Object *object = EB_ITEM(survey->engine, &survey->objects, number, fresh);
    if (!object) {
        survey->hasFailed = true;
        return;
    }
    Thread *thread = Caller(survey);
    if (thread) {
        Proceed(survey, thread, false);
    }
    const EbAction served = rule->action == EB_DO_GIVE      ? EB_DO_TAKE
                            : rule->action == EB_DO_SEND    ? EB_DO_RECEIVE
                            : rule->action == EB_DO_RECEIVE ? EB_DO_SEND
                                                            : EB_DO_IGNORE;
    const bool hasWokenOne = WakeWaiter(survey, object, served);
    if (thread) {
        thread->call = rule->action;
        thread->object = number;
        thread->hasWokenOne = hasWokenOne;
    }
}

/* The thread runs again, or the trace ends. */
static void
EndAbsence(Survey *survey, Thread *thread)
{
    if (thread->absence == EB_NONE) {
        return;
    }
    Switch *change = &survey->switches.items[thread->absence];
    EbHeldEvent *event = EventAt(survey, change->event);
    thread->absence = EB_NONE;
    event->leavesWaiting = survey->cpus[event->cpu].idleUntil > change->event;
    change->isOpen &= !event->leavesWaiting;
    if (!event->leavesWaiting && change->to != EB_NONE && !change->isBorrower) {
        survey->hasFailed |= !EbCountSwitch(survey->engine, &survey->preemptions, change->from,
                                            change->to, change->vote);
    }
}

static bool
IsFresh(const Survey *survey)
{
    const Cpu *cpu = survey->cpu;
    return cpu->depth > 0 || (cpu->isFresh && (cpu->isLeaving || EventAt(survey, survey->at)->time -
                                                                         cpu->returnTime <=
                                                                     PROMPT_NANOSECONDS));
}

static void
Dispatch(Survey *survey, uint32_t next)
{
    Cpu *cpu = survey->cpu;
    Thread *leaving = next == cpu->thread ? NULL : ThreadAt(survey, cpu->thread);
    Thread *coming = ThreadAt(survey, next);
    Switch change = {survey->at, cpu->thread, next, IsFresh(survey) ? EB_PROMPT : EB_UNPROMPTED,
                     .isBorrower = coming && MayHaveInherited(survey, coming)};
    if (leaving && leaving->isWaiting) {
        EventAt(survey, survey->at)->leavesWaiting =
            leaving->blockEvent != EB_NONE && leaving->wakeEvent == EB_NONE;
    } else if (leaving && !leaving->isIdle) {
        change.vote = leaving->hasWokenOne ? EB_IN_CALL : change.vote;
        change.isOpen = !leaving->hasWokenOne && leaving->call != EB_DO_GIVE;
        leaving->absence = (uint32_t)survey->switches.count;
    }
    if (!EB_PUSH(survey->engine, &survey->switches, change)) {
        survey->hasFailed = true;
        return;
    }
    if (coming) {
        EndAbsence(survey, coming);
        coming->isWaiting = false;
    }
    *cpu = (Cpu){.thread = next,
                 .idleUntil = coming && coming->isIdle ? survey->at + 1 : cpu->idleUntil};
}

static void
DispatchNextToLeave(Survey *survey)
{
    const uint32_t place = survey->backlog->nextLeaves[survey->at];
    const EbHeldEvent *leave = place == EB_NONE ? NULL : EventAt(survey, place);
    if (leave) {
        Dispatch(survey,
                 ThreadOf(survey, EbRuleFor(&leave->type->rules, EB_DO_LEAVE), EbHeldSlots(leave)));
    } else if (survey->cpu->thread != EB_NONE) {
        Dispatch(survey, EB_NONE);
    }
}

static void
MarkIdle(const Survey *survey, const EbRule *rule, const EbSlot *slots)
{
    Thread *thread = Caller(survey);
    if (thread && (thread->isIdle ||
                   EbIsIdleName(survey->model, thread->name, EbRuleIsCertain(rule, slots)))) {
        thread->isIdle = true;
        survey->cpu->idleUntil = survey->at + 1;
    }
}

static void
FollowCpu(Survey *survey, const EbRule *rule, const EbSlot *slots)
{
    Cpu *cpu = survey->cpu;
    if (rule->action == EB_DO_LEAVE) {
        const uint32_t thread = ThreadOf(survey, rule, slots);
        cpu->thread = cpu->thread == EB_NONE ? thread : cpu->thread;
        cpu->isFresh = IsFresh(survey);
        cpu->isLeaving = true;
    } else if (rule->action == EB_DO_SWITCH && EbRuleHas(rule, EB_KEY_TASK)) {
        Dispatch(survey, ThreadOf(survey, rule, slots));
    } else if (rule->action == EB_DO_SWITCH) {
        Dispatch(survey, EB_NONE);
        cpu->idleUntil = survey->at + 1;
    } else if (rule->action == EB_DO_INTERRUPT) {
        cpu->depth++;
    } else if (rule->action == EB_DO_RETURN) {
        cpu->depth -= cpu->depth > 0;
        cpu->isFresh = true;
        cpu->returnTime = EventAt(survey, survey->at)->time;
    } else if (rule->action == EB_DO_IDLE) {
        MarkIdle(survey, rule, slots);
    }
}

static void
FollowThread(Survey *survey, const EbRule *rule, const EbSlot *slots)
{
    const EbAction action = rule->action;
    Thread *thread = EbRuleHas(rule, EB_KEY_TASK) ? ThreadAt(survey, ThreadOf(survey, rule, slots))
                                                  : Caller(survey);
    if (!thread) {
        return;
    }
    const bool isOwn = thread == Caller(survey);
    const bool isAboutToBlock =
        action == EB_DO_AWAIT && thread->call != EB_DO_IGNORE && !thread->hasWokenOne;
    if (isOwn && (action == EB_DO_BLOCK || isAboutToBlock)) {
        Block(survey, thread);
    } else if (action == EB_DO_PROCEED) {
        Proceed(survey, thread, EbRuleNumber(rule, EB_KEY_RESULT, slots));
    } else if (action == EB_DO_CREATE || action == EB_DO_DELETE) {
        EndAbsence(survey, thread);
        EndCall(survey, thread);
    }
    if (action == EB_DO_DELAY || action == EB_DO_SUSPEND || action == EB_DO_DELETE) {
        if (thread->absence != EB_NONE) {
            survey->switches.items[thread->absence].isOpen = false;
        }
        thread->isWaiting = true;
        thread->absence = EB_NONE;
    }
}

/* Nothing that comes after a gap says anything of what came before it. */
static void
SettleAll(Survey *survey)
{
    for (size_t i = 0; i < survey->threads.count; i++) {
        Thread *thread = &survey->threads.items[i];
        /* Had that call woken it, the thread would have run before the idle one. */
        if (thread->blockEvent != EB_NONE && thread->wakeEvent != EB_NONE && thread->isWaiting &&
            survey->cpus[EventAt(survey, thread->wakeEvent)->cpu].idleUntil > thread->wakeEvent) {
            thread->wakeEvent = EB_NONE;
        }
        EndAbsence(survey, thread);
        EndCall(survey, thread);
    }
}

static void
FollowEvent(Survey *survey, const EbHeldEvent *event)
{
    const uint64_t busy = EB_ACTION(PROCEED) | EB_ACTION(TAKE) | EB_ACTION(GIVE) | EB_ACTION(SEND) |
                          EB_ACTION(RECEIVE);
    const EbBoundRules *rules = &event->type->rules;
    const bool lacksSwitches = survey->backlog->nextLeaves != NULL;
    const bool isLeave = rules->actions & EB_ACTION(LEAVE);
    if (lacksSwitches && !isLeave && survey->cpu->thread == EB_NONE) {
        DispatchNextToLeave(survey);
    }
    survey->cpu->isFresh &= !(rules->actions & busy);
    const EbSlot *slots = rules->count > 0 ? EbHeldSlots(event) : NULL;
    for (size_t i = 0; i < rules->count && !survey->hasFailed; i++) {
        const EbRule *rule = &rules->items[i];
        if (rule->action <= EB_DO_IDLE) {
            FollowCpu(survey, rule, slots);
        } else if (rule->action <= EB_DO_AWAIT) {
            FollowThread(survey, rule, slots);
        } else if (EbRuleIsCall(rule)) {
            Call(survey, rule, slots);
        }
    }
    if (lacksSwitches && isLeave && !survey->hasFailed) {
        DispatchNextToLeave(survey);
    }
}

static void
FollowEvents(Survey *survey)
{
    const EbBacklog *backlog = survey->backlog;
    for (size_t i = 0; i < EB_MAX_CPUS; i++) {
        survey->cpus[i].thread = EB_NONE;
    }
    for (; survey->at < backlog->events.count && !survey->hasFailed; survey->at++) {
        const EbHeldEvent *event = EventAt(survey, survey->at);
        survey->cpu = &survey->cpus[event->cpu];
        if (!event->type) {
            const Switch gap = {.event = survey->at, .from = EB_NONE, .to = EB_NONE};
            SettleAll(survey);
            *survey->cpu = (Cpu){.thread = EB_NONE};
            survey->hasFailed |= !EB_PUSH(survey->engine, &survey->switches, gap);
        } else if (survey->model->streams.items[event->stream].isScheduled) {
            FollowEvent(survey, event);
        }
    }
    if (!survey->hasFailed) {
        SettleAll(survey);
    }
}

/* For the second pass, which knows who preempts whom. */
typedef struct Standing {
    const Switch *absence; /* that is open, or NULL */
    uint32_t superiorCount;
    uint32_t superiors[MOST_SUPERIORS];
} Standing;

static bool
IsSurePreemption(const Survey *survey, const Switch *change)
{
    return change->vote == EB_PROMPT &&
           EbSurelyPreempts(&survey->preemptions, change->to, change->from);
}

static void
MarkOutrankedAbsences(const Survey *survey, Standing *standings)
{
    uint32_t lastGap = 0;
    for (size_t i = 0; i < survey->switches.count; i++) {
        const Switch *change = &survey->switches.items[i];
        const EbHeldEvent *event = EventAt(survey, change->event);
        lastGap = event->type ? lastGap : change->event;
        if (change->isOpen) {
            standings[change->from].absence = change;
            EventAt(survey, change->event)->mayLeaveWaiting = !IsSurePreemption(survey, change);
        }
        if (change->to == EB_NONE) {
            continue;
        }
        Standing *coming = &standings[change->to];
        coming->absence = NULL;
        for (uint32_t j = 0; j < coming->superiorCount && !change->isBorrower; j++) {
            const Switch *absence = standings[coming->superiors[j]].absence;
            if (absence && absence->event >= lastGap &&
                EventAt(survey, absence->event)->cpu == event->cpu) {
                /* One that was surely preempted may only have made way for an unlogged loan. */
                EbHeldEvent *leave = EventAt(survey, absence->event);
                leave->leavesWaiting |= !IsSurePreemption(survey, absence);
                leave->mayLeaveWaiting = true;
            }
        }
    }
}

static bool
UseRanks(const Survey *survey)
{
    Standing *standings =
        EbAllocateZeroed(survey->engine, survey->threads.count, sizeof *standings);
    if (!standings) {
        return false;
    }
    for (size_t i = 0; i < survey->preemptions.rivalries.count; i++) {
        const EbRivalry *rivalry = &survey->preemptions.rivalries.items[i];
        Standing *inferior = &standings[rivalry->from];
        if (inferior->superiorCount < MOST_SUPERIORS &&
            EbSurelyPreempts(&survey->preemptions, rivalry->to, rivalry->from) &&
            EbOutranks(&survey->preemptions, rivalry->to, rivalry->from)) {
            inferior->superiors[inferior->superiorCount++] = rivalry->to;
        }
    }
    MarkOutrankedAbsences(survey, standings);
    EbFree(survey->engine, standings);
    return true;
}

bool
EbInferWaits(EbMapped *model)
{
    EbEngine *engine = model->scheduler.base->engine;
    Survey *survey = EbAllocateZeroed(engine, 1, sizeof *survey);
    if (!survey) {
        return false;
    }
    survey->engine = engine;
    survey->model = model;
    survey->backlog = &model->backlog;
    FollowEvents(survey);
    const bool isDone = !survey->hasFailed && UseRanks(survey);
    EbMapFree(engine, &survey->threadById);
    EbMapFree(engine, &survey->objectById);
    EbFree(engine, survey->threads.items);
    EbFree(engine, survey->objects.items);
    EbFree(engine, survey->switches.items);
    EbFreePreemptions(engine, &survey->preemptions);
    EbFree(engine, survey);
    return isDone;
}

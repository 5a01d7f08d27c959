/*
 * Infers the waits and wake-ups of a preemptive kernel that logs neither, like Zephyr before 4.3.
 *
 * A give, send or receive wakes one of the threads that are blocked on its object.
 *
 * An absence is a time that a thread spends off its CPU with no logged reason. A thread can begin
 * to wait only while it runs. So if the idle thread or a less urgent thread gets the CPU during an
 * absence, the absent thread has waited since it left. Any other absent thread is shown as ready.
 * It is also marked as perhaps waiting, unless an interrupt or its own call brought in a more
 * urgent thread.
 *
 * A first pass follows the events and scores the preemptions. A second pass uses the scores.
 */
#include "import/maps/preemptions.h"
#include "import/maps/scope.h"

/* A switch this soon after an interrupt is taken to be caused by the interrupt. */
enum { PROMPT_NANOSECONDS = 50000 };

/* These limit the work for each event. The wake-up of any further waiter is not found. */
enum { MOST_WAITERS = 64, MOST_SUPERIORS = 64 };

/* An event is identified by its index in the backlog. An index that is not set is EB_NONE. */
typedef struct Thread {
    uint64_t id;
    EbLoggedName name;
    bool isIdle;
    bool isWaiting;      /* according to a logged event */
    EbAction call;       /* the call that it is in, or EB_DO_IGNORE */
    uint32_t object;     /* of that call */
    bool hasWokenWaiter; /* in that call */
    uint32_t lenders;    /* how many threads wait for a mutex that it owns */
    uint32_t absence;    /* the switch that began its current absence */

    /* While it is blocked in its call. */
    uint32_t blockEvent;
    uint32_t wakeEvent;
    uint32_t borrower; /* the mutex's owner, which inherits this thread's priority */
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
    EbSwitchWeight weight;
    bool isUnexplained; /* nothing shows whether `from` waits */
    bool mayInherit;    /* `to` may have inherited a priority */
} Switch;

typedef struct Cpu {
    uint32_t thread;
    uint32_t depth;        /* of interrupts */
    uint32_t idleUntil;    /* 1 + the index of the latest event at which it was idle */
    bool isAfterInterrupt; /* its thread has made no call since the latest interrupt */
    bool isLeaving;        /* a leave has come, which fixes `isAfterInterrupt` */
    EbTime returnTime;
} Cpu;

typedef struct Scan {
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

    /* The current event, and its CPU. */
    uint32_t at;
    Cpu *cpu;
} Scan;

static EbHeldEvent *
EventAt(const Scan *scan, uint32_t place)
{
    return &scan->backlog->events.items[place];
}

static Thread
FreshThread(uint64_t id)
{
    return (Thread){.id = id, .absence = EB_NONE, .blockEvent = EB_NONE, .borrower = EB_NONE};
}

/* The thread that the rule's event names, or EB_NONE on failure. */
static uint32_t
ThreadOf(Scan *scan, const EbRule *rule, const EbSlot *slots)
{
    const Thread fresh = FreshThread(EbRuleNumber(rule, EB_KEY_TASK, slots));
    const uint32_t number = EbNumberKey(scan->engine, &scan->threadById, fresh.id);
    Thread *thread = EB_ITEM(scan->engine, &scan->threads, number, fresh);
    if (thread && EbRuleHas(rule, EB_KEY_NAME)) {
        const EbValue name = EbRuleText(rule, EB_KEY_NAME, slots);
        thread->name = (EbLoggedName){name.bytes, name.length};
    }
    scan->hasFailed |= !thread;
    return thread ? number : EB_NONE;
}

/* The thread in which the current event happens, or NULL. */
static Thread *
Caller(const Scan *scan)
{
    const Cpu *cpu = scan->cpu;
    return cpu->depth == 0 && cpu->thread != EB_NONE ? &scan->threads.items[cpu->thread] : NULL;
}

static Thread *
ThreadAt(const Scan *scan, uint32_t number)
{
    return number == EB_NONE ? NULL : &scan->threads.items[number];
}

static void
StopLending(const Scan *scan, Thread *waiter)
{
    if (waiter->borrower != EB_NONE) {
        scan->threads.items[waiter->borrower].lenders--;
        waiter->borrower = EB_NONE;
    }
}

static void
Lend(const Scan *scan, Thread *waiter, const Object *object)
{
    StopLending(scan, waiter);
    if (object->isMutex && object->owner != EB_NONE) {
        waiter->borrower = object->owner;
        scan->threads.items[object->owner].lenders++;
    }
}

/* A thread that is handed a mutex may inherit from a later waiter before it has run. */
static bool
MayHaveInherited(const Scan *scan, const Thread *thread)
{
    const Object *object =
        thread->blockEvent == EB_NONE ? NULL : &scan->objects.items[thread->object];
    return thread->lenders > 0 || (object && object->isMutex && thread->nextWaiter != EB_NONE);
}

static void
Block(Scan *scan, Thread *thread)
{
    thread->isWaiting = true;
    if (thread->call == EB_DO_IGNORE || thread->blockEvent != EB_NONE) {
        return;
    }
    Object *object = &scan->objects.items[thread->object];
    uint32_t *link = &object->firstWaiter;
    for (size_t count = 1; *link != EB_NONE; count++) {
        if (count == MOST_WAITERS) {
            return;
        }
        link = &scan->threads.items[*link].nextWaiter;
    }
    *link = scan->cpu->thread;
    thread->nextWaiter = thread->wakeEvent = EB_NONE;
    thread->blockEvent = scan->at;
    Lend(scan, thread, object);
}

/*
 * Wakes the longest waiter, which ClaimFirstWake may correct. An owner that unlocks a mutex twice
 * had locked it recursively, so only the last unlock counts.
 */
static bool
WakeWaiter(const Scan *scan, const Object *object, EbAction served)
{
    for (Thread *waiter = ThreadAt(scan, object->firstWaiter); waiter;
         waiter = ThreadAt(scan, waiter->nextWaiter)) {
        if (waiter->call == served && (waiter->wakeEvent == EB_NONE || object->isMutex)) {
            waiter->wakeEvent = scan->at;
            return true;
        }
    }
    return false;
}

/* Kernels wake the most urgent waiter first, so the first to return had the earliest wake-up. */
static void
ClaimFirstWake(const Scan *scan, Thread *thread)
{
    for (Thread *other = ThreadAt(scan, scan->objects.items[thread->object].firstWaiter); other;
         other = ThreadAt(scan, other->nextWaiter)) {
        if (other->call == thread->call && other->wakeEvent < thread->wakeEvent &&
            other->wakeEvent > thread->blockEvent) {
            const uint32_t later = thread->wakeEvent;
            thread->wakeEvent = other->wakeEvent;
            other->wakeEvent = later;
        }
    }
}

/* The thread timed out, so the wake-up that was assigned to it belongs to another waiter. */
static void
PassWakeOn(const Scan *scan, Thread *thread)
{
    for (Thread *other = ThreadAt(scan, scan->objects.items[thread->object].firstWaiter);
         other && thread->wakeEvent != EB_NONE; other = ThreadAt(scan, other->nextWaiter)) {
        if (other->call == thread->call && other->wakeEvent == EB_NONE &&
            other->blockEvent < thread->wakeEvent) {
            other->wakeEvent = thread->wakeEvent;
            break;
        }
    }
    thread->wakeEvent = EB_NONE;
}

/* Ends the thread's call. If it was blocked, marks the event that woke it, if any. */
static void
EndCall(const Scan *scan, Thread *thread)
{
    if (thread->blockEvent != EB_NONE) {
        uint32_t *link = &scan->objects.items[thread->object].firstWaiter;
        while (ThreadAt(scan, *link) != thread) {
            link = &scan->threads.items[*link].nextWaiter;
        }
        *link = thread->nextWaiter;
        if (thread->wakeEvent != EB_NONE) {
            EventAt(scan, thread->wakeEvent)->impliesWake = true;
            EventAt(scan, thread->wakeEvent)->task = thread->id;
        }
    }
    StopLending(scan, thread);
    thread->blockEvent = EB_NONE;
    thread->call = EB_DO_IGNORE;
    thread->isWaiting = thread->hasWokenWaiter = false;
}

static void
Proceed(const Scan *scan, Thread *thread, bool hasFailed)
{
    if (thread->blockEvent != EB_NONE) {
        (hasFailed ? PassWakeOn : ClaimFirstWake)(scan, thread);
    }
    if (thread->call == EB_DO_TAKE && !hasFailed) {
        Object *object = &scan->objects.items[thread->object];
        object->owner = scan->cpu->thread;
        for (Thread *waiter = ThreadAt(scan, object->firstWaiter); waiter;
             waiter = ThreadAt(scan, waiter->nextWaiter)) {
            Lend(scan, waiter, object);
        }
    }
    EndCall(scan, thread);
}

static void
Call(Scan *scan, const EbRule *rule, const EbSlot *slots)
{
    const char *kind = rule->operands[EB_KEY_KIND].text;
    const Object fresh = {EB_NONE, EB_NONE, kind && strcmp(kind, EB_MUTEX_KIND) == 0};
    const uint32_t number =
        EbNumberKey(scan->engine, &scan->objectById, EbRuleNumber(rule, EB_KEY_OBJECT, slots));
    const Object *object = EB_ITEM(scan->engine, &scan->objects, number, fresh);
    if (!object) {
        scan->hasFailed = true;
        return;
    }
    Thread *thread = Caller(scan);
    if (thread) {
        Proceed(scan, thread, false);
    }
    const EbAction served = rule->action == EB_DO_GIVE      ? EB_DO_TAKE
                            : rule->action == EB_DO_SEND    ? EB_DO_RECEIVE
                            : rule->action == EB_DO_RECEIVE ? EB_DO_SEND
                                                            : EB_DO_IGNORE;
    const bool hasWokenWaiter = WakeWaiter(scan, object, served);
    if (thread) {
        thread->call = rule->action;
        thread->object = number;
        thread->hasWokenWaiter = hasWokenWaiter;
    }
}

/* The thread runs again, or the trace ends. */
static void
EndAbsence(Scan *scan, Thread *thread)
{
    if (thread->absence == EB_NONE) {
        return;
    }
    Switch *change = &scan->switches.items[thread->absence];
    EbHeldEvent *event = EventAt(scan, change->event);
    thread->absence = EB_NONE;
    event->leavesWaiting = scan->cpus[event->cpu].idleUntil > change->event;
    change->isUnexplained &= !event->leavesWaiting;
    if (!event->leavesWaiting && change->to != EB_NONE && !change->mayInherit) {
        scan->hasFailed |= !EbCountSwitch(scan->engine, &scan->preemptions, change->from,
                                          change->to, change->weight);
    }
}

static bool
IsPrompt(const Scan *scan)
{
    const Cpu *cpu = scan->cpu;
    return cpu->depth > 0 || (cpu->isAfterInterrupt &&
                              (cpu->isLeaving || EventAt(scan, scan->at)->time - cpu->returnTime <=
                                                     PROMPT_NANOSECONDS));
}

static void
Dispatch(Scan *scan, uint32_t next)
{
    Cpu *cpu = scan->cpu;
    Thread *leaving = next == cpu->thread ? NULL : ThreadAt(scan, cpu->thread);
    Thread *coming = ThreadAt(scan, next);
    Switch change = {scan->at, cpu->thread, next, IsPrompt(scan) ? EB_PROMPT : EB_UNPROMPTED,
                     .mayInherit = coming && MayHaveInherited(scan, coming)};
    if (leaving && leaving->isWaiting) {
        EventAt(scan, scan->at)->leavesWaiting =
            leaving->blockEvent != EB_NONE && leaving->wakeEvent == EB_NONE;
    } else if (leaving && !leaving->isIdle) {
        change.weight = leaving->hasWokenWaiter ? EB_IN_CALL : change.weight;
        change.isUnexplained = !leaving->hasWokenWaiter && leaving->call != EB_DO_GIVE;
        leaving->absence = (uint32_t)scan->switches.count;
    }
    if (!EB_PUSH(scan->engine, &scan->switches, change)) {
        scan->hasFailed = true;
        return;
    }
    if (coming) {
        EndAbsence(scan, coming);
        coming->isWaiting = false;
    }
    *cpu = (Cpu){.thread = next,
                 .idleUntil = coming && coming->isIdle ? scan->at + 1 : cpu->idleUntil};
}

static void
DispatchNextToLeave(Scan *scan)
{
    const uint32_t place = scan->backlog->nextLeaves[scan->at];
    const EbHeldEvent *leave = place == EB_NONE ? NULL : EventAt(scan, place);
    if (leave) {
        Dispatch(scan,
                 ThreadOf(scan, EbRuleFor(&leave->type->rules, EB_DO_LEAVE), EbHeldSlots(leave)));
    } else if (scan->cpu->thread != EB_NONE) {
        Dispatch(scan, EB_NONE);
    }
}

static void
MarkIdle(const Scan *scan, const EbRule *rule, const EbSlot *slots)
{
    Thread *thread = Caller(scan);
    if (thread &&
        (thread->isIdle || EbIsIdleName(scan->model, thread->name, EbRuleIsCertain(rule, slots)))) {
        thread->isIdle = true;
        scan->cpu->idleUntil = scan->at + 1;
    }
}

static void
FollowCpu(Scan *scan, const EbRule *rule, const EbSlot *slots)
{
    Cpu *cpu = scan->cpu;
    if (rule->action == EB_DO_LEAVE) {
        const uint32_t thread = ThreadOf(scan, rule, slots);
        cpu->thread = cpu->thread == EB_NONE ? thread : cpu->thread;
        cpu->isAfterInterrupt = IsPrompt(scan);
        cpu->isLeaving = true;
    } else if (rule->action == EB_DO_SWITCH && EbRuleHas(rule, EB_KEY_TASK)) {
        Dispatch(scan, ThreadOf(scan, rule, slots));
    } else if (rule->action == EB_DO_SWITCH) {
        Dispatch(scan, EB_NONE);
        cpu->idleUntil = scan->at + 1;
    } else if (rule->action == EB_DO_INTERRUPT) {
        cpu->depth++;
    } else if (rule->action == EB_DO_RETURN) {
        cpu->depth -= cpu->depth > 0;
        cpu->isAfterInterrupt = true;
        cpu->returnTime = EventAt(scan, scan->at)->time;
    } else if (rule->action == EB_DO_IDLE) {
        MarkIdle(scan, rule, slots);
    }
}

static void
FollowThread(Scan *scan, const EbRule *rule, const EbSlot *slots)
{
    const EbAction action = rule->action;
    Thread *thread =
        EbRuleHas(rule, EB_KEY_TASK) ? ThreadAt(scan, ThreadOf(scan, rule, slots)) : Caller(scan);
    if (!thread) {
        return;
    }
    const bool isOwn = thread == Caller(scan);
    const bool isAboutToBlock =
        action == EB_DO_AWAIT && thread->call != EB_DO_IGNORE && !thread->hasWokenWaiter;
    if (isOwn && (action == EB_DO_BLOCK || isAboutToBlock)) {
        Block(scan, thread);
    } else if (action == EB_DO_PROCEED) {
        Proceed(scan, thread, EbRuleNumber(rule, EB_KEY_RESULT, slots));
    } else if (action == EB_DO_CREATE || action == EB_DO_DELETE) {
        EndAbsence(scan, thread);
        EndCall(scan, thread);
    }
    if (action == EB_DO_DELAY || action == EB_DO_SUSPEND || action == EB_DO_DELETE) {
        if (thread->absence != EB_NONE) {
            scan->switches.items[thread->absence].isUnexplained = false;
        }
        thread->isWaiting = true;
        thread->absence = EB_NONE;
    }
}

/* Ends all absences and calls, at a gap or at the end: later events cannot explain them. */
static void
SettleAll(Scan *scan)
{
    for (size_t i = 0; i < scan->threads.count; i++) {
        Thread *thread = &scan->threads.items[i];
        /* If that call had woken the thread, it would have run before the idle thread. */
        if (thread->blockEvent != EB_NONE && thread->wakeEvent != EB_NONE && thread->isWaiting &&
            scan->cpus[EventAt(scan, thread->wakeEvent)->cpu].idleUntil > thread->wakeEvent) {
            thread->wakeEvent = EB_NONE;
        }
        EndAbsence(scan, thread);
        EndCall(scan, thread);
    }
}

static void
FollowEvent(Scan *scan, const EbHeldEvent *event)
{
    const uint64_t busy = EB_ACTION(PROCEED) | EB_ACTION(TAKE) | EB_ACTION(GIVE) | EB_ACTION(SEND) |
                          EB_ACTION(RECEIVE);
    const EbBoundRules *rules = &event->type->rules;
    const bool lacksSwitches = scan->backlog->nextLeaves != NULL;
    const bool isLeave = rules->actions & EB_ACTION(LEAVE);
    if (lacksSwitches && !isLeave && scan->cpu->thread == EB_NONE) {
        DispatchNextToLeave(scan);
    }
    scan->cpu->isAfterInterrupt &= !(rules->actions & busy);
    const EbSlot *slots = rules->count > 0 ? EbHeldSlots(event) : NULL;
    for (size_t i = 0; i < rules->count && !scan->hasFailed; i++) {
        const EbRule *rule = &rules->items[i];
        if (rule->action <= EB_DO_IDLE) {
            FollowCpu(scan, rule, slots);
        } else if (rule->action <= EB_DO_AWAIT) {
            FollowThread(scan, rule, slots);
        } else if (EbRuleIsCall(rule)) {
            Call(scan, rule, slots);
        }
    }
    if (lacksSwitches && isLeave && !scan->hasFailed) {
        DispatchNextToLeave(scan);
    }
}

static void
FollowEvents(Scan *scan)
{
    const EbBacklog *backlog = scan->backlog;
    for (size_t i = 0; i < EB_MAX_CPUS; i++) {
        scan->cpus[i].thread = EB_NONE;
    }
    for (; scan->at < backlog->events.count && !scan->hasFailed; scan->at++) {
        const EbHeldEvent *event = EventAt(scan, scan->at);
        scan->cpu = &scan->cpus[event->cpu];
        if (!event->type) {
            const Switch gap = {.event = scan->at, .from = EB_NONE, .to = EB_NONE};
            SettleAll(scan);
            *scan->cpu = (Cpu){.thread = EB_NONE};
            scan->hasFailed |= !EB_PUSH(scan->engine, &scan->switches, gap);
        } else if (scan->model->streams.items[event->stream].isScheduled) {
            FollowEvent(scan, event);
        }
    }
    if (!scan->hasFailed) {
        SettleAll(scan);
    }
}

/* A thread in the second pass. Its superiors are the threads that are surely more urgent. */
typedef struct Standing {
    const Switch *absence; /* the current one if it is unexplained, or NULL */
    uint32_t superiorCount;
    uint32_t superiors[MOST_SUPERIORS];
} Standing;

static bool
IsSurePreemption(const Scan *scan, const Switch *change)
{
    return change->weight == EB_PROMPT &&
           EbSurelyPreempts(&scan->preemptions, change->to, change->from);
}

static void
MarkOutrankedAbsences(const Scan *scan, Standing *standings)
{
    uint32_t lastGap = 0;
    for (size_t i = 0; i < scan->switches.count; i++) {
        const Switch *change = &scan->switches.items[i];
        const EbHeldEvent *event = EventAt(scan, change->event);
        lastGap = event->type ? lastGap : change->event;
        if (change->isUnexplained) {
            standings[change->from].absence = change;
            EventAt(scan, change->event)->mayLeaveWaiting = !IsSurePreemption(scan, change);
        }
        if (change->to == EB_NONE) {
            continue;
        }
        Standing *coming = &standings[change->to];
        coming->absence = NULL;
        for (uint32_t j = 0; j < coming->superiorCount && !change->mayInherit; j++) {
            const Switch *absence = standings[coming->superiors[j]].absence;
            if (absence && absence->event >= lastGap &&
                EventAt(scan, absence->event)->cpu == event->cpu) {
                /*
                 * A thread that was surely preempted may be ready behind an unlogged inheritance.
                 */
                EbHeldEvent *leave = EventAt(scan, absence->event);
                leave->leavesWaiting |= !IsSurePreemption(scan, absence);
                leave->mayLeaveWaiting = true;
            }
        }
    }
}

static bool
UseRanks(const Scan *scan)
{
    Standing *standings = EbAllocateZeroed(scan->engine, scan->threads.count, sizeof *standings);
    if (!standings) {
        return false;
    }
    for (size_t i = 0; i < scan->preemptions.pairs.count; i++) {
        const EbPairScore *pair = &scan->preemptions.pairs.items[i];
        Standing *inferior = &standings[pair->from];
        if (inferior->superiorCount < MOST_SUPERIORS &&
            EbSurelyPreempts(&scan->preemptions, pair->to, pair->from) &&
            EbOutranks(&scan->preemptions, pair->to, pair->from)) {
            inferior->superiors[inferior->superiorCount++] = pair->to;
        }
    }
    MarkOutrankedAbsences(scan, standings);
    EbFree(scan->engine, standings);
    return true;
}

bool
EbInferWaits(EbMapped *model)
{
    EbEngine *engine = model->scheduler.base->engine;
    Scan *scan = EbAllocateZeroed(engine, 1, sizeof *scan);
    if (!scan) {
        return false;
    }
    scan->engine = engine;
    scan->model = model;
    scan->backlog = &model->backlog;
    FollowEvents(scan);
    const bool isDone = !scan->hasFailed && UseRanks(scan);
    EbMapFree(engine, &scan->threadById);
    EbMapFree(engine, &scan->objectById);
    EbFree(engine, scan->threads.items);
    EbFree(engine, scan->objects.items);
    EbFree(engine, scan->switches.items);
    EbFreePreemptions(engine, &scan->preemptions);
    EbFree(engine, scan);
    return isDone;
}

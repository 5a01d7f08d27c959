/*
 * Reports the waits, calls and priorities of a mapped log to waits/builder.h, by following the
 * rules of each row. A loan is priority inheritance: a waiter lends its priority to the borrower,
 * which holds the mutex.
 */
#include "import/linux.h"
#include "import/maps/source.h"
#include "waits/builder.h"

/* A task that raises another's priority has lent its own if it blocks within this time. */
enum { LOAN_NANOSECONDS = 50000 };

/* The kernel call that a context is in. */
typedef struct PendingCall {
    uint64_t object;
    uint32_t objectType; /* EB_NONE if the call has no object */
    EbOperation operation;
    uint32_t borrower; /* got the caller's priority before the caller blocked; or EB_NONE */
    EbRow changeRow;   /* of that priority change, if it may not be a loan; else EB_NONE */
    uint64_t sleepCall;

    /* The object of an `await`. It outlasts nested calls: a condition's wait unlocks a mutex. */
    uint64_t awaited;
    uint32_t awaitedType;
} PendingCall;

/* A context's latest wake-ups, which must outlast its PendingCall. */
typedef struct LastWake {
    uint32_t endedWait; /* an ended wait for an object whose call has not returned; or EB_NONE */
    EbCause waking;     /* the latest wake-up that came while the task was not waiting */
} LastWake;

typedef struct Pass {
    EbPass common;
    PendingCall *pendingCalls; /* both arrays are by context, from the pass's first */
    LastWake *lastWakes;
    bool hasSwitched[EB_MAX_CPUS];
    uint32_t latestPend; /* the latest pend to begin, and the locator of its event */
    uint64_t latestPendLocator;
    uint32_t placeholder; /* the latest placeholder to lose its CPU, and that event's locator */
    uint64_t placeholderLocator;

    /* The latest logged event, as opposed to a stateChange. */
    const EbMappedType *type;
    uint32_t typeNumber;
    uint64_t locator;
    uint32_t context;
    PendingCall endedSend; /* the call that returned in this event or the previous one */
} Pass;

static const PendingCall noCall = {
    .objectType = EB_NONE, .borrower = EB_NONE, .changeRow = EB_NONE, .awaitedType = EB_NONE};

static PendingCall *
PendingCallOf(const Pass *pass, uint32_t context)
{
    return &pass->pendingCalls[context - pass->common.contexts.first];
}

static LastWake *
LastWakeOf(const Pass *pass, uint32_t context)
{
    return &pass->lastWakes[context - pass->common.contexts.first];
}

static uint64_t
Number(const Pass *pass, const EbRule *rule, EbRuleKey key)
{
    return EbRuleNumber(rule, key, EbSlotsOf(pass->type, pass->locator));
}

static uint32_t
SubjectOf(const Pass *pass, const EbRule *rule)
{
    return EbRuleHas(rule, EB_KEY_TASK) && rule->action != EB_DO_SWITCH
               ? EbFindTask(pass->common.builder, pass->context, Number(pass, rule, EB_KEY_TASK))
               : pass->context;
}

static bool
ReportLoan(const Pass *pass, uint32_t lender, uint32_t borrower)
{
    EbWaitsBuilder *builder = pass->common.builder;
    const EbContextWaits *waits = &builder->waits->contexts.items[borrower];
    if (builder->waitStates[lender].open[EB_WAIT_PEND] != EB_NONE && waits->priorities.count > 0) {
        waits->priorities.items[waits->priorities.count - 1].isLent = true;
    }
    return EbReportLending(builder, lender, borrower);
}

/*
 * The task that borrows from a wait that begins at this row. A mere priority change is no loan to a
 * wait that names its object: a logged wait for a mutex would have begun before the change.
 */
static uint32_t
BorrowerAt(const Pass *pass, const PendingCall *pending, EbRow row)
{
    const EbBase *base = pass->common.base;
    return pending->changeRow == EB_NONE ||
                   (pending->objectType == EB_NONE &&
                    EbTimeAt(base, row) - EbTimeAt(base, pending->changeRow) <= LOAN_NANOSECONDS)
               ? pending->borrower
               : EB_NONE;
}

/* A loan is logged before the lender blocks, except where Zephyr logs the mutex's calls. */
static bool
ReportPriority(Pass *pass, EbRow row, const EbRule *rule)
{
    EbWaitsBuilder *builder = pass->common.builder;
    const uint32_t task = SubjectOf(pass, rule);
    if (task == EB_NONE || EbContextOf(pass->common.base, task)->kind != EB_TASK) {
        return true;
    }
    const int64_t priority = (int64_t)Number(pass, rule, EB_KEY_PRIORITY);
    const int64_t former = builder->waitStates[task].priority;
    if (rule->action == EB_DO_PRIORITY &&
        builder->waits->contexts.items[task].priorities.count == 0) {
        /* Record a change even if the task is listed with this priority, as its first known. */
        builder->waitStates[task].priority = EB_NO_PRIORITY;
    }
    const bool isLent = task != pass->context && (former == EB_NO_PRIORITY || priority <= former) &&
                        (rule->action == EB_DO_PRIORITY || rule->action == EB_DO_INHERIT);
    const bool isStated = rule->action == EB_DO_INHERIT;
    if (isLent && (isStated || EbSourceOfType(&pass->type->type)->isPreemptive)) {
        PendingCallOf(pass, pass->context)->borrower = task;
        PendingCallOf(pass, pass->context)->changeRow = isStated ? EB_NONE : row;
    }
    return EbReportPriority(builder, row, task, priority) &&
           (!isLent || ReportLoan(pass, pass->context, task));
}

static bool
ReportObject(Pass *pass, EbRow row, const EbRule *rule)
{
    const uint32_t context = SubjectOf(pass, rule);
    if (context == EB_NONE) {
        return true;
    }
    PendingCall *pending = PendingCallOf(pass, context);
    const uint64_t object = Number(pass, rule, EB_KEY_OBJECT);
    const bool isCall = EbRuleIsCall(rule);
    if (isCall || pending->objectType == EB_NONE || pending->object != object) {
        pending->operation = isCall ? pass->type->type.role.operation : EB_TAKE;
    }
    pending->object = object;
    pending->objectType = pass->typeNumber;
    if (rule->action == EB_DO_AWAIT) {
        pending->awaited = object;
        pending->awaitedType = pass->typeNumber;
    }
    return !isCall || EbReportCall(pass->common.builder, row, context, pending->operation, object,
                                   EbFindCallResult(pass->common.base, row, rule));
}

/*
 * Finds who ended a wait, and how. A wait is served if it ends while the waker is in a call on the
 * same object, and not by a timer. The idle task wakes nobody: its events are the work of an
 * untraced interrupt. Zephyr logs the end of a put just before it wakes the reader.
 */
static void
FindWaker(const Pass *pass, uint32_t context, EbCause *cause)
{
    const EbContextKind kind = EbContextOf(pass->common.base, pass->context)->kind;
    const bool isInInterrupt = kind == EB_INTERRUPT || kind == EB_IDLE ||
                               pass->type->rules.actions & EB_ACTION(INTERRUPTED);
    const bool isKnown = isInInterrupt ? kind == EB_INTERRUPT : kind == EB_TASK;
    const PendingCall *waiter = PendingCallOf(pass, context);
    const PendingCall *waker = pass->endedSend.operation == EB_SEND && waiter->objectType == EB_NONE
                                   ? &pass->endedSend
                                   : PendingCallOf(pass, pass->context);
    cause->waker = isKnown && pass->context != context ? pass->context : EB_NONE;
    const bool hasObject = waiter->objectType != EB_NONE;
    if ((cause->waker != EB_NONE || kind == EB_IDLE || kind == EB_UNKNOWN) &&
        waker->objectType != EB_NONE &&
        (hasObject ? waiter->object == waker->object : waker->operation > EB_TAKE)) {
        cause->ending = waker->operation == EB_FLUSH ? EB_ENDED_OTHERWISE : EB_SERVED;
        cause->object = waker->object;
        cause->objectType = waker->objectType;
        cause->operation = waker->operation == EB_SEND      ? EB_RECEIVE
                           : waker->operation == EB_RECEIVE ? EB_SEND
                                                            : EB_TAKE;
    } else if (isInInterrupt && hasObject && pass->type->rules.actions & EB_ACTION(WAKE)) {
        cause->ending = EB_TIMED_OUT;
    }
}

/* The call's result overrides what the wake-up suggested. A timeout has no task as its waker. */
static void
ApplyCallResult(const Pass *pass, const EbRule *rule, EbWait *wait)
{
    if (!Number(pass, rule, EB_KEY_TIMED_OUT)) {
        wait->ending = wait->ending == EB_TIMED_OUT ? EB_ENDED_OTHERWISE : wait->ending;
        return;
    }
    wait->ending = EB_TIMED_OUT;
    if (wait->waker != EB_NONE && EbContextOf(pass->common.base, wait->waker)->kind == EB_TASK) {
        wait->waker = EB_NONE;
    }
}

static void
Proceed(Pass *pass, const EbRule *rule)
{
    PendingCall *pending = PendingCallOf(pass, pass->context);
    LastWake *lastWake = LastWakeOf(pass, pass->context);
    const PendingCall former = *pending;
    const bool isNamed = EbRuleHas(rule, EB_KEY_OBJECT);
    *pending = noCall;
    pass->endedSend = former;
    if (former.awaitedType != EB_NONE && isNamed &&
        former.awaited != Number(pass, rule, EB_KEY_OBJECT)) {
        pending->awaited = pending->object = former.awaited;
        pending->awaitedType = pending->objectType = former.awaitedType;
        pending->operation = EB_TAKE;
    }
    if (lastWake->endedWait == EB_NONE) {
        return;
    }
    EbWait *wait = &pass->common.builder->waits->all.items[lastWake->endedWait];
    if (!isNamed || wait->object == Number(pass, rule, EB_KEY_OBJECT)) {
        lastWake->endedWait = EB_NONE;
        if (EbRuleHas(rule, EB_KEY_TIMED_OUT)) {
            ApplyCallResult(pass, rule, wait);
        }
    }
}

/* One sleep may log several nested events. The first identifies the call. */
static void
NoteSleep(const Pass *pass, const EbRule *rule)
{
    const uint32_t context = SubjectOf(pass, rule);
    PendingCall *pending = context == EB_NONE ? NULL : PendingCallOf(pass, context);
    if (pending && (pending->sleepCall == 0 || rule->action == EB_DO_SLEEP)) {
        pending->sleepCall = EbSleepCall(pass->typeNumber, Number(pass, rule, EB_KEY_NUMBER) != 0);
    }
}

/* The task may be about to sleep, and this wake-up then ends that sleep. */
static void
NoteEarlyWaking(const Pass *pass, const EbRule *rule)
{
    const uint32_t task = SubjectOf(pass, rule);
    if (task != EB_NONE && !(pass->common.builder->waitStates[task].state & EB_WAIT_BITS)) {
        LastWakeOf(pass, task)->waking = EB_UNKNOWN_CAUSE;
        FindWaker(pass, task, &LastWakeOf(pass, task)->waking);
    }
}

static bool
ReportFirstTask(Pass *pass, EbRow row, const EbRule *rule, EbRuleKey key)
{
    EbWaitsBuilder *builder = pass->common.builder;
    const uint32_t cpu = EbCpuAt(pass->common.base, row);
    if (pass->hasSwitched[cpu]) {
        return true;
    }
    pass->hasSwitched[cpu] = true;
    const EbFirstTask first = {cpu, row,
                               EbFindTask(builder, pass->context, Number(pass, rule, key))};
    return EB_PUSH(pass->common.base->engine, &builder->waits->firstTasks, first);
}

/* Reports what a switch says about its outgoing task. */
static bool
ReportPrevious(Pass *pass, EbRow row, const EbRule *rule)
{
    EbWaitsBuilder *builder = pass->common.builder;
    if (EbRuleHas(rule, EB_KEY_LINUX_STATE) && pass->latestPendLocator == pass->locator) {
        builder->waits->all.items[pass->latestPend].isMidJob =
            EbIsLinuxStateMidJob(Number(pass, rule, EB_KEY_LINUX_STATE));
    }
    if (EbRuleHas(rule, EB_KEY_PREVIOUS)) {
        return ReportFirstTask(pass, row, rule, EB_KEY_PREVIOUS);
    }
    pass->hasSwitched[EbCpuAt(pass->common.base, row)] = true;
    return true;
}

static bool
FollowRule(Pass *pass, EbRow row, const EbRule *rule)
{
    if (rule->action == EB_DO_INTERRUPT) {
        EbReportEntry(pass->common.builder, row, pass->context);
        *PendingCallOf(pass, pass->context) = noCall;
    } else if (rule->action == EB_DO_PROCEED) {
        Proceed(pass, rule);
    } else if (rule->action == EB_DO_DELAY || rule->action == EB_DO_SLEEP) {
        NoteSleep(pass, rule);
    } else if (rule->action == EB_DO_WAKE && EbRuleHas(rule, EB_KEY_CERTAIN)) {
        NoteEarlyWaking(pass, rule);
    } else if (rule->action == EB_DO_LEAVE) {
        return ReportFirstTask(pass, row, rule, EB_KEY_TASK);
    } else if (EbRuleNamesObjectOfWait(rule)) {
        return ReportObject(pass, row, rule);
    }
    return (rule->action != EB_DO_SWITCH || ReportPrevious(pass, row, rule)) &&
           (!EbRuleHas(rule, EB_KEY_PRIORITY) || ReportPriority(pass, row, rule));
}

static EbCause
CauseOfEnd(const Pass *pass, uint32_t context, uint32_t state, uint64_t actions)
{
    const uint64_t waking = EB_ACTION(WAKE) | EB_ACTION(RESUME) | EB_ACTION(DELETE) |
                            EB_ACTION(GIVE) | EB_ACTION(SEND) | EB_ACTION(RECEIVE);
    EbCause cause = EB_UNKNOWN_CAUSE;
    if (actions & waking) {
        FindWaker(pass, context, &cause);
    } else if (actions & EB_ACTION(SWITCH) && state == 0) {
        cause = LastWakeOf(pass, context)->waking;
    }
    return cause;
}

/*
 * The stateChange row of a switch's outgoing task comes before the switch's own row. All other
 * stateChange rows come after the event that causes them.
 */
static bool
ReportState(Pass *pass, const EbRows *rows, size_t i)
{
    EbWaitsBuilder *builder = pass->common.builder;
    const EbRow row = rows->first + (EbRow)i;
    const uint32_t context = rows->context[i];
    const EbContextWaitState *waitState = &builder->waitStates[context];
    const uint32_t state = rows->state[i];
    const uint64_t actions =
        pass->type && rows->locator[i] == pass->locator ? pass->type->rules.actions : 0;

    /* A wake-up shows that the task was waiting, though not since when. */
    if (waitState->state & EB_STATE_UNKNOWN && state == 0 && actions & EB_ACTION(WAKE) &&
        !EbReportState(builder, row, context, EB_PENDED, &EB_UNKNOWN_CAUSE)) {
        return false;
    }
    const uint32_t former = waitState->state == EB_NONE ? 0 : waitState->state;
    const uint32_t begun = state & EB_WAIT_BITS & ~former;
    const uint32_t ended = former & EB_WAIT_BITS & ~state;
    PendingCall *pending = PendingCallOf(pass, context);
    EbCause cause = ended ? CauseOfEnd(pass, context, state, actions) : EB_UNKNOWN_CAUSE;
    cause.isLogged = !(actions & EB_ACTION(DECLARE));
    cause.sleepCall = pending->sleepCall;
    if (begun & EB_PENDED) {
        cause.object = pending->object;
        cause.objectType = pending->objectType;
        cause.operation = pending->objectType == EB_NONE ? EB_NO_OPERATION : pending->operation;
    }
    const uint32_t borrower = begun & EB_PENDED ? BorrowerAt(pass, pending, row) : EB_NONE;
    if (ended & EB_PENDED) {
        LastWakeOf(pass, context)->endedWait =
            pending->objectType == EB_NONE ? EB_NONE : waitState->open[EB_WAIT_PEND];
        *pending = noCall;
    }
    pending->sleepCall = ended & EB_DELAYED ? 0 : pending->sleepCall;
    if (!EbReportState(builder, row, context, state, &cause)) {
        return false;
    }
    if (begun & EB_PENDED) {
        pass->latestPend = waitState->open[EB_WAIT_PEND];
        pass->latestPendLocator = rows->locator[i];
        const EbType *type =
            cause.operation == EB_TAKE ? pass->common.base->types.items[cause.objectType] : NULL;
        if (type && EbSourceOfType(type)->lacksWakeUps &&
            strcmp(type->objectKind, EB_MUTEX_KIND) == 0) {
            EbReportMutexWait(builder, context);
        }
    }
    return borrower == EB_NONE || ReportLoan(pass, context, borrower);
}

/*
 * A CPU's first switch reveals which task its placeholder stood for, and the rows of both come just
 * before the switch. A call that the placeholder has begun then belongs to that task.
 */
static void
TakeOverFromPlaceholder(Pass *pass, const EbRows *rows, size_t i)
{
    const uint32_t context = rows->context[i];
    const EbContextKind kind = EbContextOf(pass->common.base, context)->kind;
    if (kind == EB_UNKNOWN) {
        pass->placeholder = context;
        pass->placeholderLocator = rows->locator[i];
    } else if (kind == EB_TASK && rows->locator[i] == pass->placeholderLocator) {
        *PendingCallOf(pass, context) = *PendingCallOf(pass, pass->placeholder);
        *PendingCallOf(pass, pass->placeholder) = noCall;
        pass->placeholderLocator = 0;
    }
}

static bool
ReportUnclearLeave(const Pass *pass, EbRow row)
{
    const EbMappedSource *source = EbSourceOfType(&pass->type->type);
    const uint32_t task =
        source->lacksWakeUps ? EbMapGet(&source->unclearLeaves, pass->locator) : EB_NONE;
    EbContextWaits *contexts = pass->common.builder->waits->contexts.items;
    return task == EB_NONE ||
           EB_PUSH(pass->common.base->engine,
                   &contexts[pass->common.contexts.first + task].unclearLeaves, row);
}

static bool
Begin(EbPass *common)
{
    Pass *pass = (Pass *)common;
    const uint32_t count = common->contexts.count;
    pass->pendingCalls = EbAllocate(common->base->engine, count, sizeof *pass->pendingCalls);
    pass->lastWakes = EbAllocate(common->base->engine, count, sizeof *pass->lastWakes);
    for (uint32_t i = 0; pass->pendingCalls && pass->lastWakes && i < count; i++) {
        pass->pendingCalls[i] = noCall;
        pass->lastWakes[i] = (LastWake){EB_NONE, EB_UNKNOWN_CAUSE};
    }
    return pass->pendingCalls && pass->lastWakes;
}

static bool
Read(EbPass *common, const EbRows *rows, size_t first, size_t end)
{
    Pass *pass = (Pass *)common;
    for (size_t i = first; i < end; i++) {
        const EbType *type = common->base->types.items[rows->type[i]];
        if (type->role.operation != EB_IMPLIED) {
            if (EB_RARELY(pass->endedSend.operation == EB_SEND) &&
                !(pass->type->rules.actions & EB_ACTION(PROCEED) &&
                  pass->context == rows->context[i])) {
                pass->endedSend = noCall;
            }
            pass->type = (const EbMappedType *)type;
            pass->typeNumber = rows->type[i];
            pass->locator = rows->locator[i];
            pass->context = rows->context[i];
            if (!ReportUnclearLeave(pass, rows->first + (EbRow)i)) {
                return false;
            }
            for (size_t j = 0; j < pass->type->rules.count; j++) {
                if (!FollowRule(pass, rows->first + (EbRow)i, &pass->type->rules.items[j])) {
                    return false;
                }
            }
        } else if (rows->locator[i] != pass->locator && !(rows->state[i] & EB_RUNNING)) {
            TakeOverFromPlaceholder(pass, rows, i);
        }
        if (EbTakeState(common->builder, rows->context[i], rows->state[i]) &&
            !ReportState(pass, rows, i)) {
            return false;
        }
    }
    return true;
}

static bool
Finish(EbPass *common)
{
    const EbMappedType *type = ((const Pass *)common)->type;
    const EbMappedSource *source = type ? EbSourceOfType(&type->type) : NULL;
    for (uint32_t i = 0; source && source->lacksWakeUps && i < common->contexts.count; i++) {
        common->builder->waits->contexts.items[common->contexts.first + i].lacksWakeUps = true;
    }
    return !source || !source->isPreemptive || EbRankTasks(common);
}

static void
End(EbPass *common)
{
    EbFree(common->base->engine, ((Pass *)common)->pendingCalls);
    EbFree(common->base->engine, ((Pass *)common)->lastWakes);
}

const EbPassMethods ebMappedWaits = {sizeof(Pass), Begin, Read, End, Finish};

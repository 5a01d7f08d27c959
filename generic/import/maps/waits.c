/*
 * Reports the waits, calls and priorities of a mapped log, by following the rules of its rows.
 */
#include "import/linux.h"
#include "import/maps/source.h"
#include "waits/builder.h"

/* A change of another task's priority is a loan if the one that makes it blocks this soon after. */
enum { LOAN_NANOSECONDS = 50000 };

/* What a context is in the middle of. */
typedef struct PendingCall {
    uint64_t object;
    uint32_t objectType; /* EB_NONE if it deals with no object */
    EbOperation operation;
    uint32_t borrower; /* of its priority, ahead of its wait; or EB_NONE */
    EbRow changeRow;   /* where that is not known to be a loan; or EB_NONE */
    uint64_t sleepCall;

    /* What it awaits, which outlasts the calls inside: a wait for a condition unlocks a mutex. */
    uint64_t awaited;
    uint32_t awaitedType;
} PendingCall;

/* What outlasts a context's calls. */
typedef struct Memory {
    uint32_t endedWait; /* for an object, in a call that has not returned; or EB_NONE */
    EbCause waking;     /* the latest that found it running */
} Memory;

typedef struct Pass {
    EbPass common;
    PendingCall *pendingCalls; /* these two by context, from the pass's first */
    Memory *memories;
    bool hasSwitched[EB_MAX_CPUS];
    uint32_t latestPend; /* and the locator of the event that began it */
    uint64_t latestPendLocator;
    uint32_t placeholder; /* the latest to lose its CPU, and by which event */
    uint64_t placeholderLocator;

    /* The latest event of the trace's own. */
    const EbMappedType *type;
    uint32_t typeNumber;
    uint64_t locator;
    uint32_t context;
    PendingCall endedSend; /* that returned in the event before, or in that one */
} Pass;

static const PendingCall nothing = {
    .objectType = EB_NONE, .borrower = EB_NONE, .changeRow = EB_NONE, .awaitedType = EB_NONE};

static PendingCall *
PendingCallOf(const Pass *pass, uint32_t context)
{
    return &pass->pendingCalls[context - pass->common.contexts.first];
}

static Memory *
MemoryOf(const Pass *pass, uint32_t context)
{
    return &pass->memories[context - pass->common.contexts.first];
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

/* A wait that names its object is no mutex's, or it would have begun before the change. */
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

/* A priority is lent before the lender is seen to block, unless Zephyr logs the mutex's calls. */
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
        /* It is a change even if the task is listed with it, for want of an earlier one. */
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
 * A wait is served if it ends while the waker deals with its object, and not by a timer. The idle
 * task wakes nobody: what happens in it is the work of an interrupt that is not traced. Zephyr
 * logs the end of a put just before it wakes the reader.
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
    const bool isWhole = waiter->objectType != EB_NONE;
    if ((cause->waker != EB_NONE || kind == EB_IDLE || kind == EB_UNKNOWN) &&
        waker->objectType != EB_NONE &&
        (isWhole ? waiter->object == waker->object : waker->operation > EB_TAKE)) {
        cause->ending = waker->operation == EB_FLUSH ? EB_ENDED_OTHERWISE : EB_SERVED;
        cause->object = waker->object;
        cause->objectType = waker->objectType;
        cause->operation = waker->operation == EB_SEND      ? EB_RECEIVE
                           : waker->operation == EB_RECEIVE ? EB_SEND
                                                            : EB_TAKE;
    } else if (isInInterrupt && isWhole && pass->type->rules.actions & EB_ACTION(WAKE)) {
        cause->ending = EB_TIMED_OUT;
    }
}

/* The call's result outweighs the look of the wake-up, and a timeout is no task's doing. */
static void
JudgeWait(const Pass *pass, const EbRule *rule, EbWait *wait)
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
    Memory *memory = MemoryOf(pass, pass->context);
    const PendingCall former = *pending;
    const bool isNamed = EbRuleHas(rule, EB_KEY_OBJECT);
    *pending = nothing;
    pass->endedSend = former;
    if (former.awaitedType != EB_NONE && isNamed &&
        former.awaited != Number(pass, rule, EB_KEY_OBJECT)) {
        pending->awaited = pending->object = former.awaited;
        pending->awaitedType = pending->objectType = former.awaitedType;
        pending->operation = EB_TAKE;
    }
    if (memory->endedWait == EB_NONE) {
        return;
    }
    EbWait *wait = &pass->common.builder->waits->all.items[memory->endedWait];
    if (!isNamed || wait->object == Number(pass, rule, EB_KEY_OBJECT)) {
        memory->endedWait = EB_NONE;
        if (EbRuleHas(rule, EB_KEY_TIMED_OUT)) {
            JudgeWait(pass, rule, wait);
        }
    }
}

/* One call may pass several hooks, of which the first tells which call it is. */
static void
NoteSleep(const Pass *pass, const EbRule *rule)
{
    const uint32_t context = SubjectOf(pass, rule);
    PendingCall *pending = context == EB_NONE ? NULL : PendingCallOf(pass, context);
    if (pending && (pending->sleepCall == 0 || rule->action == EB_DO_SLEEP)) {
        pending->sleepCall = EbSleepCall(pass->typeNumber, Number(pass, rule, EB_KEY_NUMBER) != 0);
    }
}

/* The task may be on its way to a sleep, which this wake-up then ends. */
static void
NoteEarlyWaking(const Pass *pass, const EbRule *rule)
{
    const uint32_t task = SubjectOf(pass, rule);
    if (task != EB_NONE && !(pass->common.builder->waitStates[task].state & EB_WAIT_BITS)) {
        MemoryOf(pass, task)->waking = EB_UNKNOWN_CAUSE;
        FindWaker(pass, task, &MemoryOf(pass, task)->waking);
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

/* What a switch says of the task that it has taken off. */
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
        *PendingCallOf(pass, pass->context) = nothing;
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
        cause = MemoryOf(pass, context)->waking;
    }
    return cause;
}

/* A task that a switch takes off its CPU is shown before the switch, and others after the event. */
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
        MemoryOf(pass, context)->endedWait =
            pending->objectType == EB_NONE ? EB_NONE : waitState->open[EB_WAIT_PEND];
        *pending = nothing;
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
 * Ahead of a CPU's first switch come the rows of its placeholder, and of the task that this stood
 * for. The call that the one has begun is the other's.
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
        *PendingCallOf(pass, pass->placeholder) = nothing;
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
    pass->memories = EbAllocate(common->base->engine, count, sizeof *pass->memories);
    for (uint32_t i = 0; pass->pendingCalls && pass->memories && i < count; i++) {
        pass->pendingCalls[i] = nothing;
        pass->memories[i] = (Memory){EB_NONE, EB_UNKNOWN_CAUSE};
    }
    return pass->pendingCalls && pass->memories;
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
                pass->endedSend = nothing;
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
    EbFree(common->base->engine, ((Pass *)common)->memories);
}

const EbPassMethods ebMappedWaits = {sizeof(Pass), Begin, Read, End, Finish};

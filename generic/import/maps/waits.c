/*
 * Reports the waits, calls and priorities of a mapped log to waits/builder.h, by following the
 * rules of each row. A loan is priority inheritance: a waiter lends its priority to the borrower,
 * which holds the mutex.
 */
#include "import/linux.h"
#include "import/maps/pass.h"

/* A task that raises another's priority has lent its own if it blocks within this time. */
enum { LOAN_NANOSECONDS = 50000 };

static const EbPendingCall noCall = {
    .objectType = EB_NONE, .borrower = EB_NONE, .changeRow = EB_NONE, .awaitedType = EB_NONE};

static EbLastWake *
LastWakeOf(const EbMappedPass *pass, uint32_t context)
{
    return &pass->lastWakes[context - pass->common.contexts.first];
}

static uint64_t
Number(const EbMappedPass *pass, const EbRule *rule, EbRuleKey key)
{
    return EbRuleNumber(rule, key, EbSlotsOf(pass->type, pass->locator));
}

static uint32_t
SubjectOf(const EbMappedPass *pass, const EbRule *rule)
{
    return EbRuleHas(rule, EB_KEY_TASK) && rule->action != EB_DO_SWITCH
               ? EbFindTask(pass->common.builder, pass->context, Number(pass, rule, EB_KEY_TASK))
               : pass->context;
}

static bool
ReportLoan(const EbMappedPass *pass, uint32_t lender, uint32_t borrower)
{
    EbWaitsBuilder *builder = pass->common.builder;
    const EbContextWaits *waits = &builder->waits->contexts.items[borrower];
    if (builder->waitStates[lender].open[EB_WAIT_PEND] != EB_NONE && waits->priorities.count > 0) {
        waits->priorities.items[waits->priorities.count - 1].isLent = true;
    }
    return EbReportLending(builder, lender, borrower);
}

/* A Linux task may get its lock without blocking, after it has lent its priority. */
static bool
IsStillLent(const EbMappedPass *pass, uint32_t lender, uint32_t borrower)
{
    const EbContextWaitState *states = pass->common.builder->waitStates;
    return borrower != EB_NONE && (states[lender].priority == EB_NO_PRIORITY ||
                                   states[borrower].priority <= states[lender].priority);
}

/*
 * The task that borrows from a wait that begins at this row. A mere priority change is no loan to a
 * wait that names its object: a logged wait for a mutex would have begun before the change.
 */
static uint32_t
BorrowerAt(const EbMappedPass *pass, uint32_t context, EbRow row)
{
    const EbBase *base = pass->common.base;
    const EbPendingCall *pending = EbPendingCallOf(pass, context);
    const bool isLoan =
        pending->changeRow == EB_NONE
            ? IsStillLent(pass, context, pending->borrower)
            : pending->objectType == EB_NONE &&
                  EbTimeAt(base, row) - EbTimeAt(base, pending->changeRow) <= LOAN_NANOSECONDS;
    return isLoan ? pending->borrower : EB_NONE;
}

/* A loan is logged before the lender blocks, except where Zephyr logs the mutex's calls. */
static bool
ReportPriority(EbMappedPass *pass, EbRow row, const EbRule *rule)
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
        /* The loan is passed down a chain of holders, of which the first holds the lender's lock.
         */
        EbPendingCall *pending = EbPendingCallOf(pass, pass->context);
        if (!isStated || !IsStillLent(pass, pass->context, pending->borrower)) {
            pending->borrower = task;
        }
        pending->changeRow = isStated ? EB_NONE : row;
    }
    return EbReportPriority(builder, row, task, priority) &&
           (!isLent || ReportLoan(pass, pass->context, task));
}

static bool
ReportObject(EbMappedPass *pass, EbRow row, const EbRule *rule)
{
    const uint32_t context = SubjectOf(pass, rule);
    if (context == EB_NONE) {
        return true;
    }
    EbPendingCall *pending = EbPendingCallOf(pass, context);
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
    if (pass->futexes && pass->type->type.role.operation == EB_FUTEX_CALL) {
        return EbFollowFutexRule(pass, rule);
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
FindWaker(const EbMappedPass *pass, uint32_t context, EbCause *cause)
{
    const EbContextKind kind = EbContextOf(pass->common.base, pass->context)->kind;
    const bool isInInterrupt = kind == EB_INTERRUPT || kind == EB_IDLE ||
                               pass->type->rules.actions & EB_ACTION(INTERRUPTED);
    const bool isKnown = isInInterrupt ? kind == EB_INTERRUPT : kind == EB_TASK;
    const EbPendingCall *waiter = EbPendingCallOf(pass, context);
    const EbPendingCall *waker =
        pass->endedSend.operation == EB_SEND && waiter->objectType == EB_NONE
            ? &pass->endedSend
            : EbPendingCallOf(pass, pass->context);
    cause->waker = isKnown && pass->context != context ? pass->context : EB_NONE;
    const bool hasObject = waiter->objectType != EB_NONE;
    if ((cause->waker != EB_NONE || kind == EB_IDLE || kind == EB_UNKNOWN) &&
        waker->objectType != EB_NONE &&
        (hasObject ? waiter->object == waker->object || (waiter->isShared && waker->isShared)
                   : waker->operation > EB_TAKE)) {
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
ApplyCallResult(const EbMappedPass *pass, const EbRule *rule, EbWait *wait)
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
Proceed(EbMappedPass *pass, const EbRule *rule)
{
    EbPendingCall *pending = EbPendingCallOf(pass, pass->context);
    EbLastWake *lastWake = LastWakeOf(pass, pass->context);
    const EbPendingCall former = *pending;
    const bool isNamed = EbRuleHas(rule, EB_KEY_OBJECT);
    *pending = noCall;
    if (pass->timers) {
        EbForgetSleep(pass, pass->context);
    }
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
NoteSleep(const EbMappedPass *pass, const EbRule *rule)
{
    const uint32_t context = SubjectOf(pass, rule);
    EbPendingCall *pending = context == EB_NONE ? NULL : EbPendingCallOf(pass, context);
    if (pending && (pending->sleepCall == 0 || rule->action != EB_DO_DELAY)) {
        pending->isYield = rule->action == EB_DO_YIELD;
        pending->sleepCall = EbSleepCall(pass->typeNumber, Number(pass, rule, EB_KEY_NUMBER) != 0);
    }
}

static bool
ReportWakeUp(const EbMappedPass *pass, EbRow row, const EbRule *rule)
{
    if (!EbRuleHas(rule, EB_KEY_CERTAIN) && !pass->throttling && !pass->timers) {
        return true;
    }
    const uint32_t task = SubjectOf(pass, rule);
    if (task == EB_NONE) {
        return true;
    }
    /* The task may be about to sleep, and this wake-up then ends that sleep. */
    if (EbRuleHas(rule, EB_KEY_CERTAIN) &&
        !(pass->common.builder->waitStates[task].state & EB_WAIT_BITS)) {
        LastWakeOf(pass, task)->waking = EB_UNKNOWN_CAUSE;
        FindWaker(pass, task, &LastWakeOf(pass, task)->waking);
    }
    EbRuleOutThrottling(pass, task);
    return !pass->timers || EbMatchWakeUp(pass, row, task);
}

static bool
ReportFirstTask(EbMappedPass *pass, EbRow row, const EbRule *rule, EbRuleKey key)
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

/* The listed priority is the usual one, which need not be the first. */
static bool
ReportLinuxPriority(const EbMappedPass *pass, EbRow row, uint32_t task, int64_t priority)
{
    EbWaitsBuilder *builder = pass->common.builder;
    if (task == EB_NONE || priority == EB_NO_PRIORITY) {
        return true;
    }
    EbContextWaits *waits = &builder->waits->contexts.items[task];
    if (!LastWakeOf(pass, task)->hasSwitched && waits->priorities.count == 0) {
        waits->firstPriority = builder->waitStates[task].priority = priority;
    }
    LastWakeOf(pass, task)->hasSwitched = true;
    return EbReportPriority(builder, row, task, priority);
}

static int64_t
PriorityIn(const EbRule *rule, EbRuleKey key, const EbSlot *slots)
{
    return EbRuleHas(rule, key) ? (int64_t)EbRuleNumber(rule, key, slots) : EB_NO_PRIORITY;
}

static bool
ReportLinuxSwitch(const EbMappedPass *pass, EbRow row, const EbRule *rule)
{
    const EbWaitsBuilder *builder = pass->common.builder;
    const EbSlot *slots = EbSlotsOf(pass->type, pass->locator);
    const uint64_t state = EbRuleNumber(rule, EB_KEY_LINUX_STATE, slots);
    const uint32_t previous =
        EbRuleHas(rule, EB_KEY_PREVIOUS)
            ? EbFindTask(builder, pass->context, EbRuleNumber(rule, EB_KEY_PREVIOUS, slots))
            : EB_NONE;
    const EbLinuxSwitch change = {row,
                                  EbCpuAt(pass->common.base, row),
                                  EbIsTaskOfPass(pass, previous) ? previous : EB_NONE,
                                  EbIsTaskOfPass(pass, pass->context) ? pass->context : EB_NONE,
                                  PriorityIn(rule, EB_KEY_PREVIOUS_PRIORITY, slots),
                                  PriorityIn(rule, EB_KEY_PRIORITY, slots),
                                  .isPreemption = state != 0};

    /* A task may have changed its priority as it ran, and so before the wait that it begins. */
    EbRow changeRow = row;
    if (pass->latestPendLocator == pass->locator) {
        EbWait *wait = &builder->waits->all.items[pass->latestPend];
        wait->isMidJob = EbIsLinuxStateMidJob(state);
        wait->isForSignal |= EbIsLinuxStateIdle(state);
        changeRow = wait->context == previous && wait->startRow > 0 ? wait->startRow - 1 : row;
    }
    if (pass->timers) {
        EbNoteSwitchForTimers(pass, &change);
    }
    return ReportLinuxPriority(pass, changeRow, change.previous, change.previousPriority) &&
           ReportLinuxPriority(pass, row, change.next, change.nextPriority) &&
           EbFollowThrottling(pass, &change);
}

static bool
ReportSwitch(EbMappedPass *pass, EbRow row, const EbRule *rule)
{
    if (!EbRuleHas(rule, EB_KEY_PREVIOUS)) {
        pass->hasSwitched[EbCpuAt(pass->common.base, row)] = true;
    } else if (!ReportFirstTask(pass, row, rule, EB_KEY_PREVIOUS)) {
        return false;
    }
    return EbRuleHas(rule, EB_KEY_LINUX_STATE)
               ? ReportLinuxSwitch(pass, row, rule)
               : !EbRuleHas(rule, EB_KEY_PRIORITY) || ReportPriority(pass, row, rule);
}

static bool
FollowRule(EbMappedPass *pass, EbRow row, const EbRule *rule)
{
    if (rule->action == EB_DO_INTERRUPT) {
        EbReportEntry(pass->common.builder, row, pass->context);
        *EbPendingCallOf(pass, pass->context) = noCall;
    } else if (rule->action == EB_DO_PROCEED) {
        if (pass->futexes && !EbFollowFutexRule(pass, rule)) {
            return false;
        }
        Proceed(pass, rule);
    } else if (rule->action == EB_DO_DELAY || rule->action == EB_DO_SLEEP ||
               rule->action == EB_DO_YIELD) {
        NoteSleep(pass, rule);
    } else if (rule->action == EB_DO_WAKE) {
        return ReportWakeUp(pass, row, rule);
    } else if (rule->action == EB_DO_SWITCH) {
        return ReportSwitch(pass, row, rule);
    } else if (rule->action == EB_DO_MIGRATE) {
        EbRuleOutThrottling(pass, SubjectOf(pass, rule));
    } else if (rule->action >= EB_DO_ARM && rule->action <= EB_DO_EXPIRED) {
        return EbFollowTimerRule(pass, row, rule);
    } else if (rule->action == EB_DO_LEAVE) {
        return ReportFirstTask(pass, row, rule, EB_KEY_TASK);
    } else if (EbRuleNamesObjectOfWait(rule)) {
        return ReportObject(pass, row, rule);
    }
    return !EbRuleHas(rule, EB_KEY_PRIORITY) || ReportPriority(pass, row, rule);
}

static EbCause
CauseOfEnd(const EbMappedPass *pass, uint32_t context, uint32_t state, uint64_t actions)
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

/* Whether the next row is a switch in state D, which in a futex call is for a kernel's lock. */
static bool
IsLeavingMidJob(const EbMappedPass *pass, EbRow row)
{
    const EbBase *base = pass->common.base;
    if (row + 1 == EbBaseCount(base) ||
        EbColumnAt(&base->columns, EB_COLUMN_LOCATOR, row) !=
            EbColumnAt(&base->columns, EB_COLUMN_LOCATOR, row + 1) ||
        EbTypeAt(base, row + 1)->role.operation == EB_IMPLIED) {
        return false;
    }
    const EbMappedType *type = (const EbMappedType *)EbTypeAt(base, row + 1);
    const EbRule *rule = EbRuleFor(&type->rules, EB_DO_SWITCH);
    const uint64_t locator = EbColumnAt(&base->columns, EB_COLUMN_LOCATOR, row);
    return rule &&
           EbIsLinuxStateMidJob(EbRuleNumber(rule, EB_KEY_LINUX_STATE, EbSlotsOf(type, locator)));
}

/* Tells the other files of the pass of a change that the builder has had. */
static bool
PassOnState(const EbMappedPass *pass, uint32_t context, uint32_t begun, uint32_t endedPend)
{
    const EbWaitsBuilder *builder = pass->common.builder;
    const EbContextWaitState *waitState = &builder->waitStates[context];
    if (waitState->state & EB_STATE_UNKNOWN) {
        EbRuleOutThrottling(pass, context);
    }
    if (begun & EB_DELAYED) {
        builder->waits->all.items[waitState->open[EB_WAIT_DELAY]].isYield =
            EbPendingCallOf(pass, context)->isYield;
    }
    return (!pass->timers || !(begun & (EB_PENDED | EB_DELAYED)) || EbMatchWait(pass, context)) &&
           (!pass->futexes || !(begun & EB_PENDED) ||
            EbNoteFutexWait(pass, waitState->open[EB_WAIT_PEND])) &&
           (!pass->futexes || endedPend == EB_NONE || EbNoteFutexWaitEnd(pass, endedPend));
}

/*
 * The stateChange row of a switch's outgoing task comes before the switch's own row. All other
 * stateChange rows come after the event that causes them.
 */
static bool
ReportState(EbMappedPass *pass, const EbRows *rows, size_t i)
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
    EbPendingCall *pending = EbPendingCallOf(pass, context);
    EbCause cause = ended ? CauseOfEnd(pass, context, state, actions) : EB_UNKNOWN_CAUSE;
    cause.isLogged = !(actions & EB_ACTION(DECLARE));
    cause.sleepCall = pending->sleepCall;
    if (begun & EB_PENDED && pass->futexes) {
        EbRecallRefusedLock(pass, context);
    }
    if (begun & EB_PENDED && !(pass->futexes && IsLeavingMidJob(pass, row))) {
        cause.object = pending->object;
        cause.objectType = pending->objectType;
        cause.operation = pending->objectType == EB_NONE ? EB_NO_OPERATION : pending->operation;
    }
    const uint32_t borrower = begun & EB_PENDED ? BorrowerAt(pass, context, row) : EB_NONE;
    if (ended & EB_PENDED) {
        LastWakeOf(pass, context)->endedWait =
            pending->objectType == EB_NONE ? EB_NONE : waitState->open[EB_WAIT_PEND];
        *pending = noCall;
    }
    pending->sleepCall = ended & EB_DELAYED ? 0 : pending->sleepCall;
    const uint32_t endedPend = ended & EB_PENDED ? waitState->open[EB_WAIT_PEND] : EB_NONE;
    if (!EbReportState(builder, row, context, state, &cause) ||
        !PassOnState(pass, context, begun, endedPend)) {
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
TakeOverFromPlaceholder(EbMappedPass *pass, const EbRows *rows, size_t i)
{
    const uint32_t context = rows->context[i];
    const EbContextKind kind = EbContextOf(pass->common.base, context)->kind;
    if (kind == EB_UNKNOWN) {
        pass->placeholder = context;
        pass->placeholderLocator = rows->locator[i];
    } else if (kind == EB_TASK && rows->locator[i] == pass->placeholderLocator) {
        *EbPendingCallOf(pass, context) = *EbPendingCallOf(pass, pass->placeholder);
        *EbPendingCallOf(pass, pass->placeholder) = noCall;
        pass->placeholderLocator = 0;
    }
}

static bool
ReportUnclearLeave(const EbMappedPass *pass, EbRow row)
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
    EbMappedPass *pass = (EbMappedPass *)common;
    const uint32_t count = common->contexts.count;
    pass->pendingCalls = EbAllocate(common->base->engine, count, sizeof *pass->pendingCalls);
    pass->lastWakes = EbAllocate(common->base->engine, count, sizeof *pass->lastWakes);
    for (uint32_t i = 0; pass->pendingCalls && pass->lastWakes && i < count; i++) {
        pass->pendingCalls[i] = noCall;
        pass->lastWakes[i] = (EbLastWake){EB_NONE, EB_UNKNOWN_CAUSE, false};
    }
    for (uint32_t i = 0; i < common->types.count; i++) {
        pass->actions |= EbActionsOfType(common->base, common->types.first + i);
    }
    return pass->pendingCalls && pass->lastWakes &&
           (count == 0 || (EbBeginTimers(pass) && EbBeginThrottling(pass) && EbBeginFutexes(pass)));
}

static bool
Read(EbPass *common, const EbRows *rows, size_t first, size_t end)
{
    EbMappedPass *pass = (EbMappedPass *)common;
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
    const EbMappedPass *pass = (const EbMappedPass *)common;
    const EbMappedType *type = pass->type;
    const EbMappedSource *source = type ? EbSourceOfType(&type->type) : NULL;
    for (uint32_t i = 0; source && source->lacksWakeUps && i < common->contexts.count; i++) {
        common->builder->waits->contexts.items[common->contexts.first + i].lacksWakeUps = true;
    }
    if (!source) {
        return true;
    }
    EbFindLocks(pass);
    return EbFindOverdueWaits(pass) && EbListThrottles(pass) &&
           (!source->isPreemptive || EbRankTasks(common));
}

static void
End(EbPass *common)
{
    const EbMappedPass *pass = (const EbMappedPass *)common;
    EbEndTimers(pass);
    EbEndThrottling(pass);
    EbEndFutexes(pass);
    EbFree(common->base->engine, pass->pendingCalls);
    EbFree(common->base->engine, pass->lastWakes);
}

const EbPassMethods ebMappedWaits = {sizeof(EbMappedPass), Begin, Read, End, Finish};

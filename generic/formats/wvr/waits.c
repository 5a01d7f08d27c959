#include "formats/wvr/waits.h"

#include "formats/wvr/actions.h"
#include "formats/wvr/ids.h"
#include "formats/wvr/polls.h"

/* What has to be done for an event of each type. */
typedef enum TypeAction {
    JUST_REMEMBER,
    IGNORE,
    REPORT_CALL,
    REPORT_ENTRY,
    REPORT_DISPATCH,
    REPORT_PRIORITY,
    REPORT_WAKE_UP
} TypeAction;

/* An event that has a record of its own, unlike the stateChange events that the reader adds. */
typedef struct Logged {
    uint64_t locator;
    uint32_t type; /* or EB_NONE */
} Logged;

typedef struct Pass {
    EbPass common;
    EB_ARRAY(uint8_t) typeActions; /* by type, from the pass's first */
    EB_ARRAY(Logged) latest;       /* by context, likewise */
    EB_ARRAY(uint32_t) newcomers;  /* has every context that is ready and has logged nothing yet */
    uint32_t lastInterrupt[EB_MAX_CPUS];
    EbWvrPolls polls;

    /* The latest record, and the one before it in the same context. */
    Logged record;
    Logged previous;
    uint32_t context;
    uint32_t cpu;
} Pass;

static bool
IsWakeUp(const EbType *type)
{
    const EbWvrSource *source = (const EbWvrSource *)type->source;
    return EbWvrShapeOf(&source->target, EbWvrTypeOf(type)).action == WVR_DO_WAKE;
}

static TypeAction
ActionOfType(const EbType *type)
{
    const EbOperation operation = type->role.operation;
    if (operation == EB_IMPLIED) {
        return IGNORE;
    }
    if (operation >= EB_TAKE && operation <= EB_RECEIVE) {
        return REPORT_CALL;
    }
    if (operation == EB_INTERRUPT_ENTRY || type->id == WVR_TICK) {
        return REPORT_ENTRY;
    }
    if (type->id == WVR_DISPATCH || type->id == WVR_DISPATCH_INHERITED) {
        return REPORT_DISPATCH;
    }
    if (IsWakeUp(type)) {
        return REPORT_WAKE_UP;
    }
    const bool setsPriority = type->id == WVR_PRIORITY_RAISE || type->id == WVR_PRIORITY_LOWER;
    return setsPriority ? REPORT_PRIORITY : JUST_REMEMBER;
}

static bool
Begin(EbPass *common)
{
    Pass *pass = (Pass *)common;
    const EbBase *base = common->base;
    if (pass->latest.count == 0) {
        memset(pass->lastInterrupt, 0xff, sizeof pass->lastInterrupt);
        pass->record.type = EB_NONE;
    }
    bool isGood = true;
    for (size_t i = pass->typeActions.count; isGood && i < common->types.count; i++) {
        const TypeAction action = ActionOfType(base->types.items[common->types.first + i]);
        isGood = EB_PUSH(base->engine, &pass->typeActions, (uint8_t)action);
    }
    while (isGood && pass->latest.count < common->contexts.count) {
        isGood = EB_PUSH(base->engine, &pass->latest, (Logged){.type = EB_NONE});
    }
    return isGood && EbWvrResumePolls(&pass->polls, common);
}

/*
 * The kernel logs an EVENT_OBJ_ record just before a call blocks, or wakes someone. A condition
 * variable has no such record, so the call's record stands in.
 */
static bool
NamesObjectOfWait(uint64_t id, bool isWaking)
{
    return id == WVR_CONDVAR_WAIT ? !isWaking
                                  : id >= WVR_FIRST_OBJECT_STEP && id <= WVR_LAST_OBJECT_STEP &&
                                        (id < WVR_STOP || id > WVR_TICK_TIMEOUT);
}

static inline void
TakeObject(const Pass *pass, bool isWaking, EbCause *cause)
{
    const EbType *type =
        pass->previous.type == EB_NONE ? NULL : pass->common.base->types.items[pass->previous.type];
    if (!type || !NamesObjectOfWait(type->id, isWaking) ||
        !EbObjectId(type, pass->previous.locator, &cause->object)) {
        return;
    }
    cause->objectType = pass->previous.type;
    if (type->id == WVR_SENDING || type->id == WVR_RECEIVING) {
        cause->operation = (type->id == WVR_SENDING) != isWaking ? EB_SEND : EB_RECEIVE;
    } else if (type->id == WVR_GIVING || type->id == WVR_TAKING || type->id == WVR_READ_TAKING ||
               type->id == WVR_WRITE_TAKING) {
        cause->operation = EB_TAKE;
    }
}

static inline void
FindCause(const Pass *pass, uint64_t locator, EbCause *cause)
{
    /* The record that names a task also gives a state, but is no event and so no cause. */
    if (pass->record.type == EB_NONE || locator != pass->record.locator) {
        return;
    }
    const uint64_t id = pass->common.base->types.items[pass->record.type]->id;
    cause->isLogged = id != WVR_SET_STATE;
    if (id == WVR_PEND || id == WVR_PEND_GET) {
        TakeObject(pass, id == WVR_PEND_GET, cause);
    }
    if (id >= WVR_DISPATCH && id <= WVR_IDLE) {
        return;
    }
    const bool isByTick = id == WVR_TICK_UNDELAY || id == WVR_TICK_TIMEOUT;
    const EbContextKind kind = EbContextOf(pass->common.base, pass->context)->kind;
    const bool isLeftByInterrupt = isByTick || kind == EB_IDLE || kind == EB_UNKNOWN;
    cause->waker = isLeftByInterrupt ? pass->lastInterrupt[pass->cpu] : pass->context;
    cause->ending = isByTick ? EB_TIMED_OUT : id == WVR_PEND_GET ? EB_SERVED : EB_ENDED_OTHERWISE;
}

static bool
ReportPriority(Pass *pass, EbRow row, const EbType *type)
{
    const uint64_t locator = pass->record.locator;
    uint32_t task;
    if (!EbLookUpTask(pass->common.builder, pass->context,
                      EbParameterValue(type, locator, 0).natural, &task)) {
        return false;
    }
    if (task == EB_NONE) {
        return true;
    }
    return EbReportPriority(pass->common.builder, row, task,
                            EbParameterValue(type, locator, 2).integer) &&
           (type->id != WVR_PRIORITY_RAISE ||
            EbReportLending(pass->common.builder, pass->context, task));
}

static bool
IsNewcomer(const Pass *pass, uint32_t context)
{
    return pass->latest.items[context - pass->common.contexts.first].type == EB_NONE &&
           !(pass->common.builder->waitStates[context].state & EB_WAIT_BITS);
}

/* A wake-up of a task that seems ready, and has yet to run, ends a wait that the log lacks. */
static void
ReportWakeUp(Pass *pass, EbRow row, const EbType *type)
{
    while (pass->newcomers.count > 0 &&
           !IsNewcomer(pass, pass->newcomers.items[pass->newcomers.count - 1])) {
        pass->newcomers.count--;
    }
    if (pass->newcomers.count == 0) {
        return;
    }
    EbWaitsBuilder *builder = pass->common.builder;
    const uint32_t task =
        EbFindTask(builder, pass->context, EbParameterValue(type, pass->record.locator, 0).natural);
    if (task != EB_NONE && builder->waitStates[task].state == 0 && IsNewcomer(pass, task)) {
        EbCause cause = EB_UNKNOWN_CAUSE;
        FindCause(pass, pass->record.locator, &cause);
        EbContextWaits *waits = &builder->waits->contexts.items[task];
        waits->unseenWaitEnd = row;
        waits->isUnseenWaitNamed = cause.objectType != EB_NONE;
        waits->unseenWaitObject = cause.object;
    }
}

static inline bool
DoTypeAction(Pass *pass, EbRow row, TypeAction typeAction)
{
    const EbType *type = pass->common.base->types.items[pass->record.type];
    uint64_t object;
    if (typeAction == REPORT_CALL) {
        const EbWvrCall call = {row, pass->context, type, pass->record.locator};
        EbCallResult result = EB_RESULT_UNKNOWN;
        return !EbObjectId(type, pass->record.locator, &object) ||
               (EbWvrCheckCall(&pass->polls, pass->common.builder, &call, object, &result) &&
                EbReportCall(pass->common.builder, row, pass->context, type->role.operation, object,
                             result));
    }
    if (typeAction == REPORT_DISPATCH) {
        return EbReportPriority(pass->common.builder, row, pass->context,
                                EbParameterValue(type, pass->record.locator, 1).integer);
    }
    if (typeAction == REPORT_PRIORITY) {
        return ReportPriority(pass, row, type);
    }
    if (typeAction == REPORT_WAKE_UP) {
        ReportWakeUp(pass, row, type);
        return true;
    }
    /* A tick stands for the entry of its interrupt, if no entry was logged. */
    if (type->id != WVR_TICK || EbIsNews(pass->common.builder, pass->context, EB_RUNNING)) {
        if (EbContextOf(pass->common.base, pass->context)->kind == EB_INTERRUPT) {
            pass->lastInterrupt[pass->cpu] = pass->context;
            EbReportEntry(pass->common.builder, row, pass->context);
        }
    }
    return true;
}

static bool
ReportState(Pass *pass, const EbRows *rows, size_t i)
{
    const uint32_t context = rows->context[i];
    const uint32_t former = pass->common.builder->waitStates[context].state;
    EbCause cause = EB_UNKNOWN_CAUSE;
    if ((former ^ rows->state[i]) & EB_WAIT_BITS) {
        FindCause(pass, rows->locator[i], &cause);
    }
    return EbReportState(pass->common.builder, rows->first + (EbRow)i, context, rows->state[i],
                         &cause) &&
           (!IsNewcomer(pass, context) ||
            EB_PUSH(pass->common.base->engine, &pass->newcomers, context));
}

static bool
Read(EbPass *common, const EbRows *rows, size_t first, size_t end)
{
    Pass *pass = (Pass *)common;
    const uint32_t firstType = common->types.first;
    const uint32_t firstContext = common->contexts.first;
    for (size_t i = first; i < end; i++) {
        const uint32_t context = rows->context[i];
        const TypeAction typeAction =
            (TypeAction)pass->typeActions.items[rows->type[i] - firstType];
        if (typeAction != IGNORE) {
            Logged *latest = &pass->latest.items[context - firstContext];
            /* Field by field: loading a whole Logged just after storing its parts stalls a CPU. */
            pass->previous.locator = latest->locator;
            pass->previous.type = latest->type;
            pass->record.locator = latest->locator = rows->locator[i];
            pass->record.type = latest->type = rows->type[i];
            pass->context = context;
            pass->cpu = rows->cpu[i];
            if (typeAction != JUST_REMEMBER &&
                !DoTypeAction(pass, rows->first + (EbRow)i, typeAction)) {
                return false;
            }
        }
        if (EbTakeState(common->builder, context, rows->state[i]) && !ReportState(pass, rows, i)) {
            return false;
        }
    }
    return true;
}

static void
End(EbPass *common)
{
    Pass *pass = (Pass *)common;
    EbFree(common->base->engine, pass->typeActions.items);
    EbFree(common->base->engine, pass->latest.items);
    EbFree(common->base->engine, pass->newcomers.items);
    EbWvrPollsFree(common->base->engine, &pass->polls);
}

const EbPassMethods ebWvrWaitsPass = {sizeof(Pass), Begin, Read, End, NULL};

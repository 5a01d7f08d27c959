/*
 * Says what the events of CTF traces mean, by going through the base's rows with their rules.
 */
#include "base/interpreter.h"
#include "readers/ctf/source.h"

/* What a context is in the middle of. */
typedef struct Doing {
    uint64_t object;
    uint32_t objectType; /* EB_NONE if it deals with no object */
    EbOperation operation;
    uint32_t borrower; /* of its priority, ahead of its wait; or EB_NONE */
} Doing;

typedef struct Pass {
    EbPass common;
    Doing *doings; /* by context, from the pass's first */

    /* The latest event of the trace's own. */
    const EbCtfType *type;
    uint32_t typeNumber;
    uint64_t locator;
    uint32_t context;
} Pass;

static const Doing nothing = {.objectType = EB_NONE, .borrower = EB_NONE};

static Doing *
DoingOf(const Pass *pass, uint32_t context)
{
    return &pass->doings[context - pass->common.contexts.first];
}

static uint64_t
Number(const Pass *pass, const EbCtfRule *rule, EbCtfKey key)
{
    return EbCtfNumber(rule, key, EbCtfDecode(pass->type, pass->locator)->slots);
}

static uint32_t
SubjectOf(const Pass *pass, const EbCtfRule *rule)
{
    return EbCtfHas(rule, CTF_KEY_TASK) && rule->action != CTF_DO_SWITCH
               ? EbFindTask(pass->common.interpreter, pass->context,
                            Number(pass, rule, CTF_KEY_TASK))
               : pass->context;
}

/* Linux lends a priority before the lender blocks, and Zephyr after. */
static bool
ReportPriority(Pass *pass, EbRow row, const EbCtfRule *rule)
{
    EbInterpreter *interpreter = pass->common.interpreter;
    const uint32_t task = SubjectOf(pass, rule);
    if (task == EB_NONE || EbContextOf(pass->common.base, task)->kind != EB_TASK) {
        return true;
    }
    const int64_t priority = (int64_t)Number(pass, rule, CTF_KEY_PRIORITY);
    const int64_t former = interpreter->courses[task].priority;
    const bool isLent = task != pass->context && (former == EB_NO_PRIORITY || priority <= former) &&
                        (rule->action == CTF_DO_PRIORITY || rule->action == CTF_DO_INHERIT);
    if (isLent && rule->action == CTF_DO_INHERIT) {
        DoingOf(pass, pass->context)->borrower = task;
    }
    return EbReportPriority(interpreter, row, task, priority) &&
           (!isLent || EbReportLending(interpreter, pass->context, task));
}

static bool
ReportObject(Pass *pass, EbRow row, const EbCtfRule *rule)
{
    const uint32_t context = SubjectOf(pass, rule);
    if (context == EB_NONE) {
        return true;
    }
    Doing *doing = DoingOf(pass, context);
    const uint64_t object = Number(pass, rule, CTF_KEY_OBJECT);
    const bool isCall = EbCtfIsCall(rule);
    if (isCall || doing->objectType == EB_NONE || doing->object != object) {
        doing->operation = isCall ? pass->type->type.role.operation : EB_TAKE;
    }
    doing->object = object;
    doing->objectType = pass->typeNumber;
    return !isCall || EbReportCall(pass->common.interpreter, row, context, doing->operation, object,
                                   EbCtfResultOf(pass->common.base, row, rule));
}

static bool
FollowRule(Pass *pass, EbRow row, const EbCtfRule *rule)
{
    if (rule->action == CTF_DO_INTERRUPT) {
        EbReportEntry(pass->common.interpreter, row, pass->context);
    }
    if (rule->action == CTF_DO_PROCEED || rule->action == CTF_DO_INTERRUPT) {
        *DoingOf(pass, pass->context) = nothing;
        return true;
    }
    if (EbCtfNamesObjectOfWait(rule)) {
        return ReportObject(pass, row, rule);
    }
    return !EbCtfHas(rule, CTF_KEY_PRIORITY) || ReportPriority(pass, row, rule);
}

/* A wait is served if it ends while the waker deals with its object, and not by a timer. */
static void
FindWaker(const Pass *pass, uint32_t context, EbCause *cause)
{
    const EbContextKind kind = EbContextOf(pass->common.base, pass->context)->kind;
    const Doing *waiter = DoingOf(pass, context);
    const Doing *waker = DoingOf(pass, pass->context);
    cause->waker = kind == EB_UNKNOWN || pass->context == context ? EB_NONE : pass->context;
    const bool isWhole = waiter->objectType != EB_NONE;
    if (cause->waker != EB_NONE && waker->objectType != EB_NONE &&
        (isWhole ? waiter->object == waker->object : waker->operation > EB_TAKE)) {
        cause->ending = waker->operation == EB_FLUSH ? EB_ENDED_OTHERWISE : EB_SERVED;
        cause->object = waker->object;
        cause->objectType = waker->objectType;
        cause->operation = waker->operation == EB_SEND      ? EB_RECEIVE
                           : waker->operation == EB_RECEIVE ? EB_SEND
                                                            : EB_TAKE;
    } else if ((kind == EB_INTERRUPT || kind == EB_IDLE) && isWhole &&
               pass->type->rules.actions & CTF_ACTION(WAKE)) {
        cause->ending = EB_TIMED_OUT;
    }
}

/* A task that a switch takes off its CPU is shown before the switch, and others after the event. */
static bool
ReportState(Pass *pass, const EbRows *rows, size_t i)
{
    EbInterpreter *interpreter = pass->common.interpreter;
    const uint32_t context = rows->context[i];
    const uint32_t former = interpreter->courses[context].state;
    const uint32_t state = rows->state[i];
    const uint64_t actions =
        pass->type && rows->locator[i] == pass->locator ? pass->type->rules.actions : 0;
    const uint64_t waking = CTF_ACTION(WAKE) | CTF_ACTION(RESUME) | CTF_ACTION(DELETE);
    const uint32_t begun = state & EB_WAIT_BITS & (former == EB_NONE ? former : ~former);
    const uint32_t ended = former == EB_NONE ? 0 : former & EB_WAIT_BITS & ~state;
    Doing *doing = DoingOf(pass, context);
    EbCause cause = EB_UNKNOWN_CAUSE;
    if (ended && actions & waking) {
        FindWaker(pass, context, &cause);
    }
    cause.isLogged = !(actions & CTF_ACTION(DECLARE));
    if (begun & EB_PENDED) {
        cause.object = doing->object;
        cause.objectType = doing->objectType;
        cause.operation = doing->objectType == EB_NONE ? EB_NO_OPERATION : doing->operation;
    }
    const uint32_t borrower = begun & EB_PENDED ? doing->borrower : EB_NONE;
    if (ended & EB_PENDED) {
        *doing = nothing;
    }
    return EbReportState(interpreter, rows->first + (EbRow)i, context, state, &cause) &&
           (borrower == EB_NONE || EbReportLending(interpreter, context, borrower));
}

static bool
Begin(EbPass *common)
{
    Pass *pass = (Pass *)common;
    pass->doings = EbAllocate(common->base->engine, common->contexts.count, sizeof *pass->doings);
    for (uint32_t i = 0; pass->doings && i < common->contexts.count; i++) {
        pass->doings[i] = nothing;
    }
    return pass->doings != NULL;
}

static bool
Read(EbPass *common, const EbRows *rows, size_t first, size_t end)
{
    Pass *pass = (Pass *)common;
    for (size_t i = first; i < end; i++) {
        const EbType *type = common->base->types.items[rows->type[i]];
        if (type->role.operation != EB_IMPLIED) {
            pass->type = (const EbCtfType *)type;
            pass->typeNumber = rows->type[i];
            pass->locator = rows->locator[i];
            pass->context = rows->context[i];
            for (size_t j = 0; j < pass->type->rules.count; j++) {
                if (!FollowRule(pass, rows->first + (EbRow)i, &pass->type->rules.items[j])) {
                    return false;
                }
            }
        }
        if (EbTakeState(common->interpreter, rows->context[i], rows->state[i]) &&
            !ReportState(pass, rows, i)) {
            return false;
        }
    }
    return true;
}

static void
End(EbPass *common)
{
    EbFree(common->base->engine, ((Pass *)common)->doings);
}

const EbPassMethods ebCtfInterpretation = {sizeof(Pass), Begin, Read, End};

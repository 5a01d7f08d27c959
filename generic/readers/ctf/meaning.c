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
    EbInterpreter *interpreter;
    const EbBase *base;
    const EbSource *source;
    Doing *doings; /* by context */
    EbMap tasks;   /* by id: the latest so far, or else the first to come */

    /* The latest event of the trace's own. */
    const EbCtfType *type;
    uint64_t locator;
    uint32_t context;
} Pass;

static const Doing nothing = {.objectType = EB_NONE, .borrower = EB_NONE};

static bool
NoteTask(Pass *pass, uint32_t context)
{
    const EbContext *about = EbContextOf(pass->base, context);
    return !about->hasId || about->kind == EB_INTERRUPT ||
           EbMapPut(pass->base->engine, &pass->tasks, about->id, context);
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
               ? EbMapGet(&pass->tasks, Number(pass, rule, CTF_KEY_TASK))
               : pass->context;
}

/* Linux lends a priority before the lender blocks, and Zephyr after. */
static bool
ReportPriority(Pass *pass, EbRow row, const EbCtfRule *rule)
{
    EbInterpreter *interpreter = pass->interpreter;
    const uint32_t task = SubjectOf(pass, rule);
    if (task == EB_NONE || EbContextOf(pass->base, task)->kind != EB_TASK) {
        return true;
    }
    const int64_t priority = (int64_t)Number(pass, rule, CTF_KEY_PRIORITY);
    const int64_t former = interpreter->courses[task].priority;
    const bool isLent = task != pass->context && (former == EB_NO_PRIORITY || priority <= former) &&
                        (rule->action == CTF_DO_PRIORITY || rule->action == CTF_DO_INHERIT);
    if (isLent && rule->action == CTF_DO_INHERIT) {
        pass->doings[pass->context].borrower = task;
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
    Doing *doing = &pass->doings[context];
    const uint64_t object = Number(pass, rule, CTF_KEY_OBJECT);
    const bool isCall = rule->action >= CTF_DO_TAKE;
    if (isCall || doing->objectType == EB_NONE || doing->object != object) {
        doing->operation = isCall ? pass->type->type.role.operation : EB_TAKE;
    }
    doing->object = object;
    doing->objectType = pass->type->number;
    return !isCall || EbReportCall(pass->interpreter, row, context, doing->operation, object);
}

static bool
FollowRule(Pass *pass, EbRow row, const EbCtfRule *rule)
{
    if (rule->action == CTF_DO_INTERRUPT) {
        EbReportEntry(pass->interpreter, row, pass->context);
    }
    if (rule->action == CTF_DO_PROCEED || rule->action == CTF_DO_INTERRUPT) {
        pass->doings[pass->context] = nothing;
        return true;
    }
    if (EbCtfHas(rule, CTF_KEY_OBJECT)) {
        return ReportObject(pass, row, rule);
    }
    return !EbCtfHas(rule, CTF_KEY_PRIORITY) || ReportPriority(pass, row, rule);
}

/* A wait that ends while the waker deals with its object is served; one that a timer ends is not.
 */
static void
FindWaker(const Pass *pass, uint32_t context, EbCause *cause)
{
    const EbContextKind kind = EbContextOf(pass->base, pass->context)->kind;
    const Doing *waiter = &pass->doings[context];
    const Doing *waker = &pass->doings[pass->context];
    cause->waker = kind == EB_UNKNOWN || pass->context == context ? EB_NONE : pass->context;
    const bool isWhole = waiter->objectType != EB_NONE;
    if (cause->waker != EB_NONE && waker->objectType != EB_NONE &&
        (isWhole ? waiter->object == waker->object : waker->operation > EB_TAKE)) {
        cause->ending = EB_SERVED;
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
    EbInterpreter *interpreter = pass->interpreter;
    const uint32_t context = rows->context[i];
    const uint32_t former = interpreter->courses[context].state;
    const uint32_t state = rows->state[i];
    const uint32_t actions =
        pass->type && rows->locator[i] == pass->locator ? pass->type->rules.actions : 0;
    const uint32_t waking = CTF_ACTION(WAKE) | CTF_ACTION(RESUME) | CTF_ACTION(DELETE);
    const uint32_t begun = state & EB_WAIT_BITS & (former == EB_NONE ? former : ~former);
    const uint32_t ended = former == EB_NONE ? 0 : former & EB_WAIT_BITS & ~state;
    Doing *doing = &pass->doings[context];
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
    return (former != EB_NONE || NoteTask(pass, context)) &&
           EbReportState(interpreter, rows->first + (EbRow)i, context, state, &cause) &&
           (borrower == EB_NONE || EbReportLending(interpreter, context, borrower));
}

static bool
InterpretRows(Pass *pass, const EbRows *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        const EbType *type = pass->base->types.items[rows->type[i]];
        if (type->source != pass->source) {
            continue;
        }
        if (type->role.operation != EB_IMPLIED) {
            pass->type = (const EbCtfType *)type;
            pass->locator = rows->locator[i];
            pass->context = rows->context[i];
            for (size_t j = 0; j < pass->type->rules.count; j++) {
                if (!FollowRule(pass, rows->first + (EbRow)i, &pass->type->rules.items[j])) {
                    return false;
                }
            }
        }
        if (EbIsNews(pass->interpreter, rows->context[i], rows->state[i]) &&
            !ReportState(pass, rows, i)) {
            return false;
        }
    }
    return true;
}

bool
EbCtfInterpret(const EbSource *source, EbInterpreter *interpreter)
{
    const EbBase *base = interpreter->base;
    const size_t count = base->contexts.all.count;
    Pass pass = {interpreter, base, source,
                 .doings = EbAllocate(base->engine, count, sizeof(Doing))};
    bool isGood = pass.doings != NULL;
    for (uint32_t context = (uint32_t)count; isGood && context-- > 0;) {
        pass.doings[context] = nothing;
        isGood = NoteTask(&pass, context);
    }
    EbRows rows;
    for (EbRow row = interpreter->first;
         isGood &&
         EbColumnsRead(&base->columns, row, interpreter->end, EB_WANT_ALL & ~EB_WANT(TIME), &rows);
         row += (EbRow)rows.count) {
        isGood = InterpretRows(&pass, &rows);
    }
    EbFree(base->engine, pass.doings);
    EbMapFree(base->engine, &pass.tasks);
    return isGood;
}

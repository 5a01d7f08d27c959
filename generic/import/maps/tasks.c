/*
 * What tasks wait for: the actions that change a task's state, whoever has the CPUs.
 */
#include "import/linux.h"
#include "import/maps/scope.h"

/* A wake-up that began longer ago than this cannot have met the task on its way to sleep. */
enum { LONGEST_SWITCH_NANOSECONDS = 1000000 };

void
EbSetWaitsOnLeaving(const EbRuleScope *scope, const EbRule *rule, uint32_t context)
{
    EbMapped *model = scope->model;
    EbMappedDetails *task = EbDetailsOf(model, context);
    uint32_t waits = *EbWaitsOfContext(model, context) & EB_WAIT_BITS;
    if (EbRuleHas(rule, EB_KEY_LINUX_STATE)) {
        waits = EbWaitsOfLinuxState(EbValueInScope(scope, rule, EB_KEY_LINUX_STATE),
                                    model->isOldLinux, task->isDying);
    } else if (EbRuleHas(rule, EB_KEY_BLOCKED) && !(waits & EB_DEAD)) {
        waits = !EbValueInScope(scope, rule, EB_KEY_BLOCKED) ? 0 : waits ? waits : EB_PENDED;
    }
    *EbWaitsOfContext(model, context) = waits == EB_PENDED && task->isSleepy ? EB_DELAYED : waits;
    task->isSleepy &= waits == 0;
    if (EB_RARELY(task->isWoken) && task->isHalfWoken && waits == EB_PENDED &&
        model->step.time - task->wakingTime < LONGEST_SWITCH_NANOSECONDS) {
        EbAskIfWoken(model, context);
    }
    task->isWoken = false;
}

/* A new task has the id of a task that has run, which must then have ended unseen. */
static void
Retire(EbRuleScope *scope, const EbRule *rule)
{
    const EbMapped *model = scope->model;
    const uint32_t former =
        EbMapGet(&model->scheduler.tasks, EbValueInScope(scope, rule, EB_KEY_TASK));
    const EbMappedDetails *task = former == EB_NONE ? NULL : EbDetailsOf(model, former);
    if (task && task->cpu == EB_NONE && task->hasRun) {
        *EbWaitsOfContext(model, former) = EB_DEAD;
        EbShowAfterEvent(scope, former);
    }
}

static uint32_t
WaitsAfter(EbAction action, uint32_t waits)
{
    const uint32_t known = waits & EB_WAIT_BITS;
    switch (action) {
    case EB_DO_CREATE:
        return waits == EB_STATE_UNKNOWN ? EB_SUSPENDED : waits;
    case EB_DO_BLOCK:
        return known & EB_DELAYED ? known : known | EB_PENDED;
    case EB_DO_DELAY:
        return known | EB_DELAYED;
    case EB_DO_SUSPEND:
        return known | EB_SUSPENDED;
    case EB_DO_RESUME:
        return known & ~(uint32_t)EB_SUSPENDED;
    case EB_DO_WAKE:
        return 0;
    case EB_DO_DELETE:
        return EB_DEAD;
    case EB_DO_PROCEED:
        return waits & ~(uint32_t)(EB_PENDED | EB_DELAYED);
    default:
        return waits;
    }
}

static void
ChangePriority(const EbRuleScope *scope, const EbRule *rule, uint32_t context)
{
    const EbMappedDetails *task = EbDetailsOf(scope->model, context);
    const int64_t priority = (int64_t)EbValueInScope(scope, rule, EB_KEY_PRIORITY);
    const bool isByWaiter =
        scope->context != EB_NONE && *EbWaitsOfContext(scope->model, scope->context) & EB_PENDED;
    const bool isInherited = context != scope->context &&
                             (rule->action == EB_DO_INHERIT || isByWaiter) &&
                             (task->priority == EB_NO_PRIORITY || priority < task->priority);
    EbSetWhileRunning(EbActivityOf(&scope->model->scheduler, context), EB_INHERITED, isInherited);
}

/* Nobody wakes a task twice before it runs, so after the first time it ran out of sight. */
static void
NoteWaking(const EbRuleScope *scope, const EbRule *rule, uint32_t context)
{
    EbMapped *model = scope->model;
    EbMappedDetails *task = EbDetailsOf(model, context);
    task->isHalfWoken = !EbRuleIsCertain(rule, scope->slots);
    const bool hasWaitedUnseen = (task->isHalfWoken && task->isWoken) || task->isFoundLeaving;
    task->isFoundLeaving = false;
    if (EB_RARELY(hasWaitedUnseen && task->cpu == EB_NONE &&
                  *EbWaitsOfContext(model, context) == 0)) {
        *EbWaitsOfContext(model, context) = EB_STATE_UNKNOWN;
        EbShowContext(model, context);
    }
    task->isWoken = true;
    task->wakingTime = model->step.time;
}

/* Whether the rule puts its task on a CPU that is not traced. */
static bool
IsBoundOutOfSight(const EbRuleScope *scope, const EbRule *rule)
{
    const uint64_t cpu = EbValueInScope(scope, rule, EB_KEY_CPU);
    return scope->stream->isOfOneCpu && (cpu >= EB_MAX_CPUS || !scope->model->scheduler.cpus[cpu]);
}

static void
LoseSight(EbMapped *model, uint32_t context)
{
    EbMappedDetails *task = EbDetailsOf(model, context);
    *EbWaitsOfContext(model, context) = EB_STATE_UNKNOWN;
    model->hasFailed |= !task->wasOutOfSight &&
                        !EB_PUSH(model->scheduler.base->engine, &model->outOfSight, context);
    task->wasOutOfSight = true;
}

void
EbChangeTask(EbRuleScope *scope, const EbRule *rule)
{
    const EbMapped *model = scope->model;
    const EbAction action = rule->action;
    if (action == EB_DO_CREATE) {
        Retire(scope, rule);
    }
    const uint32_t context = EbRuleHas(rule, EB_KEY_TASK)
                                 ? EbTaskOf(scope, rule, EB_KEY_TASK, action == EB_DO_CREATE)
                                 : scope->context;
    if (context == EB_NONE) {
        return;
    }
    EbMappedDetails *task = EbDetailsOf(model, context);
    task->isSleepy = action == EB_DO_SLEEP || (task->isSleepy && action != EB_DO_PROCEED);
    if (!EbIsTask(model, context)) {
        return;
    }
    if (action == EB_DO_PRIORITY || action == EB_DO_INHERIT) {
        ChangePriority(scope, rule, context);
    } else if (action == EB_DO_WAKE) {
        NoteWaking(scope, rule, context);
    }
    EbNotePriority(scope, rule, EB_KEY_PRIORITY, context);
    task->isDying |= action == EB_DO_DYING;
    uint32_t *waits = EbWaitsOfContext(model, context);
    if (action == EB_DO_DECLARE && *waits == EB_STATE_UNKNOWN &&
        EbValueInScope(scope, rule, EB_KEY_BLOCKED)) {
        *waits = EB_PENDED;
    } else if (!(*waits & EB_DEAD)) {
        *waits = WaitsAfter(action, *waits);
    }
    if (EbRuleHas(rule, EB_KEY_CPU) && *waits == 0 && task->cpu == EB_NONE &&
        IsBoundOutOfSight(scope, rule)) {
        LoseSight(scope->model, context);
    }
    EbShowAfterEvent(scope, context);
}

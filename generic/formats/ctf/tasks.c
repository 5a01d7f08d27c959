/*
 * What tasks wait for: the actions that change a task's state, whoever has the CPUs.
 */
#include "formats/ctf/turn.h"
#include "store/caveats.h"

/* The bits of a Linux task's state that have meant the same in every version. */
enum { LINUX_SLEEPING = 0x03, LINUX_STOPPED = 0x0c, LINUX_EXITED = 0x30, LINUX_LATER_BITS = 0xc0 };

/* No switch takes this long, so a wake-up that began earlier did not meet the task on its way out.
 */
enum { LONGEST_SWITCH_NANOSECONDS = 1000000 };

static uint32_t
WaitsOfLinuxState(const EbCtfScheduler *scheduler, const EbCtfActivity *task, uint64_t state)
{
    /* A preempted task has one mark, above all of its version's states. */
    if (state % 256 == 0 && (state != 512 || scheduler->isOldLinux)) {
        return 0;
    }
    if (state & LINUX_SLEEPING) {
        return EB_PENDED;
    }
    return state & LINUX_STOPPED                                                 ? EB_STOPPED
           : state & LINUX_EXITED || (state & LINUX_LATER_BITS && task->isDying) ? EB_DEAD
                                                                                 : EB_PENDED;
}

void
EbCtfSetWaitsOnLeaving(const EbCtfTurn *turn, const EbCtfRule *rule, uint32_t context)
{
    EbCtfScheduler *scheduler = turn->scheduler;
    EbCtfActivity *task = EbCtfActivityOf(scheduler, context);
    uint32_t waits = task->waits & EB_WAIT_BITS;
    if (EbCtfHas(rule, CTF_KEY_LINUX_STATE)) {
        waits = WaitsOfLinuxState(scheduler, task, EbCtfValueOf(turn, rule, CTF_KEY_LINUX_STATE));
    } else if (EbCtfHas(rule, CTF_KEY_BLOCKED) && !(waits & EB_DEAD)) {
        waits = !EbCtfValueOf(turn, rule, CTF_KEY_BLOCKED) ? 0 : waits ? waits : EB_PENDED;
    }
    task->waits = waits == EB_PENDED && task->isSleepy ? EB_DELAYED : waits;
    task->isSleepy &= waits == 0;
    if (EB_RARELY(task->isWoken) && task->isHalfWoken && waits == EB_PENDED &&
        scheduler->time - task->wakingTime < LONGEST_SWITCH_NANOSECONDS) {
        EbCtfAskIfWoken(scheduler, context);
    }
    task->isWoken = false;
}

/* An id that has been seen to run is being used again, though its task's end was not seen. */
static void
Retire(EbCtfTurn *turn, const EbCtfRule *rule)
{
    const EbCtfScheduler *scheduler = turn->scheduler;
    const uint32_t former = EbMapGet(&scheduler->tasks, EbCtfValueOf(turn, rule, CTF_KEY_TASK));
    EbCtfActivity *activity = former == EB_NONE ? NULL : EbCtfActivityOf(scheduler, former);
    if (activity && activity->cpu == EB_NONE && activity->hasRun) {
        activity->waits = EB_DEAD;
        EbCtfTouch(turn, former);
    }
}

static uint32_t
WaitsAfter(EbCtfAction action, uint32_t waits)
{
    const uint32_t known = waits & EB_WAIT_BITS;
    switch (action) {
    case CTF_DO_CREATE:
        return waits == EB_STATE_UNKNOWN ? EB_SUSPENDED : waits;
    case CTF_DO_BLOCK:
        return known & EB_DELAYED ? known : known | EB_PENDED;
    case CTF_DO_DELAY:
        return known | EB_DELAYED;
    case CTF_DO_SUSPEND:
        return known | EB_SUSPENDED;
    case CTF_DO_RESUME:
        return known & ~(uint32_t)EB_SUSPENDED;
    case CTF_DO_WAKE:
        return 0;
    case CTF_DO_DELETE:
        return EB_DEAD;
    case CTF_DO_PROCEED:
        return waits & ~(uint32_t)(EB_PENDED | EB_DELAYED);
    default:
        return waits;
    }
}

static void
ChangePriority(const EbCtfTurn *turn, const EbCtfRule *rule, uint32_t context)
{
    EbCtfActivity *task = EbCtfActivityOf(turn->scheduler, context);
    const int64_t priority = (int64_t)EbCtfValueOf(turn, rule, CTF_KEY_PRIORITY);
    const bool isByWaiter = turn->context != EB_NONE &&
                            EbCtfActivityOf(turn->scheduler, turn->context)->waits & EB_PENDED;
    task->isInherited = context != turn->context &&
                        (rule->action == CTF_DO_INHERIT || isByWaiter) &&
                        (task->priority == EB_NO_PRIORITY || priority < task->priority);
}

/* Nobody wakes a task twice before it runs, so after the first time it ran out of sight. */
static void
NoteWaking(const EbCtfTurn *turn, const EbCtfRule *rule, uint32_t context)
{
    EbCtfScheduler *scheduler = turn->scheduler;
    EbCtfActivity *task = EbCtfActivityOf(scheduler, context);
    task->isHalfWoken = !EbCtfIsCertain(rule, turn->cursor);
    const bool hasWaitedUnseen = (task->isHalfWoken && task->isWoken) || task->isFoundLeaving;
    task->isFoundLeaving = false;
    if (EB_RARELY(hasWaitedUnseen && task->cpu == EB_NONE && task->waits == 0)) {
        task->waits = EB_STATE_UNKNOWN;
        EbCtfShow(scheduler, context);
    }
    task->isWoken = true;
    task->wakingTime = scheduler->time;
}

/* Where each CPU has a stream of its own, all that are traced are known from the start. */
static bool
IsBoundOutOfSight(const EbCtfTurn *turn, const EbCtfRule *rule)
{
    const uint64_t cpu = EbCtfValueOf(turn, rule, CTF_KEY_CPU);
    return turn->stream->streamClass->roles[CTF_CPU] != EB_NONE &&
           (cpu >= EB_MAX_CPUS || !turn->scheduler->cpus[cpu]);
}

static void
LoseSight(EbCtfScheduler *scheduler, uint32_t context)
{
    EbCtfActivity *task = EbCtfActivityOf(scheduler, context);
    task->waits = EB_STATE_UNKNOWN;
    scheduler->hasFailed |=
        !task->wasOutOfSight &&
        !EbBaseDoubtTask(
            scheduler->base, context, EB_CAVEAT_UNLOGGED,
            "runs on a CPU that is not traced, so some of its work is missing; trace every CPU");
    task->wasOutOfSight = true;
}

void
EbCtfChangeTask(EbCtfTurn *turn, const EbCtfRule *rule)
{
    const EbCtfScheduler *scheduler = turn->scheduler;
    const EbCtfAction action = rule->action;
    if (action == CTF_DO_CREATE) {
        Retire(turn, rule);
    }
    const uint32_t context = EbCtfHas(rule, CTF_KEY_TASK)
                                 ? EbCtfTaskOf(turn, rule, CTF_KEY_TASK, action == CTF_DO_CREATE)
                                 : turn->context;
    if (context == EB_NONE) {
        return;
    }
    EbCtfActivity *task = EbCtfActivityOf(scheduler, context);
    task->isSleepy = action == CTF_DO_SLEEP || (task->isSleepy && action != CTF_DO_PROCEED);
    if (!EbCtfIsTask(scheduler, context)) {
        return;
    }
    if (action == CTF_DO_PRIORITY || action == CTF_DO_INHERIT) {
        ChangePriority(turn, rule, context);
    } else if (action == CTF_DO_WAKE) {
        NoteWaking(turn, rule, context);
    }
    EbCtfNotePriority(turn, rule, CTF_KEY_PRIORITY, context);
    task->isDying |= action == CTF_DO_DYING;
    if (action == CTF_DO_DECLARE && task->waits == EB_STATE_UNKNOWN &&
        EbCtfValueOf(turn, rule, CTF_KEY_BLOCKED)) {
        task->waits = EB_PENDED;
    } else if (!(task->waits & EB_DEAD)) {
        task->waits = WaitsAfter(action, task->waits);
    }
    if (EbCtfHas(rule, CTF_KEY_CPU) && task->waits == 0 && task->cpu == EB_NONE &&
        IsBoundOutOfSight(turn, rule)) {
        LoseSight(turn->scheduler, context);
    }
    EbCtfTouch(turn, context);
}

/*
 * Reports what a context switch says of its two tasks, beyond their states.
 */
#include "import/linux.h"
#include "import/maps/pass.h"

bool
EbReportFirstTask(EbMappedPass *pass, EbRow row, const EbRule *rule, EbRuleKey key)
{
    EbWaitsBuilder *builder = pass->common.builder;
    const uint32_t cpu = EbCpuAt(pass->common.base, row);
    if (pass->hasSwitched[cpu]) {
        return true;
    }
    pass->hasSwitched[cpu] = true;
    const EbFirstTask first = {cpu, row,
                               EbFindTask(builder, pass->context, EbNumberInPass(pass, rule, key))};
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
    if (!EbLastWakeOf(pass, task)->hasSwitched && waits->priorities.count == 0) {
        waits->firstPriority = builder->waitStates[task].priority = priority;
    }
    EbLastWakeOf(pass, task)->hasSwitched = true;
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

bool
EbReportSwitch(EbMappedPass *pass, EbRow row, const EbRule *rule)
{
    if (!EbRuleHas(rule, EB_KEY_PREVIOUS)) {
        pass->hasSwitched[EbCpuAt(pass->common.base, row)] = true;
    } else if (!EbReportFirstTask(pass, row, rule, EB_KEY_PREVIOUS)) {
        return false;
    }
    return EbRuleHas(rule, EB_KEY_LINUX_STATE)
               ? ReportLinuxSwitch(pass, row, rule)
               : !EbRuleHas(rule, EB_KEY_PRIORITY) || EbFollowPriority(pass, row, rule);
}

/* Whether the next row is a switch in state D, which in a futex call is for a kernel's lock. */
bool
EbIsLeavingMidJob(const EbMappedPass *pass, EbRow row)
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

#include "formats/wvr/kernel.h"

#include <inttypes.h>
#include <stdio.h>

/* With copies of what every record needs, for the compiler's registers. */
typedef struct Step {
    EbStep common;
    EbWvrKernel *kernel;
    const EbWvrRecord *record;
    bool isBigEndian;
    size_t wordSize;
} Step;

static inline void
TakeInHand(EbStep *step, const EbWvrRecord *record)
{
    step->time = record->time;
    step->locator = (uintptr_t)record->fields;
}

static inline uint64_t
Word(const Step *step, size_t index)
{
    const uint8_t *fields = step->record->fields;
    return step->wordSize == 4 ? EbLoad32(fields + 4 * index, step->isBigEndian)
                               : EbLoad(fields + 8 * index, 8, step->isBigEndian);
}

static inline uint16_t
Id(const Step *step)
{
    return step->record->shape.id;
}

static inline EbActivity *
ActivityOf(const Step *step, uint32_t context)
{
    return EbActivityOf(step->common.scheduler, context);
}

static inline void
AddEvent(Step *step)
{
    EbAddEvent(&step->common, step->common.cpu->current, step->record->shape.type);
}

void
EbWvrShow(EbWvrKernel *kernel, uint32_t context, const EbWvrRecord *record)
{
    EbStep step = EbBeginSteps(&kernel->scheduler);
    step.cpu = kernel->cpu;
    TakeInHand(&step, record);
    EbShow(&step, context);
    EbEndSteps(&step);
}

static uint32_t
AddInterrupt(EbWvrKernel *kernel, uint64_t level)
{
    char name[32] = "INTclock";
    if (level != WVR_CLOCK_LEVEL) {
        snprintf(name, sizeof name, "INT%" PRIu64, level);
    }
    return EbAddInterrupt(&kernel->scheduler, kernel->cpu, level, level, name);
}

static inline bool
Enter(Step *step, uint64_t level, uint32_t type)
{
    EbWvrKernel *kernel = step->kernel;
    EbCpu *cpu = step->common.cpu;
    if (EB_RARELY(cpu->depth == EB_MAX_NESTING)) {
        snprintf(kernel->damage, sizeof kernel->damage, "nests interrupts more than %d deep",
                 EB_MAX_NESTING);
        return false;
    }
    uint32_t interrupt = EbMapGet(&cpu->interrupts, level);
    if (EB_RARELY(interrupt == EB_NONE)) {
        interrupt = AddInterrupt(kernel, level);
        if (interrupt == EB_NONE) {
            return false;
        }
    }
    const uint32_t interrupted = EbEnterInterrupt(step->common.scheduler, cpu, interrupt);
    if (interrupted != interrupt) {
        EbShow(&step->common, interrupted);
    }
    EbAddEvent(&step->common, interrupt, type);
    return true;
}

static uint32_t
NumberedEntryType(EbWvrKernel *kernel, uint64_t level)
{
    uint32_t number = EbMapGet(&kernel->numberedEntryTypes, level);
    if (number == EB_NONE) {
        const EbWvrType *type = EbWvrTypeCreate(kernel->source, WVR_FIRST_INTERRUPT, level);
        number = type ? EbBaseAddType(kernel->scheduler.base, &type->type) : EB_NONE;
        if (number == EB_NONE ||
            !EbMapPut(kernel->scheduler.base->engine, &kernel->numberedEntryTypes, level, number)) {
            return EB_NONE;
        }
    }
    return number;
}

static inline bool
EnterNumbered(Step *step)
{
    const uint32_t type = NumberedEntryType(step->kernel, Word(step, 0));
    return type != EB_NONE && Enter(step, Word(step, 0), type);
}

static inline bool
Tick(Step *step)
{
    if (step->kernel->ticksEnter &&
        step->common.cpu->current != EbMapGet(&step->common.cpu->interrupts, WVR_CLOCK_LEVEL)) {
        return Enter(step, WVR_CLOCK_LEVEL, step->record->shape.type);
    }
    AddEvent(step);
    return true;
}

static inline void
Exit(Step *step)
{
    EbCpu *cpu = step->common.cpu;
    if (EB_RARELY(cpu->depth == 0)) {
        AddEvent(step);
        return;
    }
    EbAddEvent(&step->common, EbLeaveInterrupt(step->common.scheduler, cpu),
               step->record->shape.type);
    EbShow(&step->common, cpu->current);
}

static inline bool
Dispatch(Step *step, uint32_t task)
{
    EbCpu *cpu = step->common.cpu;
    if (EB_RARELY(task == EB_NONE)) {
        return false;
    }
    if (cpu->current != task) {
        EbShow(&step->common, EbMakeCurrent(step->common.scheduler, cpu, task));
    }
    cpu->task = task;
    cpu->depth = 0;
    ActivityOf(step, task)->waits = 0;
    EbSetWhileRunning(ActivityOf(step, task), EB_INHERITED, Id(step) == WVR_DISPATCH_INHERITED);
    AddEvent(step);
    return true;
}

static inline void
Lock(Step *step)
{
    const uint32_t task = step->common.cpu->task;
    const uint64_t locks = EbWvrDetailsOf(step->kernel, task)->locks;
    const uint16_t id = Id(step);
    const uint64_t least = id == WVR_UNLOCK_TO_NONZERO;
    if (id == WVR_LOCK) {
        EbWvrSetLocks(step->kernel, task, locks + (locks < UINT64_MAX));
    } else {
        EbWvrSetLocks(step->kernel, task,
                      locks > least && id != WVR_UNLOCK_TO_ZERO ? locks - 1 : least);
    }
    AddEvent(step);
}

static inline bool
ChangeWaits(Step *step, uint32_t task, uint32_t lost, uint32_t gained)
{
    if (EB_RARELY(task == EB_NONE)) {
        return false;
    }
    ActivityOf(step, task)->waits = (ActivityOf(step, task)->waits & ~lost) | gained;
    AddEvent(step);
    EbShow(&step->common, task);
    return true;
}

static inline bool
ChangeState(Step *step)
{
    EbWvrKernel *kernel = step->kernel;
    const uint16_t id = Id(step);
    const uint32_t task =
        EbWvrTask(kernel, Word(step, 0), id == WVR_SPAWN ? (int64_t)Word(step, 1) : EB_NO_PRIORITY);
    const uint32_t bit = id == WVR_STOP || id == WVR_CONTINUE ? EB_STOPPED : EB_SUSPENDED;
    uint32_t lost = EB_WAIT_BITS | EB_STATE_UNKNOWN;
    uint32_t gained = bit;
    if (id == WVR_SET_STATE) {
        gained = EbWvrWaitBits(kernel, Word(step, kernel->source->target.major == 5 ? 1 : 2));
    } else if (id == WVR_DELETE) {
        gained = EB_DEAD;
    } else if (id != WVR_SPAWN) {
        lost = bit;
        gained = id == WVR_SUSPEND || id == WVR_STOP ? bit : 0;
    }
    return ChangeWaits(step, task, lost, gained);
}

static bool
CheckPayload(EbWvrKernel *kernel, const EbWvrRecord *record)
{
    const EbWvrType *type = EbWvrTypeOf(kernel->scheduler.base->types.items[record->shape.type]);
    if (EbWvrPayloadFits(type, record->fields) ||
        EbMapGet(&kernel->shortPayloadTypes, record->shape.type) != EB_NONE) {
        return true;
    }
    return EbMapPut(kernel->scheduler.base->engine, &kernel->shortPayloadTypes, record->shape.type,
                    0) &&
           EbBaseWarn(kernel->scheduler.base,
                      "the data of %s is too short for its payload (%s, line %u), first at byte "
                      "%" PRIu64 "; the parameters that do not fit are empty",
                      type->type.name, type->payload->file, type->payload->line,
                      EbBytesOffset(&kernel->source->bytes, EbWvrRecordStart(record)));
}

static EbCpu *
MeetNewCpu(EbWvrKernel *kernel, uint16_t number, const EbWvrRecord *record)
{
    if (kernel->mayLackCpus && number < EB_MAX_CPUS) {
        return EbWvrAddLostCpus(kernel, number, record) ? kernel->scheduler.cpus[number] : NULL;
    }
    snprintf(kernel->damage, sizeof kernel->damage,
             "moves to CPU %u, which the header does not name", number);
    return NULL;
}

static inline bool
SetCpu(Step *step)
{
    EbWvrKernel *kernel = step->kernel;
    const uint16_t number = EbLoad16(step->record->fields, step->isBigEndian);
    EbCpu *cpu = number < EB_MAX_CPUS ? kernel->scheduler.cpus[number] : NULL;
    if (EB_RARELY(!cpu)) {
        EbEndSteps(&step->common);
        cpu = MeetNewCpu(kernel, number, step->record);
        EbResumeSteps(&step->common);
        if (!cpu) {
            return false;
        }
    }
    kernel->cpu = step->common.cpu = cpu;
    return true;
}

static inline bool
NameTask(Step *step)
{
    EbEndSteps(&step->common);
    const bool isNamed = EbWvrNameTask(step->kernel, step->record, true);
    EbResumeSteps(&step->common);
    return isNamed && EbWvrKeepNote(step->kernel, step->record);
}

static inline bool
ApplyRecord(Step *step)
{
    EbWvrKernel *kernel = step->kernel;
    switch ((EbWvrAction)step->record->shape.action) {
    case WVR_DO_NOTHING:
        AddEvent(step);
        return true;
    case WVR_DO_CHECK_PAYLOAD:
        AddEvent(step);
        return CheckPayload(kernel, step->record);
    case WVR_DO_ENTER:
        return Enter(step, (uint64_t)Id(step) - WVR_FIRST_INTERRUPT, step->record->shape.type);
    case WVR_DO_ENTER_NUMBERED:
        return EnterNumbered(step);
    case WVR_DO_TICK:
        return Tick(step);
    case WVR_DO_EXIT:
        Exit(step);
        return true;
    case WVR_DO_DISPATCH:
        return Dispatch(step, EbWvrTask(kernel, Word(step, 0), (int64_t)Word(step, 1)));
    case WVR_DO_IDLE:
        return Dispatch(step, step->common.cpu->idle);
    case WVR_DO_STAY:
        EbSetWhileRunning(ActivityOf(step, step->common.cpu->task), EB_INHERITED,
                          Id(step) == WVR_NO_DISPATCH_INHERITED);
        AddEvent(step);
        return true;
    case WVR_DO_LOCK:
        Lock(step);
        return true;
    case WVR_DO_WAIT:
        return ChangeWaits(step, step->common.cpu->task, 0,
                           Id(step) == WVR_PEND ? EB_PENDED : EB_DELAYED);
    case WVR_DO_WAKE:
        return ChangeWaits(step, EbWvrTask(kernel, Word(step, 0), EB_NO_PRIORITY),
                           EB_PENDED | EB_DELAYED | EB_STATE_UNKNOWN, 0);
    case WVR_DO_CHANGE_STATE:
        return ChangeState(step);
    case WVR_DO_NOTE:
        return EbWvrKeepNote(kernel, step->record);
    case WVR_DO_NAME_TASK:
        return NameTask(step);
    case WVR_DO_SET_CPU:
        return SetCpu(step);
    default:
        return true;
    }
}

bool
EbWvrApply(EbWvrKernel *kernel, const EbWvrRecord *records, size_t count, size_t *applied)
{
    const EbWvrTarget *target = &kernel->source->target;
    Step step = {EbBeginSteps(&kernel->scheduler), kernel, records, target->isBigEndian,
                 target->wordSize};
    step.common.cpu = kernel->cpu;
    for (; step.record < records + count; step.record++) {
        TakeInHand(&step.common, step.record);
        if (!ApplyRecord(&step)) {
            break;
        }
        if (!EbEndRecord(&step.common)) {
            return false;
        }
    }
    EbEndSteps(&step.common);
    *applied = (size_t)(step.record - records);
    return *applied == count || kernel->damage[0];
}

void
EbWvrKernelInit(EbWvrKernel *kernel, EbBase *base, EbWvrSource *source)
{
    static const EbWvrDetails fresh = {0};
    static const EbSchedulerStyle style = {
        .namesTasksInHex = true, .detailsSize = sizeof fresh, .freshDetails = &fresh};
    kernel->scheduler.base = base;
    kernel->scheduler.style = &style;
    kernel->source = source;
}

void
EbWvrKernelFree(EbWvrKernel *kernel)
{
    EbMapFree(kernel->scheduler.base->engine, &kernel->numberedEntryTypes);
    EbMapFree(kernel->scheduler.base->engine, &kernel->shortPayloadTypes);
    EbSchedulerFree(&kernel->scheduler);
}

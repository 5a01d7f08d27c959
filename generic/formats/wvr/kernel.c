#include "formats/wvr/kernel.h"

#include <inttypes.h>
#include <stdio.h>

/* The record in hand, and copies of what every record needs, for the compiler's registers. */
typedef struct Step {
    EbWvrKernel *kernel;
    EbRows *draft;
    size_t rowCount;
    EbWvrCpu *cpu;
    const EbWvrRecord *record;
    bool isBigEndian;
    size_t wordSize;
} Step;

static inline Step
BeginStep(EbWvrKernel *kernel, const EbWvrRecord *record)
{
    EbRows *draft = &kernel->base->columns.draft;
    const EbWvrTarget *target = &kernel->source->target;
    return (Step){kernel,          draft, draft->count, kernel->cpu, record, target->isBigEndian,
                  target->wordSize};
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
    return EbLoad16(EbWvrRecordStart(step->record), step->isBigEndian);
}

static inline EbWvrActivity *
ActivityOf(const Step *step, uint32_t context)
{
    return &step->kernel->activities.items[context];
}

/* Writes the next row without counting it, and says whether the context's state has changed. */
static inline bool
WriteRow(const Step *step, uint32_t context, uint32_t type)
{
    EbWvrActivity *activity = ActivityOf(step, context);
    const bool isRunning = activity->currentOn > 0 && !(activity->waits & EB_DEAD);
    const uint32_t state = activity->waits | (isRunning ? activity->whileRunning : 0);
    const bool hasChanged = state != activity->shown;
    activity->shown = state;

    EbRows *draft = step->draft;
    const size_t row = step->rowCount;
    draft->time[row] = step->record->time;
    draft->locator[row] = (uintptr_t)step->record->fields;
    draft->context[row] = context;
    draft->type[row] = type;
    draft->state[row] = state;
    draft->cpu[row] = step->cpu->number;
    return hasChanged;
}

static inline void
Show(Step *step, uint32_t context)
{
    step->rowCount += WriteRow(step, context, step->kernel->stateChangeType);
}

static inline void
AddEventOfType(Step *step, uint32_t context, uint32_t type)
{
    WriteRow(step, context, type);
    step->rowCount++;
}

static inline void
AddEvent(Step *step)
{
    AddEventOfType(step, step->cpu->current, step->record->shape.type);
}

void
EbWvrShow(EbWvrKernel *kernel, uint32_t context, const EbWvrRecord *record)
{
    Step step = BeginStep(kernel, record);
    Show(&step, context);
    step.draft->count = step.rowCount;
}

/* Returns the context that was current. */
static inline uint32_t
MakeCurrent(const Step *step, uint32_t context)
{
    const uint32_t former = step->cpu->current;
    ActivityOf(step, former)->currentOn--;
    ActivityOf(step, context)->currentOn++;
    step->cpu->current = context;
    return former;
}

static inline void
SwitchTo(Step *step, uint32_t context)
{
    if (step->cpu->current != context) {
        Show(step, MakeCurrent(step, context));
    }
}

static inline bool
Enter(Step *step, uint64_t level, uint32_t type)
{
    EbWvrKernel *kernel = step->kernel;
    EbWvrCpu *cpu = step->cpu;
    if (EB_RARELY(cpu->depth == WVR_MAX_NESTING)) {
        snprintf(kernel->damage, sizeof kernel->damage, "nests interrupts more than %d deep",
                 WVR_MAX_NESTING);
        return false;
    }
    uint32_t interrupt = EbMapGet(&cpu->interrupts, level);
    if (EB_RARELY(interrupt == EB_NONE)) {
        interrupt = EbWvrAddInterrupt(kernel, level);
        if (interrupt == EB_NONE) {
            return false;
        }
    }
    SwitchTo(step, interrupt);
    cpu->stack[cpu->depth++] = interrupt;
    AddEventOfType(step, interrupt, type);
    return true;
}

static uint32_t
NumberedEntryType(EbWvrKernel *kernel, uint64_t level)
{
    uint32_t number = EbMapGet(&kernel->numberedEntryTypes, level);
    if (number == EB_NONE) {
        const EbWvrType *type = EbWvrTypeCreate(kernel->source, WVR_FIRST_INTERRUPT, level);
        number = type ? EbBaseAddType(kernel->base, &type->type) : EB_NONE;
        if (number == EB_NONE ||
            !EbMapPut(kernel->base->engine, &kernel->numberedEntryTypes, level, number)) {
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
        step->cpu->current != EbMapGet(&step->cpu->interrupts, WVR_CLOCK_LEVEL)) {
        return Enter(step, WVR_CLOCK_LEVEL, step->record->shape.type);
    }
    AddEvent(step);
    return true;
}

static inline void
Exit(Step *step)
{
    EbWvrCpu *cpu = step->cpu;
    if (EB_RARELY(cpu->depth == 0)) {
        AddEvent(step);
        return;
    }
    cpu->depth--;
    const uint32_t resumed = cpu->depth > 0 ? cpu->stack[cpu->depth - 1] : cpu->task;
    AddEventOfType(step, MakeCurrent(step, resumed), step->record->shape.type);
    Show(step, resumed);
}

static inline void
SetInherited(EbWvrActivity *task, bool isInherited)
{
    task->whileRunning =
        (task->whileRunning & ~(uint32_t)EB_INHERITED) | (isInherited ? EB_INHERITED : 0);
}

static inline bool
Dispatch(Step *step, uint32_t task)
{
    if (EB_RARELY(task == EB_NONE)) {
        return false;
    }
    SwitchTo(step, task);
    step->cpu->task = task;
    step->cpu->depth = 0;
    ActivityOf(step, task)->waits = 0;
    SetInherited(ActivityOf(step, task), Id(step) == WVR_DISPATCH_INHERITED);
    AddEvent(step);
    return true;
}

static inline void
Lock(Step *step)
{
    EbWvrActivity *task = ActivityOf(step, step->cpu->task);
    const uint16_t id = Id(step);
    const uint64_t least = id == WVR_UNLOCK_TO_NONZERO;
    if (id == WVR_LOCK) {
        EbWvrSetLocks(task, task->locks + (task->locks < UINT64_MAX));
    } else {
        EbWvrSetLocks(task,
                      task->locks > least && id != WVR_UNLOCK_TO_ZERO ? task->locks - 1 : least);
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
    Show(step, task);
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
    const EbWvrType *type = EbWvrTypeOf(kernel->base->types.items[record->shape.type]);
    if (EbWvrPayloadFits(type, record->fields) ||
        EbMapGet(&kernel->shortPayloadTypes, record->shape.type) != EB_NONE) {
        return true;
    }
    return EbMapPut(kernel->base->engine, &kernel->shortPayloadTypes, record->shape.type, 0) &&
           EbBaseWarn(kernel->base,
                      "the data of %s is too short for its payload (%s, line %u), first at byte "
                      "%" PRIu64 "; the parameters that do not fit are empty",
                      type->type.name, type->payload->file, type->payload->line,
                      EbBytesOffset(&kernel->source->bytes, EbWvrRecordStart(record)));
}

static EbWvrCpu *
MeetNewCpu(EbWvrKernel *kernel, uint16_t number, const EbWvrRecord *record)
{
    if (kernel->mayLackCpus && number < EB_MAX_CPUS) {
        return EbWvrAddLostCpus(kernel, number, record) ? kernel->cpus[number] : NULL;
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
    EbWvrCpu *cpu = number < EB_MAX_CPUS ? kernel->cpus[number] : NULL;
    if (EB_RARELY(!cpu)) {
        step->draft->count = step->rowCount;
        cpu = MeetNewCpu(kernel, number, step->record);
        step->rowCount = step->draft->count;
        if (!cpu) {
            return false;
        }
    }
    kernel->cpu = step->cpu = cpu;
    return true;
}

static inline bool
NameTask(Step *step)
{
    step->draft->count = step->rowCount;
    const bool isNamed = EbWvrNameTask(step->kernel, step->record, true);
    step->rowCount = step->draft->count;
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
        return Dispatch(step, step->cpu->idle);
    case WVR_DO_STAY:
        SetInherited(ActivityOf(step, step->cpu->task), Id(step) == WVR_NO_DISPATCH_INHERITED);
        AddEvent(step);
        return true;
    case WVR_DO_LOCK:
        Lock(step);
        return true;
    case WVR_DO_WAIT:
        return ChangeWaits(step, step->cpu->task, 0, Id(step) == WVR_PEND ? EB_PENDED : EB_DELAYED);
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
    Step step = BeginStep(kernel, records);
    for (; step.record < records + count && ApplyRecord(&step); step.record++) {
        if (EB_RARELY(step.rowCount >= EB_BLOCK_ROWS)) {
            step.draft->count = step.rowCount;
            if (!EbBasePublish(kernel->base)) {
                return false;
            }
            step.rowCount = step.draft->count;
        }
    }
    step.draft->count = step.rowCount;
    *applied = (size_t)(step.record - records);
    return *applied == count || kernel->damage[0];
}

void
EbWvrKernelFree(EbWvrKernel *kernel)
{
    EbEngine *engine = kernel->base->engine;
    for (size_t i = 0; i < EB_MAX_CPUS; i++) {
        if (kernel->cpus[i]) {
            EbMapFree(engine, &kernel->cpus[i]->interrupts);
            EbFree(engine, kernel->cpus[i]);
        }
    }
    EbFree(engine, kernel->activities.items);
    EbMapFree(engine, &kernel->tasks);
    EbMapFree(engine, &kernel->numberedEntryTypes);
    EbMapFree(engine, &kernel->shortPayloadTypes);
}

/*
 * Drives the scheduler model with the records of a VxWorks kernel. doc/wvr.md gives the rules.
 */
#ifndef EB_WVR_KERNEL_H
#define EB_WVR_KERNEL_H

#include "formats/wvr/actions.h"
#include "formats/wvr/clock.h"
#include "import/scheduler.h"

enum { WVR_CLOCK_LEVEL = 497, WVR_IDLE_PRIORITY = 256 };

/* What is kept of each context beside its EbActivity. */
typedef struct EbWvrDetails {
    uint64_t locks;            /* how often it has called taskLock without taskUnlock */
    const uint8_t *loggedName; /* NULL until a record names it */
    size_t loggedNameLength;
} EbWvrDetails;

typedef struct EbWvrKernel {
    EbScheduler scheduler;
    EbWvrSource *source;
    EbCpu *cpu;               /* of the next record */
    bool mayLackCpus;         /* part of an SMP system's header was skipped */
    bool ticksEnter;          /* the clock interrupt logs no entry */
    EbMap numberedEntryTypes; /* VxWorks 7 has a type for each level */
    EbMap shortPayloadTypes;  /* those already warned of */
    char damage[128];         /* empty until a record cannot be true */
} EbWvrKernel;

/* header.c */

/* Reads the header's records, sets the clock, and gives every context its first event. */
bool EbWvrStart(EbWvrKernel *kernel, EbWvrClock *clock, const EbWvrRecord *records, size_t count,
                const char *file);

/* Adds the CPUs up to this one that a damaged header has failed to name. */
bool EbWvrAddLostCpus(EbWvrKernel *kernel, uint32_t last, const EbWvrRecord *record);

/* Takes in a record that names a task. A new name for a known id means that a new task has it. */
bool EbWvrNameTask(EbWvrKernel *kernel, const EbWvrRecord *record, bool isShown);

/* The CPU's placeholder, which is made on first use. EB_NONE on failure. */
uint32_t EbWvrUnknownTask(EbWvrKernel *kernel, EbCpu *cpu);

/* kernel.c */

void EbWvrKernelInit(EbWvrKernel *kernel, EbBase *base, EbWvrSource *source);
void EbWvrKernelFree(EbWvrKernel *kernel);

/* Applies the records, or those before one that sets `damage`, and counts them in `*applied`. */
bool EbWvrApply(EbWvrKernel *kernel, const EbWvrRecord *records, size_t count, size_t *applied);

/* Adds a stateChange event at the record's time, unless the context's state is shown already. */
void EbWvrShow(EbWvrKernel *kernel, uint32_t context, const EbWvrRecord *record);

static inline EbWvrDetails *
EbWvrDetailsOf(const EbWvrKernel *kernel, uint32_t context)
{
    return (EbWvrDetails *)kernel->scheduler.details.items + context;
}

/* The task with this id, which is added if it is new. EB_NONE on failure. */
static inline uint32_t
EbWvrTask(EbWvrKernel *kernel, uint64_t id, int64_t priority)
{
    const uint32_t task = EbMapGet(&kernel->scheduler.tasks, id);
    return EB_RARELY(task == EB_NONE) ? EbAddTask(&kernel->scheduler, id, id, priority) : task;
}

/* The wait bits of a task's status, as a record gives it. */
static inline uint32_t
EbWvrWaitBits(const EbWvrKernel *kernel, uint64_t status)
{
    const uint32_t known = EB_WAIT_BITS & ~(kernel->source->target.major == 5 ? EB_STOPPED : 0U);
    return (uint32_t)status & known;
}

static inline void
EbWvrSetLocks(const EbWvrKernel *kernel, uint32_t task, uint64_t locks)
{
    EbWvrDetailsOf(kernel, task)->locks = locks;
    EbSetWhileRunning(EbActivityOf(&kernel->scheduler, task), EB_LOCKED, locks > 0);
}

/* An argument of a control record. */
static inline EbValue
EbWvrControlValue(const EbWvrKernel *kernel, const EbWvrRecord *record, uint32_t index)
{
    const EbType *type = &kernel->source->controlTypes[record->shape.type]->type;
    return EbParameterValue(type, (uintptr_t)record->fields, index);
}

static inline bool
EbWvrKeepNote(EbWvrKernel *kernel, const EbWvrRecord *record)
{
    const EbNote note = {&kernel->source->controlTypes[record->shape.type]->type,
                         (uintptr_t)record->fields, record->time};
    return EB_PUSH(kernel->scheduler.base->engine, &kernel->scheduler.base->info.notes, note);
}

#endif

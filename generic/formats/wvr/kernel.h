/*
 * The model of the VxWorks kernel: it follows who is current on each CPU and what each task waits
 * for, and turns records into events with contexts and states. doc/wvr.md gives the rules.
 *
 * header.c starts it, kernel.c runs it, and roster.c creates and names its contexts.
 */
#ifndef EB_WVR_KERNEL_H
#define EB_WVR_KERNEL_H

#include "formats/wvr/actions.h"
#include "formats/wvr/clock.h"
#include "store/base.h"

enum { WVR_MAX_NESTING = 256, WVR_CLOCK_LEVEL = 497, WVR_IDLE_PRIORITY = 256 };

/* What the model knows of one of the base's contexts. */
typedef struct EbWvrActivity {
    uint32_t waits;        /* after a gap, with EB_STATE_UNKNOWN */
    uint32_t whileRunning; /* EB_RUNNING, and EB_LOCKED and EB_INHERITED where they apply */
    uint32_t currentOn;    /* the number of CPUs; two for a moment, as a task migrates */
    uint32_t shown;        /* the state that its latest event carries */
    uint64_t locks;
    const uint8_t *loggedName; /* NULL until a record names it */
    size_t loggedNameLength;
} EbWvrActivity;

typedef struct EbWvrCpu {
    uint32_t number;
    uint32_t current;
    uint32_t task;
    uint32_t idle;
    uint32_t unknown; /* stands in for a task that the log does not name; or EB_NONE */
    uint32_t depth;
    EbMap interrupts; /* by level */
    uint32_t stack[WVR_MAX_NESTING];
} EbWvrCpu;

typedef struct EbWvrKernel {
    EbBase *base;
    EbWvrSource *source;
    EB_ARRAY(EbWvrActivity) activities;
    EbMap tasks; /* the latest with each id */
    EbWvrCpu *cpus[EB_MAX_CPUS];
    EbWvrCpu *cpu; /* of the next record */
    bool isSmp;
    bool mayLackCpus; /* part of an SMP system's header was skipped */
    bool ticksEnter;  /* the clock interrupt logs no entry */
    uint32_t stateChangeType;
    EbMap numberedEntryTypes; /* VxWorks 7 has a type for each level */
    EbMap shortPayloadTypes;  /* those already warned of */
    char damage[128];         /* empty until a record cannot be true */
} EbWvrKernel;

/* header.c: reads the header's records, sets the clock, and shows every context. */
bool EbWvrStart(EbWvrKernel *kernel, EbWvrClock *clock, const EbWvrRecord *records, size_t count,
                const char *file);

/* Adds the CPUs up to this one that a damaged header has failed to name. */
bool EbWvrAddLostCpus(EbWvrKernel *kernel, uint32_t last, const EbWvrRecord *record);

/* kernel.c */

/* Applies the records, or those before one that sets `damage`, and counts them in `*applied`. */
bool EbWvrApply(EbWvrKernel *kernel, const EbWvrRecord *records, size_t count, size_t *applied);

/* Adds a stateChange event at the record's time, unless the context's state is shown already. */
void EbWvrShow(EbWvrKernel *kernel, uint32_t context, const EbWvrRecord *record);

void EbWvrKernelFree(EbWvrKernel *kernel);

/* roster.c. Those that return a context return EB_NONE when they fail. */

uint32_t EbWvrAddContext(EbWvrKernel *kernel, const EbContext *model, const char *name);
uint32_t EbWvrAddUnnamedTask(EbWvrKernel *kernel, uint64_t id, int64_t priority);
uint32_t EbWvrUnknownTask(EbWvrKernel *kernel, EbWvrCpu *cpu);
uint32_t EbWvrAddInterrupt(EbWvrKernel *kernel, uint64_t level);
bool EbWvrNameTask(EbWvrKernel *kernel, const EbWvrRecord *record, bool isShown);

static inline uint32_t
EbWvrTask(EbWvrKernel *kernel, uint64_t id, int64_t priority)
{
    const uint32_t task = EbMapGet(&kernel->tasks, id);
    return EB_RARELY(task == EB_NONE) ? EbWvrAddUnnamedTask(kernel, id, priority) : task;
}

/* The wait bits of a task's status, as a record gives it. */
static inline uint32_t
EbWvrWaitBits(const EbWvrKernel *kernel, uint64_t status)
{
    const uint32_t known = EB_WAIT_BITS & ~(kernel->source->target.major == 5 ? EB_STOPPED : 0U);
    return (uint32_t)status & known;
}

static inline void
EbWvrSetLocks(EbWvrActivity *task, uint64_t locks)
{
    task->locks = locks;
    task->whileRunning = (task->whileRunning & ~(uint32_t)EB_LOCKED) | (locks ? EB_LOCKED : 0);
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
    return EB_PUSH(kernel->base->engine, &kernel->base->info.notes, note);
}

#endif

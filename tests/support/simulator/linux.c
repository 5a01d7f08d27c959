/*
 * The run as LTTng logs a Linux kernel. Locks, semaphores and queues are in user space, and make a
 * futex call only to wait or to wake. A wait for a device is a read, whose call is not traced.
 */

#include <inttypes.h>
#include <stdlib.h>

#include "lttng.h"

enum { COMM_BYTES = 16, FIRST_TID = 1000, ORDINARY_PRIORITY = 120, PRIORITY_OFFSET = 100 };
enum { RUNNABLE = 0, INTERRUPTIBLE = 1, UNINTERRUPTIBLE = 2, PREEMPTED = 256 };
enum { TIMER_VECTOR = 236, RESCHEDULE_VECTOR = 253, DUMPED_AS_RUNNABLE = 2, TIMED_OUT = -110 };

/* The private forms of the operations. */
enum { FUTEX_WAIT = 0x80, FUTEX_WAKE = 0x81, FUTEX_LOCK_PI = 0x86, FUTEX_UNLOCK_PI = 0x87 };

/* Where every task keeps the time that it passes to a call, and where user events are probed. */
#define TIMESPEC_ADDRESS UINT64_C(0x7f3a5c000e40)
#define PROBE_ADDRESS UINT64_C(0x401200)

typedef enum {
    SWITCH,
    PROCESS_STATE,
    USER1,
    USER2,
    FIRST_OF_STATES,
    WAKING = FIRST_OF_STATES,
    WAKEUP,
    PI_SETPRIO,
    IRQ_ENTRY, /* each entry is followed by its exit */
    TIMER_ENTRY = IRQ_ENTRY + 2,
    RESCHEDULE_ENTRY = TIMER_ENTRY + 2,
    FIRST_OF_OBJECTS = RESCHEDULE_ENTRY + 2,
    FUTEX_ENTRY = FIRST_OF_OBJECTS,
    FUTEX_EXIT,
    SLEEP_ENTRY,
    SLEEP_EXIT
} Event;

#define WAKE "text_t _comm[16]; int32_t _tid; int32_t _prio; int32_t _target_cpu;"

static const EventType types[] = {
    {"sched_switch", "text_t _prev_comm[16]; int32_t _prev_tid; int32_t _prev_prio; "
                     "int64_t _prev_state; text_t _next_comm[16]; int32_t _next_tid; "
                     "int32_t _next_prio;"},
    {"lttng_statedump_process_state",
     "int32_t _tid; int32_t _pid; text_t _name[16]; int32_t _status;"},
    {"user1", "uint64_t _ip;"},
    {"user2", "uint64_t _ip;"},
    {"sched_waking", WAKE},
    {"sched_wakeup", WAKE},
    {"sched_pi_setprio", "text_t _comm[16]; int32_t _tid; int32_t _oldprio; int32_t _newprio;"},
    {"irq_handler_entry", "int32_t _irq; string _name;"},
    {"irq_handler_exit", "int32_t _irq; int32_t _ret;"},
    {"x86_irq_vectors_local_timer_entry", "int32_t _vector;"},
    {"x86_irq_vectors_local_timer_exit", "int32_t _vector;"},
    {"x86_irq_vectors_reschedule_entry", "int32_t _vector;"},
    {"x86_irq_vectors_reschedule_exit", "int32_t _vector;"},
    {"syscall_entry_futex", "uint64_t _uaddr; int32_t _op; uint32_t _val; uint64_t _utime; "
                            "uint64_t _uaddr2; uint32_t _val3;"},
    {"syscall_exit_futex", "int64_t _ret; uint64_t _uaddr; uint64_t _uaddr2;"},
    {"syscall_entry_clock_nanosleep", "int32_t _which_clock; int32_t _flags; uint64_t _rqtp;"},
    {"syscall_exit_clock_nanosleep", "int64_t _ret; uint64_t _rmtp;"},
};

typedef struct {
    uint32_t priority;
    uint32_t state; /* with which it leaves its CPU, if it has blocked */
    uint64_t futex; /* of the call that it is in, or 0 */
    int64_t futexResult;
} Thread;

typedef struct {
    Session session;
    size_t typeCount;
    const Entry *entry;
    Thread *threads; /* by context */
    const Context *running[MAX_CPUS];
    bool wasInterrupted[MAX_CPUS]; /* the CPU's latest entry is an interrupt's exit */
} Tracer;

/* Returns whether the event is logged, and so needs its fields. */
static bool
begin(Tracer *tracer, uint32_t event)
{
    return event < tracer->typeCount &&
           sessionBeginEvent(&tracer->session, tracer->entry->cpu, tracer->entry->count, event);
}

static void
put(Tracer *tracer, int64_t value, size_t size)
{
    appendInteger(tracer->session.kernel, tracer->session.fields, (uint64_t)value, size);
}

static int64_t
tidOf(const Context *context)
{
    return context->kind == KIND_TASK ? FIRST_TID + (int64_t)context->serial : 0;
}

static void
putThread(Tracer *tracer, const Context *context)
{
    char swapper[NAME_SIZE];
    snprintf(swapper, sizeof swapper, "swapper/%" PRIu32, tracer->entry->cpu);
    const bool isTask = context->kind == KIND_TASK;
    const int32_t priority =
        isTask ? tracePriority(tracer->threads[context->serial].priority) : ORDINARY_PRIORITY;
    appendText(tracer->session.fields, isTask ? context->program->name : swapper, COMM_BYTES);
    put(tracer, tidOf(context), 4);
    put(tracer, priority - PRIORITY_OFFSET, 4);
}

static void
traceSwitch(Tracer *tracer)
{
    const Entry *entry = tracer->entry;
    const Context *previous = tracer->running[entry->cpu];
    uint32_t state = tracer->threads[previous->serial].state;
    if (state == RUNNABLE && previous->kind == KIND_TASK && !tracer->wasInterrupted[entry->cpu]) {
        state = PREEMPTED;
    }
    if (begin(tracer, SWITCH)) {
        putThread(tracer, previous);
        put(tracer, state, 8);
        putThread(tracer, entry->task);
    }
    tracer->running[entry->cpu] = entry->task;
}

static void
traceInterrupt(Tracer *tracer, bool isExit)
{
    static const char name[] = "device";
    const Context *interrupt = tracer->entry->task;
    const Cpu *cpu = &tracer->session.kernel->cpus[tracer->entry->cpu];
    if (interrupt == cpu->tickContext || interrupt == cpu->rescheduleContext) {
        const bool isTimer = interrupt == cpu->tickContext;
        if (begin(tracer, (uint32_t)(isTimer ? TIMER_ENTRY : RESCHEDULE_ENTRY) + isExit)) {
            put(tracer, isTimer ? TIMER_VECTOR : RESCHEDULE_VECTOR, 4);
        }
    } else if (begin(tracer, (uint32_t)IRQ_ENTRY + isExit)) {
        put(tracer, (int64_t)interrupt->id, 4);
        if (isExit) {
            put(tracer, 1, 4); /* handled */
        } else {
            appendText(tracer->session.fields, name, sizeof name);
        }
    }
}

/* The entry's task waits, or its actor wakes it. A queue's writers have a futex of their own. */
static void
enterFutex(Tracer *tracer, bool waits)
{
    const Step *call = &tracer->entry->call;
    const bool lends = call->object->kind == OBJECT_INHERITING_MUTEX;
    Thread *caller = &tracer->threads[tracer->entry->actor->serial];
    caller->futex = call->object->id + (call->action == DO_SEND ? 4 : 0);
    caller->futexResult = !waits && !lends; /* how many it woke */
    if (begin(tracer, FUTEX_ENTRY)) {
        const int64_t wait = lends ? FUTEX_LOCK_PI : FUTEX_WAIT;
        const int64_t wake = lends ? FUTEX_UNLOCK_PI : FUTEX_WAKE;
        put(tracer, (int64_t)caller->futex, 8);
        put(tracer, waits ? wait : wake, 4);
        put(tracer, waits && call->object->kind == OBJECT_MUTEX ? 2 : caller->futexResult, 4);
        put(tracer, waits && call->timeout != FOREVER ? (int64_t)TIMESPEC_ADDRESS : 0, 8);
        put(tracer, 0, 8);
        put(tracer, 0, 4);
    }
}

static void
traceLoan(Tracer *tracer)
{
    const Entry *entry = tracer->entry;
    if (entry->priority.task == NULL) {
        return;
    }
    if (begin(tracer, PI_SETPRIO)) {
        putThread(tracer, entry->priority.task);
        put(tracer, tracePriority(entry->priority.after) - PRIORITY_OFFSET, 4);
    }
    tracer->threads[entry->priority.task->serial].priority = entry->priority.after;
}

static void
traceBlock(Tracer *tracer)
{
    const Step *call = &tracer->entry->call;
    if (call->object == NULL && begin(tracer, SLEEP_ENTRY)) {
        put(tracer, 1, 4); /* the monotonic clock */
        put(tracer, call->action == DO_DELAY_UNTIL, 4);
        put(tracer, (int64_t)TIMESPEC_ADDRESS, 8);
    } else if (call->object != NULL && call->object->device == NULL) {
        enterFutex(tracer, true);
    }
    traceLoan(tracer);
    tracer->threads[tracer->entry->task->serial].state =
        call->object != NULL && isTransfer(call->object) ? UNINTERRUPTIBLE : INTERRUPTIBLE;
}

/* The CPU on which the entry's task next runs, or else that of the entry. */
static uint32_t
targetCpu(const Tracer *tracer)
{
    const Journal *journal = &tracer->session.kernel->journal;
    const Entry *end = journal->entries.items + journal->entries.count;
    for (const Entry *later = tracer->entry; later < end; later++) {
        if (later->kind == ENTRY_SWITCH && later->task == tracer->entry->task) {
            return later->cpu;
        }
    }
    return tracer->entry->cpu;
}

static void
traceWake(Tracer *tracer)
{
    const Entry *entry = tracer->entry;
    if (entry->actor->kind == KIND_TASK) {
        enterFutex(tracer, false);
    }
    traceLoan(tracer);
    for (uint32_t event = WAKING; event <= WAKEUP; event++) {
        if (begin(tracer, event)) {
            putThread(tracer, entry->task);
            put(tracer, targetCpu(tracer), 4);
        }
    }
    tracer->threads[entry->task->serial].state = RUNNABLE;
}

static void
traceReturn(Tracer *tracer)
{
    const Entry *entry = tracer->entry;
    Thread *thread = &tracer->threads[entry->task->serial];
    if (entry->call.object == NULL && begin(tracer, SLEEP_EXIT)) {
        put(tracer, 0, 8);
        put(tracer, 0, 8);
    } else if (thread->futex != 0 && begin(tracer, FUTEX_EXIT)) {
        put(tracer, entry->hasFailed ? TIMED_OUT : thread->futexResult, 8);
        put(tracer, (int64_t)thread->futex, 8);
        put(tracer, 0, 8);
    }
    thread->futex = 0;
}

static void
traceEntry(Tracer *tracer)
{
    const Entry *entry = tracer->entry;
    switch (entry->kind) {
    case ENTRY_SWITCH:
        traceSwitch(tracer);
        break;
    case ENTRY_INTERRUPT:
    case ENTRY_INTERRUPT_EXIT:
        traceInterrupt(tracer, entry->kind == ENTRY_INTERRUPT_EXIT);
        break;
    case ENTRY_BLOCK:
        traceBlock(tracer);
        break;
    case ENTRY_WAKE:
        traceWake(tracer);
        break;
    case ENTRY_RETURN:
        traceReturn(tracer);
        break;
    case ENTRY_PRIORITY:
        traceLoan(tracer);
        break;
    case ENTRY_MARK:
        if (begin(tracer, entry->call.value == 1 ? USER1 : USER2)) {
            put(tracer, (int64_t)(PROBE_ADDRESS + 16 * (uint64_t)entry->call.value), 8);
        }
        break;
    default:
        break;
    }
    tracer->wasInterrupted[entry->cpu] = entry->kind == ENTRY_INTERRUPT_EXIT;
}

/* A session starts with a list of the threads, which a later snapshot of it lacks. */
static void
traceStart(Tracer *tracer)
{
    const Kernel *kernel = tracer->session.kernel;
    for (uint32_t cpu = 0; cpu < kernel->options->cpus; cpu++) {
        tracer->running[cpu] = kernel->history.runs[cpu].items[0].context;
    }
    for (size_t i = 0; i < kernel->contexts.count; i++) {
        const Context *task = kernel->contexts.items[i];
        tracer->threads[i].priority = task->firstPriority;
        if (task->kind == KIND_TASK && begin(tracer, PROCESS_STATE)) {
            put(tracer, tidOf(task), 4);
            put(tracer, FIRST_TID - 1, 4);
            appendText(tracer->session.fields, task->program->name, COMM_BYTES);
            put(tracer, DUMPED_AS_RUNNABLE, 4);
        }
    }
}

void
linuxWrite(Kernel *kernel)
{
    static const size_t typeCounts[] = {
        [LEVEL_SWITCHES] = FIRST_OF_STATES,
        [LEVEL_STATES] = FIRST_OF_OBJECTS,
        [LEVEL_OBJECTS] = COUNT_OF(types),
    };
    const Entry start = {.count = kernel->history.stampCounts.items[0]};
    Tracer tracer = {
        .session = {.kernel = kernel},
        .typeCount = typeCounts[kernel->options->traceLevel],
        .entry = &start,
        .threads = allocateZeroed(kernel->contexts.count, sizeof(Thread)),
    };
    traceStart(&tracer);
    for (size_t i = 0; i < kernel->journal.entries.count; i++) {
        tracer.entry = &kernel->journal.entries.items[i];
        traceEntry(&tracer);
    }
    sessionSave(&tracer.session, types, tracer.typeCount);
    free(tracer.threads);
}

/* The run as Zephyr's CTF tracer logs it, before 4.3 or from 4.3 on. */

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "trace.h"

enum { NAME_BYTES = 20, IDLE_THREAD = 0x1000, STACK_SIZE = 2048, FIRST_ID = 0x10 };
enum { RESULT_TIMED_OUT = -11, RESULT_NO_ROOM = -42 };

/* The 32 bits of nanoseconds first wrap so soon after the start. */
#define FIRST_WRAP UINT64_C(20000000)

typedef enum {
    SWITCHED_OUT,
    SWITCHED_IN,
    CREATE,
    INFO,
    NAME_SET,
    SUSPEND,
    RESUME,
    ISR_ENTER,
    ISR_EXIT,
    IDLE,
    NAMED,
    UNUSED_READY, /* these three are declared, though no hook logs them */
    UNUSED_PENDING,
    UNUSED_PRIORITY_SET,
    GIVE, /* each call's entry is followed by its exit, and then by its blocking if it can wait */
    TAKE = GIVE + 2,
    UNLOCK = TAKE + 3,
    LOCK = UNLOCK + 2,
    FIRST_OF_4_3 = LOCK + 3,
    PUT = FIRST_OF_4_3,
    GET = PUT + 3,
    SLEEP = GET + 3,
    READY = SLEEP + 2,
    PEND,
    ABORT,
    PRIORITY_SET
} Event;

typedef enum { ENTER, EXIT, BLOCKING } Phase;

#define THREAD "uint32_t thread_id; text_t name[20];"
#define OBJECT "uint32_t id;"
#define WAIT OBJECT " uint32_t timeout;"
#define RESULT " int32_t ret;"

static const EventType types[] = {
    {"thread_switched_out", THREAD},
    {"thread_switched_in", THREAD},
    {"thread_create", THREAD},
    {"thread_info", THREAD " uint32_t stack_base; uint32_t stack_size;"},
    {"thread_name_set", THREAD},
    {"thread_suspend", THREAD},
    {"thread_resume", THREAD},
    {"isr_enter", ""},
    {"isr_exit", ""},
    {"idle", ""},
    {"named_event", "text_t name[20]; uint32_t arg0; uint32_t arg1;"},
    {"thread_ready", THREAD},
    {"thread_pending", THREAD},
    {"thread_priority_set", THREAD " int8_t prio;"},
    {"semaphore_give_enter", OBJECT},
    {"semaphore_give_exit", OBJECT},
    {"semaphore_take_enter", WAIT},
    {"semaphore_take_exit", WAIT RESULT},
    {"semaphore_take_blocking", WAIT},
    {"mutex_unlock_enter", OBJECT},
    {"mutex_unlock_exit", OBJECT},
    {"mutex_lock_enter", WAIT},
    {"mutex_lock_exit", WAIT RESULT},
    {"mutex_lock_blocking", WAIT},
    {"msgq_put_enter", WAIT},
    {"msgq_put_exit", WAIT RESULT},
    {"msgq_put_blocking", WAIT},
    {"msgq_get_enter", WAIT},
    {"msgq_get_exit", WAIT RESULT},
    {"msgq_get_blocking", WAIT},
    {"k_sleep_enter", "uint32_t timeout;"},
    {"k_sleep_exit", "uint32_t timeout;" RESULT},
    {"thread_sched_ready", THREAD},
    {"thread_sched_pend", THREAD},
    {"thread_sched_abort", THREAD},
    {"thread_sched_priority_set", "uint32_t thread_id; int8_t prio; text_t name[20];"},
};

typedef struct {
    Kernel *kernel;
    size_t typeCount;
    Bytes bytes;
    uint64_t count; /* of the clock */
    const Context *thread;
    uint32_t interruptDepth;
    const Entry *call; /* the latest that was entered */
    bool *hasExited;   /* by context: its call has logged the exit ahead of the return */
} Tracer;

static void
writeMetadata(const Tracer *tracer)
{
    FILE *file = traceCreateFile(tracer->kernel, "metadata");
    fprintf(file,
            "/* CTF 1.8 */\n"
            "typealias integer { size = 8; } := uint8_t;\n"
            "typealias integer { size = 8; signed = true; } := int8_t;\n"
            "typealias integer { size = 8; encoding = ASCII; } := text_t;\n"
            "typealias integer { size = 32; } := uint32_t;\n"
            "typealias integer { size = 32; signed = true; } := int32_t;\n"
            "trace { major = 1; minor = 8; byte_order = %s; };\n"
            "stream { event.header := struct { uint32_t timestamp; uint8_t id; }; };\n",
            tracer->kernel->options->bigEndian ? "be" : "le");
    traceDeclareEvents(file, types, tracer->typeCount, FIRST_ID);
    closeFile(file, "metadata");
}

static void
put(Tracer *tracer, uint64_t value, size_t size)
{
    appendInteger(tracer->kernel, &tracer->bytes, value, size);
}

/* Returns whether the event is logged, and so needs its fields. */
static bool
begin(Tracer *tracer, uint32_t event)
{
    Kernel *kernel = tracer->kernel;
    const bool isObjectCall = event >= GIVE && event < SLEEP;
    if (event >= tracer->typeCount || tracer->count < kernel->capture.start ||
        (isObjectCall && kernel->options->traceLevel < LEVEL_OBJECTS)) {
        return false;
    }
    put(tracer, timeOfCount(kernel, tracer->count) - FIRST_WRAP, 4);
    put(tracer, FIRST_ID + event, 1);
    captureNoteEvent(&kernel->capture, tracer->count);
    return true;
}

static void
traceNamed(Tracer *tracer, Event event, const Context *thread, const char *name)
{
    if (begin(tracer, event)) {
        put(tracer, thread->kind == KIND_IDLE ? IDLE_THREAD : thread->id, 4);
        appendText(&tracer->bytes, name, NAME_BYTES);
        if (event == INFO) {
            put(tracer, thread->id * 16, 4);
            put(tracer, STACK_SIZE, 4);
        }
    }
}

static void
traceThread(Tracer *tracer, Event event, const Context *thread)
{
    traceNamed(tracer, event, thread, thread->kind == KIND_IDLE ? "idle" : thread->program->name);
}

static void
traceCreation(Tracer *tracer, const Context *thread)
{
    traceNamed(tracer, CREATE, thread, "unknown");
    traceNamed(tracer, INFO, thread, "unknown");
    traceThread(tracer, NAME_SET, thread);
    traceThread(tracer, READY, thread);
}

static void
tracePriorityChange(Tracer *tracer, const Entry *entry)
{
    const Context *thread = entry->priority.task;
    if (thread != NULL && begin(tracer, PRIORITY_SET)) {
        put(tracer, thread->id, 4);
        put(tracer, (uint64_t)tracePriority(entry->priority.after), 1);
        appendText(&tracer->bytes, thread->program->name, NAME_BYTES);
    }
}

/* Zephyr's mutexes all lend priorities, so a lock that does not is a semaphore there. */
static Event
eventOf(const Step *call)
{
    if (call->object == NULL) {
        return SLEEP;
    }
    if (call->object->kind == OBJECT_QUEUE) {
        return call->action == DO_SEND ? PUT : GET;
    }
    if (call->object->kind == OBJECT_INHERITING_MUTEX) {
        return call->action == DO_GIVE ? UNLOCK : LOCK;
    }
    return call->action == DO_GIVE ? GIVE : TAKE;
}

/* In ticks, -1 is for ever, and the absolute tick n is -2 - n. The tracer logs microseconds. */
static uint64_t
timeoutOf(const Kernel *kernel, const Step *call)
{
    int64_t ticks = call->timeout;
    if (call->action == DO_DELAY_UNTIL) {
        ticks = -2 - (int64_t)call->value;
    } else if (call->timeout == FOREVER) {
        ticks = -1;
    } else if (call->timeout == NO_WAIT) {
        ticks = 0;
    }
    return (uint64_t)(ticks * (1000000 / kernel->clock.ticksPerSecond));
}

static void
traceCall(Tracer *tracer, const Entry *entry, Phase phase)
{
    const Step *call = &entry->call;
    const Event event = eventOf(call);
    if (!begin(tracer, (uint32_t)event + phase)) {
        return;
    }
    if (event != SLEEP) {
        put(tracer, call->object->id, 4);
    }
    if (call->action == DO_GIVE) {
        return;
    }
    put(tracer, timeoutOf(tracer->kernel, call), 4);
    if (phase == EXIT) {
        const int64_t failure = call->timeout == NO_WAIT ? RESULT_NO_ROOM : RESULT_TIMED_OUT;
        put(tracer, entry->hasFailed && event != SLEEP ? (uint64_t)failure : 0, 4);
    }
}

static void
traceBlock(Tracer *tracer, const Entry *entry)
{
    if (entry->call.object != NULL) {
        traceCall(tracer, entry, BLOCKING);
        tracePriorityChange(tracer, entry);
        traceThread(tracer, PEND, entry->task);
    } else {
        traceCall(tracer, entry, ENTER);
    }
}

/* A put logs its exit before it wakes a reader, and a get that wakes a writer claims to block. */
static void
traceWake(Tracer *tracer, const Entry *entry)
{
    if (!entry->hasFailed && entry->call.action == DO_RECEIVE) {
        traceCall(tracer, tracer->call, EXIT);
        tracer->hasExited[entry->actor->serial] = true;
    } else if (!entry->hasFailed && entry->call.action == DO_SEND) {
        traceCall(tracer, tracer->call, BLOCKING);
    }
    tracePriorityChange(tracer, entry);
    traceThread(tracer, READY, entry->task);
}

static void
traceMark(Tracer *tracer, const Entry *entry)
{
    if (begin(tracer, NAMED)) {
        char name[NAME_BYTES];
        snprintf(name, sizeof name, "user%" PRIu32, entry->call.value);
        appendText(&tracer->bytes, name, NAME_BYTES);
        put(tracer, entry->call.value, 4);
        put(tracer, 0, 4);
    }
}

static void
traceSwitch(Tracer *tracer, const Context *next)
{
    traceThread(tracer, SWITCHED_OUT, tracer->thread);
    traceThread(tracer, SWITCHED_IN, next);
    tracer->thread = next;
}

static void
traceEntry(Tracer *tracer, const Entry *entry)
{
    switch (entry->kind) {
    case ENTRY_SWITCH:
        traceSwitch(tracer, entry->task);
        break;
    case ENTRY_INTERRUPT:
        tracer->interruptDepth++;
        begin(tracer, ISR_ENTER);
        break;
    case ENTRY_INTERRUPT_EXIT:
        tracer->interruptDepth--;
        begin(tracer, ISR_EXIT);
        break;
    case ENTRY_CALL:
        tracer->call = entry;
        tracer->hasExited[entry->task->serial] = false;
        if (entry->call.object != NULL) {
            traceCall(tracer, entry, ENTER);
        }
        break;
    case ENTRY_RETURN:
        if (!tracer->hasExited[entry->task->serial]) {
            traceCall(tracer, entry, EXIT);
        }
        break;
    case ENTRY_BLOCK:
        traceBlock(tracer, entry);
        break;
    case ENTRY_WAKE:
        traceWake(tracer, entry);
        break;
    case ENTRY_PRIORITY:
        tracePriorityChange(tracer, entry);
        break;
    case ENTRY_CREATE:
        traceCreation(tracer, entry->task);
        break;
    case ENTRY_DELETE:
        traceThread(tracer, ABORT, entry->task);
        break;
    case ENTRY_SUSPEND:
        traceThread(tracer, SUSPEND, entry->task);
        break;
    case ENTRY_RESUME:
        traceThread(tracer, RESUME, entry->task);
        traceThread(tracer, READY, entry->task);
        break;
    case ENTRY_MARK:
        traceMark(tracer, entry);
        break;
    default:
        break;
    }
}

/* The idle thread logs each turn of its loop: when it gets the CPU, and after each interrupt. */
static bool
goesIdle(const Tracer *tracer, const Entry *entry, const Entry *next)
{
    return (entry->kind == ENTRY_SWITCH || entry->kind == ENTRY_INTERRUPT_EXIT) &&
           tracer->thread->kind == KIND_IDLE && tracer->interruptDepth == 0 &&
           (next == NULL || next->kind != ENTRY_SWITCH);
}

/* The first thread creates the others. */
static void
traceBoot(Tracer *tracer)
{
    const Kernel *kernel = tracer->kernel;
    tracer->count = kernel->history.stampCounts.items[0];
    tracer->thread = kernel->history.runs[0].items[0].context;
    traceSwitch(tracer, tracer->thread);
    for (size_t i = 0; i < kernel->firstContextCount; i++) {
        const Context *thread = kernel->contexts.items[i];
        if (thread->kind == KIND_TASK && thread != tracer->thread) {
            traceCreation(tracer, thread);
            if ((thread->states.items[0].state & STATE_SUSPENDED) != 0) {
                traceThread(tracer, SUSPEND, thread);
            }
        }
    }
}

void
zephyrWrite(Kernel *kernel)
{
    Tracer tracer = {
        .kernel = kernel,
        .typeCount = kernel->options->hasSchedulerHooks ? COUNT_OF(types) : FIRST_OF_4_3,
        .hasExited = allocateZeroed(kernel->contexts.count, sizeof(bool)),
    };
    writeMetadata(&tracer);
    traceBoot(&tracer);
    const Entry *entries = kernel->journal.entries.items;
    const size_t count = kernel->journal.entries.count;
    for (size_t i = 0; i < count; i++) {
        const size_t start = tracer.bytes.count;
        tracer.count = entries[i].count;
        traceEntry(&tracer, &entries[i]);
        if (goesIdle(&tracer, &entries[i], i + 1 < count ? &entries[i + 1] : NULL)) {
            begin(&tracer, IDLE);
        }
        if (captureLoses(&kernel->capture, tracer.count)) {
            memset(tracer.bytes.items + start, NOISE, tracer.bytes.count - start);
        }
    }
    if (kernel->options->isTorn) {
        put(&tracer, timeOfCount(kernel, tracer.count) - FIRST_WRAP, 4);
        put(&tracer, FIRST_ID + SWITCHED_OUT, 1);
    }
    traceSave(kernel, "channel0_0", &tracer.bytes);
    free(tracer.hasExited);
}

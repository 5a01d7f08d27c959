#include "zephyr.h"

#include <stdlib.h>
#include <string.h>

#include "log.h"

enum { NAME_BYTES = 20, IDLE_THREAD = 0x1000, TIMED_OUT = -11, FIRST_ID = 0x10 };

/* The 32 bits of nanoseconds first wrap so soon after the start. */
#define FIRST_WRAP UINT64_C(20000000)

typedef enum {
    SWITCHED_OUT,
    SWITCHED_IN,
    PRIORITY_SET,
    CREATE,
    ABORT,
    SUSPEND,
    RESUME,
    READY,
    PENDING,
    NAME_SET,
    ISR_ENTER,
    ISR_EXIT,
    IDLE,
    NAMED,
    GIVE_ENTER, /* these five are a semaphore's, and five for a mutex follow */
    GIVE_EXIT,
    TAKE_ENTER,
    TAKE_BLOCKING,
    TAKE_EXIT,
    CALL_EVENTS = TAKE_EXIT - GIVE_ENTER + 1
} Event;

#define THREAD "uint32_t thread_id; text_t name[20];"
#define TAKE "uint32_t id; uint32_t timeout;"

static const char *const events[][2] = {
    {"thread_switched_out", THREAD},
    {"thread_switched_in", THREAD},
    {"thread_priority_set", THREAD " int16_t prio;"},
    {"thread_create", THREAD},
    {"thread_abort", THREAD},
    {"thread_suspend", THREAD},
    {"thread_resume", THREAD},
    {"thread_ready", THREAD},
    {"thread_pending", THREAD},
    {"thread_name_set", THREAD},
    {"isr_enter", ""},
    {"isr_exit", ""},
    {"idle", ""},
    {"named_event", "text_t name[20];"},
    {"semaphore_give_enter", "uint32_t id;"},
    {"semaphore_give_exit", "uint32_t id;"},
    {"semaphore_take_enter", TAKE},
    {"semaphore_take_blocking", TAKE},
    {"semaphore_take_exit", TAKE " int32_t ret;"},
    {"mutex_unlock_enter", "uint32_t id;"},
    {"mutex_unlock_exit", "uint32_t id;"},
    {"mutex_lock_enter", TAKE},
    {"mutex_lock_blocking", TAKE},
    {"mutex_lock_exit", TAKE " int32_t ret;"},
};

/* What is followed of each context, by its serial. */
typedef struct {
    bool exists;
    bool isSuspended;
    bool timedOut;
    Event owedExit; /* of its latest call, if `object` is not NULL */
    const Object *object;
} Thread;

typedef struct {
    const Kernel *kernel;
    FILE *file;
    uint64_t time;
    Thread *threads;
    const Context *task;
} Tracer;

static FILE *
createIn(const char *folder, const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return createFile(path);
}

static void
writeMetadata(const Kernel *kernel, const char *folder)
{
    FILE *file = createIn(folder, "metadata");
    fprintf(file,
            "/* CTF 1.8 */\n"
            "typealias integer { size = 8; } := uint8_t;\n"
            "typealias integer { size = 8; encoding = ASCII; } := text_t;\n"
            "typealias integer { size = 16; signed = true; } := int16_t;\n"
            "typealias integer { size = 32; } := uint32_t;\n"
            "typealias integer { size = 32; signed = true; } := int32_t;\n"
            "trace { major = 1; minor = 8; byte_order = %s; };\n"
            "stream { event.header := struct { uint32_t timestamp; uint8_t id; }; };\n",
            kernel->options->bigEndian ? "be" : "le");
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        fprintf(file, "event { name = %s; id = %zu; fields := struct { %s }; };\n", events[i][0],
                FIRST_ID + i, events[i][1]);
    }
    closeFile(file, folder);
}

static void
putInteger(const Tracer *tracer, uint64_t value, size_t size)
{
    uint8_t bytes[sizeof value];
    encodeInteger(bytes, value, size, tracer->kernel->options->bigEndian);
    fwrite(bytes, 1, size, tracer->file);
}

static void
putName(const Tracer *tracer, const char *name)
{
    char padded[NAME_BYTES] = "";
    snprintf(padded, sizeof padded, "%.*s", NAME_BYTES - 1, name);
    fwrite(padded, 1, sizeof padded, tracer->file);
}

static void
trace(const Tracer *tracer, Event event)
{
    putInteger(tracer, tracer->time - FIRST_WRAP, 4);
    putInteger(tracer, FIRST_ID + event, 1);
}

static void
traceThread(const Tracer *tracer, Event event, const Context *thread)
{
    trace(tracer, event);
    putInteger(tracer, thread->kind == KIND_IDLE ? IDLE_THREAD : thread->id, 4);
    putName(tracer, thread->kind == KIND_IDLE ? "idle" : thread->program->name);
}

static void
tracePriority(const Tracer *tracer, const Context *thread, uint64_t priority)
{
    traceThread(tracer, PRIORITY_SET, thread);
    putInteger(tracer, priority, 2);
}

/* Zephyr's mutexes all lend priorities, so one that does not is a semaphore there. */
static void
traceCall(const Tracer *tracer, Event event, const Object *object, bool timedOut)
{
    trace(tracer, object->kind == OBJECT_INHERITING_MUTEX ? event + CALL_EVENTS : event);
    putInteger(tracer, object->id, 4);
    if (event >= TAKE_ENTER) {
        putInteger(tracer, UINT32_MAX, 4);
    }
    if (event == TAKE_EXIT) {
        putInteger(tracer, (uint64_t)(timedOut ? TIMED_OUT : 0), 4);
    }
}

/* The latest task with the id that exists, or the first that does not. */
static const Context *
findTask(const Tracer *tracer, uint64_t id, bool exists)
{
    const Context *found = NULL;
    for (size_t i = 0; i < tracer->kernel->contexts.count && (exists || found == NULL); i++) {
        const Context *context = tracer->kernel->contexts.items[i];
        if (context->kind == KIND_TASK && context->id == id &&
            tracer->threads[i].exists == exists) {
            found = context;
        }
    }
    if (found == NULL) {
        fail("zephyr", "a record names no task");
    }
    return found;
}

static const Object *
findObject(const Kernel *kernel, uint64_t id)
{
    size_t i = 0;
    while (kernel->objects.items[i]->id != id) {
        i++;
    }
    return kernel->objects.items[i];
}

/* A thread that sleeps is suspended, and queues have no events but their threads'. */
static void
traceChange(const Tracer *tracer, const Record *record)
{
    const bool isOwn = record->id == EVENT_WINDDELAY || record->id == EVENT_WINDPENDQPUT;
    const bool isNew = record->id == EVENT_WINDSPAWN;
    const Context *task = isOwn ? record->context : findTask(tracer, record->values[0], !isNew);
    Thread *thread = &tracer->threads[task->serial];
    if (isNew) {
        *thread = (Thread){.exists = true};
        traceThread(tracer, CREATE, task);
        tracePriority(tracer, task, task->firstPriority);
    } else if (record->id == EVENT_WINDDELETE) {
        traceThread(tracer, ABORT, task);
    } else if (record->id == EVENT_WINDPENDQPUT) {
        traceThread(tracer, PENDING, task);
    } else if (isOwn || record->id == EVENT_WINDSUSPEND) {
        thread->isSuspended = true;
        traceThread(tracer, SUSPEND, task);
    } else if (record->id == EVENT_WINDPRIORITYSETRAISE ||
               record->id == EVENT_WINDPRIORITYSETLOWER) {
        tracePriority(tracer, task, record->values[2]);
    } else {
        if (thread->isSuspended) {
            traceThread(tracer, RESUME, task);
        }
        thread->isSuspended = false;
        thread->timedOut |= record->id == EVENT_WINDTICKTIMEOUT;
        traceThread(tracer, READY, task);
    }
}

static void
traceSwitch(Tracer *tracer, const Context *next)
{
    traceThread(tracer, SWITCHED_OUT, tracer->task);
    traceThread(tracer, SWITCHED_IN, next);
    tracer->task = next;
    if (next->kind == KIND_IDLE) {
        trace(tracer, IDLE);
    }
}

/* A call returns just before its context does the next thing. */
static void
traceAction(const Tracer *tracer, const Record *record)
{
    Thread *thread = &tracer->threads[record->context->serial];
    if (thread->object != NULL) {
        traceCall(tracer, thread->owedExit, thread->object, thread->timedOut);
        thread->object = NULL;
    }
    if (record->id == EVENT_SEMTAKE || record->id == EVENT_SEMGIVE) {
        const bool takes = record->id == EVENT_SEMTAKE;
        thread->object = findObject(tracer->kernel, record->values[0]);
        thread->owedExit = takes ? TAKE_EXIT : GIVE_EXIT;
        thread->timedOut = false;
        traceCall(tracer, takes ? TAKE_ENTER : GIVE_ENTER, thread->object, false);
    } else if (record->id == EVENT_INT_EXIT) {
        trace(tracer, ISR_EXIT);
    }
}

static void
traceRecord(Tracer *tracer, const Record *record)
{
    const uint32_t id = record->id;
    if (id == EVENT_DISPATCH || id == EVENT_DISPATCH_PI || id == EVENT_IDLE) {
        traceSwitch(tracer, record->context);
    } else if (id == EVENT_INT_EXIT || id >= FIRST_OBJECT_EVENT) {
        traceAction(tracer, record);
    } else if (id >= EVENT_INT_ENT && id < FIRST_STATE_EVENT) {
        trace(tracer, ISR_ENTER);
    } else if (id == EVENT_OBJ_SEMTAKE) {
        traceCall(tracer, TAKE_BLOCKING, findObject(tracer->kernel, record->values[0]), false);
    } else if (id >= FIRST_STATE_EVENT && (id < EVENT_OBJ_SEMGIVE || id > EVENT_OBJ_MSGRECEIVE)) {
        traceChange(tracer, record);
    }
}

/* A real trace starts at boot. This one has to say what the threads are doing already. */
static void
traceStart(Tracer *tracer)
{
    const Kernel *kernel = tracer->kernel;
    size_t spawned = 0;
    for (size_t i = 0; i < kernel->history.records.count; i++) {
        spawned += kernel->history.records.items[i].id == EVENT_WINDSPAWN;
    }
    for (size_t i = kernel->contexts.count; i-- > 0;) {
        const bool isTask = kernel->contexts.items[i]->kind == KIND_TASK;
        tracer->threads[i].exists = isTask && spawned == 0;
        spawned -= isTask && spawned > 0;
    }
    for (size_t i = 0; i < kernel->contexts.count; i++) {
        const Context *task = kernel->contexts.items[i];
        if (tracer->threads[i].exists) {
            const uint32_t waits = task->states.items[0].state & STATE_WAIT_BITS;
            tracer->threads[i].isSuspended = waits != 0 && waits != STATE_PENDED;
            traceThread(tracer, NAME_SET, task);
            tracePriority(tracer, task, task->firstPriority);
            traceThread(tracer,
                        waits == 0              ? READY
                        : waits == STATE_PENDED ? PENDING
                                                : SUSPEND,
                        task);
        }
    }
    tracer->task = kernel->history.runs[0].items[0].context;
    traceThread(tracer, SWITCHED_IN, tracer->task);
}

void
zephyrWrite(const Kernel *kernel, const char *folder)
{
    writeMetadata(kernel, folder);
    Tracer tracer = {.kernel = kernel,
                     .file = createIn(folder, "channel0_0"),
                     .threads = allocateZeroed(kernel->contexts.count, sizeof(Thread))};
    traceStart(&tracer);
    for (size_t i = 0; i < kernel->history.records.count; i++) {
        tracer.time = timeOf(kernel, kernel->history.records.items[i].at);
        traceRecord(&tracer, &kernel->history.records.items[i]);
    }
    trace(&tracer, NAMED);
    putName(&tracer, "end");
    closeFile(tracer.file, folder);
    free(tracer.threads);
}

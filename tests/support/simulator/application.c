/*
 * A real-time application. Each task is a loop whose first step waits for its release, so the
 * program itself says what a job is. No task waits in mid-job for a delay, or for what releases it.
 */

#include <inttypes.h>
#include <stdlib.h>

#include "scenarios.h"

/* In the order of their levels. */
typedef enum { DEVICE_DISK, DEVICE_LINK, DEVICE_SLOW_TIMER, DEVICE_FAST_TIMER } DeviceRole;

enum { LOCK_COUNT = 2, HANDLER_WORK = 16 };

typedef struct {
    Kernel *kernel;
    Random *random;
    Object *locks[LOCK_COUNT];
    bool isPriorityTaken[26];
    ARRAY(Program *) programs;
} Application;

static uint32_t
draw(const Application *application, uint32_t least, uint32_t most)
{
    return randomBetween(application->random, least, most);
}

static bool
happens(const Application *application, uint32_t percent)
{
    return randomChance(application->random, percent);
}

/* Priorities are distinct multiples of 10, and mostly but not always follow the rates. */
static Program *
beginProgram(Application *application, const char *name, uint32_t period)
{
    size_t rank = 2 + period / 4 + draw(application, 0, 4);
    while (application->isPriorityTaken[rank]) {
        rank = rank + 1 < COUNT_OF(application->isPriorityTaken) ? rank + 1 : 2;
    }
    application->isPriorityTaken[rank] = true;
    Program *program = programCreate(application->kernel, name, 10 * (uint32_t)rank);
    if (happens(application, 25)) {
        addDelay(program, 1, 6);
        program->loopStart = program->steps.count;
    }
    APPEND(application->programs, program);
    return program;
}

static void
addRelease(Program *program, Step release)
{
    release.isRelease = true;
    APPEND(program->steps, release);
    ADD_STEP(program, DO_USER_EVENT, .value = 1);
}

/* Takes about a tenth of the period, in ticks, on each CPU; and now and then more than all of it.
 */
static void
addComputation(const Application *application, Program *program, uint32_t period)
{
    const uint32_t most = period * draw(application, 30, 90) * application->kernel->options->cpus;
    addWork(program, most / 2, most);
    if (happens(application, 55)) {
        Object *lock = application->locks[draw(application, 0, LOCK_COUNT - 1)];
        addGuardedWork(program, lock, most / 4, most);
    }
    if (happens(application, 10)) {
        ADD_STEP(program, DO_SOMETIMES, .value = 8, .skip = 1);
        addWork(program, 600 * period, 1800 * period);
    }
}

static Object *
addSource(const Application *application, DeviceRole role, Object *target, uint32_t least,
          uint32_t most)
{
    Kernel *kernel = application->kernel;
    const uint64_t phase = clockCounts(&kernel->clock, draw(application, 500, 9000));
    const Device device = {
        .level = 3 + 2 * (uint32_t)role,
        .cpu = role,
        .leastInterval = least,
        .mostInterval = most,
        .mostWork = HANDLER_WORK,
        .target = target,
        .sendsBlindly = true,
        .dueAt = phase,
    };
    addDevice(kernel, device);
    return target;
}

static Object *
createSignal(const Application *application)
{
    const bool counts = happens(application, 50);
    return objectCreate(application->kernel, counts ? OBJECT_COUNTING : OBJECT_BINARY);
}

static Program *
addTimerTask(Application *application, const char *name, DeviceRole timer, uint32_t period)
{
    Object *signal =
        addSource(application, timer, createSignal(application), 1000 * period, 1000 * period);
    Program *program = beginProgram(application, name, period);
    addRelease(program, (Step){.action = DO_TAKE, .object = signal});
    addComputation(application, program, period);
    return program;
}

static Program *
addDelayTask(Application *application, const char *name, uint32_t period)
{
    Program *program = beginProgram(application, name, period);
    const Action action = happens(application, 50) ? DO_DELAY : DO_DELAY_UNTIL;
    addRelease(program, (Step){.action = action, .least = period, .most = period});
    addComputation(application, program, period);
    return program;
}

/* The producer ends each job with a signal, or with a message or two. */
static void
addConsumer(Application *application, const char *name, Program *producer, uint32_t period)
{
    Program *program = beginProgram(application, name, period);
    if (happens(application, 30)) {
        Object *signal = createSignal(application);
        ADD_STEP(producer, DO_GIVE, .object = signal);
        addRelease(program, (Step){.action = DO_TAKE, .object = signal});
    } else {
        Object *queue = queueCreate(application->kernel, draw(application, 1, 6));
        const uint32_t timeout = happens(application, 25) ? NO_WAIT : FOREVER;
        for (uint32_t burst = happens(application, 20) ? 2 : 1; burst > 0; burst--) {
            ADD_STEP(producer, DO_SEND, .object = queue, .timeout = timeout);
        }
        addRelease(program, (Step){.action = DO_RECEIVE, .object = queue});
    }
    addComputation(application, program, period);
}

/* Messages come from a device at odd times. The task may also wake to see that none has. */
static void
addReceiver(Application *application)
{
    const uint32_t period = draw(application, 8, 20);
    Object *queue = queueCreate(application->kernel, draw(application, 2, MAX_QUEUE_DEPTH));
    addSource(application, DEVICE_LINK, queue, 300 * period, 1700 * period);
    Program *program = beginProgram(application, "tLink", period);
    const uint32_t timeout = happens(application, 30) ? period * 3 / 2 : FOREVER;
    addRelease(program, (Step){.action = DO_RECEIVE, .object = queue, .timeout = timeout});
    addComputation(application, program, period);
}

/* In some or all of its jobs, the task starts a transfer and waits for its end. */
static void
addTransfer(const Application *application, Program *program)
{
    Object *done = objectCreate(application->kernel, OBJECT_BINARY);
    addSource(application, DEVICE_DISK, done, 0, 0);
    ADD_STEP(program, DO_SOMETIMES, .value = happens(application, 50) ? 100 : 30, .skip = 3);
    ADD_STEP(program, DO_START_TRANSFER, .object = done, .least = 500, .most = 4000);
    ADD_STEP(program, DO_TAKE, .object = done);
    addWork(program, 100, 400);
}

/* In some of its jobs, the client asks a server and waits for the reply. */
static void
addServer(Application *application, Program *client, uint32_t period)
{
    Object *requests = queueCreate(application->kernel, 2);
    Object *reply = objectCreate(application->kernel, OBJECT_BINARY);
    ADD_STEP(client, DO_SOMETIMES, .value = 60, .skip = 3);
    ADD_STEP(client, DO_SEND, .object = requests);
    ADD_STEP(client, DO_TAKE, .object = reply);
    addWork(client, 100, 400);

    Program *server = beginProgram(application, "tServer", period);
    addRelease(server, (Step){.action = DO_RECEIVE, .object = requests});
    addWork(server, 300, 1500);
    ADD_STEP(server, DO_GIVE, .object = reply);
}

static Program *
anyProgram(const Application *application)
{
    const size_t index = randomIndex(application->random, application->programs.count);
    return application->programs.items[index];
}

/* From the given tick on, a job waits for what never comes, perhaps while it holds a lock. */
static void
addHang(const Application *application, uint32_t tick)
{
    Program *program = anyProgram(application);
    const bool holdsLock = happens(application, 40);
    ADD_STEP(program, DO_FROM_TICK, .value = tick, .skip = holdsLock ? 2 : 1);
    if (holdsLock) {
        ADD_STEP(program, DO_TAKE, .object = application->locks[0]);
    }
    ADD_STEP(program, DO_TAKE, .object = objectCreate(application->kernel, OBJECT_BINARY));
}

/* From the given tick on, a job spins on each CPU, and starves whatever is less urgent. */
static void
addStarvation(Application *application, uint32_t tick)
{
    for (uint32_t cpu = 0; cpu < application->kernel->options->cpus && cpu < 4; cpu++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "tSpin%" PRIu32, cpu);
        Program *program = addDelayTask(application, name, draw(application, 10, 20));
        ADD_STEP(program, DO_FROM_TICK, .value = tick, .skip = 1);
        addWork(program, UINT32_MAX / 2, UINT32_MAX / 2);
    }
}

/* From the given tick on, two tasks take two locks in opposite order, until their jobs overlap. */
static void
addOpposedLocking(Application *application, uint32_t tick)
{
    const ObjectKind kind = happens(application, 50) ? OBJECT_INHERITING_MUTEX : OBJECT_MUTEX;
    Object *locks[2];
    locks[0] = objectCreate(application->kernel, kind);
    locks[1] = objectCreate(application->kernel, kind);
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t period = i == 0 ? 7 : 24;
        Program *program = beginProgram(application, i == 0 ? "tForth" : "tBack", period);
        addRelease(program, (Step){.action = DO_DELAY, .least = period, .most = period});
        addWork(program, 100, 300);
        ADD_STEP(program, DO_FROM_TICK, .value = tick, .skip = 6);
        ADD_STEP(program, DO_TAKE, .object = locks[i]);
        addWork(program, 10 * period * period, 12 * period * period);
        addGuardedWork(program, locks[1 - i], 50, 100);
        ADD_STEP(program, DO_GIVE, .object = locks[i]);
    }
}

static void
addTrouble(Application *application)
{
    const Options *options = application->kernel->options;
    const uint32_t tick = options->skip + options->duration * draw(application, 20, 80) / 100;
    switch (options->trouble) {
    case TROUBLE_NONE:
        break;
    case TROUBLE_HANG:
        addHang(application, tick);
        break;
    case TROUBLE_STARVE:
        addStarvation(application, tick);
        break;
    case TROUBLE_DEADLOCK:
        addOpposedLocking(application, tick);
        break;
    }
}

void
addApplication(Kernel *kernel)
{
    Application application = {.kernel = kernel, .random = &kernel->random};
    application.locks[0] = objectCreate(kernel, OBJECT_MUTEX);
    application.locks[1] = objectCreate(kernel, OBJECT_INHERITING_MUTEX);

    const uint32_t fast = draw(&application, 5, 12);
    const uint32_t middling = draw(&application, 10, 25);
    const uint32_t slow = draw(&application, 20, 40);
    Program *control = addTimerTask(&application, "tControl", DEVICE_FAST_TIMER, fast);
    Program *sensor = addDelayTask(&application, "tSensor", middling);
    Program *planner = addTimerTask(&application, "tPlanner", DEVICE_SLOW_TIMER, slow);
    Program *monitor = addDelayTask(&application, "tMonitor", slow + 3);
    addReceiver(&application);
    addConsumer(&application, "tFilter", sensor, middling);
    if (happens(&application, 50)) {
        addConsumer(&application, "tLogger", control, fast);
    }
    if (happens(&application, 25)) {
        addTransfer(&application, happens(&application, 50) ? planner : monitor);
    }
    if (happens(&application, 20)) {
        addServer(&application, happens(&application, 50) ? planner : monitor, middling);
    }
    addTrouble(&application);

    for (size_t i = 0; i < application.programs.count; i++) {
        ADD_STEP(application.programs.items[i], DO_USER_EVENT, .value = 2);
        addTask(kernel, application.programs.items[i], false);
    }
    free(application.programs.items);
}

/*
 * The random workload. Half of its tasks are periodic, and the rest wait for a semaphore or a
 * message. Only the periodic ones give and send, so that work cannot multiply without end.
 */

#include <assert.h>
#include <inttypes.h>

#include "scenarios.h"

enum { HIGHEST_PRIORITY = 10, LOWEST_PRIORITY = 250 };

/* Objects that were made one after another. */
typedef struct {
    size_t first;
    size_t count;
} Group;

typedef struct {
    Kernel *kernel;
    Random *random;
    uint32_t longestDelay; /* grows with the number of tasks, to keep the load the same */
    Group signals;
    Group mutexes;
    Group queues;
    Group partitions;
} Workload;

static Object *
member(const Workload *workload, Group group, size_t index)
{
    assert(group.count > 0);
    return workload->kernel->objects.items[group.first + index % group.count];
}

static Object *
anyMember(const Workload *workload, Group group)
{
    return member(workload, group, randomIndex(workload->random, group.count));
}

static void
createObjects(Workload *workload)
{
    Kernel *kernel = workload->kernel;
    const size_t tasks = kernel->options->tasks;
    workload->signals = (Group){kernel->objects.count, 1 + tasks / 5};
    for (size_t i = 0; i < workload->signals.count; i++) {
        objectCreate(kernel, i % 2 == 0 ? OBJECT_BINARY : OBJECT_COUNTING);
    }
    workload->mutexes = (Group){kernel->objects.count, 2 + tasks / 16};
    const size_t inheriting = randomIndex(workload->random, 2);
    for (size_t i = 0; i < workload->mutexes.count; i++) {
        objectCreate(kernel, i % 2 == inheriting ? OBJECT_INHERITING_MUTEX : OBJECT_MUTEX);
    }
    workload->queues = (Group){kernel->objects.count, 1 + tasks / 10};
    for (size_t i = 0; i < workload->queues.count; i++) {
        queueCreate(kernel, randomBetween(workload->random, 1, MAX_QUEUE_DEPTH));
    }
    workload->partitions = (Group){kernel->objects.count, 2};
    for (size_t i = 0; i < workload->partitions.count; i++) {
        partitionCreate(kernel, randomBetween(workload->random, 2, 6));
    }
}

static uint32_t
drawTimeout(const Workload *workload, uint32_t most)
{
    return randomChance(workload->random, 35) ? randomBetween(workload->random, 1, most) : FOREVER;
}

/* Few enough that some tasks share one. */
static uint32_t
drawPriority(const Workload *workload)
{
    return 10 * randomBetween(workload->random, HIGHEST_PRIORITY / 10, LOWEST_PRIORITY / 10);
}

/* Mutexes nest only in ascending order, which rules out deadlocks. */
static void
addCriticalSection(const Workload *workload, Program *program, size_t index)
{
    Object *mutex = member(workload, workload->mutexes, index);
    const uint32_t timeout = drawTimeout(workload, 2);
    const size_t take = program->steps.count;
    ADD_STEP(program, DO_TAKE, .object = mutex, .timeout = timeout);
    addWork(program, 10, 400);
    if (index + 1 < workload->mutexes.count && randomChance(workload->random, 25)) {
        addCriticalSection(workload, program, index + 1);
    } else if (randomChance(workload->random, 15)) {
        addDelay(program, 1, 2);
    }
    ADD_STEP(program, DO_GIVE, .object = mutex);
    program->steps.items[take].skip = (uint32_t)(program->steps.count - take - 1);
}

static void
addLockedSection(const Workload *workload, Program *program)
{
    ADD_STEP(program, DO_LOCK);
    addWork(program, 5, 80);
    if (randomChance(workload->random, 30)) {
        addLockedSection(workload, program);
    }
    ADD_STEP(program, DO_UNLOCK);
}

static void
addMemoryUse(const Workload *workload, Program *program)
{
    Object *partition = anyMember(workload, workload->partitions);
    ADD_STEP(program, DO_ALLOCATE, .object = partition, .least = 1, .most = 900, .value = 3);
    addWork(program, 5, 60);
    ADD_STEP(program, DO_FREE, .object = partition);
}

static void
addActivity(const Workload *workload, Program *program)
{
    const uint32_t choice = randomBetween(workload->random, 0, 9);
    if (choice < 4) {
        const size_t index = randomIndex(workload->random, workload->mutexes.count);
        addCriticalSection(workload, program, index);
    } else if (choice < 5) {
        addLockedSection(workload, program);
    } else if (choice < 7) {
        addMemoryUse(workload, program);
    } else if (choice < 9) {
        const uint32_t number = randomBetween(workload->random, 0, 20);
        ADD_STEP(program, DO_USER_EVENT, .value = number, .most = MAX_USER_DATA);
    } else {
        addWork(program, 50, 800);
    }
}

static void
addOutput(const Workload *workload, Program *program)
{
    if (randomChance(workload->random, 50)) {
        Object *signal = anyMember(workload, workload->signals);
        ADD_STEP(program, DO_GIVE, .object = signal);
        return;
    }
    Object *queue = anyMember(workload, workload->queues);
    const uint32_t timeout = drawTimeout(workload, 2);
    for (uint32_t burst = randomBetween(workload->random, 1, 3); burst > 0; burst--) {
        ADD_STEP(program, DO_SEND, .object = queue, .timeout = timeout);
    }
}

static void
addWorker(const Workload *workload, uint32_t number)
{
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "tWork%" PRIu32, number);
    Program *program = programCreate(workload->kernel, name, drawPriority(workload));
    const bool periodic = number % 2 == 0;
    const uint32_t timeout = drawTimeout(workload, workload->longestDelay);
    if (periodic) {
        addDelay(program, 1, workload->longestDelay);
    } else if (number % 4 == 1) {
        Object *signal = member(workload, workload->signals, number / 4);
        ADD_STEP(program, DO_TAKE, .object = signal, .timeout = timeout);
    } else {
        Object *queue = member(workload, workload->queues, number / 4);
        ADD_STEP(program, DO_RECEIVE, .object = queue, .timeout = timeout);
    }
    addWork(program, 10, 200);
    for (uint32_t left = randomBetween(workload->random, 1, 3); left > 0; left--) {
        addActivity(workload, program);
    }
    if (periodic) {
        addOutput(workload, program);
    }
    addTask(workload->kernel, program, randomChance(workload->random, 75));
}

/* tSupervisor suspends tPatient wherever it happens to be, and changes its priority. */
static void
addSupervisor(const Workload *workload)
{
    Kernel *kernel = workload->kernel;
    Program *program = programCreate(kernel, "tPatient", drawPriority(workload));
    Object *signal = anyMember(workload, workload->signals);
    ADD_STEP(program, DO_TAKE, .object = signal, .timeout = 6);
    addWork(program, 50, 600);
    addDelay(program, 1, 8);
    Context *patient = taskCreate(kernel, program);

    program = programCreate(kernel, "tSupervisor", HIGHEST_PRIORITY - 2);
    addDelay(program, 1, 5);
    ADD_STEP(program, DO_RESUME, .task = patient);
    addDelay(program, 2, 15);
    ADD_STEP(program, DO_SET_PRIORITY, .task = patient, .least = HIGHEST_PRIORITY,
             .most = LOWEST_PRIORITY);
    addDelay(program, 2, 15);
    addWork(program, 10, 200);
    ADD_STEP(program, DO_SUSPEND, .task = patient);
    addTask(kernel, program, true);
}

/* tSpawner's children end by themselves, or are deleted. One has a name that needs cleaning. */
static void
addSpawner(const Workload *workload)
{
    Kernel *kernel = workload->kernel;
    Program *brief = programCreate(kernel, "tBrief", drawPriority(workload));
    addMemoryUse(workload, brief);
    ADD_STEP(brief, DO_EXIT);

    Program *stuck = programCreate(kernel, "t stuck[$1]", drawPriority(workload));
    Object *neverGiven = objectCreate(kernel, OBJECT_BINARY);
    addWork(stuck, 20, 400);
    ADD_STEP(stuck, DO_TAKE, .object = neverGiven);

    Program *spawner = programCreate(kernel, "tSpawner", drawPriority(workload));
    addDelay(spawner, 2, 20);
    ADD_STEP(spawner, DO_SPAWN, .program = brief);
    addDelay(spawner, 2, 20);
    ADD_STEP(spawner, DO_SPAWN, .program = stuck);
    addDelay(spawner, 1, 6);
    ADD_STEP(spawner, DO_DELETE);
    addTask(kernel, spawner, true);
}

static void
addRandomDevice(const Workload *workload, uint32_t rank, Object *target)
{
    Kernel *kernel = workload->kernel;
    /* Only VxWorks 7 can log a level that does not fit into the record's id. */
    const Device device = {
        .level = 3 + rank * (kernel->options->os == 7 ? 400 : 4),
        .cpu = rank / 2,
        .leastInterval = 100,
        .mostInterval = target != NULL ? 12000 : 5000,
        .mostWork = 240 / (rank + 1),
        .target = target,
        .dueAt = clockCounts(&kernel->clock, randomBetween(workload->random, 0, 3000)),
    };
    addDevice(kernel, device);
}

void
addRandomWorkload(Kernel *kernel)
{
    const Options *options = kernel->options;
    Workload workload = {.kernel = kernel, .random = &kernel->random};
    const uint32_t slack = randomBetween(workload.random, 2, 5);
    workload.longestDelay = 3 + slack * options->tasks / options->cpus;
    createObjects(&workload);
    for (uint32_t number = 0; number < options->tasks; number++) {
        addWorker(&workload, number);
    }
    addSupervisor(&workload);
    addSpawner(&workload);
    addRandomDevice(&workload, 0, member(&workload, workload.signals, 0));
    addRandomDevice(&workload, 1, member(&workload, workload.queues, 0));
    addRandomDevice(&workload, 2, member(&workload, workload.signals, 1));
    addRandomDevice(&workload, 3, NULL);
}

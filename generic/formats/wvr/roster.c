#include <inttypes.h>
#include <stdio.h>

#include "formats/wvr/kernel.h"

static uint32_t
AddContext(EbWvrKernel *kernel, const EbContext *model, const char *name, size_t length)
{
    if (!EB_RESERVE(kernel->base->engine, &kernel->activities, 1)) {
        return EB_NONE;
    }
    const uint32_t context = EbContextsAdd(&kernel->base->contexts, model, name, length);
    if (context != EB_NONE) {
        kernel->activities.items[kernel->activities.count++] =
            (EbWvrActivity){.whileRunning = EB_RUNNING, .shown = EB_NONE};
    }
    return context;
}

uint32_t
EbWvrAddContext(EbWvrKernel *kernel, const EbContext *model, const char *name)
{
    return AddContext(kernel, model, name, strlen(name));
}

static uint32_t
AddTask(EbWvrKernel *kernel, uint64_t id, int64_t priority, const char *name, size_t length)
{
    const EbContext model = {.kind = EB_TASK, .hasId = true, .id = id, .priority = priority};
    const uint32_t task = AddContext(kernel, &model, name, length);
    return task != EB_NONE && EbMapPut(kernel->base->engine, &kernel->tasks, id, task) ? task
                                                                                       : EB_NONE;
}

uint32_t
EbWvrAddUnnamedTask(EbWvrKernel *kernel, uint64_t id, int64_t priority)
{
    char name[32];
    snprintf(name, sizeof name, "task-0x%" PRIx64, id);
    return AddTask(kernel, id, priority, name, strlen(name));
}

uint32_t
EbWvrUnknownTask(EbWvrKernel *kernel, EbWvrCpu *cpu)
{
    if (cpu->unknown == EB_NONE) {
        char name[32];
        snprintf(name, sizeof name, "unknown.cpu%" PRIu32, cpu->number);
        const EbContext model = {
            .kind = EB_UNKNOWN, .priority = EB_NO_PRIORITY, .cpu = cpu->number};
        cpu->unknown = EbWvrAddContext(kernel, &model, name);
    }
    return cpu->unknown;
}

uint32_t
EbWvrAddInterrupt(EbWvrKernel *kernel, uint64_t level)
{
    EbWvrCpu *cpu = kernel->cpu;
    char name[48] = "INTclock";
    if (level != WVR_CLOCK_LEVEL) {
        snprintf(name, sizeof name, "INT%" PRIu64, level);
    }
    if (kernel->isSmp) {
        snprintf(name + strlen(name), sizeof name - strlen(name), ".cpu%" PRIu32, cpu->number);
    }
    const EbContext model = {.kind = EB_INTERRUPT,
                             .hasId = true,
                             .id = level,
                             .priority = EB_NO_PRIORITY,
                             .cpu = cpu->number};
    const uint32_t interrupt = EbWvrAddContext(kernel, &model, name);
    const bool isAdded =
        interrupt != EB_NONE && EbMapPut(kernel->base->engine, &cpu->interrupts, level, interrupt);
    return isAdded ? interrupt : EB_NONE;
}

static void
RememberName(EbWvrActivity *task, const EbValue *name)
{
    task->loggedName = name->bytes;
    task->loggedNameLength = name->length;
}

bool
EbWvrNameTask(EbWvrKernel *kernel, const EbWvrRecord *record, bool isShown)
{
    enum { STATUS, PRIORITY, LOCKS, ID, NAME_5 = 5, NAME_6 = 7 };
    const uint64_t id = EbWvrControlValue(kernel, record, ID).natural;
    const int64_t priority = EbWvrControlValue(kernel, record, PRIORITY).integer;
    const EbValue name =
        EbWvrControlValue(kernel, record, kernel->source->target.major == 5 ? NAME_5 : NAME_6);

    const uint32_t earlier = EbMapGet(&kernel->tasks, id);
    if (earlier != EB_NONE) {
        EbWvrActivity *task = &kernel->activities.items[earlier];
        const bool isAlive = !(task->waits & EB_DEAD);
        if (isAlive && !task->loggedName) {
            RememberName(task, &name);
            kernel->base->contexts.all.items[earlier].priority = priority;
            return EbContextsRename(&kernel->base->contexts, earlier, (const char *)name.bytes,
                                    name.length);
        }
        if (isAlive && task->loggedNameLength == name.length &&
            memcmp(task->loggedName, name.bytes, name.length) == 0) {
            return true;
        }
        task->waits = EB_DEAD;
        if (isShown) {
            EbWvrShow(kernel, earlier, record);
        }
    }

    const uint32_t context = AddTask(kernel, id, priority, (const char *)name.bytes, name.length);
    if (context == EB_NONE) {
        return false;
    }
    EbWvrActivity *task = &kernel->activities.items[context];
    RememberName(task, &name);
    task->waits = EbWvrWaitBits(kernel, EbWvrControlValue(kernel, record, STATUS).natural);
    EbWvrSetLocks(task, EbWvrControlValue(kernel, record, LOCKS).natural);
    if (isShown) {
        EbWvrShow(kernel, context, record);
    }
    return true;
}

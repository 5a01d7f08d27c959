/*
 * The control records that start a log: its timer, its CPUs and its tasks.
 */
#include <inttypes.h>
#include <stdio.h>

#include "formats/wvr/kernel.h"

enum { SWITCHES_ONLY = 1 };

/* What the header says, apart from its tasks. The last record of each kind counts. */
typedef struct Header {
    const EbWvrRecord *begin;
    const EbWvrRecord *buffer;
    const EbWvrRecord *timer;
    uint32_t cpu;
} Header;

static uint64_t
Number(const EbWvrKernel *kernel, const EbWvrRecord *record, uint32_t index)
{
    return EbWvrControlValue(kernel, record, index).natural;
}

static bool
IsVersion5(const EbWvrKernel *kernel)
{
    return kernel->source->target.major == 5;
}

static void
RememberName(EbWvrDetails *task, const EbValue *name)
{
    task->loggedName = name->bytes;
    task->loggedNameLength = name->length;
}

bool
EbWvrNameTask(EbWvrKernel *kernel, const EbWvrRecord *record, bool isShown)
{
    enum { STATUS, PRIORITY, LOCKS, ID, NAME_5 = 5, NAME_6 = 7 };
    EbScheduler *scheduler = &kernel->scheduler;
    const uint64_t id = Number(kernel, record, ID);
    const int64_t priority = EbWvrControlValue(kernel, record, PRIORITY).integer;
    const EbValue name = EbWvrControlValue(kernel, record, IsVersion5(kernel) ? NAME_5 : NAME_6);

    const uint32_t earlier = EbMapGet(&scheduler->tasks, id);
    if (earlier != EB_NONE) {
        EbActivity *activity = EbActivityOf(scheduler, earlier);
        EbWvrDetails *task = EbWvrDetailsOf(kernel, earlier);
        const bool isAlive = !(activity->waits & EB_DEAD);
        if (isAlive && !task->loggedName) {
            RememberName(task, &name);
            scheduler->base->contexts.all.items[earlier].priority = priority;
            return EbContextsRename(&scheduler->base->contexts, earlier, (const char *)name.bytes,
                                    name.length);
        }
        if (isAlive && task->loggedNameLength == name.length &&
            memcmp(task->loggedName, name.bytes, name.length) == 0) {
            return true;
        }
        activity->waits = EB_DEAD;
        if (isShown) {
            EbWvrShow(kernel, earlier, record);
        }
    }

    const uint32_t context = EbAddNamedTask(scheduler, id, priority, &name);
    if (context == EB_NONE) {
        return false;
    }
    RememberName(EbWvrDetailsOf(kernel, context), &name);
    EbActivityOf(scheduler, context)->waits = EbWvrWaitBits(kernel, Number(kernel, record, STATUS));
    EbWvrSetLocks(kernel, context, Number(kernel, record, LOCKS));
    if (isShown) {
        EbWvrShow(kernel, context, record);
    }
    return true;
}

static bool
ReadRecord(EbWvrKernel *kernel, const EbWvrRecord *record, Header *header)
{
    const uint32_t id = record->shape.type;
    if (id == WVR_BEGIN) {
        header->begin = record;
    } else if (id == (IsVersion5(kernel) ? WVR_CONFIG : WVR_TIMESTAMP_CONFIG)) {
        header->timer = record;
    } else if (id == WVR_BUFFER && IsVersion5(kernel)) {
        header->buffer = record;
    } else if (id == WVR_IDLE_INFO && !IsVersion5(kernel)) {
        kernel->scheduler.isSmp = true;
    } else if (record->shape.action == WVR_DO_SET_CPU) {
        header->cpu = (uint32_t)Number(kernel, record, 0);
        return true;
    } else if (id == WVR_TASK_NAME && !EbWvrNameTask(kernel, record, false)) {
        return false;
    }
    return record->shape.action == WVR_DO_SKIP || EbWvrKeepNote(kernel, record);
}

static bool
SetClock(EbWvrKernel *kernel, EbWvrClock *clock, const Header *header, const char *file)
{
    EbBase *base = kernel->scheduler.base;
    if (!header->timer) {
        return EB_FAIL_AT(base->engine, EB_ERROR_FORMAT, file, 0,
                          "%s: the header does not give the timer's frequency and period", file);
    }
    const uint32_t first = IsVersion5(kernel) ? 1 : 0;
    const uint64_t frequency = Number(kernel, header->timer, first);
    const uint64_t period = Number(kernel, header->timer, first + 1);
    if (frequency == 0 || period == 0) {
        const uint64_t offset =
            EbBytesOffset(&kernel->source->bytes, EbWvrRecordStart(header->timer));
        return EB_FAIL_AT(base->engine, EB_ERROR_FORMAT, file, offset,
                          "%s: the record at byte %" PRIu64 " gives the timer a %s of 0", file,
                          offset, period == 0 ? "period" : "frequency");
    }
    *clock = EbWvrClockMake(frequency, EbWvrPeriod(period),
                            Number(kernel, header->timer, first + 2) == 0);
    base->info.frequency = frequency;
    base->info.clock = frequency == 1 ? EB_CLOCK_SEQUENCE : EB_CLOCK_TIMER;
    return true;
}

static void
DescribeBoard(EbWvrKernel *kernel, const EbWvrRecord *begin)
{
    EbLogInfo *info = &kernel->scheduler.base->info;
    const bool is5 = IsVersion5(kernel);
    info->board = EbWvrControlValue(kernel, begin, is5 ? 2 : 3);
    if (Number(kernel, begin, is5 ? 4 : 2) == SWITCHES_ONLY) {
        info->level = EB_LEVEL_SWITCHES;
    }
    const uint64_t cpuType = Number(kernel, begin, 0);
    const bool isPowerPc = (cpuType >= 90 && cpuType <= 99) || (cpuType >= 2001 && cpuType <= 2099);
    kernel->ticksEnter = is5 && isPowerPc;
}

static EbCpu *
AddCpu(EbWvrKernel *kernel, uint64_t number)
{
    EbBase *base = kernel->scheduler.base;
    if (number >= EB_MAX_CPUS) {
        EbSetError(base->engine, EB_ERROR_LIMIT, "cpus", NULL,
                   "the log names CPU %" PRIu64 ", but the highest that can be read is %d", number,
                   EB_MAX_CPUS - 1);
        return NULL;
    }
    if (kernel->scheduler.cpus[number]) {
        return kernel->scheduler.cpus[number];
    }
    base->info.cpus++;
    return EbAddCpu(&kernel->scheduler, (uint32_t)number);
}

uint32_t
EbWvrUnknownTask(EbWvrKernel *kernel, EbCpu *cpu)
{
    if (cpu->unknown == EB_NONE) {
        char name[32];
        snprintf(name, sizeof name, "unknown.cpu%" PRIu32, cpu->number);
        const EbContext model = {
            .kind = EB_UNKNOWN, .priority = EB_NO_PRIORITY, .cpu = cpu->number};
        cpu->unknown = EbAddContext(&kernel->scheduler, &model, name);
    }
    return cpu->unknown;
}

static bool
SetTask(const EbWvrKernel *kernel, EbCpu *cpu, uint32_t task)
{
    if (task != EB_NONE) {
        EbRestartCpu(&kernel->scheduler, cpu, task);
    }
    return task != EB_NONE;
}

static bool
SetUnknownTask(EbWvrKernel *kernel, EbCpu *cpu)
{
    return SetTask(kernel, cpu, EbWvrUnknownTask(kernel, cpu));
}

static bool
StartSeveralCpus(EbWvrKernel *kernel, const EbWvrRecord *records, size_t count)
{
    for (const EbWvrRecord *record = records; record < records + count; record++) {
        if (record->shape.type == WVR_IDLE_INFO) {
            EbCpu *cpu = AddCpu(kernel, Number(kernel, record, 0));
            const uint32_t idle =
                cpu ? EbWvrTask(kernel, Number(kernel, record, 1), EB_NO_PRIORITY) : EB_NONE;
            if (idle == EB_NONE) {
                return false;
            }
            cpu->idle = idle;
            kernel->scheduler.base->contexts.all.items[idle].kind = EB_IDLE;
        }
    }
    for (size_t i = 0; i < EB_MAX_CPUS; i++) {
        if (kernel->scheduler.cpus[i] && !SetUnknownTask(kernel, kernel->scheduler.cpus[i])) {
            return false;
        }
    }
    return true;
}

static bool
StartOneCpu(EbWvrKernel *kernel, const Header *header)
{
    EbCpu *cpu = AddCpu(kernel, header->cpu);
    if (!cpu) {
        return false;
    }
    const EbContext idle = {.kind = EB_IDLE, .priority = WVR_IDLE_PRIORITY};
    cpu->idle = EbAddContext(&kernel->scheduler, &idle, "idle");
    if (cpu->idle == EB_NONE) {
        return false;
    }
    if (!header->buffer && !header->begin) {
        return SetUnknownTask(kernel, cpu);
    }
    const uint64_t id = header->buffer ? Number(kernel, header->buffer, 0)
                                       : Number(kernel, header->begin, IsVersion5(kernel) ? 3 : 1);
    return SetTask(kernel, cpu, EbWvrTask(kernel, id, EB_NO_PRIORITY));
}

bool
EbWvrAddLostCpus(EbWvrKernel *kernel, uint32_t last, const EbWvrRecord *record)
{
    for (uint32_t number = 0; number <= last; number++) {
        if (kernel->scheduler.cpus[number]) {
            continue;
        }
        kernel->cpu = AddCpu(kernel, number);
        if (!kernel->cpu || !SetUnknownTask(kernel, kernel->cpu)) {
            return false;
        }
        kernel->cpu->idle = kernel->cpu->unknown;
        EbWvrShow(kernel, kernel->cpu->unknown, record);
        if (!EbBasePublish(kernel->scheduler.base)) {
            return false;
        }
    }
    return true;
}

static void
ChooseFirstCpu(EbWvrKernel *kernel, uint32_t number)
{
    kernel->cpu = number < EB_MAX_CPUS ? kernel->scheduler.cpus[number] : NULL;
    if (!kernel->cpu) {
        snprintf(kernel->damage, sizeof kernel->damage,
                 "is on CPU %" PRIu32 ", which the header does not name", number);
    }
    for (size_t i = 0; i < EB_MAX_CPUS && !kernel->cpu; i++) {
        kernel->cpu = kernel->scheduler.cpus[i];
    }
}

static bool
ShowEveryContext(EbWvrKernel *kernel, const EbWvrRecord *record)
{
    EbCpu *next = kernel->cpu;
    for (uint32_t context = 0; context < kernel->scheduler.activities.count; context++) {
        const EbContext *about = EbContextOf(kernel->scheduler.base, context);
        kernel->cpu = about->kind == EB_UNKNOWN ? kernel->scheduler.cpus[about->cpu] : next;
        EbWvrShow(kernel, context, record);
        if (!EbBasePublish(kernel->scheduler.base)) {
            return false;
        }
    }
    kernel->cpu = next;
    return true;
}

bool
EbWvrStart(EbWvrKernel *kernel, EbWvrClock *clock, const EbWvrRecord *records, size_t count,
           const char *file)
{
    Header header = {0};
    for (size_t i = 0; i < count; i++) {
        if (!ReadRecord(kernel, &records[i], &header)) {
            return false;
        }
    }
    if (header.begin) {
        DescribeBoard(kernel, header.begin);
    }
    kernel->scheduler.isSmp |= kernel->mayLackCpus;
    if (!SetClock(kernel, clock, &header, file) ||
        !(kernel->scheduler.isSmp ? StartSeveralCpus(kernel, records, count)
                                  : StartOneCpu(kernel, &header)) ||
        (kernel->mayLackCpus && !EbWvrAddLostCpus(kernel, header.cpu, &records[count - 1]))) {
        return false;
    }
    ChooseFirstCpu(kernel, header.cpu);
    return ShowEveryContext(kernel, &records[count - 1]);
}

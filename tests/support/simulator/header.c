/* The control records that describe the target and name its tasks. */

#include "log.h"

enum { CPU_PENTIUM = 83, CPU_POWERPC_603 = 93, CPU_ARM = 1125, PROTOCOL_5 = 2 };
enum { REVISION_64_BIT = 0x4000, REVISION_SMP = 0x8000 };

static const char board[] = "Simulated board";
static const char comment[] = "Simulated by wvrsim: no real target wrote this log.";

static uint32_t
collectionMode(const Options *options)
{
    static const uint32_t modes[] = {[LEVEL_SWITCHES] = 1, [LEVEL_STATES] = 3, [LEVEL_OBJECTS] = 7};
    return modes[options->level];
}

static void
writeClockFields(Writer *writer, const Clock *clock)
{
    writeU32(writer, clockStatedFrequency(clock));
    writeU32(writer, clock->period > UINT32_MAX ? UINT32_MAX : (uint32_t)clock->period);
    writeU32(writer, clock->kind == COUNTER_TICK ? 0 : 1); /* autoRollover */
    writeU32(writer, clock->ticksPerSecond);
}

static void
describeTarget5(Kernel *kernel)
{
    const Options *options = kernel->options;
    Writer *writer = &kernel->writer;

    writeU16(writer, EVENT_CONFIG);
    writeU32(writer, UINT32_C(0xb0b00000) | PROTOCOL_5);
    writeClockFields(writer, &kernel->clock);
    writeU32(writer, collectionMode(options));
    writeU32(writer, 0); /* processorNum */

    writeU16(writer, EVENT_BUFFER);
    writeWord(writer, kernel->cpus[0].task->id);

    writeU16(writer, EVENT_BEGIN);
    writeU32(writer, options->powerPc ? CPU_POWERPC_603 : CPU_PENTIUM);
    writeText(writer, board);
    writeWord(writer, kernel->cpus[0].task->id);
    writeU32(writer, collectionMode(options));
    writeU32(writer, PROTOCOL_5);
}

static void
describeTarget6(Kernel *kernel)
{
    const Options *options = kernel->options;
    const Cpu *first = &kernel->cpus[0];
    const bool smp = options->cpus > 1;
    Writer *writer = &kernel->writer;

    uint32_t revision = options->os == 7 ? UINT32_C(0xb1c20000) : UINT32_C(0xb1c10000);
    revision |= options->wordSize == 8 ? REVISION_64_BIT : 0;
    revision |= smp ? REVISION_SMP : 0;
    writeU16(writer, EVENT_CONFIG);
    writeU32(writer, revision);

    writeU16(writer, EVENT_BEGIN);
    writeU32(writer, CPU_ARM);
    writeWord(writer, smp ? first->idle->id : first->task->id);
    writeU32(writer, collectionMode(options));
    writeText(writer, board);

    writeU16(writer, EVENT_NUM_CPU);
    writeU16(writer, options->cpus);

    writeU16(writer, EVENT_OS_REVISION);
    writeText(writer, options->os == 7 ? "VxWorks 7" : "VxWorks 6.9");

    writeU16(writer, EVENT_TIMESTAMP_CONFIG);
    writeClockFields(writer, &kernel->clock);
}

static void
describeCpus(Kernel *kernel)
{
    Writer *writer = &kernel->writer;
    for (uint32_t number = 0; number < kernel->options->cpus; number++) {
        logTaskName(kernel, kernel->cpus[number].idle);
        writeU16(writer, EVENT_IDLE_INFO);
        writeU16(writer, number);
        writeWord(writer, kernel->cpus[number].idle->id);
    }
    writeU16(writer, EVENT_CPU_ID);
    writeU16(writer, kernel->loggedCpu);
}

void
logTaskName(Kernel *kernel, const Context *task)
{
    Writer *writer = &kernel->writer;
    kernel->history.now = kernel->history.stampCounts.count;
    writeU16(writer, EVENT_TASKNAME);
    writeWord(writer, task->waitBits);
    writeWord(writer, task->priority);
    writeWord(writer, task->lockCount);
    writeWord(writer, task->id);
    if (kernel->options->os != 5) {
        writeWord(writer, CODE_ADDRESS);
        writeWord(writer, 0); /* rtpId */
        writeWord(writer, 0); /* affinity */
    }
    writeText(writer, task->program != NULL ? task->program->name : task->name);
}

void
logHeader(Kernel *kernel)
{
    if (kernel->options->os == 5) {
        describeTarget5(kernel);
    } else {
        describeTarget6(kernel);
    }
    writeU16(&kernel->writer, EVENT_LOG_COMMENT);
    writeText(&kernel->writer, comment);
    for (size_t i = 0; i < kernel->contexts.count; i++) {
        if (kernel->contexts.items[i]->kind == KIND_TASK) {
            logTaskName(kernel, kernel->contexts.items[i]);
        }
    }
    if (kernel->options->cpus > 1) {
        describeCpus(kernel);
    }
}

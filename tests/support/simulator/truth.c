#include "truth.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "log.h"

void
beginRow(const Truth *truth)
{
    fputs("  {", truth->file);
}

void
endRow(const Truth *truth)
{
    fputs(" }\n", truth->file);
}

void
printNumber(const Truth *truth, const char *key, uint64_t number)
{
    fprintf(truth->file, " %s %" PRIu64, key, number);
}

void
printWord(const Truth *truth, const char *key, const char *word)
{
    fprintf(truth->file, " %s %s", key, word != NULL ? word : "{}");
}

void
printTime(const Truth *truth, const char *key, Moment moment)
{
    if (moment == NONE) {
        printWord(truth, key, NULL);
    } else {
        printNumber(truth, key, timeOf(truth->kernel, moment));
    }
}

void
printContext(const Truth *truth, const char *key, const Context *context)
{
    printWord(truth, key, context != NULL ? context->name : NULL);
}

void
printObject(const Truth *truth, const Object *object)
{
    static const char *const kinds[] = {
        [OBJECT_BINARY] = "binary", [OBJECT_COUNTING] = "counting",
        [OBJECT_MUTEX] = "mutex",   [OBJECT_INHERITING_MUTEX] = "inheritingMutex",
        [OBJECT_QUEUE] = "queue",   [OBJECT_PARTITION] = "partition",
    };
    printNumber(truth, "object", object->id);
    printWord(truth, "kind", kinds[object->kind]);
}

/* Orders the contexts of one kind. */
static uint64_t
listingKey(const Context *context)
{
    return context->kind == KIND_INTERRUPT
               ? context->id * MAX_CPUS + context->cpu->number
               : (uint64_t)context->firstPriority << 32 | context->serial;
}

static int
compareContexts(const void *leftItem, const void *rightItem)
{
    const Context *left = *(const Context *const *)leftItem;
    const Context *right = *(const Context *const *)rightItem;
    if (left->kind != right->kind) {
        return left->kind < right->kind ? -1 : 1;
    }
    return (listingKey(left) > listingKey(right)) - (listingKey(left) < listingKey(right));
}

static void
printContextRow(const Truth *truth, const Context *context, uint64_t running)
{
    static const char *const kinds[] = {"interrupt", "task", "unknown", "idle"};
    beginRow(truth);
    printContext(truth, "name", context);
    printWord(truth, "kind", kinds[context->kind]);
    if (context->id == 0) {
        printWord(truth, "id", "-1");
    } else {
        printNumber(truth, "id", context->id);
    }
    if (context->kind == KIND_INTERRUPT || context->kind == KIND_UNKNOWN) {
        printWord(truth, "priority", "-1");
    } else {
        printNumber(truth, "priority", context->firstPriority);
    }
    printNumber(truth, "running", running);
    endRow(truth);
}

static void
printContexts(const Truth *truth)
{
    const Kernel *kernel = truth->kernel;
    const size_t count = kernel->contexts.count;
    uint64_t *running = allocateZeroed(count, sizeof *running);
    for (uint32_t cpu = 0; cpu < kernel->options->cpus; cpu++) {
        for (size_t i = 0; i < kernel->history.runs[cpu].count; i++) {
            const Span *run = &kernel->history.runs[cpu].items[i];
            running[run->context->serial] += timeOf(kernel, run->end) - timeOf(kernel, run->start);
        }
    }
    const Context **listing = allocateZeroed(count, sizeof *listing);
    memcpy(listing, kernel->contexts.items, count * sizeof *listing);
    qsort(listing, count, sizeof *listing, compareContexts);
    for (size_t i = 0; i < count; i++) {
        printContextRow(truth, listing[i], running[listing[i]->serial]);
    }
    free(listing);
    free(running);
}

static void
printRuns(const Truth *truth)
{
    const Kernel *kernel = truth->kernel;
    for (uint32_t cpu = 0; cpu < kernel->options->cpus; cpu++) {
        for (size_t i = 0; i < kernel->history.runs[cpu].count; i++) {
            const Span *run = &kernel->history.runs[cpu].items[i];
            fprintf(truth->file, "  {%s %" PRIu32 " %" PRIu64 " %" PRIu64 "}\n", run->context->name,
                    cpu, timeOf(kernel, run->start), timeOf(kernel, run->end));
        }
    }
}

/* Prints a change unless the next one comes at the same time, or it leaves the value as it was. */
static void
printChange(const Truth *truth, Moment at, Moment next, uint32_t value, uint32_t *printed)
{
    const uint64_t time = timeOf(truth->kernel, at);
    if ((next == NONE || timeOf(truth->kernel, next) != time) && value != *printed) {
        fprintf(truth->file, " %" PRIu64 " %" PRIu32, time, value);
        *printed = value;
    }
}

static void
printStates(const Truth *truth)
{
    for (size_t serial = 0; serial < truth->kernel->contexts.count; serial++) {
        const Context *context = truth->kernel->contexts.items[serial];
        const StateChange *changes = context->states.items;
        uint32_t printed = UINT32_MAX;
        fprintf(truth->file, "  %s {", context->name);
        for (size_t i = 0; i < context->states.count; i++) {
            const Moment next = i + 1 < context->states.count ? changes[i + 1].at : NONE;
            printChange(truth, changes[i].at, next, changes[i].state, &printed);
        }
        endRow(truth);
    }
}

static void
printPriorities(const Truth *truth)
{
    for (size_t serial = 0; serial < truth->kernel->contexts.count; serial++) {
        const Context *task = truth->kernel->contexts.items[serial];
        if (task->kind != KIND_TASK) {
            continue;
        }
        const PriorityChange *changes = task->priorities.items;
        uint32_t printed = UINT32_MAX;
        fprintf(truth->file, "  %s {", task->name);
        for (size_t i = 0; i < task->priorities.count; i++) {
            const Moment next = i + 1 < task->priorities.count ? changes[i + 1].at : NONE;
            printChange(truth, changes[i].at, next, changes[i].priority, &printed);
        }
        endRow(truth);
    }
}

static void
printRecords(const Truth *truth)
{
    for (size_t i = 0; i < truth->kernel->history.records.count; i++) {
        const Record *record = &truth->kernel->history.records.items[i];
        fprintf(truth->file, "  {%" PRIu64 " %s %" PRIu32 " {", timeOf(truth->kernel, record->at),
                record->context->name, record->id);
        for (size_t field = 0; field < record->valueCount; field++) {
            fprintf(truth->file, "%s%" PRIu64, field > 0 ? " " : "", record->values[field]);
        }
        if (record->id >= EVENT_USER) {
            fputs(record->dataSize > 0 ? " " : " {}", truth->file);
            for (size_t byte = 0; byte < record->dataSize; byte++) {
                fprintf(truth->file, "%02" PRIx8, record->data[byte]);
            }
        }
        fputs("}}\n", truth->file);
    }
}

static void
printInterrupts(const Truth *truth)
{
    const Kernel *kernel = truth->kernel;
    for (size_t i = 0; i < kernel->history.interrupts.count; i++) {
        const Span *span = &kernel->history.interrupts.items[i];
        fprintf(truth->file, "  {%s %" PRIu64 " %" PRIu64 "}\n", span->context->name,
                timeOf(kernel, span->start), timeOf(kernel, span->end));
    }
}

static void
printWaits(const Truth *truth)
{
    for (size_t i = 0; i < truth->kernel->history.waits.count; i++) {
        const Wait *wait = &truth->kernel->history.waits.items[i];
        beginRow(truth);
        printContext(truth, "context", wait->task);
        printObject(truth, wait->object);
        printTime(truth, "start", wait->start);
        printTime(truth, "end", wait->end);
        printContext(truth, "waker", wait->waker);
        printNumber(truth, "timedOut", wait->ending == ENDED_BY_TIMEOUT);
        printContext(truth, "owner", wait->owner);
        printWord(truth, "lock", lockEvidence(truth->kernel, wait));
        endRow(truth);
    }
}

/* The tasks of a deadlock never move again, so the kernel still holds the cycle. */
static void
printDeadlocks(const Truth *truth)
{
    const History *history = &truth->kernel->history;
    for (size_t i = 0; i < history->deadlocks.count; i++) {
        const Wait *closing = &history->waits.items[history->deadlocks.items[i]];
        const Context *task = closing->task;
        beginRow(truth);
        fputs(" contexts {", truth->file);
        do {
            fprintf(truth->file, " %s", task->name);
            task = task->pendedOn->owner;
        } while (task != closing->task);
        fputs(" } objects {", truth->file);
        do {
            fprintf(truth->file, " %" PRIu64, task->pendedOn->id);
            task = task->pendedOn->owner;
        } while (task != closing->task);
        fputs(" }", truth->file);
        printTime(truth, "start", closing->start);
        endRow(truth);
    }
}

static void
printMessages(const Truth *truth)
{
    for (size_t i = 0; i < truth->kernel->history.messages.count; i++) {
        const Message *message = &truth->kernel->history.messages.items[i];
        beginRow(truth);
        printNumber(truth, "object", message->queue->id);
        printContext(truth, "sender", message->sender);
        printTime(truth, "sent", message->sentAt);
        printContext(truth, "receiver", message->receiver);
        printTime(truth, "received", message->receivedAt);
        endRow(truth);
    }
}

static void
printQueues(const Truth *truth)
{
    if (truth->kernel->options->level < LEVEL_OBJECTS) {
        return;
    }
    for (size_t i = 0; i < truth->kernel->objects.count; i++) {
        const Object *object = truth->kernel->objects.items[i];
        if (object->queue.sends + object->queue.receives > 0) {
            beginRow(truth);
            printNumber(truth, "object", object->id);
            printNumber(truth, "capacity", object->queue.capacity);
            printNumber(truth, "sends", object->queue.sends);
            printNumber(truth, "receives", object->queue.receives);
            printNumber(truth, "depthMax", object->queue.depthMax);
            endRow(truth);
        }
    }
}

static void
printBlocks(const Truth *truth, bool allocatedInLog)
{
    for (size_t i = 0; i < truth->kernel->history.allocations.count; i++) {
        const Allocation *allocation = &truth->kernel->history.allocations.items[i];
        if ((allocation->allocatedAt != NONE) == allocatedInLog) {
            beginRow(truth);
            printNumber(truth, "partition", allocation->partition->id);
            printNumber(truth, "address", allocation->address);
            printNumber(truth, "size", allocation->size);
            printNumber(truth, "blockSize", allocation->blockSize);
            printTime(truth, "time", allocation->allocatedAt);
            printTime(truth, "freedAt", allocation->freedAt);
            endRow(truth);
        }
    }
}

static void
printAllocations(const Truth *truth)
{
    printBlocks(truth, true);
}

static void
printUnmatchedFrees(const Truth *truth)
{
    printBlocks(truth, false);
}

void
truthWrite(const Kernel *kernel, const char *path)
{
    static const struct {
        const char *key;
        void (*printRows)(const Truth *truth);
    } sections[] = {
        {"contexts", printContexts},
        {"runs", printRuns},
        {"states", printStates},
        {"priorities", printPriorities},
        {"records", printRecords},
        {"interrupts", printInterrupts},
        {"waits", printWaits},
        {"plainJobs", printPlainJobs},
        {"jobs", printJobsAcrossLocks},
        {"inversions", printInversions},
        {"deadlocks", printDeadlocks},
        {"messages", printMessages},
        {"queues", printQueues},
        {"allocations", printAllocations},
        {"unmatchedFrees", printUnmatchedFrees},
    };
    const Truth truth = {kernel, createFile(path)};
    fprintf(truth.file, "end %" PRIu64 "\n", timeOf(kernel, NONE));
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        fprintf(truth.file, "%s {\n", sections[i].key);
        sections[i].printRows(&truth);
        fputs("}\n", truth.file);
    }
    closeFile(truth.file, path);
}

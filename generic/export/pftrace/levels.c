/*
 * Counters that are derived, and not logged: tasks' priorities, and the depths of message queues.
 */
#include "analysis/depths.h"
#include "export/pftrace/trace.h"

static bool
WritePriority(EbTrace *trace, uint32_t context, EbRow first, EbRow end)
{
    const EbBase *base = trace->base;
    const EbContextWaits *waits = &trace->waits->contexts.items[context];
    int64_t shown = EbLoggedPriority(trace, context, first);
    EbTrack track = 0;
    bool isGood = true;
    for (size_t i = 0; isGood && i < waits->priorities.count; i++) {
        const EbRow row = waits->priorities.items[i].row;
        if (row < first || row >= end) {
            continue;
        }
        const int64_t priority = EbLoggedPriority(trace, context, row + 1);
        if (priority == shown || priority == EB_NO_PRIORITY) {
            continue;
        }
        if (track == 0 && shown != EB_NO_PRIORITY) {
            EbBeginName(trace, EB_NONE);
            EbAppendString(&trace->name, "priority");
            track = EbAddCounterTrack(trace, trace->threads[context].track, UNIT_UNSPECIFIED);
            EbWriteCount(trace, track, EbClampFor(base, context, trace->from), shown);
        }
        if (track != 0) {
            EbWriteCount(trace, track, EbTimeAt(base, row), priority);
        }
        shown = priority;
        isGood = EbExportDrain(trace->export);
    }
    return isGood;
}

/* Each run has its priority, so only a task whose priority changes gets a track for it. */
bool
EbWritePriorities(EbTrace *trace)
{
    const EbRow first = EbColumnsSeek(&trace->base->columns, trace->from);
    const EbRow end = EbRowAfter(trace->base, trace->to);
    bool isGood = true;
    for (uint32_t i = 0; isGood && i < trace->base->contexts.all.count; i++) {
        isGood = !EbPassesContext(trace->filter, i) || WritePriority(trace, i, first, end);
    }
    return isGood;
}

typedef struct Counter {
    EbTrack track;
    int64_t depth; /* at the latest change that is not after the window */
} Counter;

typedef struct Queues {
    EbTrace *trace;
    EbDepths depths;
    EB_ARRAY(Counter) counters; /* as many as there are depths */
} Queues;

/* Makes the track, with the depth that the queue has at the start of the window. */
static void
StartQueue(EbTrace *trace, EbObjectKey object, Counter *counter)
{
    const char *label = EbObjectLabel(trace->base, object);
    const EbValue name = label ? EbTextValue(label) : EbObjectValue(trace->base, object);
    EbBeginName(trace, EB_NONE);
    EbAppendString(&trace->name, "queue ");
    EbAppendValue(&trace->name, &name);
    counter->track = EbAddCounterTrack(trace, 0, UNIT_COUNT);
    if (counter->depth > 0) {
        EbWriteCount(trace, counter->track, trace->from, counter->depth);
    }
}

static bool
WriteDepth(void *clientData, size_t number, const EbQueueDepth *queue)
{
    const Queues *queues = clientData;
    EbTrace *trace = queues->trace;
    Counter *counter = &queues->counters.items[number];
    const EbTime time = EbTimeAt(trace->base, queue->row);
    if (time > trace->to) {
        return true;
    }
    if (time >= trace->from) {
        if (counter->track == 0) {
            StartQueue(trace, queue->object, counter);
        }
        EbWriteCount(trace, counter->track, time, queue->depth);
    }
    counter->depth = queue->depth;
    return EbExportDrain(trace->export);
}

static bool
FollowQueue(void *clientData, const EbDelivery *delivery)
{
    Queues *queues = clientData;
    if (!EbPassesPart(queues->trace->filter, delivery->object.part)) {
        return true;
    }
    while (queues->counters.count <= delivery->queue) {
        if (!EB_PUSH(queues->trace->base->engine, &queues->counters, (Counter){0})) {
            return false;
        }
    }
    return EbFollowDepth(&queues->depths, delivery);
}

bool
EbWriteQueues(EbTrace *trace)
{
    Queues queues = {.trace = trace,
                     .depths = {.base = trace->base, .changed = WriteDepth, .clientData = &queues}};
    EbResumption fromTheStart = {0};
    bool isGood = EbTraceDeliveries(trace->base, NULL, 0, &fromTheStart, FollowQueue, &queues);
    for (size_t i = 0; isGood && i < queues.counters.count; i++) {
        Counter *counter = &queues.counters.items[i];
        isGood = EbEndDepth(&queues.depths, i);
        if (isGood && counter->track == 0 && counter->depth > 0) {
            StartQueue(trace, queues.depths.queues.items[i].object, counter);
            isGood = EbExportDrain(trace->export);
        }
    }
    EbDepthsFree(&queues.depths);
    EbFree(trace->base->engine, queues.counters.items);
    return isGood;
}

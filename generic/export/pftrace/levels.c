/*
 * Counters that are derived, and not logged: tasks' priorities, and the depths of message queues.
 */
#include "analysis/deliveries.h"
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

/* As in the analysis `queues`, a message counts until its receiver runs with it. */
typedef struct Queue {
    EbObjectKey object;
    EbTrack track;
    int64_t depth;
    int64_t left;            /* messages at the end of the log, or at a gap if more steps come */
    EbRow row;               /* of the latest change */
    EB_ARRAY(EbRow) returns; /* of the receivers that have yet to run, in descending order */
} Queue;

typedef struct Queues {
    EbTrace *trace;
    EB_ARRAY(Queue) all;
} Queues;

/* Makes the track, with the depth that the queue has at the start of the window. */
static void
StartQueue(EbTrace *trace, Queue *queue)
{
    const char *label = EbObjectLabel(trace->base, queue->object);
    const EbValue name = label ? EbTextValue(label) : EbObjectValue(trace->base, queue->object);
    EbBeginName(trace, EB_NONE);
    EbAppendString(&trace->name, "queue ");
    EbAppendValue(&trace->name, &name);
    queue->track = EbAddCounterTrack(trace, 0, UNIT_COUNT);
    if (queue->depth > 0) {
        EbWriteCount(trace, queue->track, trace->from, queue->depth);
    }
}

static void
ChangeDepth(EbTrace *trace, Queue *queue, EbRow row, int64_t change)
{
    queue->row = row > queue->row ? row : queue->row;
    const EbTime time = EbTimeAt(trace->base, queue->row);
    if (time > trace->to) {
        return;
    }
    if (time >= trace->from && queue->track == 0) {
        StartQueue(trace, queue);
    }
    queue->depth += change;
    if (time >= trace->from) {
        EbWriteCount(trace, queue->track, time, queue->depth);
    }
}

static void
PassReturnsBefore(EbTrace *trace, Queue *queue, EbRow row)
{
    while (queue->returns.count > 0 && queue->returns.items[queue->returns.count - 1] < row) {
        ChangeDepth(trace, queue, queue->returns.items[--queue->returns.count], -1);
    }
}

static bool
AddReturn(EbEngine *engine, Queue *queue, EbRow row)
{
    if (!EB_RESERVE(engine, &queue->returns, 1)) {
        return false;
    }
    size_t i = queue->returns.count++;
    for (; i > 0 && queue->returns.items[i - 1] < row; i--) {
        queue->returns.items[i] = queue->returns.items[i - 1];
    }
    queue->returns.items[i] = row;
    return true;
}

static bool
HasMessage(const Queue *queue)
{
    return queue->depth > (int64_t)queue->returns.count + queue->left;
}

static bool
FollowQueue(void *clientData, const EbDelivery *delivery)
{
    Queues *queues = clientData;
    EbTrace *trace = queues->trace;
    const EbBase *base = trace->base;
    if (!EbPassesPart(trace->filter, delivery->object.part)) {
        return true;
    }
    while (queues->all.count <= delivery->queue) {
        if (!EB_PUSH(base->engine, &queues->all, (Queue){0})) {
            return false;
        }
    }
    Queue *queue = &queues->all.items[delivery->queue];
    queue->object = delivery->object;
    if (delivery->step == EB_LEFT) {
        queue->left += HasMessage(queue);
        return true;
    }
    if (delivery->step == EB_DELIVERED) {
        return !HasMessage(queue) ||
               AddReturn(base->engine, queue,
                         delivery->wait ? delivery->wait->resumeRow : delivery->row);
    }
    const bool isGone = delivery->step == EB_LOST || delivery->step == EB_TAKEN_UNSEEN;
    const int64_t change =
        (delivery->step == EB_ENTERED) - (isGone && HasMessage(queue)) - queue->left;
    if (change != 0 || queue->left > 0) {
        PassReturnsBefore(trace, queue, delivery->row + 1);
        ChangeDepth(trace, queue, delivery->row, change);
        queue->left = 0;
    }
    return EbExportDrain(trace->export);
}

bool
EbWriteQueues(EbTrace *trace)
{
    Queues queues = {.trace = trace};
    EbResumption fromTheStart = {0};
    bool isGood = EbTraceDeliveries(trace->base, NULL, 0, &fromTheStart, FollowQueue, &queues);
    for (size_t i = 0; i < queues.all.count; i++) {
        Queue *queue = &queues.all.items[i];
        if (isGood) {
            PassReturnsBefore(trace, queue, EB_NONE);
            if (queue->track == 0 && queue->depth > 0) {
                StartQueue(trace, queue);
            }
            isGood = EbExportDrain(trace->export);
        }
        EbFree(trace->base->engine, queue->returns.items);
    }
    EbFree(trace->base->engine, queues.all.items);
    return isGood;
}

/*
 * queues: the traffic of each message queue. A message is in the queue, and its latency runs, until
 * its receiver runs with it.
 */
#include "analysis/deliveries.h"

static const char stillQueued[] = "a message is still not received at the end of the log";

typedef struct Queue {
    EbObjectKey object;
    uint64_t sends;
    uint64_t receives;
    uint64_t depth;
    uint64_t depthMax;
    EbTime unfinished;
    bool hasReachedWindow;
    bool hasWantedReceiver;
    EB_ARRAY(EbRow) returns; /* of the receives that have been woken, but have yet to run */
    EbSamples latencies;
    EbSamples open;
} Queue;

typedef struct Tally {
    const EbRequest *request;
    EbTable *table;
    EB_ARRAY(Queue) queues;
    EbResumption resumption;
} Tally;

static void
PassReturnsBefore(Queue *queue, EbRow row)
{
    size_t kept = 0;
    for (size_t i = 0; i < queue->returns.count; i++) {
        queue->returns.items[kept] = queue->returns.items[i];
        kept += queue->returns.items[i] > row;
    }
    queue->depth -= queue->returns.count - kept;
    queue->returns.count = kept;
}

static void
ReachWindow(const EbRequest *request, Queue *queue)
{
    const EbRow first = EbColumnsSeek(&request->base->columns, request->window.from);
    PassReturnsBefore(queue, first > 0 ? first - 1 : 0);
    queue->depthMax = queue->depth;
    queue->hasReachedWindow = true;
}

/* A message is about a context if it is from or to it. */
static bool
IsCounted(const EbRequest *request, EbRow sendRow, EbRow returnRow, bool isReceiverWanted)
{
    const EbBase *base = request->base;
    const EbTime start = EbTimeAt(base, sendRow);
    const uint32_t sender = EbContextAt(base, sendRow);
    return (isReceiverWanted || EbPassesContext(&request->window, sender)) &&
           EbPassesTime(&request->window, start) &&
           !EbCrossesGap(base, sender, start, EbTimeOrEnd(base, sender, returnRow));
}

/* A message that a gap hides counts for a rule, at the age that it is known to have reached. */
static void
NoteUnfinished(const EbRequest *request, Queue *queue, EbRow sendRow, bool isReceiverWanted)
{
    const EbBase *base = request->base;
    EbTable *table = request->table;
    if (sendRow == EB_NONE) {
        return;
    }
    const uint32_t sender = EbContextAt(base, sendRow);
    const EbTime start = EbTimeAt(base, sendRow);
    const EbTime age = EbKnownEnd(base, sender, start, EbEndFor(base, sender)) - start;
    if (IsCounted(request, sendRow, EB_NONE, isReceiverWanted) && age > queue->unfinished) {
        queue->unfinished = age;
    }
    if (!table->wantsBounds || !IsCounted(request, sendRow, sendRow, isReceiverWanted)) {
        return;
    }
    if (EbIsList(request)) {
        EbCountOpenRow(table, EbObjectValue(base, queue->object), start, stillQueued);
        EbBoundOpenOccurrence(table, EbObjectValue(base, queue->object), "latency", start, age,
                              stillQueued);
    } else {
        table->hasFailed |= !EbSamplesAdd(base->engine, &queue->open, (uint64_t)age, start);
    }
}

static bool
Deliver(Tally *tally, Queue *queue, const EbDelivery *delivery)
{
    const EbRequest *request = tally->request;
    const EbBase *base = request->base;
    const EbRow returnRow = delivery->wait ? delivery->wait->resumeRow : delivery->row;
    if (queue->depth > queue->returns.count && !EB_PUSH(base->engine, &queue->returns, returnRow)) {
        return false;
    }
    const bool isReceiverWanted = EbPassesContext(&request->window, delivery->context);
    if (returnRow == EB_NONE || delivery->sendRow == EB_NONE ||
        !IsCounted(request, delivery->sendRow, returnRow, isReceiverWanted)) {
        NoteUnfinished(request, queue, delivery->sendRow, isReceiverWanted);
        return true;
    }
    const EbTime start = EbTimeAt(base, delivery->sendRow);
    const EbTime latency = EbTimeAt(base, returnRow) - start;
    const uint32_t sender = EbContextAt(base, delivery->sendRow);
    if (EbIsList(request)) {
        EbPutObject(tally->table, base, queue->object);
        EbPutTime(tally->table, start);
        EbPutTime(tally->table, latency);
        EbPutContext(tally->table, sender);
        EbPutContext(tally->table, delivery->context);
        return true;
    }
    if (tally->table->wantsPlots) {
        EbAddPoint(tally->table, delivery->queue, EbObjectValue(base, queue->object),
                   (EbPoint){start, latency});
    }
    return EbSamplesAdd(base->engine, &queue->latencies, (uint64_t)latency, start);
}

/* Before the window, a queue has nothing but its depth and its returns. */
static bool
Save(const Tally *tally)
{
    const EbResumption *resumption = &tally->resumption;
    Tally saved = *tally;
    saved.queues.items = EbSave(resumption, saved.queues.items, saved.queues.count, sizeof(Queue));
    for (size_t i = 0; saved.queues.items && i < saved.queues.count; i++) {
        Queue *queue = &saved.queues.items[i];
        for (size_t j = 0; j < queue->returns.count; j++) {
            if (queue->returns.items[j] == EB_NONE) { /* the receiver may yet run */
                EbAbandonSave(resumption);
            }
        }
        queue->returns.items =
            EbSave(resumption, queue->returns.items, queue->returns.count, sizeof(EbRow));
        if (!queue->returns.items) {
            return false;
        }
    }
    resumption->next->state =
        saved.queues.items ? EbSave(resumption, &saved, 1, sizeof saved) : NULL;
    return resumption->next->state != NULL;
}

static bool
Restore(Tally *tally, const Tally *saved)
{
    EbEngine *engine = tally->request->base->engine;
    bool isGood = true;
    for (size_t i = 0; isGood && i < saved->queues.count; i++) {
        const Queue *then = &saved->queues.items[i];
        const Queue queue = {.object = then->object,
                             .depth = then->depth,
                             .hasWantedReceiver = then->hasWantedReceiver};
        isGood = EB_PUSH(engine, &tally->queues, queue) &&
                 EB_RESTORE(engine, &tally->queues.items[i].returns, then->returns.items,
                            then->returns.count);
    }
    return isGood;
}

static bool
Visit(void *clientData, const EbDelivery *delivery)
{
    Tally *tally = clientData;
    const EbRequest *request = tally->request;
    if (delivery->step >= EB_RESUMING) {
        return delivery->step == EB_SAVING ? Save(tally)
                                           : Restore(tally, tally->resumption.from->state);
    }
    while (tally->queues.count <= delivery->queue) {
        if (!EB_PUSH(request->base->engine, &tally->queues, (Queue){0})) {
            return false;
        }
    }
    Queue *queue = &tally->queues.items[delivery->queue];
    queue->object = delivery->object;
    if (delivery->step == EB_DELIVERED || delivery->step == EB_GAVE_UP) {
        return delivery->step == EB_GAVE_UP || Deliver(tally, queue, delivery);
    }
    /* A message that is left, or whose send still waits for room, is for whoever receives here. */
    if (delivery->step == EB_RECEIVE_CALLED) {
        queue->hasWantedReceiver |= EbPassesContext(&request->window, delivery->context);
    } else if (delivery->step == EB_LEFT) {
        NoteUnfinished(request, queue, delivery->sendRow, queue->hasWantedReceiver);
    } else if (delivery->step == EB_SEND_CALLED && delivery->wait &&
               delivery->wait->endRow == EB_NONE) {
        NoteUnfinished(request, queue, delivery->row, queue->hasWantedReceiver);
    }
    if (delivery->step == EB_LOST || delivery->step == EB_LEFT ||
        delivery->step == EB_TAKEN_UNSEEN) {
        queue->depth -= queue->depth > queue->returns.count;
        return true;
    }
    const EbTime time = EbTimeAt(request->base, delivery->row);
    const bool isWanted = EbIsWanted(request, delivery->context, time);
    if (!queue->hasReachedWindow && time >= request->window.from) {
        ReachWindow(request, queue);
    }
    PassReturnsBefore(queue, delivery->row);
    queue->sends += delivery->step == EB_SEND_CALLED && isWanted;
    queue->receives += delivery->step == EB_RECEIVE_CALLED && isWanted;
    queue->depth += delivery->step == EB_ENTERED;
    if (queue->depth > queue->depthMax && EbPassesTime(&request->window, time)) {
        queue->depthMax = queue->depth;
    }
    return true;
}

static bool
Run(EbRequest *request, EbTable *table)
{
    EbEngine *engine = request->base->engine;
    Tally tally = {.request = request, .table = table};

    /* With -context, `hasWantedReceiver` depends on the question, and so nothing is saved. */
    const bool isGood = (request->window.contexts ||
                         EbBeginResumption(request, EB_FOR_QUEUES, &tally.resumption)) &&
                        EbTraceDeliveries(request->base, NULL, 0, &tally.resumption, Visit, &tally);
    EbEndResumption(&tally.resumption, isGood);
    for (size_t i = 0; i < tally.queues.count; i++) {
        Queue *queue = &tally.queues.items[i];
        if (isGood && !EbIsList(request) &&
            (queue->sends + queue->receives > 0 || queue->unfinished > 0)) {
            EbPutObject(table, request->base, queue->object);
            EbPutCount(table, queue->sends);
            EbPutCount(table, queue->receives);
            EbPutCount(table, queue->depthMax);
            EbPutMeasure(table, &queue->latencies, &queue->open, stillQueued);
            EbPutTime(table, queue->unfinished);
        }
        EbFree(engine, queue->returns.items);
        EbSamplesFree(engine, &queue->latencies);
        EbSamplesFree(engine, &queue->open);
    }
    EbFree(engine, tally.queues.items);
    EbSortRows(table, "start", false);
    return isGood;
}

const EbAnalysis ebQueues = {
    .name = "queues",
    .about = "each message queue's depth and latency",
    .needs = EB_NEEDS_TIMER | EB_NEEDS_QUEUE_CALLS | EB_NEEDS_OBJECTS,
    .columns =
        "object:object sends:count receives:count depthMax:count latency* unfinished:duration",
    .listColumns = "object:object start:time latency:duration sender:context receiver:context",
    .mainColumns = "object sends receives depthMax latencyP50 latencyP99 latencyMax latencyMaxAt "
                   "unfinished",
    .measure = "latency",
    .countColumn = "receives",
    .report = {.title = "Message queues",
               .introduction = "Latency is from a send to the return of the receive that got the "
                               "message.",
               .rankedBy = "sends",
               .plots = 3},
    .run = Run,
};

/* Message queues. Messages and waiters are both served first in, first out. */

#include "log.h"

enum { MESSAGE_SIZE = 16, BUFFER_ADDRESS = 0x1f0000, NORMAL_MESSAGE = 0 };

Object *
queueCreate(Kernel *kernel, uint32_t capacity)
{
    Object *queue = objectCreate(kernel, OBJECT_QUEUE);
    queue->queue.capacity = capacity;
    return queue;
}

/* NO_WAIT is 0, and WAIT_FOREVER is -1. */
static uint64_t
timeoutField(uint32_t timeout)
{
    if (timeout == NO_WAIT) {
        return 0;
    }
    return timeout == FOREVER ? UINT64_MAX : timeout;
}

static void
noteDepth(Object *queue)
{
    if (queue->count + queue->queue.handedOver > queue->queue.depthMax) {
        queue->queue.depthMax = queue->count + queue->queue.handedOver;
    }
}

static void
put(Object *queue, size_t message)
{
    queue->queue.ring[(queue->queue.oldest + queue->count) % MAX_QUEUE_DEPTH] = message;
    queue->count++;
    noteDepth(queue);
}

static size_t
get(Object *queue)
{
    const size_t message = queue->queue.ring[queue->queue.oldest];
    queue->queue.oldest = (queue->queue.oldest + 1) % MAX_QUEUE_DEPTH;
    queue->count--;
    return message;
}

void
queueSend(Kernel *kernel, Object *queue, uint32_t timeout)
{
    const uint64_t ticks = timeoutField(timeout);
    logEvent(kernel, EVENT_MSGQSEND,
             FIELDS(queue->id, BUFFER_ADDRESS, MESSAGE_SIZE, ticks, NORMAL_MESSAGE));
    queue->queue.sends++;
    const bool full = queue->count == queue->queue.capacity;
    if (full && timeout == NO_WAIT) {
        /* The call's record is all that a failed send leaves. */
        kernel->actor->hasCallFailed = true;
        journalAdd(kernel, ENTRY_DROP, kernel->actor);
        return;
    }
    if (!full) {
        journalAdd(kernel, ENTRY_POST, kernel->actor);
    }
    const size_t message = noteSend(kernel, queue);
    Context *receiver = full ? NULL : heapFirst(&queue->waiters);
    if (!full && receiver == NULL) {
        put(queue, message);
        return;
    }
    logEvent(kernel, EVENT_OBJ_MSGSEND, FIELDS(queue->id));
    if (full) {
        kernel->cpu->task->outgoing = message;
        schedulerPend(kernel, queue, timeout);
    } else {
        receiver->incoming = message;
        receiver->incomingFrom = queue;
        queue->queue.handedOver++;
        noteDepth(queue);
        schedulerWake(kernel, receiver, EVENT_WINDPENDQGET, ENDED_BY_OBJECT);
    }
    schedulerLeaveKernel(kernel);
}

void
queueReceive(Kernel *kernel, Object *queue, uint32_t timeout)
{
    const uint64_t ticks = timeoutField(timeout);
    logEvent(kernel, EVENT_MSGQRECEIVE, FIELDS(queue->id, BUFFER_ADDRESS, MESSAGE_SIZE, ticks));
    queue->queue.receives++;
    if (queue->count == 0) {
        logEvent(kernel, EVENT_OBJ_MSGRECEIVE, FIELDS(queue->id));
        schedulerPend(kernel, queue, timeout);
        schedulerLeaveKernel(kernel);
        return;
    }
    noteReceipt(kernel, get(queue), kernel->cpu->task);
    Context *sender = heapFirst(&queue->waiters);
    if (sender != NULL) {
        journalAdd(kernel, ENTRY_POST, sender);
        put(queue, sender->outgoing);
        logEvent(kernel, EVENT_OBJ_MSGRECEIVE, FIELDS(queue->id));
        schedulerWake(kernel, sender, EVENT_WINDPENDQGET, ENDED_BY_OBJECT);
        schedulerLeaveKernel(kernel);
    }
}

void
queueFinishReceive(Kernel *kernel, Context *task)
{
    if (task->incomingFrom != NULL) {
        noteReceipt(kernel, task->incoming, task);
        task->incomingFrom->queue.handedOver--;
        task->incomingFrom = NULL;
    }
}

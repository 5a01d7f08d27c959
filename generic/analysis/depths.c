#include "analysis/depths.h"

static bool
Change(const EbDepths *depths, EbQueueDepth *queue, EbRow row, int64_t change)
{
    queue->row = row > queue->row ? row : queue->row;
    queue->depth += change;
    return depths->changed(depths->clientData, (size_t)(queue - depths->queues.items), queue);
}

static bool
PassReturnsBefore(const EbDepths *depths, EbQueueDepth *queue, EbRow row)
{
    bool isGood = true;
    while (isGood && queue->returns.count > 0 &&
           queue->returns.items[queue->returns.count - 1] < row) {
        isGood = Change(depths, queue, queue->returns.items[--queue->returns.count], -1);
    }
    return isGood;
}

static bool
AddReturn(EbEngine *engine, EbQueueDepth *queue, EbRow row)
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
HasMessage(const EbQueueDepth *queue)
{
    return queue->depth > (int64_t)queue->returns.count + queue->left;
}

bool
EbFollowDepth(EbDepths *depths, const EbDelivery *delivery)
{
    EbEngine *engine = depths->base->engine;
    while (depths->queues.count <= delivery->queue) {
        if (!EB_PUSH(engine, &depths->queues, (EbQueueDepth){0})) {
            return false;
        }
    }
    EbQueueDepth *queue = &depths->queues.items[delivery->queue];
    queue->object = delivery->object;
    if (delivery->step == EB_LEFT) {
        queue->left += HasMessage(queue);
        return true;
    }
    if (delivery->step == EB_DELIVERED) {
        return !HasMessage(queue) ||
               AddReturn(engine, queue, delivery->wait ? delivery->wait->resumeRow : delivery->row);
    }
    const bool isGone = delivery->step == EB_LOST || delivery->step == EB_TAKEN_UNSEEN;
    const int64_t change =
        (delivery->step == EB_ENTERED) - (isGone && HasMessage(queue)) - queue->left;
    if (change == 0 && queue->left == 0) {
        return true;
    }
    queue->left = 0;
    return PassReturnsBefore(depths, queue, delivery->row + 1) &&
           Change(depths, queue, delivery->row, change);
}

bool
EbEndDepth(EbDepths *depths, size_t number)
{
    return PassReturnsBefore(depths, &depths->queues.items[number], EB_NONE);
}

void
EbDepthsFree(EbDepths *depths)
{
    for (size_t i = 0; i < depths->queues.count; i++) {
        EbFree(depths->base->engine, depths->queues.items[i].returns.items);
    }
    EbFree(depths->base->engine, depths->queues.items);
}

#include "import/maps/relay.h"

#include "import/maps/scope.h"
#include "util/worker.h"

/* A batch takes some hundreds of microseconds, and fits in a core's cache. */
enum { BATCH_EVENTS = 8192, BATCH_SLOTS = 2 * BATCH_EVENTS, PREFETCHED_EVENTS = 16 };

typedef struct Batch {
    size_t eventCount;
    size_t slotCount;
    EbMappedEvent *events;
    EbSlot *slots;
} Batch;

struct EbRelay {
    Batch filling;
    EbEngine *engine;
    EbWorker worker;

    /* The second thread owns these while it has a job. */
    EbMapped *model;
    Batch applying;
    EbSlot *slots; /* of the current event */
    EbError error;
};

/* The last event of a batch may need slots beyond BATCH_SLOTS. */
static bool
MakeBatch(EbEngine *engine, Batch *batch, size_t slotsOfEvent)
{
    batch->events = EbAllocate(engine, BATCH_EVENTS, sizeof *batch->events);
    batch->slots =
        batch->events ? EbAllocate(engine, BATCH_SLOTS + slotsOfEvent, sizeof *batch->slots) : NULL;
    return batch->slots != NULL;
}

bool
EbUseSecondThread(EbMapped *model, uint64_t inputBytes)
{
    EbEngine *engine = model->scheduler.base->engine;
    EbRelay *relay = model->relay = EbAllocateZeroed(engine, 1, sizeof *relay);
    if (!relay) {
        return false;
    }
    relay->engine = engine;
    relay->model = model;
    if (!EbWorkerStart(&relay->worker, engine, inputBytes)) {
        EbCloseRelay(model);
        return true;
    }
    const size_t slotCount = model->source->slotCount;
    relay->slots = EbAllocateZeroed(engine, slotCount, sizeof *relay->slots);
    return relay->slots && MakeBatch(engine, &relay->filling, slotCount) &&
           MakeBatch(engine, &relay->applying, slotCount);
}

static void
Apply(void *argument)
{
    EbRelay *relay = argument;
    EbMapped *model = relay->model;
    const Batch batch = relay->applying;
    EbSlotFiller *const fill = model->source->fillNeededSlots;
    EbSlot *slots = relay->slots;
    const EbSlot *copied = batch.slots;
    EbDivertErrors(&relay->error);
    for (size_t i = 0; i < batch.eventCount && !model->hasFailed; i++) {
        const EbMappedType *type = batch.events[i].type;
        if (fill && i + PREFETCHED_EVENTS < batch.eventCount) {
            const uintptr_t ahead = (uintptr_t)batch.events[i + PREFETCHED_EVENTS].locator;
            EB_PREFETCH((const void *)ahead);
            EB_PREFETCH((const void *)(ahead + 64));
        }
        if (fill && type) {
            fill(type, batch.events[i].locator, slots);
        }
        for (uint32_t j = 0; !fill && type && j < type->needCount; j++) {
            slots[type->needs[j]] = *copied++;
        }
        EbTakeEvent(model, &batch.events[i], slots);
    }
}

static bool
Await(EbRelay *relay)
{
    EbWorkerWait(&relay->worker);
    if (relay->model->hasFailed) {
        relay->engine->error = relay->error;
    }
    return !relay->model->hasFailed;
}

static bool
HandOver(EbRelay *relay)
{
    if (!Await(relay)) {
        return false;
    }
    const Batch applied = relay->applying;
    relay->applying = relay->filling;
    relay->filling = (Batch){0, 0, applied.events, applied.slots};
    EbWorkerRun(&relay->worker, Apply, relay);
    return true;
}

bool
EbRelayEvent(EbRelay *relay, const EbMappedEvent *event, const EbSlot *slots)
{
    Batch *batch = &relay->filling;
    const EbMappedType *type = event->type;
    const uint32_t needCount = slots && type ? type->needCount : 0;
    EbSlot *copies = batch->slots + batch->slotCount;
    for (uint32_t i = 0; i < needCount; i++) {
        copies[i] = slots[type->needs[i]];
    }
    batch->slotCount += needCount;
    batch->events[batch->eventCount++] = *event;
    return (batch->eventCount < BATCH_EVENTS && batch->slotCount < BATCH_SLOTS) || HandOver(relay);
}

bool
EbFlushRelay(EbRelay *relay)
{
    return HandOver(relay) && Await(relay);
}

void
EbCloseRelay(EbMapped *model)
{
    EbRelay *relay = model->relay;
    if (relay) {
        EbWorkerStop(&relay->worker);
        EbFree(relay->engine, relay->filling.events);
        EbFree(relay->engine, relay->filling.slots);
        EbFree(relay->engine, relay->applying.events);
        EbFree(relay->engine, relay->applying.slots);
        EbFree(relay->engine, relay->slots);
        EbFree(relay->engine, relay);
        model->relay = NULL;
    }
}

/*
 * Published rows never change, so events are held back until later events show what they mean:
 *
 * - Metadata may declare wake-ups or switches that the kernel never logs. Events are held until
 *   both have occurred. If the trace ends first, the switches are inferred from the leaves, and
 *   inference.c works out the waits and wake-ups.
 * - A task that goes to sleep just after an uncertain wake-up may already be awake again. Events
 *   are held until this task, the sleeper, either runs or is woken a second time.
 */
#ifndef EB_BACKLOG_H
#define EB_BACKLOG_H

#include "import/maps/source.h"

struct EbMapped;

typedef struct EbHeldEvent {
    EbTime time;
    uint64_t locator;
    const EbMappedType *type; /* NULL for a gap in the CPU's events */
    uint64_t task;            /* the id of the task that it wakes or switches to */
    uint32_t stream;
    uint16_t cpu;
    bool isWakeUncertain : 1;

    /* Set by inference.c. */
    bool impliesWake : 1;
    bool leavesWaiting : 1; /* the outgoing task begins to wait */
    bool mayLeaveWaiting : 1;
} EbHeldEvent;

typedef struct EbBacklog {
    bool isHolding;
    uint64_t unseen;   /* the actions that events are held for, until they occur */
    uint32_t sleeper;  /* or EB_NONE */
    EbHeldEvent sleep; /* the switch that took the sleeper off its CPU */
    EB_ARRAY(EbHeldEvent) events;
    size_t first;         /* the index of the first event that is still held */
    uint32_t *nextLeaves; /* if no switch is logged: each event's next leave on its CPU */
} EbBacklog;

/* backlog.c. A function that takes the model sets `hasFailed` if it fails. */

void EbOpenBacklog(EbBacklog *backlog, uint64_t actions);
void EbHold(struct EbMapped *model, uint32_t stream, const EbMappedType *type, const EbSlot *slots);
void EbHoldGap(struct EbMapped *model, uint32_t cpu);

/* Makes the task the sleeper. The current event is the switch that puts it to sleep. */
void EbHoldForSleeper(struct EbMapped *model, uint32_t context);

/* Releases all held events, at the end of the trace. */
void EbDrainBacklog(struct EbMapped *model);
void EbFreeBacklog(EbEngine *engine, EbBacklog *backlog);

/* The slots last until the next call. */
static inline const EbSlot *
EbHeldSlots(const EbHeldEvent *event)
{
    return EbSlotsOf(event->type, event->locator);
}

static inline uint64_t
EbActionsOf(const EbHeldEvent *event)
{
    return event->type ? event->type->rules.actions : 0;
}

/* inference.c: marks the waits and wake-ups that the held events imply. */
bool EbInferWaits(struct EbMapped *model);

#endif

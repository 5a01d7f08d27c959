/*
 * Published rows never change, so events whose meaning only later ones show are held back:
 *
 * - Metadata may declare wake-ups or switches that the kernel never logs. Events are held until
 *   both have occurred. If the trace ends first, hindsight.c works out what is missing.
 * - A task that goes to sleep just after somebody began to wake it may be awake already. Events are
 *   held until it either runs or is woken again.
 */
#ifndef EB_BACKLOG_H
#define EB_BACKLOG_H

#include "import/maps/source.h"

struct EbMapped;

typedef struct EbHeldEvent {
    EbTime time;
    uint64_t locator;
    const EbMappedType *type; /* NULL where the stream loses track of its CPU */
    uint64_t task;            /* the id of the task that it wakes or switches to */
    uint32_t stream;
    uint16_t cpu;
    bool isHalfWaking : 1;

    /* What hindsight finds. */
    bool impliesWake : 1;
    bool leavesWaiting : 1; /* the task that it takes off the CPU */
    bool mayLeaveWaiting : 1;
} EbHeldEvent;

typedef struct EbBacklog {
    bool isHolding;
    uint64_t unseen;   /* the actions that events are held for */
    uint32_t sleeper;  /* the context that they are held for, or EB_NONE */
    EbHeldEvent sleep; /* the switch that took it off */
    EB_ARRAY(EbHeldEvent) events;
    size_t first;         /* of the events that are still held */
    uint32_t *nextLeaves; /* where no switch is logged: by event, the next on its CPU or EB_NONE */
} EbBacklog;

/* backlog.c. Those that take the model set its `hasFailed` if they fail. */

void EbOpenBacklog(EbBacklog *backlog, uint64_t actions);
void EbHold(struct EbMapped *model, uint32_t stream, const EbMappedType *type, const EbSlot *slots);
void EbHoldGap(struct EbMapped *model, uint32_t cpu);

/* The switch at hand puts the task to sleep, though a wake-up of it has begun. */
void EbAskIfWoken(struct EbMapped *model, uint32_t context);

/* At the end of the trace. */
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

/* hindsight.c: marks the waits and wake-ups that the held events imply. */
bool EbInferWaits(struct EbMapped *model);

#endif

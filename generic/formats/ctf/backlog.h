/*
 * Published rows never change, so events whose meaning only later ones show are held back:
 *
 * - Metadata may declare wake-ups or switches that the kernel never logs. Events are held until
 *   both have occurred. If the trace ends first, hindsight.c works out what is missing.
 * - A task that goes to sleep just after somebody began to wake it may be awake already. Events are
 *   held until it either runs or is woken again.
 */
#ifndef EB_CTF_BACKLOG_H
#define EB_CTF_BACKLOG_H

#include "formats/ctf/streams.h"

struct EbCtfScheduler;

/* Where a run of held events comes from. */
typedef struct EbCtfOrigin {
    EbCtfStream *stream;
    EbCtfPacket packet;
} EbCtfOrigin;

typedef struct EbCtfHeld {
    EbTime time;
    uint64_t locator;
    const EbCtfType *type; /* NULL where the stream loses track of its CPU */
    uint64_t task;         /* the id of the one that it wakes or switches to */
    uint32_t origin;
    uint16_t cpu;
    bool isHalfWaking : 1;

    /* What hindsight finds. */
    bool impliesWake : 1;
    bool leavesWaiting : 1; /* the task that it takes off the CPU */
    bool mayLeaveWaiting : 1;
} EbCtfHeld;

typedef struct EbCtfBacklog {
    bool isHolding;
    uint64_t unseen;  /* the actions that events are held for */
    uint32_t sleeper; /* the context that they are held for, or EB_NONE */
    EbCtfHeld sleep;  /* the switch that took it off */
    EB_ARRAY(EbCtfHeld) events;
    size_t first; /* of those that are still held */
    EB_ARRAY(EbCtfOrigin) origins;
    uint32_t *nextLeaves; /* where no switch is logged: by event, the next on its CPU or EB_NONE */
    EbCtfCursor cursor;
} EbCtfBacklog;

/* backlog.c. Those that take a scheduler set its `hasFailed` if they fail. */

void EbCtfOpenBacklog(EbCtfBacklog *backlog, uint64_t actions);
void EbCtfHold(struct EbCtfScheduler *scheduler, EbCtfStream *stream);
void EbCtfHoldGap(struct EbCtfScheduler *scheduler, uint32_t cpu);

/* The switch at hand puts the task to sleep, though a wake-up of it has begun. */
void EbCtfAskIfWoken(struct EbCtfScheduler *scheduler, uint32_t context);

/* At the end of the trace. */
void EbCtfDrainBacklog(struct EbCtfScheduler *scheduler);
void EbCtfFreeBacklog(EbEngine *engine, EbCtfBacklog *backlog);

/* The result lasts until the next call. */
const EbCtfCursor *EbCtfDecodeHeld(EbCtfBacklog *backlog, const EbCtfHeld *event);

static inline uint64_t
EbCtfActionsOf(const EbCtfHeld *event)
{
    return event->type ? event->type->rules.actions : 0;
}

/* hindsight.c: marks the waits and wake-ups that the held events imply. */
bool EbCtfInferWaits(EbEngine *engine, EbCtfBacklog *backlog);

#endif

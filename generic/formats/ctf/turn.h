/*
 * What the files of the kernel model share. A turn is one event's passage through the model.
 */
#ifndef EB_CTF_TURN_H
#define EB_CTF_TURN_H

#include "formats/ctf/scheduler.h"

/* What the rules of one event work on. */
typedef struct EbCtfTurn {
    EbCtfScheduler *scheduler;
    const EbCtfStream *stream;
    const EbCtfCursor *cursor;
    EbCtfCpu *cpu;    /* NULL if the stream's events are on none that the model follows */
    uint32_t context; /* of the event, or EB_NONE */
    uint32_t touchedCount;
    uint32_t touched[2 * CTF_ACTION_COUNT]; /* to be shown after the event */
} EbCtfTurn;

/* scheduler.c. These go by the time, locator and CPU of the event at hand. */

/* Follows an event's rules, and adds its rows. */
void EbCtfTakeTurn(EbCtfScheduler *scheduler, EbCtfStream *stream, const EbCtfType *type,
                   const EbCtfCursor *cursor);

/* Adds a stateChange event, unless the context's state is shown already. */
void EbCtfShow(EbCtfScheduler *scheduler, uint32_t context);

/* A switch that has no event. */
void EbCtfHandOver(EbCtfScheduler *scheduler, EbCtfCpu *cpu, uint32_t task);

/* The CPU's task is not known from here on. */
void EbCtfVacate(EbCtfScheduler *scheduler, uint32_t number);

/* tasks.c */

/* Follows a rule whose action comes after CTF_DO_IDLE. */
void EbCtfChangeTask(EbCtfTurn *turn, const EbCtfRule *rule);

/* Gives the task that a switch has taken off its CPU the state that the rule says. */
void EbCtfSetWaitsOnLeaving(const EbCtfTurn *turn, const EbCtfRule *rule, uint32_t context);

static inline EbCtfActivity *
EbCtfActivityOf(const EbCtfScheduler *scheduler, uint32_t context)
{
    return &scheduler->activities.items[context];
}

static inline bool
EbCtfIsTask(const EbCtfScheduler *scheduler, uint32_t context)
{
    return context != EB_NONE && EbContextOf(scheduler->base, context)->kind == EB_TASK;
}

static inline uint64_t
EbCtfValueOf(const EbCtfTurn *turn, const EbCtfRule *rule, EbCtfKey key)
{
    return EbCtfNumber(rule, key, turn->cursor->slots);
}

static inline void
EbCtfTouch(EbCtfTurn *turn, uint32_t context)
{
    turn->touched[turn->touchedCount++] = context;
}

static inline uint32_t
EbCtfIdleOf(const EbCtfTurn *turn)
{
    if (turn->cpu->idle == EB_NONE) {
        turn->cpu->idle = EbCtfAddCpuContext(turn->scheduler, EB_IDLE, turn->cpu->number);
    }
    return turn->cpu->idle;
}

/* The task that a key names. One that is seen to run cannot be the dead one of that id. */
static inline uint32_t
EbCtfTaskOf(const EbCtfTurn *turn, const EbCtfRule *rule, EbCtfKey key, bool isAlive)
{
    EbCtfScheduler *scheduler = turn->scheduler;
    const uint64_t id = EbCtfValueOf(turn, rule, key);
    if (turn->cpu && EbCtfHas(rule, CTF_KEY_IDLE) && id == EbCtfValueOf(turn, rule, CTF_KEY_IDLE)) {
        return EbCtfIdleOf(turn);
    }
    const uint64_t taskKey = EbCtfHas(rule, CTF_KEY_NAMESPACE)
                                 ? id ^ EbCtfValueOf(turn, rule, CTF_KEY_NAMESPACE) << 32
                                 : id;
    uint32_t task = EbMapGet(&scheduler->tasks, taskKey);
    if (EB_RARELY(task == EB_NONE ||
                  (isAlive && EbCtfActivityOf(scheduler, task)->waits & EB_DEAD))) {
        task = EbCtfAddTask(scheduler, taskKey, id);
    }
    const EbCtfKey nameKey = key == CTF_KEY_TASK ? CTF_KEY_NAME : CTF_KEY_PREVIOUS_NAME;
    if (task != EB_NONE && EbCtfHas(rule, nameKey)) {
        const EbValue name = EbCtfText(rule, nameKey, turn->cursor);
        if (name.length > 0 && *name.bytes) {
            EbCtfActivityOf(scheduler, task)->name = (EbCtfName){name.bytes, name.length};
        }
    }
    return task;
}

/* A context is listed with the first priority of its own that it is seen to have. */
static inline void
EbCtfNotePriority(const EbCtfTurn *turn, const EbCtfRule *rule, EbCtfKey key, uint32_t task)
{
    if (EbCtfHas(rule, key) && EbCtfIsTask(turn->scheduler, task)) {
        EbContext *context = &turn->scheduler->base->contexts.all.items[task];
        EbCtfActivity *activity = EbCtfActivityOf(turn->scheduler, task);
        activity->priority = (int64_t)EbCtfValueOf(turn, rule, key);
        if (context->priority == EB_NO_PRIORITY && !activity->isInherited) {
            context->priority = activity->priority;
        }
    }
}

#endif

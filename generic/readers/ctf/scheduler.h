/*
 * The model of a kernel that mappings drive: it follows who is current on each CPU and which tasks
 * wait, and gives each event its context and state. ctfmap(n) gives the rules.
 *
 * scheduler.c runs it, and roster.c creates and names its contexts.
 */
#ifndef EB_CTF_SCHEDULER_H
#define EB_CTF_SCHEDULER_H

#include "readers/ctf/streams.h"

enum { CTF_MAX_INTERRUPTS = 32 }; /* nested on one CPU */

/* What the model knows of one of the base's contexts. */
typedef struct EbCtfActivity {
    uint32_t waits; /* or EB_STATE_UNKNOWN */
    uint32_t shown; /* the state that its latest event carries */
    uint32_t cpu;   /* the one whose task it is, or EB_NONE */
    bool isCurrent;
    bool hasRun;
    bool isInherited;
    bool isDying;
    bool isSleepy;
    int64_t priority;
    const uint8_t *name; /* as it was logged last, perhaps with NULs after it */
    size_t nameLength;
} EbCtfActivity;

typedef struct EbCtfCpu {
    uint32_t number;
    uint32_t task;
    uint32_t unknown;
    uint32_t idle;     /* EB_NONE until it is needed */
    uint32_t previous; /* the task that its latest switch took off */
    EbTime switchTime;
    uint32_t depth;
    uint32_t stack[CTF_MAX_INTERRUPTS];
    EbMap interrupts;
} EbCtfCpu;

typedef struct EbCtfScheduler {
    EbBase *base;
    const EbCtfSource *source;
    bool hasSwitches;
    bool isSmp;
    bool isOldLinux; /* before 3.9, the state 512 meant preempted and not parked */
    uint32_t stateChangeType;
    EB_ARRAY(EbCtfActivity) activities;
    EbMap tasks; /* the latest with each id */
    EbCtfCpu *cpus[EB_MAX_CPUS];
    bool hasFailed;

    /* Of the event at hand. */
    EbTime time;
    uint64_t locator;
    uint32_t cpu;
} EbCtfScheduler;

/* scheduler.c. These three go by the event at hand, and set `hasFailed` if they fail. */

/* Adds the stream's event to the base, with the changes of state that it brings. */
void EbCtfSchedule(EbCtfScheduler *scheduler, EbCtfStream *stream);

/* The CPU, whose task is unknown if it is new. */
EbCtfCpu *EbCtfStartCpu(EbCtfScheduler *scheduler, uint32_t number);

void EbCtfLoseTrack(EbCtfScheduler *scheduler, uint32_t number);

void EbCtfSchedulerFree(EbCtfScheduler *scheduler);

/* roster.c. Those that return a context return EB_NONE when they fail. */

uint32_t EbCtfAddTask(EbCtfScheduler *scheduler, uint64_t id);
uint32_t EbCtfAddStreamContext(EbCtfScheduler *scheduler, const EbCtfStream *stream);
uint32_t EbCtfAddCpuContext(EbCtfScheduler *scheduler, EbContextKind kind, uint32_t cpu);
uint32_t EbCtfAddInterrupt(EbCtfScheduler *scheduler, const EbCtfRule *rule,
                           const EbCtfCursor *cursor, uint64_t number);

/* Whether the task has no name, or one that an idle task might have. */
bool EbCtfMayBeIdle(const EbCtfActivity *task);

/* A task is listed by the last name that it had. */
bool EbCtfNameTasks(EbCtfScheduler *scheduler);

#endif

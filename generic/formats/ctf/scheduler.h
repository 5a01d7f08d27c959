/*
 * The model of a kernel that mappings drive: it follows who is current on each CPU and which tasks
 * wait, and gives each event its context and state. ctfmap(n) gives the rules.
 *
 * scheduler.c follows the CPUs, tasks.c what tasks wait for, and roster.c creates and names the
 * contexts. backlog.h holds back the events whose meaning only later ones show.
 */
#ifndef EB_CTF_SCHEDULER_H
#define EB_CTF_SCHEDULER_H

#include "formats/ctf/backlog.h"

enum { CTF_MAX_INTERRUPTS = 32 }; /* nested on one CPU */

/* As it was logged, perhaps with NULs after it. */
typedef struct EbCtfName {
    const uint8_t *bytes;
    size_t length;
} EbCtfName;

/* What the model knows of one of the base's contexts. */
typedef struct EbCtfActivity {
    uint32_t waits; /* or EB_STATE_UNKNOWN */
    uint32_t shown; /* the state that its latest event carries */
    uint32_t cpu;   /* the one whose task it is, or EB_NONE */
    bool isCurrent;
    bool hasRun;
    bool isInherited;
    bool wasOutOfSight; /* on a CPU that is not traced */
    bool isDying;
    bool isFoundLeaving; /* it may have begun to wait before the log named it */
    bool isSleepy;
    bool isWoken;      /* since it last got a CPU or left one */
    bool isHalfWoken;  /* that wake-up is known only to have begun */
    EbTime wakingTime; /* when it began */
    int64_t priority;
    EbCtfName name; /* its latest */
} EbCtfActivity;

typedef struct EbCtfCpu {
    uint32_t number;
    uint32_t task;
    uint32_t unknown;
    uint32_t idle;     /* EB_NONE until it is needed */
    uint32_t previous; /* the task that its latest switch took off */
    EbTime switchTime;
    bool maySwitch; /* since then its task has said that it leaves, or has been interrupted */
    uint32_t depth;
    uint32_t stack[CTF_MAX_INTERRUPTS];
    EbMap interrupts;
} EbCtfCpu;

typedef struct EbCtfScheduler {
    EbBase *base;
    EbCtfSource *source;
    bool hasSwitches;
    bool isSmp;
    bool gapsHideAll; /* one stream has every event, so any task may have been woken in a gap */
    bool isOldLinux;  /* before 3.9, the state 512 meant preempted and not parked */
    uint32_t stateChangeType;
    EB_ARRAY(EbCtfActivity) activities;
    EbMap tasks; /* the latest with each key: an id, mixed with its namespace */
    EbCtfCpu *cpus[EB_MAX_CPUS];
    EbCtfBacklog backlog;
    bool hasFailed;

    bool isTarget[EB_MAX_CPUS]; /* by CPU: some event has put a task there */

    /* Signs that the events of several CPUs are taken for one's. */
    bool hasLeaves;
    uint64_t strayCount; /* of the leaves and switches that do not match the CPU's task */
    uint32_t idleCount;  /* of the tasks that have turned out to be idle ones */

    /* Of the event at hand. */
    EbTime time;
    uint64_t locator;
    uint32_t cpu;
} EbCtfScheduler;

/* scheduler.c */

/* Takes all the actions that the mappings give to any event. */
void EbCtfBeginSchedule(EbCtfScheduler *scheduler, uint64_t actions);

/* Adds the events that were held back, publishes all, and records what is in doubt. */
bool EbCtfEndSchedule(EbCtfScheduler *scheduler);

/* These three go by the event at hand, and set `hasFailed` if they fail. */

/* Adds the stream's event to the base, with the changes of state that it brings. */
void EbCtfSchedule(EbCtfScheduler *scheduler, EbCtfStream *stream);

/* The CPU, whose task is unknown if it is new. */
EbCtfCpu *EbCtfStartCpu(EbCtfScheduler *scheduler, uint32_t number);

void EbCtfLoseTrack(EbCtfScheduler *scheduler, uint32_t number);

void EbCtfSchedulerFree(EbCtfScheduler *scheduler);

/* roster.c. Those that return a context return EB_NONE when they fail. */

uint32_t EbCtfAddTask(EbCtfScheduler *scheduler, uint64_t key, uint64_t id);
uint32_t EbCtfAddStreamContext(EbCtfScheduler *scheduler, const EbCtfStream *stream);
uint32_t EbCtfAddCpuContext(EbCtfScheduler *scheduler, EbContextKind kind, uint32_t cpu);
uint32_t EbCtfAddInterrupt(EbCtfScheduler *scheduler, const EbCtfRule *rule,
                           const EbCtfCursor *cursor, uint64_t number);

/*
 * Whether it is an idle task's name: "idle", perhaps with a CPU's number. For a task that is seen
 * to idle, any that starts so will do, and so will none.
 */
bool EbCtfIsIdleName(EbCtfName name, bool isSeenToIdle);

/* A task is listed by the last name that it had. */
bool EbCtfNameTasks(EbCtfScheduler *scheduler);

#endif

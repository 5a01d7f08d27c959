/*
 * Drives the scheduler model by the rules of maps. A reader hands in its events in the order of
 * time, and the model gives each its context and state and adds it to the base.
 *
 * cpus.c follows who runs, tasks.c what tasks wait for, and contexts.c makes and names the
 * contexts. backlog.h holds back the events whose meaning only later events show.
 */
#ifndef EB_MODEL_H
#define EB_MODEL_H

#include "import/maps/backlog.h"
#include "import/scheduler.h"

/* As it was logged, perhaps with NULs after it. */
typedef struct EbLoggedName {
    const uint8_t *bytes;
    size_t length;
} EbLoggedName;

/* What is kept of each context beside its EbActivity. */
typedef struct EbMappedDetails {
    uint32_t cpu; /* whose task it is, or EB_NONE */
    bool hasRun;
    bool wasOutOfSight;  /* it has run on a CPU that is not traced */
    bool isDying;        /* it has begun to exit */
    bool isFoundLeaving; /* it may have begun to wait before the log named it */
    bool isSleepy;       /* it is in a call that sleeps, so its next wait is a delay */
    bool isWoken;        /* since it last got a CPU or left one */
    bool isHalfWoken;    /* that wake-up is known only to have begun */
    EbTime wakingTime;   /* when that wake-up began */
    int64_t priority;
    EbLoggedName name;       /* the latest */
    EbLoggedName listedName; /* the name that the base has, without any NULs; or none yet */
} EbMappedDetails;

/* A CPU's latest switch. */
typedef struct EbLatestSwitch {
    EbTime time;
    uint32_t previous; /* the task that it took off */
    bool isNextDue;    /* since then, the new task has said that it leaves, or was interrupted */
} EbLatestSwitch;

/* A run of events that the tracer wrote in order. */
typedef struct EbMappedStream {
    const char *name;
    bool isScheduled; /* its events are on CPUs whose tasks the model follows */
    bool isOfOneCpu;  /* each traced CPU has such a stream, and so all are known from the start */
    uint32_t context; /* for its events that are in no task or interrupt; set by the model */
} EbMappedStream;

/* Apart from the log's own events, a reader hands in news about a CPU. */
typedef enum EbEventKind {
    EB_LOGGED_EVENT,
    EB_CPU_IS_TRACED, /* from the next event on, whose time and locator this has */
    EB_CPU_IS_LOST    /* its events are missing after the latest event; this has no time */
} EbEventKind;

typedef struct EbMappedEvent {
    EbTime time;
    uint64_t locator;
    EbMappedType *type; /* NULL for news */
    union {
        uint32_t stream;
        uint32_t newsCpu; /* which the news is about */
    };
    uint16_t cpu;
    uint8_t kind;
} EbMappedEvent;

/* It starts as zeros. Before the first event, a reader may set `scheduler.isSmp` and two more. */
typedef struct EbMapped {
    struct EbRelay *relay; /* NULL while the model runs on the reader's thread */
    EbScheduler scheduler;
    bool gapsHideAll; /* any task may have been woken in any gap */
    bool namesAtOnce; /* a task gets its first name when that is logged, as a live log needs */

    EbMappedSource *source;
    EB_ARRAY(EbMappedStream) streams;
    const char *placeholder; /* see EbRuleSet */
    bool hasSwitches;
    bool isOldLinux;
    EB_ARRAY(uint32_t) outOfSight; /* the tasks with `wasOutOfSight`, as they got it */

    EbStep step; /* the event in hand; it has no `cpu`, as it may be on none that is followed */
    uint32_t cpu;
    bool hasFailed;
    EbBacklog backlog;
    EbLatestSwitch switches[EB_MAX_CPUS];
    bool isTarget[EB_MAX_CPUS]; /* some event has put a task on that CPU */

    /* Signs that the events of several CPUs are being taken for those of one. */
    bool hasLeaves;
    uint64_t strayCount; /* of the leaves and switches that do not match the CPU's task */
    uint32_t idleCount;  /* of the tasks that have turned out to be idle tasks */
} EbMapped;

void EbMappedInit(EbMapped *model, EbBase *base, EbMappedSource *source);
void EbMappedFree(EbMapped *model);

/* Call it once all types are bound, and the base's `os` is set. */
void EbBeginRules(EbMapped *model, const EbRuleSet *set);

/* Streams are numbered from 0, as they are added. */
bool EbAddStream(EbMapped *model, EbMappedStream stream);

/*
 * For a load, once the streams are added: from here to EbEndRules the model may run on a second
 * thread (relay.h). The reader must then leave the base's contexts, types and rows alone.
 */
bool EbUseSecondThread(EbMapped *model, uint64_t inputBytes);

/* Adds the event to the base, with the changes of state that it brings. News needs no slots. */
bool EbApplyRules(EbMapped *model, const EbMappedEvent *event, const EbSlot *slots);

/* For a live log: makes the events so far visible, but for those that are held back. */
bool EbPublishRules(EbMapped *model);

/* Adds the events that were held back, names the tasks, publishes, and records what is in doubt. */
bool EbEndRules(EbMapped *model);

#endif

/*
 * Writes the sched_switch and sched_waking events, from which Perfetto makes its CPU tracks and its
 * thread states. Idle loops, and the contexts that the filter leaves out, are thread 0.
 *
 * Perfetto takes the equal times of different CPUs in any order, and loses a run if it sees the
 * thread arrive before it has left. So a thread's event is put a nanosecond after its last one, if
 * that was on another CPU. Runs keep their lengths, and so that CPU lags until it is next idle.
 */
#ifndef EB_PFTRACE_SWITCHES_H
#define EB_PFTRACE_SWITCHES_H

#include "export/pftrace/trace.h"

/* What Perfetto has been told of a context. */
typedef struct EbShownThread {
    uint32_t cpu;     /* that it is on, or EB_NONE */
    uint32_t lastCpu; /* of its latest event, or EB_NONE */
    EbTime lastTime;
    EbThreadState state; /* while it is on no CPU */
    uint32_t tid;
    const char *name;
    size_t nameLength;
} EbShownThread;

typedef struct EbShownCpu {
    uint32_t context; /* or EB_NONE */
    EbTime lastTime;
    EbTime lag;
} EbShownCpu;

typedef struct EbSwitches {
    EbTrace *trace;
    EbTime time; /* the caller sets this and `row`, which is the first row that is still to come */
    EbRow row;
    uint32_t bundleCpu; /* of the packet that is open, or EB_NONE */
    EbShownThread *threads;
    EbShownCpu cpus[EB_MAX_CPUS];
} EbSwitches;

EbSwitches *EbSwitchesCreate(EbTrace *trace);
void EbSwitchesDestroy(EbSwitches *switches);

/* Gives the CPU to a context that is on none, or for EB_NONE empties it. */
void EbSwitchTo(EbSwitches *switches, uint32_t cpu, uint32_t next, EbThreadState formerState);

/* Makes a context runnable that is on no CPU. The event is written on the given one. */
void EbWake(EbSwitches *switches, uint32_t cpu, uint32_t waker, uint32_t context);

/* Ends the open packet, and drains the output. */
bool EbFlushSwitches(EbSwitches *switches);

#endif

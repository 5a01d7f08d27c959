/*
 * What is true of Linux's scheduler, whichever tracer recorded it.
 */
#ifndef EB_LINUX_H
#define EB_LINUX_H

#include "util/engine.h"

/* A switch is logged as it starts, so for this long afterwards events may be the old task's. */
enum { EB_LINUX_SWITCH_NANOSECONDS = 50000 };

/* The kernel's priorities: one for all SCHED_DEADLINE tasks, then real-time, then ordinary. */
enum { EB_LINUX_DEADLINE_PRIORITY = -1, EB_LINUX_FIRST_ORDINARY_PRIORITY = 100 };

static inline bool
EbIsLinuxRealTime(int64_t priority)
{
    return priority > EB_LINUX_DEADLINE_PRIORITY && priority < EB_LINUX_FIRST_ORDINARY_PRIORITY;
}

/* Whether a thread of this name does nothing but run its CPU's softirqs. */
bool EbIsLinuxSoftirqThread(const char *name);

/* The bits of prev_state since Linux 4.14. The ftrace and perf readers give these to the rules. */
enum {
    EB_LINUX_SLEEPING = 0x01,
    EB_LINUX_UNINTERRUPTIBLE = 0x02,
    EB_LINUX_STOPPED = 0x04,
    EB_LINUX_TRACED = 0x08,
    EB_LINUX_DEAD = 0x10,
    EB_LINUX_ZOMBIE = 0x20,
    EB_LINUX_PARKED = 0x40,
    EB_LINUX_IDLE = 0x80,
    EB_LINUX_PREEMPTED = 0x100
};

/* Those bits for a prev_state that any kernel or trace-cmd prints, such as "R+" or "D|K". */
uint32_t EbLinuxStateOfLetters(const uint8_t *letters, size_t length);

/*
 * Some kernels from 4.14 on log each state one bit too high. The sign of this is an idle task that
 * leaves its CPU as sleeping. This gives the true state for such a kernel's.
 */
uint32_t EbUnshiftLinuxState(uint32_t state, const uint8_t *taskName, size_t length);

/* Whether `os`, such as "Linux 3.4.1", marks a preempted task with 512 (later TASK_PARKED). */
bool EbIsOldLinux(const char *os);

/* The wait bits for a switch's prev_state. `isDying` says that the task has begun to exit. */
uint32_t EbWaitsOfLinuxState(uint64_t state, bool isOldLinux, bool isDying);

/* Whether prev_state is an uninterruptible sleep, such as disk I/O, which does not end a job. */
bool EbIsLinuxStateMidJob(uint64_t state);

/* Whether prev_state is that of a kernel thread which has nothing to do. */
bool EbIsLinuxStateIdle(uint64_t state);

#endif

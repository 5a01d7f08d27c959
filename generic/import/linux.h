/*
 * What is true of Linux's scheduler, whichever tracer recorded it.
 */
#ifndef EB_LINUX_H
#define EB_LINUX_H

#include "util/engine.h"

/* A switch is logged as it starts, so for this long afterwards events may be the old task's. */
enum { EB_LINUX_SWITCH_NANOSECONDS = 50000 };

/* Whether `os`, such as "Linux 3.4.1", marks a preempted task with 512 (later TASK_PARKED). */
bool EbIsOldLinux(const char *os);

/* The wait bits for a switch's prev_state. `isDying` says that the task has begun to exit. */
uint32_t EbWaitsOfLinuxState(uint64_t state, bool isOldLinux, bool isDying);

/* Whether prev_state is an uninterruptible sleep, such as disk I/O, which does not end a job. */
bool EbIsLinuxStateMidJob(uint64_t state);

#endif

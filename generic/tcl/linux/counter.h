/*
 * Performance counters that behave like those of FreeBSD's libpmc. unix/counter.c implements them
 * on Linux. A function that fails sets errno and the counter's `reason`.
 */
#ifndef EB_COUNTER_H
#define EB_COUNTER_H

#include "util/memory.h"

typedef struct EbCounterEvent {
    const char *name;
    uint32_t type;
    uint32_t config;
    bool isOfKernel; /* occurs only in kernel mode, so reads 0 if that is excluded */
} EbCounterEvent;

/* With only `engine` set, a counter is safe to release. */
typedef struct EbCounter {
    EbEngine *engine;
    EB_ARRAY(int) files; /* one for each thread */
    long owner;
    bool hasStarted;
    bool isRunning;
    bool excludesKernel;
    uint64_t offset; /* added to the kernel's count, which cannot be set */
    const char *reason;
} EbCounter;

/* The table ends with a NULL name. */
const EbCounterEvent *EbCounterEvents(void);

/* Counts in all threads of a process; pid 0 is the caller. The counter starts stopped, at 0. */
bool EbCounterAllocate(EbCounter *counter, const EbCounterEvent *event, int pid);
void EbCounterRelease(const EbCounter *counter);

/* The rest fail in any process but the one that allocated the counter. */
bool EbCounterIsOwn(EbCounter *counter);
bool EbCounterStart(EbCounter *counter);
bool EbCounterStop(EbCounter *counter);
bool EbCounterRead(EbCounter *counter, uint64_t *value);
bool EbCounterExchange(EbCounter *counter, uint64_t value, uint64_t *former);

#endif

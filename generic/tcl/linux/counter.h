/*
 * Performance counters that behave like those of FreeBSD's libpmc. unix/counter.c supplies them on
 * Linux. What fails sets errno, and leaves a reason in the counter.
 */
#ifndef EB_COUNTER_H
#define EB_COUNTER_H

#include "util/memory.h"

typedef struct EbCounterEvent {
    const char *name;
    uint32_t type;
    uint32_t config;
    bool isOfKernel; /* it would read 0 if the kernel's part were left out */
} EbCounterEvent;

/* All zeros but for the engine may be released. */
typedef struct EbCounter {
    EbEngine *engine;
    EB_ARRAY(int) files; /* one for each thread */
    long owner;
    bool hasStarted;
    bool isRunning;
    bool excludesKernel;
    uint64_t offset; /* from the kernel's count, which cannot be set */
    const char *reason;
} EbCounter;

/* Ends in one with no name. */
const EbCounterEvent *EbCounterEvents(void);

/* Counts in all threads of a process, which for 0 is this one. It starts out stopped, at 0. */
bool EbCounterAllocate(EbCounter *counter, const EbCounterEvent *event, int pid);
void EbCounterRelease(const EbCounter *counter);

/* The rest fail in any process but the one that allocated the counter. */
bool EbCounterIsOwn(EbCounter *counter);
bool EbCounterStart(EbCounter *counter);
bool EbCounterStop(EbCounter *counter);
bool EbCounterRead(EbCounter *counter, uint64_t *value);
bool EbCounterExchange(EbCounter *counter, uint64_t value, uint64_t *former);

#endif

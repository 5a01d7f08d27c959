/*
 * The program and its libraries, read from /proc/self/maps. The dynamic loader's own list needs a
 * lock that the thread may already hold. Call these only in a pause, with the process's lock.
 */
#ifndef EB_RECORDER_MODULES_H
#define EB_RECORDER_MODULES_H

#include "system.h"

typedef struct EbPlace {
    const char *name; /* of the function, or file+0xoffset; it lasts until the next call */
    uintptr_t start;  /* of the function, or 0 if it has no symbol */
} EbPlace;

/* A library that is new to the recording is noted as loaded from `time` on. */
EbPlace EbDescribeAddress(uintptr_t address, uint64_t time);

/* Calls `forget` with the addresses of each library that is no longer loaded. */
void EbDropUnloadedModules(void (*forget)(uintptr_t start, uintptr_t end));

#endif

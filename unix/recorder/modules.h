/*
 * The program and its libraries, as /proc/self/maps has them: the dynamic loader's own list needs
 * a lock that the thread may already hold. For a pause, with the process's lock.
 */
#ifndef EB_RECORDER_MODULES_H
#define EB_RECORDER_MODULES_H

#include "system.h"

typedef struct EbPlace {
    const char *name; /* of the function, or file+0xoffset; it lasts until the next call */
    uintptr_t start;  /* of the function, or 0 if it has no symbol */
} EbPlace;

/* The time is that from which any library that is new to the recording counts as loaded. */
EbPlace EbDescribeAddress(uintptr_t address, uint64_t time);

/* Calls `forget` with the addresses of each library that is no longer loaded. */
void EbDropUnloadedModules(void (*forget)(uintptr_t start, uintptr_t end));

#endif

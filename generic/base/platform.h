/*
 * What the engine needs beyond C11. unix/platform.c supplies it.
 */
#ifndef EB_PLATFORM_H
#define EB_PLATFORM_H

#include <stddef.h>

/* Two hints, which a system may ignore. Much of a load's time goes to first touching memory. */
void EbPreferHugePages(void *start, size_t size);
void EbPrefault(void *start, size_t size);

/* The file that this library was loaded from, in the system's encoding, or NULL. */
const char *EbLibraryFile(void);

#endif

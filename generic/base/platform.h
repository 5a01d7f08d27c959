/*
 * What the engine needs beyond C11. unix/platform.c supplies it.
 */
#ifndef EB_PLATFORM_H
#define EB_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Much of a load's time goes to first touching memory. A system may ignore both of these hints. */

void EbPreferHugePages(void *start, size_t size);

/* All zeros is one that is at rest. It must not move once it has been used. */
typedef struct EbPrefaulter {
    uint8_t *start; /* of the latest stretch that was asked for */
    size_t size;
    bool hasThread;
    _Atomic bool isAtWork;
    uint64_t thread[2];
} EbPrefaulter;

/*
 * Has another core touch the next few megabytes of a block that is being filled, and is now full up
 * to `position`. Call EbPrefaultStop before going on to another block, or freeing this one.
 */
void EbPrefaultAhead(EbPrefaulter *prefaulter, uint8_t *position, const uint8_t *end);
void EbPrefaultStop(EbPrefaulter *prefaulter);

/* The file that this library was loaded from, in the system's encoding, or NULL. */
const char *EbLibraryFile(void);

#endif

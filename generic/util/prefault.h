/*
 * Has another core touch the next few megabytes of a block that is being filled.
 */
#ifndef EB_PREFAULT_H
#define EB_PREFAULT_H

#include "util/platform.h"

/* All zeros is a prefaulter at rest. It must not move once it has been used. */
typedef struct EbPrefaulter {
    const uint8_t *start; /* of the latest stretch that was asked for */
    bool hasThread;
    _Atomic bool isAtWork;
    EbThread thread;
    bool isByHand; /* it starts no thread, and leaves each stretch for EbPrefaultNow */
    const uint8_t *_Atomic pending;
} EbPrefaulter;

/* The block is now full up to `position`. */
void EbPrefaultAhead(EbPrefaulter *prefaulter, const uint8_t *position, const uint8_t *end);

/* With `isByHand`, a thread that has time to spare calls this while another fills the block. */
void EbPrefaultNow(EbPrefaulter *prefaulter);

/* Call this before going on to another block, or moving or freeing this one. */
void EbPrefaultStop(EbPrefaulter *prefaulter);

#endif

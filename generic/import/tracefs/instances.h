/*
 * An instance is one of the kernel's trace buffers. An event may be enabled in several.
 */
#ifndef EB_INSTANCES_H
#define EB_INSTANCES_H

#include "store/caveats.h"

/* For an event that occurs in several instances, and is not a marker or a stack. */
static inline bool
EbDoubtSharedEvent(EbBase *base, const char *name, size_t length)
{
    return EbBaseDoubt(base, EB_CAVEAT_SCHEDULE, 0, EB_FOREVER,
                       "%.*s is in several instances, and so may count twice; record each event in "
                       "one instance",
                       (int)(length < 200 ? length : 200), name);
}

#endif

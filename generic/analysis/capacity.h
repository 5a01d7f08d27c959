/*
 * How many messages a queue can hold. VxWorks logs a send that fails at once on a full queue just
 * like one that succeeds, so only the capacity tells them apart.
 *
 * The queue's creation gives it. Otherwise it shows when a receiver blocks although there seem to
 * be messages left: the queue overflowed, and held as many as have been received since its peak.
 */
#ifndef EB_CAPACITY_H
#define EB_CAPACITY_H

#include <stdbool.h>
#include <stdint.h>

/* All zeros is a queue of which nothing is known. Depths count every send as a message. */
typedef struct EbCapacity {
    uint64_t declared; /* or 0 */
    uint64_t atLeast;  /* the greatest fall in depth that receives have brought */
    bool hasOverflowed;

    /* Since the queue was last seen empty. */
    uint64_t peak;
    uint64_t doubtfulSends;
} EbCapacity;

static inline void
EbCapacityAfterSend(EbCapacity *capacity, uint64_t depth, bool mayHaveFailed)
{
    capacity->peak = depth > capacity->peak ? depth : capacity->peak;
    capacity->doubtfulSends += mayHaveFailed;
}

static inline void
EbCapacityAfterReceive(EbCapacity *capacity, uint64_t depth)
{
    if (capacity->peak > depth + capacity->atLeast) {
        capacity->atLeast = capacity->peak - depth;
    }
}

/* The queue is seen to be empty, though `missing` messages have not been received. */
static inline void
EbCapacitySeenEmpty(EbCapacity *capacity, uint64_t missing)
{
    capacity->hasOverflowed |= missing > 0 && missing <= capacity->doubtfulSends;
    capacity->peak = capacity->doubtfulSends = 0;
}

/* Once the whole log has been seen: the capacity that overflows have shown, or 0. */
static inline uint64_t
EbInferredCapacity(const EbCapacity *capacity)
{
    return capacity->hasOverflowed ? capacity->atLeast : 0;
}

/*
 * Whether a send finds no room. Some versions of VxWorks keep the place of a message that a woken
 * receiver has yet to copy. To ignore that can only overstate the figures.
 */
static inline bool
EbIsFull(const EbCapacity *capacity, uint64_t depth)
{
    const uint64_t most =
        capacity->declared > 0 ? capacity->declared : EbInferredCapacity(capacity);
    return most > 0 && depth >= most;
}

#endif

/*
 * Follows who holds which semaphore, and finds the cycles of tasks that wait for each other.
 *
 * A log does not say whether a semaphore is a lock or a signal, nor whether a call succeeded. So a
 * context holds what it has taken and not given, and a semaphore is a lock unless it is mostly
 * given by contexts that do not hold it.
 */
#ifndef EB_HOLDERS_H
#define EB_HOLDERS_H

#include "util/pairids.h"
#include "waits/waits.h"

typedef struct EbSemaphore {
    uint32_t owner;     /* or EB_NONE */
    uint32_t contender; /* the last to take it since: the owner, if the first turns out to block */
    uint64_t releases;
    uint64_t signals;
    uint32_t waiters;
    uint32_t firstHandover; /* these two may be EB_NONE */
    uint32_t lastHandover;
    bool isGiven;
    bool isProvenLock;
} EbSemaphore;

/* A give that woke one of several waiters. */
typedef struct EbHandover {
    EbRow row;
    uint32_t giver;
    uint32_t next; /* of the same semaphore, or EB_NONE */
} EbHandover;

/* One context's dealings with one semaphore. */
typedef struct EbHolding {
    uint32_t count; /* how often it holds the semaphore now */
    uint32_t takes;
    uint32_t gives;
} EbHolding;

typedef struct EbHolders {
    EbEngine *engine;
    const EbBase *base;
    EbWaits *waits;
    uint32_t *blockedIn; /* each context's wait for a semaphore, or EB_NONE */
    EbObjectMap semaphoreByKey;
    EbMap holdByPair; /* of a semaphore's number and a context */
    EB_ARRAY(EbSemaphore) semaphores;
    EB_ARRAY(EbHolding) holds;
    EB_ARRAY(EbHandover) handovers;
    EB_ARRAY(uint32_t) cycles;
} EbHolders;

bool EbHoldersInit(EbHolders *holders, const EbBase *base, EbWaits *waits);
void EbHoldersFree(EbHolders *holders);

bool EbBookTake(EbHolders *holders, uint32_t context, uint64_t object);
bool EbBookGive(EbHolders *holders, uint32_t context, uint64_t object, bool *wasHeld);

/* A flush, a send or a receive, which is only counted. */
bool EbBookOtherCall(EbHolders *holders, uint32_t context, uint64_t object, bool isReceive);

/* These three take the number of a wait for a semaphore. */
bool EbBookWait(EbHolders *holders, uint32_t wait);
bool EbBookLending(EbHolders *holders, uint32_t wait);
bool EbBookWaitEnd(EbHolders *holders, uint32_t wait);

/*
 * At the end of the log it is known which semaphores are signals. Takes the holder from each wait
 * for one, and adds to the meaning the cycles that were really deadlocks. The meaning then has the
 * book, and the caller an empty one.
 */
bool EbSettleHolders(EbHolders *holders);

#endif

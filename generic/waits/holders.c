#include "waits/holders.h"

/* Bounds the search at each wait. No real chain of locks comes near it. */
enum { LONGEST_CYCLE = 1024 };

typedef struct Hold {
    EbSemaphore *semaphore;
    EbHolding *holding;
} Hold;

bool
EbHoldersInit(EbHolders *holders, const EbBase *base, EbWaits *waits)
{
    const size_t count = base->contexts.all.count;
    holders->base = base;
    holders->waits = waits;
    holders->blockedIn = EbAllocate(holders->engine, count, sizeof *holders->blockedIn);
    if (holders->blockedIn) {
        memset(holders->blockedIn, 0xff, count * sizeof *holders->blockedIn);
    }
    return holders->blockedIn != NULL;
}

void
EbHoldersFree(EbHolders *holders)
{
    EbFree(holders->engine, holders->blockedIn);
    EbFree(holders->engine, holders->semaphores.items);
    EbFree(holders->engine, holders->holds.items);
    EbFree(holders->engine, holders->handovers.items);
    EbFree(holders->engine, holders->cycles.items);
    EbObjectMapFree(holders->engine, &holders->semaphoreByKey);
    EbMapFree(holders->engine, &holders->holdByPair);
}

static inline bool
FindHold(EbHolders *holders, uint32_t context, uint64_t object, Hold *hold)
{
    const EbSemaphore fresh = {
        .owner = EB_NONE, .contender = EB_NONE, .firstHandover = EB_NONE, .lastHandover = EB_NONE};
    const uint32_t number = EbNumberObject(holders->engine, &holders->semaphoreByKey,
                                           EbObjectFor(holders->base, context, object));
    hold->semaphore = EB_ITEM(holders->engine, &holders->semaphores, number, fresh);
    if (!hold->semaphore) {
        return false;
    }
    const uint32_t pair =
        EbNumberKey(holders->engine, &holders->holdByPair, (uint64_t)number << 32 | context);
    hold->holding = EB_ITEM(holders->engine, &holders->holds, pair, (EbHolding){0});
    return hold->holding != NULL;
}

/* Of an object that has been booked. */
static EbSemaphore *
SemaphoreOf(const EbHolders *holders, const EbWait *wait)
{
    const EbObjectKey key = EbObjectOfWait(holders->base, wait);
    return &holders->semaphores.items[EbObjectMapGet(&holders->semaphoreByKey, key)];
}

bool
EbBookTake(EbHolders *holders, uint32_t context, uint64_t object)
{
    Hold hold;
    if (!FindHold(holders, context, object, &hold)) {
        return false;
    }
    hold.holding->count++;
    hold.holding->takes++;
    if (hold.semaphore->owner == EB_NONE) {
        hold.semaphore->owner = context;
    } else if (hold.semaphore->owner != context) {
        hold.semaphore->contender = context;
    }
    return true;
}

bool
EbBookGive(EbHolders *holders, uint32_t context, uint64_t object, bool *wasHeld)
{
    Hold hold;
    if (!FindHold(holders, context, object, &hold)) {
        return false;
    }
    *wasHeld = hold.holding->count > 0;
    hold.holding->count -= *wasHeld;
    hold.holding->gives++;
    hold.semaphore->isGiven = true;
    hold.semaphore->releases += *wasHeld;
    hold.semaphore->signals += !*wasHeld;
    if (hold.holding->count == 0) {
        hold.semaphore->owner = hold.semaphore->contender = EB_NONE;
    }
    return true;
}

bool
EbBookOtherCall(EbHolders *holders, uint32_t context, uint64_t object, bool isReceive)
{
    Hold hold;
    if (!FindHold(holders, context, object, &hold)) {
        return false;
    }
    hold.holding->takes += isReceive;
    hold.semaphore->isGiven |= !isReceive;
    return true;
}

/* Follows the owners from a wait, and keeps the cycle if they lead back to it. */
static bool
LookForCycle(EbHolders *holders, uint32_t first)
{
    uint32_t cycle[LONGEST_CYCLE + 1];
    size_t length = 0;
    uint32_t wait = first;
    do {
        cycle[length++] = wait;
        const uint32_t owner = SemaphoreOf(holders, &holders->waits->all.items[wait])->owner;
        const uint32_t next = owner == EB_NONE ? EB_NONE : holders->blockedIn[owner];
        wait = next == wait ? EB_NONE : next;
    } while (wait != first && wait != EB_NONE && length < LONGEST_CYCLE);
    if (wait != first) {
        return true;
    }
    cycle[length++] = EB_NONE;
    if (!EB_RESERVE(holders->engine, &holders->cycles, length)) {
        return false;
    }
    memcpy(holders->cycles.items + holders->cycles.count, cycle, length * sizeof *cycle);
    holders->cycles.count += length;
    return true;
}

bool
EbBookWait(EbHolders *holders, uint32_t wait)
{
    const EbWait *about = &holders->waits->all.items[wait];
    Hold hold;
    if (!FindHold(holders, about->context, about->object, &hold)) {
        return false;
    }
    EbSemaphore *semaphore = hold.semaphore;
    if (semaphore->owner == about->context) {
        semaphore->owner = semaphore->contender;
    }
    semaphore->contender = EB_NONE;
    semaphore->waiters += about->isWhole;
    hold.holding->count -= about->callRow != EB_NONE && hold.holding->count > 0;
    holders->blockedIn[about->context] = wait;
    return LookForCycle(holders, wait);
}

bool
EbBookLending(EbHolders *holders, uint32_t wait)
{
    const EbWait *about = &holders->waits->all.items[wait];
    EbSemaphore *semaphore = SemaphoreOf(holders, about);
    const bool wasKnown = semaphore->owner == about->holder;
    semaphore->owner = about->holder;
    semaphore->isProvenLock = true;
    return wasKnown || LookForCycle(holders, wait);
}

/* No give ends this wait, so only the takes can say who was in its way. */
static void
BlameOwner(const EbHolders *holders, EbWait *wait)
{
    const uint32_t owner = SemaphoreOf(holders, wait)->owner;
    if (wait->holder == EB_NONE && wait->callRow != EB_NONE && owner != EB_NONE &&
        owner != wait->context && EbContextOf(holders->base, owner)->kind == EB_TASK) {
        wait->holder = owner;
        wait->evidence = EB_TOOK;
    }
}

/*
 * A lock may change hands during a wait. If its last holder is urgent, then the first that is not
 * is the one that held the waiter up; or else the first that may not be. Takes the waits as they
 * start.
 */
static void
BlameEarlierHolder(const EbHolders *holders, EbWait *wait)
{
    if (holders->handovers.count == 0) {
        return;
    }
    EbUrgency blamed =
        EbCompareUrgency(holders->waits, wait->holder, wait->context, wait->startRow);
    const EbHandover *handovers = holders->handovers.items;
    uint32_t *first = &SemaphoreOf(holders, wait)->firstHandover;
    while (*first != EB_NONE && handovers[*first].row < wait->startRow) {
        *first = handovers[*first].next;
    }
    for (uint32_t i = *first, steps = 0; blamed != EB_LESS_URGENT && i != EB_NONE &&
                                         handovers[i].row < wait->endRow && steps < LONGEST_CYCLE;
         i = handovers[i].next, steps++) {
        const EbUrgency urgency =
            EbCompareUrgency(holders->waits, handovers[i].giver, wait->context, wait->startRow);
        if (urgency != EB_NO_LESS_URGENT && urgency != blamed) {
            wait->holder = handovers[i].giver;
            blamed = urgency;
        }
    }
}

static bool
BookHandover(EbHolders *holders, EbSemaphore *semaphore, const EbWait *wait)
{
    if (semaphore->waiters == 0 || wait->waker == EB_NONE ||
        EbContextOf(holders->base, wait->waker)->kind != EB_TASK) {
        return true;
    }
    const EbHandover handover = {wait->endRow, wait->waker, EB_NONE};
    const uint32_t number = (uint32_t)holders->handovers.count;
    if (!EB_PUSH(holders->engine, &holders->handovers, handover)) {
        return false;
    }
    *(semaphore->lastHandover == EB_NONE
          ? &semaphore->firstHandover
          : &holders->handovers.items[semaphore->lastHandover].next) = number;
    semaphore->lastHandover = number;
    return true;
}

bool
EbBookWaitEnd(EbHolders *holders, uint32_t wait)
{
    EbWait *about = &holders->waits->all.items[wait];
    holders->blockedIn[about->context] = EB_NONE;
    Hold hold;
    if (!FindHold(holders, about->context, about->object, &hold)) {
        return false;
    }
    hold.semaphore->waiters -= about->isWhole;
    if (about->ending != EB_SERVED) {
        BlameOwner(holders, about);
        return true;
    }
    /* Below the highest level no give would ever undo this. */
    if (about->callRow != EB_NONE || (!about->isWhole && about->evidence == EB_TOOK)) {
        hold.holding->count++;
        hold.semaphore->owner = about->context;
    }
    return BookHandover(holders, hold.semaphore, about);
}

/* One give may be the first, which makes a lock free, or that of a take from before the log. */
static bool
IsSignal(const EbSemaphore *semaphore)
{
    return semaphore->signals > semaphore->releases + 1;
}

/* Workers that share a signal also take it and do not give it, so a take alone proves no lock. */
static bool
MayHaveHolder(const EbHolders *holders, const EbWait *wait)
{
    const EbSemaphore *semaphore = SemaphoreOf(holders, wait);
    return !IsSignal(semaphore) && (wait->ending == EB_SERVED || semaphore->releases > 0 ||
                                    semaphore->isProvenLock || EbIsForMutex(holders->base, wait));
}

/* It was none if it was not all locks, or if a give from outside was the first to undo it. */
static bool
IsDeadlock(const EbHolders *holders, const uint32_t *cycle)
{
    const EbWait *firstToEnd = &holders->waits->all.items[*cycle];
    for (; *cycle != EB_NONE; cycle++) {
        const EbWait *wait = &holders->waits->all.items[*cycle];
        if (IsSignal(SemaphoreOf(holders, wait))) {
            return false;
        }
        firstToEnd = wait->endRow < firstToEnd->endRow ? wait : firstToEnd;
    }
    return firstToEnd->ending != EB_SERVED;
}

static bool
KeepDeadlocks(const EbHolders *holders)
{
    bool isDeadlock = false;
    for (size_t i = 0; i < holders->cycles.count; i++) {
        if (i == 0 || holders->cycles.items[i - 1] == EB_NONE) {
            isDeadlock = IsDeadlock(holders, &holders->cycles.items[i]);
        }
        const uint32_t wait = holders->cycles.items[i];
        if (isDeadlock && !EB_PUSH(holders->engine, &holders->waits->deadlocks, wait)) {
            return false;
        }
        if (isDeadlock && wait != EB_NONE) {
            EbWait *about = &holders->waits->all.items[wait];
            about->isInDeadlock = true;
            SemaphoreOf(holders, about)->isProvenLock |= about->callRow != EB_NONE;
        }
    }
    return true;
}

bool
EbSettleHolders(EbHolders *holders)
{
    EbWaits *waits = holders->waits;
    waits->holders =
        KeepDeadlocks(holders) ? EbAllocate(holders->engine, 1, sizeof *holders) : NULL;
    if (!waits->holders) {
        return false;
    }
    for (size_t i = 0; i < waits->contexts.count; i++) {
        if (holders->blockedIn[i] != EB_NONE) {
            BlameOwner(holders, &waits->all.items[holders->blockedIn[i]]);
        }
    }
    for (size_t i = 0; i < waits->all.count; i++) {
        EbWait *wait = &waits->all.items[i];
        if (wait->holder == EB_NONE || wait->evidence == EB_INHERITED_FROM_WAITER) {
            continue;
        }
        if (MayHaveHolder(holders, wait)) {
            BlameEarlierHolder(holders, wait);
        } else {
            wait->holder = EB_NONE;
            wait->evidence = EB_NO_EVIDENCE;
        }
    }
    *waits->holders = *holders;
    *holders = (EbHolders){.engine = holders->engine};
    return true;
}

EbObjectUse
EbUseOfObject(const EbWaits *waits, uint32_t context, EbObjectKey object)
{
    const EbHolders *holders = waits->holders;
    const uint32_t number = EbObjectMapGet(&holders->semaphoreByKey, object);
    if (number == EB_NONE) {
        return (EbObjectUse){0};
    }
    const EbSemaphore *semaphore = &holders->semaphores.items[number];
    const uint32_t pair = EbMapGet(&holders->holdByPair, (uint64_t)number << 32 | context);
    const EbHolding none = {0};
    const EbHolding holding = pair == EB_NONE ? none : holders->holds.items[pair];
    return (EbObjectUse){.takes = holding.takes,
                         .gives = holding.gives,
                         .isGiven = semaphore->isGiven,
                         .isSignal = IsSignal(semaphore),
                         .isProvenLock = semaphore->isProvenLock,
                         .hasOwner = semaphore->owner != EB_NONE};
}

#include "base/locks.h"

/* Bounds the search at each wait. No real chain of locks comes near it. */
enum { LONGEST_CYCLE = 1024 };

typedef struct Hold {
    EbSemaphore *semaphore;
    EbHolding *holding;
} Hold;

bool
EbLockBookInit(EbLockBook *book, const EbBase *base, EbMeaning *meaning)
{
    const size_t count = base->contexts.all.count;
    book->base = base;
    book->meaning = meaning;
    book->blockedIn = EbAllocate(book->engine, count, sizeof *book->blockedIn);
    if (book->blockedIn) {
        memset(book->blockedIn, 0xff, count * sizeof *book->blockedIn);
    }
    return book->blockedIn != NULL;
}

void
EbLockBookFree(EbLockBook *book)
{
    EbFree(book->engine, book->blockedIn);
    EbFree(book->engine, book->semaphores.items);
    EbFree(book->engine, book->holds.items);
    EbFree(book->engine, book->handovers.items);
    EbFree(book->engine, book->cycles.items);
    EbObjectMapFree(book->engine, &book->semaphoreByKey);
    EbMapFree(book->engine, &book->holdByPair);
}

static inline bool
FindHold(EbLockBook *book, uint32_t context, uint64_t object, Hold *hold)
{
    const EbSemaphore fresh = {
        .owner = EB_NONE, .contender = EB_NONE, .firstHandover = EB_NONE, .lastHandover = EB_NONE};
    const uint32_t number = EbNumberObject(book->engine, &book->semaphoreByKey,
                                           EbObjectFor(book->base, context, object));
    hold->semaphore = EB_ITEM(book->engine, &book->semaphores, number, fresh);
    if (!hold->semaphore) {
        return false;
    }
    const uint32_t pair =
        EbNumberKey(book->engine, &book->holdByPair, (uint64_t)number << 32 | context);
    hold->holding = EB_ITEM(book->engine, &book->holds, pair, (EbHolding){0});
    return hold->holding != NULL;
}

/* Of an object that has been booked. */
static EbSemaphore *
SemaphoreOf(const EbLockBook *book, const EbWait *wait)
{
    const EbObjectKey key = EbObjectOfWait(book->base, wait);
    return &book->semaphores.items[EbObjectMapGet(&book->semaphoreByKey, key)];
}

bool
EbBookTake(EbLockBook *book, uint32_t context, uint64_t object)
{
    Hold hold;
    if (!FindHold(book, context, object, &hold)) {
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
EbBookGive(EbLockBook *book, uint32_t context, uint64_t object, bool *wasHeld)
{
    Hold hold;
    if (!FindHold(book, context, object, &hold)) {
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
EbBookOtherCall(EbLockBook *book, uint32_t context, uint64_t object, bool isReceive)
{
    Hold hold;
    if (!FindHold(book, context, object, &hold)) {
        return false;
    }
    hold.holding->takes += isReceive;
    hold.semaphore->isGiven |= !isReceive;
    return true;
}

/* Follows the owners from a wait, and keeps the cycle if they lead back to it. */
static bool
LookForCycle(EbLockBook *book, uint32_t first)
{
    uint32_t cycle[LONGEST_CYCLE + 1];
    size_t length = 0;
    uint32_t wait = first;
    do {
        cycle[length++] = wait;
        const uint32_t owner = SemaphoreOf(book, &book->meaning->waits.items[wait])->owner;
        const uint32_t next = owner == EB_NONE ? EB_NONE : book->blockedIn[owner];
        wait = next == wait ? EB_NONE : next;
    } while (wait != first && wait != EB_NONE && length < LONGEST_CYCLE);
    if (wait != first) {
        return true;
    }
    cycle[length++] = EB_NONE;
    if (!EB_RESERVE(book->engine, &book->cycles, length)) {
        return false;
    }
    memcpy(book->cycles.items + book->cycles.count, cycle, length * sizeof *cycle);
    book->cycles.count += length;
    return true;
}

bool
EbBookWait(EbLockBook *book, uint32_t wait)
{
    const EbWait *about = &book->meaning->waits.items[wait];
    Hold hold;
    if (!FindHold(book, about->context, about->object, &hold)) {
        return false;
    }
    EbSemaphore *semaphore = hold.semaphore;
    if (semaphore->owner == about->context) {
        semaphore->owner = semaphore->contender;
    }
    semaphore->contender = EB_NONE;
    semaphore->waiters += about->isWhole;
    hold.holding->count -= about->callRow != EB_NONE && hold.holding->count > 0;
    book->blockedIn[about->context] = wait;
    return LookForCycle(book, wait);
}

bool
EbBookLending(EbLockBook *book, uint32_t wait)
{
    const EbWait *about = &book->meaning->waits.items[wait];
    EbSemaphore *semaphore = SemaphoreOf(book, about);
    const bool wasKnown = semaphore->owner == about->holder;
    semaphore->owner = about->holder;
    semaphore->isProvenLock = true;
    return wasKnown || LookForCycle(book, wait);
}

/* No give ends this wait, so only the takes can say who was in its way. */
static void
BlameOwner(const EbLockBook *book, EbWait *wait)
{
    const uint32_t owner = SemaphoreOf(book, wait)->owner;
    if (wait->holder == EB_NONE && wait->callRow != EB_NONE && owner != EB_NONE &&
        owner != wait->context && EbContextOf(book->base, owner)->kind == EB_TASK) {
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
BlameEarlierHolder(const EbLockBook *book, EbWait *wait)
{
    if (book->handovers.count == 0) {
        return;
    }
    EbUrgency blamed = EbCompareUrgency(book->meaning, wait->holder, wait->context, wait->startRow);
    const EbHandover *handovers = book->handovers.items;
    uint32_t *first = &SemaphoreOf(book, wait)->firstHandover;
    while (*first != EB_NONE && handovers[*first].row < wait->startRow) {
        *first = handovers[*first].next;
    }
    for (uint32_t i = *first, steps = 0; blamed != EB_LESS_URGENT && i != EB_NONE &&
                                         handovers[i].row < wait->endRow && steps < LONGEST_CYCLE;
         i = handovers[i].next, steps++) {
        const EbUrgency urgency =
            EbCompareUrgency(book->meaning, handovers[i].giver, wait->context, wait->startRow);
        if (urgency != EB_NO_LESS_URGENT && urgency != blamed) {
            wait->holder = handovers[i].giver;
            blamed = urgency;
        }
    }
}

static bool
BookHandover(EbLockBook *book, EbSemaphore *semaphore, const EbWait *wait)
{
    if (semaphore->waiters == 0 || wait->waker == EB_NONE ||
        EbContextOf(book->base, wait->waker)->kind != EB_TASK) {
        return true;
    }
    const EbHandover handover = {wait->endRow, wait->waker, EB_NONE};
    const uint32_t number = (uint32_t)book->handovers.count;
    if (!EB_PUSH(book->engine, &book->handovers, handover)) {
        return false;
    }
    *(semaphore->lastHandover == EB_NONE ? &semaphore->firstHandover
                                         : &book->handovers.items[semaphore->lastHandover].next) =
        number;
    semaphore->lastHandover = number;
    return true;
}

bool
EbBookWaitEnd(EbLockBook *book, uint32_t wait)
{
    EbWait *about = &book->meaning->waits.items[wait];
    book->blockedIn[about->context] = EB_NONE;
    Hold hold;
    if (!FindHold(book, about->context, about->object, &hold)) {
        return false;
    }
    hold.semaphore->waiters -= about->isWhole;
    if (about->ending != EB_SERVED) {
        BlameOwner(book, about);
        return true;
    }
    /* Below the highest level no give would ever undo this. */
    if (about->callRow != EB_NONE || (!about->isWhole && about->evidence == EB_TOOK)) {
        hold.holding->count++;
        hold.semaphore->owner = about->context;
    }
    return BookHandover(book, hold.semaphore, about);
}

/* One give may be the first, which makes a lock free, or that of a take from before the log. */
static bool
IsSignal(const EbSemaphore *semaphore)
{
    return semaphore->signals > semaphore->releases + 1;
}

/* Workers that share a signal also take it and do not give it, so a take alone proves no lock. */
static bool
MayHaveHolder(const EbLockBook *book, const EbWait *wait)
{
    const EbSemaphore *semaphore = SemaphoreOf(book, wait);
    return !IsSignal(semaphore) && (wait->ending == EB_SERVED || semaphore->releases > 0 ||
                                    semaphore->isProvenLock || EbIsForMutex(book->base, wait));
}

/* It was none if it was not all locks, or if a give from outside was the first to undo it. */
static bool
IsDeadlock(const EbLockBook *book, const uint32_t *cycle)
{
    const EbWait *firstToEnd = &book->meaning->waits.items[*cycle];
    for (; *cycle != EB_NONE; cycle++) {
        const EbWait *wait = &book->meaning->waits.items[*cycle];
        if (IsSignal(SemaphoreOf(book, wait))) {
            return false;
        }
        firstToEnd = wait->endRow < firstToEnd->endRow ? wait : firstToEnd;
    }
    return firstToEnd->ending != EB_SERVED;
}

static bool
KeepDeadlocks(const EbLockBook *book)
{
    bool isDeadlock = false;
    for (size_t i = 0; i < book->cycles.count; i++) {
        if (i == 0 || book->cycles.items[i - 1] == EB_NONE) {
            isDeadlock = IsDeadlock(book, &book->cycles.items[i]);
        }
        const uint32_t wait = book->cycles.items[i];
        if (isDeadlock && !EB_PUSH(book->engine, &book->meaning->deadlocks, wait)) {
            return false;
        }
        if (isDeadlock && wait != EB_NONE) {
            EbWait *about = &book->meaning->waits.items[wait];
            about->isInDeadlock = true;
            SemaphoreOf(book, about)->isProvenLock |= about->callRow != EB_NONE;
        }
    }
    return true;
}

bool
EbCloseLockBook(EbLockBook *book)
{
    EbMeaning *meaning = book->meaning;
    meaning->locks = KeepDeadlocks(book) ? EbAllocate(book->engine, 1, sizeof *book) : NULL;
    if (!meaning->locks) {
        return false;
    }
    for (size_t i = 0; i < meaning->contexts.count; i++) {
        if (book->blockedIn[i] != EB_NONE) {
            BlameOwner(book, &meaning->waits.items[book->blockedIn[i]]);
        }
    }
    for (size_t i = 0; i < meaning->waits.count; i++) {
        EbWait *wait = &meaning->waits.items[i];
        if (wait->holder == EB_NONE || wait->evidence == EB_INHERITED_FROM_WAITER) {
            continue;
        }
        if (MayHaveHolder(book, wait)) {
            BlameEarlierHolder(book, wait);
        } else {
            wait->holder = EB_NONE;
            wait->evidence = EB_NO_EVIDENCE;
        }
    }
    *meaning->locks = *book;
    *book = (EbLockBook){.engine = book->engine};
    return true;
}

EbObjectUse
EbUseOfObject(const EbMeaning *meaning, uint32_t context, EbObjectKey object)
{
    const EbLockBook *book = meaning->locks;
    const uint32_t number = EbObjectMapGet(&book->semaphoreByKey, object);
    if (number == EB_NONE) {
        return (EbObjectUse){0};
    }
    const EbSemaphore *semaphore = &book->semaphores.items[number];
    const uint32_t pair = EbMapGet(&book->holdByPair, (uint64_t)number << 32 | context);
    const EbHolding none = {0};
    const EbHolding holding = pair == EB_NONE ? none : book->holds.items[pair];
    return (EbObjectUse){.takes = holding.takes,
                         .gives = holding.gives,
                         .isGiven = semaphore->isGiven,
                         .isSignal = IsSignal(semaphore),
                         .isProvenLock = semaphore->isProvenLock,
                         .hasOwner = semaphore->owner != EB_NONE};
}

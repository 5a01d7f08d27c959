#include "waits/holders.h"

typedef struct Hold {
    EbSemaphore *semaphore;
    EbHolding *holding;
} Hold;

void
EbHoldersFree(EbHolders *holders)
{
    EbEngine *engine = holders->base->engine;
    for (size_t i = 0; i < holders->semaphores.count; i++) {
        EbFree(engine, holders->semaphores.items[i].handovers.items);
        EbFree(engine, holders->semaphores.items[i].blames.items);
    }
    EbFree(engine, holders->blockedIn.items);
    EbFree(engine, holders->semaphores.items);
    EbFree(engine, holders->holds.items);
    EbFree(engine, holders->cycles.items);
    EbFree(engine, holders->openBlames.items);
    EbObjectMapFree(engine, &holders->semaphoreByKey);
    EbMapFree(engine, &holders->holdByPair);
}

static bool
LookUpHold(EbHolders *holders, uint32_t context, uint64_t object, EbRecentHold *recent)
{
    static const EbSemaphore fresh = {.owner = EB_NONE, .contender = EB_NONE};
    EbEngine *engine = holders->base->engine;
    const uint32_t number = EbNumberObject(
        engine, &holders->semaphoreByKey,
        EbKeyInSpace(holders->waits, context, EbObjectFor(holders->base, context, object)));
    const EbSemaphore *semaphore = EB_ITEM(engine, &holders->semaphores, number, fresh);
    if (!semaphore) {
        return false;
    }
    const uint32_t pair =
        EbNumberKey(engine, &holders->holdByPair, (uint64_t)number << 32 | context);
    const EbHolding *holding = EB_ITEM(engine, &holders->holds, pair, (EbHolding){0});
    *recent = (EbRecentHold){object, holding ? context + 1 : 0, number, pair};
    return holding != NULL;
}

/* Tasks use the same few semaphores again and again, so a small cache spares most look-ups. */
static inline bool
FindHold(EbHolders *holders, uint32_t context, uint64_t object, Hold *hold)
{
    const uint64_t hash = (object ^ (uint64_t)context << 40) * UINT64_C(0x9e3779b97f4a7c15);
    EbRecentHold *recent = &holders->recent[hash >> (64 - EB_RECENT_HOLD_BITS)];
    if (EB_RARELY(recent->object != object || recent->contextPlusOne != context + 1) &&
        !LookUpHold(holders, context, object, recent)) {
        return false;
    }
    *hold = (Hold){&holders->semaphores.items[recent->semaphore],
                   &holders->holds.items[recent->holding]};
    return true;
}

bool
EbTrackTake(EbHolders *holders, uint32_t context, uint64_t object)
{
    Hold hold;
    if (!FindHold(holders, context, object, &hold)) {
        return false;
    }
    hold.holding->count++;
    hold.holding->takes++;
    holders->formerOwner = hold.semaphore->owner;
    holders->formerContender = hold.semaphore->contender;
    if (hold.semaphore->owner == EB_NONE) {
        hold.semaphore->owner = context;
    } else if (hold.semaphore->owner != context) {
        hold.semaphore->contender = context;
    }
    return true;
}

bool
EbUndoTake(EbHolders *holders, uint32_t context, uint64_t object)
{
    Hold hold;
    if (!FindHold(holders, context, object, &hold)) {
        return false;
    }
    hold.holding->count--;
    hold.holding->takes--;
    hold.semaphore->owner = holders->formerOwner;
    hold.semaphore->contender = holders->formerContender;
    return true;
}

bool
EbTrackGive(EbHolders *holders, uint32_t context, uint64_t object, bool *wasHeld)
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
EbTrackOtherCall(EbHolders *holders, uint32_t context, uint64_t object, bool isReceive)
{
    Hold hold;
    if (!FindHold(holders, context, object, &hold)) {
        return false;
    }
    hold.holding->takes += isReceive;
    hold.semaphore->isGiven |= !isReceive;
    return true;
}

bool
EbTrackOwner(EbHolders *holders, uint32_t context, uint64_t object, uint32_t owner)
{
    Hold hold;
    if (!FindHold(holders, context, object, &hold)) {
        return false;
    }
    hold.semaphore->owner = owner;
    return true;
}

/* Follows the owners from a wait, and keeps the cycle if they lead back to that wait. */
static bool
LookForCycle(EbHolders *holders, uint32_t first)
{
    uint32_t cycle[EB_LONGEST_CHAIN + 1];
    size_t length = 0;
    uint32_t wait = first;
    do {
        cycle[length++] = wait;
        const uint32_t owner = EbSemaphoreOf(holders, &holders->waits->all.items[wait])->owner;
        const uint32_t next = owner == EB_NONE ? EB_NONE : holders->blockedIn.items[owner];
        wait = next == wait ? EB_NONE : next;
    } while (wait != first && wait != EB_NONE && length < EB_LONGEST_CHAIN);
    if (wait != first) {
        return true;
    }
    cycle[length++] = EB_NONE;
    if (!EB_RESERVE(holders->base->engine, &holders->cycles, length)) {
        return false;
    }
    memcpy(holders->cycles.items + holders->cycles.count, cycle, length * sizeof *cycle);
    holders->cycles.count += length;
    return true;
}

bool
EbTrackWait(EbHolders *holders, uint32_t wait)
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
    holders->blockedIn.items[about->context] = wait;
    return semaphore->owner == EB_NONE || LookForCycle(holders, wait);
}

bool
EbTrackLending(EbHolders *holders, uint32_t wait)
{
    const EbWait *about = &holders->waits->all.items[wait];
    EbSemaphore *semaphore = EbSemaphoreOf(holders, about);
    const bool wasKnown = semaphore->owner == about->holder;
    semaphore->owner = about->holder;
    semaphore->hasLentPriority = true;
    return wasKnown || LookForCycle(holders, wait);
}

void
EbBlameOwner(const EbHolders *holders, EbWait *wait)
{
    const uint32_t owner = EbSemaphoreOf(holders, wait)->owner;
    if (wait->holder == EB_NONE && wait->callRow != EB_NONE && owner != EB_NONE &&
        owner != wait->context && EbContextOf(holders->base, owner)->kind == EB_TASK) {
        wait->holder = owner;
        wait->evidence = EB_TOOK;
    }
}

static bool
TrackHandover(const EbHolders *holders, EbSemaphore *semaphore, const EbWait *wait)
{
    const EbHandover handover = {wait->endRow, wait->waker};
    return semaphore->waiters == 0 || wait->waker == EB_NONE ||
           EbContextOf(holders->base, wait->waker)->kind != EB_TASK ||
           EB_PUSH(holders->base->engine, &semaphore->handovers, handover);
}

bool
EbTrackWaitEnd(EbHolders *holders, uint32_t wait)
{
    EbWait *about = &holders->waits->all.items[wait];
    holders->blockedIn.items[about->context] = EB_NONE;
    Hold hold;
    if (!FindHold(holders, about->context, about->object, &hold)) {
        return false;
    }
    hold.semaphore->waiters -= about->isWhole;
    if (about->ending != EB_SERVED) {
        EbBlameOwner(holders, about);
    } else if (about->callRow != EB_NONE || (!about->isWhole && about->evidence == EB_TOOK)) {
        /* Only where calls are logged, as elsewhere no give would ever release the hold. */
        hold.holding->count++;
        hold.semaphore->owner = about->context;
    }
    const EbBlame blame = {wait, about->holder, (EbEvidence)about->evidence};
    return (about->ending != EB_SERVED || TrackHandover(holders, hold.semaphore, about)) &&
           (!EbIsHolderInferred(about) ||
            EB_PUSH(holders->base->engine, &hold.semaphore->blames, blame));
}

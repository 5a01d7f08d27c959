/*
 * Works out which futexes are locks, and who owns them. A lock that is free is taken with no call,
 * so the log has only the waits and the wake-ups, which condition variables have too.
 *
 * The kernel knows a lock that has priority inheritance. Any other futex is a lock if each wait for
 * it looks like a wait for a mutex, and a task that was woken has gone on to wake the next waiter.
 */
#include "import/maps/pass.h"
#include "util/pairids.h"

/* The two words on which the waiters of one glibc condition variable take turns are neighbours. */
enum { WORD_BYTES = 4 };

typedef struct Futex {
    bool hasOtherWaits; /* that do not look like a mutex's */
    bool hasSignalWaits;
    bool isPassedOn;
    uint32_t owner; /* the latest waiter to be woken, until it wakes the next; or EB_NONE */
} Futex;

/* A call that the kernel refused as a deadlock, after which the C library waits for ever. */
typedef struct Refusal {
    bool isPending;
    EbPendingCall call;
} Refusal;

typedef struct EbFutexes {
    EbMap byKey;
    EB_ARRAY(Futex) all;
    Refusal *refusals; /* by context */
} Futexes;

bool
EbBeginFutexes(EbMappedPass *pass)
{
    EbEngine *engine = pass->common.base->engine;
    if (!EbInfoOfPass(pass)->hasFutexCalls) {
        return true;
    }
    Futexes *futexes = pass->futexes = EbAllocateZeroed(engine, 1, sizeof *futexes);
    return futexes &&
           (futexes->refusals =
                EbAllocateZeroed(engine, pass->common.contexts.count, sizeof(Refusal))) &&
           EbFindAddressSpaces(pass);
}

void
EbEndFutexes(const EbMappedPass *pass)
{
    EbEngine *engine = pass->common.base->engine;
    if (pass->futexes) {
        EbMapFree(engine, &pass->futexes->byKey);
        EbFree(engine, pass->futexes->all.items);
        EbFree(engine, pass->futexes->refusals);
        EbFree(engine, pass->futexes);
    }
}

static uint64_t
KeyOf(const EbMappedPass *pass, uint32_t context, uint64_t address)
{
    return EbKeyInSpace(pass->common.builder->waits, context, (EbObjectKey){address, 0}).id;
}

/* NULL if no task has waited for it. */
static Futex *
FindFutex(const EbMappedPass *pass, uint32_t context, uint64_t address)
{
    const uint32_t number = EbMapGet(&pass->futexes->byKey, KeyOf(pass, context, address));
    return number == EB_NONE ? NULL : &pass->futexes->all.items[number];
}

static Refusal *
RefusalOf(const EbMappedPass *pass, uint32_t context)
{
    return &pass->futexes->refusals[context - pass->common.contexts.first];
}

static bool
Notify(const EbMappedPass *pass, uint64_t address)
{
    Futex *futex = FindFutex(pass, pass->context, address);
    if (!futex) {
        return true;
    }
    futex->isPassedOn |= futex->owner == pass->context;
    futex->owner = EB_NONE;
    return EbTrackOwner(&pass->common.builder->holders, pass->context, address, EB_NONE);
}

bool
EbFollowFutexRule(const EbMappedPass *pass, const EbRule *rule)
{
    EbPendingCall *pending = EbPendingCallOf(pass, pass->context);
    if (rule->action == EB_DO_NOTIFY) {
        return Notify(pass, pending->object);
    }
    const EbSlot *slots = EbSlotsOf(pass->type, pass->locator);
    if (rule->action == EB_DO_PROCEED) {
        *RefusalOf(pass, pass->context) =
            (Refusal){EbRuleNumber(rule, EB_KEY_DEADLOCK, slots) && pending->purpose == EB_FOR_LOCK,
                      *pending};
        return true;
    }
    pending->isShared = EbRuleNumber(rule, EB_KEY_SHARED, slots);
    if (EbRuleNumber(rule, EB_KEY_LOCK, slots)) {
        pending->purpose = EbRuleIsCertain(rule, slots) ? EB_FOR_LOCK : EB_LIKE_LOCK;
    } else {
        pending->purpose =
            EbRuleNumber(rule, EB_KEY_SIGNAL, slots) ? EB_FOR_SIGNAL : EB_FOR_ANYTHING;
    }
    return true;
}

void
EbRecallRefusedLock(const EbMappedPass *pass, uint32_t task)
{
    Refusal *refusal = RefusalOf(pass, task);
    if (refusal->isPending && EbPendingCallOf(pass, task)->purpose == EB_FOR_SIGNAL) {
        *EbPendingCallOf(pass, task) = refusal->call;
    }
    refusal->isPending = false;
}

bool
EbNoteFutexWait(const EbMappedPass *pass, uint32_t number)
{
    static const Futex fresh = {.owner = EB_NONE};
    EbEngine *engine = pass->common.base->engine;
    EbWait *wait = &pass->common.builder->waits->all.items[number];
    if (wait->operation != EB_TAKE) {
        return true;
    }
    const uint32_t index =
        EbNumberKey(engine, &pass->futexes->byKey, KeyOf(pass, wait->context, wait->object));
    Futex *futex = EB_ITEM(engine, &pass->futexes->all, index, fresh);
    if (!futex) {
        return false;
    }
    const EbFutexPurpose purpose = EbPendingCallOf(pass, wait->context)->purpose;
    wait->isForLock = purpose == EB_FOR_LOCK;
    wait->isForSignal = purpose == EB_FOR_SIGNAL;
    futex->hasOtherWaits |= purpose != EB_LIKE_LOCK && purpose != EB_FOR_LOCK;
    futex->owner = futex->owner == wait->context ? EB_NONE : futex->owner;
    futex->hasSignalWaits |= wait->isForSignal;
    return true;
}

bool
EbNoteFutexWaitEnd(const EbMappedPass *pass, uint32_t number)
{
    const EbWait *wait = &pass->common.builder->waits->all.items[number];
    Futex *futex = wait->ending == EB_SERVED && wait->operation == EB_TAKE
                       ? FindFutex(pass, wait->context, wait->object)
                       : NULL;
    if (!futex || futex->hasOtherWaits) {
        return true;
    }
    futex->owner = wait->context;
    return EbTrackOwner(&pass->common.builder->holders, wait->context, wait->object, wait->context);
}

static void
Classify(const EbMappedPass *pass, EbWait *wait)
{
    const Futex *futex = FindFutex(pass, wait->context, wait->object);
    if (!futex) {
        return;
    }

    /* A waiter that is never woken has no chance to wake the next. */
    wait->isForLock |= !futex->hasOtherWaits && (futex->isPassedOn || wait->endRow == EB_NONE);
    const Futex *twin = wait->isForSignal && wait->object & WORD_BYTES
                            ? FindFutex(pass, wait->context, wait->object - WORD_BYTES)
                            : NULL;
    if (twin && twin->hasSignalWaits) {
        wait->object -= WORD_BYTES;
    }
}

/*
 * A task that an interrupt woke blocks again, and is then woken by a less urgent task that has not
 * slept meanwhile. That is how a periodic task's wait for a mutex looks with no calls in the log.
 */
static void
GuessHolder(const EbMappedPass *pass, EbWait *wait, const EbWait *former)
{
    const EbBase *base = pass->common.base;
    const EbWaits *waits = pass->common.builder->waits;
    if (wait->kind != EB_WAIT_PEND || wait->isMidJob || wait->isForSignal || EbHasObject(wait) ||
        wait->holder != EB_NONE || !EbIsTaskOfPass(pass, wait->waker) || former->isMidJob ||
        former->kind == EB_WAIT_SUSPENSION ||
        (EbIsTaskOfPass(pass, former->waker) && !former->hasTimer && former->holder == EB_NONE) ||
        EbCompareUrgency(waits, wait->waker, wait->context, wait->startRow) != EB_LESS_URGENT) {
        return;
    }
    const EbRowList *rows = &EbContextOf(base, wait->waker)->rows;
    for (size_t place = EbRowListSeek(rows, wait->endRow); place-- > 0;) {
        const EbRow row = EbRowListAt(rows, place);
        if (EbStateAt(base, row) & (EB_WAIT_BITS | EB_STATE_UNKNOWN)) {
            return;
        }
        if (row < wait->startRow) {
            wait->holder = wait->waker;
            return;
        }
    }
}

void
EbFindLocks(const EbMappedPass *pass)
{
    const EbWaits *waits = pass->common.builder->waits;
    const bool guesses =
        !(pass->actions & EB_ACTION(AWAIT)) && EbInfoOfPass(pass)->hasLinuxScheduler;
    for (size_t i = 0; (guesses || pass->futexes) && i < waits->all.count; i++) {
        EbWait *wait = &waits->all.items[i];
        if (!EbIsInRange(pass->common.contexts, wait->context)) {
            continue;
        }
        if (guesses && wait->next != EB_NONE) {
            GuessHolder(pass, &waits->all.items[wait->next], wait);
        } else if (!guesses && wait->operation == EB_TAKE) {
            Classify(pass, wait);
        }
    }
}

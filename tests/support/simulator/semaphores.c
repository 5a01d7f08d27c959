/* Binary and counting semaphores, and mutexes. A give hands over directly to the first waiter. */

#include "log.h"

/* Real kernels log all sorts of things as the owner of an empty binary semaphore. */
enum { EMPTY_BINARY_OWNER = 16 };

static bool
isMutex(const Object *semaphore)
{
    return semaphore->kind == OBJECT_MUTEX || semaphore->kind == OBJECT_INHERITING_MUTEX;
}

static void
logCall(Kernel *kernel, uint32_t id, const Object *semaphore)
{
    uint64_t owner = semaphore->count;
    if (semaphore->kind == OBJECT_BINARY) {
        owner = semaphore->count == 0 ? EMPTY_BINARY_OWNER : 0;
    } else if (semaphore->owner != NULL) {
        owner = semaphore->owner->id;
    }
    logEvent(kernel, id, FIELDS(semaphore->id, owner, 0));
}

static void
setOwner(Object *mutex, Context *owner)
{
    if (mutex->kind == OBJECT_INHERITING_MUTEX) {
        if (mutex->owner != NULL) {
            mutex->owner->inheritingMutexesHeld--;
        }
        if (owner != NULL) {
            owner->inheritingMutexesHeld++;
        }
    }
    mutex->owner = owner;
}

/* The task that this one waits for with no timeout, if any. */
static const Context *
blockerOf(const Context *task)
{
    return task->pendedOn != NULL && task->timerLink.heap == NULL ? task->pendedOn->owner : NULL;
}

static bool
closesCycle(const Kernel *kernel, const Context *task)
{
    /* The bound ends a chain that leads into an older cycle. */
    const Context *blocker = blockerOf(task);
    for (size_t i = 0; i < kernel->contexts.count && blocker != NULL && blocker != task; i++) {
        blocker = blockerOf(blocker);
    }
    return blocker == task;
}

static void
waitFor(Kernel *kernel, Object *semaphore, uint32_t timeout)
{
    const Context *task = kernel->cpu->task;
    logEvent(kernel, EVENT_OBJ_SEMTAKE, FIELDS(semaphore->id));
    schedulerPend(kernel, semaphore, timeout);
    if (semaphore->kind == OBJECT_INHERITING_MUTEX && task->priority < semaphore->owner->priority) {
        schedulerSetPriority(kernel, semaphore->owner, task->priority);
        noteLoan(kernel, task->wait);
    }
    if (closesCycle(kernel, task)) {
        journalAdd(kernel, ENTRY_DEADLOCK, task);
        noteDeadlock(kernel, task->wait);
    }
    schedulerLeaveKernel(kernel);
}

void
semaphoreTake(Kernel *kernel, Object *semaphore, uint32_t timeout)
{
    logCall(kernel, EVENT_SEMTAKE, semaphore);
    if (isMutex(semaphore) && semaphore->owner == NULL) {
        setOwner(semaphore, kernel->cpu->task);
    } else if (semaphore->count > 0) {
        semaphore->count--;
    } else {
        waitFor(kernel, semaphore, timeout);
    }
}

void
semaphoreLogGive(Kernel *kernel, const Object *semaphore)
{
    logCall(kernel, EVENT_SEMGIVE, semaphore);
}

void
semaphoreRelease(Kernel *kernel, Object *semaphore, const Context *caller)
{
    Context *giver = semaphore->owner;
    Context *waiter = heapFirst(&semaphore->waiters);
    const bool isFull = semaphore->kind == OBJECT_BINARY && semaphore->count > 0;
    journalAdd(kernel, isFull ? ENTRY_DROP : ENTRY_POST, caller);
    if (isMutex(semaphore)) {
        setOwner(semaphore, waiter);
    } else if (waiter == NULL) {
        semaphore->count = semaphore->kind == OBJECT_BINARY ? 1 : semaphore->count + 1;
    }
    /* As in 5.x, a lent priority is kept until the last inheriting mutex is given. */
    const bool repays =
        giver != NULL && giver->inheritingMutexesHeld == 0 && giver->priority != giver->ownPriority;
    if (waiter == NULL && !repays) {
        return;
    }
    logEvent(kernel, EVENT_OBJ_SEMGIVE, FIELDS(semaphore->id));
    if (waiter != NULL) {
        schedulerWake(kernel, waiter, EVENT_WINDPENDQGET, ENDED_BY_OBJECT);
    }
    if (repays) {
        schedulerSetPriority(kernel, giver, giver->ownPriority);
    }
    schedulerLeaveKernel(kernel);
}

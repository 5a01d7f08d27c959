/*
 * Ranks the tasks of a preemptive kernel by urgency, where the trace gives no priorities. The ranks
 * stand in for priorities in EbWaits, and are never shown. Ranks also order tasks that never
 * competed, so EbWaits also gets the relations between pairs that the trace really shows.
 */
#include "import/maps/preemptions.h"
#include "import/maps/source.h"
#include "waits/builder.h"

/* Tasks beyond MOST_TASKS get no rank. Logged priorities are scaled to leave room for ranks. */
enum { MOST_TASKS = 1024, SPREAD = 2 * MOST_TASKS };

/* How many rows can lie between a wake-up, or an interrupt's end, and the switch that it causes. */
enum { ROWS_AFTER_WAKE = 32, ROWS_AFTER_INTERRUPT = 4 };

/*
 * The order, most urgent first, of tasks that the trace does not relate. With it, any task that
 * keeps a semaphore's holder from running counts as causing an inversion. A task that preempts a
 * mutex's holder does not, as the holder has inherited the waiter's priority.
 */
typedef enum TieBreak { SEMAPHORE_WAITER, BYSTANDER, MUTEX_WAITER, HOLDER, PLACED } TieBreak;

typedef struct Task {
    uint32_t context;
    int64_t priority; /* as logged, or EB_NO_PRIORITY */
    TieBreak tieBreak;
    uint32_t superiors[EB_RELATIONS]; /* by relation: how many tasks over it have no rank yet */
    int64_t peersRank;                /* of a task with the same priority, or EB_NO_PRIORITY */
} Task;

typedef struct Ranking {
    const EbBase *base;
    EbWaits *waits;
    EbMap numbers; /* of the tasks, by context */
    EB_ARRAY(Task) tasks;
    EbPreemptions preemptions;
    uint8_t *relations; /* a matrix of EbRelation, by task and rival */
} Ranking;

static uint8_t *
RelationOf(const Ranking *ranking, size_t task, size_t rival)
{
    return &ranking->relations[task * ranking->tasks.count + rival];
}

/* The priority that a task keeps longest, loans aside: the best guess until one is logged. */
static int64_t
UsualPriority(const Ranking *ranking, uint32_t context)
{
    const EbContextWaits *waits = &ranking->waits->contexts.items[context];
    const bool isFirstLent = waits->priorities.count > 0 && waits->priorities.items[0].isLent;
    int64_t usual = isFirstLent ? EB_NO_PRIORITY : waits->firstPriority;
    EbRow longest = 0;
    for (size_t i = 0; waits->firstPriority != EB_NO_PRIORITY && i < waits->priorities.count; i++) {
        const EbPriorityChange *change = &waits->priorities.items[i];
        const EbRow end =
            i + 1 < waits->priorities.count ? change[1].row : EbBaseCount(ranking->base);
        const EbRow shown = EbRowListBefore(&EbContextOf(ranking->base, context)->rows, end);
        const bool isLent =
            change->isLent || (shown != EB_NONE && EbStateAt(ranking->base, shown) & EB_INHERITED);
        if (end - change->row > longest && !isLent) {
            longest = end - change->row;
            usual = change->priority;
        }
    }
    return usual;
}

static int64_t
Spread(int64_t priority)
{
    return (priority < INT32_MIN   ? INT32_MIN
            : priority > INT32_MAX ? INT32_MAX
                                   : priority) *
           SPREAD;
}

/* The task that was left ready by the switch at this row, or EB_NONE. */
static uint32_t
DisplacedAt(const EbBase *base, EbRow row)
{
    if (row == 0 || EbTypeAt(base, row - 1)->role.operation != EB_IMPLIED) {
        return EB_NONE;
    }
    const EbEvent before = EbEventAt(base, row - 1);
    const EbMappedSource *source = EbSourceOfType(EbTypeAt(base, row - 1));
    return before.state == 0 && before.locator == EbEventAt(base, row).locator &&
                   EbMapGet(&source->unclearLeaves, before.locator) == EB_NONE
               ? before.context
               : EB_NONE;
}

static bool
FollowsInterrupt(const EbBase *base, EbRow row)
{
    for (EbRow back = 1; back <= ROWS_AFTER_INTERRUPT && back <= row; back++) {
        if (EbContextOf(base, EbContextAt(base, row - back))->kind == EB_INTERRUPT) {
            return true;
        }
    }
    return false;
}

/* Whether the woken task got the CPU at once, before the displaced task made any progress. */
static bool
IsPrompt(const EbBase *base, const EbWait *wait, uint32_t displaced)
{
    if (wait->resumeRow - wait->endRow > ROWS_AFTER_WAKE) {
        return false;
    }
    for (EbRow row = wait->endRow; row < wait->resumeRow; row++) {
        const EbEvent event = EbEventAt(base, row);
        const EbMappedType *type = (const EbMappedType *)base->types.items[event.type];
        if (event.context == displaced && type->type.role.operation != EB_IMPLIED &&
            type->rules.actions & (EB_ACTION(SWITCH) | EB_ACTION(PROCEED))) {
            return false;
        }
    }
    return true;
}

/* Whether the waker made progress, or began to wait, before the task that it woke had run. */
static bool
HasWakerGoneOn(const EbBase *base, const EbWait *wait)
{
    const EbRowList *rows = &EbContextOf(base, wait->waker)->rows;
    EbRow row = EbRowListBefore(rows, wait->resumeRow);
    for (size_t count = 0; row != EB_NONE && row > wait->endRow; count++) {
        const EbMappedType *type = (const EbMappedType *)EbTypeAt(base, row);
        if (count == ROWS_AFTER_WAKE || EbStateAt(base, row) & EB_WAIT_BITS ||
            (type->type.role.operation != EB_IMPLIED &&
             type->rules.actions & (EB_ACTION(SWITCH) | EB_ACTION(PROCEED)))) {
            return true;
        }
        row = EbRowListBefore(rows, row);
    }
    return false;
}

/* The task's number, or EB_NONE if it has none or is not at its usual priority at the row. */
static uint32_t
AtUsualPriority(const Ranking *ranking, uint32_t context, EbRow row)
{
    const uint32_t task = EbMapGet(&ranking->numbers, context);
    return task != EB_NONE && EbPriorityIn(&ranking->waits->contexts.items[context], row) ==
                                  ranking->tasks.items[task].priority
               ? task
               : EB_NONE;
}

static bool
WeighWakeUp(Ranking *ranking, const EbWait *wait)
{
    const EbBase *base = ranking->base;
    const uint32_t task = AtUsualPriority(ranking, wait->context, wait->resumeRow);
    if (task == EB_NONE) {
        return true;
    }
    const uint32_t waker = AtUsualPriority(ranking, wait->waker, wait->endRow);
    if (waker != EB_NONE && HasWakerGoneOn(base, wait)) {
        *RelationOf(ranking, waker, task) = EB_NOT_BELOW;
    }
    if (wait->resumeRow == EB_NONE) {
        return true;
    }
    const uint32_t displaced = DisplacedAt(base, wait->resumeRow);
    const uint32_t rival = AtUsualPriority(ranking, displaced, wait->resumeRow);
    const bool isPrompt = rival != EB_NONE && IsPrompt(base, wait, displaced);
    return rival == EB_NONE ||
           (wait->endRow == wait->resumeRow && !FollowsInterrupt(base, wait->resumeRow)) ||
           EbCountSwitch(base->engine, &ranking->preemptions, rival, task,
                         !isPrompt        ? EB_UNPROMPTED
                         : rival == waker ? EB_IN_CALL
                                          : EB_PROMPT);
}

/* A kernel that logs inheritance would have done so if the mutex's owner were less urgent. */
static void
WeighLackOfLoan(const Ranking *ranking, const EbHolders *holders, const EbWait *wait)
{
    const EbBase *base = ranking->base;
    if (!EbIsForMutex(base, wait) || wait->endRow != EB_NONE || wait->holder != EB_NONE ||
        EbSourceOfType(base->types.items[wait->objectType])->lacksWakeUps) {
        return;
    }
    const uint32_t mutex = EbObjectMapGet(&holders->semaphoreByKey, EbObjectOfWait(base, wait));
    const uint32_t waiter = EbMapGet(&ranking->numbers, wait->context);
    const uint32_t owner =
        mutex == EB_NONE ? EB_NONE
                         : EbMapGet(&ranking->numbers, holders->semaphores.items[mutex].owner);
    if (waiter != EB_NONE && owner != EB_NONE) {
        *RelationOf(ranking, owner, waiter) = EB_NOT_BELOW;
    }
}

/* Inheritance shows that the holder's own priority is below the waiter's. */
static bool
WeighLoan(Ranking *ranking, const EbWait *wait)
{
    if (wait->evidence != EB_INHERITED_FROM_WAITER) {
        return true;
    }
    const uint32_t waiter = AtUsualPriority(ranking, wait->context, wait->startRow);
    const uint32_t holder = EbMapGet(&ranking->numbers, wait->holder);
    return waiter == EB_NONE || holder == EB_NONE ||
           EbCountSwitch(ranking->base->engine, &ranking->preemptions, holder, waiter, EB_IN_CALL);
}

static void
Relate(const Ranking *ranking, uint32_t task, uint32_t rival)
{
    const int64_t priority = ranking->tasks.items[task].priority;
    const int64_t rivals = ranking->tasks.items[rival].priority;
    const bool areLogged = priority != EB_NO_PRIORITY && rivals != EB_NO_PRIORITY;
    uint8_t *relation = RelationOf(ranking, task, rival);
    if (areLogged) {
        *relation = priority < rivals ? EB_ABOVE : EB_UNRELATED;
    } else if (EbPreempts(&ranking->preemptions, task, rival)) {
        *relation = EbOutranks(&ranking->preemptions, task, rival) ? EB_ABOVE : EB_NOT_BELOW;
    } else if (EbPreempts(&ranking->preemptions, rival, task)) {
        *relation = EB_UNRELATED;
    }
    ranking->tasks.items[rival].superiors[*relation]++;
}

static void
NoteInversion(const Ranking *ranking, const EbWait *wait)
{
    const uint32_t waiter = EbMapGet(&ranking->numbers, wait->context);
    const uint32_t holder = EbMapGet(&ranking->numbers, wait->holder);
    if (waiter == EB_NONE || holder == EB_NONE || wait->evidence == EB_NO_EVIDENCE ||
        !EbHasObject(wait) || *RelationOf(ranking, waiter, holder) != EB_ABOVE) {
        return;
    }
    Task *tasks = ranking->tasks.items;
    if (!EbIsForMutex(ranking->base, wait)) {
        tasks[waiter].tieBreak = SEMAPHORE_WAITER;
    } else if (tasks[waiter].tieBreak != SEMAPHORE_WAITER) {
        tasks[waiter].tieBreak = MUTEX_WAITER;
    }
    tasks[holder].tieBreak = tasks[holder].tieBreak == BYSTANDER ? HOLDER : tasks[holder].tieBreak;
}

/* The task with the lowest value gets the next rank. */
static uint32_t
PlaceInLine(const Task *task)
{
    return task->tieBreak == PLACED
               ? EB_NONE
               : (uint32_t)(task->superiors[EB_ABOVE] > 0) << 5 |
                     (uint32_t)(task->superiors[EB_NOT_BELOW] > 0) << 4 | task->tieBreak;
}

static void
Place(const Ranking *ranking, uint32_t number, int64_t rank)
{
    Task *tasks = ranking->tasks.items;
    EbContextWaits *waits = &ranking->waits->contexts.items[tasks[number].context];
    waits->firstPriority = rank;
    for (size_t i = 0; i < waits->priorities.count; i++) {
        waits->priorities.items[i].priority = Spread(waits->priorities.items[i].priority);
    }
    tasks[number].tieBreak = PLACED;
    for (uint32_t i = 0; i < ranking->tasks.count; i++) {
        tasks[i].superiors[*RelationOf(ranking, number, i)] -= i != number;
        if (*RelationOf(ranking, i, number) == EB_NOT_BELOW &&
            tasks[i].peersRank == EB_NO_PRIORITY) {
            tasks[i].peersRank = rank;
        }
    }
}

/* For a task with no logged priority: the next rank that the logged priorities allow. */
static int64_t
FreeRank(const Ranking *ranking, uint32_t number, int64_t latest)
{
    const Task *tasks = ranking->tasks.items;
    int64_t rank = tasks[number].peersRank == EB_NO_PRIORITY ? latest + 1 : tasks[number].peersRank;
    for (uint32_t i = 0; i < ranking->tasks.count; i++) {
        const EbRelation relation = *RelationOf(ranking, number, i);
        if (relation != EB_UNRELATED && tasks[i].priority != EB_NO_PRIORITY) {
            const int64_t bound = Spread(tasks[i].priority) - (relation == EB_ABOVE);
            rank = bound < rank ? bound : rank;
        }
    }
    return rank;
}

static void
PlaceAll(const Ranking *ranking)
{
    const Task *tasks = ranking->tasks.items;
    int64_t latest = Spread(INT32_MAX);
    for (size_t i = 0; i < ranking->tasks.count; i++) {
        const int64_t priority = ranking->tasks.items[i].priority;
        latest =
            priority != EB_NO_PRIORITY && Spread(priority) < latest ? Spread(priority) : latest;
    }
    latest -= SPREAD;
    for (size_t placed = 0; placed < ranking->tasks.count; placed++) {
        uint32_t next = 0;
        for (uint32_t i = 1; i < ranking->tasks.count; i++) {
            next = PlaceInLine(&tasks[i]) < PlaceInLine(&tasks[next]) ? i : next;
        }
        const int64_t priority = ranking->tasks.items[next].priority;
        const int64_t rank =
            priority == EB_NO_PRIORITY ? FreeRank(ranking, next, latest) : Spread(priority);
        latest = rank > latest ? rank : latest;
        Place(ranking, next, rank);
    }
}

/* One round of a transitive closure: a task over `middle` is also over all tasks below it. */
static void
RelateThrough(const Ranking *ranking, uint32_t middle)
{
    const size_t count = ranking->tasks.count;
    const uint8_t *onward = RelationOf(ranking, middle, 0);
    for (size_t task = 0; task < count; task++) {
        uint8_t *own = RelationOf(ranking, task, 0);
        const uint8_t first = own[middle];
        for (size_t i = 0; first != EB_UNRELATED && i < count; i++) {
            const uint8_t indirect = first > onward[i] ? first : onward[i];
            own[i] = onward[i] != EB_UNRELATED && indirect > own[i] ? indirect : own[i];
        }
    }
}

/* Adds the indirect relations too, except where they form a cycle: a link may be a coincidence. */
static bool
PublishRelations(const Ranking *ranking)
{
    const uint32_t count = (uint32_t)ranking->tasks.count;
    const Task *tasks = ranking->tasks.items;
    EbContextWaits *contexts = ranking->waits->contexts.items;
    for (uint32_t i = 0; i < count; i++) {
        EbContextWaits *waits = &contexts[tasks[i].context];
        waits->isRankGuessed = tasks[i].priority == EB_NO_PRIORITY;
        waits->place = i;
        waits->relations = EbAllocate(ranking->base->engine, count, 1);
        if (!waits->relations) {
            return false;
        }
        memcpy(waits->relations, RelationOf(ranking, i, 0), count);
    }
    for (uint32_t i = 0; i < count; i++) {
        RelateThrough(ranking, i);
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            uint8_t *forth = &contexts[tasks[i].context].relations[j];
            uint8_t *back = &contexts[tasks[j].context].relations[i];
            const uint8_t forthIndirect = *RelationOf(ranking, i, j);
            const uint8_t backIndirect = *RelationOf(ranking, j, i);
            if (forthIndirect == EB_UNRELATED || backIndirect == EB_UNRELATED) {
                *forth = forthIndirect;
                *back = backIndirect;
            }
        }
    }
    return true;
}

static bool
Rank(Ranking *ranking, const EbHolders *holders)
{
    const uint32_t count = (uint32_t)ranking->tasks.count;
    const EbWaits *waits = ranking->waits;
    ranking->relations = EbAllocateZeroed(ranking->base->engine, count, count);
    if (!ranking->relations) {
        return false;
    }
    for (size_t i = 0; i < waits->all.count; i++) {
        WeighLackOfLoan(ranking, holders, &waits->all.items[i]);
        if (!WeighWakeUp(ranking, &waits->all.items[i]) ||
            !WeighLoan(ranking, &waits->all.items[i])) {
            return false;
        }
    }
    for (uint32_t pair = 0; pair < count * count; pair++) {
        if (pair / count != pair % count) {
            Relate(ranking, pair / count, pair % count);
        }
    }
    for (size_t i = 0; i < waits->all.count; i++) {
        NoteInversion(ranking, &waits->all.items[i]);
    }
    PlaceAll(ranking);
    return PublishRelations(ranking);
}

bool
EbRankTasks(const EbPass *pass)
{
    EbEngine *engine = pass->base->engine;
    Ranking ranking = {.base = pass->base, .waits = pass->builder->waits};
    bool isGood = true;
    bool isNeeded = false;
    for (uint32_t i = 0; isGood && i < pass->contexts.count && ranking.tasks.count < MOST_TASKS;
         i++) {
        const uint32_t context = pass->contexts.first + i;
        if (EbContextOf(pass->base, context)->kind == EB_TASK) {
            const Task task = {context, UsualPriority(&ranking, context), BYSTANDER,
                               .peersRank = EB_NO_PRIORITY};
            ranking.waits->contexts.items[context].firstPriority = task.priority;
            isNeeded |= task.priority == EB_NO_PRIORITY;
            isGood = EbNumberKey(engine, &ranking.numbers, task.context) != EB_NONE &&
                     EB_PUSH(engine, &ranking.tasks, task);
        }
    }
    isGood = isGood && (!isNeeded || Rank(&ranking, &pass->builder->holders));
    EbMapFree(engine, &ranking.numbers);
    EbFree(engine, ranking.tasks.items);
    EbFree(engine, ranking.relations);
    EbFreePreemptions(engine, &ranking.preemptions);
    return isGood;
}

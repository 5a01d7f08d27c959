#include "waits/builder.h"

typedef struct Reader {
    const EbPassMethods *methods;
    EbPass *pass; /* NULL for a log whose events mean nothing more */
} Reader;

static bool
NoteTask(EbWaitsBuilder *builder, uint32_t context)
{
    const EbBase *base = builder->base;
    const EbContext *about = EbContextOf(base, context);
    return !about->hasId || about->kind == EB_INTERRUPT ||
           EbObjectMapPut(base->engine, &builder->tasks, EbObjectFor(base, context, about->id),
                          context);
}

static bool
Prepare(EbWaitsBuilder *builder, EbRow rowCount)
{
    const EbBase *base = builder->base;
    const size_t count = base->contexts.all.count;
    builder->waitStates = EbAllocate(base->engine, count, sizeof *builder->waitStates);
    if (!builder->waitStates || !EbHoldersInit(&builder->holders, base, builder->waits)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        builder->waitStates[i] = (EbContextWaitState){.state = EB_NONE,
                                                      .open = {EB_NONE, EB_NONE, EB_NONE},
                                                      .lastWait = EB_NONE,
                                                      .unresumed = EB_NONE,
                                                      .entryRow = EB_NONE,
                                                      .callRow = EB_NONE,
                                                      .priority = EbContextOf(base, i)->priority};
        const EbContextWaits context = {.firstWait = EB_NONE,
                                        .firstPriority = EbContextOf(base, i)->priority};
        if (!EB_PUSH(base->engine, &builder->waits->contexts, context) ||
            !NoteTask(builder, (uint32_t)count - 1 - i)) {
            return false;
        }
    }
    /* More than real logs need: pages that stay untouched cost nothing, but moving does. */
    return EB_RESERVE(base->engine, &builder->waits->all, rowCount / 12 + 1);
}

/* Opens the waits that are under way at the first row. */
static bool
ReportEarlierStates(EbWaitsBuilder *builder, EbRow first)
{
    const EbBase *base = builder->base;
    for (uint32_t i = 0; first > 0 && i < base->contexts.all.count; i++) {
        const EbRow last = EbRowListBefore(&EbContextOf(base, i)->rows, first);
        if (last != EB_NONE &&
            !EbReportState(builder, first, i, EbStateAt(base, last), &EB_UNKNOWN_CAUSE)) {
            return false;
        }
    }
    return true;
}

static bool
BeginPass(EbWaitsBuilder *builder, uint32_t number, Reader *reader)
{
    const EbPart part = EbPartAt(builder->base, number);
    reader->methods = part.source ? part.source->methods->waitsPass : NULL;
    if (!reader->methods) {
        return true;
    }
    reader->pass = EbAllocateZeroed(builder->base->engine, 1, reader->methods->size);
    if (!reader->pass) {
        return false;
    }
    *reader->pass = (EbPass){builder, builder->base, part.contexts, part.types};
    return reader->methods->begin(reader->pass);
}

/* Hands each run of one part's rows to its pass. */
static bool
ReadRows(const EbBase *base, const Reader *readers, const EbRows *rows)
{
    for (size_t first = 0, end; first < rows->count; first = end) {
        const uint32_t part = EbPartOfType(base, rows->type[first]);
        end = EbIsMerged(base) ? first + 1 : rows->count;
        while (end < rows->count && EbPartOfType(base, rows->type[end]) == part) {
            end++;
        }
        const Reader *reader = &readers[part];
        if (reader->pass && !reader->methods->read(reader->pass, rows, first, end)) {
            return false;
        }
    }
    return true;
}

static bool
RunPasses(EbWaitsBuilder *builder, EbRow first, EbRow end)
{
    const EbBase *base = builder->base;
    Reader readers[EB_MAX_PARTS] = {0};
    bool isGood = true;
    bool hasPass = false;
    for (uint32_t i = 0; isGood && i < EbPartCount(base); i++) {
        isGood = BeginPass(builder, i, &readers[i]);
        hasPass |= readers[i].pass != NULL;
    }
    EbRows rows;
    for (EbRow row = first;
         isGood && hasPass &&
         EbColumnsRead(&base->columns, row, end, EB_WANT_ALL & ~EB_WANT(TIME), &rows);
         row += (EbRow)rows.count) {
        isGood = ReadRows(base, readers, &rows);
    }
    for (uint32_t i = 0; i < EbPartCount(base); i++) {
        if (readers[i].pass) {
            isGood = isGood &&
                     (!readers[i].methods->finish || readers[i].methods->finish(readers[i].pass));
            readers[i].methods->end(readers[i].pass);
            EbFree(base->engine, readers[i].pass);
        }
    }
    return isGood;
}

bool
EbBuildWaits(EbBase *base, EbRow first, EbRow end, EbWaits *waits)
{
    EbWaitsBuilder builder = {.base = base, .waits = waits, .holders.engine = base->engine};
    const bool isDone = Prepare(&builder, end - first) && ReportEarlierStates(&builder, first) &&
                        RunPasses(&builder, first, end) && EbSettleHolders(&builder.holders);
    EbHoldersFree(&builder.holders);
    EbObjectMapFree(base->engine, &builder.tasks);
    EbFree(base->engine, builder.waitStates);
    return isDone;
}

static void
TakeObject(EbWait *wait, const EbCause *cause)
{
    wait->object = cause->object;
    wait->objectType = cause->objectType;
    wait->operation = (uint8_t)cause->operation;
}

static bool
StartWait(EbWaitsBuilder *builder, EbRow row, uint32_t context, EbWaitKind kind,
          const EbCause *cause)
{
    EbWaits *waits = builder->waits;
    EbContextWaitState *waitState = &builder->waitStates[context];
    const uint32_t number = (uint32_t)waits->all.count;
    if (!EB_RESERVE(builder->base->engine, &waits->all, 1)) {
        return false;
    }
    EbWait *wait = &waits->all.items[waits->all.count++];
    memset(wait, 0xff, sizeof *wait);
    TakeObject(wait, kind == EB_WAIT_PEND && cause->isLogged ? cause : &EB_UNKNOWN_CAUSE);
    if (kind == EB_WAIT_DELAY) {
        wait->object = cause->sleepCall;
    }
    wait->context = context;
    wait->startRow = row;
    wait->kind = (uint8_t)kind;
    wait->ending = EB_ENDED_OTHERWISE;
    wait->evidence = EB_NO_EVIDENCE;
    /* A placeholder stands for a task whose wake-up will be logged under its real name. */
    wait->isWhole = cause->isLogged && EbContextOf(builder->base, context)->kind != EB_UNKNOWN;
    wait->isInDeadlock = false;
    wait->isMidJob = cause->isMidJob;

    *(waitState->lastWait == EB_NONE ? &waits->contexts.items[context].firstWait
                                     : &waits->all.items[waitState->lastWait].next) = number;
    waitState->open[kind] = waitState->lastWait = number;
    if (waitState->unresumed == EB_NONE) {
        waitState->unresumed = number;
    }
    if (EbHasObject(wait) && wait->object == waitState->callObject) {
        wait->callRow = waitState->callRow;
        waitState->callRow = EB_NONE;
    }
    if (wait->operation != EB_TAKE) {
        return true;
    }
    /* Booking a wait undoes its take, and a take that will fail has not been booked. */
    return (!EbHasCallFailed(waits, wait->callRow) ||
            EbBookTake(&builder->holders, context, wait->object)) &&
           EbBookWait(&builder->holders, number);
}

static void
FindHolder(const EbWaitsBuilder *builder, EbWait *wait)
{
    if (wait->operation != EB_TAKE || wait->ending != EB_SERVED || wait->holder != EB_NONE ||
        EbContextOf(builder->base, wait->waker)->kind != EB_TASK) {
        return;
    }
    const EbContextWaitState *giver = &builder->waitStates[wait->waker];
    wait->holder = wait->waker;
    if (giver->gaveWhatItHeld && giver->callObject == wait->object) {
        wait->evidence = EB_TOOK;
    }
}

/*
 * A call's result outweighs the look of its wake-up: Zephyr logs the end of a put before it wakes
 * the reader. A flush, whose cause names the object, lets a take succeed without serving it.
 */
static EbEnding
EndingOf(const EbWaitsBuilder *builder, const EbWait *wait, const EbCause *cause)
{
    const EbCallResult result = EbResultOfCall(builder->waits, wait->callRow);
    if (result == EB_CALL_FAILED && cause->ending == EB_SERVED) {
        return EB_ENDED_OTHERWISE;
    }
    return result == EB_CALL_SUCCEEDED && cause->waker != EB_NONE && cause->objectType == EB_NONE
               ? EB_SERVED
               : cause->ending;
}

static bool
EndWait(EbWaitsBuilder *builder, EbRow row, uint32_t number, const EbCause *cause)
{
    EbWait *wait = &builder->waits->all.items[number];
    wait->endRow = row;
    wait->waker = cause->waker;
    wait->ending = (uint8_t)EndingOf(builder, wait, cause);
    if (!wait->isWhole && wait->kind == EB_WAIT_PEND && cause->ending == EB_SERVED) {
        TakeObject(wait, cause);
    }
    if (wait->waker != EB_NONE) {
        wait->entryRow = builder->waitStates[wait->waker].entryRow;
        FindHolder(builder, wait);
    }
    return EB_PUSH(builder->base->engine, &builder->waits->endedWaits, number) &&
           (wait->operation != EB_TAKE || EbBookWaitEnd(&builder->holders, number));
}

bool
EbReportState(EbWaitsBuilder *builder, EbRow row, uint32_t context, uint32_t state,
              const EbCause *cause)
{
    EbContextWaitState *waitState = &builder->waitStates[context];
    if (waitState->state == EB_NONE && !NoteTask(builder, context)) {
        return false;
    }
    const bool haveWaitsChanged =
        waitState->state == EB_NONE || (waitState->state ^ state) & EB_WAIT_BITS;
    waitState->state = state;
    for (EbWaitKind kind = 0; haveWaitsChanged && kind < EB_WAIT_KINDS; kind++) {
        const uint32_t open = waitState->open[kind];
        if (state & EbWaitBitsOf(kind)) {
            if (open == EB_NONE && !StartWait(builder, row, context, kind, cause)) {
                return false;
            }
        } else if (open != EB_NONE) {
            waitState->open[kind] = EB_NONE;
            if (!EndWait(builder, row, open, cause)) {
                return false;
            }
        }
    }
    if ((state & (EB_RUNNING | EB_WAIT_BITS)) == EB_RUNNING) {
        while (waitState->unresumed != EB_NONE) {
            EbWait *wait = &builder->waits->all.items[waitState->unresumed];
            wait->resumeRow = row;
            waitState->unresumed = wait->next;
        }
    }
    return true;
}

static bool
KeepResult(EbWaitsBuilder *builder, EbRow row, EbCallResult result)
{
    EbWaits *waits = builder->waits;
    while (waits->results.count <= row / 4) {
        if (!EB_PUSH(builder->base->engine, &waits->results, 0)) {
            return false;
        }
    }
    const unsigned shift = row % 4 * 2;
    uint8_t *results = &waits->results.items[row / 4];
    *results = (uint8_t)((*results & ~(3U << shift)) | (unsigned)result << shift);
    return true;
}

bool
EbReportCall(EbWaitsBuilder *builder, EbRow row, uint32_t context, EbOperation operation,
             uint64_t object, EbCallResult result)
{
    EbContextWaitState *waitState = &builder->waitStates[context];
    waitState->callRow = row;
    waitState->callObject = object;
    waitState->gaveWhatItHeld = false;
    if (result != EB_RESULT_UNKNOWN && !KeepResult(builder, row, result)) {
        return false;
    }
    if (result == EB_CALL_FAILED) {
        return true;
    }
    if (operation == EB_GIVE) {
        return EbBookGive(&builder->holders, context, object, &waitState->gaveWhatItHeld);
    }
    return operation == EB_TAKE
               ? EbBookTake(&builder->holders, context, object)
               : EbBookOtherCall(&builder->holders, context, object, operation == EB_RECEIVE);
}

bool
EbReportPriority(EbWaitsBuilder *builder, EbRow row, uint32_t context, int64_t priority)
{
    if (builder->waitStates[context].priority == priority) {
        return true;
    }
    builder->waitStates[context].priority = priority;
    const EbPriorityChange change = {.row = row, .priority = priority};
    return EB_PUSH(builder->base->engine, &builder->waits->contexts.items[context].priorities,
                   change);
}

bool
EbReportLending(EbWaitsBuilder *builder, uint32_t context, uint32_t holder)
{
    const uint32_t number = builder->waitStates[context].open[EB_WAIT_PEND];
    EbWait *wait = number == EB_NONE ? NULL : &builder->waits->all.items[number];
    if (!wait || !wait->isWhole || wait->holder != EB_NONE) {
        return true;
    }
    wait->holder = holder;
    wait->evidence = EB_INHERITED_FROM_WAITER;
    return wait->operation != EB_TAKE || EbBookLending(&builder->holders, number);
}

void
EbReportMutexWait(const EbWaitsBuilder *builder, uint32_t context)
{
    const EbHolders *holders = &builder->holders;
    EbWait *wait = &builder->waits->all.items[builder->waitStates[context].open[EB_WAIT_PEND]];
    const uint32_t mutex =
        EbObjectMapGet(&holders->semaphoreByKey, EbObjectOfWait(builder->base, wait));
    const uint32_t owner = mutex == EB_NONE ? EB_NONE : holders->semaphores.items[mutex].owner;
    if (owner != EB_NONE && owner != context &&
        EbContextOf(builder->base, owner)->kind == EB_TASK) {
        wait->holder = owner;
        wait->evidence = EB_TOOK;
    }
}

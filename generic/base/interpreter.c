#include "base/interpreter.h"

typedef struct Reader {
    const EbPassMethods *methods;
    EbPass *pass; /* NULL for a log whose events mean nothing more */
} Reader;

static bool
NoteTask(EbInterpreter *interpreter, uint32_t context)
{
    const EbBase *base = interpreter->base;
    const EbContext *about = EbContextOf(base, context);
    return !about->hasId || about->kind == EB_INTERRUPT ||
           EbObjectMapPut(base->engine, &interpreter->tasks, EbObjectFor(base, context, about->id),
                          context);
}

static bool
Prepare(EbInterpreter *interpreter, EbRow rowCount)
{
    const EbBase *base = interpreter->base;
    const size_t count = base->contexts.all.count;
    interpreter->courses = EbAllocate(base->engine, count, sizeof *interpreter->courses);
    if (!interpreter->courses || !EbLockBookInit(&interpreter->locks, base, interpreter->meaning)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        interpreter->courses[i] = (EbCourse){.state = EB_NONE,
                                             .open = {EB_NONE, EB_NONE, EB_NONE},
                                             .lastWait = EB_NONE,
                                             .unresumed = EB_NONE,
                                             .entryRow = EB_NONE,
                                             .callRow = EB_NONE,
                                             .priority = EbContextOf(base, i)->priority};
        const EbContextMeaning context = {.firstWait = EB_NONE,
                                          .firstPriority = EbContextOf(base, i)->priority};
        if (!EB_PUSH(base->engine, &interpreter->meaning->contexts, context) ||
            !NoteTask(interpreter, (uint32_t)count - 1 - i)) {
            return false;
        }
    }
    /* More than real logs need: pages that stay untouched cost nothing, but moving does. */
    return EB_RESERVE(base->engine, &interpreter->meaning->waits, rowCount / 12 + 1);
}

/* Opens the waits that are under way at the first row. */
static bool
ReportEarlierStates(EbInterpreter *interpreter, EbRow first)
{
    const EbBase *base = interpreter->base;
    for (uint32_t i = 0; first > 0 && i < base->contexts.all.count; i++) {
        const EbRow last = EbRowListBefore(&EbContextOf(base, i)->rows, first);
        if (last != EB_NONE &&
            !EbReportState(interpreter, first, i, EbStateAt(base, last), &EB_UNKNOWN_CAUSE)) {
            return false;
        }
    }
    return true;
}

static bool
BeginPass(EbInterpreter *interpreter, uint32_t number, Reader *reader)
{
    const EbPart part = EbPartAt(interpreter->base, number);
    reader->methods = part.source ? part.source->methods->interpretation : NULL;
    if (!reader->methods) {
        return true;
    }
    reader->pass = EbAllocateZeroed(interpreter->base->engine, 1, reader->methods->size);
    if (!reader->pass) {
        return false;
    }
    *reader->pass = (EbPass){interpreter, interpreter->base, part.contexts, part.types};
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
RunPasses(EbInterpreter *interpreter, EbRow first, EbRow end)
{
    const EbBase *base = interpreter->base;
    Reader readers[EB_MAX_PARTS] = {0};
    bool isGood = true;
    bool hasPass = false;
    for (uint32_t i = 0; isGood && i < EbPartCount(base); i++) {
        isGood = BeginPass(interpreter, i, &readers[i]);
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
EbInterpret(EbBase *base, EbRow first, EbRow end, EbMeaning *meaning)
{
    EbInterpreter interpreter = {.base = base, .meaning = meaning, .locks.engine = base->engine};
    const bool isDone = Prepare(&interpreter, end - first) &&
                        ReportEarlierStates(&interpreter, first) &&
                        RunPasses(&interpreter, first, end) && EbCloseLockBook(&interpreter.locks);
    EbLockBookFree(&interpreter.locks);
    EbObjectMapFree(base->engine, &interpreter.tasks);
    EbFree(base->engine, interpreter.courses);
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
StartWait(EbInterpreter *interpreter, EbRow row, uint32_t context, EbWaitKind kind,
          const EbCause *cause)
{
    EbMeaning *meaning = interpreter->meaning;
    EbCourse *course = &interpreter->courses[context];
    const uint32_t number = (uint32_t)meaning->waits.count;
    if (!EB_RESERVE(interpreter->base->engine, &meaning->waits, 1)) {
        return false;
    }
    EbWait *wait = &meaning->waits.items[meaning->waits.count++];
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
    wait->isWhole = cause->isLogged && EbContextOf(interpreter->base, context)->kind != EB_UNKNOWN;
    wait->isInDeadlock = false;
    wait->isMidJob = cause->isMidJob;

    *(course->lastWait == EB_NONE ? &meaning->contexts.items[context].firstWait
                                  : &meaning->waits.items[course->lastWait].next) = number;
    course->open[kind] = course->lastWait = number;
    if (course->unresumed == EB_NONE) {
        course->unresumed = number;
    }
    if (EbHasObject(wait) && wait->object == course->callObject) {
        wait->callRow = course->callRow;
        course->callRow = EB_NONE;
    }
    if (wait->operation != EB_TAKE) {
        return true;
    }
    /* Booking a wait undoes its take, and a take that will fail has not been booked. */
    return (!EbHasCallFailed(meaning, wait->callRow) ||
            EbBookTake(&interpreter->locks, context, wait->object)) &&
           EbBookWait(&interpreter->locks, number);
}

static void
FindHolder(const EbInterpreter *interpreter, EbWait *wait)
{
    if (wait->operation != EB_TAKE || wait->ending != EB_SERVED || wait->holder != EB_NONE ||
        EbContextOf(interpreter->base, wait->waker)->kind != EB_TASK) {
        return;
    }
    const EbCourse *giver = &interpreter->courses[wait->waker];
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
EndingOf(const EbInterpreter *interpreter, const EbWait *wait, const EbCause *cause)
{
    const EbCallResult result = EbResultOfCall(interpreter->meaning, wait->callRow);
    if (result == EB_CALL_FAILED && cause->ending == EB_SERVED) {
        return EB_ENDED_OTHERWISE;
    }
    return result == EB_CALL_SUCCEEDED && cause->waker != EB_NONE && cause->objectType == EB_NONE
               ? EB_SERVED
               : cause->ending;
}

static bool
EndWait(EbInterpreter *interpreter, EbRow row, uint32_t number, const EbCause *cause)
{
    EbWait *wait = &interpreter->meaning->waits.items[number];
    wait->endRow = row;
    wait->waker = cause->waker;
    wait->ending = (uint8_t)EndingOf(interpreter, wait, cause);
    if (!wait->isWhole && wait->kind == EB_WAIT_PEND && cause->ending == EB_SERVED) {
        TakeObject(wait, cause);
    }
    if (wait->waker != EB_NONE) {
        wait->entryRow = interpreter->courses[wait->waker].entryRow;
        FindHolder(interpreter, wait);
    }
    return EB_PUSH(interpreter->base->engine, &interpreter->meaning->endedWaits, number) &&
           (wait->operation != EB_TAKE || EbBookWaitEnd(&interpreter->locks, number));
}

bool
EbReportState(EbInterpreter *interpreter, EbRow row, uint32_t context, uint32_t state,
              const EbCause *cause)
{
    EbCourse *course = &interpreter->courses[context];
    if (course->state == EB_NONE && !NoteTask(interpreter, context)) {
        return false;
    }
    const bool haveWaitsChanged =
        course->state == EB_NONE || (course->state ^ state) & EB_WAIT_BITS;
    course->state = state;
    for (EbWaitKind kind = 0; haveWaitsChanged && kind < EB_WAIT_KINDS; kind++) {
        const uint32_t open = course->open[kind];
        if (state & EbWaitBitsOf(kind)) {
            if (open == EB_NONE && !StartWait(interpreter, row, context, kind, cause)) {
                return false;
            }
        } else if (open != EB_NONE) {
            course->open[kind] = EB_NONE;
            if (!EndWait(interpreter, row, open, cause)) {
                return false;
            }
        }
    }
    if ((state & (EB_RUNNING | EB_WAIT_BITS)) == EB_RUNNING) {
        while (course->unresumed != EB_NONE) {
            EbWait *wait = &interpreter->meaning->waits.items[course->unresumed];
            wait->resumeRow = row;
            course->unresumed = wait->next;
        }
    }
    return true;
}

static bool
KeepResult(EbInterpreter *interpreter, EbRow row, EbCallResult result)
{
    EbMeaning *meaning = interpreter->meaning;
    while (meaning->results.count <= row / 4) {
        if (!EB_PUSH(interpreter->base->engine, &meaning->results, 0)) {
            return false;
        }
    }
    const unsigned shift = row % 4 * 2;
    uint8_t *results = &meaning->results.items[row / 4];
    *results = (uint8_t)((*results & ~(3U << shift)) | (unsigned)result << shift);
    return true;
}

bool
EbReportCall(EbInterpreter *interpreter, EbRow row, uint32_t context, EbOperation operation,
             uint64_t object, EbCallResult result)
{
    EbCourse *course = &interpreter->courses[context];
    course->callRow = row;
    course->callObject = object;
    course->gaveWhatItHeld = false;
    if (result != EB_RESULT_UNKNOWN && !KeepResult(interpreter, row, result)) {
        return false;
    }
    if (result == EB_CALL_FAILED) {
        return true;
    }
    if (operation == EB_GIVE) {
        return EbBookGive(&interpreter->locks, context, object, &course->gaveWhatItHeld);
    }
    return operation == EB_TAKE
               ? EbBookTake(&interpreter->locks, context, object)
               : EbBookOtherCall(&interpreter->locks, context, object, operation == EB_RECEIVE);
}

bool
EbReportPriority(EbInterpreter *interpreter, EbRow row, uint32_t context, int64_t priority)
{
    if (interpreter->courses[context].priority == priority) {
        return true;
    }
    interpreter->courses[context].priority = priority;
    const EbPriorityChange change = {.row = row, .priority = priority};
    return EB_PUSH(interpreter->base->engine,
                   &interpreter->meaning->contexts.items[context].priorities, change);
}

bool
EbReportLending(EbInterpreter *interpreter, uint32_t context, uint32_t holder)
{
    const uint32_t number = interpreter->courses[context].open[EB_WAIT_PEND];
    EbWait *wait = number == EB_NONE ? NULL : &interpreter->meaning->waits.items[number];
    if (!wait || !wait->isWhole || wait->holder != EB_NONE) {
        return true;
    }
    wait->holder = holder;
    wait->evidence = EB_INHERITED_FROM_WAITER;
    return wait->operation != EB_TAKE || EbBookLending(&interpreter->locks, number);
}

void
EbReportMutexWait(const EbInterpreter *interpreter, uint32_t context)
{
    const EbLockBook *book = &interpreter->locks;
    EbWait *wait =
        &interpreter->meaning->waits.items[interpreter->courses[context].open[EB_WAIT_PEND]];
    const uint32_t mutex =
        EbObjectMapGet(&book->semaphoreByKey, EbObjectOfWait(interpreter->base, wait));
    const uint32_t owner = mutex == EB_NONE ? EB_NONE : book->semaphores.items[mutex].owner;
    if (owner != EB_NONE && owner != context &&
        EbContextOf(interpreter->base, owner)->kind == EB_TASK) {
        wait->holder = owner;
        wait->evidence = EB_TOOK;
    }
}

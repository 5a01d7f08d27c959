#include "formats/wvr/polls.h"

#include "formats/wvr/ids.h"

/* In every version, a give or a take has the semaphore, its owner and a count of recursion. */
enum { OWNER_PARAMETER = 1, PARAMETER_COUNT = 3 };

/* A counting semaphore has its count in the owner's place, and no task's id is as low as this. */
enum { HIGHEST_LIKELY_COUNT = 0xfff };

/*
 * Whether a task's next event after a take shows that the task went straight on to something else.
 * If the task is preempted first, the owner may give the semaphore between the record and the take.
 */
static bool
GoesStraightOn(const EbBase *base, EbRow next)
{
    const uint64_t id = EbTypeAt(base, next)->id;
    return id >= WVR_FIRST_CALL || id == WVR_DELAY;
}

bool
EbWvrResumePolls(EbWvrPolls *polls, const EbPass *pass)
{
    const EbBase *base = pass->base;
    const bool hasOneCpu = pass->contexts.count == 0 ||
                           EbPartInfo(base, EbPartOfContext(base, pass->contexts.first))->cpus <= 1;
    pass->builder->isOutdated |= polls->hasOneCpu && !hasOneCpu;
    polls->hasOneCpu = hasOneCpu;

    size_t kept = 0;
    for (size_t i = 0; i < polls->undecided.count; i++) {
        const EbRow row = polls->undecided.items[i];
        const EbRow next = EbNextOwnRow(base, row);
        if (next == EB_NONE) {
            polls->undecided.items[kept++] = row;
        } else if (GoesStraightOn(base, next) &&
                   !EbReportFailedTake(pass->builder, row, EbContextAt(base, row))) {
            return false;
        }
    }
    polls->undecided.count = kept;
    return true;
}

/* Some versions log an address on a stack instead of the owner, so the owner must be a task. */
static bool
CheckGive(EbWvrPolls *polls, EbWaitsBuilder *builder, const EbWvrCall *call, uint64_t object,
          uint64_t owner)
{
    uint32_t task;
    return EbMapGet(&polls->signals, object) != EB_NONE ||
           (EbLookUpTask(builder, call->context, owner, &task) &&
            (task == EB_NONE || EbMapPut(builder->base->engine, &polls->signals, object, 0)));
}

bool
EbWvrCheckCall(EbWvrPolls *polls, EbWaitsBuilder *builder, const EbWvrCall *call, uint64_t object,
               EbCallResult *result)
{
    const EbBase *base = builder->base;
    const EbType *type = call->type;

    /* On another CPU, the owner may give the semaphore at any time. */
    if (!polls->hasOneCpu || (type->id != WVR_SEM_GIVE && type->id != WVR_SEM_TAKE) ||
        type->parameterCount != PARAMETER_COUNT) {
        return true;
    }
    const uint64_t owner = EbRoleValue(type, call->locator, OWNER_PARAMETER, 0);
    if (owner <= HIGHEST_LIKELY_COUNT) {
        return true;
    }
    const EbContext *caller = EbContextOf(base, call->context);
    const bool isOwner = caller->kind == EB_TASK && caller->id == owner;
    if (type->id == WVR_SEM_GIVE) {
        return isOwner || caller->kind == EB_UNKNOWN ||
               CheckGive(polls, builder, call, object, owner);
    }
    /* A mutex's owner can take the mutex again. */
    if (caller->kind != EB_TASK || (isOwner && EbMapGet(&polls->signals, object) == EB_NONE)) {
        return true;
    }
    const EbRow next = EbNextOwnRow(base, call->row);
    if (next != EB_NONE && !GoesStraightOn(base, next)) {
        return true;
    }
    uint32_t task;
    if (!EbLookUpTask(builder, call->context, owner, &task)) {
        return false;
    }
    if (task != EB_NONE && next != EB_NONE) {
        *result = EB_CALL_FAILED;
    }
    return task == EB_NONE || next != EB_NONE ||
           EB_PUSH(base->engine, &polls->undecided, call->row);
}

void
EbWvrPollsFree(EbEngine *engine, EbWvrPolls *polls)
{
    EbMapFree(engine, &polls->signals);
    EbFree(engine, polls->undecided.items);
}

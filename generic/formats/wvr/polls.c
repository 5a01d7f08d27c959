#include "formats/wvr/polls.h"

#include "formats/wvr/ids.h"

/* In every version, a give or a take has the semaphore, its owner and a count of recursion. */
enum { OWNER_PARAMETER = 1, PARAMETER_COUNT = 3 };

/* A counting semaphore has its count in the owner's place, and no task's id is as low as this. */
enum { HIGHEST_LIKELY_COUNT = 0xfff };

/*
 * Whether the task goes straight on to something else. If it is preempted first, or another CPU
 * runs, the owner may give the semaphore between the record and the take.
 */
static bool
GoesStraightOn(const EbBase *base, const EbWvrCall *call)
{
    if (EbPartInfo(base, EbPartOfContext(base, call->context))->cpus > 1) {
        return false;
    }
    const EbRow next = EbNextOwnRow(base, call->row);
    if (next == EB_NONE) {
        return false;
    }
    const uint64_t id = EbTypeAt(base, next)->id;
    return id >= WVR_FIRST_CALL || id == WVR_DELAY;
}

bool
EbWvrCheckCall(EbWvrPolls *polls, const EbWaitsBuilder *builder, const EbWvrCall *call,
               uint64_t object, EbCallResult *result)
{
    const EbBase *base = builder->base;
    const EbType *type = call->type;
    if ((type->id != WVR_SEM_GIVE && type->id != WVR_SEM_TAKE) ||
        type->parameterCount != PARAMETER_COUNT) {
        return true;
    }
    const uint64_t owner = EbRoleValue(type, call->locator, OWNER_PARAMETER, 0);
    if (owner <= HIGHEST_LIKELY_COUNT) {
        return true;
    }
    const EbContext *caller = EbContextOf(base, call->context);
    const bool isOwner = caller->kind == EB_TASK && caller->id == owner;
    /* Some versions log an address on a stack instead of the owner. */
    if (type->id == WVR_SEM_GIVE) {
        return isOwner || caller->kind == EB_UNKNOWN ||
               EbMapGet(&polls->signals, object) != EB_NONE ||
               EbFindTask(builder, call->context, owner) == EB_NONE ||
               EbMapPut(base->engine, &polls->signals, object, 0);
    }
    /* A mutex's owner can take it again. */
    if (caller->kind == EB_TASK && GoesStraightOn(base, call) &&
        (isOwner ? EbMapGet(&polls->signals, object) != EB_NONE
                 : EbFindTask(builder, call->context, owner) != EB_NONE)) {
        *result = EB_CALL_FAILED;
    }
    return true;
}

/*
 * Whether a log has the calls that an analysis counts. No rows from a log that cannot show them
 * would look like good news.
 */
#include "analysis/analysis.h"

/* Each name follows "the calls" in a message. */
const EbCallKind ebLockCalls = {1U << EB_TAKE, "that take a semaphore or a mutex", "take and give"};
const EbCallKind ebQueueCalls = {1U << EB_SEND | 1U << EB_RECEIVE, "on message queues",
                                 "send and receive"};
const EbCallKind ebMemoryCalls = {1U << EB_ALLOCATE | 1U << EB_FREE | 1U << EB_RESIZE,
                                  "that allocate memory", "allocate and free"};

/* A base has only the types that occur. */
bool
EbPartHasCalls(const EbBase *base, uint32_t part, const EbCallKind *kind)
{
    const EbRange types = EbPartAt(base, part).types;
    for (uint32_t i = 0; i < types.count; i++) {
        if (kind->operations >> base->types.items[types.first + i]->role.operation & 1) {
            return true;
        }
    }
    return false;
}

bool
EbPartCanShowCalls(const EbBase *base, uint32_t part, const EbCallKind *kind)
{
    const EbSource *source = EbPartAt(base, part).source;
    return EbPartHasCalls(base, part, kind) || (source && source->methods->levelCoversAllCalls &&
                                                EbPartInfo(base, part)->level == EB_LEVEL_OBJECTS);
}

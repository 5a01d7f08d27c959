#include "base/callindex.h"

static bool
IndexContext(EbCallIndex *index, EbCallWalk *walk, uint32_t context)
{
    EbEngine *engine = index->arena.engine;
    if (!EB_PUSH(engine, &index->contexts, (EbContextCalls){0})) {
        return false;
    }
    EbContextCalls *calls = &index->contexts.items[context];
    EbCallWalkBegin(walk, context);
    for (EbCallStep step; (step = EbCallWalkStep(walk)) != EB_WALK_ENDED;) {
        const EbRow entry = EbTopFrame(walk)->row;
        const size_t level = walk->stack.count - 1;
        if (step == EB_WALK_LEFT) {
            index->exits[entry] = walk->exitRow;
            calls->end = walk->latest.time;
        } else if ((level == calls->levels.count &&
                    !EB_PUSH(engine, &calls->levels, (EbRowList){0})) ||
                   !EbRowListAppend(&calls->levels.items[level], &index->arena, entry)) {
            return false;
        }
    }
    return !walk->hasFailed;
}

const EbCallIndex *
EbIndexCalls(EbBase *base)
{
    if (base->calls && base->calls->rowCount == EbBaseCount(base) &&
        base->calls->contexts.count == base->contexts.all.count) {
        return base->calls;
    }
    EbCallIndexFree(base);
    EbCallIndex *index = base->calls = EbAllocateZeroed(base->engine, 1, sizeof *index);
    if (!index) {
        return NULL;
    }
    index->arena.engine = base->engine;
    index->rowCount = EbBaseCount(base);
    index->exits = EbAllocate(base->engine, index->rowCount, sizeof *index->exits);
    EbCallWalk *walk = index->exits ? EbCallWalkCreate(base) : NULL;
    bool isGood = walk != NULL;
    for (uint32_t i = 0; isGood && i < base->contexts.all.count; i++) {
        isGood = IndexContext(index, walk, i);
    }
    EbCallWalkDestroy(walk);
    if (!isGood) {
        EbCallIndexFree(base);
    }
    return base->calls;
}

void
EbCallIndexFree(EbBase *base)
{
    EbCallIndex *index = base->calls;
    if (!index) {
        return;
    }
    for (size_t i = 0; i < index->contexts.count; i++) {
        EbContextCalls *calls = &index->contexts.items[i];
        for (size_t level = 0; level < calls->levels.count; level++) {
            EbRowListFree(&calls->levels.items[level], base->engine);
        }
        EbFree(base->engine, calls->levels.items);
    }
    EbFree(base->engine, index->contexts.items);
    EbFree(base->engine, index->exits);
    EbArenaFree(&index->arena);
    EbFree(base->engine, index);
    base->calls = NULL;
}

#include "index/callindex.h"

#include "store/derived.h"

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

static void
Clear(EbBase *base, void *table)
{
    EbCallIndex *index = table;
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
    *index = (EbCallIndex){.arena.engine = base->engine};
}

static bool
CatchUp(EbBase *base, void *table)
{
    EbCallIndex *index = table;
    if (index->exits && index->rowCount == EbBaseCount(base) &&
        index->contexts.count == base->contexts.all.count) {
        return true;
    }
    Clear(base, index);
    index->rowCount = EbBaseCount(base);
    index->exits = EbAllocate(base->engine, index->rowCount, sizeof *index->exits);
    EbCallWalk *walk = index->exits ? EbCallWalkCreate(base) : NULL;
    bool isGood = walk != NULL;
    for (uint32_t i = 0; isGood && i < base->contexts.all.count; i++) {
        isGood = IndexContext(index, walk, i);
    }
    EbCallWalkDestroy(walk);
    if (!isGood) {
        Clear(base, index);
    }
    return isGood;
}

static const EbDerivedKind callIndex = {sizeof(EbCallIndex), CatchUp, Clear, NULL};

const EbCallIndex *
EbIndexCalls(EbBase *base)
{
    return EbDerived(base, &callIndex);
}

const EbCallIndex *
EbCallIndexSoFar(const EbBase *base)
{
    return EbDerivedSoFar(base, &callIndex);
}

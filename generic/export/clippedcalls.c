#include "export/clippedcalls.h"

typedef struct Clipper {
    EbCallWalk *walk;
    const EbFilter *filter;
    uint64_t allowance;
    size_t begun; /* how many frames, from the outermost */
    EbVisitCallEdge *visit;
    void *clientData;
} Clipper;

static bool
BeginFrames(Clipper *clipper, size_t depth)
{
    for (; clipper->begun < depth && clipper->allowance > 0; clipper->allowance--) {
        EbFrame *frame = &clipper->walk->stack.items[clipper->begun++];
        const bool isClipped = frame->entry.time < clipper->filter->from;
        const EbCallEdge edge = {.walk = clipper->walk,
                                 .frame = frame,
                                 .isBegin = true,
                                 .time = isClipped ? clipper->filter->from : frame->entry.time,
                                 .isClipped = isClipped};
        if (!clipper->visit(clipper->clientData, &edge)) {
            return false;
        }
    }
    return true;
}

/* Ends frames until `depth` are left. An exit belongs to the outermost frame that it ends. */
static bool
EndFrames(Clipper *clipper, size_t depth)
{
    const EbCallWalk *walk = clipper->walk;
    const bool isClipped = walk->latest.time > clipper->filter->to;
    const bool hasExit = !isClipped && walk->exitRow != EB_NONE && depth == walk->depthAfter;
    while (clipper->begun > depth) {
        const EbCallEdge edge = {.walk = walk,
                                 .frame = &walk->stack.items[--clipper->begun],
                                 .time = isClipped ? clipper->filter->to : walk->latest.time,
                                 .isClipped = isClipped,
                                 .exit = hasExit ? &walk->latest : NULL};
        if (!clipper->visit(clipper->clientData, &edge)) {
            return false;
        }
    }
    return true;
}

bool
EbVisitClippedCalls(EbCallWalk *walk, const EbFilter *filter, uint32_t context, uint64_t *allowance,
                    EbVisitCallEdge *visit, void *clientData)
{
    Clipper clipper = {walk, filter, *allowance, 0, visit, clientData};
    bool isGood = true;
    bool isOver = filter->from > filter->to;
    EbCallWalkBegin(walk, context);
    for (EbCallStep step; isGood && !isOver && (step = EbCallWalkStep(walk)) != EB_WALK_ENDED;) {
        const size_t depth = walk->stack.count;
        if (walk->latest.time > filter->to) {
            isGood =
                BeginFrames(&clipper, depth - (step == EB_WALK_ENTERED)) && EndFrames(&clipper, 0);
            isOver = true;
        } else if (walk->latest.time >= filter->from) {
            isGood = BeginFrames(&clipper, depth) &&
                     (step == EB_WALK_ENTERED || EndFrames(&clipper, depth - 1));
            isOver = clipper.allowance == 0 && clipper.begun == 0;
        }
    }
    *allowance = clipper.allowance;
    return isGood && !walk->hasFailed;
}

#include "analysis/opencalls.h"

#include "analysis/analysis.h"

static const char stillOpen[] = "a call is still open at the end of the log";

static EbTime
Greater(EbTime a, EbTime b)
{
    return a > b ? a : b;
}

static EbTimeBounds
Sum(EbTimeBounds a, EbTimeBounds b)
{
    return (EbTimeBounds){EbSaturatedSum(a.atLeast, b.atLeast), EbSaturatedSum(a.atMost, b.atMost)};
}

static EbTime
LastTimeOf(const EbBase *base, uint32_t context)
{
    const EbRow last = EbRowListBefore(&EbContextOf(base, context)->rows, EbBaseCount(base));
    return last == EB_NONE ? 0 : EbTimeAt(base, last);
}

static uint64_t
ProcessOf(const EbBase *base, uint32_t context)
{
    return EbContextOf(base, context)->process * EB_MAX_PARTS + EbPartOfContext(base, context);
}

bool
EbFindLastThreads(const EbBase *base, EbMap *lastThreads)
{
    for (uint32_t i = 0; i < base->contexts.all.count; i++) {
        const uint32_t former = EbMapGet(lastThreads, ProcessOf(base, i));
        if ((former == EB_NONE || LastTimeOf(base, i) > LastTimeOf(base, former)) &&
            !EbMapPut(base->engine, lastThreads, ProcessOf(base, i), i)) {
            return false;
        }
    }
    return true;
}

/* A recording does not show a process's end, which may be any time after its last event. */
EbOpenCall
EbMeasureOpenCall(const EbMap *lastThreads, const EbCallWalk *walk, const EbFrame *frame)
{
    const EbBase *base = walk->base;
    const uint32_t context = frame->entry.context;
    const EbTime start = frame->entry.time;
    const EbTime latest = walk->latest.time;
    const EbTime end =
        EbKnownEnd(base, context, start,
                   walk->exitRow == EB_NONE ? Greater(EbLifeEnd(base, context), latest) : latest);
    const EbTime lastSign = LastTimeOf(base, EbMapGet(lastThreads, ProcessOf(base, context)));
    const EbTime sureEnd = lastSign < end ? lastSign : end;
    return (EbOpenCall){start,
                        {sureEnd - start, end - start},
                        {Greater(sureEnd - latest, 0), Greater(end - latest, 0)}};
}

void
EbAddOpenCall(EbOpenCalls *open, const EbOpenCall *call, bool isOutermost, bool isInnermost)
{
    open->count++;
    open->all = Sum(open->all, call->overhang);
    open->total = isOutermost ? Sum(open->total, call->overhang) : open->total;
    open->self = isInnermost ? Sum(open->self, call->overhang) : open->self;
    open->longestAt =
        call->duration.atLeast >= open->longest.atLeast ? call->start : open->longestAt;
    open->longest = (EbTimeBounds){Greater(open->longest.atLeast, call->duration.atLeast),
                                   Greater(open->longest.atMost, call->duration.atMost)};
}

void
EbBoundOpenCall(EbTable *table, const EbOpenCall *call)
{
    EbBoundCell(table, "duration", EbTimeValue(call->duration.atLeast),
                EbTimeValue(call->duration.atMost), call->start, stillOpen);
}

/* The figure, if the table has it, rises to `least` and then grows by `more`. */
static void
BoundFigure(EbTable *table, const char *column, EbTimeBounds least, EbTimeBounds more, EbTime at)
{
    const size_t index = EbFindColumn(table, column);
    if (index == table->columns.count || table->hasFailed) {
        return;
    }
    const EbValue *cell = &table->cells.items[table->cells.count - table->columns.count + index];
    const EbTime value = cell->kind == EB_VALUE_EMPTY ? 0 : cell->integer;
    const EbTimeBounds bounds =
        Sum((EbTimeBounds){Greater(value, least.atLeast), Greater(value, least.atMost)}, more);
    if (bounds.atMost > value) {
        EbBoundCell(table, column, EbTimeValue(bounds.atLeast), EbTimeValue(bounds.atMost), at,
                    stillOpen);
    }
}

void
EbBoundOpenCalls(EbTable *table, const EbOpenCalls *open, uint64_t calls)
{
    const EbTimeBounds none = {0};
    const EbTime count = Greater((EbTime)calls, 1);
    BoundFigure(table, "total", none, open->total, open->longestAt);
    BoundFigure(table, "self", none, open->self, open->longestAt);
    BoundFigure(table, "mean", none,
                (EbTimeBounds){open->all.atLeast / count, open->all.atMost / count},
                open->longestAt);
    BoundFigure(table, "max", open->longest, none, open->longestAt);

    /* Of fewer than 100 calls, the 99th percentile is the longest. */
    if (open->count * 100 > calls) {
        const EbTimeBounds p99 = {calls < 100 ? open->longest.atLeast : 0, open->longest.atMost};
        BoundFigure(table, "p99", p99, none, open->longestAt);
    }
}

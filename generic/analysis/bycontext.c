#include "analysis/bycontext.h"

#include "util/worker.h"

/* The threads meet after each stretch, which takes a millisecond or two. */
enum { STRETCH_ROWS = 256 * EB_BLOCK_ROWS };

/* One thread's contexts. They are consecutive, so that the threads seldom share a cache line. */
typedef struct Share {
    const EbContextSweep *sweep;
    uint32_t firstContext;
    uint32_t contextCount;
    EbRow first;
    EbRow end;
    bool isGood;
    EbError error; /* of the second thread */
} Share;

static bool
SweepStretch(const Share *share)
{
    const EbContextSweep *sweep = share->sweep;
    EbRows rows;
    uint16_t picked[EB_BLOCK_ROWS];
    for (EbRow row = share->first; EbColumnsRead(&sweep->base->columns, row, share->end,
                                                 sweep->columns | EB_WANT(CONTEXT), &rows);
         row += (EbRow)rows.count) {
        size_t count = 0;
        for (size_t i = 0; i < rows.count; i++) {
            const uint32_t context = rows.context[i];
            picked[count] = (uint16_t)i;
            count += (size_t)sweep->isWanted[context] &
                     (size_t)(context - share->firstContext < share->contextCount);
        }
        if (!sweep->visit(sweep->clientData, &rows, picked, count)) {
            return false;
        }
    }
    return true;
}

static void
SweepOnWorker(void *argument)
{
    Share *share = argument;
    EbDivertErrors(&share->error);
    share->isGood = SweepStretch(share);
}

static uint64_t
CountWantedEvents(const EbContextSweep *sweep, uint32_t context)
{
    return sweep->isWanted[context] ? EbRowListCount(&EbContextOf(sweep->base, context)->rows) : 0;
}

/* The first context of the second thread, or 0 if there are too few to share. */
static uint32_t
FindMiddle(const EbContextSweep *sweep)
{
    const uint32_t count = (uint32_t)sweep->base->contexts.all.count;
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += CountWantedEvents(sweep, i);
    }
    uint32_t middle = 0;
    uint64_t before = 0;
    while (middle < count && 2 * before + CountWantedEvents(sweep, middle) < total) {
        before += CountWantedEvents(sweep, middle++);
    }
    return before > 0 && before < total ? middle : 0;
}

bool
EbSweepByContext(const EbContextSweep *sweep, EbRow first, EbRow end)
{
    EbEngine *engine = sweep->base->engine;
    const uint32_t middle = sweep->isThreadSafe ? FindMiddle(sweep) : 0;
    EbWorker worker = {0};
    const bool isShared = middle > 0 && EbWorkerStart(&worker, engine, end - first);
    Share ours = {sweep, .contextCount = isShared ? middle : UINT32_MAX};
    Share theirs = {sweep, middle, UINT32_MAX - middle, .isGood = true};
    bool isGood = true;
    for (EbRow row = first; isGood && row < end; row = ours.end) {
        /* A script may do anything at a poll, and so the second thread must be idle then. */
        if (!EbPoll(engine, row - first, end - first)) {
            isGood = false;
            break;
        }
        ours.first = theirs.first = row;
        ours.end = theirs.end = end - row > STRETCH_ROWS ? row + STRETCH_ROWS : end;
        if (isShared) {
            EbWorkerRun(&worker, SweepOnWorker, &theirs);
        }
        isGood = SweepStretch(&ours);
        EbWorkerWait(&worker);
        if (isGood && !theirs.isGood) {
            engine->error = theirs.error;
            isGood = false;
        }
    }
    EbWorkerStop(&worker);
    return isGood;
}

#include "formats/tracedat/pages.h"

enum { LONG_RECORD = 0, PADDING = 29, TIME_EXTENSION = 30, ABSOLUTE_TIME = 31 };

#define COMMIT_LENGTH UINT32_C(0x07ffffff)
#define COMMIT_HAS_COUNT UINT32_C(0x40000000)
#define COMMIT_HAS_LOSS UINT32_C(0x80000000)

/* An absolute time has 59 bits, and takes the rest from the time before it. */
#define UNLOGGED_STAMP_BITS (UINT64_C(0x1f) << 59)

/* Whether the page's time lies beyond that of the next page, which fits with the pages before. */
static bool
IsOutOfLine(const EbPageWalk *walk, uint64_t stamp)
{
    if ((size_t)(walk->end - walk->nextPage) < 8 + walk->longSize ||
        EbLoad(walk->nextPage + 8, walk->longSize, walk->isBigEndian) == 0) {
        return false;
    }
    const uint64_t next = EbLoad(walk->nextPage, 8, walk->isBigEndian);
    return next < stamp && next > walk->stamp;
}

/* Returns DAT_EVENT for a page with nothing to tell. A cut page keeps its whole records. */
static EbPageStep
EnterPage(EbPageWalk *walk)
{
    const size_t headSize = 8 + walk->longSize;
    const size_t left = (size_t)(walk->end - walk->nextPage);
    if (left < headSize) {
        return DAT_END;
    }
    const size_t room = (left < walk->pageSize ? left : walk->pageSize) - headSize;
    walk->page = walk->nextPage;
    walk->at = walk->recordsEnd = walk->page + headSize;
    walk->nextPage = walk->at + room;
    const uint64_t stamp = EbLoad(walk->page, 8, walk->isBigEndian);
    const uint64_t commit = EbLoad(walk->page + 8, walk->longSize, walk->isBigEndian);
    const size_t length = commit & COMMIT_LENGTH;

    /* A crash can leave pages of zeros in a file. The kernel's empty pages have a time. */
    if ((stamp == 0 && commit == 0) || length > walk->pageSize - headSize ||
        (length > 0 && IsOutOfLine(walk, stamp))) {
        return DAT_DAMAGE;
    }
    walk->recordsEnd += length < room ? length : room;
    walk->stamp = length > 0 ? stamp : walk->stamp;
    walk->lostCount = commit & COMMIT_HAS_COUNT && length + walk->longSize <= room
                          ? EbLoad(walk->recordsEnd, walk->longSize, walk->isBigEndian)
                          : 0;
    return (commit & COMMIT_HAS_LOSS) ? DAT_LOSS : DAT_EVENT;
}

/* A record that runs past the end of a cut page is no damage of its own. */
static EbPageStep
LeavePage(EbPageWalk *walk)
{
    walk->at = walk->recordsEnd;
    return (size_t)(walk->nextPage - walk->page) < walk->pageSize ? DAT_END : DAT_DAMAGE;
}

EbPageStep
EbNextUnusualRecord(EbPageWalk *walk)
{
    for (;;) {
        const size_t left = (size_t)(walk->recordsEnd - walk->at);
        if (left == 0) {
            const EbPageStep step = EnterPage(walk);
            if (step != DAT_EVENT) {
                return step;
            }
            continue;
        }
        uint32_t kind;
        uint32_t delta;
        EbSplitRecordHead(walk, &kind, &delta);
        if (kind == PADDING && delta == 0) {
            walk->at = walk->recordsEnd;
            continue;
        }
        const uint64_t word = left >= 8 ? EbLoad32(walk->at + 4, walk->isBigEndian) : 0;
        const uint64_t size = kind == LONG_RECORD || kind == PADDING ? 4 + (word + 3) / 4 * 4
                              : kind > PADDING                       ? 8
                                                                     : 4 + 4 * kind;
        if (size > left || size < 8) {
            return LeavePage(walk);
        }
        const uint64_t time = kind > PADDING ? word << DAT_DELTA_BITS | delta : delta;
        walk->stamp =
            kind == ABSOLUTE_TIME ? (walk->stamp & UNLOGGED_STAMP_BITS) | time : walk->stamp + time;
        walk->payload = walk->at + (kind == LONG_RECORD ? 8 : 4);
        walk->at += size;
        walk->size = (uint32_t)(walk->at - walk->payload);
        if (kind < PADDING) {
            return DAT_EVENT;
        }
    }
}

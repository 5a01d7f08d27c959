/*
 * Walks the pages of the kernel's ring buffer.
 *
 * A page is a time, a `commit` word that has the length of the records, and the records. A record
 * starts with 32 bits: 5 for its kind or length, and 27 for the time since the record before.
 */
#ifndef EB_TRACEDAT_PAGES_H
#define EB_TRACEDAT_PAGES_H

#include "util/value.h"

typedef enum EbPageStep {
    DAT_EVENT,
    DAT_END,
    DAT_LOSS,  /* the kernel lost events before the page */
    DAT_DAMAGE /* the rest of the page is skipped */
} EbPageStep;

typedef struct EbPageWalk {
    uint8_t *at;
    uint8_t *recordsEnd;
    uint64_t stamp;
    uint8_t *payload; /* of the latest event */
    uint32_t size;
    bool isBigEndian;

    uint8_t *page;
    uint8_t *nextPage;
    uint8_t *end;
    uint32_t pageSize;
    uint32_t longSize;
    uint64_t lostCount; /* for DAT_LOSS; 0 if it is not known */
} EbPageWalk;

enum { DAT_LONGEST_SHORT_RECORD = 28, DAT_DELTA_BITS = 27, DAT_PREFETCHED_BYTES = 2048 };

/* For EbNextRecord. */
EbPageStep EbNextUnusualRecord(EbPageWalk *walk);

static inline void
EbSplitRecordHead(const EbPageWalk *walk, uint32_t *kind, uint32_t *delta)
{
    const uint32_t head = EbLoad32(walk->at, walk->isBigEndian);
    *kind = walk->isBigEndian ? head >> DAT_DELTA_BITS : head & 31;
    *delta = walk->isBigEndian ? head & ((1U << DAT_DELTA_BITS) - 1) : head >> 5;
}

/* The four bytes after the pages must be readable. */
static inline EbPageStep
EbNextRecord(EbPageWalk *walk)
{
    uint32_t words;
    uint32_t delta;
    EbSplitRecordHead(walk, &words, &delta);
    if (EB_RARELY(words - 1 >= DAT_LONGEST_SHORT_RECORD ||
                  (size_t)(walk->recordsEnd - walk->at) < 4 + 4 * words)) {
        return EbNextUnusualRecord(walk);
    }
    EB_PREFETCH((const void *)((uintptr_t)walk->at + DAT_PREFETCHED_BYTES));
    walk->stamp += delta;
    walk->payload = walk->at + 4;
    walk->size = 4 * words;
    walk->at = walk->payload + walk->size;
    return DAT_EVENT;
}

#endif

/*
 * The parts of a merged base, one for each log. They share only the time line: each part has its
 * own contexts, types, CPUs and objects. These functions treat an unmerged base as a single part.
 */
#ifndef EB_PARTS_H
#define EB_PARTS_H

#include "store/base.h"

enum { EB_MAX_PARTS = 256 };

/* Consecutive numbers. */
typedef struct EbRange {
    uint32_t first;
    uint32_t count;
} EbRange;

typedef struct EbPart {
    const char *prefix;
    EbSource *source;
    EbTime start; /* the log's own time 0, on the merged time line */
    EbTime end;
    EbRow events;
    EbRange contexts;
    EbRange types;
    EbRange cpus; /* a log with no CPU numbers gets one here, past the base's count */
    EbRange notes;
    EbLogInfo info; /* with empty arrays: the items are in the base's info */
} EbPart;

static inline bool
EbIsMerged(const EbBase *base)
{
    return base->parts.count > 0;
}

static inline uint32_t
EbPartCount(const EbBase *base)
{
    return EbIsMerged(base) ? (uint32_t)base->parts.count : 1;
}

EbPart EbPartAt(const EbBase *base, uint32_t part);

static inline bool
EbIsInRange(EbRange range, uint32_t number)
{
    return number - range.first < range.count;
}

static inline uint32_t
EbPartOfContext(const EbBase *base, uint32_t context)
{
    return EbContextOf(base, context)->part;
}

static inline uint32_t
EbPartOfType(const EbBase *base, uint64_t type)
{
    return EbIsMerged(base) ? base->partByType.items[type] : 0;
}

uint32_t EbPartOfCpu(const EbBase *base, uint32_t cpu);

/* Whether `contexts`, a flag for each context, selects any in this part. NULL selects all. */
bool EbIsPartAmong(const EbBase *base, uint32_t part, const bool *contexts);

/* The part with this prefix, or EB_NONE. */
uint32_t EbFindPart(const EbBase *base, const char *prefix, size_t length);

static inline const EbLogInfo *
EbPartInfo(const EbBase *base, uint32_t part)
{
    return EbIsMerged(base) ? &base->parts.items[part].info : &base->info;
}

static inline EbTime
EbPartEnd(const EbBase *base, uint32_t part)
{
    return EbIsMerged(base) ? base->parts.items[part].end : EbBaseEnd(base);
}

/* These three refer to the context's own log. Outside that log's time, its state is unknown. */

static inline EbLevel
EbLevelFor(const EbBase *base, uint32_t context)
{
    return EbPartInfo(base, EbPartOfContext(base, context))->level;
}

static inline EbTime
EbEndFor(const EbBase *base, uint32_t context)
{
    return EbPartEnd(base, EbPartOfContext(base, context));
}

/* Limits a time to the range that the context's log covers. */
EbTime EbClampFor(const EbBase *base, uint32_t context, EbTime time);

#endif

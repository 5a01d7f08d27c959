/*
 * The logs that a merged base is made of. They share nothing but the time line: each has its own
 * contexts, types, CPUs and objects. To what is here, a base that is no merge has one part.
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
    EbTime start; /* where its own time 0 lies */
    EbTime end;
    EbRow events;
    EbRange contexts;
    EbRange types;
    EbRange cpus; /* a log that names none has one all the same, past the base's count */
    EbRange notes;
    EbLogInfo info; /* its arrays are empty, as the base's hold their items */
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

/* Whether any of the part's contexts is true in an array by context. NULL stands for all. */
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

/* These three are about a context's own log. Outside its time, nothing is known of the context. */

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

/* The nearest time that the log covers. */
EbTime EbClampFor(const EbBase *base, uint32_t context, EbTime time);

#endif

#include "store/parts.h"

EbPart
EbPartAt(const EbBase *base, uint32_t part)
{
    if (EbIsMerged(base)) {
        return base->parts.items[part];
    }
    EbPart whole = {.source = base->sources.count > 0 ? base->sources.items[0] : NULL,
                    .end = EbBaseEnd(base),
                    .events = EbBaseCount(base),
                    .contexts.count = (uint32_t)base->contexts.all.count,
                    .types.count = (uint32_t)base->types.count,
                    .cpus.count = base->info.cpus,
                    .notes.count = (uint32_t)base->info.notes.count,
                    .info = base->info};
    memset(&whole.info.warnings, 0, sizeof whole.info.warnings);
    memset(&whole.info.definitionFiles, 0, sizeof whole.info.definitionFiles);
    memset(&whole.info.notes, 0, sizeof whole.info.notes);
    memset(&whole.info.gaps, 0, sizeof whole.info.gaps);
    return whole;
}

uint32_t
EbPartOfCpu(const EbBase *base, uint32_t cpu)
{
    for (uint32_t i = 0; i < base->parts.count; i++) {
        if (EbIsInRange(base->parts.items[i].cpus, cpu)) {
            return i;
        }
    }
    return 0;
}

bool
EbIsPartAmong(const EbBase *base, uint32_t part, const bool *contexts)
{
    if (!contexts || !EbIsMerged(base)) {
        return true;
    }
    const EbRange own = base->parts.items[part].contexts;
    return memchr(contexts + own.first, 1, own.count) != NULL;
}

uint32_t
EbFindPart(const EbBase *base, const char *prefix, size_t length)
{
    for (uint32_t i = 0; i < base->parts.count; i++) {
        const char *other = base->parts.items[i].prefix;
        if (strncmp(other, prefix, length) == 0 && other[length] == '\0') {
            return i;
        }
    }
    return EB_NONE;
}

EbTime
EbClampFor(const EbBase *base, uint32_t context, EbTime time)
{
    const uint32_t part = EbPartOfContext(base, context);
    const EbTime start = EbIsMerged(base) ? base->parts.items[part].start : 0;
    const EbTime end = EbPartEnd(base, part);
    return time < start ? start : time > end ? end : time;
}

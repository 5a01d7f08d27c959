/*
 * The layout of a sample, which follows its attribute's sample_type.
 */
#ifndef EB_PERF_SAMPLES_H
#define EB_PERF_SAMPLES_H

#include "formats/perf/file.h"

typedef struct EbPerfSample {
    EbPerfAttribute *attribute; /* NULL if the record cannot be true */
    uint32_t process;
    uint32_t thread; /* EB_NONE if it is not known, as for a thread that has exited */
    uint32_t cpu;
    EbTime time;
    EbByteReader callchain;
    EbByteReader raw;
} EbPerfSample;

/* Sets the attribute's offsets from its sample_type. */
void EbPerfLayOut(EbPerfAttribute *attribute);

/* The time and the CPU of a record that is no sample. It has no attribute if it lacks either. */
EbPerfSample EbPerfParseTrailer(const EbPerfFile *file, EbByteReader body);

/* Declares the attribute's `type`, whose fields are those of the sample's own body. */
bool EbPerfDeclareSamples(const EbPerfFile *file, EbPerfAttribute *attribute);

/* The size of the counters' values at the start of `rest`. */
uint64_t EbPerfSizeOfCounts(EbByteReader rest, uint64_t format);

/* False if the sample cannot be true. What follows the raw data is not read. */
static EB_FORCE_INLINE bool
EbPerfReadSample(EbByteReader body, const EbPerfAttribute *attribute, EbPerfSample *sample)
{
    const bool isBigEndian = body.isBigEndian;
    const uint8_t *fixed = EbTakeBytes(&body, (uint64_t)attribute->fixedSize).at;
    if (body.isShort) {
        return false;
    }
    const int32_t thread = attribute->threadOffset;
    sample->process = thread < 0 ? EB_NONE : EbLoad32(fixed + thread, isBigEndian);
    sample->thread = thread < 0 ? EB_NONE : EbLoad32(fixed + thread + 4, isBigEndian);
    sample->time = attribute->timeOffset < 0
                       ? 0
                       : (EbTime)EbLoad(fixed + attribute->timeOffset, 8, isBigEndian);
    sample->cpu =
        attribute->cpuOffset < 0 ? 0 : EbLoad32(fixed + attribute->cpuOffset, isBigEndian);
    const uint64_t type = attribute->sampleType;
    if (EB_RARELY(type & PERF_HAS_READ)) {
        EbTakeBytes(&body, EbPerfSizeOfCounts(body, attribute->readFormat));
    }
    const uint64_t depth = (type & PERF_HAS_CALLCHAIN) ? EbTakeNumber(&body, 8) : 0;
    sample->callchain = EbTakeBytes(&body, 8 * depth);
    sample->raw = EbTakeBytes(&body, (type & PERF_HAS_RAW) ? EbTakeNumber(&body, 4) : 0);
    return !body.isShort && depth <= UINT16_MAX && sample->time >= 0 && sample->cpu < EB_MAX_CPUS;
}

/* perf's own records have the id 0, and the layout of the first attribute. */
static inline EbPerfAttribute *
EbPerfAttributeWithId(const EbPerfFile *file, uint64_t id)
{
    const uint32_t index =
        id == 0 || file->attributes.count == 1 ? 0 : EbMapGet(&file->attributeById, id);
    return index == EB_NONE ? NULL : &file->attributes.items[index];
}

/* perf sees to it that the id is in the same place for all attributes. */
static EB_FORCE_INLINE void
EbPerfParseSample(const EbPerfFile *file, const EbByteReader *body, EbPerfSample *sample)
{
    const int32_t offset = file->attributes.items->idOffset;
    const bool hasId = offset >= 0 && (size_t)offset + 8 <= EbBytesLeft(body);
    EbPerfAttribute *attribute =
        EbPerfAttributeWithId(file, hasId ? EbLoad(body->at + offset, 8, body->isBigEndian) : 0);
    const EbByteReader whole = EbReaderOf(body->at, EbBytesLeft(body), body->isBigEndian);
    const bool isTrue = attribute && EbPerfReadSample(whole, attribute, sample) &&
                        (attribute->kind != PERF_TRACEPOINT || EbBytesLeft(&sample->raw) < 2 ||
                         EbLoad16(sample->raw.at, body->isBigEndian) == attribute->config);
    sample->attribute = isTrue ? attribute : NULL;
}

#endif

/*
 * The layout of a sample, which follows its attribute's sample_type.
 */
#include <inttypes.h>
#include <stdio.h>

#include "formats/perf/file.h"

/* The bits of an attribute's read_format. */
enum { READ_TIME_ENABLED = 1, READ_TIME_RUNNING = 2, READ_ID = 4, READ_GROUP = 8, READ_LOST = 16 };

/* The parts of 8 bytes each with which a sample starts, in their order. */
static const uint64_t fixedParts[] = {PERF_HAS_IDENTIFIER, PERF_HAS_IP,      PERF_HAS_TID,
                                      PERF_HAS_TIME,       PERF_HAS_ADDRESS, PERF_HAS_ID,
                                      PERF_HAS_STREAM_ID,  PERF_HAS_CPU,     PERF_HAS_PERIOD};

typedef struct SampleDecoder {
    EbFieldDecoder methods;
    EbPerfAttribute attribute;
    bool isBigEndian;
} SampleDecoder;

static inline size_t
SizeOfPart(uint64_t bits, uint64_t part)
{
    return bits & part ? 8 : 0;
}

static inline int32_t
OffsetOfPart(uint64_t sampleType, uint64_t part)
{
    size_t offset = 0;
    for (size_t i = 0; fixedParts[i] != part; i++) {
        offset += SizeOfPart(sampleType, fixedParts[i]);
    }
    return (int32_t)offset;
}

static void
SkipCounts(EbByteReader *body, uint64_t format)
{
    const uint64_t count = format & READ_GROUP ? EbTakeNumber(body, 8) : 1;
    EbTakeBytes(body,
                SizeOfPart(format, READ_TIME_ENABLED) + SizeOfPart(format, READ_TIME_RUNNING));
    body->isShort |= count > UINT16_MAX;
    EbTakeBytes(body, count * (8 + SizeOfPart(format, READ_ID) + SizeOfPart(format, READ_LOST)));
}

static inline void
TakeThread(EbByteReader *body, uint64_t sampleType, EbPerfSample *sample)
{
    sample->process = sampleType & PERF_HAS_TID ? (uint32_t)EbTakeNumber(body, 4) : EB_NONE;
    sample->thread = sampleType & PERF_HAS_TID ? (uint32_t)EbTakeNumber(body, 4) : EB_NONE;
    sample->time = sampleType & PERF_HAS_TIME ? (EbTime)EbTakeNumber(body, 8) : 0;
}

static inline void
TakeCpu(EbByteReader *body, uint64_t sampleType, EbPerfSample *sample)
{
    EbTakeBytes(body,
                SizeOfPart(sampleType, PERF_HAS_ID) + SizeOfPart(sampleType, PERF_HAS_STREAM_ID));
    EbByteReader cpu = EbTakeBytes(body, SizeOfPart(sampleType, PERF_HAS_CPU));
    sample->cpu = (uint32_t)EbTakeNumber(&cpu, 4);
}

/* False if the sample cannot be true. What follows the raw data is not read. */
static inline bool
TakeSample(EbByteReader body, const EbPerfAttribute *attribute, EbPerfSample *sample)
{
    const uint64_t type = attribute->sampleType;
    EbTakeBytes(&body, SizeOfPart(type, PERF_HAS_IDENTIFIER) + SizeOfPart(type, PERF_HAS_IP));
    TakeThread(&body, type, sample);
    EbTakeBytes(&body, SizeOfPart(type, PERF_HAS_ADDRESS));
    TakeCpu(&body, type, sample);
    EbTakeBytes(&body, SizeOfPart(type, PERF_HAS_PERIOD));
    if (type & PERF_HAS_READ) {
        SkipCounts(&body, attribute->readFormat);
    }
    const uint64_t depth = type & PERF_HAS_CALLCHAIN ? EbTakeNumber(&body, 8) : 0;
    sample->callchain = EbTakeBytes(&body, 8 * depth);
    sample->raw = EbTakeBytes(&body, type & PERF_HAS_RAW ? EbTakeNumber(&body, 4) : 0);
    return !body.isShort && depth <= UINT16_MAX && sample->time >= 0 && sample->cpu < EB_MAX_CPUS;
}

/* perf's own records have the id 0, and the layout of the first attribute. */
static inline EbPerfAttribute *
AttributeWithId(const EbPerfFile *file, EbByteReader place)
{
    const uint64_t id = file->attributes.count > 1 ? EbTakeNumber(&place, 8) : 0;
    const uint32_t index = id == 0 ? 0 : EbMapGet(&file->attributeById, id);
    return index == EB_NONE ? NULL : &file->attributes.items[index];
}

/* perf sees to it that the id is in the same place for all attributes. */
EbPerfSample
EbPerfParseSample(const EbPerfFile *file, EbByteReader body)
{
    const uint64_t common = file->attributes.items->sampleType;
    const int32_t idOffset = common & PERF_HAS_IDENTIFIER ? 0 : OffsetOfPart(common, PERF_HAS_ID);
    EbPerfSample sample = {.attribute =
                               AttributeWithId(file, EbReaderAt(body, (uint64_t)idOffset))};
    if (sample.attribute && !TakeSample(body, sample.attribute, &sample)) {
        sample.attribute = NULL;
    }
    return sample;
}

static EbByteReader
LastBytes(EbByteReader body, size_t size)
{
    return EbReaderAt(body, EbBytesLeft(&body) - size);
}

EbPerfSample
EbPerfParseTrailer(const EbPerfFile *file, EbByteReader body)
{
    EbPerfAttribute *first = file->attributes.items;
    EbPerfSample sample = {.attribute = first->sampleType & PERF_HAS_IDENTIFIER
                                            ? AttributeWithId(file, LastBytes(body, 8))
                                            : first};
    const uint64_t type = sample.attribute ? sample.attribute->sampleType : 0;
    const uint64_t leftOut = PERF_HAS_IP | PERF_HAS_ADDRESS;
    EbByteReader trailer = LastBytes(body, (size_t)OffsetOfPart(type & ~leftOut, PERF_HAS_PERIOD));
    TakeThread(&trailer, type, &sample);
    TakeCpu(&trailer, type, &sample);
    if (!first->hasTrailer || !(type & PERF_HAS_TIME) || trailer.isShort || sample.time < 0 ||
        sample.cpu >= EB_MAX_CPUS) {
        sample.attribute = NULL;
    }
    return sample;
}

/* The size of a record is in the last two bytes before its body. */
static EbValue
DecodeList(const EbFieldSpec *field, const uint8_t *body)
{
    const SampleDecoder *decoder = (const SampleDecoder *)field->decoder;
    const size_t size = (size_t)EbLoad16(body - 2, decoder->isBigEndian) - PERF_RECORD_HEAD_SIZE;
    EbPerfSample sample;
    TakeSample(EbReaderOf(body, size, decoder->isBigEndian), &decoder->attribute, &sample);
    const EbByteReader list = field->kind == EB_VALUE_LIST ? sample.callchain : sample.raw;
    return (EbValue){field->kind,
                     {EB_VALUE_UNSIGNED, 8, decoder->isBigEndian},
                     .bytes = list.at,
                     .length = EbBytesLeft(&list)};
}

/* A tracepoint's name starts with its subsystem and a colon. */
static void
NameSamples(const EbPerfAttribute *attribute, char name[256], char className[256])
{
    EbByteReader given = attribute->name;
    EbByteReader rest = given;
    const EbByteReader subsystem = EbTakeUntil(&rest, ':');
    const bool isTracepoint = attribute->kind == PERF_TRACEPOINT;
    if (isTracepoint && rest.at < rest.end) {
        snprintf(className, 256, "%.*s", (int)EbBytesLeft(&subsystem), (const char *)subsystem.at);
        given = rest;
    } else {
        snprintf(className, 256, "perf");
    }
    if (given.at < given.end) {
        snprintf(name, 256, "%.*s", (int)EbBytesLeft(&given), (const char *)given.at);
    } else if (isTracepoint) {
        snprintf(name, 256, "tracepoint_%" PRIu64, attribute->config);
    } else {
        snprintf(name, 256, "event_%" PRIu32 "_%" PRIu64, attribute->kind, attribute->config);
    }
}

/* The fields have the names that `perf data convert` gives them. */
bool
EbPerfDeclareSamples(const EbPerfFile *file, EbPerfAttribute *attribute)
{
    static const struct {
        uint64_t part;
        EbFieldSpec field;
    } known[] = {
        {PERF_HAS_IP, {"perf_ip", EB_VALUE_UNSIGNED, 8, 0, NULL}},
        {PERF_HAS_TID, {"perf_pid", EB_VALUE_SIGNED, 4, 0, NULL}},
        {PERF_HAS_TID, {"perf_tid", EB_VALUE_SIGNED, 4, 4, NULL}},
        {PERF_HAS_ADDRESS, {"perf_addr", EB_VALUE_UNSIGNED, 8, 0, NULL}},
        {PERF_HAS_PERIOD, {"perf_period", EB_VALUE_UNSIGNED, 8, 0, NULL}},
        {PERF_HAS_CALLCHAIN, {"perf_callchain", EB_VALUE_LIST, 0, 0, NULL}},
        {PERF_HAS_RAW, {"perf_raw", EB_VALUE_BYTES, 0, 0, NULL}},
    };
    const SampleDecoder model = {{.value = DecodeList}, *attribute, file->whole.isBigEndian};
    const EbFieldDecoder *decoder =
        EbArenaCopy(EbRecordsArena(file->records), &model, sizeof model);
    EbFieldSpec fields[EB_COUNT_OF(known)];
    size_t count = 0;
    for (size_t i = 0; i < EB_COUNT_OF(known); i++) {
        EbFieldSpec field = known[i].field;
        field.offset += field.size > 0 ? OffsetOfPart(attribute->sampleType, known[i].part) : 0;
        field.decoder = field.size > 0 ? NULL : decoder;
        fields[count] = field;
        count += (attribute->sampleType & known[i].part) != 0;
    }
    char name[256];
    char className[256];
    NameSamples(attribute, name, className);
    attribute->type =
        decoder ? EbDeclareType(file->records, attribute->config, name, className, fields, count)
                : EB_NONE;
    return attribute->type != EB_NONE;
}

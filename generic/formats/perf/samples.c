#include "formats/perf/samples.h"

#include <inttypes.h>
#include <stdio.h>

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
    return (bits & part) ? 8 : 0;
}

/* The size of the parts before this one. With a part of 0, that of all. */
static int32_t
OffsetOfPart(uint64_t sampleType, uint64_t part)
{
    size_t offset = 0;
    for (size_t i = 0; i < EB_COUNT_OF(fixedParts) && fixedParts[i] != part; i++) {
        offset += SizeOfPart(sampleType, fixedParts[i]);
    }
    return (int32_t)offset;
}

static int32_t
OffsetIfAny(uint64_t sampleType, uint64_t part)
{
    return (sampleType & part) ? OffsetOfPart(sampleType, part) : -1;
}

void
EbPerfLayOut(EbPerfAttribute *attribute)
{
    const uint64_t type = attribute->sampleType;
    attribute->idOffset = (type & PERF_HAS_IDENTIFIER) ? 0 : OffsetIfAny(type, PERF_HAS_ID);
    attribute->threadOffset = OffsetIfAny(type, PERF_HAS_TID);
    attribute->timeOffset = OffsetIfAny(type, PERF_HAS_TIME);
    attribute->cpuOffset = OffsetIfAny(type, PERF_HAS_CPU);
    attribute->fixedSize = OffsetOfPart(type, 0);
}

uint64_t
EbPerfSizeOfCounts(EbByteReader rest, uint64_t format)
{
    const uint64_t count = (format & READ_GROUP) ? EbTakeNumber(&rest, 8) : 1;
    const size_t each = 8 + SizeOfPart(format, READ_ID) + SizeOfPart(format, READ_LOST);
    return count > UINT16_MAX
               ? UINT64_MAX
               : SizeOfPart(format, READ_GROUP) + SizeOfPart(format, READ_TIME_ENABLED) +
                     SizeOfPart(format, READ_TIME_RUNNING) + count * each;
}

/* The trailer has a sample's fixed parts, less three of them, and with the identifier last. */
EbPerfSample
EbPerfParseTrailer(const EbPerfFile *file, EbByteReader body)
{
    const EbPerfAttribute *first = file->attributes.items;
    EbByteReader last = EbReaderAt(body, EbBytesLeft(&body) - 8);
    EbPerfAttribute *attribute = EbPerfAttributeWithId(
        file, (first->sampleType & PERF_HAS_IDENTIFIER) ? EbTakeNumber(&last, 8) : 0);
    EbPerfSample sample = {0};
    if (attribute && attribute->hasTrailer && attribute->timeOffset >= 0 &&
        attribute->cpuOffset >= 0) {
        const uint64_t parts =
            PERF_HAS_TID | PERF_HAS_TIME | PERF_HAS_ID | PERF_HAS_STREAM_ID | PERF_HAS_CPU;
        EbPerfAttribute layout = {.sampleType = attribute->sampleType & parts};
        EbPerfLayOut(&layout);
        const size_t size =
            (size_t)layout.fixedSize + SizeOfPart(attribute->sampleType, PERF_HAS_IDENTIFIER);
        const EbByteReader trailer = EbReaderAt(body, EbBytesLeft(&body) - size);
        sample.attribute = EbPerfReadSample(trailer, &layout, &sample) ? attribute : NULL;
    }
    return sample;
}

/* The size of a record is in the last two bytes before its body. */
static EbValue
DecodeList(const EbFieldSpec *field, const uint8_t *body)
{
    const SampleDecoder *decoder = (const SampleDecoder *)field->decoder;
    const size_t size = (size_t)EbLoad16(body - 2, decoder->isBigEndian) - PERF_RECORD_HEAD_SIZE;
    EbPerfSample sample = {0};
    EbPerfReadSample(EbReaderOf(body, size, decoder->isBigEndian), &decoder->attribute, &sample);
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

/*
 * What describes the samples of a perf.data file: its attributes and its features.
 */
#include <inttypes.h>

#include "formats/perf/samples.h"

enum { PIPE_HEADER_SIZE = 16, SMALLEST_ATTRIBUTE = 64, MOST_ATTRIBUTES = 1 << 14 };

enum {
    FEATURE_TRACING_DATA = 1,
    FEATURE_HOST_NAME = 3,
    FEATURE_RELEASE = 4,
    FEATURE_CPU_COUNT = 7,
    FEATURE_EVENT_NAMES = 12,
    FEATURE_FOLDER = 24,
    FEATURE_COUNT = 256
};

/* Positions among an attribute's bit fields. */
enum { BIT_FREQUENCY = 10, BIT_SAMPLE_ID_ALL = 18, BIT_WRITE_BACKWARD = 27 };

enum { UPDATE_NAME = 2 };

void
EbPerfNoteFault(EbPerfFile *file, uint64_t offset, const char *fault)
{
    if (!file->fault) {
        file->fault = fault;
        file->faultOffset = offset;
    }
}

size_t
EbPerfAttach(EbPerfRecord *record, const EbByteReader *run)
{
    EbByteReader body = record->body;
    EbByteReader rest = {body.end, run->end, run->isBigEndian, false};
    record->attachment =
        EbTakeBytes(&rest, record->type == PERF_TRACING_DATA ? EbTakeNumber(&body, 4)
                           : record->type == PERF_AUXILIARY  ? EbTakeNumber(&body, 8)
                                                             : 0);
    return rest.isShort ? 0 : (size_t)(rest.at - run->at);
}

static bool
Refuse(const EbPerfFile *file, uint64_t offset, const char *why)
{
    const char *name = file->import->file;
    return EB_FAIL_AT(file->engine, EB_ERROR_FORMAT, name, offset, "%s: byte %" PRIu64 ": %s", name,
                      offset, why);
}

/* A big-endian compiler fills each byte of bit fields from the top. */
static bool
HasBitField(EbByteReader fields, unsigned position)
{
    const unsigned bit = fields.isBigEndian ? 7 - position % 8 : position % 8;
    return !fields.isShort && fields.at[position / 8] >> bit & 1;
}

static bool
AddAttribute(EbPerfFile *file, EbByteReader bytes, EbByteReader ids)
{
    if (file->attributes.count == MOST_ATTRIBUTES) {
        return EB_FAIL(file->engine, EB_ERROR_LIMIT, "types", NULL,
                       "%s: the recording has more than %d kinds of event", file->import->file,
                       MOST_ATTRIBUTES);
    }
    EbPerfAttribute attribute = {.name = EbTakeBytes(&bytes, 0), .type = EB_NONE};
    attribute.kind = (uint32_t)EbTakeNumber(&bytes, 4);
    EbTakeBytes(&bytes, 4); /* its size */
    attribute.config = EbTakeNumber(&bytes, 8);
    const uint64_t period = EbTakeNumber(&bytes, 8);
    attribute.sampleType = EbTakeNumber(&bytes, 8);
    attribute.readFormat = EbTakeNumber(&bytes, 8);
    const EbByteReader flags = EbTakeBytes(&bytes, 8);
    attribute.isThinned = period > 1 || HasBitField(flags, BIT_FREQUENCY);
    attribute.mayOverwrite = HasBitField(flags, BIT_WRITE_BACKWARD);
    attribute.hasTrailer = HasBitField(flags, BIT_SAMPLE_ID_ALL);
    EbPerfLayOut(&attribute);
    bool isGood = true;
    while (isGood && EbBytesLeft(&ids) >= 8) {
        isGood = EbMapPut(file->engine, &file->attributeById, EbTakeNumber(&ids, 8),
                          (uint32_t)file->attributes.count);
    }
    return isGood && EB_PUSH(file->engine, &file->attributes, attribute);
}

static EbByteReader
TakeText(EbByteReader *reader)
{
    EbByteReader padded = EbTakeCounted(reader, 4);
    return EbTakeUntil(&padded, '\0');
}

/* They are in the order of the attributes. */
static void
ReadEventNames(const EbPerfFile *file, EbByteReader data)
{
    const uint64_t count = EbTakeNumber(&data, 4);
    const uint64_t attributeSize = EbTakeNumber(&data, 4);
    for (size_t i = 0; i < count && i < file->attributes.count; i++) {
        EbTakeBytes(&data, attributeSize);
        const uint64_t idCount = EbTakeNumber(&data, 4);
        file->attributes.items[i].name = TakeText(&data);
        EbTakeBytes(&data, 8 * idCount);
    }
}

static bool
ReadTracingData(EbPerfFile *file, EbByteReader data)
{
    const uint64_t offset = EbPerfOffsetOf(file, data.at);
    if (*file->catalog->version) {
        return true;
    }
    EbReadTracingStart(file->catalog, &data);
    data.isShort |= data.isBigEndian != file->whole.isBigEndian;
    file->catalog->isBigEndian = file->whole.isBigEndian;
    const bool isGood = EbReadCatalog(file->catalog, &data);
    if (data.isShort) {
        EbPerfNoteFault(file, offset, "the description of the events is cut off or damaged");
    }
    return isGood;
}

static bool
ReadFeature(EbPerfFile *file, uint64_t id, EbByteReader data)
{
    if (id == FEATURE_RELEASE) {
        file->release = TakeText(&data);
    } else if (id == FEATURE_CPU_COUNT) {
        file->cpuCount = (uint32_t)EbTakeNumber(&data, 4);
    } else if (id == FEATURE_EVENT_NAMES) {
        ReadEventNames(file, data);
    } else if (id == FEATURE_FOLDER) {
        return Refuse(file, 0,
                      "the samples are in the other files that `perf record --threads` wrote; "
                      "load what `perf script` prints for the folder");
    }
    return id != FEATURE_TRACING_DATA || ReadTracingData(file, data);
}

/* An offset and a size, and the bytes that they point to. */
static EbByteReader
TakeSection(const EbPerfFile *file, EbByteReader *reader)
{
    EbByteReader section = EbReaderAt(file->whole, EbTakeNumber(reader, 8));
    const uint64_t size = EbTakeNumber(reader, 8);
    section.isShort |= reader->isShort;
    return EbTakeBytes(&section, size);
}

/* The bitmap is an array of longs. On a big-endian machine their size decides the bits' order. */
static bool
HasFeature(EbByteReader bitmap, size_t longSize, unsigned feature)
{
    const size_t bits = 8 * longSize;
    return EbLoad(bitmap.at + feature / bits * longSize, longSize, bitmap.isBigEndian) >>
               feature % bits &
           1;
}

static bool
ReadFeatures(EbPerfFile *file, EbByteReader bitmap)
{
    const size_t longSize = HasFeature(bitmap, 8, FEATURE_HOST_NAME) ? 8 : 4;
    EbByteReader table = EbReaderAt(file->whole, EbPerfOffsetOf(file, file->data.end));
    for (unsigned id = 0; id < FEATURE_COUNT; id++) {
        if (!HasFeature(bitmap, longSize, id)) {
            continue;
        }
        const uint64_t offset = EbPerfOffsetOf(file, table.at);
        const EbByteReader data = TakeSection(file, &table);
        if (data.isShort) {
            EbPerfNoteFault(file, offset, "what describes the recording is cut off or damaged");
        } else if (!ReadFeature(file, id, data)) {
            return false;
        }
    }
    return true;
}

/* An entry of the table is an attribute, and then the section of its ids. */
static bool
ReadAttributes(EbPerfFile *file, EbByteReader table, uint64_t entrySize)
{
    const uint64_t offset = EbPerfOffsetOf(file, table.at);
    size_t idBytes = 0;
    table.isShort |= entrySize < SMALLEST_ATTRIBUTE + 16;
    while (table.at < table.end && !table.isShort) {
        const EbByteReader attribute = EbTakeBytes(&table, entrySize - 16);
        const EbByteReader ids = TakeSection(file, &table);
        idBytes += EbBytesLeft(&ids);
        table.isShort |= ids.isShort || idBytes > EbBytesLeft(&file->whole);
        if (!table.isShort && !AddAttribute(file, attribute, ids)) {
            return false;
        }
    }
    return !table.isShort || Refuse(file, offset, "the list of events is cut off or damaged");
}

/* perf states the size of the records, and writes the features, only when it ends. */
static bool
ReadFileHeader(EbPerfFile *file, EbByteReader header)
{
    const uint64_t entrySize = EbTakeNumber(&header, 8);
    const EbByteReader attributes = TakeSection(file, &header);
    file->data = EbReaderAt(file->whole, EbTakeNumber(&header, 8));
    const uint64_t dataSize = EbTakeNumber(&header, 8);
    EbTakeBytes(&header, 16); /* a section that is no longer used */
    const EbByteReader bitmap = EbTakeBytes(&header, FEATURE_COUNT / 8);
    if (header.isShort) {
        return Refuse(file, 0, "the header of a perf.data file is cut off or damaged");
    }
    if (!ReadAttributes(file, attributes, entrySize)) {
        return false;
    }
    if (dataSize == 0 || dataSize > EbBytesLeft(&file->data)) {
        EbPerfNoteFault(file, EbBytesLeft(&file->whole),
                        "the file is cut off, or perf was killed, and so the fields of tracepoints "
                        "are not known; `perf record -o -` writes them first");
        return true;
    }
    file->data.end = file->data.at + dataSize;
    return ReadFeatures(file, bitmap);
}

static bool
ReadDescribingRecord(EbPerfFile *file, const EbPerfRecord *record)
{
    EbByteReader body = record->body;
    if (record->type == PERF_ATTRIBUTE) {
        EbByteReader size = EbReaderAt(body, 4);
        const EbByteReader attribute = EbTakeBytes(&body, EbTakeNumber(&size, 4));
        return AddAttribute(file, attribute, body);
    }
    if (record->type == PERF_FEATURE) {
        const uint64_t id = EbTakeNumber(&body, 8);
        return ReadFeature(file, id, body);
    }
    if (record->type == PERF_EVENT_UPDATE && EbTakeNumber(&body, 8) == UPDATE_NAME) {
        const uint32_t index = EbMapGet(&file->attributeById, EbTakeNumber(&body, 8));
        if (index != EB_NONE) {
            file->attributes.items[index].name = EbTakeUntil(&body, '\0');
        }
    } else if (record->type == PERF_THREAD_MAP && EbTakeNumber(&body, 8) > 0) {
        file->isOfSomeThreads = (uint32_t)EbTakeNumber(&body, 8) != UINT32_MAX;
    }
    return record->type != PERF_TRACING_DATA || ReadTracingData(file, record->attachment);
}

bool
EbPerfReadHeader(EbPerfFile *file)
{
    EbByteReader rest = file->whole;
    file->whole.isBigEndian = rest.isBigEndian = EbTakeIf(&rest, "2ELIFREP", 8);
    const bool hasMagic = rest.isBigEndian || EbTakeIf(&rest, "PERFILE2", 8);
    const uint64_t headerSize = EbTakeNumber(&rest, 8);
    if (!hasMagic || rest.isShort) {
        return Refuse(file, 0, "the header of a perf.data file is cut off or damaged");
    }
    file->data = rest;
    file->catalog->isBigEndian = rest.isBigEndian;
    bool isGood = headerSize == PIPE_HEADER_SIZE || ReadFileHeader(file, rest);

    /* perf writes what describes the recording before the first sample. */
    EbByteReader run = file->data;
    for (EbPerfRecord record;
         isGood && EbPerfTakeRecord(&run, &record) && record.type != PERF_SAMPLE;) {
        isGood = ReadDescribingRecord(file, &record);
    }
    return isGood && (file->attributes.count > 0 ||
                      Refuse(file, EbPerfOffsetOf(file, run.at), "the list of events is missing"));
}

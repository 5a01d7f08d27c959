/*
 * The start of a trace.dat file, and all of the header of version 6.
 */
#include <inttypes.h>

#include "formats/tracedat/file.h"

enum { SMALLEST_PAGE = 64, LARGEST_PAGE = 16 << 20, OPTION_INSTANCE = 3, OPTION_CLOCK = 4 };

bool
EbDatRefuse(const EbDatFile *file, uint64_t offset, const char *part)
{
    const char *name = file->import->file;
    return EB_FAIL_AT(file->engine, EB_ERROR_FORMAT, name, offset,
                      "%s: byte %" PRIu64 ": %s is cut off or damaged", name, offset, part);
}

bool
EbDatRefuseText(const EbDatFile *file, uint64_t offset)
{
    const char *name = file->import->file;
    return EB_FAIL_AT(file->engine, EB_ERROR_FORMAT, name, offset,
                      "%s: this trace.dat file holds the text of a latency tracer; load what "
                      "`trace-cmd report` prints for it",
                      name);
}

bool
EbDatAddInstance(EbDatFile *file, EbDatInstance instance)
{
    if (file->instances.count == DAT_MOST_INSTANCES) {
        return EB_FAIL(file->engine, EB_ERROR_LIMIT, "instances", NULL,
                       "%s: the trace has more than %d instances", file->import->file,
                       DAT_MOST_INSTANCES);
    }
    if (instance.pageSize < SMALLEST_PAGE || instance.pageSize > LARGEST_PAGE) {
        return EbDatRefuse(file, instance.offset, "the size of a page");
    }
    instance.name = EbArenaString(file->catalog->arena, instance.name, strlen(instance.name));
    instance.payloads = (EbPayloads){file->records, file->catalog, .instance = instance.name};
    return instance.name && EB_PUSH(file->engine, &file->instances, instance);
}

bool
EbDatAddStream(EbDatFile *file, uint64_t cpu, EbDatStream stream)
{
    if (cpu >= EB_MAX_CPUS || file->streams.count == DAT_MOST_STREAMS) {
        return EB_FAIL(file->engine, EB_ERROR_LIMIT, "cpus", NULL,
                       "%s: the trace has more than %d CPUs, or more than %d in all its instances",
                       file->import->file, EB_MAX_CPUS, DAT_MOST_STREAMS);
    }
    stream.instance = (uint32_t)file->instances.count - 1;
    stream.cpu = (uint32_t)cpu;
    file->cpuCount = cpu < file->cpuCount ? file->cpuCount : cpu + 1;
    return EB_PUSH(file->engine, &file->streams, stream);
}

/* The table is "flyrecord", an offset and a size for each CPU, and perhaps the clock. */
static bool
ReadCpuTable(EbDatFile *file, const char *name, uint64_t offset, bool hasClock)
{
    EbByteReader table = EbReaderAt(file->whole, offset);
    if (EbTakeIf(&table, "latency  ", sizeof "latency  ")) {
        return EbDatRefuseText(file, offset);
    }
    table.isShort |= !EbTakeIf(&table, "flyrecord", sizeof "flyrecord");
    EbByteReader cpus = EbTakeBytes(&table, 16 * file->cpuCount);
    if (table.isShort && *name) {
        file->cutOffset = offset;
        return true;
    }
    if (table.isShort) {
        return EbDatRefuse(file, offset, "the table of CPUs");
    }
    const EbByteReader clocks = hasClock ? EbTakeCounted(&table, 8) : EbTakeBytes(&table, 0);
    bool isGood =
        EbDatAddInstance(file, (EbDatInstance){name, EbDatChosenClock(clocks),
                                               file->catalog->pageSize, .offset = offset});
    for (uint64_t cpu = 0; isGood && cpus.at < cpus.end; cpu++) {
        EbDatStream stream = {.offset = EbTakeNumber(&cpus, 8)};
        stream.size = EbTakeNumber(&cpus, 8);
        isGood = EbDatAddStream(file, cpu, stream);
    }
    return isGood;
}

/* False at the end of the options. */
static bool
TakeOption(EbByteReader *options, uint64_t *id, EbByteReader *data)
{
    *id = EbTakeNumber(options, 2);
    *data = *id != 0 ? EbTakeCounted(options, 4) : *options;
    return *id != 0 && !options->isShort;
}

static bool
ReadBuffers(EbDatFile *file, EbByteReader rest)
{
    const bool hasOptions = EbTakeIf(&rest, "options  ", sizeof "options  ");
    EbByteReader options = rest;
    EbByteReader data;
    uint64_t id;
    bool hasClock = false;
    while (hasOptions && TakeOption(&rest, &id, &data)) {
        hasClock |= id == OPTION_CLOCK;
        if (!EbDatReadOption(file, id, data)) {
            return false;
        }
    }
    bool isGood = ReadCpuTable(file, "", EbDatOffsetOf(file, rest.at), hasClock);
    while (isGood && hasOptions && TakeOption(&options, &id, &data)) {
        if (id == OPTION_INSTANCE) {
            const uint64_t offset = EbTakeNumber(&data, 8);
            isGood = ReadCpuTable(file, EbTakeString(&data), offset, hasClock);
        }
    }
    return isGood;
}

static bool
ReadVersion6(EbDatFile *file, EbByteReader rest)
{
    const uint64_t start = EbDatOffsetOf(file, rest.at);
    if (!EbReadCatalog(file->catalog, &rest)) {
        return false;
    }
    file->commandLines = EbTakeCounted(&rest, 8);
    file->cpuCount = EbTakeNumber(&rest, 4);
    return rest.isShort ? EbDatRefuse(file, start, "the description of the events")
                        : ReadBuffers(file, rest);
}

bool
EbDatReadHeader(EbDatFile *file)
{
    const char *name = file->import->file;
    EbByteReader rest = file->whole;
    EbReadTracingStart(file->catalog, &rest);
    file->whole.isBigEndian = rest.isBigEndian;
    if (rest.isShort) {
        return EbDatRefuse(file, 0, "the start of a trace.dat file");
    }
    if (strcmp(file->catalog->version, "6") == 0) {
        return ReadVersion6(file, rest);
    }
    if (strcmp(file->catalog->version, "7") == 0) {
        return EbDatReadSections(file, rest);
    }
    return EB_FAIL_AT(file->engine, EB_ERROR_FORMAT, name, strlen(EB_TRACING_MAGIC),
                      "%s: this trace.dat file has version %.20s, and only 6 and 7 are known", name,
                      file->catalog->version);
}

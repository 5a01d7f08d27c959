/*
 * Finds the streams of a version 7 file that is cut off before its table of CPUs. Each stream
 * starts at a multiple of the page size. They are in the order of their CPUs, less those that are
 * empty.
 */
#include "formats/tracedat/file.h"

static EbByteReader
TakeChunks(EbByteReader *rest)
{
    EbByteReader stream = *rest;
    for (uint64_t count = EbTakeNumber(rest, 4); count > 0 && !rest->isShort; count--) {
        const uint64_t size = EbTakeNumber(rest, 4);
        EbTakeBytes(rest, 4 + size);
    }
    stream.end = rest->at;
    return stream;
}

/* Nothing marks the end of a plain stream, but that the next starts at an earlier time. */
static EbByteReader
TakePages(EbByteReader *rest, uint32_t pageSize)
{
    EbByteReader stream = *rest;
    for (uint64_t latest = 0; rest->at < rest->end; EbTakeBytes(rest, pageSize)) {
        EbByteReader page = *rest;
        const uint64_t time = EbTakeNumber(&page, 8);
        if (time < latest && !page.isShort) {
            break;
        }
        latest = time;
    }
    stream.end = rest->at;
    return stream;
}

/* The main instance comes first. The names of the others are in the statistics. */
static const char *
NameOfNextInstance(const EbDatFile *file)
{
    EbByteReader name = EbReaderOf(file->bytes, 0, false);
    for (size_t i = 0, count = 0; i < file->statistics.count && count < file->instances.count;
         i++) {
        count += file->statistics.items[i].instance.at != name.at;
        name = file->statistics.items[i].instance;
    }
    return EbArenaString(file->catalog->arena, (const char *)name.at, EbBytesLeft(&name));
}

static bool
IsEmpty(const EbDatFile *file, const char *instance, uint64_t cpu)
{
    const EbDatStatistics *statistics = EbDatStatisticsOf(file, instance, cpu);
    return statistics && statistics->kept == 0;
}

bool
EbDatSalvageStreams(EbDatFile *file, EbByteReader section, bool isCompressed)
{
    const uint32_t pageSize = file->catalog->pageSize;
    const EbDatInstance instance = {NameOfNextInstance(file), EbTakeBytes(&section, 0), pageSize,
                                    .offset = EbDatOffsetOf(file, section.at)};
    bool isGood = instance.name && EbDatAddInstance(file, instance);
    const uint64_t cpuCount = file->cpuCount > 0 ? file->cpuCount : EB_MAX_CPUS;
    for (uint64_t cpu = 0; isGood && cpu < cpuCount; cpu++) {
        if (IsEmpty(file, instance.name, cpu)) {
            continue;
        }
        EbTakeBytes(&section, (pageSize - EbDatOffsetOf(file, section.at) % pageSize) % pageSize);
        if (section.at == section.end && file->cpuCount <= cpu) {
            break;
        }
        const EbByteReader bytes =
            isCompressed ? TakeChunks(&section) : TakePages(&section, pageSize);
        const EbDatStream stream = {.offset = EbDatOffsetOf(file, bytes.at),
                                    .size = EbBytesLeft(&bytes),
                                    .isCompressed = isCompressed,
                                    .isCut = section.at == section.end};
        isGood = EbDatAddStream(file, cpu, stream);
    }
    return isGood;
}

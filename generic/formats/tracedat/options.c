/*
 * The options of a trace.dat file that describe the machine and the recording.
 */
#include "formats/tracedat/file.h"

enum { DATE = 1, STATISTICS = 2, CLOCK = 4, UNAME = 5, OFFSET = 7, CPU_COUNT = 8, TSC = 14 };

EbByteReader
EbDatChosenClock(EbByteReader clocks)
{
    return EbSkipPast(&clocks, "[") ? EbTakeUntil(&clocks, ']') : EbTakeBytes(&clocks, 0);
}

static uint64_t
NumberAfter(EbByteReader text, const char *label)
{
    return EbSkipPast(&text, label) ? EbTakeDigits(&text, 10) : 0;
}

/* "Buffer: NAME" says that the statistics after it are of that instance. */
static bool
ReadStatistics(EbDatFile *file, EbByteReader text)
{
    EbByteReader rest = text;
    if (EbSkipPast(&rest, "Buffer: ")) {
        file->countedBuffer = EbTakeUntil(&rest, '\n');
        return true;
    }
    const EbDatStatistics statistics = {file->countedBuffer,
                                        NumberAfter(text, "CPU:"),
                                        NumberAfter(text, "\nentries:") +
                                            NumberAfter(text, "\nread events:"),
                                        NumberAfter(text, "\noverrun:"),
                                        NumberAfter(text, "\ndropped events:"),
                                        NumberAfter(text, "\ncommit overrun:"),
                                        NumberAfter(text, "\nread events:") > 0};
    return file->statistics.count == DAT_MOST_STREAMS ||
           EB_PUSH(file->engine, &file->statistics, statistics);
}

const EbDatStatistics *
EbDatStatisticsOf(const EbDatFile *file, const char *instance, uint64_t cpu)
{
    const size_t length = strlen(instance);
    for (size_t i = 0; i < file->statistics.count; i++) {
        const EbDatStatistics *statistics = &file->statistics.items[i];
        if (statistics->cpu == cpu && EbBytesLeft(&statistics->instance) == length &&
            memcmp(statistics->instance.at, instance, length) == 0) {
            return statistics;
        }
    }
    return NULL;
}

/* A number as C writes it, in two's complement. */
static uint64_t
ParseOffset(EbByteReader text)
{
    const bool isNegative = EbTakeIf(&text, "-", 1);
    const uint64_t size = EbTakeDigits(&text, EbTakeIf(&text, "0x", 2) ? 16 : 10);
    return isNegative ? 0 - size : size;
}

bool
EbDatReadOption(EbDatFile *file, uint64_t id, EbByteReader data)
{
    switch (id) {
    case STATISTICS:
        return ReadStatistics(file, data);
    case DATE:
        file->timeOffset += 1000 * ParseOffset(data); /* from microseconds */
        break;
    case OFFSET:
        file->timeOffset += ParseOffset(data);
        break;
    case CLOCK:
        file->clock = EbDatChosenClock(data);
        break;
    case UNAME:
        file->uname = EbTakeUntil(&data, '\0');
        break;
    case CPU_COUNT: {
        const uint64_t count = EbTakeNumber(&data, 4);
        file->cpuCount = count > file->cpuCount ? count : file->cpuCount;
        break;
    }
    case TSC:
        file->tscMultiplier = (uint32_t)EbTakeNumber(&data, 4);
        file->tscShift = (uint32_t)EbTakeNumber(&data, 4);
        break;
    default:
        break;
    }
    return true;
}

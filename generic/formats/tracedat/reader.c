/*
 * The format of trace-cmd's files, trace.dat.
 */
#include <inttypes.h>

#include "formats/tracedat/streams.h"
#include "store/caveats.h"

static EbMatch
Probe(const EbProbe *probe)
{
    return EbHeadStartsWith(probe, EB_TRACING_MAGIC) ? EB_MATCHES : EB_NO_MATCH;
}

static EbByteReader
ClockOf(const EbDatFile *file, size_t instance)
{
    const EbByteReader own = file->instances.items[instance].clock;
    return own.at < own.end ? own : file->clock;
}

static bool
IsText(EbByteReader bytes, const char *text, size_t length)
{
    return EbTakeIf(&bytes, text, length) && bytes.at == bytes.end;
}

/* These clocks count cycles, ticks or events, where all others count nanoseconds. */
static bool
HasCounterClock(const EbDatFile *file)
{
    static const char *const counters[] = {"counter", "uptime", "x86-tsc", "ppc-tb"};
    bool isCounter = false;
    for (size_t i = 0; file->instances.count > 0 && i < EB_COUNT_OF(counters); i++) {
        isCounter |= IsText(ClockOf(file, 0), counters[i], strlen(counters[i]));
    }
    return isCounter && file->tscMultiplier == 0;
}

static bool
DoubtClocks(const EbDatFile *file)
{
    EbBase *base = file->import->base;
    if (file->instances.count == 0) {
        return true;
    }
    const EbByteReader clock = ClockOf(file, 0);
    for (size_t i = 1; i < file->instances.count; i++) {
        if (!IsText(ClockOf(file, i), (const char *)clock.at, EbBytesLeft(&clock))) {
            return EbBaseDoubt(base, EB_CAVEAT_CLOCK, 0, EB_FOREVER,
                               "the instances have different trace clocks, so their events may be "
                               "out of order; record them all with the same -C");
        }
    }
    if (!HasCounterClock(file)) {
        return EbWarnOfOptions(file->import, EB_TAKES_FREQUENCY, "a trace timed in nanoseconds");
    }
    return file->import->frequency != 0 ||
           EbBaseDoubt(base, EB_CAVEAT_CLOCK, 0, EB_FOREVER,
                       "the trace clock %.*s does not count nanoseconds, so the times are its "
                       "ticks; give its rate with -frequency",
                       (int)EbBytesLeft(&clock), (const char *)clock.at);
}

/* The file's uname is the system, the host's name, the release and the machine. */
static bool
SetTarget(const EbDatFile *file, uint64_t frequency)
{
    EbByteReader uname = file->uname;
    EbTakeUntil(&uname, ' ');
    EbTakeUntil(&uname, ' ');
    const EbByteReader release = EbTakeUntil(&uname, ' ');
    if (file->cpuCount > EB_MAX_CPUS) {
        return EB_FAIL(file->engine, EB_ERROR_LIMIT, "cpus", NULL,
                       "%s: the trace has more than %d CPUs", file->import->file, EB_MAX_CPUS);
    }
    return EbSetLinuxTarget(file->records, file->catalog, release,
                            file->cpuCount > 0 ? (uint32_t)file->cpuCount : 1,
                            frequency ? frequency : EB_SECOND);
}

/* Each line is a thread's id, a space and its name. */
static bool
NameThreads(const EbDatFile *file)
{
    bool isGood = true;
    for (EbByteReader lines = file->commandLines; isGood && lines.at < lines.end;) {
        EbByteReader line = EbTakeUntil(&lines, '\n');
        const uint64_t id = EbTakeDigits(&line, 10);
        isGood = !EbTakeIf(&line, " ", 1) || IsText(line, "<...>", strlen("<...>")) ||
                 EbDescribeThread(file->records, id, (const char *)line.at, EbBytesLeft(&line), 0);
    }
    return isGood;
}

static bool
WarnOfMissingParts(const EbDatFile *file, const char *loss)
{
    const uint64_t size = EbBytesLeft(&file->whole);
    const uint64_t cut = file->cutOffset < size ? file->cutOffset : size;
    bool isGood = file->lostNamesOffset == 0 ||
                  EbWarnOfDamage(file->records, file->lostNamesOffset,
                                 "the names at byte %" PRIu64 " are cut off or damaged",
                                 file->lostNamesOffset);
    if (file->cutOffset != 0) {
        /* The missing table may be that of an instance with any events, on any CPU. */
        isGood = isGood &&
                 EbWarnOfDamage(file->records, cut,
                                "a table of CPUs is missing at byte %" PRIu64 ", so whole streams "
                                "may be too, and the CPUs of others are numbered by guess",
                                cut) &&
                 EbBaseDoubt(file->import->base, EB_CAVEAT_LOST, 0, EB_FOREVER,
                             "the file is cut off, and may lack events of any time");
    }
    return isGood && (!loss || EbWarnOfDamage(file->records, size,
                                              "the log ends at byte %" PRIu64 ": %s", size, loss));
}

static bool
ReadFile(EbDatFile *file, const char *loss)
{
    file->catalog = EbCatalogCreate(EbRecordsArena(file->records));
    if (!file->catalog || !EbDatReadHeader(file) || !EbDatUnpackStreams(file)) {
        return false;
    }
    const uint64_t frequency = HasCounterClock(file) ? file->import->frequency : 0;
    return SetTarget(file, frequency) && DoubtClocks(file) && NameThreads(file) &&
           EbDatReadStreams(file, frequency) && WarnOfMissingParts(file, loss) &&
           EbRecordsFinish(file->records);
}

static bool
Read(EbImport *import)
{
    EbEngine *engine = import->base->engine;
    EbRecords *records = EbRecordsCreate(import);
    EbContents contents;
    if (!records || !EbRecordsReadWhole(records, &contents)) {
        EbRecordsDestroy(records);
        return false;
    }
    const EbByteReader nothing = EbReaderOf(contents.bytes, 0, false);
    EbDatFile file = {import,
                      engine,
                      records,
                      contents.bytes,
                      EbReaderOf(contents.bytes, contents.size, false),
                      .commandLines = nothing,
                      .uname = nothing,
                      .clock = nothing,
                      .countedBuffer = nothing};
    const bool isRead = ReadFile(&file, contents.loss);
    for (size_t i = 0; i < file.instances.count; i++) {
        EbPayloadsFree(&file.instances.items[i].payloads);
    }
    EbFree(engine, file.instances.items);
    EbFree(engine, file.streams.items);
    EbFree(engine, file.statistics.items);
    EbFree(engine, file.chunks.items);
    EbRecordsDestroy(records);
    return isRead;
}

const EbFormat ebTraceDatFormat = {
    .name = "tracedat",
    .title = "trace-cmd files",
    .noun = "a trace.dat file",
    .fileNoun = "a trace",
    .extensions = "",
    .abilities = EB_TAKES_MAPS | EB_TAKES_FREQUENCY,
    .probe = Probe,
    .read = Read,
};

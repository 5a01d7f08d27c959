/*
 * Goes through the records of a perf.data file three times: to count the CPUs, to declare the types
 * that occur, and to add the samples.
 */
#include <inttypes.h>

#include "formats/perf/file.h"
#include "store/caveats.h"

enum { RECORDS_PER_POLL = 1 << 16, LOST_BY_FILTER = 1 << 15 };

typedef struct Reader {
    EbPerfFile *file;
    EbPayloads payloads;
    bool isUnpacked; /* the current record was compressed */

    /* perf in a container sees other ids than the kernel's, which are in the payloads. */
    bool hasOwnIds;
    EbMap nameByThread;
    EB_ARRAY(EbByteReader) names;
    uint32_t latestThread;

    bool lacksTimes;
    bool lacksFormats;
    bool hasSwitches;
    bool hasThinnedTracepoints;
    bool hasUnplacedDamage;
    uint64_t placedLosses; /* the counts of events, of the records that say when they were lost */
    uint64_t otherLosses;
    EbTime latestTimes[EB_MAX_CPUS];
} Reader;

typedef bool Visitor(Reader *reader, const EbPerfRecord *record);

static bool
VisitRun(Reader *reader, EbByteReader *run, Visitor *visit)
{
    const EbImport *import = reader->file->import;
    EbPerfRecord record;
    for (uint64_t count = 1; EbPerfTakeRecord(run, &record); count++) {
        if (!visit(reader, &record) ||
            (count % RECORDS_PER_POLL == 0 &&
             !EbPoll(reader->file->engine, import->done / 2, import->total))) {
            return false;
        }
    }
    return true;
}

static bool
VisitAll(Reader *reader, Visitor *visit)
{
    EbPerfFile *file = reader->file;
    EbByteReader plain = file->data;
    EbByteReader unpacked = file->unpacked;
    reader->isUnpacked = false;
    if (!VisitRun(reader, &plain, visit)) {
        return false;
    }
    reader->isUnpacked = true;
    const bool isGood = VisitRun(reader, &unpacked, visit);
    if (plain.isShort) {
        EbPerfNoteFault(file, EbPerfOffsetOf(file, plain.at), "a record is cut off or damaged");
    } else if (unpacked.isShort) {
        EbPerfNoteFault(file, file->packedOffset, "the compressed records are cut off or damaged");
    }
    return isGood;
}

static bool
CountCpus(Reader *reader, const EbPerfRecord *record)
{
    EbPerfFile *file = reader->file;
    if (record->type == PERF_SAMPLE) {
        const EbPerfSample sample = EbPerfParseSample(file, record->body);
        if (sample.attribute && sample.cpu >= file->cpuCount) {
            file->cpuCount = sample.cpu + 1;
        }
    }
    return true;
}

static bool
IsTracepoint(const EbPerfSample *sample)
{
    return sample->attribute->kind == PERF_TRACEPOINT &&
           sample->attribute->sampleType & PERF_HAS_RAW;
}

/* NULL unless the sample is of a tracepoint whose format the file has. */
static const EbKernelEvent *
KernelEventOf(const Reader *reader, const EbPerfSample *sample)
{
    return IsTracepoint(sample)
               ? EbEventOfPayload(&reader->payloads, sample->raw.at, EbBytesLeft(&sample->raw))
               : NULL;
}

static bool
Survey(Reader *reader, const EbPerfRecord *record)
{
    const EbPerfFile *file = reader->file;
    const EbPerfSample sample =
        record->type == PERF_SAMPLE ? EbPerfParseSample(file, record->body) : (EbPerfSample){0};
    EbPerfAttribute *attribute = sample.attribute;
    if (!attribute) {
        return true;
    }
    reader->lacksTimes |= !(attribute->sampleType & PERF_HAS_TIME);
    reader->hasThinnedTracepoints |= attribute->kind == PERF_TRACEPOINT && attribute->isThinned;
    if (IsTracepoint(&sample) &&
        !EbSurveyPayload(&reader->payloads, sample.raw.at, EbBytesLeft(&sample.raw))) {
        return false;
    }
    const EbKernelEvent *event = KernelEventOf(reader, &sample);
    if (!event) {
        reader->lacksFormats |= IsTracepoint(&sample);
        return attribute->type != EB_NONE || EbPerfDeclareSamples(file, attribute);
    }
    reader->hasSwitches |= event->previousTask.name != NULL;
    reader->hasOwnIds |= event->writer.name && sample.thread != EB_NONE &&
                         sample.thread != EbLoad(sample.raw.at + event->writer.offset,
                                                 event->writer.size, file->whole.isBigEndian);
    return true;
}

static uint64_t
PlaceOf(const Reader *reader, const EbPerfRecord *record)
{
    return reader->isUnpacked
               ? reader->file->packedOffset
               : EbPerfOffsetOf(reader->file, record->body.at) - PERF_RECORD_HEAD_SIZE;
}

/* `name` is an index in `names`, or EB_NONE. */
static bool
DescribeThread(Reader *reader, uint32_t process, uint32_t thread, uint32_t name)
{
    if (reader->hasOwnIds || thread == EB_NONE) {
        return true;
    }
    const EbByteReader text = name == EB_NONE ? (EbByteReader){0} : reader->names.items[name];
    return (name == EB_NONE ||
            EbMapPut(reader->file->engine, &reader->nameByThread, thread, name)) &&
           EbDescribeThread(reader->file->records, thread, (const char *)text.at,
                            name == EB_NONE ? 0 : EbBytesLeft(&text),
                            process == EB_NONE ? 0 : process);
}

static bool
AddSample(Reader *reader, const EbPerfRecord *record)
{
    EbRecords *records = reader->file->records;
    const EbPerfSample sample = EbPerfParseSample(reader->file, record->body);
    if (!sample.attribute) {
        reader->hasUnplacedDamage = true;
        return EbWarnOfDamage(records, PlaceOf(reader, record),
                              "the sample at byte %" PRIu64 " cannot be true, and is left out",
                              PlaceOf(reader, record));
    }
    if (sample.thread != reader->latestThread &&
        !DescribeThread(reader, sample.process, sample.thread, EB_NONE)) {
        return false;
    }
    reader->latestThread = sample.thread;
    reader->latestTimes[sample.cpu] = sample.time;
    const EbKernelEvent *event = KernelEventOf(reader, &sample);
    return event ? EbAddInPlace(records, sample.cpu, sample.time,
                                EbTypeOfPayload(event, sample.raw.at, EbBytesLeft(&sample.raw)),
                                sample.raw.at)
                 : EbAddInPlace(records, sample.cpu, sample.time, sample.attribute->type,
                                record->body.at);
}

/* The kernel writes this record when the CPU's buffer has room again. */
static bool
AddLoss(Reader *reader, const EbPerfRecord *record)
{
    const EbPerfFile *file = reader->file;
    const EbPerfSample trailer = EbPerfParseTrailer(file, record->body);
    EbByteReader body = EbReaderAt(record->body, 8);
    const uint64_t count = EbTakeNumber(&body, 8);
    const bool isPlaced = trailer.attribute && trailer.cpu < file->cpuCount &&
                          trailer.attribute->sampleType & PERF_HAS_CPU &&
                          trailer.time >= reader->latestTimes[trailer.cpu];
    reader->placedLosses += count;
    reader->hasUnplacedDamage |= !isPlaced;
    return EbWarnOfDamage(file->records, PlaceOf(reader, record),
                          "the kernel dropped %" PRIu64 " events before byte %" PRIu64
                          "; record with a larger buffer (perf's -m)",
                          count, PlaceOf(reader, record)) &&
           (!isPlaced || EbAddLoss(file->records, trailer.cpu, reader->latestTimes[trailer.cpu],
                                   trailer.time, "dropped"));
}

static bool
Add(Reader *reader, const EbPerfRecord *record)
{
    if (record->type == PERF_SAMPLE) {
        return AddSample(reader, record);
    }
    EbByteReader body = record->body;
    if (record->type == PERF_LOST_SAMPLES && !(record->flags & LOST_BY_FILTER)) {
        reader->otherLosses += EbTakeNumber(&body, 8);
    } else if (record->type == PERF_COMM) {
        const uint32_t process = (uint32_t)EbTakeNumber(&body, 4);
        const uint32_t thread = (uint32_t)EbTakeNumber(&body, 4);
        const EbByteReader name = EbTakeUntil(&body, '\0');
        return EB_PUSH(reader->file->engine, &reader->names, name) &&
               DescribeThread(reader, process, thread, (uint32_t)reader->names.count - 1);
    } else if (record->type == PERF_FORK) {
        const uint32_t process = (uint32_t)EbTakeNumber(&body, 4);
        EbTakeBytes(&body, 4); /* the parent's process */
        const uint32_t thread = (uint32_t)EbTakeNumber(&body, 4);
        const uint32_t parent = (uint32_t)EbTakeNumber(&body, 4);

        /* Each CPU has its own buffer, so the thread's later name may have come first. */
        const bool isNamed = EbMapGet(&reader->nameByThread, thread) != EB_NONE;
        return DescribeThread(reader, process, thread,
                              isNamed ? EB_NONE : EbMapGet(&reader->nameByThread, parent));
    }
    return record->type != PERF_LOST || AddLoss(reader, record);
}

static bool
RecordCaveats(const Reader *reader)
{
    const EbPerfFile *file = reader->file;
    const struct {
        bool holds;
        EbCaveatKind kind;
        const char *text;
    } caveats[] = {
        {reader->lacksTimes, EB_CAVEAT_CLOCK, "some samples have no time; record with -T"},
        {reader->lacksFormats, EB_CAVEAT_UNLOGGED,
         "the file does not describe the fields of some tracepoints, so their meaning is not "
         "known"},
        {reader->hasSwitches && file->isOfSomeThreads, EB_CAVEAT_SCHEDULE,
         "only some threads were recorded, so who ran is not known; record with -a"},
        {reader->hasThinnedTracepoints, EB_CAVEAT_LOST,
         "tracepoints were sampled, so most of their events are missing; record with -c 1"},
        {reader->hasUnplacedDamage || reader->otherLosses > reader->placedLosses, EB_CAVEAT_LOST,
         "samples were lost, and the file does not say when"},
        {file->fault && file->cpuCount > 1, EB_CAVEAT_LOST,
         "each CPU's samples are written in turn, so those missing may be of any time"},
    };
    bool isGood = true;
    for (size_t i = 0; isGood && i < EB_COUNT_OF(caveats); i++) {
        isGood = !caveats[i].holds || EbBaseDoubt(file->import->base, caveats[i].kind, 0,
                                                  EB_FOREVER, "%s", caveats[i].text);
    }
    return isGood;
}

/* Samples that do not say their CPU are all put on the first. */
static bool
SetTarget(Reader *reader)
{
    EbPerfFile *file = reader->file;
    const bool hasCpus = file->attributes.items->sampleType & PERF_HAS_CPU;
    file->cpuCount =
        hasCpus && file->cpuCount > 0 && file->cpuCount <= EB_MAX_CPUS ? file->cpuCount : 1;
    return VisitAll(reader, CountCpus) &&
           EbSetLinuxTarget(file->records, file->catalog, file->release, file->cpuCount, EB_SECOND);
}

bool
EbPerfReadEvents(EbPerfFile *file)
{
    Reader reader = {file, {file->records, file->catalog, .instance = ""}, .latestThread = EB_NONE};
    const bool isGood = SetTarget(&reader) && VisitAll(&reader, Survey) && VisitAll(&reader, Add) &&
                        RecordCaveats(&reader);
    EbPayloadsFree(&reader.payloads);
    EbMapFree(file->engine, &reader.nameByThread);
    EbFree(file->engine, reader.names.items);
    return isGood;
}

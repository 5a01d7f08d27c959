/*
 * Goes through the records of a perf.data file twice: to find the CPUs and the types that occur,
 * and to add the samples.
 */
#include <inttypes.h>

#include "formats/perf/samples.h"
#include "store/caveats.h"

enum { RECORDS_PER_POLL = 1 << 16, PREFETCHED_BYTES = 2048, LOST_BY_FILTER = 1 << 15 };

typedef struct Reader {
    EbPerfFile *file;
    EbPayloads payloads;
    bool isUnpacked; /* the current record was compressed */

    /* perf in a container sees other ids than the kernel's, which are in the payloads. */
    bool hasOwnIds;
    EbMap nameByThread;
    EB_ARRAY(EbByteReader) names;
    uint32_t latestThread;

    EbTime newest;   /* of the samples so far */
    EbTime disorder; /* the most by which a sample is older than one before it in the file */

    bool lacksTimes;
    bool lacksFormats;
    bool hasSwitches;
    bool hasThinnedTracepoints;
    bool hasUnplacedDamage;
    uint64_t placedLosses; /* the counts of events, of the records that say when they were lost */
    uint64_t otherLosses;
    EbTime latestTimes[EB_MAX_CPUS];
    EbTime oldestKept[EB_MAX_CPUS]; /* in a buffer that may have been overwritten, or 0 */
} Reader;

typedef bool Visitor(Reader *reader, const EbPerfRecord *record);

static EB_FORCE_INLINE bool
VisitRun(Reader *reader, bool isUnpacked, Visitor *visit)
{
    EbPerfFile *file = reader->file;
    const EbImport *import = file->import;
    EbByteReader run = isUnpacked ? file->unpacked : file->data;
    reader->isUnpacked = isUnpacked;
    EbPerfRecord record;
    for (uint64_t count = 1; EbPerfTakeRecord(&run, &record); count++) {
        /* Each record's place depends on the one before, so the processor cannot guess far. */
        if (EbBytesLeft(&run) > PREFETCHED_BYTES + 64) {
            EB_PREFETCH(run.at + PREFETCHED_BYTES);
            EB_PREFETCH(run.at + PREFETCHED_BYTES + 64);
        }
        if (!visit(reader, &record) || (count % RECORDS_PER_POLL == 0 &&
                                        !EbPoll(file->engine, import->done / 2, import->total))) {
            return false;
        }
    }
    if (run.isShort) {
        EbPerfNoteFault(file, isUnpacked ? file->packedOffset : EbPerfOffsetOf(file, run.at),
                        "a record is cut off or damaged");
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

static uint64_t
PlaceOf(const Reader *reader, const EbPerfRecord *record)
{
    return reader->isUnpacked
               ? reader->file->packedOffset
               : EbPerfOffsetOf(reader->file, record->body.at) - PERF_RECORD_HEAD_SIZE;
}

static inline bool
SurveySample(Reader *reader, const EbPerfRecord *record)
{
    EbPerfFile *file = reader->file;
    EbPerfSample sample;
    EbPerfParseSample(file, &record->body, &sample);
    EbPerfAttribute *attribute = sample.attribute;
    if (!attribute) {
        return true;
    }
    file->cpuCount = sample.cpu < file->cpuCount ? file->cpuCount : sample.cpu + 1;
    EbNoteTracedCpu(file->records, sample.cpu);
    if (sample.time > reader->newest) {
        reader->newest = sample.time;
    } else if (reader->newest - sample.time > reader->disorder) {
        reader->disorder = reader->newest - sample.time;
    }
    EbTime *oldest = &reader->oldestKept[sample.cpu];
    if (EB_RARELY(attribute->mayOverwrite) && (*oldest == 0 || sample.time < *oldest)) {
        *oldest = sample.time;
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

static inline bool
Survey(Reader *reader, const EbPerfRecord *record)
{
    EbPerfFile *file = reader->file;
    if (record->type == PERF_SAMPLE) {
        return SurveySample(reader, record);
    }
    if (record->type == PERF_LOST) {
        reader->disorder = INT64_MAX; /* a loss is told only when it is over */
    } else if ((record->type == PERF_COMPRESSED || record->type == PERF_COMPRESSED_PADDED) &&
               file->packedOffset == 0) {
        file->packedOffset = PlaceOf(reader, record);
    }
    return true;
}

/* `name` is an index in `names`, or EB_NONE. */
static bool
DescribeThread(Reader *reader, uint32_t process, uint32_t thread, uint32_t name)
{
    if (reader->hasOwnIds || thread == EB_NONE) {
        return true;
    }
    const EbByteReader nameless = EbReaderOf(reader->file->whole.at, 0, false);
    const EbByteReader text = name == EB_NONE ? nameless : reader->names.items[name];
    return (name == EB_NONE ||
            EbMapPut(reader->file->engine, &reader->nameByThread, thread, name)) &&
           EbDescribeThread(reader->file->records, thread, (const char *)text.at,
                            EbBytesLeft(&text), process == EB_NONE ? 0 : process);
}

static bool
LeaveOut(Reader *reader, const EbPerfRecord *record)
{
    reader->hasUnplacedDamage = true;
    return EbWarnOfDamage(reader->file->records, PlaceOf(reader, record),
                          "the record at byte %" PRIu64 " cannot be true, and is left out",
                          PlaceOf(reader, record));
}

static inline bool
AddSample(Reader *reader, const EbPerfRecord *record)
{
    EbRecords *records = reader->file->records;
    EbPerfSample sample;
    EbPerfParseSample(reader->file, &record->body, &sample);
    if (!sample.attribute) {
        return LeaveOut(reader, record);
    }
    if (sample.thread != reader->latestThread &&
        !DescribeThread(reader, sample.process, sample.thread, EB_NONE)) {
        return false;
    }
    reader->latestThread = sample.thread;
    reader->latestTimes[sample.cpu] = sample.time;
    const EbKernelEvent *event = KernelEventOf(reader, &sample);
    const uint32_t type = event ? EbTypeOfPayload(event, sample.raw.at, EbBytesLeft(&sample.raw))
                                : sample.attribute->type;
    const uint8_t *fields = event ? sample.raw.at : record->body.at;
    if (reader->disorder == 0) {
        return EbAddInOrder(records, sample.cpu, sample.time, type, fields);
    }
    return EbAddInPlace(records, sample.cpu, sample.time, type, fields) &&
           EbSettleUpTo(records, sample.time - reader->disorder);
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
AddOverwriting(const Reader *reader)
{
    const EbPerfFile *file = reader->file;
    bool isWarned = false;
    for (uint32_t cpu = 0; cpu < file->cpuCount; cpu++) {
        if (reader->oldestKept[cpu] == 0) {
            continue;
        }
        if (!EbAddLoss(file->records, cpu, 0, reader->oldestKept[cpu], "overwritten") ||
            (!isWarned &&
             !EbWarnOfDamage(file->records, EbPerfOffsetOf(file, file->data.at),
                             "with --overwrite, each CPU has only its latest samples"))) {
            return false;
        }
        isWarned = true;
    }
    return true;
}

/* The kernel and perf have used about 90 types so far. simpleperf numbers its own from 32768. */
static bool
IsPlausibleType(uint32_t type)
{
    return (type > 0 && type < 128) || (type >= 32768 && type < 32768 + 128);
}

static inline bool
Add(Reader *reader, const EbPerfRecord *record)
{
    if (record->type == PERF_SAMPLE) {
        return AddSample(reader, record);
    }
    if (!IsPlausibleType(record->type)) {
        return LeaveOut(reader, record);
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
ReadRecords(Reader *reader)
{
    EbPerfFile *file = reader->file;
    const bool hasCpus = file->attributes.items->cpuOffset >= 0;
    file->cpuCount = hasCpus && file->cpuCount <= EB_MAX_CPUS ? file->cpuCount : 0;
    return EbSetLinuxTarget(file->records, file->catalog, file->release, 1, EB_SECOND) &&
           VisitRun(reader, false, Survey) && (file->packedOffset == 0 || EbPerfUnpack(file)) &&
           VisitRun(reader, true, Survey) && EbRaiseCpuCount(file->records, file->cpuCount) &&
           AddOverwriting(reader) && VisitRun(reader, false, Add) && VisitRun(reader, true, Add);
}

bool
EbPerfReadEvents(EbPerfFile *file)
{
    Reader reader = {file, {file->records, file->catalog, .instance = ""}, .latestThread = EB_NONE};
    const bool isGood = ReadRecords(&reader) && RecordCaveats(&reader);
    EbPayloadsFree(&reader.payloads);
    EbMapFree(file->engine, &reader.nameByThread);
    EbFree(file->engine, reader.names.items);
    return isGood;
}

/*
 * The parts of a perf.data file. <linux/perf_event.h> has the layouts of the kernel's records.
 *
 * A file has a header, which points to the attributes, the records and the features. A pipe has
 * only records, some of which carry the attributes and the features.
 */
#ifndef EB_PERF_FILE_H
#define EB_PERF_FILE_H

#include "import/tracefs/payloads.h"

/* The types from 64 on are perf's own, and not the kernel's. */
enum {
    PERF_LOST = 2,
    PERF_COMM = 3,
    PERF_FORK = 7,
    PERF_SAMPLE = 9,
    PERF_LOST_SAMPLES = 13,
    PERF_ATTRIBUTE = 64,
    PERF_TRACING_DATA = 66,
    PERF_AUXILIARY = 71,
    PERF_THREAD_MAP = 73,
    PERF_EVENT_UPDATE = 78,
    PERF_FEATURE = 80,
    PERF_COMPRESSED = 81,
    PERF_COMPRESSED_PADDED = 83
};

/* The bits of an attribute's sample_type. */
enum {
    PERF_HAS_IP = 1 << 0,
    PERF_HAS_TID = 1 << 1,
    PERF_HAS_TIME = 1 << 2,
    PERF_HAS_ADDRESS = 1 << 3,
    PERF_HAS_READ = 1 << 4,
    PERF_HAS_CALLCHAIN = 1 << 5,
    PERF_HAS_ID = 1 << 6,
    PERF_HAS_CPU = 1 << 7,
    PERF_HAS_PERIOD = 1 << 8,
    PERF_HAS_STREAM_ID = 1 << 9,
    PERF_HAS_RAW = 1 << 10,
    PERF_HAS_IDENTIFIER = 1 << 16
};

enum { PERF_TRACEPOINT = 2, PERF_RECORD_HEAD_SIZE = 8 };

/* What was asked of the kernel for one event, such as cycles or sched_switch. */
typedef struct EbPerfAttribute {
    uint32_t kind;
    uint64_t config; /* a tracepoint's is the id of its format */
    uint64_t sampleType;
    uint64_t readFormat;
    bool isThinned;    /* only some of its occurrences are recorded */
    bool mayOverwrite; /* the kernel kept only the latest samples, and counted no others */
    bool hasTrailer;   /* records other than samples end with a time, a CPU and such */
    EbByteReader name;

    /* Offsets in a sample, or -1. The parts up to `fixedSize` have 8 bytes each. */
    int32_t idOffset;
    int32_t threadOffset;
    int32_t timeOffset;
    int32_t cpuOffset;
    int32_t fixedSize;

    uint32_t type; /* for the samples that no format describes; EB_NONE until one occurs */
} EbPerfAttribute;

typedef struct EbPerfRecord {
    uint32_t type;
    uint16_t flags;
    EbByteReader body;
    EbByteReader attachment; /* a few types have bytes after them that their size leaves out */
} EbPerfRecord;

typedef struct EbPerfFile {
    EbImport *import;
    EbEngine *engine;
    EbRecords *records;
    EbByteReader whole;
    EbByteReader data;     /* the records that are in the file as they are */
    EbByteReader unpacked; /* the records that were compressed */
    uint64_t packedOffset; /* of the first of them in the file */

    EB_ARRAY(EbPerfAttribute) attributes;
    EbMap attributeById;
    EbCatalog *catalog;
    EbByteReader release;
    uint32_t cpuCount;
    bool isOfSomeThreads; /* and not of whole CPUs */

    /* Where the file is first found to be incomplete, and how. */
    uint64_t faultOffset;
    const char *fault;
} EbPerfFile;

static inline uint64_t
EbPerfOffsetOf(const EbPerfFile *file, const uint8_t *address)
{
    return (uint64_t)(address - file->whole.at);
}

/* For EbPerfTakeRecord: finds the attachment. Returns the whole size, or 0 if it is cut off. */
size_t EbPerfAttach(EbPerfRecord *record, const EbByteReader *run);

/* False at the end. The run is then short, unless it has ended with a whole record. */
static inline bool
EbPerfTakeRecord(EbByteReader *run, EbPerfRecord *record)
{
    const size_t left = EbBytesLeft(run);
    size_t size = left >= PERF_RECORD_HEAD_SIZE ? EbLoad16(run->at + 6, run->isBigEndian) : 0;
    if (size >= PERF_RECORD_HEAD_SIZE && size <= left) {
        record->type = EbLoad32(run->at, run->isBigEndian);
        record->flags = EbLoad16(run->at + 4, run->isBigEndian);
        record->body = EbReaderOf(run->at + PERF_RECORD_HEAD_SIZE, size - PERF_RECORD_HEAD_SIZE,
                                  run->isBigEndian);
        size = EB_RARELY(record->type >= PERF_TRACING_DATA) ? EbPerfAttach(record, run) : size;
    }
    if (size < PERF_RECORD_HEAD_SIZE || size > left) {
        run->isShort = left > 0;
        return false;
    }
    run->at += size;
    return true;
}

/* header.c */

/* Finds the records, and reads all that describes them. */
bool EbPerfReadHeader(EbPerfFile *file);

void EbPerfNoteFault(EbPerfFile *file, uint64_t offset, const char *fault);

/* unpack.c: fills `unpacked`, from the compressed record at `packedOffset` and those after it. */
bool EbPerfUnpack(EbPerfFile *file);

/* events.c: turns the samples into records. It sets the target. */
bool EbPerfReadEvents(EbPerfFile *file);

#endif

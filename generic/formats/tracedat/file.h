/*
 * The parts of a trace.dat file, as trace-cmd.dat.v6(5) and trace-cmd.dat.v7(5) describe them.
 *
 * An instance is one of the kernel's trace buffers. A stream is the pages of one CPU of an
 * instance.
 */
#ifndef EB_TRACEDAT_FILE_H
#define EB_TRACEDAT_FILE_H

#include "import/tracefs/payloads.h"

enum { DAT_MOST_INSTANCES = 256, DAT_MOST_STREAMS = 16 * EB_MAX_CPUS };

typedef enum EbDatCompression { DAT_PLAIN, DAT_ZSTD, DAT_ZLIB } EbDatCompression;

typedef struct EbDatInstance {
    const char *name;
    EbByteReader clock;
    uint32_t pageSize;
    uint64_t offset; /* of its section or its table of CPUs */
    EbPayloads payloads;
} EbDatInstance;

typedef struct EbDatStream {
    uint32_t instance;
    uint32_t cpu;
    uint64_t offset;
    uint64_t size; /* as the file states it */
    bool isCompressed;
    bool isCut;     /* the file ends before the stream does */
    uint8_t *pages; /* unpacked */
    size_t length;
} EbDatStream;

/* What the kernel counted for a stream, in per_cpu/cpuN/stats. */
typedef struct EbDatStatistics {
    EbByteReader instance;
    uint64_t cpu;
    uint64_t kept;
    uint64_t overwritten;
    uint64_t dropped;     /* because the buffer was full, and was not to be overwritten */
    uint64_t uncommitted; /* lost to nested events that filled the whole buffer */
    bool wasRead;
} EbDatStatistics;

/* Up to ten pages, compressed together. */
typedef struct EbDatChunk {
    EbByteReader packed;
    uint8_t *pages;
    size_t length;
} EbDatChunk;

typedef struct EbDatFile {
    EbImport *import;
    EbEngine *engine;
    EbRecords *records;
    uint8_t *bytes;
    EbByteReader whole;
    EbCatalog *catalog;
    EbDatCompression compression;
    uint64_t unpackedSize; /* so far */

    uint64_t cpuCount;
    EbByteReader commandLines;
    EbByteReader uname;
    EbByteReader clock;         /* of any instance that names none */
    EbByteReader countedBuffer; /* the instance that the next statistics are of */
    EB_ARRAY(EbDatInstance) instances;
    EB_ARRAY(EbDatStream) streams;
    EB_ARRAY(EbDatStatistics) statistics;
    EB_ARRAY(EbDatChunk) chunks; /* in the order of their pages in memory */

    /* A stamp is multiplied, shifted and then offset. A multiplier of 0 leaves it as it is. */
    uint32_t tscMultiplier;
    uint32_t tscShift;
    uint64_t timeOffset;

    uint64_t cutOffset;       /* where an instance's table of CPUs is missing, or 0 */
    uint64_t lostNamesOffset; /* of a damaged section of symbols, texts or command lines, or 0 */
} EbDatFile;

static inline uint64_t
EbDatOffsetOf(const EbDatFile *file, const uint8_t *address)
{
    return (uint64_t)(address - file->bytes);
}

/* header.c */

/* Finds the streams, and reads all that describes them. */
bool EbDatReadHeader(EbDatFile *file);

/* Sets the error for a part that is cut off or cannot be true, and returns false. */
bool EbDatRefuse(const EbDatFile *file, uint64_t offset, const char *part);

/* For a file that holds a latency tracer's text in place of pages. */
bool EbDatRefuseText(const EbDatFile *file, uint64_t offset);

bool EbDatAddInstance(EbDatFile *file, EbDatInstance instance);

/* Adds a stream to the latest instance. */
bool EbDatAddStream(EbDatFile *file, uint64_t cpu, EbDatStream stream);

/* options.c: reads an option that means the same in both versions, and ignores any other. */
bool EbDatReadOption(EbDatFile *file, uint64_t id, EbByteReader data);

/* The clock that is in brackets in the text of trace_clock. */
EbByteReader EbDatChosenClock(EbByteReader clocks);

/* NULL if the file has no statistics for the CPU. */
const EbDatStatistics *EbDatStatisticsOf(const EbDatFile *file, const char *instance, uint64_t cpu);

/* sections.c: reads a version 7 file, from the name of its compression on. */
bool EbDatReadSections(EbDatFile *file, EbByteReader rest);

/* salvage.c: guesses the streams of a section whose table of CPUs is cut off. */
bool EbDatSalvageStreams(EbDatFile *file, EbByteReader section, bool isCompressed);

/* chunks.c */

/* Replaces a compressed section's bytes with the unpacked ones. Leaves it short if it is damaged.
 */
bool EbDatUnpackSection(EbDatFile *file, EbByteReader *section);

/* Gives each stream its pages. Those of a damaged chunk cannot be true, so that a walk finds it. */
bool EbDatUnpackStreams(EbDatFile *file);

/* The offset in the file of a stream's byte, or of the chunk that has it. */
uint64_t EbDatPlaceOf(const EbDatFile *file, const EbDatStream *stream, const uint8_t *address);

#endif

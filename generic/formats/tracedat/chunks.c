/*
 * Unpacks the compressed parts of a trace.dat file. Each is its packed size, its unpacked size, and
 * one zstd frame or zlib stream.
 */
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

#include "formats/tracedat/file.h"
#include "util/worker.h"

enum {
    /* The best that each method can do, on a run of one byte. */
    BEST_ZSTD_RATIO = 32768,
    BEST_ZLIB_RATIO = 1032,

    LARGEST_UNPACKED = 128 << 20,
    CHUNKS_PER_JOB = 64
};

typedef struct Job {
    EbDatCompression compression;
    ZSTD_DCtx *zstd;
    const EbDatChunk *first;
    const EbDatChunk *end;
} Job;

/* The chunk's `length` is 0 if its sizes cannot be true. */
static EbDatChunk
TakeChunk(const EbDatFile *file, EbByteReader *rest)
{
    const uint64_t packedSize = EbTakeNumber(rest, 4);
    const uint64_t size = EbTakeNumber(rest, 4);
    EbDatChunk chunk = {.packed = EbTakeBytes(rest, packedSize)};
    const bool isZstd = file->compression == DAT_ZSTD;
    const unsigned long long stated =
        isZstd ? ZSTD_getFrameContentSize(chunk.packed.at, EbBytesLeft(&chunk.packed)) : size;
    if (file->compression != DAT_PLAIN && !rest->isShort && size <= LARGEST_UNPACKED &&
        size <= packedSize * (isZstd ? BEST_ZSTD_RATIO : BEST_ZLIB_RATIO) &&
        (stated == size || stated == ZSTD_CONTENTSIZE_UNKNOWN)) {
        chunk.length = (size_t)size;
    }
    return chunk;
}

static bool
Unpack(const Job *job, const EbDatChunk *chunk)
{
    const size_t packedSize = EbBytesLeft(&chunk->packed);
    if (job->compression == DAT_ZSTD) {
        return ZSTD_decompressDCtx(job->zstd, chunk->pages, chunk->length, chunk->packed.at,
                                   packedSize) == chunk->length;
    }
    uLongf length = (uLongf)chunk->length;
    return uncompress(chunk->pages, &length, chunk->packed.at, (uLong)packedSize) == Z_OK &&
           length == chunk->length;
}

static bool
BeginJob(const EbDatFile *file, Job *job)
{
    *job = (Job){file->compression, .zstd = ZSTD_createDCtx()};
    return job->zstd || EB_FAIL(file->engine, EB_ERROR_MEMORY, NULL, NULL, "out of memory");
}

static bool
CountUnpacked(EbDatFile *file, uint64_t size)
{
    const char *name = file->import->file;
    file->unpackedSize += size;
    return (file->unpackedSize <= EB_MAX_LOG_BYTES || EbFailAsTooLarge(file->engine, name)) &&
           EbCheckExpansion(file->engine, name, "compressed", EbBytesLeft(&file->whole),
                            file->unpackedSize);
}

bool
EbDatUnpackSection(EbDatFile *file, EbByteReader *section)
{
    EbDatChunk chunk = TakeChunk(file, section);
    section->isShort = true;
    if (chunk.length == 0) {
        return true;
    }
    Job job;
    chunk.pages =
        CountUnpacked(file, chunk.length) ? EbAllocate(file->engine, chunk.length, 1) : NULL;
    if (!chunk.pages || !EbRecordsKeep(file->records, chunk.pages) || !BeginJob(file, &job)) {
        return false;
    }
    if (Unpack(&job, &chunk)) {
        *section = EbReaderOf(chunk.pages, chunk.length, section->isBigEndian);
    }
    ZSTD_freeDCtx(job.zstd);
    return true;
}

/* A chunk whose sizes lie stands for one page, which will be found to be damaged. */
static bool
ListChunks(EbDatFile *file, EbDatStream *stream, EbByteReader rest)
{
    const uint32_t pageSize = file->instances.items[stream->instance].pageSize;
    for (uint64_t count = EbTakeNumber(&rest, 4); count > 0; count--) {
        EbDatChunk chunk = TakeChunk(file, &rest);
        if (rest.isShort) {
            break;
        }
        const bool isSound = chunk.length > 0 && chunk.length % pageSize == 0;
        if (!isSound) {
            chunk.length = pageSize;
            chunk.packed.end = chunk.packed.at;
        }
        stream->length += chunk.length;
        if (!EB_PUSH(file->engine, &file->chunks, chunk)) {
            return false;
        }

        /* With no frame in it either, the place of the next chunk is not known. */
        rest.isShort = !isSound && rest.at == chunk.packed.at;
    }
    stream->isCut |= rest.isShort;
    return true;
}

static void
RunJob(void *argument)
{
    const Job *job = argument;
    for (const EbDatChunk *chunk = job->first; chunk < job->end; chunk++) {
        if (!Unpack(job, chunk)) {
            memset(chunk->pages, 0xff, chunk->length);
        }
    }
}

static bool
UnpackChunks(const EbDatFile *file, uint64_t size)
{
    Job own = {0};
    Job other = {0};
    EbWorker worker = {0};
    bool isGood = BeginJob(file, &own) && BeginJob(file, &other);
    EbWorkerStart(&worker, file->engine, size);

    /* The threads work far apart, so that they do not wait for the same fresh page of memory. */
    const EbDatChunk *chunks = file->chunks.items;
    const size_t count = file->chunks.count;
    const size_t half = (count + 1) / 2;
    for (size_t first = 0; isGood && first < half; first += CHUNKS_PER_JOB) {
        const size_t end = first + CHUNKS_PER_JOB < half ? first + CHUNKS_PER_JOB : half;
        own.first = chunks + first;
        own.end = chunks + end;
        other.first = chunks + half + first;
        other.end = chunks + (half + end < count ? half + end : count);
        EbWorkerRun(&worker, RunJob, &other);
        RunJob(&own);
        EbWorkerWait(&worker);
        isGood = EbPoll(file->engine, file->import->done / 2, file->import->total);
    }
    EbWorkerStop(&worker);
    ZSTD_freeDCtx(own.zstd);
    ZSTD_freeDCtx(other.zstd);
    return isGood;
}

static bool
PlaceChunks(EbDatFile *file, uint64_t size)
{
    uint8_t *const pages = EbAllocate(file->engine, (size_t)size + EB_BYTES_SLACK, 1);
    if (!pages || !EbRecordsKeep(file->records, pages)) {
        return false;
    }
    memset(pages + size, 0, EB_BYTES_SLACK);
    for (size_t i = 0, used = 0; i < file->chunks.count; used += file->chunks.items[i++].length) {
        file->chunks.items[i].pages = pages + used;
    }
    for (size_t i = 0, used = 0; i < file->streams.count; i++) {
        EbDatStream *stream = &file->streams.items[i];
        if (stream->isCompressed) {
            stream->pages = pages + used;
            used += stream->length;
        }
    }
    return true;
}

static int
CompareOffsets(const void *left, const void *right)
{
    const EbDatStream *a = left;
    const EbDatStream *b = right;
    return a->offset != b->offset ? (a->offset > b->offset) - (a->offset < b->offset)
                                  : (a->size > b->size) - (a->size < b->size);
}

/* The reader writes into the pages, so no stream may overlap another. */
bool
EbDatUnpackStreams(EbDatFile *file)
{
    if (file->streams.count > 1) {
        qsort(file->streams.items, file->streams.count, sizeof(EbDatStream), CompareOffsets);
    }
    uint64_t unpackedSize = 0;
    const uint8_t *used = file->whole.at;
    for (size_t i = 0; i < file->streams.count; i++) {
        EbDatStream *stream = &file->streams.items[i];
        EbByteReader bytes = EbReaderAt(file->whole, stream->offset);

        /* The size of a compressed stream leaves out its count of chunks. */
        const uint64_t count = stream->isCompressed && stream->size > 0 ? 4 : 0;
        if (stream->size <= EbBytesLeft(&bytes) && count <= EbBytesLeft(&bytes) - stream->size) {
            bytes = EbTakeBytes(&bytes, stream->size + count);
        } else {
            stream->isCut = true;
        }
        if (bytes.at == bytes.end) {
            stream->isCompressed = false;
            continue;
        }
        if (bytes.at + count < used) {
            return EbDatRefuse(file, file->instances.items[stream->instance].offset,
                               "the table of CPUs");
        }
        used = bytes.end;
        if (!stream->isCompressed) {
            stream->pages = file->bytes + stream->offset;
            stream->length = EbBytesLeft(&bytes);
        } else if (!ListChunks(file, stream, bytes)) {
            return false;
        } else {
            unpackedSize += stream->length;
        }
    }
    return file->chunks.count == 0 ||
           (CountUnpacked(file, unpackedSize) && PlaceChunks(file, unpackedSize) &&
            UnpackChunks(file, unpackedSize));
}

uint64_t
EbDatPlaceOf(const EbDatFile *file, const EbDatStream *stream, const uint8_t *address)
{
    if (!stream->isCompressed) {
        return EbDatOffsetOf(file, address);
    }
    const EbDatChunk *chunk = file->chunks.items;
    for (size_t count = file->chunks.count; count > 1; count -= count / 2) {
        chunk += chunk[count / 2].pages <= address ? count / 2 : 0;
    }
    return EbDatOffsetOf(file, chunk->packed.at) - 8;
}

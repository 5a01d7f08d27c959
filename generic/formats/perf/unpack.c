/*
 * `perf record -z` compresses the kernel's records as one zstd stream, and wraps its pieces in
 * records. A record inside may span pieces.
 */
#include <zstd.h>

#include "formats/perf/file.h"

enum { LEAST_ROOM = 64 << 10 };

typedef struct Unpacker {
    EbPerfFile *file;
    ZSTD_DStream *stream;
    EB_ARRAY(uint8_t) bytes;
    bool isDamaged;
} Unpacker;

static bool
UnpackPiece(Unpacker *unpacker, EbByteReader piece)
{
    const EbImport *import = unpacker->file->import;
    EbEngine *engine = unpacker->file->engine;
    unpacker->stream = unpacker->stream ? unpacker->stream : ZSTD_createDStream();
    if (!unpacker->stream) {
        return EB_FAIL(engine, EB_ERROR_MEMORY, NULL, NULL, "out of memory");
    }
    ZSTD_inBuffer in = {piece.at, EbBytesLeft(&piece), 0};
    for (bool isFull = true; !unpacker->isDamaged && (isFull || in.pos < in.size);) {
        if (unpacker->bytes.count > EB_MAX_LOG_BYTES) {
            return EbFailAsTooLarge(engine, import->file);
        }
        if (!EbCheckExpansion(engine, import->file, "zstd", EbBytesLeft(&unpacker->file->whole),
                              unpacker->bytes.count) ||
            !EB_RESERVE(engine, &unpacker->bytes, LEAST_ROOM) ||
            !EbPoll(engine, import->done / 2, import->total)) {
            return false;
        }
        ZSTD_outBuffer out = {unpacker->bytes.items, unpacker->bytes.capacity - EB_BYTES_SLACK,
                              unpacker->bytes.count};
        unpacker->isDamaged = ZSTD_isError(ZSTD_decompressStream(unpacker->stream, &out, &in));
        unpacker->bytes.count = out.pos;
        isFull = out.pos == out.size;
    }
    return true;
}

bool
EbPerfUnpack(EbPerfFile *file)
{
    Unpacker unpacker = {.file = file};
    EbByteReader run =
        EbReaderAt(file->data, file->packedOffset - EbPerfOffsetOf(file, file->data.at));
    bool isGood = true;
    for (EbPerfRecord record; isGood && !unpacker.isDamaged && EbPerfTakeRecord(&run, &record);) {
        if (record.type != PERF_COMPRESSED && record.type != PERF_COMPRESSED_PADDED) {
            continue;
        }
        const uint64_t offset = EbPerfOffsetOf(file, record.body.at) - PERF_RECORD_HEAD_SIZE;
        isGood =
            UnpackPiece(&unpacker, record.type == PERF_COMPRESSED ? record.body
                                                                  : EbTakeCounted(&record.body, 8));
        if (unpacker.isDamaged) {
            EbPerfNoteFault(file, offset, "the compressed records are damaged");
        }
    }
    ZSTD_freeDStream(unpacker.stream);
    uint8_t *bytes = unpacker.bytes.items;
    if (!isGood || !bytes) {
        EbFree(file->engine, bytes);
        return isGood;
    }
    memset(bytes + unpacker.bytes.count, 0, EB_BYTES_SLACK);
    file->unpacked = EbReaderOf(bytes, unpacker.bytes.count, file->whole.isBigEndian);
    return EbRecordsKeep(file->records, bytes);
}

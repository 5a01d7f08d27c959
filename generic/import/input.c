#include "import/input.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "import/sniff.h"
#include "util/memory.h"

/* Real logs shrink to no less than a tenth. A short one may be mostly padding, and is let be. */
enum { HIGHEST_RATIO = 200, UNCHECKED_BYTES = 128 << 20 };

enum { GZIP_WINDOW = 16 + MAX_WBITS };

struct EbInput {
    EbEngine *engine;
    const char *file;
    EbReadFile *read;
    void *clientData;
    bool isPacked;
    bool isBetweenMembers;
    bool isCutOff; /* unless the file grows */
    uint64_t readCount;
    uint64_t unpackedCount;
    char loss[160];
    uint8_t head[EB_SNIFFED_BYTES]; /* read ahead, to tell the format by */
    size_t headLength;
    size_t headTaken;
    z_stream stream; /* its input is also what was read ahead of a plain file */
    uint8_t buffer[64 << 10];
};

static void *
AllocateForZlib(void *engine, unsigned count, unsigned size)
{
    return EbAllocate(engine, count, size);
}

static void
FreeForZlib(void *engine, void *block)
{
    EbFree(engine, block);
}

/* Reads more after the first `kept` bytes of the buffer. */
static bool
Fill(EbInput *input, size_t kept, size_t size)
{
    if (!input->read(input->clientData, input->buffer + kept, &size)) {
        return false;
    }
    input->readCount += size;
    input->stream.next_in = input->buffer;
    input->stream.avail_in = (unsigned)(kept + size);
    return true;
}

void
EbInputClose(EbInput *input)
{
    if (input) {
        if (input->isPacked) {
            inflateEnd(&input->stream);
        }
        EbFree(input->engine, input);
    }
}

bool
EbInputIsPacked(const EbInput *input)
{
    return input->isPacked;
}

const char *
EbInputLoss(const EbInput *input)
{
    return input->loss[0] ? input->loss : input->isCutOff ? "the gzip data is cut off" : NULL;
}

static bool
Inflate(EbInput *input)
{
    z_stream *stream = &input->stream;
    if (input->isBetweenMembers) {
        /* Tapes and some archivers pad with zeros, and gzip itself passes over them. */
        for (; stream->avail_in > 0 && *stream->next_in == 0; stream->avail_in--) {
            stream->next_in++;
        }
        if (stream->avail_in == 0) {
            return true;
        }
        inflateReset(stream);
    }
    const int status = inflate(stream, Z_NO_FLUSH);
    input->isBetweenMembers = status == Z_STREAM_END;
    if (status == Z_DATA_ERROR) {
        snprintf(input->loss, sizeof input->loss,
                 "the gzip data is damaged at or before its byte %" PRIu64 " (%s)",
                 input->readCount - stream->avail_in, stream->msg ? stream->msg : "bad data");
    }
    return status != Z_MEM_ERROR;
}

static bool
Unpack(EbInput *input, uint8_t *bytes, size_t *size)
{
    z_stream *stream = &input->stream;
    stream->next_out = bytes;
    stream->avail_out = *size < UINT32_MAX ? (unsigned)*size : UINT32_MAX;
    while (stream->next_out == bytes && !input->loss[0]) {
        if (stream->avail_in == 0 && !Fill(input, 0, sizeof input->buffer)) {
            return false;
        }
        const bool isAtEnd = stream->avail_in == 0;
        if (!Inflate(input)) {
            return false;
        }
        const bool isDrained = isAtEnd && stream->next_out == bytes;
        input->isCutOff = isDrained && !input->isBetweenMembers;
        if (isDrained) {
            break;
        }
    }
    *size = (size_t)(stream->next_out - bytes);
    input->unpackedCount += *size;
    return input->unpackedCount <= UNCHECKED_BYTES ||
           input->unpackedCount / HIGHEST_RATIO <= input->readCount ||
           EB_FAIL(input->engine, EB_ERROR_LIMIT, "compression", NULL,
                   "%s: the gzip data unpacks to more than %d MiB, and to more than %d times its "
                   "size; if it is a log, unpack it first",
                   input->file, UNCHECKED_BYTES >> 20, HIGHEST_RATIO);
}

static bool
ReadPastHead(EbInput *input, uint8_t *bytes, size_t *size)
{
    z_stream *stream = &input->stream;
    if (input->isPacked) {
        return Unpack(input, bytes, size);
    }
    if (stream->avail_in == 0) {
        return input->read(input->clientData, bytes, size);
    }
    *size = *size < stream->avail_in ? *size : stream->avail_in;
    memcpy(bytes, stream->next_in, *size);
    stream->next_in += *size;
    stream->avail_in -= (unsigned)*size;
    return true;
}

static bool
ReadHead(EbInput *input)
{
    for (size_t size = 1; size > 0 && input->headLength < sizeof input->head;) {
        size = sizeof input->head - input->headLength;
        if (!ReadPastHead(input, input->head + input->headLength, &size)) {
            return false;
        }
        input->headLength += size;
    }
    return true;
}

EbInput *
EbInputOpen(EbEngine *engine, const char *file, EbReadFile *read, void *clientData)
{
    EbInput *input = EbAllocateZeroed(engine, 1, sizeof *input);
    if (!input) {
        return NULL;
    }
    input->engine = engine;
    input->file = file;
    input->read = read;
    input->clientData = clientData;
    input->stream = (z_stream){.zalloc = AllocateForZlib, .zfree = FreeForZlib, .opaque = engine};

    /* A byte at a time, as a pipe may give no more. */
    bool isOpen = Fill(input, 0, 1) && Fill(input, input->stream.avail_in, 1);
    if (isOpen && input->stream.avail_in == 2 && memcmp(input->buffer, "\x1f\x8b", 2) == 0) {
        isOpen = input->isPacked = inflateInit2(&input->stream, GZIP_WINDOW) == Z_OK;
    }
    if (!isOpen || !ReadHead(input)) {
        EbInputClose(input);
        return NULL;
    }
    return input;
}

bool
EbInputStartsWith(const EbInput *input, const char *magic)
{
    return strlen(magic) <= input->headLength && memcmp(input->head, magic, strlen(magic)) == 0;
}

bool
EbInputRead(EbInput *input, uint8_t *bytes, size_t *size)
{
    const size_t left = input->headLength - input->headTaken;
    if (left == 0) {
        return ReadPastHead(input, bytes, size);
    }
    *size = *size < left ? *size : left;
    memcpy(bytes, input->head + input->headTaken, *size);
    input->headTaken += *size;
    return true;
}

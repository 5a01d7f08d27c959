/*
 * A log's bytes as they arrive, in segments that never move, so that events can point into them.
 * The unread bytes are always contiguous: when a segment is full they are copied to the next.
 */
#ifndef EB_BYTES_H
#define EB_BYTES_H

#include "util/memory.h"
#include "util/prefault.h"

#define EB_MAX_LOG_BYTES (UINT64_C(16) << 30)

/* This many bytes past `end` may be read, so that a decoder need not test before it looks ahead. */
enum { EB_BYTES_SLACK = 16 };

typedef struct EbSegment {
    uint8_t *start;
    size_t size;
    uint64_t offset; /* of its start in the log */
} EbSegment;

/* All zeros but for the engine is empty. */
typedef struct EbBytes {
    EbEngine *engine;
    EB_ARRAY(EbSegment) segments;
    const uint8_t *unread; /* the reader advances this */
    uint8_t *end;
    uint64_t expectedSize; /* a hint, or 0 */
    bool isTransient; /* no event points into the bytes, as with text, so those read are freed */
    EbPrefaulter prefaulter;
} EbBytes;

/* Room for at most `*size` more bytes. Lowers `*size`, but not to 0, if less is at hand. */
uint8_t *EbBytesReserve(EbBytes *bytes, size_t *size);

/* How many more bytes fit. With none, the next EbBytesReserve changes the list of segments. */
size_t EbBytesRoom(const EbBytes *bytes);

/* Takes in what was written to that room. */
void EbBytesCommit(EbBytes *bytes, size_t size);

/* The offset in the log of an address in any segment. */
uint64_t EbBytesOffset(const EbBytes *bytes, const uint8_t *address);

/* Sets the error for a log of more than EB_MAX_LOG_BYTES, and returns false. */
bool EbFailAsTooLarge(EbEngine *engine, const char *file);

void EbBytesFree(EbBytes *bytes);

#endif

#include "import/bytes.h"

#include <inttypes.h>
#include <string.h>

enum { FIRST_SEGMENT = 64 << 10, LARGEST_GUESS = 64 << 20, TRANSIENT_SEGMENT = 1 << 20 };

/* A byte more than is expected leaves room for the read that finds the end of the file. */
static uint64_t
NextSegmentSize(const EbBytes *bytes, uint64_t offset, size_t carried)
{
    if (bytes->isTransient) {
        return TRANSIENT_SEGMENT + 2 * (uint64_t)carried;
    }
    if (bytes->expectedSize > offset + carried) {
        return bytes->expectedSize - offset + 1;
    }
    const uint64_t guess = offset < LARGEST_GUESS ? offset : LARGEST_GUESS;
    return FIRST_SEGMENT + guess + 2 * (uint64_t)carried;
}

static bool
AddSegment(EbBytes *bytes)
{
    const size_t carried = bytes->end ? (size_t)(bytes->end - bytes->unread) : 0;
    const uint64_t offset = EbBytesOffset(bytes, bytes->unread);
    const uint64_t size = NextSegmentSize(bytes, offset, carried) + EB_BYTES_SLACK;
    if (!EB_RESERVE(bytes->engine, &bytes->segments, 1)) {
        return false;
    }
    uint8_t *start = EbAllocate(bytes->engine, size < SIZE_MAX ? (size_t)size : SIZE_MAX, 1);
    if (!start) {
        return false;
    }
    if (carried > 0) {
        memcpy(start, bytes->unread, carried);
    }
    EbPrefaultStop(&bytes->prefaulter);
    if (bytes->isTransient && bytes->segments.count > 0) {
        EbFree(bytes->engine, bytes->segments.items[--bytes->segments.count].start);
    }
    bytes->segments.items[bytes->segments.count++] =
        (EbSegment){start, (size_t)size - EB_BYTES_SLACK, offset};
    bytes->unread = start;
    bytes->end = start + carried;
    return true;
}

size_t
EbBytesRoom(const EbBytes *bytes)
{
    if (bytes->segments.count == 0) {
        return 0;
    }
    const EbSegment *last = &bytes->segments.items[bytes->segments.count - 1];
    return (size_t)(last->start + last->size - bytes->end);
}

uint8_t *
EbBytesReserve(EbBytes *bytes, size_t *size)
{
    if (EbBytesRoom(bytes) == 0 && !AddSegment(bytes)) {
        return NULL;
    }
    if (*size > EbBytesRoom(bytes)) {
        *size = EbBytesRoom(bytes);
    }
    EbPrefaultAhead(&bytes->prefaulter, bytes->end, bytes->end + EbBytesRoom(bytes));
    return bytes->end;
}

void
EbBytesCommit(EbBytes *bytes, size_t size)
{
    bytes->end += size;
    memset(bytes->end, 0, EB_BYTES_SLACK);
}

uint64_t
EbBytesOffset(const EbBytes *bytes, const uint8_t *address)
{
    for (size_t i = bytes->segments.count; i-- > 0;) {
        const EbSegment *segment = &bytes->segments.items[i];
        const uintptr_t distance = (uintptr_t)address - (uintptr_t)segment->start;
        if (distance <= segment->size) {
            return segment->offset + distance;
        }
    }
    return 0;
}

bool
EbFailAsTooLarge(EbEngine *engine, const char *file)
{
    return EB_FAIL(engine, EB_ERROR_LIMIT, "bytes", NULL,
                   "%s: the log is larger than %" PRIu64 " GiB", file, EB_MAX_LOG_BYTES >> 30);
}

void
EbBytesFree(EbBytes *bytes)
{
    EbPrefaultStop(&bytes->prefaulter);
    for (size_t i = 0; i < bytes->segments.count; i++) {
        EbFree(bytes->engine, bytes->segments.items[i].start);
    }
    EbFree(bytes->engine, bytes->segments.items);
}

/*
 * A short run of integers, each stored as its distance from a common origin, in as few whole bytes
 * as the largest distance needs. Columns and indexes are made of these.
 */
#ifndef EB_PACKED_H
#define EB_PACKED_H

#include "util/arena.h"

typedef struct EbPacked {
    const void *distances;
    uint64_t origin;
    unsigned width; /* 0, 1, 2, 3, 4 or 8 bytes */
} EbPacked;

static inline uint64_t
EbPackedAt(const EbPacked *packed, size_t i)
{
    const uint8_t *bytes = packed->distances;
    switch (packed->width) {
    case 0:
        return packed->origin;
    case 1:
        return packed->origin + bytes[i];
    case 2:
        return packed->origin + ((const uint16_t *)packed->distances)[i];
    case 3:
        bytes += 3 * i;
        return packed->origin + (bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16);
    case 4:
        return packed->origin + ((const uint32_t *)packed->distances)[i];
    default:
        return packed->origin + ((const uint64_t *)packed->distances)[i];
    }
}

/*
 * Both first try the width that `packed` has on entry: pass that of the previous run. To EbPack64
 * the origin is a guess too, and is replaced by the least value if any value is below it.
 */
bool EbPack64(EbArena *arena, const uint64_t *values, size_t count, uint64_t origin,
              EbPacked *packed);

/* No value may be below the origin. */
bool EbPack32(EbArena *arena, const uint32_t *values, size_t count, uint32_t origin,
              EbPacked *packed);

void EbUnpack64(const EbPacked *packed, size_t first, size_t count, uint64_t *values);
void EbUnpack32(const EbPacked *packed, size_t first, size_t count, uint32_t *values);

/* In an ascending run, the place of the first value that is at least `value`, or else `count`. */
size_t EbPackedSeek(const EbPacked *packed, size_t count, uint64_t value);

#endif

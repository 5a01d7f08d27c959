#include "store/packed.h"

/* One loop for each pair of widths, so that the compiler can turn each into vector code. */
#define CONVERT(To, to, From, from, offset)                             \
    for (size_t i = 0; i < count; i++) {                                \
        *((To *)(to) + i) = (To)(((const From *)(from))[i] + (offset)); \
    }

static void *
Prepare(EbArena *arena, size_t count, uint64_t origin, unsigned width, EbPacked *packed)
{
    void *distances = EbArenaAllocate(arena, count * width);
    *packed = (EbPacked){distances, origin, width};
    return distances;
}

static inline uint64_t
DistanceBits(const uint64_t *values, size_t count, uint64_t origin)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits |= values[i] - origin;
    }
    return bits;
}

EB_VECTORIZED bool
EbPack64(EbArena *arena, const uint64_t *restrict values, size_t count, uint64_t origin,
         EbPacked *packed)
{
    uint64_t bits = DistanceBits(values, count, origin);
    if (bits >> 63) {
        for (size_t i = 0; i < count; i++) {
            origin = values[i] < origin ? values[i] : origin;
        }
        bits = DistanceBits(values, count, origin);
    }
    const unsigned width = bits >> 32 ? 8 : bits >> 16 ? 4 : 2;
    void *restrict distances = Prepare(arena, count, origin, width, packed);
    if (!distances) {
        return false;
    }
    if (width == 2) {
        CONVERT(uint16_t, distances, uint64_t, values, 0 - origin)
    } else if (width == 4) {
        CONVERT(uint32_t, distances, uint64_t, values, 0 - origin)
    } else {
        CONVERT(uint64_t, distances, uint64_t, values, 0 - origin)
    }
    return true;
}

EB_VECTORIZED bool
EbPack32(EbArena *arena, const uint32_t *restrict values, size_t count, uint32_t origin,
         EbPacked *packed)
{
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits |= values[i] - origin;
    }
    const unsigned width = bits >> 24 ? 4 : bits >> 16 ? 3 : bits >> 8 ? 2 : bits ? 1 : 0;
    uint8_t *restrict distances = Prepare(arena, count, origin, width, packed);
    if (!distances) {
        return false;
    }
    if (width == 1) {
        CONVERT(uint8_t, distances, uint32_t, values, 0 - origin)
    } else if (width == 2) {
        CONVERT(uint16_t, (void *)distances, uint32_t, values, 0 - origin)
    } else if (width == 4) {
        CONVERT(uint32_t, (void *)distances, uint32_t, values, 0 - origin)
    } else if (width == 3) {
        for (size_t i = 0; i < count; i++) {
            const uint32_t distance = values[i] - origin;
            distances[3 * i] = (uint8_t)distance;
            distances[3 * i + 1] = (uint8_t)(distance >> 8);
            distances[3 * i + 2] = (uint8_t)(distance >> 16);
        }
    }
    return true;
}

#define UNPACK(Value)                                                                   \
    do {                                                                                \
        const EbPacked run = *packed;                                                   \
        const void *restrict from = (const uint8_t *)run.distances + first * run.width; \
        if (run.width == 0) {                                                           \
            for (size_t i = 0; i < count; i++) {                                        \
                values[i] = (Value)run.origin;                                          \
            }                                                                           \
        } else if (run.width == 1) {                                                    \
            CONVERT(Value, values, uint8_t, from, (Value)run.origin)                    \
        } else if (run.width == 2) {                                                    \
            CONVERT(Value, values, uint16_t, from, (Value)run.origin)                   \
        } else if (run.width == 4) {                                                    \
            CONVERT(Value, values, uint32_t, from, (Value)run.origin)                   \
        } else {                                                                        \
            for (size_t i = 0; i < count; i++) {                                        \
                values[i] = (Value)EbPackedAt(&run, first + i);                         \
            }                                                                           \
        }                                                                               \
    } while (0)

EB_VECTORIZED void
EbUnpack64(const EbPacked *packed, size_t first, size_t count, uint64_t *restrict values)
{
    UNPACK(uint64_t);
}

EB_VECTORIZED void
EbUnpack32(const EbPacked *packed, size_t first, size_t count, uint32_t *restrict values)
{
    UNPACK(uint32_t);
}

size_t
EbPackedSeek(const EbPacked *packed, size_t count, uint64_t value)
{
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (EbPackedAt(packed, middle) < value) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

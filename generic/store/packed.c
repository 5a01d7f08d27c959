#include "store/packed.h"

/* One loop for each pair of widths, so that the compiler can turn each into vector code. */
#define CONVERT(To, to, From, from, offset)                             \
    for (size_t i = 0; i < count; i++) {                                \
        *((To *)(to) + i) = (To)(((const From *)(from))[i] + (offset)); \
    }

/* Stores the distances at a width that may prove too narrow, and gathers their bits to tell. */
#define NARROW(To, From)                          \
    EB_UNROLLED                                   \
    for (size_t i = 0; i < count; i++) {          \
        const From distance = values[i] - origin; \
        bits |= distance;                         \
        ((To *)distances)[i] = (To)distance;      \
    }

EB_VECTORIZED bool
EbPack64(EbArena *arena, const uint64_t *restrict values, size_t count, uint64_t origin,
         EbPacked *packed)
{
    bool isLeast = false;
    for (unsigned width = packed->width < 2 ? 2 : packed->width;;) {
        void *restrict distances = EbArenaAllocate(arena, count * width);
        if (!distances) {
            return false;
        }
        uint64_t bits = 0;
        if (width == 2) {
            NARROW(uint16_t, uint64_t)
        } else if (width == 4) {
            NARROW(uint32_t, uint64_t)
        } else {
            NARROW(uint64_t, uint64_t)
        }
        const unsigned needed = bits >> 32 ? 8 : bits >> 16 ? 4 : 2;
        if (bits >> 63 && !isLeast) {
            for (size_t i = 0; i < count; i++) {
                origin = values[i] < origin ? values[i] : origin;
            }
            isLeast = true;
        } else if (needed == width) {
            *packed = (EbPacked){distances, origin, width};
            return true;
        }
        EbArenaGiveBack(arena, count * width);
        width = needed;
    }
}

EB_VECTORIZED bool
EbPack32(EbArena *arena, const uint32_t *restrict values, size_t count, uint32_t origin,
         EbPacked *packed)
{
    for (unsigned width = packed->width;;) {
        void *restrict distances = EbArenaAllocate(arena, count * width);
        if (!distances) {
            return false;
        }
        uint32_t bits = 0;
        if (width == 0) {
            EB_UNROLLED
            for (size_t i = 0; i < count; i++) {
                bits |= values[i] - origin;
            }
        } else if (width == 1) {
            NARROW(uint8_t, uint32_t)
        } else if (width == 2) {
            NARROW(uint16_t, uint32_t)
        } else if (width == 4) {
            NARROW(uint32_t, uint32_t)
        } else {
            uint8_t *bytes = distances;
            for (size_t i = 0; i < count; i++) {
                const uint32_t distance = values[i] - origin;
                bits |= distance;
                bytes[3 * i] = (uint8_t)distance;
                bytes[3 * i + 1] = (uint8_t)(distance >> 8);
                bytes[3 * i + 2] = (uint8_t)(distance >> 16);
            }
        }
        const unsigned needed = bits >> 24 ? 4 : bits >> 16 ? 3 : bits >> 8 ? 2 : bits ? 1 : 0;
        if (needed == width) {
            *packed = (EbPacked){distances, origin, width};
            return true;
        }
        EbArenaGiveBack(arena, count * width);
        width = needed;
    }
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

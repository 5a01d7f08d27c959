#include "formats/ctf/steps.h"

static inline uint64_t
ReadBits(const uint8_t *packet, uint64_t at, uint32_t bits, bool isBigEndian)
{
    const uint8_t *bytes = packet + at / 8;
    const unsigned shift = at % 8;
    if (isBigEndian) {
        return (EbLoad(bytes, 8, true) << shift | (uint64_t)bytes[8] >> (8 - shift)) >> (64 - bits);
    }
    uint64_t word = EbLoad(bytes, 8, false) >> shift;
    if (EB_RARELY(shift + bits > 64)) {
        word |= (uint64_t)bytes[8] << (64 - shift);
    }
    return word & UINT64_MAX >> (64 - bits);
}

static uint64_t
Reverse(uint64_t value, uint32_t bits)
{
    uint64_t reversed = 0;
    for (; bits > 0; bits--, value >>= 1) {
        reversed = reversed << 1 | (value & 1);
    }
    return reversed;
}

static inline void
Store(const EbCtfStep *step, EbCtfCursor *cursor, uint64_t value, uint64_t bits)
{
    if (step->effects & CTF_SETS_ID) {
        cursor->id = value;
    }
    if (step->effects & CTF_SETS_CLOCK) {
        cursor->clock = EbUnwrap(cursor->clock, value, bits);
    }
    EbSlot *slot = &cursor->slots[step->slot];
    slot->value = value;
    slot->count = bits;
    slot->decoder = step;
}

/* LEB128: seven bits to a byte, the lowest first. */
static EbCtfFault
PassVariable(const EbCtfStep *step, EbCtfCursor *cursor)
{
    uint64_t value = 0;
    uint64_t bits = 0;
    for (uint8_t byte = 0x80; byte & 0x80; bits += 7, cursor->at += 8) {
        if (cursor->at + 8 > cursor->end) {
            return CTF_OVERRUN;
        }
        byte = cursor->packet[cursor->at / 8];
        value |= bits < 64 ? (uint64_t)(byte & 0x7f) << bits : 0;
        const unsigned excess = step->sign && value >> 63 ? 0x7f : 0;
        if (bits >= 63 && (byte ^ excess) & (bits == 63 ? 0x7e : 0x7f)) {
            return CTF_LONG_INTEGER;
        }
    }
    const uint64_t sign = step->sign && bits < 64 ? UINT64_C(1) << (bits - 1) : 0;
    Store(step, cursor, (value ^ sign) - sign, bits);
    return CTF_FINE;
}

static const uint8_t *
FindWideNul(const uint8_t *bytes, size_t size, size_t unit)
{
    for (size_t at = 0; at + unit <= size; at += unit) {
        if (EbLoad(bytes + at, unit, false) == 0) {
            return bytes + at;
        }
    }
    return NULL;
}

static EbCtfFault
PassString(const EbCtfStep *step, EbCtfCursor *cursor)
{
    const uint8_t *start = cursor->packet + cursor->at / 8;
    const size_t size = (size_t)((cursor->end - cursor->at) / 8);
    const uint8_t *nul =
        step->bits == 8 ? memchr(start, 0, size) : FindWideNul(start, size, step->bits / 8);
    if (!nul) {
        return CTF_OVERRUN;
    }
    cursor->slots[step->slot] = (EbSlot){cursor->at, (uint64_t)(nul - start), step, start};
    cursor->at += 8 * (uint64_t)(nul - start) + step->bits;
    return CTF_FINE;
}

static inline uint64_t
StartArray(const EbCtfStep *step, const EbCtfCursor *cursor, uint64_t at)
{
    const uint64_t count =
        step->source == EB_NONE ? step->count : cursor->slots[step->source].value;
    cursor->slots[step->slot] = (EbSlot){at, count, step, cursor->packet + at / 8};
    return count;
}

static EbCtfFault
PassElements(const EbCtfStep *step, EbCtfCursor *cursor)
{
    uint64_t count = StartArray(step, cursor, cursor->at);
    if (count > CTF_MAX_LENGTH) {
        return CTF_OVERRUN;
    }
    /* If one element is empty, so are all the rest. */
    for (uint64_t before = UINT64_MAX; count > 0 && cursor->at != before; count--) {
        before = cursor->at;
        const EbCtfFault fault = EbCtfRun(step->element->steps, cursor);
        if (fault != CTF_FINE) {
            return fault;
        }
    }
    return CTF_FINE;
}

static EbCtfFault
TakeRareStep(const EbCtfStep *step, EbCtfCursor *cursor)
{
    switch (step->kind) {
    case CTF_STEP_STRING:
        return PassString(step, cursor);
    case CTF_STEP_VARIABLE:
        return PassVariable(step, cursor);
    case CTF_STEP_REPEAT:
        return PassElements(step, cursor);
    case CTF_STEP_FIT:
        if (cursor->at % step->stride + step->bits > step->stride) {
            cursor->at = EbCtfAlign(cursor->at, step->stride - 1);
        }
        return CTF_FINE;
    default:
        return CTF_FINE;
    }
}

static inline const EbCtfStep *
Choose(const EbCtfStep *step, uint64_t selector)
{
    for (size_t i = 0; i < step->count; i++) {
        if (EbCtfInRange(&step->branches[i].range, selector)) {
            return step->branches[i].steps;
        }
    }
    return NULL;
}

/* A number may be read from past the packet's end, within CTF_SLACK. The next step notices. */
EbCtfFault
EbCtfRun(const EbCtfStep *step, EbCtfCursor *cursor)
{
    uint64_t at = cursor->at;
    while ((at = EbCtfAlign(at + step->skip, step->mask)) <= cursor->end) {
        if (step->kind == CTF_STEP_NUMBER) {
            uint64_t value = ReadBits(cursor->packet, at, step->bits, step->isBigEndian);
            if (EB_RARELY(step->effects & CTF_IS_REVERSED)) {
                value = Reverse(value, step->bits);
            }
            Store(step, cursor, (value ^ step->sign) - step->sign, step->bits);
            at += step++->bits;
        } else if (step->kind == CTF_STEP_END) {
            if (!(step = step->then)) {
                cursor->at = at;
                return CTF_FINE;
            }
        } else if (step->kind == CTF_STEP_CHOOSE) {
            if (!(step = Choose(step, cursor->slots[step->source].value))) {
                return CTF_NO_OPTION;
            }
        } else if (step->kind == CTF_STEP_RUN) {
            const uint64_t count = StartArray(step, cursor, at);
            if (count > CTF_MAX_LENGTH) {
                break;
            }
            at += EbCtfRunBits(step++, count);
        } else {
            cursor->at = at;
            const EbCtfFault fault = TakeRareStep(step++, cursor);
            if (fault != CTF_FINE) {
                return fault;
            }
            at = cursor->at;
        }
    }
    return CTF_OVERRUN;
}

void
EbCtfLinkOptions(EbCtfStep *steps, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; steps[i].kind == CTF_STEP_CHOOSE && j < steps[i].count; j++) {
            EbCtfStep *last = steps[i].branches[j].steps;
            while (last->kind != CTF_STEP_END) {
                last++;
            }
            last->then = &steps[i + 1];
        }
    }
}

const char *
EbCtfFaultText(EbCtfFault fault)
{
    return fault == CTF_NO_OPTION      ? "has a variant whose selector matches no option"
           : fault == CTF_LONG_INTEGER ? "has an integer of more than 64 bits"
                                       : "runs past the end of its packet";
}

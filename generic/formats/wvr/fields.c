#include "formats/wvr/fields.h"

/* The rest of a blob's first word counts the padding after its data. */
enum { BLOB_LENGTH_BITS = 29 };

unsigned
EbWvrMajorOf(uint32_t revision)
{
    const uint32_t system = revision >> 16;
    const uint32_t low = revision & 0xffff;
    if (system == 0xb0b0) {
        return low == 1 || low == 2 || low == 5 ? 5 : 0;
    }
    return system == 0xb1c0 || system == 0xb1c1 ? 6 : system == 0xb1c2 ? 7 : 0;
}

EbEncoding
EbWvrEncoding(const EbWvrTarget *target, const EbArgument *argument)
{
    const EbValueKind kind = argument->kind == EB_ARGUMENT_SIGNED ? EB_VALUE_SIGNED
                             : argument->kind == EB_ARGUMENT_REAL ? EB_VALUE_REAL
                                                                  : EB_VALUE_UNSIGNED;
    return (EbEncoding){(uint8_t)kind, argument->size ? argument->size : target->wordSize,
                        target->isBigEndian};
}

size_t
EbWvrFixedSize(const EbWvrTarget *target, const EbArgument *argument)
{
    if (argument->kind >= EB_ARGUMENT_STRING) {
        return 0;
    }
    return (size_t)EbWvrEncoding(target, argument).size * (argument->count ? argument->count : 1);
}

/* Passes `length` bytes of text, and the bytes that go before and after them. */
static EbWvrFit
PassText(EbWvrWalk *walk, size_t before, uint64_t length, size_t after)
{
    if (length > WVR_MAX_FIELD_BYTES) {
        return WVR_TOO_LONG;
    }
    const size_t size = before + (size_t)length + after;
    if (size > walk->left) {
        return WVR_CUT;
    }
    walk->value =
        (EbValue){.kind = EB_VALUE_TEXT, .bytes = walk->at + before, .length = (size_t)length};
    walk->at += size;
    walk->left -= size;
    return WVR_FITS;
}

static EbWvrFit
PassBlob(EbWvrWalk *walk)
{
    if (walk->left < sizeof(uint32_t)) {
        return WVR_CUT;
    }
    const uint32_t word = EbLoad32(walk->at, walk->target->isBigEndian);
    return PassText(walk, sizeof word, word & ((1U << BLOB_LENGTH_BITS) - 1),
                    word >> BLOB_LENGTH_BITS);
}

static EbWvrFit
PassStringz(EbWvrWalk *walk)
{
    const size_t reach = walk->left <= WVR_MAX_FIELD_BYTES ? walk->left : WVR_MAX_FIELD_BYTES + 1;
    const uint8_t *nul = memchr(walk->at, 0, reach);
    return PassText(walk, 0, nul ? (size_t)(nul - walk->at) : reach, 1);
}

static EbWvrFit
PassArgument(EbWvrWalk *walk, const EbArgument *argument)
{
    if (argument->kind == EB_ARGUMENT_STRING) {
        return PassText(walk, 0, walk->value.natural, 0);
    }
    if (argument->kind == EB_ARGUMENT_BLOB) {
        return PassBlob(walk);
    }
    if (argument->kind == EB_ARGUMENT_STRINGZ) {
        return PassStringz(walk);
    }
    const EbWvrFit fit = PassText(walk, 0, EbWvrFixedSize(walk->target, argument), 0);
    if (fit == WVR_FITS && argument->kind <= EB_ARGUMENT_REAL) {
        walk->value.kind = EB_VALUE_LIST;
        walk->value.encoding = EbWvrEncoding(walk->target, argument);
        if (argument->count == 0) {
            walk->value = EbDecodeNumber(walk->value.bytes, walk->value.encoding);
        }
    }
    return fit;
}

EbWvrFit
EbWvrPass(EbWvrWalk *walk, const EbDefinition *definition, uint32_t count)
{
    EbWvrFit fit = WVR_FITS;
    for (uint32_t i = 0; i < count && fit == WVR_FITS; i++) {
        fit = PassArgument(walk, &definition->arguments[i]);
    }
    return fit;
}

EbValue
EbWvrArgument(const EbWvrTarget *target, const EbDefinition *definition, const uint8_t *fields,
              uint32_t index)
{
    EbWvrWalk walk = {.target = target, .at = fields, .left = SIZE_MAX};
    EbWvrPass(&walk, definition, index + 1);
    return walk.value;
}

EbValue
EbWvrUpToNul(EbValue text)
{
    const uint8_t *nul = memchr(text.bytes, 0, text.length);
    if (nul) {
        text.length = (size_t)(nul - text.bytes);
    }
    return text;
}

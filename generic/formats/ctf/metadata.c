#include "formats/ctf/metadata.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "util/names.h"

/* The header of a packet of metadata. */
enum {
    PACKET_MAGIC = 0x75d11d57,
    CONTENT_SIZE_AT = 24,
    TOTAL_SIZE_AT = 28,
    SCHEMES_AT = 32,
    MAJOR_AT = 35,
    HEADER_BYTES = 37,
    CTF2_HEADER_BYTES = 44
};

enum { RECORD_SEPARATOR = 0x1e, FEW_MEMBERS = 16 };

static bool
IsInPackets(const uint8_t *bytes, size_t size)
{
    return size >= 4 &&
           (EbLoad32(bytes, false) == PACKET_MAGIC || EbLoad32(bytes, true) == PACKET_MAGIC);
}

/*
 * CTF 2 metadata comes with either of two headers, under the same version number. LTTng writes the
 * CTF 1.8 header. The longer header adds three zero bytes, which cannot start a text, and then its
 * own size.
 */
static size_t
HeaderSize(const uint8_t *bytes, size_t left)
{
    const bool isLong = left >= CTF2_HEADER_BYTES && bytes[MAJOR_AT] == 2 &&
                        memcmp(bytes + HEADER_BYTES, "\0\0\0", 3) == 0 &&
                        EbLoad32(bytes + CTF2_HEADER_BYTES - 4,
                                 EbLoad32(bytes, true) == PACKET_MAGIC) == 8 * CTF2_HEADER_BYTES;
    return isLong ? CTF2_HEADER_BYTES : HEADER_BYTES;
}

/* Locates the text in the packet at `bytes`. Returns NULL, or words that say what is wrong. */
static const char *
MeasurePacket(const uint8_t *bytes, size_t left, size_t *start, size_t *end, size_t *total)
{
    *start = HeaderSize(bytes, left);
    if (left < *start) {
        return "is cut off";
    }
    if (!IsInPackets(bytes, left)) {
        return "lacks the magic number";
    }
    const bool isBigEndian = EbLoad32(bytes, true) == PACKET_MAGIC;
    *end = EbLoad32(bytes + CONTENT_SIZE_AT, isBigEndian) / 8;
    *total = EbLoad32(bytes + TOTAL_SIZE_AT, isBigEndian) / 8;
    if (bytes[SCHEMES_AT] || bytes[SCHEMES_AT + 1]) {
        return "is compressed or encrypted";
    }
    if (*end < *start || *total < *end) {
        return "has impossible sizes";
    }
    return *end > left ? "is cut off" : NULL;
}

static bool
JoinPackets(const EbCtfMetadata *metadata, uint8_t *bytes, size_t *size)
{
    size_t length = 0;
    for (size_t at = 0, start, end, total; at < *size; at += total) {
        const char *fault = MeasurePacket(bytes + at, *size - at, &start, &end, &total);
        if (fault) {
            return EB_FAIL_AT(metadata->arena->engine, EB_ERROR_FORMAT, metadata->file, at,
                              "%s: the packet at byte %zu %s", metadata->file, at, fault);
        }
        memmove(bytes + length, bytes + at + start, end - start);
        length += end - start;
    }
    *size = length;
    return true;
}

bool
EbCtfParseMetadata(EbCtfMetadata *metadata, uint8_t *bytes, size_t size)
{
    if (IsInPackets(bytes, size) && !JoinPackets(metadata, bytes, &size)) {
        return false;
    }
    bytes[size] = '\0';
    const char *text = (const char *)bytes;
    metadata->isTsdl = text[strspn(text, " \t\r\n")] != RECORD_SEPARATOR;
    return metadata->isTsdl ? EbCtfParseTsdl(metadata, text, size)
                            : EbCtfParseFragments(metadata, text, size);
}

void
EbCtfMetadataFree(EbCtfMetadata *metadata)
{
    EbEngine *engine = metadata->arena->engine;
    EbFree(engine, metadata->environment.items);
    EbFree(engine, metadata->clocks.items);
    EbFree(engine, metadata->streams.items);
    EbFree(engine, metadata->events.items);
}

EbValue
EbCtfSettingOf(const EbCtfMetadata *metadata, const char *name)
{
    for (size_t i = 0; i < metadata->environment.count; i++) {
        if (strcmp(metadata->environment.items[i].name, name) == 0) {
            return metadata->environment.items[i].value;
        }
    }
    return (EbValue){.kind = EB_VALUE_EMPTY};
}

void
EbCtfSetError(const EbCtfMetadata *metadata, const char *limit, uint32_t line, const char *format,
              ...)
{
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    EbEngine *engine = metadata->arena->engine;
    const char *file = metadata->file;
    if (limit) {
        EbSetError(engine, EB_ERROR_LIMIT, limit, NULL, "%s: line %u: %s", file, line, cause);
    } else {
        EbSetErrorAt(engine, EB_ERROR_DEFINITION, file, line, "%s: line %u: %s", file, line, cause);
    }
}

bool
EbCtfCheckNesting(const EbCtfMetadata *metadata, uint32_t line, size_t depth)
{
    return depth <= CTF_MAX_NESTING ||
           CTF_PAST_LIMIT(metadata, "nesting", line, "types are nested more than %d deep",
                          CTF_MAX_NESTING);
}

bool
EbCtfSetAlignment(const EbCtfMetadata *metadata, EbCtfClass *fieldClass, uint64_t bits)
{
    if (bits == 0 || (bits & (bits - 1)) != 0) {
        return CTF_MISTAKE(metadata, fieldClass->line,
                           "an alignment must be a power of two, not %" PRIu64, bits);
    }
    fieldClass->alignment = (uint32_t)bits;
    return bits <= CTF_MAX_ALIGNMENT ||
           CTF_PAST_LIMIT(metadata, "alignment", fieldClass->line,
                          "an alignment may be at most %d bits", CTF_MAX_ALIGNMENT);
}

void
EbCtfMakeBytes(EbCtfClass *fieldClass, EbCtfContent content)
{
    static const EbCtfClass byte = {.kind = CTF_INTEGER, .alignment = 8, .bits = 8};
    fieldClass->kind = CTF_ARRAY;
    fieldClass->content = content;
    fieldClass->element = &byte;
}

bool
EbCtfSetBits(const EbCtfMetadata *metadata, EbCtfClass *number, uint64_t bits)
{
    if (bits == 0) {
        return CTF_MISTAKE(metadata, number->line, "a number needs a size of at least 1 bit");
    }
    if (number->kind == CTF_REAL ? bits == 16 || bits == 32 || bits == 64 : bits <= 64) {
        number->bits = (uint32_t)bits;
        return true;
    }
    number->length = bits / 8;
    EbCtfMakeBytes(number, CTF_BLOB);
    return bits % 8 == 0 ||
           CTF_PAST_LIMIT(metadata, "bits", number->line,
                          "a number of this kind and size must be of whole bytes, not of %" PRIu64
                          " bits",
                          bits);
}

/* Most structures are small, and for them a table of names would cost more than all comparisons. */
static bool
MayRepeatName(const EbCtfClass *structure)
{
    if (structure->memberCount > FEW_MEMBERS) {
        return true;
    }
    for (size_t i = 1; i < structure->memberCount; i++) {
        for (size_t j = 0; j < i; j++) {
            if (strcmp(structure->members[i].name, structure->members[j].name) == 0) {
                return true;
            }
        }
    }
    return false;
}

static bool
CheckMembersDiffer(const EbCtfMetadata *metadata, const EbCtfClass *structure)
{
    EbNames seen = {.arena.engine = metadata->arena->engine};
    bool differ = true;
    for (size_t i = 0; differ && i < structure->memberCount; i++) {
        EbName *name = EbNamesAdd(&seen, structure->members[i].name);
        differ = name && (name->value == EB_NONE ||
                          CTF_MISTAKE(metadata, structure->line,
                                      "the structure has two fields \"%.200s\"", name->text));
        if (differ) {
            name->value = 0;
        }
    }
    EbNamesFree(&seen);
    return differ;
}

static void
AlignLike(EbCtfClass *compound, const EbCtfClass *part)
{
    const uint32_t alignment = part->unitBits ? part->unitBits : part->alignment;
    compound->alignment = alignment > compound->alignment ? alignment : compound->alignment;
}

const EbCtfClass *
EbCtfKeepClass(const EbCtfMetadata *metadata, EbCtfClass *fieldClass)
{
    fieldClass->alignment += fieldClass->alignment == 0;
    if (fieldClass->kind == CTF_ARRAY) {
        if (fieldClass->length > CTF_MAX_LENGTH) {
            EbCtfSetError(metadata, "length", fieldClass->line,
                          "an array may have at most %d elements", CTF_MAX_LENGTH);
            return NULL;
        }
        AlignLike(fieldClass, fieldClass->element);
    } else if (fieldClass->kind == CTF_STRUCTURE) {
        if (MayRepeatName(fieldClass) && !CheckMembersDiffer(metadata, fieldClass)) {
            return NULL;
        }
        for (size_t i = 0; i < fieldClass->memberCount; i++) {
            AlignLike(fieldClass, fieldClass->members[i].fieldClass);
        }
    }
    return EbArenaCopy(metadata->arena, fieldClass, sizeof *fieldClass);
}

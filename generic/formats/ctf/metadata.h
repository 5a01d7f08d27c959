/*
 * What a trace's metadata says, in one form for CTF 1.8 and CTF 2. tsdl.c and fragments.c fill it,
 * and layout.c compiles it. Events are never decoded from this form.
 */
#ifndef EB_CTF_METADATA_H
#define EB_CTF_METADATA_H

#include "util/arena.h"
#include "util/memory.h"
#include "util/value.h"

enum {
    CTF_MAX_NESTING = 64,
    CTF_MAX_ALIGNMENT = 1 << 20, /* in bits */
    CTF_MAX_LENGTH = 1 << 28,    /* of an array, in elements */
    CTF_UUID_BYTES = 16
};

/* The parts of a packet and of an event, in the order in which they are stored. */
typedef enum EbCtfScope {
    CTF_PACKET_HEADER,
    CTF_PACKET_CONTEXT,
    CTF_EVENT_HEADER,
    CTF_COMMON_CONTEXT,
    CTF_SPECIFIC_CONTEXT,
    CTF_PAYLOAD,
    CTF_SCOPE_COUNT
} EbCtfScope;

/* What a field of a header or of the packet context means to a reader. */
typedef enum EbCtfRole {
    CTF_MAGIC,
    CTF_UUID,
    CTF_STREAM_CLASS_ID,
    CTF_STREAM_ID,
    CTF_TOTAL_SIZE,
    CTF_CONTENT_SIZE,
    CTF_TIMESTAMP,
    CTF_END_TIMESTAMP,
    CTF_DISCARDED,
    CTF_SEQUENCE_NUMBER,
    CTF_CPU,
    CTF_COMPRESSION,
    CTF_ENCRYPTION,
    CTF_EVENT_CLASS_ID,
    CTF_ROLE_COUNT
} EbCtfRole;

typedef enum EbCtfKind {
    CTF_INTEGER,
    CTF_REAL,
    CTF_VARIABLE_INTEGER,
    CTF_STRING, /* ends with a NUL */
    CTF_ARRAY,  /* also a string or a BLOB that has a length */
    CTF_STRUCTURE,
    CTF_VARIANT /* also an optional field */
} EbCtfKind;

typedef enum EbCtfOrder { CTF_NATIVE, CTF_LITTLE_ENDIAN, CTF_BIG_ENDIAN } EbCtfOrder;

typedef enum EbCtfContent { CTF_ELEMENTS, CTF_BLOB, CTF_UTF8, CTF_UTF16, CTF_UTF32 } EbCtfContent;

/* A range of integers, with both ends included. Negative numbers are in two's complement. */
typedef struct EbCtfRange {
    uint64_t low;
    uint64_t high;
    const char *label; /* in an enumeration */
} EbCtfRange;

/* Where an array's length or a variant's selector is. */
typedef struct EbCtfLocation {
    const char *path; /* names joined by dots; NULL for no location */
    bool isAbsolute;
    EbCtfScope scope; /* of an absolute path */
    uint32_t parents; /* how many structures up a relative one starts */
} EbCtfLocation;

typedef struct EbCtfMember {
    const char *name;
    const char *shownName; /* TSDL drops a leading underscore */
    const struct EbCtfClass *fieldClass;
    const EbCtfRange *ranges; /* the tag values that select this option; CTF 2 only */
    size_t rangeCount;
} EbCtfMember;

typedef struct EbCtfClass {
    EbCtfKind kind;
    uint32_t line;
    uint32_t alignment; /* in bits; for a compound, the largest among its parts */
    uint32_t roles;     /* a bit for each EbCtfRole; TSDL goes by field names instead */
    EbCtfOrder order;   /* of a number, or of the units of a text */

    uint32_t bits;
    uint32_t unitBits; /* a C bit field may not cross a multiple of this */
    bool isSigned;
    bool isBoolean;
    bool isReversed; /* the bit order is the opposite of the byte order */
    const char *clock;
    const EbCtfRange *labels;
    size_t labelCount;

    EbCtfContent content; /* an array of CTF_UTF8 integers is a text */
    const struct EbCtfClass *element;
    uint64_t length;
    EbCtfLocation location;

    const EbCtfMember *members;
    size_t memberCount;
    bool isOptional; /* a variant that may select nothing */
} EbCtfClass;

typedef struct EbCtfClock {
    const char *name;
    uint64_t frequency;
    int64_t offsetSeconds;
    int64_t offsetCycles;
} EbCtfClock;

/* A stream class or an event class. */
typedef struct EbCtfDeclaration {
    uint32_t line;
    uint64_t id;
    const char *name; /* an event's, or that of a stream's clock; may be NULL */
    uint64_t streamId;
    bool hasStreamId;
    const EbCtfClass *scopes[CTF_SCOPE_COUNT];
} EbCtfDeclaration;

typedef struct EbCtfSetting {
    const char *name;
    EbValue value;
} EbCtfSetting;

/* To start with empty metadata, set `arena` and `file`, and zero the rest. */
typedef struct EbCtfMetadata {
    EbArena *arena; /* holds all but the four arrays */
    const char *file;
    bool isTsdl;
    bool isBigEndian;
    bool hasUuid;
    uint8_t uuid[CTF_UUID_BYTES];
    const EbCtfClass *packetHeader;
    EB_ARRAY(EbCtfSetting) environment;
    EB_ARRAY(EbCtfClock) clocks;
    EB_ARRAY(EbCtfDeclaration) streams;
    EB_ARRAY(EbCtfDeclaration) events;
} EbCtfMetadata;

/* Parses TSDL or JSON, plain or in packets. It changes `bytes`, which needs one spare byte. */
bool EbCtfParseMetadata(EbCtfMetadata *metadata, uint8_t *bytes, size_t size);
void EbCtfMetadataFree(EbCtfMetadata *metadata);

/* Empty if the environment has no such entry. */
EbValue EbCtfSettingOf(const EbCtfMetadata *metadata, const char *name);

static inline bool
EbCtfIsInteger(const EbCtfClass *fieldClass)
{
    return fieldClass->kind == CTF_INTEGER || fieldClass->kind == CTF_VARIABLE_INTEGER;
}

static inline bool
EbCtfInRange(const EbCtfRange *range, uint64_t value)
{
    return value - range->low <= range->high - range->low;
}

/* For the parsers and the compiler. */

bool EbCtfParseTsdl(EbCtfMetadata *metadata, const char *text, size_t length);
bool EbCtfParseFragments(EbCtfMetadata *metadata, const char *text, size_t length);

/* `limit` is NULL for a mistake in the metadata, or else names the limit that is exceeded. */
void EbCtfSetError(const EbCtfMetadata *metadata, const char *limit, uint32_t line,
                   const char *format, ...) EB_PRINTF(4);

#define CTF_MISTAKE(metadata, ...) (EbCtfSetError((metadata), NULL, __VA_ARGS__), false)
#define CTF_PAST_LIMIT(...) (EbCtfSetError(__VA_ARGS__), false)

bool EbCtfCheckNesting(const EbCtfMetadata *metadata, uint32_t line, size_t depth);
bool EbCtfSetAlignment(const EbCtfMetadata *metadata, EbCtfClass *fieldClass, uint64_t bits);

/* Call this after the other attributes are set, as a number that is too wide becomes a BLOB. */
bool EbCtfSetBits(const EbCtfMetadata *metadata, EbCtfClass *number, uint64_t bits);

/* Turns the class into an array of bytes. Its length, or the length's location, stays. */
void EbCtfMakeBytes(EbCtfClass *fieldClass, EbCtfContent content);

/* Checks a finished class, aligns it for its parts, and returns a copy in the arena. */
const EbCtfClass *EbCtfKeepClass(const EbCtfMetadata *metadata, EbCtfClass *fieldClass);

#endif

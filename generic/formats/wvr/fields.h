/*
 * Walks the fields of a .wvr record, or of a user event's payload, by their definition.
 */
#ifndef EB_WVR_FIELDS_H
#define EB_WVR_FIELDS_H

#include "formats/wvr/definitions/definitions.h"
#include "util/value.h"

enum { WVR_MAX_FIELD_BYTES = 16 << 20 };

/* Bits of a revision, from 6.9 on. */
enum { WVR_IS_64_BIT = 0x4000, WVR_IS_SMP = 0x8000 };

/* What a log's first record says of the machine that wrote it. */
typedef struct EbWvrTarget {
    uint32_t revision;
    unsigned major; /* 5, 6 or 7 */
    bool isBigEndian;
    uint8_t wordSize;
} EbWvrTarget;

/* 5, 6 or 7; or 0 for a revision that cannot be read. */
unsigned EbWvrMajorOf(uint32_t revision);

/* The counts from one restart of the timer to the next, from the header's field. */
static inline uint64_t
EbWvrPeriod(uint64_t field)
{
    return field == UINT32_MAX ? field + 1 : field;
}

typedef enum EbWvrFit { WVR_FITS, WVR_CUT, WVR_TOO_LONG } EbWvrFit;

typedef struct EbWvrWalk {
    const EbWvrTarget *target;
    const uint8_t *at;
    size_t left;
    EbValue value; /* of the last field passed; text is as long as it is in the log */
} EbWvrWalk;

/* Passes a definition's first `count` arguments, or stops at the first that does not fit. */
EbWvrFit EbWvrPass(EbWvrWalk *walk, const EbDefinition *definition, uint32_t count);

/* One argument of a record that is known to be whole. */
EbValue EbWvrArgument(const EbWvrTarget *target, const EbDefinition *definition,
                      const uint8_t *fields, uint32_t index);

/* The argument's size in bytes, or 0 if that depends on the record. */
size_t EbWvrFixedSize(const EbWvrTarget *target, const EbArgument *argument);

/* The argument must be a number or an array of numbers. */
EbEncoding EbWvrEncoding(const EbWvrTarget *target, const EbArgument *argument);

/* A name or a comment ends at its first NUL. */
EbValue EbWvrUpToNul(EbValue text);

#endif

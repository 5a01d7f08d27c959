/*
 * The value of a parameter, a field or a table's cell. It owns nothing: text and lists point into
 * a log's bytes, or into whatever gave the value.
 */
#ifndef EB_VALUE_H
#define EB_VALUE_H

#include "util/buffer.h"
#include "util/number.h"

typedef enum EbValueKind {
    EB_VALUE_EMPTY,
    EB_VALUE_UNSIGNED,
    EB_VALUE_SIGNED,
    EB_VALUE_REAL,
    EB_VALUE_TIME,
    EB_VALUE_BITS,   /* unsigned, shown in hex */
    EB_VALUE_TEXT,   /* shown with \xNN for what is not printable */
    EB_VALUE_OBJECT, /* an id in a merged base, shown as prefix/id */
    EB_VALUE_BYTES,  /* shown as hex digits */
    EB_VALUE_LIST,   /* of numbers, as they are in the log */
    EB_VALUE_NESTED  /* any other list, or text, that only its source can show */
} EbValueKind;

/* How a number is stored in a log. */
typedef struct EbEncoding {
    uint8_t kind; /* EB_VALUE_UNSIGNED, SIGNED or REAL */
    uint8_t size;
    bool isBigEndian;
} EbEncoding;

typedef struct EbNesting {
    void (*append)(const struct EbNesting *nesting, uint64_t locator, EbBuffer *buffer);
} EbNesting;

typedef struct EbValue {
    EbValueKind kind;
    EbEncoding encoding; /* of a real, or of a list's elements */
    union {
        uint64_t natural;
        int64_t integer;
        double real;
        const uint8_t *bytes;
        const EbNesting *nesting;
    };
    union {
        size_t length;      /* in bytes */
        uint64_t locator;   /* of the event that has a nested value */
        const char *prefix; /* of the merged log that an object belongs to */
    };
} EbValue;

static inline uint32_t
EbLoad32(const uint8_t *b, bool isBigEndian)
{
    return isBigEndian ? (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3]
                       : (uint32_t)b[3] << 24 | (uint32_t)b[2] << 16 | (uint32_t)b[1] << 8 | b[0];
}

static inline uint16_t
EbLoad16(const uint8_t *b, bool isBigEndian)
{
    return (uint16_t)(isBigEndian ? b[0] << 8 | b[1] : b[1] << 8 | b[0]);
}

/* The size is 1, 2, 4 or 8. */
static inline uint64_t
EbLoad(const uint8_t *bytes, size_t size, bool isBigEndian)
{
    if (size == 4) {
        return EbLoad32(bytes, isBigEndian);
    }
    if (size == 8) {
        const uint64_t first = EbLoad32(bytes, isBigEndian);
        const uint64_t second = EbLoad32(bytes + 4, isBigEndian);
        return isBigEndian ? first << 32 | second : second << 32 | first;
    }
    return size == 2 ? EbLoad16(bytes, isBigEndian) : bytes[0];
}

static inline EbValue
EbUnsignedValue(uint64_t number)
{
    return (EbValue){.kind = EB_VALUE_UNSIGNED, .natural = number};
}

static inline EbValue
EbSignedValue(int64_t number)
{
    return (EbValue){.kind = EB_VALUE_SIGNED, .integer = number};
}

static inline EbValue
EbTimeValue(EbTime time)
{
    return (EbValue){.kind = EB_VALUE_TIME, .integer = time};
}

static inline EbValue
EbRealValue(double number)
{
    return (EbValue){.kind = EB_VALUE_REAL, .real = number};
}

static inline EbValue
EbTextValue(const char *text)
{
    return (EbValue){.kind = EB_VALUE_TEXT, .bytes = (const uint8_t *)text, .length = strlen(text)};
}

static inline bool
EbIsInteger(const EbValue *value)
{
    return value->kind == EB_VALUE_UNSIGNED || value->kind == EB_VALUE_SIGNED ||
           value->kind == EB_VALUE_BITS || value->kind == EB_VALUE_OBJECT;
}

EbValue EbDecodeNumber(const uint8_t *bytes, EbEncoding encoding);

/* Appends the value as users see it. */
void EbAppendValue(EbBuffer *buffer, const EbValue *value);

#endif

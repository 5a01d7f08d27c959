/*
 * Appends the fields of a protocol buffer. As with any buffer, a failure is tested for afterwards.
 */
#ifndef EB_PROTOBUF_H
#define EB_PROTOBUF_H

#include "util/value.h"

enum { EB_LONGEST_VARINT = 10 };

typedef enum EbWireType { EB_WIRE_VARINT, EB_WIRE_FIXED64, EB_WIRE_LENGTH } EbWireType;

static inline char *
EbEncodeVarint(char *at, uint64_t number)
{
    for (; number > 0x7f; number >>= 7) {
        *at++ = (char)(number | 0x80);
    }
    *at++ = (char)number;
    return at;
}

static inline void
EbProtoTagged(EbBuffer *buffer, uint32_t field, EbWireType wireType, uint64_t number)
{
    char *room = EbBufferRoom(buffer, (size_t)2 * EB_LONGEST_VARINT);
    if (room) {
        const char *end = EbEncodeVarint(EbEncodeVarint(room, field << 3 | wireType), number);
        buffer->length += (size_t)(end - room);
    }
}

/* For a bool, an enum, and the int and uint of either size. A negative number is sign-extended. */
static inline void
EbProtoVarint(EbBuffer *buffer, uint32_t field, uint64_t number)
{
    EbProtoTagged(buffer, field, EB_WIRE_VARINT, number);
}

/* Starts a message or a string. Once its contents are appended, pass the result to EbProtoEnd. */
static inline size_t
EbProtoBegin(EbBuffer *buffer, uint32_t field)
{
    EbProtoTagged(buffer, field, EB_WIRE_LENGTH, 0);
    return buffer->length;
}

void EbProtoEndLong(EbBuffer *buffer, size_t start);

/* Most lengths fit the one byte that is left for them. */
static inline void
EbProtoEnd(EbBuffer *buffer, size_t start)
{
    if (buffer->length - start > 0x7f) {
        EbProtoEndLong(buffer, start);
    } else if (!buffer->failed) {
        buffer->bytes[start - 1] = (char)(buffer->length - start);
    }
}

void EbProtoFixed64(EbBuffer *buffer, uint32_t field, uint64_t number);
void EbProtoDouble(EbBuffer *buffer, uint32_t field, double number);

/* These two write a string as users see it, which is always UTF-8. */
void EbProtoValue(EbBuffer *buffer, uint32_t field, const EbValue *value);
void EbProtoText(EbBuffer *buffer, uint32_t field, const char *text);

#endif

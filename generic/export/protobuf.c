#include "export/protobuf.h"

void
EbProtoEndLong(EbBuffer *buffer, size_t start)
{
    const size_t length = buffer->length - start;
    char varint[EB_LONGEST_VARINT];
    const size_t size = (size_t)(EbEncodeVarint(varint, length) - varint);
    if (EbBufferRoom(buffer, size) && !buffer->failed) {
        char *field = buffer->bytes + start - 1;
        memmove(field + size, field + 1, length);
        memcpy(field, varint, size);
        buffer->length += size - 1;
    }
}

void
EbProtoFixed64(EbBuffer *buffer, uint32_t field, uint64_t number)
{
    char bytes[EB_LONGEST_VARINT + sizeof number];
    char *at = EbEncodeVarint(bytes, field << 3 | EB_WIRE_FIXED64);
    for (unsigned shift = 0; shift < 64; shift += 8) {
        *at++ = (char)(number >> shift);
    }
    EbAppend(buffer, bytes, (size_t)(at - bytes));
}

void
EbProtoDouble(EbBuffer *buffer, uint32_t field, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    EbProtoFixed64(buffer, field, bits);
}

void
EbProtoValue(EbBuffer *buffer, uint32_t field, const EbValue *value)
{
    const size_t start = EbProtoBegin(buffer, field);
    EbAppendValue(buffer, value);
    EbProtoEnd(buffer, start);
}

void
EbProtoText(EbBuffer *buffer, uint32_t field, const char *text)
{
    const EbValue value = EbTextValue(text);
    EbProtoValue(buffer, field, &value);
}

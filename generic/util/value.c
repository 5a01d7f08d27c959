#include "util/value.h"

#include <string.h>

#include "util/text.h"

EbValue
EbDecodeNumber(const uint8_t *bytes, EbEncoding encoding)
{
    EbValue value = {.kind = (EbValueKind)encoding.kind, .encoding = encoding};
    value.natural = EbLoad(bytes, encoding.size, encoding.isBigEndian);
    if (value.kind == EB_VALUE_SIGNED) {
        const uint64_t sign = UINT64_C(1) << (8U * encoding.size - 1) % 64;
        value.natural = (value.natural ^ sign) - sign;
    } else if (value.kind == EB_VALUE_REAL && encoding.size == sizeof(float)) {
        const uint32_t bits = (uint32_t)value.natural;
        float single;
        memcpy(&single, &bits, sizeof single);
        value.real = single;
    }
    return value;
}

static char *
WriteNumber(char *out, const EbValue *value)
{
    switch (value->kind) {
    case EB_VALUE_SIGNED:
        return EbWriteSigned(out, value->integer);
    case EB_VALUE_TIME:
        return EbWriteTime(out, value->integer);
    case EB_VALUE_BITS:
        return EbWriteHex(out, value->natural);
    case EB_VALUE_REAL:
        return EbWriteReal(out, value->real, value->encoding.size == sizeof(float));
    default:
        return EbWriteUnsigned(out, value->natural);
    }
}

static void
AppendHexDigits(EbBuffer *buffer, const EbValue *value)
{
    static const char hex[] = "0123456789abcdef";
    for (size_t i = 0; i < value->length; i++) {
        const char digits[] = {hex[value->bytes[i] >> 4], hex[value->bytes[i] & 15]};
        EbAppend(buffer, digits, sizeof digits);
    }
}

static void
AppendList(EbBuffer *buffer, const EbValue *list)
{
    for (size_t at = 0; at < list->length; at += list->encoding.size) {
        const EbValue element = EbDecodeNumber(list->bytes + at, list->encoding);
        if (at > 0) {
            EbAppendChar(buffer, ' ');
        }
        EbAppendValue(buffer, &element);
    }
}

void
EbAppendValue(EbBuffer *buffer, const EbValue *value)
{
    if (value->kind == EB_VALUE_TEXT) {
        EbAppendPrintable(buffer, value->bytes, value->length);
    } else if (value->kind == EB_VALUE_BYTES) {
        AppendHexDigits(buffer, value);
    } else if (value->kind == EB_VALUE_LIST) {
        AppendList(buffer, value);
    } else if (value->kind == EB_VALUE_NESTED) {
        value->nesting->append(value->nesting, value->locator, buffer);
    } else if (value->kind != EB_VALUE_EMPTY) {
        if (EB_RARELY(value->kind == EB_VALUE_OBJECT)) {
            EbAppendString(buffer, value->prefix);
            EbAppendChar(buffer, '/');
        }
        char *room = EbBufferRoom(buffer, EB_NUMBER_SPACE);
        if (room) {
            buffer->length += (size_t)(WriteNumber(room, value) - room);
        }
    }
}

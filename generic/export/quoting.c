#include "export/quoting.h"

#include <math.h>

/* Puts quotes around the text from `start`, and `escape` before each quote and each `escape`. */
static void
Enclose(EbBuffer *buffer, size_t start, char escape)
{
    size_t shift = 1;
    for (size_t i = start; i < buffer->length; i++) {
        shift += buffer->bytes[i] == '"' || buffer->bytes[i] == escape;
    }
    if (!EbBufferRoom(buffer, shift + 1)) {
        return;
    }
    char *bytes = buffer->bytes;
    const size_t end = buffer->length;
    buffer->length += shift + 1;
    bytes[end + shift] = '"';
    for (size_t i = end; i-- > start;) {
        const char character = bytes[i];
        bytes[i + shift] = character;
        if (character == '"' || character == escape) {
            bytes[i + --shift] = escape;
        }
    }
    bytes[start] = '"';
}

void
EbQuoteCsv(EbBuffer *buffer, size_t start)
{
    if (!EbBufferRoom(buffer, 1) || !EbBufferText(buffer)) {
        return;
    }
    char *cell = buffer->bytes + start;
    const char first = cell[strspn(cell, " ")];
    if (first == '=' || first == '+' || first == '-' || first == '@' ||
        strspn(cell, "\t\r\n") > 0) {
        memmove(cell + 1, cell, ++buffer->length - start);
        *cell = '\'';
    }
    if (strpbrk(cell, ",\";\t\r\n")) {
        Enclose(buffer, start, '"');
    }
}

void
EbAppendCsv(EbBuffer *buffer, const EbValue *value)
{
    const size_t start = buffer->length;
    EbAppendValue(buffer, value);
    if (value->kind >= EB_VALUE_TEXT) {
        EbQuoteCsv(buffer, start);
    }
}

static void
AppendArray(EbBuffer *buffer, const EbValue *list)
{
    EbAppendChar(buffer, '[');
    for (size_t at = 0; at < list->length; at += list->encoding.size) {
        const EbValue element = EbDecodeNumber(list->bytes + at, list->encoding);
        EbAppend(buffer, ",", at > 0);
        EbAppendJson(buffer, &element);
    }
    EbAppendChar(buffer, ']');
}

void
EbAppendJson(EbBuffer *buffer, const EbValue *value)
{
    const size_t start = buffer->length;
    if (value->kind == EB_VALUE_EMPTY) {
        EbAppendString(buffer, "null");
    } else if (value->kind == EB_VALUE_LIST) {
        AppendArray(buffer, value);
    } else {
        EbAppendValue(buffer, value);
        if (value->kind >= EB_VALUE_BITS ||
            (value->kind == EB_VALUE_REAL && !isfinite(value->real))) {
            Enclose(buffer, start, '\\');
        }
    }
}

void
EbAppendJsonString(EbBuffer *buffer, const char *text)
{
    const EbValue value = EbTextValue(text);
    EbAppendJson(buffer, &value);
}

void
EbAppendJsonParameters(EbBuffer *buffer, const EbType *type, uint64_t locator)
{
    EbAppendChar(buffer, '{');
    for (uint32_t i = 0; i < type->parameterCount; i++) {
        const EbValue value = EbParameterValue(type, locator, i);
        EbAppend(buffer, ",", i > 0);
        EbAppendJsonString(buffer, type->parameters[i].name);
        EbAppendChar(buffer, ':');
        EbAppendJson(buffer, &value);
    }
    EbAppendChar(buffer, '}');
}

#include "import/tracefs/markers.h"

typedef struct MarkerDecoder {
    EbFieldDecoder decoder;
    EbFieldSpec text;
} MarkerDecoder;

/* Takes the text up to the next bar, or all of it, off the front of `rest`. */
static EbValue
TakePart(EbValue *rest)
{
    const uint8_t *bar = memchr(rest->bytes, '|', rest->length);
    const EbValue part = {EB_VALUE_TEXT, .bytes = rest->bytes,
                          .length = bar ? (size_t)(bar - rest->bytes) : rest->length};
    const size_t taken = part.length + (bar != NULL);
    rest->bytes += taken;
    rest->length -= taken;
    return part;
}

static bool
ParseInteger(EbValue text, int64_t *number)
{
    const bool isNegative = text.length > 0 && text.bytes[0] == '-';
    uint64_t size;
    if (!EbParseUnsigned((const char *)text.bytes + isNegative, text.length - isNegative, &size) ||
        size > INT64_MAX) {
        return false;
    }
    *number = isNegative ? -(int64_t)size : (int64_t)size;
    return true;
}

EbMarker
EbParseMarker(const uint8_t *text, size_t length)
{
    const EbMarker plain = {.kind = EB_MARKS_NOTHING};
    EbValue rest = {EB_VALUE_TEXT, .bytes = text, .length = length};
    if (TakePart(&rest).length != 1) {
        return plain;
    }
    int64_t process = 0;
    const bool hasProcess = ParseInteger(TakePart(&rest), &process) && process >= 0;
    EbMarker marker = {.process = hasProcess ? (uint64_t)process : 0, .name = rest};
    if (text[0] == 'E' && (hasProcess || length <= 2)) {
        marker.kind = EB_MARKS_END;
    } else if (text[0] == 'B' && hasProcess && rest.length > 0) {
        marker.kind = EB_MARKS_BEGIN;
    } else if (text[0] == 'C' && hasProcess) {
        marker.name = TakePart(&rest);
        const EbValue value = TakePart(&rest);
        int64_t number;
        marker.value = ParseInteger(value, &number) ? EbSignedValue(number) : value;
        marker.kind = value.length > 0 ? EB_MARKS_COUNTER : plain.kind;
    }
    return marker.kind == EB_MARKS_NOTHING ? plain : marker;
}

static EbMarker
MarkerOf(const EbFieldSpec *field, const uint8_t *record)
{
    const EbValue text = EbDecodeField(&((const MarkerDecoder *)field->decoder)->text, record);
    return EbParseMarker(text.bytes, text.length);
}

static EbValue
DecodeMarker(const EbFieldSpec *field, const uint8_t *record)
{
    const EbMarker marker = MarkerOf(field, record);
    return field->kind == EB_VALUE_TEXT  ? marker.name
           : marker.kind == EB_MARKS_END ? EbSignedValue(1)
                                         : marker.value;
}

bool
EbAddMarkerFields(EbArena *arena, EbMarkerKind kind, const EbFieldSpec *text, EbFieldSpec *fields,
                  size_t *count)
{
    const MarkerDecoder model = {{.value = DecodeMarker}, *text};
    const EbFieldDecoder *decoder = EbArenaCopy(arena, &model, sizeof model);
    if (kind == EB_MARKS_BEGIN || kind == EB_MARKS_COUNTER) {
        fields[(*count)++] = (EbFieldSpec){kind == EB_MARKS_BEGIN ? "begin" : "counter",
                                           EB_VALUE_TEXT, 0, 0, decoder};
    }
    if (kind == EB_MARKS_END || kind == EB_MARKS_COUNTER) {
        fields[(*count)++] =
            (EbFieldSpec){kind == EB_MARKS_END ? "end" : "value", EB_VALUE_SIGNED, 8, 0, decoder};
    }
    return decoder != NULL;
}

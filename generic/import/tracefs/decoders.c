#include "import/tracefs/decoders.h"

#include "import/linux.h"

typedef struct Decoder {
    EbFieldDecoder methods;
    EbNesting nesting;
    const EbCatalog *catalog;
    EbFieldShape shape;
    uint32_t offset;
    uint32_t size;
} Decoder;

static const Decoder *
DecoderOf(const EbFieldSpec *field)
{
    return (const Decoder *)field->decoder;
}

/* Bytes that a damaged payload puts beyond its own end are left out. */
static EbByteReader
BytesOf(const Decoder *decoder, const uint8_t *payload)
{
    const bool isBigEndian = decoder->catalog->isBigEndian;
    const EbExtent extent = decoder->shape.extent;
    if (extent == EB_IN_PLACE) {
        return EbReaderOf(payload + decoder->offset, decoder->size, isBigEndian);
    }
    const EbByteReader whole = EbReaderOf(payload, EbLoad32(payload - 4, isBigEndian), isBigEndian);
    EbByteReader rest = EbReaderAt(whole, decoder->offset);
    if (extent == EB_TO_THE_END) {
        return rest;
    }
    const uint64_t location = EbTakeNumber(&rest, 4);
    EbByteReader bytes = EbReaderAt(extent == EB_LOCATED ? whole : rest, location & 0xffff);
    return location >> 16 < EbBytesLeft(&bytes) ? EbTakeBytes(&bytes, location >> 16) : bytes;
}

static uint64_t
NumberOf(const Decoder *decoder, const uint8_t *payload)
{
    return EbLoad(payload + decoder->offset, decoder->size, decoder->catalog->isBigEndian);
}

EbValue
EbTakeKernelText(EbByteReader *bytes)
{
    EbByteReader text = EbTakeUntil(bytes, '\0');
    text.end -= text.at < text.end && text.end[-1] == '\n';
    return (EbValue){EB_VALUE_TEXT, .bytes = text.at, .length = EbBytesLeft(&text)};
}

static EbValue
DecodeText(const EbFieldSpec *field, const uint8_t *payload)
{
    EbByteReader bytes = BytesOf(DecoderOf(field), payload);
    return EbTakeKernelText(&bytes);
}

static EbValue
DecodeList(const EbFieldSpec *field, const uint8_t *payload)
{
    const EbEncoding element = DecoderOf(field)->shape.element;
    const EbByteReader bytes = BytesOf(DecoderOf(field), payload);
    return (EbValue){field->kind, element, .bytes = bytes.at,
                     .length = EbBytesLeft(&bytes) / element.size * element.size};
}

static EbValue
DecodeAddress(const EbFieldSpec *field, const uint8_t *payload)
{
    const Decoder *decoder = DecoderOf(field);
    const uint64_t address = NumberOf(decoder, payload);
    const EbAddressText *found = decoder->shape.shape == EB_SHAPE_STRING
                                     ? EbStringAt(decoder->catalog, address)
                                     : EbSymbolAt(decoder->catalog, address);

    /* A pointer to a function is odd for ARM's Thumb code. One further in has no symbol listed. */
    if (!found || (decoder->shape.shape == EB_SHAPE_FUNCTION && address - found->address > 1)) {
        return (EbValue){EB_VALUE_BITS, .natural = address};
    }
    return (EbValue){EB_VALUE_TEXT, .bytes = found->text, .length = found->length};
}

/* A stack ends with the payload, or with an address that is all zeros or all ones. */
static void
AppendStack(const Decoder *decoder, EbByteReader bytes, EbBuffer *text)
{
    const size_t size = decoder->catalog->longSize;
    for (bool isFirst = true;; isFirst = false) {
        const uint64_t address = EbTakeNumber(&bytes, size);
        if (address == 0 || address == (size == 8 ? UINT64_MAX : UINT32_MAX)) {
            return;
        }
        EbAppend(text, " ", !isFirst);
        EbAppendSymbol(text, decoder->catalog, address, false);
    }
}

static void
AppendNested(const EbNesting *nesting, uint64_t locator, EbBuffer *text)
{
    const Decoder *decoder = (const Decoder *)((const char *)nesting - offsetof(Decoder, nesting));
    const EbCatalog *catalog = decoder->catalog;
    const uint8_t *payload = (const uint8_t *)(uintptr_t)locator;
    const EbByteReader bytes = BytesOf(decoder, payload);
    if (decoder->shape.shape == EB_SHAPE_PLACE) {
        EbAppendSymbol(text, catalog, NumberOf(decoder, payload), true);
    } else if (decoder->shape.shape == EB_SHAPE_STACK) {
        AppendStack(decoder, bytes, text);
    } else {
        const uint8_t *pointer = payload + decoder->offset - catalog->longSize;
        const EbAddressText *format =
            EbStringAt(catalog, EbLoad(pointer, catalog->longSize, catalog->isBigEndian));
        const EbValue packed = {EB_VALUE_BYTES, .bytes = bytes.at, .length = EbBytesLeft(&bytes)};
        if (format) {
            EbAppendPrintk(text, catalog, format, bytes);
        } else {
            EbAppendValue(text, &packed);
        }
    }
}

static EbValue
DecodeNested(const EbFieldSpec *field, const uint8_t *payload)
{
    return (EbValue){EB_VALUE_NESTED, .nesting = &DecoderOf(field)->nesting,
                     .locator = (uintptr_t)payload};
}

static uint64_t
MeaningOfState(const EbFieldSpec *field, const uint8_t *payload)
{
    const Decoder *decoder = DecoderOf(field);
    const uint16_t *meanings = decoder->shape.states.meanings;
    uint32_t state = 0;
    for (uint16_t bits = (uint16_t)NumberOf(decoder, payload); bits != 0; bits >>= 1, meanings++) {
        state |= (bits & 1) ? *meanings : 0;
    }
    if (decoder->catalog->hasShiftedStates) {
        const uint8_t *name = payload + decoder->shape.nameOffset;
        return EbUnshiftLinuxState(state, name, decoder->shape.nameSize);
    }
    return (state & EB_LINUX_IDLE) ? EB_LINUX_IDLE : state;
}

bool
EbIsShiftedIdleState(const EbFieldSpec *field, const uint8_t *payload)
{
    const Decoder *decoder = DecoderOf(field);
    return decoder->shape.states.hasIdle && NumberOf(decoder, payload) == EB_LINUX_SLEEPING;
}

bool
EbShapeField(EbCatalog *catalog, EbFieldSpec *field, const EbFieldShape *shape)
{
    static const struct {
        EbFieldDecoder methods;
        EbValueKind kind;
        bool needsSymbols;
        bool needsStrings;
    } shapes[] = {
        [EB_SHAPE_TEXT] = {{DecodeText, NULL}, EB_VALUE_TEXT, false, false},
        [EB_SHAPE_LIST] = {{DecodeList, NULL}, EB_VALUE_LIST, false, false},
        [EB_SHAPE_STRING] = {{DecodeAddress, NULL}, EB_VALUE_TEXT, false, true},
        [EB_SHAPE_FUNCTION] = {{DecodeAddress, NULL}, EB_VALUE_TEXT, true, false},
        [EB_SHAPE_SYMBOL] = {{DecodeAddress, NULL}, EB_VALUE_TEXT, true, false},
        [EB_SHAPE_PLACE] = {{DecodeNested, NULL}, EB_VALUE_NESTED, true, false},
        [EB_SHAPE_STACK] = {{DecodeNested, NULL}, EB_VALUE_NESTED, true, false},
        [EB_SHAPE_PRINTK] = {{DecodeNested, NULL}, EB_VALUE_NESTED, true, true},
        [EB_SHAPE_STATE] = {{NULL, MeaningOfState}, EB_VALUE_SIGNED, false, false},
    };
    const Decoder decoder = {shapes[shape->shape].methods, {AppendNested}, catalog, *shape,
                             (uint32_t)field->offset,      field->size};
    const bool isBytes = shape->shape == EB_SHAPE_LIST && shape->element.size == 1;
    field->kind = isBytes ? EB_VALUE_BYTES : shapes[shape->shape].kind;
    field->decoder = EbArenaCopy(catalog->arena, &decoder, sizeof decoder);
    return field->decoder && (!shapes[shape->shape].needsSymbols || EbParseSymbols(catalog)) &&
           (!shapes[shape->shape].needsStrings || EbParseStrings(catalog));
}

/*
 * An event's parameters, decoded when they are asked for.
 */
#include <math.h>

#include "formats/ctf/source.h"
#include "util/text.h"

/* Elements that take no room in the trace could make each event's list of any length. */
enum { MAX_LIST_BYTES = 64 << 20, MAX_ROOMLESS_BYTES = 1 << 10 };

typedef struct Listing {
    EbBuffer *buffer;
    size_t limit; /* on the buffer's length */
    size_t roomlessBytes;
    bool isCut;
} Listing;

/* An event that has been passed once needs no bound, unless its variants could go another way. */
#define UNBOUNDED (UINT64_C(1) << 33)

static const EbCtfPacket *
FindPacket(const EbCtfSource *source, uintptr_t address)
{
    const EbCtfPacket *latest = source->decoded->packet;
    if (latest && address - (uintptr_t)latest->start < latest->bits / 8) {
        return latest;
    }
    const EbCtfPacket *packets = source->packets.items;
    for (size_t count = source->packets.count, half; (half = count / 2) > 0; count -= half) {
        packets += (uintptr_t)packets[half].start <= address ? half : 0;
    }
    return packets;
}

static void
RunLayout(const EbCtfLayout *layout, EbCtfCursor *cursor, EbCtfScope firstScope)
{
    for (size_t i = 0; i < layout->fieldCount; i++) {
        if (!layout->fields[i].isCertain && layout->fields[i].scope >= firstScope) {
            cursor->slots[layout->fields[i].slot].decoder = NULL;
        }
    }
    if (EbCtfRun(layout->steps, cursor) != CTF_FINE) {
        for (size_t i = 0; i < layout->fieldCount; i++) {
            cursor->slots[layout->fields[i].slot] = (EbSlot){0};
        }
    }
}

static uintptr_t
AddressOf(uint64_t locator)
{
    return (uintptr_t)(locator & ((UINT64_C(1) << CTF_BIT_SHIFT) - 1));
}

/* The packet matters only if the event's class needs it. */
static void
DecodeInto(const EbCtfType *type, uint64_t locator, const EbCtfPacket *packet, EbCtfCursor *cursor)
{
    const EbCtfEventClass *eventClass = type->eventClass;
    const uintptr_t address = AddressOf(locator);
    cursor->packet = eventClass->needsPacket ? packet->start : (const uint8_t *)address;
    cursor->end = eventClass->needsPacket ? packet->bits : UNBOUNDED;
    if (eventClass->needsHeaders) {
        memset(cursor->slots, 0, eventClass->stream->trace->slotCount * sizeof *cursor->slots);
        cursor->at = 0;
        EbCtfRun(eventClass->stream->packetHeader, cursor);
        EbCtfRun(eventClass->stream->packetContext, cursor);
    }
    cursor->at = 8 * (uint64_t)(address - (uintptr_t)cursor->packet) + (locator >> CTF_BIT_SHIFT);
    if (eventClass->needsHeaders) {
        EbCtfRun(eventClass->stream->eventHeader, cursor);
    }
    RunLayout(&eventClass->body, cursor, CTF_COMMON_CONTEXT);
}

const EbCtfCursor *
EbCtfDecode(const EbCtfType *type, uint64_t locator)
{
    const EbCtfSource *source = (const EbCtfSource *)type->mapped.type.source;
    EbCtfDecoded *decoded = source->decoded;
    if (decoded->locator != locator || decoded->type != type) {
        decoded->type = type;
        decoded->locator = locator;
        if (type->eventClass->needsPacket) {
            decoded->packet = FindPacket(source, AddressOf(locator));
        }
        DecodeInto(type, locator, decoded->packet, &decoded->cursor);
    }
    return &decoded->cursor;
}

bool
EbCtfIsPlain(const EbCtfClass *number)
{
    const uint32_t bits = number->bits;
    return number->labelCount == 0 && !number->isReversed && !number->isBoolean &&
           (bits == 32 || bits == 64 || (number->kind == CTF_INTEGER && (bits == 8 || bits == 16)));
}

EbEncoding
EbCtfEncoding(const EbCtfClass *number, bool isBigEndian)
{
    const uint32_t size = number->kind == CTF_VARIABLE_INTEGER ? 8 : (number->bits + 7) / 8;
    if (number->kind == CTF_REAL) {
        return (EbEncoding){EB_VALUE_REAL, size == 8 ? 8 : 4, isBigEndian};
    }
    return (EbEncoding){number->isSigned ? EB_VALUE_SIGNED : EB_VALUE_UNSIGNED, (uint8_t)size,
                        isBigEndian};
}

static double
FromHalf(uint64_t bits)
{
    const uint64_t exponent = bits >> 10 & 31;
    const uint64_t fraction = bits & 1023;
    const uint64_t steps = exponent == 0 ? fraction : (1024 + fraction) << (exponent - 1);
    const double size = exponent < 31 ? (double)steps / (1 << 24) : fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static EbValue
NumberOf(const EbCtfClass *number, uint64_t bits)
{
    for (size_t i = 0; i < number->labelCount; i++) {
        if (EbCtfInRange(&number->labels[i], bits)) {
            return EbTextValue(number->labels[i].label);
        }
    }
    if (number->kind != CTF_REAL) {
        return number->isSigned ? EbSignedValue((int64_t)bits)
                                : EbUnsignedValue(number->isBoolean ? bits != 0 : bits);
    }
    EbValue value = {EB_VALUE_REAL, EbCtfEncoding(number, false), .natural = bits};
    if (number->bits < 64) {
        const union {
            uint32_t bits;
            float number;
        } single = {(uint32_t)bits};
        value.real = number->bits == 32 ? single.number : FromHalf(bits);
    }
    return value;
}

/* EB_VALUE_NESTED here only says that AppendNested has to show it. */
static EbValue
ValueOf(const EbCtfCursor *cursor, const EbSlot *slot)
{
    const EbCtfStep *step = slot->decoder;
    if (!step) {
        return (EbValue){.kind = EB_VALUE_EMPTY};
    }
    const EbCtfClass *fieldClass = step->fieldClass;
    if (fieldClass->kind <= CTF_VARIABLE_INTEGER) {
        return NumberOf(fieldClass, slot->value);
    }
    EbValue value = {EB_VALUE_NESTED, .bytes = cursor->packet + slot->value / 8,
                     .length = (size_t)slot->count};
    const bool isRun = step->kind == CTF_STEP_RUN;
    if (slot->value % 8 != 0 || (isRun && step->stride != step->bits)) {
        return value;
    }
    if (fieldClass->content == CTF_UTF8 && step->kind != CTF_STEP_REPEAT) {
        const uint8_t *nul = isRun ? memchr(value.bytes, 0, value.length) : NULL;
        value.kind = EB_VALUE_TEXT;
        value.length = nul ? (size_t)(nul - value.bytes) : value.length;
    } else if (fieldClass->content == CTF_BLOB) {
        value.kind = EB_VALUE_BYTES;
    } else if (isRun && fieldClass->content == CTF_ELEMENTS && EbCtfIsPlain(fieldClass->element)) {
        value.kind = EB_VALUE_LIST;
        value.encoding = EbCtfEncoding(fieldClass->element, step->element->steps->isBigEndian);
        value.length *= value.encoding.size;
    }
    return value;
}

EbValue
EbCtfParameter(const EbCtfType *type, uint64_t locator, uint32_t parameter)
{
    const EbCtfCursor *cursor = EbCtfDecode(type, locator);
    EbValue value = ValueOf(cursor, &cursor->slots[type->eventClass->body.fields[parameter].slot]);
    if (value.kind == EB_VALUE_NESTED) {
        value.nesting = &type->nestings[parameter].nesting;
        value.locator = locator;
    }
    return value;
}

static void
AppendCharacter(EbBuffer *buffer, uint32_t character)
{
    character = character > 0x10ffff || (character >> 11) == 0x1b ? 0xfffd : character;
    const size_t extra = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    uint8_t bytes[4];
    for (size_t i = extra; i > 0; i--, character >>= 6) {
        bytes[i] = (uint8_t)(0x80 | (character & 0x3f));
    }
    bytes[0] = (uint8_t)(extra ? 0xff80U >> extra | character : character);
    EbAppendPrintable(buffer, bytes, extra + 1);
}

static void
AppendWideText(EbBuffer *buffer, const uint8_t *bytes, size_t length, const EbCtfStep *step)
{
    const size_t unit = step->fieldClass->content == CTF_UTF16 ? 2 : 4;
    for (size_t at = 0; at + unit <= length; at += unit) {
        uint32_t character = (uint32_t)EbLoad(bytes + at, unit, step->isBigEndian);
        if (character == 0) {
            return;
        }
        const uint32_t next = at + 4 <= length ? EbLoad16(bytes + at + 2, step->isBigEndian) : 0;
        if (unit == 2 && character >> 10 == 0x36 && next >> 10 == 0x37) {
            character = 0x10000 + ((character & 0x3ff) << 10 | (next & 0x3ff));
            at += 2;
        }
        AppendCharacter(buffer, character);
    }
}

static void AppendNested(Listing *listing, const EbCtfCursor *cursor, const EbSlot *slot);

static void
AppendField(Listing *listing, const EbCtfCursor *cursor, const EbCtfField *field)
{
    const EbSlot *slot = &cursor->slots[field->slot];
    const EbValue value = ValueOf(cursor, slot);
    if (value.kind == EB_VALUE_NESTED) {
        AppendNested(listing, cursor, slot);
    } else {
        EbAppendValue(listing->buffer, &value);
    }
}

/* A structure is a dict. */
static void
AppendElement(Listing *listing, const EbCtfCursor *cursor, const EbCtfLayout *element)
{
    EbBuffer *buffer = listing->buffer;
    const size_t first = buffer->length;
    for (size_t i = 0; i < element->fieldCount; i++) {
        const EbCtfField *field = &element->fields[i];
        if (!cursor->slots[field->slot].decoder) {
            continue;
        }
        if (!*field->name) {
            AppendField(listing, cursor, field);
            continue;
        }
        EbAppend(buffer, " ", buffer->length > first);
        size_t start = buffer->length;
        EbAppendPrintable(buffer, (const uint8_t *)field->name, strlen(field->name));
        EbQuoteElement(buffer, start);
        EbAppendChar(buffer, ' ');
        start = buffer->length;
        AppendField(listing, cursor, field);
        EbQuoteElement(buffer, start);
    }
}

static void
AppendNested(Listing *listing, const EbCtfCursor *cursor, const EbSlot *slot)
{
    EbBuffer *buffer = listing->buffer;
    const EbCtfStep *step = slot->decoder;
    if (step->fieldClass->content > CTF_UTF8) {
        AppendWideText(buffer, cursor->packet + slot->value / 8, (size_t)slot->count, step);
        return;
    }
    EbCtfCursor inner = *cursor;
    inner.at = slot->value;
    for (uint64_t i = 0; i < slot->count && !buffer->failed; i++) {
        if (buffer->length >= listing->limit || listing->roomlessBytes >= MAX_ROOMLESS_BYTES) {
            listing->isCut = true;
            return;
        }
        const uint64_t from = inner.at;
        RunLayout(step->element, &inner, CTF_PACKET_HEADER);
        EbAppend(buffer, " ", i > 0);
        const size_t start = buffer->length;
        AppendElement(listing, &inner, step->element);
        EbQuoteElement(buffer, start);
        listing->roomlessBytes += inner.at == from ? buffer->length - start : 0;
    }
}

void
EbCtfAppendNested(const EbNesting *generalNesting, uint64_t locator, EbBuffer *buffer)
{
    const EbCtfNesting *nesting = (const EbCtfNesting *)generalNesting;
    const EbCtfField *field = &nesting->type->eventClass->body.fields[nesting->parameter];
    Listing listing = {buffer, .limit = buffer->length + MAX_LIST_BYTES};
    AppendField(&listing, EbCtfDecode(nesting->type, locator), field);
    if (listing.isCut) {
        EbAppendString(buffer, " ...");
    }
}

#include "formats/ctf/filled.h"

#include "formats/ctf/ahead.h"

/* `bytes` is NULL if the event has no such field. */
typedef struct Field {
    const uint8_t *bytes;
    size_t size;
} Field;

/* The thread or the object that an event is about. Nothing else in an event is predictable. */
typedef struct Subject {
    Field address;
    Field name;
} Subject;

static Field
AddressOf(const EbCtfStream *stream, const EbCtfType *type, const EbRule *rule)
{
    const EbRuleKey key = EbRuleHas(rule, EB_KEY_TASK) ? EB_KEY_TASK : EB_KEY_OBJECT;
    const uint32_t index = EbRuleHas(rule, key) ? rule->operands[key].parameter : EB_NONE;
    const EbParameter *parameter = index == EB_NONE ? NULL : &type->mapped.type.parameters[index];
    if (!parameter || parameter->offset < 0 || stream->locator >> CTF_BIT_SHIFT != 0) {
        return (Field){0};
    }
    return (Field){(const uint8_t *)(uintptr_t)stream->locator + parameter->offset,
                   parameter->encoding.size};
}

static Subject
SubjectOf(const EbCtfStream *stream, const EbCtfType *type)
{
    Subject subject = {0};
    for (uint32_t i = 0; i < type->mapped.rules.count && !subject.address.bytes; i++) {
        const EbRule *rule = &type->mapped.rules.items[i];
        subject.address = AddressOf(stream, type, rule);
        if (subject.address.bytes && EbRuleHas(rule, EB_KEY_NAME) &&
            !rule->operands[EB_KEY_NAME].text) {
            const EbValue name = EbRuleText(rule, EB_KEY_NAME, stream->cursor.slots);
            subject.name = (Field){name.bytes, name.length};
        }
    }
    return subject;
}

static bool
AreEqual(Field a, Field b)
{
    return a.bytes && b.bytes && a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

/* Whether the two fields differ, but only from the buffer's first unused byte on. */
static bool
IsTruncationOf(Field cut, Field whole, const uint8_t *unused)
{
    if (!cut.bytes || !whole.bytes || cut.size != whole.size || AreEqual(cut, whole)) {
        return false;
    }
    const size_t kept = unused > cut.bytes ? (size_t)(unused - cut.bytes) : 0;
    return kept < cut.size && memcmp(cut.bytes, whole.bytes, kept) == 0;
}

/* A copy of the stream whose next event is the first of the current packet. */
static EbCtfStream
PeekFromStart(const EbCtfStream *stream)
{
    EbCtfStream peek = EbCtfPeekCopy(stream);
    EbCtfPacketInfo info;
    EbCtfEnterPacket(&stream->file->places[stream->nextPacket - 1].packet, &peek.cursor, &info);
    return peek;
}

bool
EbCtfIsFilledIn(const EbCtfStream *stream, const EbCtfType *type)
{
    /* Other tracers may number their tasks, and a new number can look like an old one cut short. */
    if (!stream->clock.isZephyr || stream->cursor.at >= stream->cursor.end) {
        return false;
    }
    const Subject last = SubjectOf(stream, type);
    const uint8_t *unused = stream->cursor.packet + stream->stop / 8;
    bool isKnown = false;
    bool hasCutAddress = false;
    bool hasCutName = false;
    EbCtfStream peek = PeekFromStart(stream);
    while (last.address.bytes && EbCtfLookAhead(&peek) == CTF_SEES_EVENT &&
           peek.cursor.at < stream->cursor.at) {
        const Subject earlier = SubjectOf(&peek, peek.type);
        if (AreEqual(last.address, earlier.address)) {
            isKnown = true;
            hasCutName =
                earlier.name.bytes ? IsTruncationOf(last.name, earlier.name, unused) : hasCutName;
        } else {
            hasCutAddress |= IsTruncationOf(last.address, earlier.address, unused);
        }
    }
    const bool mayRename = type->mapped.rules.actions & (EB_ACTION(CREATE) | EB_ACTION(DECLARE));
    return isKnown ? hasCutName && !mayRename : hasCutAddress;
}

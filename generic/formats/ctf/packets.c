#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "formats/ctf/streams.h"
#include "import/sniff.h"

#define PACKET_MAGIC UINT32_C(0xc1fc1fc1)

enum { MAX_WARNINGS = 100, MAX_HEADER_BITS = 8 << 16 };

static const char cutOff[] = "is cut off";

void
EbCtfReportDamage(EbCtfLosses *losses, const char *name, uint64_t offset, const char *format, ...)
{
    losses->base->info.isComplete = false;
    if (losses->warnings.count == MAX_WARNINGS) {
        losses->unlisted++;
        return;
    }
    losses->base->info.damageOffset = offset;
    char text[1024];
    const int length = snprintf(text, sizeof text, "%.500s: ", name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, sizeof text - (size_t)length, format, arguments);
    va_end(arguments);
    const char *warning = EbArenaString(losses->arena, text, strlen(text));
    losses->hasFailed |= !warning || !EB_PUSH(losses->base->engine, &losses->warnings, warning);
}

static void
Collect(const EbCtfStreamClass *streamClass, const EbCtfCursor *cursor, EbCtfRole end,
        EbCtfPacketInfo *info)
{
    for (EbCtfRole role = 0; role < end; role++) {
        const uint32_t slot = streamClass->roles[role];
        const uint64_t bits = slot == EB_NONE ? 0 : cursor->slots[slot].count;
        info->values[role] = bits ? cursor->slots[slot].value : 0;
        info->bits[role] = (uint8_t)(bits < 64 ? bits : 64);
    }
}

/* A field with a role may be in a variant, and so be absent: clear its slot beforehand. */
static EbCtfFault
RunScope(const EbCtfStreamClass *streamClass, EbCtfScope scope, EbCtfCursor *cursor,
         EbCtfPacketInfo *info)
{
    const bool isHeader = scope == CTF_PACKET_HEADER;
    const EbCtfRole end = isHeader ? CTF_TOTAL_SIZE : CTF_ROLE_COUNT;
    for (EbCtfRole role = isHeader ? 0 : CTF_TOTAL_SIZE; role < end; role++) {
        if (streamClass->roles[role] != EB_NONE) {
            cursor->slots[streamClass->roles[role]].count = 0;
        }
    }
    const EbCtfFault fault =
        EbCtfRun(isHeader ? streamClass->packetHeader : streamClass->packetContext, cursor);
    Collect(streamClass, cursor, end, info);
    return fault;
}

void
EbCtfEnterPacket(const EbCtfPacket *packet, EbCtfCursor *cursor, EbCtfPacketInfo *info)
{
    cursor->packet = packet->start;
    cursor->at = 0;
    cursor->end = packet->bits;
    RunScope(packet->streamClass, CTF_PACKET_HEADER, cursor, info);
    RunScope(packet->streamClass, CTF_PACKET_CONTEXT, cursor, info);
}

/* This and the next two functions return NULL, or words that say what is wrong. */
static const char *
CheckHeader(const EbCtfTrace *trace, const EbCtfPacketInfo *info, EbCtfPacket *packet)
{
    if (info->bits[CTF_MAGIC] && (uint32_t)info->values[CTF_MAGIC] != PACKET_MAGIC) {
        return "lacks the magic number";
    }
    if (info->bits[CTF_UUID] && trace->metadata.hasUuid &&
        memcmp(packet->start + info->values[CTF_UUID] / 8, trace->metadata.uuid, CTF_UUID_BYTES) !=
            0) {
        return "has the UUID of another trace";
    }
    const uint32_t index = info->bits[CTF_STREAM_CLASS_ID]
                               ? EbMapGet(&trace->streamById, info->values[CTF_STREAM_CLASS_ID])
                               : 0;
    packet->streamClass = index == EB_NONE ? NULL : &trace->streams[index];
    return packet->streamClass ? NULL : "is of a stream that the metadata does not declare";
}

static const char *
CheckContext(const EbCtfCursor *cursor, EbCtfPacketInfo *info, EbCtfPacket *packet)
{
    if (info->values[CTF_COMPRESSION] || info->values[CTF_ENCRYPTION]) {
        return "is compressed or encrypted";
    }
    uint64_t content = packet->bits;
    EbCtfPacketSizes(info, &content, &info->totalBits);
    packet->bits = content < packet->bits ? content : packet->bits;
    return content < cursor->at || content > info->totalBits || info->totalBits < 8
               ? "has impossible sizes"
               : NULL;
}

static const char *
Examine(const EbCtfFile *file, size_t offset, EbSlot *slots, EbCtfPacket *packet,
        EbCtfPacketInfo *info)
{
    *packet = (EbCtfPacket){file->bytes + offset, 8 * (uint64_t)(file->size - offset), NULL};
    const bool isShort = packet->bits <= MAX_HEADER_BITS;
    EbCtfCursor cursor = {packet->start, .end = isShort ? packet->bits : MAX_HEADER_BITS,
                          .slots = slots};
    EbCtfFault fault = RunScope(file->trace->streams, CTF_PACKET_HEADER, &cursor, info);
    const char *cause = fault == CTF_FINE ? CheckHeader(file->trace, info, packet) : NULL;
    if (fault == CTF_FINE && !cause) {
        fault = RunScope(packet->streamClass, CTF_PACKET_CONTEXT, &cursor, info);
        cause = fault == CTF_FINE ? CheckContext(&cursor, info, packet) : NULL;
    }
    return fault == CTF_FINE      ? cause
           : fault != CTF_OVERRUN ? EbCtfFaultText(fault)
           : isShort              ? cutOff
                                  : "has a header of more than 64 KiB";
}

/* The offset of the next valid packet at or after `offset`, or else the file's size. */
static size_t
Resynchronize(const EbCtfFile *file, size_t offset, EbSlot *slots)
{
    const uint8_t *end = file->bytes + file->size;
    const uint8_t *at = offset < file->size ? file->bytes + offset : end;
    while (file->trace->streams->roles[CTF_MAGIC] != EB_NONE &&
           (at = memchr(at, PACKET_MAGIC & 0xff, (size_t)(end - at))) != NULL) {
        EbCtfPacket packet;
        EbCtfPacketInfo info;
        if ((EbLoad32(at, false) == PACKET_MAGIC || EbLoad32(at, true) == PACKET_MAGIC) &&
            !Examine(file, (size_t)(at - file->bytes), slots, &packet, &info)) {
            return (size_t)(at - file->bytes);
        }
        at++;
    }
    return file->size;
}

static void
ReportBadPacket(const EbCtfFile *file, size_t offset, size_t next, const char *cause,
                EbCtfLosses *losses)
{
    size_t zeros = 0;
    while (offset + zeros < next && file->bytes[offset + zeros] == 0) {
        zeros++;
    }
    const char *looks = EbSniff(file->bytes, file->size);
    if (offset == 0 && next == file->size && *file->bytes < 0x80 && strcmp(looks, "text") == 0) {
        losses->hasFailed |=
            !EbBaseWarn(losses->base, "%s is text and not a stream, and is left out", file->name);
    } else if (offset + zeros == file->size) {
        EbCtfReportDamage(losses, file->name, offset,
                          "the stream is padded with zeros from byte %zu", offset);
    } else if (next == file->size) {
        EbCtfReportDamage(losses, file->name, offset, "the packet at byte %zu %s%s", offset, cause,
                          cause == cutOff ? "" : ", so the rest is not read");
    } else {
        EbCtfReportDamage(losses, file->name, offset,
                          "the packet at byte %zu %s, so all before byte %zu is skipped", offset,
                          cause, next);
    }
}

size_t
EbCtfFindUnused(const uint8_t *bytes, size_t size)
{
    const uint8_t filler = size > 0 && bytes[size - 1] == UINT8_MAX ? UINT8_MAX : 0;
    while (size > 0 && bytes[size - 1] == filler) {
        size--;
    }
    return size;
}

bool
EbCtfIsFromLttng(const EbCtfTrace *trace)
{
    const EbValue tracer = EbCtfSettingOf(&trace->metadata, "tracer_name");
    return tracer.kind == EB_VALUE_TEXT && strncmp((const char *)tracer.bytes, "lttng", 5) == 0;
}

static EbCtfPlace
PlaceOf(const EbCtfPacket *packet, const EbCtfPacketInfo *info)
{
    const uint64_t begin = info->values[CTF_TIMESTAMP];
    return (EbCtfPlace){.packet = *packet,
                        .streamIdBits = info->bits[CTF_STREAM_ID],
                        .sequenceBits = info->bits[CTF_SEQUENCE_NUMBER],
                        .stampBits = info->bits[CTF_TIMESTAMP],
                        .streamId = info->values[CTF_STREAM_ID],
                        .cpu = info->values[CTF_CPU],
                        .sequence = info->values[CTF_SEQUENCE_NUMBER],
                        .begin = begin,
                        .end = info->bits[CTF_END_TIMESTAMP] ? info->values[CTF_END_TIMESTAMP]
                                                             : begin};
}

bool
EbCtfFindPackets(EbCtfSource *source, EbCtfFile *file, EbSlot *slots, EbCtfLosses *losses)
{
    EbEngine *engine = source->mapped.arena.engine;
    EB_ARRAY(EbCtfPlace) places = {0};

    /* A dumped buffer ends in unused bytes. LTTng writes files, where zeros come from a crash. */
    const size_t unused =
        EbCtfIsFromLttng(file->trace) ? file->size : EbCtfFindUnused(file->bytes, file->size);
    bool followsDamage = false;
    for (size_t offset = 0, next; offset < file->size && !losses->hasFailed; offset = next) {
        EbCtfPacket packet;
        EbCtfPacketInfo info = {0};
        const char *cause = Examine(file, offset, slots, &packet, &info);
        const bool passesEnd = !cause && info.totalBits / 8 > file->size - offset;
        if (offset >= unused && (cause || passesEnd)) {
            break;
        }
        next = cause || passesEnd ? Resynchronize(file, offset + 1, slots)
                                  : offset + (size_t)((info.totalBits + 7) / 8);
        if (passesEnd && next < file->size) {
            cause = "has impossible sizes";
        }
        if (cause) {
            ReportBadPacket(file, offset, next, cause, losses);
        } else {
            EbCtfPlace place = PlaceOf(&packet, &info);
            place.followsDamage = followsDamage;
            place.isCut = passesEnd;
            losses->hasFailed |=
                !EB_PUSH(engine, &places, place) || !EB_PUSH(engine, &source->packets, packet);
        }
        followsDamage = cause != NULL;
    }
    file->places = places.items;
    file->packetCount = places.count;
    file->lastGap = file->loss ? "cut off" : followsDamage ? "damage" : NULL;
    if (file->loss) {
        EbCtfReportDamage(losses, file->name, file->size, "%s", file->loss);
    }
    return !losses->hasFailed;
}

void
EbCtfPacketSizes(const EbCtfPacketInfo *info, uint64_t *content, uint64_t *total)
{
    const bool hasTotal = info->bits[CTF_TOTAL_SIZE] > 0;
    if (hasTotal || info->bits[CTF_CONTENT_SIZE]) {
        *content = info->values[info->bits[CTF_CONTENT_SIZE] ? CTF_CONTENT_SIZE : CTF_TOTAL_SIZE];
    }
    *total = hasTotal ? info->values[CTF_TOTAL_SIZE] : *content;
}

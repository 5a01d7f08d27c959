#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "readers/ctf/streams.h"
#include "readers/sniff.h"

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

/* Roles may be in a variant, and so not in each packet. */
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

/* Like the next two, returns NULL or what is wrong. */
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
Examine(const EbCtfFile *file, size_t offset, EbCtfSlot *slots, EbCtfPacket *packet,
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

/* The next byte from the offset on at which a good packet starts, or the file's size. */
static size_t
Resynchronize(const EbCtfFile *file, size_t offset, EbCtfSlot *slots)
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

static bool
AddPacket(EbCtfSource *source, EbCtfFile *file, const EbCtfPacket *packet,
          const EbCtfPacketInfo *info)
{
    if (file->packetCount++ == 0) {
        file->streamClass = packet->streamClass;
        file->hasStreamId = info->bits[CTF_STREAM_ID] > 0;
        file->streamId = info->values[CTF_STREAM_ID];
        file->begin = info->values[CTF_TIMESTAMP];
        file->sequence = info->values[CTF_SEQUENCE_NUMBER];
    }
    return EB_PUSH(source->arena.engine, &source->packets, *packet);
}

bool
EbCtfFindPackets(EbCtfSource *source, EbCtfFile *file, EbCtfSlot *slots, EbCtfLosses *losses)
{
    file->firstPacket = source->packets.count;
    for (size_t offset = 0, next; offset < file->size; offset = next) {
        EbCtfPacket packet;
        EbCtfPacketInfo info = {0};
        const char *cause = Examine(file, offset, slots, &packet, &info);
        const bool passesEnd = !cause && info.totalBits / 8 > file->size - offset;
        next = cause || passesEnd ? Resynchronize(file, offset + 1, slots)
                                  : offset + (size_t)((info.totalBits + 7) / 8);
        if (passesEnd && next < file->size) {
            cause = "has impossible sizes";
        }
        if (cause) {
            ReportBadPacket(file, offset, next, cause, losses);
        } else if (!AddPacket(source, file, &packet, &info)) {
            return false;
        }
    }
    if (file->loss) {
        EbCtfReportDamage(losses, file->name, file->size, "%s", file->loss);
    }
    return !losses->hasFailed;
}

static int
CompareNumbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

/* The chunks of a rotated session are traces with one UUID. */
static int
CompareStreams(const EbCtfFile *a, const EbCtfFile *b)
{
    const EbCtfMetadata *ofA = &a->trace->metadata;
    const EbCtfMetadata *ofB = &b->trace->metadata;
    int order = ofB->hasUuid - ofA->hasUuid;
    if (order == 0) {
        order = ofA->hasUuid ? memcmp(ofA->uuid, ofB->uuid, CTF_UUID_BYTES)
                             : strcmp(ofA->file, ofB->file);
    }
    order = order ? order : CompareNumbers(a->streamClass->id, b->streamClass->id);
    order = order ? order : b->hasStreamId - a->hasStreamId;
    return order            ? order
           : a->hasStreamId ? CompareNumbers(a->streamId, b->streamId)
                            : CompareNumbers(a->order, b->order);
}

static int
CompareFiles(const void *left, const void *right)
{
    const EbCtfFile *a = left;
    const EbCtfFile *b = right;
    int order = CompareStreams(a, b);
    order = order ? order : CompareNumbers(a->sequence, b->sequence);
    order = order ? order : CompareNumbers(a->begin, b->begin);
    return order ? order : CompareNumbers(a->order, b->order);
}

void
EbCtfSortFiles(EbCtfFile *files, size_t count)
{
    if (count > 0) {
        qsort(files, count, sizeof *files, CompareFiles);
    }
}

bool
EbCtfAreOneStream(const EbCtfFile *a, const EbCtfFile *b)
{
    return CompareStreams(a, b) == 0;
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

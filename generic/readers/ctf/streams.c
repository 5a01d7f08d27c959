#include "readers/ctf/streams.h"

#include <inttypes.h>
#include <stdio.h>

enum { PREFETCH_BYTES = 1024 };

typedef enum Outcome { GO_ON, AT_MARK, AT_END } Outcome;

/* INT64_MAX if that is too late. */
static inline EbTime
TimeOf(uint64_t cycles, uint64_t frequency, EbTime offset)
{
    const uint64_t elapsed = frequency == EB_SECOND ? cycles : EbCtfNanoseconds(cycles, frequency);
    return elapsed >= (uint64_t)INT64_MAX - (uint64_t)offset ? INT64_MAX
                                                             : (EbTime)(elapsed + (uint64_t)offset);
}

static EbTime
ClockTime(const EbCtfStream *stream, uint64_t cycles)
{
    const EbCtfStreamClass *streamClass = stream->streamClass;
    return streamClass->frequency ? TimeOf(cycles, streamClass->frequency, streamClass->offset)
                                  : CTF_NO_TIME;
}

static size_t
OffsetOf(const EbCtfStream *stream, uint64_t at)
{
    return (size_t)(stream->cursor.packet - stream->file->bytes) + (size_t)(at / 8);
}

/* The gap lasts to the end of the log, unless it is closed. */
static Outcome
OpenGap(EbCtfStream *stream, const char *cause)
{
    EbBase *base = stream->losses->base;
    if (stream->openGap == EB_NONE) {
        const EbGap gap = {stream->cpu, stream->lastSign, INT64_MAX, .cause = cause};
        if (!EB_PUSH(base->engine, &base->info.gaps, gap)) {
            stream->losses->hasFailed = true;
            return AT_END;
        }
        stream->openGap = (uint32_t)base->info.gaps.count - 1;
    }
    return AT_MARK;
}

static void
EndGap(const EbCtfStream *stream, uint32_t index, EbTime time)
{
    /* The stream's clock may have stepped back since the gap began. */
    EbGap *gap = &stream->losses->base->info.gaps.items[index];
    gap->to = time > gap->from ? time : gap->from;
}

static void
CloseGap(EbCtfStream *stream, EbTime time)
{
    if (stream->openGap != EB_NONE) {
        EndGap(stream, stream->openGap, time);
        stream->openGap = EB_NONE;
    }
}

static void
NoteStepBack(EbCtfStream *stream, EbTime from, EbTime to)
{
    const uint64_t step = (uint64_t)from - (uint64_t)to;
    stream->stepsBack++;
    stream->longestStepBack = step > stream->longestStepBack ? step : stream->longestStepBack;
}

/* The end of the current packet, or its start if it gives none. */
static EbTime
PacketEnd(const EbCtfStream *stream)
{
    const EbCtfPacketInfo *info = &stream->packet;
    return ClockTime(stream, EbCtfAdvance(stream->packetClock, info->values[CTF_END_TIMESTAMP],
                                          info->bits[CTF_END_TIMESTAMP]));
}

/* How far a counter that may wrap has gone on. 0 if it has gone back. */
static uint64_t
Increase(const EbCtfPacketInfo *before, const EbCtfPacketInfo *now, EbCtfRole role)
{
    const uint64_t mask = now->bits[role] ? UINT64_MAX >> (64 - now->bits[role]) : 0;
    const uint64_t increase = (now->values[role] - before->values[role]) & mask;
    return increase > mask / 2 && now->values[role] < before->values[role] ? 0 : increase;
}

/* A tracer counts what it has dropped as it closes a packet, and so does not say just when. */
static Outcome
NoteLosses(EbCtfStream *stream, const EbCtfPacketInfo *before, bool followsDamage)
{
    const EbCtfPacketInfo *now = &stream->packet;
    const EbTime begin = now->bits[CTF_TIMESTAMP] ? ClockTime(stream, stream->cursor.clock) : 0;
    const uint64_t steps = stream->hasPacket ? Increase(before, now, CTF_SEQUENCE_NUMBER) : 0;
    Outcome outcome = GO_ON;
    if (followsDamage) {
        outcome = OpenGap(stream, "damage");
    } else if (steps > 1) {
        stream->lostPackets += steps - 1;
        outcome = OpenGap(stream, "lost packets");
    }
    if (now->bits[CTF_TIMESTAMP] && begin < INT64_MAX) {
        stream->lastSign = stream->hasPacket ? stream->lastSign : begin;
        CloseGap(stream, begin);
    }
    const bool isCounted = stream->hasPacket || now->values[CTF_SEQUENCE_NUMBER] == 0;
    const uint64_t dropped = isCounted ? Increase(before, now, CTF_DISCARDED) : 0;
    if (dropped > 0) {
        stream->droppedEvents += dropped;
        stream->owesMark = true;
        outcome = OpenGap(stream, "dropped events");
        stream->droppedGap = stream->openGap;
        stream->openGap = EB_NONE;
    } else if (now->bits[CTF_TIMESTAMP] && begin < INT64_MAX) {
        stream->lastSign = begin;
    }
    return outcome;
}

/* Ends the gap of the packet that has just been passed. */
static Outcome
EndDropping(EbCtfStream *stream)
{
    stream->owesMark = false;
    if (stream->droppedGap != EB_NONE) {
        const EbTime time = PacketEnd(stream);
        EndGap(stream, stream->droppedGap, time > stream->lastSign ? time : stream->lastSign);
    }
    return AT_MARK;
}

/* A stamp that is far past the next packet's start would hold back all the events after it. */
static EbTime
FindCeiling(const EbCtfStream *stream)
{
    const EbCtfFile *file = stream->file;
    if (stream->nextPacket == file->packetCount || stream->packet.bits[CTF_TIMESTAMP] < 64) {
        return INT64_MAX;
    }
    EbCtfCursor cursor = stream->cursor;
    EbCtfPacketInfo next;
    EbCtfEnterPacket(&stream->source->packets.items[file->firstPacket + stream->nextPacket],
                     &cursor, &next);
    const uint64_t own = stream->packet.values[CTF_TIMESTAMP];
    const uint64_t end = stream->packet.values[CTF_END_TIMESTAMP];
    const uint64_t begin = next.values[CTF_TIMESTAMP];
    const uint64_t latest = end > begin ? end : begin;
    const EbTime time = ClockTime(stream, latest);
    if (latest < own) {
        return end == 0 ? INT64_MAX : time;
    }
    return time < INT64_MAX - EB_SECOND && time != CTF_NO_TIME ? time + EB_SECOND : INT64_MAX;
}

/* Snapshots of one session may overlap. */
static bool
IsRepeat(const EbCtfStream *stream, const EbCtfPacketInfo *info)
{
    const EbCtfPacketInfo *before = &stream->packet;
    return stream->hasPacket && stream->packetFile != stream->file &&
           info->bits[CTF_SEQUENCE_NUMBER] && info->bits[CTF_TIMESTAMP] == 64 &&
           info->values[CTF_SEQUENCE_NUMBER] <= before->values[CTF_SEQUENCE_NUMBER] &&
           info->values[CTF_TIMESTAMP] <= before->values[CTF_TIMESTAMP];
}

void
EbCtfSetCpu(EbCtfStream *stream, uint64_t cpu)
{
    EbLogInfo *info = &stream->losses->base->info;
    stream->cpu = cpu < EB_MAX_CPUS ? (uint32_t)cpu : 0;
    info->cpus = stream->cpu < info->cpus ? info->cpus : stream->cpu + 1;
}

static Outcome
OpenPacket(EbCtfStream *stream)
{
    const EbCtfFile *file = stream->file;
    const EbCtfPacket *packet =
        &stream->source->packets.items[file->firstPacket + stream->nextPacket++];
    EbCtfCursor *cursor = &stream->cursor;
    EbCtfPacketInfo info;
    EbCtfEnterPacket(packet, cursor, &info);
    const size_t offset = OffsetOf(stream, 0);
    const bool followsDamage = offset != stream->expected;
    uint64_t content = packet->bits;
    EbCtfPacketSizes(&info, &content, &info.totalBits);
    stream->isCut = info.totalBits / 8 > file->size - offset;
    stream->expected = stream->isCut ? file->size : offset + (size_t)((info.totalBits + 7) / 8);
    if (IsRepeat(stream, &info)) {
        cursor->at = cursor->end;
        return GO_ON;
    }
    const EbCtfPacketInfo before = stream->packet;
    const EbTime formerEnd = stream->hasPacket ? PacketEnd(stream) : CTF_NO_TIME;
    stream->packet = info;
    stream->packetFile = file;
    stream->streamClass = packet->streamClass;
    EbCtfSetCpu(stream, info.values[CTF_CPU]);
    cursor->clock =
        EbCtfAdvance(cursor->clock, info.values[CTF_TIMESTAMP], info.bits[CTF_TIMESTAMP]);
    stream->packetClock = cursor->clock;
    if (info.bits[CTF_TIMESTAMP] && ClockTime(stream, cursor->clock) < formerEnd) {
        NoteStepBack(stream, formerEnd, ClockTime(stream, cursor->clock));
    }
    stream->ceiling = FindCeiling(stream);
    /* That has left the next packet's values in the slots. */
    EbCtfEnterPacket(packet, cursor, &info);
    const Outcome outcome = NoteLosses(stream, &before, followsDamage);
    stream->hasPacket = true;
    return outcome;
}

static void
ReportTotals(EbCtfStream *stream)
{
    EbCtfLosses *losses = stream->losses;
    if (stream->stepsBack > 0) {
        losses->hasFailed |= !EbBaseWarn(losses->base,
                                         "%s: time steps back by up to %" PRIu64 " ns, at %" PRIu64
                                         " of the events and packets; the events keep their order",
                                         stream->name, stream->longestStepBack, stream->stepsBack);
    }
    if (stream->lostPackets > 0) {
        EbCtfReportDamage(losses, stream->name, 0, "%" PRIu64 " of the packets are missing",
                          stream->lostPackets);
    }
    if (stream->droppedEvents > 0) {
        EbCtfReportDamage(losses, stream->name, 0, "the tracer dropped %" PRIu64 " of the events",
                          stream->droppedEvents);
    }
}

static Outcome
LeavePacket(EbCtfStream *stream)
{
    const EbCtfFile *file = stream->file;
    if (stream->owesMark) {
        return EndDropping(stream);
    }
    if (stream->isCut) {
        stream->isCut = false;
        EbCtfReportDamage(stream->losses, file->name, file->size,
                          "the stream is cut off at byte %zu, inside the packet at byte %zu",
                          file->size, OffsetOf(stream, 0));
        return OpenGap(stream, "cut off");
    }
    if (stream->nextPacket < file->packetCount) {
        return OpenPacket(stream);
    }
    if (stream->expected < file->size + (file->loss != NULL)) {
        stream->expected = SIZE_MAX;
        return OpenGap(stream, file->loss ? "cut off" : "damage");
    }
    if (file == stream->lastFile) {
        ReportTotals(stream);
        return AT_END;
    }
    stream->bytesDone += stream->file++->size;
    stream->nextPacket = stream->expected = 0;
    return GO_ON;
}

/* Gives up the rest of the packet. */
static Outcome
Abandon(EbCtfStream *stream, uint64_t start, EbCtfFault fault, const char *cause)
{
    EbCtfCursor *cursor = &stream->cursor;
    const EbCtfFile *file = stream->file;
    const size_t offset = OffsetOf(stream, start);
    const bool isSized =
        stream->packet.bits[CTF_TOTAL_SIZE] || stream->packet.bits[CTF_CONTENT_SIZE];
    cursor->at = cursor->end;

    /* Without sizes, the last byte's spare bits look like the start of an event. */
    if (fault == CTF_OVERRUN && (stream->isCut || (!isSized && cursor->end - start < 8))) {
        return GO_ON;
    }
    if (fault == CTF_OVERRUN && !isSized) {
        EbCtfReportDamage(stream->losses, file->name, offset,
                          "the stream is cut off inside the event at byte %zu", offset);
        return OpenGap(stream, "cut off");
    }
    EbCtfReportDamage(stream->losses, file->name, offset,
                      "the event at byte %zu %s, so the rest of its %s is not read", offset,
                      cause ? cause : EbCtfFaultText(fault), isSized ? "packet" : "file");
    return OpenGap(stream, "damage");
}

static Outcome
AbandonAtUnknownId(EbCtfStream *stream, uint64_t start)
{
    char cause[80];
    snprintf(cause, sizeof cause, "has the id %" PRIu64 ", which the metadata does not declare",
             stream->cursor.id);
    return Abandon(stream, start, CTF_FINE, cause);
}

static inline EbTime
DateEvent(EbCtfStream *stream, const EbCtfType *type)
{
    if (EB_RARELY(type->rules.actions & CTF_ACTION(TIME))) {
        const EbCtfRule *rule = EbCtfRuleFor(&type->rules, CTF_DO_TIME);
        const EbCtfSlot *slots = stream->cursor.slots;
        const uint32_t slot = rule->operands[CTF_KEY_VALUE].slot;
        const uint64_t frequency = rule->operands[CTF_KEY_FREQUENCY].constant;
        stream->fieldClock =
            EbCtfAdvance(stream->fieldClock, EbCtfNumber(rule, CTF_KEY_VALUE, slots),
                         slot == EB_NONE ? 64 : slots[slot].count);
        return TimeOf(stream->fieldClock, frequency, 0);
    }
    const EbCtfStreamClass *streamClass = stream->streamClass;
    return streamClass->frequency
               ? TimeOf(stream->cursor.clock, streamClass->frequency, streamClass->offset)
               : stream->time;
}

static inline EbCtfType *
TypeOf(const EbCtfStreamClass *streamClass, uint64_t id)
{
    if (id < CTF_COMMON_IDS) {
        return streamClass->commonTypes[id];
    }
    const uint32_t index = EbMapGet(&streamClass->eventById, id);
    return index == EB_NONE ? NULL : streamClass->trace->events[index].type;
}

/* Sets the stream's type if there is a good event. */
static inline Outcome
PassEvent(EbCtfStream *stream)
{
    EbCtfCursor *cursor = &stream->cursor;
    const EbCtfStreamClass *streamClass = stream->streamClass;
    const uint64_t start = cursor->at;
    EB_PREFETCH((const void *)((uintptr_t)cursor->packet + start / 8 + PREFETCH_BYTES));
    cursor->id = streamClass->defaultId;
    EbCtfFault fault = EbCtfRun(streamClass->eventHeader, cursor);
    if (EB_RARELY(fault != CTF_FINE)) {
        return Abandon(stream, start, fault, NULL);
    }
    EbCtfType *type = TypeOf(streamClass, cursor->id);
    if (EB_RARELY(!type)) {
        return AbandonAtUnknownId(stream, start);
    }
    cursor->at = EbCtfAlign(cursor->at, type->mask);
    stream->locator = EbCtfLocator(cursor->packet, type->needsHeaders ? start : cursor->at);
    fault = EbCtfRun(type->skim, cursor);
    if (EB_RARELY(fault != CTF_FINE || cursor->at == start)) {
        return Abandon(stream, start, fault, fault == CTF_FINE ? "takes no room" : NULL);
    }
    if (EB_RARELY(type->rules.hasGuards)) {
        type = EbCtfVariantOf(stream->source, type, cursor->slots);
        if (!type) {
            stream->losses->hasFailed = true;
            return AT_END;
        }
    }
    const EbTime time = DateEvent(stream, type);
    if (EB_RARELY(time >= stream->ceiling)) {
        return Abandon(stream, start, CTF_FINE, "has an impossible time");
    }
    if (EB_RARELY(time < stream->time)) {
        NoteStepBack(stream, stream->time, time);
    } else {
        stream->lastSign = stream->time = time;
    }
    if (EB_RARELY(stream->openGap != EB_NONE)) {
        CloseGap(stream, stream->time);
    }
    stream->type = type;
    return GO_ON;
}

bool
EbCtfNextEvent(EbCtfStream *stream)
{
    Outcome outcome = GO_ON;
    stream->type = NULL;
    while (outcome == GO_ON && !stream->type) {
        outcome = stream->cursor.at < stream->cursor.end ? PassEvent(stream) : LeavePacket(stream);
    }
    return outcome != AT_END;
}

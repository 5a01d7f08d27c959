#include "formats/ctf/streams.h"

#include <inttypes.h>
#include <stdio.h>

#include "formats/ctf/amend.h"
#include "formats/ctf/clock.h"
#include "formats/ctf/filled.h"
#include "formats/ctf/recover.h"

enum { PREFETCH_BYTES = 1024 };

typedef enum Outcome { GO_ON, AT_LOSS_MARK, AT_END } Outcome;

/* The gap lasts to the end of the log, unless it is closed. */
static Outcome
OpenGap(EbCtfStream *stream, const char *cause)
{
    EbBase *base = stream->losses->base;
    if (stream->openGap == EB_NONE) {
        const EbGap gap = {stream->hasManyCpus ? EB_NONE : stream->cpu, stream->intactUntil,
                           INT64_MAX, .cause = cause};
        if (!EB_PUSH(base->engine, &base->info.gaps, gap)) {
            stream->losses->hasFailed = true;
            return AT_END;
        }
        stream->openGap = (uint32_t)base->info.gaps.count - 1;
    }
    return AT_LOSS_MARK;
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

EbTime
EbCtfPacketEnd(const EbCtfStream *stream)
{
    const EbCtfPacketInfo *info = &stream->packet;
    return EbCtfClockTime(stream, EbUnwrap(stream->packetClock, info->values[CTF_END_TIMESTAMP],
                                           info->bits[CTF_END_TIMESTAMP]));
}

/* The increase of a packet counter that may wrap, or 0 if it has gone back. */
static uint64_t
Increase(const EbCtfPacketInfo *before, const EbCtfPacketInfo *now, EbCtfRole role)
{
    const uint64_t mask = now->bits[role] ? UINT64_MAX >> (64 - now->bits[role]) : 0;
    const uint64_t increase = (now->values[role] - before->values[role]) & mask;
    return increase > mask / 2 && now->values[role] < before->values[role] ? 0 : increase;
}

/* A tracer counts dropped events only as it closes a packet, so their exact time is unknown. */
static Outcome
NoteLosses(EbCtfStream *stream, const EbCtfPacketInfo *before, bool followsDamage)
{
    const EbCtfPacketInfo *now = &stream->packet;
    const EbTime begin =
        now->bits[CTF_TIMESTAMP] ? EbCtfClockTime(stream, stream->cursor.clock) : 0;
    const uint64_t steps = stream->hasPacket ? Increase(before, now, CTF_SEQUENCE_NUMBER) : 0;
    Outcome outcome = GO_ON;
    if (followsDamage) {
        outcome = OpenGap(stream, "damage");
    } else if (steps > 1 && !stream->file->sharesNumbering) {
        stream->lostPackets += steps - 1;
        outcome = OpenGap(stream, "lost packets");
    }
    if (now->bits[CTF_TIMESTAMP] && begin < INT64_MAX) {
        if (!stream->hasPacket) {
            stream->intactUntil = stream->firstBegin = begin;
            stream->firstSequence = now->values[CTF_SEQUENCE_NUMBER];
        }
        CloseGap(stream, begin);
    }
    const bool isCounted = stream->hasPacket || now->values[CTF_SEQUENCE_NUMBER] == 0;
    const uint64_t dropped = isCounted ? Increase(before, now, CTF_DISCARDED) : 0;
    if (dropped > 0) {
        stream->droppedEvents += dropped;
        stream->needsLossMark = true;
        outcome = OpenGap(stream, "dropped events");
        stream->droppedGap = stream->openGap;
        stream->openGap = EB_NONE;
    } else if (now->bits[CTF_TIMESTAMP] && begin < INT64_MAX) {
        stream->intactUntil = begin;
    }
    return outcome;
}

/* Ends the gap for the events that were dropped during the packet just read. */
static Outcome
EndDropping(EbCtfStream *stream)
{
    stream->needsLossMark = false;
    if (stream->droppedGap != EB_NONE) {
        const EbTime time = EbCtfPacketEnd(stream);
        EndGap(stream, stream->droppedGap, time > stream->intactUntil ? time : stream->intactUntil);
    }
    return AT_LOSS_MARK;
}

/* A stamp far past the next packet's start is damage, and would delay all the events after it. */
static EbTime
FindCeiling(const EbCtfStream *stream)
{
    const EbCtfFile *file = stream->file;
    if (stream->nextPacket == file->packetCount || stream->packet.bits[CTF_TIMESTAMP] < 64) {
        return INT64_MAX;
    }
    const uint64_t own = stream->packet.values[CTF_TIMESTAMP];
    const uint64_t end = stream->packet.values[CTF_END_TIMESTAMP];
    const uint64_t begin = file->places[stream->nextPacket].begin;
    const uint64_t latest = end > begin ? end : begin;
    const EbTime time = EbCtfClockTime(stream, latest);
    if (latest < own) {
        /* Either the packet's own start is damaged, or the clock falls back within the packet. */
        const bool mayHaveWrapped = own <= UINT32_MAX || stream->streamClass->stampBits == 64;
        return end == 0 || mayHaveWrapped ? INT64_MAX : time;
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

/* If a packet does not give its content's size, its unwritten end could decode as events. */
static uint64_t
FindStop(const EbCtfStream *stream)
{
    const EbCtfCursor *cursor = &stream->cursor;
    if (stream->packet.bits[CTF_CONTENT_SIZE] || stream->streamClass->stampBits < 16) {
        return cursor->end;
    }
    const uint64_t unused =
        8 * (uint64_t)EbCtfFindUnused(cursor->packet, (size_t)(cursor->end / 8));
    return unused > cursor->at || cursor->clock != 0 ? unused : cursor->end;
}

static Outcome
OpenPacket(EbCtfStream *stream)
{
    const EbCtfFile *file = stream->file;
    const EbCtfPlace *place = &file->places[stream->nextPacket++];
    const EbCtfPacket *packet = &place->packet;
    EbCtfCursor *cursor = &stream->cursor;
    EbCtfPacketInfo info;
    EbCtfEnterPacket(packet, cursor, &info);
    stream->isCut = place->isCut;
    stream->bytesDone += packet->bits / 8;
    if (IsRepeat(stream, &info)) {
        stream->stop = 0;
        return GO_ON;
    }
    const EbCtfPacketInfo before = stream->packet;
    const EbTime formerEnd = stream->hasPacket ? EbCtfPacketEnd(stream) : CTF_NO_TIME;
    stream->packet = info;
    stream->packetFile = file;
    stream->streamClass = packet->streamClass;
    EbCtfSetCpu(stream, info.values[CTF_CPU]);
    cursor->clock = EbUnwrap(cursor->clock, info.values[CTF_TIMESTAMP], info.bits[CTF_TIMESTAMP]);
    stream->packetClock = cursor->clock;
    const bool fallsBack = info.bits[CTF_TIMESTAMP] == 64 && stream->hasPacket &&
                           cursor->clock < before.values[CTF_TIMESTAMP] / 2;
    if (info.bits[CTF_TIMESTAMP] && EbCtfClockTime(stream, cursor->clock) < formerEnd &&
        !fallsBack) {
        EbCtfNoteStepBack(stream, formerEnd, EbCtfClockTime(stream, cursor->clock));
    }
    stream->ceiling = FindCeiling(stream);
    stream->stop = FindStop(stream);
    if (stream->recovers && !EbCtfIsSized(&info)) {
        EbCtfStartScan(stream);
    }
    const Outcome outcome = NoteLosses(stream, &before, place->followsDamage);
    stream->hasPacket = true;
    return outcome;
}

static void
ReportTotals(EbCtfStream *stream)
{
    EbCtfLosses *losses = stream->losses;
    if (stream->scan.textBytes > 0) {
        losses->hasFailed |=
            !EbBaseWarn(losses->base, "%s: %" PRIu64 " bytes of text between events are skipped",
                        stream->name, stream->scan.textBytes);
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

/* With -recover: skips from the end of one trusted stretch to the start of the next. */
static Outcome
Resume(EbCtfStream *stream)
{
    EbCtfScan *scan = &stream->scan;
    const size_t from = EbCtfOffsetOf(stream, stream->cursor.at);
    const size_t to = EbCtfOffsetOf(stream, scan->resume);
    const bool isText = scan->skipsText;
    stream->cursor.at = scan->resume;
    EbCtfScanOn(stream);
    if (isText) {
        scan->textBytes += to - from;
        return GO_ON;
    }
    EbCtfReportDamage(stream->losses, stream->file->name, from,
                      "bytes %zu to %zu are skipped, as they hold damage", from, to - 1);
    return OpenGap(stream, "damage");
}

static Outcome
LeavePacket(EbCtfStream *stream)
{
    const EbCtfFile *file = stream->file;
    if (stream->scan.isActive) {
        return Resume(stream);
    }
    if (stream->needsLossMark) {
        return EndDropping(stream);
    }
    if (stream->isCut) {
        stream->isCut = false;
        EbCtfReportDamage(stream->losses, file->name, file->size,
                          "the stream is cut off at byte %zu, inside the packet at byte %zu",
                          file->size, EbCtfOffsetOf(stream, 0));
        return OpenGap(stream, "cut off");
    }
    if (stream->nextPacket < file->packetCount) {
        return OpenPacket(stream);
    }
    if (file->lastGap && !stream->hasLeftFile) {
        stream->hasLeftFile = true;
        return OpenGap(stream, file->lastGap);
    }
    if (file == stream->lastFile) {
        ReportTotals(stream);
        return AT_END;
    }
    stream->file++;
    stream->nextPacket = 0;
    stream->hasLeftFile = false;
    return GO_ON;
}

static Outcome
EndInsideEvent(EbCtfStream *stream, uint64_t start)
{
    const size_t offset = EbCtfOffsetOf(stream, start);
    EbCtfReportDamage(stream->losses, stream->file->name, offset,
                      "the stream is cut off inside the event at byte %zu", offset);
    return OpenGap(stream, "cut off");
}

/* Gives up the rest of the packet. */
static Outcome
Abandon(EbCtfStream *stream, uint64_t start, EbCtfFault fault, const char *cause)
{
    const EbCtfCursor *cursor = &stream->cursor;
    const EbCtfFile *file = stream->file;
    const size_t offset = EbCtfOffsetOf(stream, start);
    const bool isSized = EbCtfIsSized(&stream->packet);
    stream->stop = 0;
    stream->scan.isActive = false;
    if (!stream->packet.bits[CTF_CONTENT_SIZE] && (start + 7) / 8 + 1 < cursor->end / 8 &&
        EbCtfFindUnused(cursor->packet, (size_t)(cursor->end / 8)) <= (start + 7) / 8) {
        return GO_ON;
    }

    /* Without sizes, the last byte's spare bits look like the start of an event. */
    if (fault == CTF_OVERRUN && (stream->isCut || (!isSized && cursor->end - start < 8))) {
        return GO_ON;
    }
    if (fault == CTF_OVERRUN && !isSized) {
        return EndInsideEvent(stream, start);
    }
    EbCtfReportDamage(stream->losses, file->name, offset,
                      "the event at byte %zu %s, so the rest of its %s is not read%s", offset,
                      cause ? cause : EbCtfFaultText(fault), isSized ? "packet" : "file",
                      isSized || stream->recovers ? "" : " without -recover");
    return OpenGap(stream, "damage");
}

static Outcome
MeetUnknownId(EbCtfStream *stream, uint64_t start, uint64_t clock)
{
    const EbCtfEventClass *amended = stream->streamClass->amended;
    if (amended && amended->id == stream->cursor.id) {
        stream->cursor.at = start;
        stream->cursor.clock = clock;
        EbCtfSettleAmendment(stream);
        return GO_ON;
    }
    char cause[80];
    snprintf(cause, sizeof cause, "has the id %" PRIu64 ", which the metadata does not declare",
             stream->cursor.id);
    return Abandon(stream, start, CTF_FINE, cause);
}

/* Reads one event, and sets the stream's `type` if the event is good. */
static inline Outcome
ReadEvent(EbCtfStream *stream)
{
    EbCtfCursor *cursor = &stream->cursor;
    const EbCtfStreamClass *streamClass = stream->streamClass;
    const uint64_t start = cursor->at;
    const uint64_t clock = cursor->clock;
    EB_PREFETCH((const void *)((uintptr_t)cursor->packet + start / 8 + PREFETCH_BYTES));
    cursor->id = streamClass->defaultId;
    EbCtfFault fault = EbCtfRun(streamClass->eventHeader, cursor);
    if (EB_RARELY(fault != CTF_FINE)) {
        return Abandon(stream, start, fault, NULL);
    }
    EbCtfType *type = EbCtfTypeOf(streamClass, cursor->id);
    if (EB_RARELY(!type)) {
        return MeetUnknownId(stream, start, clock);
    }
    cursor->at = EbCtfAlign(cursor->at, type->mask);
    stream->locator = EbCtfLocator(cursor->packet, type->needsHeaders ? start : cursor->at);
    fault = EbCtfRun(type->skim, cursor);
    if (EB_RARELY(fault != CTF_FINE || cursor->at == start)) {
        return Abandon(stream, start, fault, fault == CTF_FINE ? "takes no room" : NULL);
    }
    if (EB_RARELY(cursor->at > stream->stop) && EbCtfIsFilledIn(stream, type)) {
        return EndInsideEvent(stream, start);
    }
    if (EB_RARELY(type->mapped.rules.hasGuards)) {
        type = (EbCtfType *)EbVariantOf(&stream->source->mapped, &type->mapped, cursor->slots);
        if (!type) {
            stream->losses->hasFailed = true;
            return AT_END;
        }
    }
    EbTime time = EbCtfDateEvent(stream, type);
    if (EB_RARELY((uint64_t)time - (uint64_t)stream->time > stream->clock.uncheckedStep)) {
        time = EbCtfCorrectTime(stream, type, time, start);
    }
    if (EB_RARELY(time >= stream->ceiling)) {
        return Abandon(stream, start, CTF_FINE, "has an impossible time");
    }
    stream->intactUntil = stream->time = time;
    if (EB_RARELY(streamClass->eventsGiveCpu)) {
        EbCtfSetCpu(stream, cursor->slots[type->eventClass->cpuSlot].value);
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
        outcome = stream->cursor.at < stream->stop ? ReadEvent(stream) : LeavePacket(stream);
    }
    return outcome != AT_END;
}

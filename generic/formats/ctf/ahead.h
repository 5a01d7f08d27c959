/*
 * Finds the type and time of a stream's events, and peeks at the events that are still to come.
 */
#ifndef EB_CTF_AHEAD_H
#define EB_CTF_AHEAD_H

#include "formats/ctf/streams.h"

typedef enum EbCtfSeen { CTF_SEES_EVENT, CTF_SEES_END, CTF_SEES_CUT, CTF_SEES_DAMAGE } EbCtfSeen;

/*
 * A copy of the stream to peek ahead with, so that the stream's current event stays intact. All
 * such copies share one set of slots.
 */
EbCtfStream EbCtfPeekCopy(const EbCtfStream *stream);

/*
 * Moves the copy over its next event in this packet. Sets its type, locator and uncorrected time.
 */
EbCtfSeen EbCtfLookAhead(EbCtfStream *peek);

/* The period in ns with which stamps of this width wrap, or 0 if they never do. */
uint64_t EbCtfWrapPeriod(uint64_t bits, uint64_t frequency);

/* Cycles as nanoseconds plus `offset`, or INT64_MAX on overflow. */
static inline EbTime
EbCtfTimeOf(uint64_t cycles, uint64_t frequency, EbTime offset)
{
    const uint64_t elapsed = frequency == EB_SECOND ? cycles : EbNanoseconds(cycles, frequency);
    return elapsed >= (uint64_t)INT64_MAX - (uint64_t)offset ? INT64_MAX
                                                             : (EbTime)(elapsed + (uint64_t)offset);
}

/* The time at which the stream's clock reads 0. */
static inline EbTime
EbCtfClockZero(const EbCtfStream *stream)
{
    return (EbTime)((uint64_t)stream->streamClass->offset + (uint64_t)stream->clock.shift);
}

static inline EbTime
EbCtfClockTime(const EbCtfStream *stream, uint64_t cycles)
{
    const uint64_t frequency = stream->streamClass->frequency;
    return frequency ? EbCtfTimeOf(cycles, frequency, EbCtfClockZero(stream)) : CTF_NO_TIME;
}

/* For an event whose time is in a field, which a map's `time` rule names. */
static inline uint64_t
EbCtfFieldFrequency(const EbCtfStream *stream, const EbRule *rule)
{
    const uint64_t given = stream->clock.fieldFrequency;
    return given ? given : rule->operands[EB_KEY_FREQUENCY].constant;
}

static inline uint64_t
EbCtfFieldBits(const EbCtfStream *stream, const EbRule *rule)
{
    const uint32_t slot = rule->operands[EB_KEY_VALUE].slot;
    return slot == EB_NONE ? 64 : stream->cursor.slots[slot].count;
}

/* The uncorrected time of the event that has just been read. */
static inline EbTime
EbCtfDateEvent(EbCtfStream *stream, const EbCtfType *type)
{
    if (EB_RARELY(type->mapped.rules.actions & EB_ACTION(TIME))) {
        const EbRule *rule = EbRuleFor(&type->mapped.rules, EB_DO_TIME);
        stream->fieldClock =
            EbUnwrap(stream->fieldClock, EbRuleNumber(rule, EB_KEY_VALUE, stream->cursor.slots),
                     EbCtfFieldBits(stream, rule));
        return EbCtfTimeOf(stream->fieldClock, EbCtfFieldFrequency(stream, rule),
                           stream->clock.shift);
    }
    return stream->streamClass->frequency ? EbCtfClockTime(stream, stream->cursor.clock)
                                          : stream->time;
}

static inline EbCtfType *
EbCtfTypeOf(const EbCtfStreamClass *streamClass, uint64_t id)
{
    if (id < CTF_COMMON_IDS) {
        return streamClass->commonTypes[id];
    }
    const uint32_t index = EbMapGet(&streamClass->eventById, id);
    return index == EB_NONE ? NULL : streamClass->trace->events[index].type;
}

#endif

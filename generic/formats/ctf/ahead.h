/*
 * Types and dates a stream's events, and looks at those that are still to come.
 */
#ifndef EB_CTF_AHEAD_H
#define EB_CTF_AHEAD_H

#include "formats/ctf/streams.h"

typedef enum EbCtfSight { CTF_SEES_EVENT, CTF_SEES_END, CTF_SEES_CUT, CTF_SEES_DAMAGE } EbCtfSight;

/* A copy to look ahead with, which leaves the values of the stream's current event alone. */
EbCtfStream EbCtfFork(const EbCtfStream *stream);

/* Passes the fork's next event in this packet, and sets its type, locator and time as stamped. */
EbCtfSight EbCtfLookAhead(EbCtfStream *fork);

/* The time in which stamps of so many bits wrap, or 0 if they never do. */
uint64_t EbCtfWrapPeriod(uint64_t bits, uint64_t frequency);

/* INT64_MAX if that is too late. */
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

/* For an event whose time is a field that a mapping names. */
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

/* The time of the event that has just been passed. */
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

#include "formats/ctf/clock.h"

#include <inttypes.h>
#include <stdio.h>

#include "store/caveats.h"

/* In nanoseconds. */
enum {
    SHORT_STEP = 1000000,
    HARMLESS_STEP_BACK = 10000,
    LONGEST_RACE = 1000000,           /* an interrupt between taking and writing a stamp */
    LONGEST_PREEMPTED_RACE = 1 << 28, /* a preemption there, which Zephyr allows */
    LEAST_JUMP = 1 << 26              /* in Zephyr's stamps, at realistic counter rates */
};

enum { SAMPLED_EVENTS = 1024, EVENTS_BEFORE_DAMAGE = 8, COUNTER_BITS = 32 };

/* From one event to the next. */
typedef struct Step {
    EbCtfStream *stream;
    size_t offset;
    bool isInterrupt;
    uint64_t frequency;
    uint64_t period; /* with which the stamps wrap, or 0 */
    EbTime from;
    EbTime to;
    uint64_t before; /* `from` and `to` in nanoseconds since the clock read 0 */
    uint64_t after;
} Step;

static uint64_t
Larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static uint64_t
Longest(const EbCtfClockState *clock)
{
    return Larger(clock->longestSteps[0], clock->longestSteps[1]);
}

static bool
IsInterrupt(const EbCtfType *type)
{
    return (type->mapped.rules.actions & EB_ACTION(INTERRUPT)) != 0;
}

static void
Count(EbCtfTally *tally, size_t offset, EbTime from, EbTime to)
{
    if (tally->count++ == 0) {
        *tally = (EbCtfTally){1, from, to, offset};
    }
    tally->from = from < tally->from ? from : tally->from;
    tally->to = to;
}

void
EbCtfNoteStepBack(EbCtfStream *stream, EbTime from, EbTime to)
{
    stream->clock.stepsBack++;
    stream->clock.longestStepBack =
        Larger(stream->clock.longestStepBack, (uint64_t)from - (uint64_t)to);
}

/* Gives the step this length, and shifts all later times to match. */
static EbTime
Retime(const Step *step, uint64_t length)
{
    EbCtfStream *stream = step->stream;
    const EbTime time = EbCtfTimeOf(length, EB_SECOND, step->from);
    const uint64_t change = (uint64_t)time - (uint64_t)step->to;
    stream->clock.shift = (EbTime)((uint64_t)stream->clock.shift + change);
    if (stream->ceiling < INT64_MAX && time > step->to) {
        stream->ceiling = EbCtfTimeOf(change, EB_SECOND, stream->ceiling);
    }
    return time;
}

/* Gives a jump its least possible length, and adds a gap so that no analysis measures across it. */
static EbTime
MarkJump(const Step *step, uint64_t least)
{
    EbCtfStream *stream = step->stream;
    EbBase *base = stream->losses->base;
    const EbTime time = Retime(step, least);

    /* From here on, this stream's times are out of step with any other stream's. */
    const EbGap gap = {EB_NONE, step->from, stream->clock.isOnlyStream ? time : INT64_MAX,
                       .cause = "clock"};
    Count(&stream->clock.jumps, step->offset, gap.from, gap.to);
    stream->losses->hasFailed |= !EB_PUSH(base->engine, &base->info.gaps, gap);
    return time;
}

/* Adds the coming steps to `longestSteps`, which says little early in a log. */
static void
SampleStepsAhead(const Step *step)
{
    EbCtfStream *stream = step->stream;
    EbCtfClockState *clock = &stream->clock;
    const EbCtfCursor *cursor = &stream->cursor;
    if (clock->sampledTo >= cursor->packet + cursor->at / 8 &&
        clock->sampledTo <= cursor->packet + cursor->end / 8) {
        return;
    }
    EbCtfStream peek = EbCtfPeekCopy(stream);
    uint64_t before = step->after;
    clock->sampledTo = cursor->packet;
    for (uint32_t i = 0; i < SAMPLED_EVENTS && EbCtfLookAhead(&peek) == CTF_SEES_EVENT; i++) {
        const uint64_t after = step->after + ((uint64_t)peek.time - (uint64_t)step->to);
        uint64_t *longest = &clock->longestSteps[IsInterrupt(peek.type)];
        if (step->period ? after / step->period == before / step->period : after > before) {
            *longest = Larger(*longest, after - before);
        }
        before = after;
        clock->sampledTo = cursor->packet + peek.cursor.at / 8;
    }
}

/* Whether the next event makes up for the step back, which shows that only one stamp was stale. */
static bool
IsOneStaleStamp(const Step *step, uint64_t back)
{
    EbCtfStream peek = EbCtfPeekCopy(step->stream);
    if (EbCtfLookAhead(&peek) != CTF_SEES_EVENT || peek.time < step->to) {
        return false;
    }
    const uint64_t onward = (uint64_t)peek.time - (uint64_t)step->to;
    return onward >= back && (!step->period || onward - back < step->period / 16);
}

static bool
IsRace(const Step *step, uint64_t back)
{
    const bool mayBePreempted = step->stream->clock.isZephyr && !step->isInterrupt;
    return back <= (mayBePreempted ? LONGEST_PREEMPTED_RACE : LONGEST_RACE) &&
           IsOneStaleStamp(step, back);
}

/* Gives an event that steps back the time of the previous event. */
static EbTime
Clamp(const Step *step, uint64_t back)
{
    EbCtfStream *stream = step->stream;
    const EbTime stamped = (EbTime)((uint64_t)step->from - back);
    if (back > HARMLESS_STEP_BACK && !IsRace(step, back)) {
        Count(&stream->clock.clamped, step->offset, stamped, step->from);
    }
    EbCtfNoteStepBack(stream, step->from, stamped);
    return step->from;
}

/* The stamp has fallen far back, as when a narrower counter behind it wraps or is restarted. */
static EbTime
CorrectFallBack(const Step *step)
{
    const EbCtfClockState *clock = &step->stream->clock;
    SampleStepsAhead(step);
    const uint64_t periods[] = {
        clock->counterPeriod, EbCtfWrapPeriod(COUNTER_BITS, step->frequency),
        EbCtfWrapPeriod(24, step->frequency), EbCtfWrapPeriod(16, step->frequency)};
    for (size_t i = 0; i < (clock->counterPeriod ? 1 : EB_COUNT_OF(periods)); i++) {
        const uint64_t length = periods[i] + step->after - step->before;
        if (length < periods[i] && length / 4 <= Longest(clock)) {
            return Retime(step, length);
        }
    }
    return MarkJump(step, step->after);
}

/*
 * Zephyr's stamp starts again from 0 when the counter wraps. If the counter's rate is unknown, the
 * only sign is a step that is far longer than any other, and ends within an ordinary step of 0.
 */
static bool
LooksLikeJump(const Step *step)
{
    const EbCtfClockState *clock = &step->stream->clock;
    const uint64_t length = step->after - step->before;
    const uint64_t stamp = step->after % step->period;
    const uint64_t *usual = &clock->longestSteps[step->isInterrupt];
    if (length < stamp + LEAST_JUMP || length <= *usual + *usual / 4) {
        return false;
    }
    SampleStepsAhead(step);
    const bool isClearCase = stamp < LEAST_JUMP && *usual < step->period / 4;
    return stamp <= Longest(clock) + Longest(clock) / 8 &&
           length > (isClearCase ? *usual + *usual / 4 : 4 * *usual);
}

/*
 * Corrects a step across a wrap of a counter whose rate is known. The stamps wrap several times for
 * each wrap of the counter, and a log may start in any of those rounds.
 */
static EbTime
FollowCounter(const Step *step)
{
    EbCtfClockState *clock = &step->stream->clock;
    const uint64_t length = step->after - step->before;
    const uint64_t last = step->before % step->period;
    const uint64_t stamp = step->after % step->period;
    const uint64_t highest = clock->counterPeriod % step->period; /* when the counter wraps */
    const bool fits = stamp < last && last <= highest;
    const bool isDue = step->after - clock->counterZero > clock->counterPeriod;
    if (highest == 0 || (!isDue && (!fits || clock->knowsCounterZero))) {
        return step->to;
    }
    const uint64_t acrossWrap = fits ? highest - last + stamp : stamp < length ? stamp : length;
    if (!isDue) {
        SampleStepsAhead(step);
        const uint64_t usual = clock->longestSteps[step->isInterrupt];
        if (length <= usual + usual / 4) {
            return step->to;
        }
    }
    clock->knowsCounterZero = fits && (isDue || acrossWrap / 2 <= Longest(clock));
    clock->counterZero = step->after - stamp;
    return clock->knowsCounterZero ? Retime(step, acrossWrap) : MarkJump(step, acrossWrap);
}

/* In a stream without packets, misaligned bytes may decode as a few events with wild stamps. */
static bool
PrecedesDamage(const Step *step)
{
    const EbCtfStream *stream = step->stream;
    if (EbCtfIsSized(&stream->packet) || stream->recovers ||
        (step->after - step->before) / 4 <= Longest(&stream->clock)) {
        return false;
    }
    EbCtfStream peek = EbCtfPeekCopy(stream);
    for (uint32_t i = 0; i < EVENTS_BEFORE_DAMAGE; i++) {
        const EbCtfSeen seen = EbCtfLookAhead(&peek);
        if (seen != CTF_SEES_EVENT) {
            return seen == CTF_SEES_DAMAGE;
        }

        /* After wild stamps, the time returns to where it was, though it may seem a wrap later. */
        const uint64_t elapsed = (uint64_t)peek.time - (uint64_t)step->from;
        if (step->period ? elapsed >= step->period && elapsed % step->period < step->period / 256
                         : elapsed < (step->after - step->before) / 1024) {
            return true;
        }
    }
    return false;
}

static bool
CanJump(const EbCtfClockState *clock)
{
    return clock->isZephyr || clock->counterPeriod;
}

static EbTime
CorrectStepForward(const Step *step)
{
    EbCtfClockState *clock = &step->stream->clock;
    const uint64_t length = step->after - step->before;

    /* A narrow stamp that steps back looks like a step forward of almost a whole period. */
    const uint64_t back = step->period - length;
    if (length < step->period && back <= step->period / 16 &&
        (back <= step->period / 4096 || (clock->isZephyr && IsRace(step, back))) &&
        length > Longest(clock)) {
        const EbTime clamped = Clamp(step, back);
        clock->shift = (EbTime)((uint64_t)clock->shift - step->period);
        return clamped;
    }
    if (step->to >= step->stream->ceiling || PrecedesDamage(step)) {
        return INT64_MAX;
    }
    EbTime time = step->to;
    if (step->period && clock->counterPeriod) {
        time = FollowCounter(step);
    } else if (step->period && clock->isZephyr && LooksLikeJump(step)) {
        time = MarkJump(step, step->after % step->period);
    }
    uint64_t *longest = &clock->longestSteps[step->isInterrupt];
    *longest = Larger(*longest, (uint64_t)time - (uint64_t)step->from);
    clock->uncheckedStep =
        CanJump(clock) && Longest(clock) > LEAST_JUMP / 4 ? LEAST_JUMP / 4 : Longest(clock);
    return time;
}

EbTime
EbCtfCorrectTime(EbCtfStream *stream, const EbCtfType *type, EbTime time, uint64_t start)
{
    if (stream->time == CTF_NO_TIME || time == INT64_MAX) {
        return time;
    }
    const EbCtfStreamClass *streamClass = stream->streamClass;
    const EbRule *field = EbRuleFor(&type->mapped.rules, EB_DO_TIME);
    const uint64_t zero = (uint64_t)(field ? stream->clock.shift : EbCtfClockZero(stream));
    const uint64_t bits = field ? EbCtfFieldBits(stream, field) : streamClass->stampBits;
    Step step = {.stream = stream,
                 .offset = EbCtfOffsetOf(stream, start),
                 .isInterrupt = IsInterrupt(type),
                 .frequency = field ? EbCtfFieldFrequency(stream, field) : streamClass->frequency,
                 .from = stream->time,
                 .to = time,
                 .after = (uint64_t)time - zero};

    /* Stamps of fewer bits wrap too often for a step's length to tell anything. */
    step.period = bits >= 24 ? EbCtfWrapPeriod(bits, step.frequency) : 0;
    if (time >= stream->intactUntil && stream->intactUntil > step.from) {
        step.from = stream->intactUntil;
    }
    step.before = (uint64_t)step.from - zero;
    if (time >= step.from) {
        return CorrectStepForward(&step);
    }
    const uint64_t back = (uint64_t)step.from - (uint64_t)time;
    return step.after < step.before / 2 && back > LONGEST_RACE && !IsOneStaleStamp(&step, back)
               ? CorrectFallBack(&step)
               : Clamp(&step, back);
}

static uint64_t
DeclaredCounterFrequency(const EbCtfTrace *trace)
{
    const EbValue setting = EbCtfSettingOf(&trace->metadata, "counter_frequency");
    return setting.kind == EB_VALUE_UNSIGNED ? setting.natural : 0;
}

static bool
WarnOfOffsets(EbBase *base, const EbCtfStream *streams, size_t count)
{
    const EbCtfClock *dropped = NULL;
    const char *file = NULL;
    for (size_t i = 0; i < count && !dropped; i++) {
        dropped = streams[i].streamClass->droppedOffset;
        file = streams[i].name;
    }
    if (!dropped) {
        return true;
    }
    bool isShared = true;
    for (size_t i = 0; i < count; i++) {
        const EbCtfStreamClass *streamClass = streams[i].streamClass;
        const EbCtfClock *clock = streamClass->droppedOffset;
        isShared &=
            !streamClass->frequency || (clock && clock->offsetSeconds == dropped->offsetSeconds &&
                                        clock->offsetCycles == dropped->offsetCycles);
    }
    char text[1024];
    snprintf(text, sizeof text,
             "%.500s: the offset of the clock \"%.200s\" is beyond 2^63 ns, and is left out", file,
             dropped->name);
    return isShared ? EbBaseWarn(base, "%s; times within the log are right", text)
                    : EbBaseDoubt(base, EB_CAVEAT_CLOCK, 0, EB_FOREVER,
                                  "%s, so its times do not fit the other streams'; load each trace "
                                  "alone, or give corrected metadata with -definitions",
                                  text);
}

bool
EbCtfStartClocks(EbBase *base, const EbCtfSource *source, EbCtfStream *streams, size_t count,
                 uint64_t *frequency)
{
    EbLogInfo *info = &base->info;
    const bool isZephyr = strcmp(info->os, "Zephyr") == 0;
    bool isUsed = info->frequency && !isZephyr;
    info->frequency = isUsed && *frequency ? *frequency : info->frequency;
    for (size_t i = 0; i < count; i++) {
        const EbCtfStreamClass *streamClass = streams[i].streamClass;
        const bool isConverted = isZephyr && streamClass->frequency == EB_SECOND;
        const uint64_t counter =
            isConverted && *frequency ? *frequency : DeclaredCounterFrequency(streamClass->trace);
        streams[i].clock =
            (EbCtfClockState){.uncheckedStep = SHORT_STEP,
                              .fieldFrequency = isZephyr ? 0 : *frequency,
                              .isZephyr = isConverted,
                              .isOnlyStream = count == 1,
                              .counterPeriod = EbCtfWrapPeriod(COUNTER_BITS, counter),
                              .longestSteps = {SHORT_STEP, SHORT_STEP}};
        isUsed |= streamClass->frequency != 0;
    }
    for (size_t i = 0; *frequency && i < source->traces.count; i++) {
        const EbCtfTrace *trace = source->traces.items[i];
        for (size_t j = 0; j < trace->streamCount; j++) {
            uint64_t *own = &trace->streams[j].frequency;
            *own = *own == 0 || (isZephyr && *own == EB_SECOND) ? *own : *frequency;
        }
    }
    for (size_t i = 0; i < count && !info->frequency; i++) {
        info->frequency = streams[i].streamClass->frequency;
    }
    *frequency = isUsed ? *frequency : 0;
    return WarnOfOffsets(base, streams, count);
}

EbTime
EbCtfWithinLog(const EbBase *base, EbTime time)
{
    const uint64_t elapsed = (uint64_t)time - (uint64_t)base->info.origin;
    return time <= base->info.origin             ? 0
           : elapsed < (uint64_t)EbBaseEnd(base) ? (EbTime)elapsed
                                                 : EbBaseEnd(base);
}

static bool
ReportStepsBack(const EbCtfStream *stream)
{
    EbBase *base = stream->losses->base;
    const EbCtfClockState *clock = &stream->clock;
    char text[1024];
    snprintf(text, sizeof text,
             "%.500s: time steps back by up to %" PRIu64 " ns, at %" PRIu64
             " of the events and packets; the events keep their order",
             stream->name, clock->longestStepBack, clock->stepsBack);
    return clock->clamped.count == 0
               ? EbBaseWarn(base, "%s", text)
               : EbBaseDoubt(base, EB_CAVEAT_CLOCK, EbCtfWithinLog(base, clock->clamped.from),
                             EbCtfWithinLog(base, clock->clamped.to), "%s", text);
}

static bool
ReportJumps(const EbCtfStream *stream)
{
    EbBase *base = stream->losses->base;
    const EbCtfClockState *clock = &stream->clock;
    const EbCtfTally *jumps = &clock->jumps;
    const char *advice =
        clock->counterPeriod ? "the counter's rate does not settle that, so check -frequency, or "
                               "whether the target restarted"
        : clock->isZephyr    ? "if its 32-bit cycle counter wrapped, give that counter's rate with "
                               "-frequency"
                             : "if a 32-bit counter wrapped, give its rate as counter_frequency in "
                               "the metadata's env";
    return EbBaseDoubt(base, EB_CAVEAT_CLOCK, EbCtfWithinLog(base, jumps->from),
                       EbCtfWithinLog(base, jumps->to),
                       "%s: the stamps start again from 0 at %" PRIu64 " of the events, first at "
                       "byte %zu, and the time that passed there is not known; %s",
                       stream->name, jumps->count, jumps->offset, advice);
}

bool
EbCtfReportClock(const EbCtfStream *stream)
{
    return (stream->clock.stepsBack == 0 || ReportStepsBack(stream)) &&
           (stream->clock.jumps.count == 0 || ReportJumps(stream));
}

#include "formats/ctf/recover.h"

#include "formats/ctf/ahead.h"

/* In nanoseconds. */
enum { SHORT_STEP = 1000000, LEAST_ORDINARY_STEP = 1 << 24, RACE = 100000, OPENING_STEP = 1 << 27 };

/*
 * In events. Reading resumes at a run of RUN_LENGTH good events, less the first, which may be
 * misaligned. Damage starts before it shows, so the SUSPECT_EVENTS before it are dropped too.
 */
enum { RUN_LENGTH = 8, SUSPECT_EVENTS = 4, LONG_STREAK = 16 };

/* A copy of the stream, with the times of its last two events. Either may be CTF_NO_TIME. */
typedef struct Walk {
    EbCtfStream peek;
    uint64_t period; /* with which the stamps wrap, or 0 */
    EbTime last;
    EbTime lastButOne;
} Walk;

static Walk
StartWalk(const EbCtfStream *stream)
{
    const EbCtfStreamClass *streamClass = stream->streamClass;
    Walk walk = {EbCtfPeekCopy(stream),
                 EbCtfWrapPeriod(streamClass->stampBits, streamClass->frequency), CTF_NO_TIME,
                 CTF_NO_TIME};
    walk.peek.stop = stream->scan.end;
    return walk;
}

/* The step between two times, modulo the stamps' period. 0 for a race's slight step back. */
static uint64_t
Distance(const Walk *walk, EbTime from, EbTime to)
{
    const uint64_t distance = (uint64_t)to - (uint64_t)from + RACE;
    const uint64_t wrapped = walk->period ? distance % walk->period : distance;
    return wrapped > RACE ? wrapped - RACE : 0;
}

static bool
IsOrdinary(const Walk *walk, EbTime from, EbTime to)
{
    return from != CTF_NO_TIME && Distance(walk, from, to) <= walk->peek.scan.ordinaryStep;
}

static bool
IsText(uint8_t byte)
{
    return (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\r' || byte == '\t' ||
           byte == '\x1b';
}

static bool
IsAllText(const EbCtfCursor *cursor, uint64_t start)
{
    for (; start < cursor->at; start += 8) {
        if (!IsText(cursor->packet[start / 8])) {
            return false;
        }
    }
    return true;
}

/* Stricter than IsOrdinary: if ordinary steps are long, any two stamps pass that by chance. */
static bool
IsClose(const Walk *walk, EbTime from, EbTime to)
{
    return IsOrdinary(walk, from, to) &&
           (!walk->period || Distance(walk, from, to) <= walk->period / 64);
}

/* The zeros that pad a name may pass for an event. */
static bool
IsStampZero(const EbCtfStream *peek)
{
    const uint32_t bits = peek->streamClass->stampBits;
    const uint64_t mask = bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
    return bits >= 24 && (peek->cursor.clock & mask) == 0;
}

static bool
FallsToZero(const Walk *walk)
{
    return walk->last != CTF_NO_TIME && walk->peek.time != walk->last && IsStampZero(&walk->peek);
}

/* Whether a long step is false. It is real if the next events go on from its end, not its start. */
static bool
IsRefuted(const Walk *walk, uint64_t start)
{
    EbCtfStream peek = walk->peek;
    if (IsClose(walk, walk->lastButOne, peek.time)) {
        return true;
    }
    for (uint32_t i = 0; i < LONG_STREAK; i++) {
        const EbCtfSeen seen = EbCtfLookAhead(&peek);
        if (seen != CTF_SEES_EVENT) {
            return seen != CTF_SEES_END;
        }
        if (IsClose(walk, walk->last, peek.time) || IsStampZero(&peek) ||
            (i == 0 && IsAllText(&peek.cursor, start))) {
            return true;
        }
    }
    return false;
}

static EbCtfSeen
Advance(Walk *walk)
{
    EbCtfStream *peek = &walk->peek;
    const uint64_t start = peek->cursor.at;
    const EbCtfSeen seen = EbCtfLookAhead(peek);
    if (seen != CTF_SEES_EVENT) {
        return seen;
    }
    if (FallsToZero(walk)) {
        return CTF_SEES_DAMAGE;
    }
    if (!IsOrdinary(walk, walk->last, peek->time) && peek->time != CTF_NO_TIME &&
        (walk->last == CTF_NO_TIME ? IsAllText(&peek->cursor, start) : IsRefuted(walk, start))) {
        return CTF_SEES_DAMAGE;
    }
    walk->lastButOne = walk->last;
    walk->last = peek->time;
    return seen;
}

static bool
AreAlike(uint64_t a, uint64_t b)
{
    return (a > b ? a - b : b - a) < a / 64;
}

/* Whether the second of four steps is real. One wild stamp makes two long, unequal steps. */
static bool
IsConfirmed(const uint64_t steps[4])
{
    return (steps[0] < SHORT_STEP && steps[2] < SHORT_STEP && steps[3] < SHORT_STEP) ||
           (AreAlike(steps[1], steps[0]) && AreAlike(steps[1], steps[2]));
}

/* Twice the longest confirmed step. If most steps are longer still, every step is ordinary. */
static uint64_t
LearnOrdinaryStep(const EbCtfStream *stream)
{
    Walk walk = StartWalk(stream);
    EbCtfStream *peek = &walk.peek;
    const uint64_t most = walk.period ? walk.period - walk.period / 16 : 60 * EB_SECOND;
    uint64_t steps[4] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    uint64_t longest = LEAST_ORDINARY_STEP / 2;

    /*
     * Misaligned bytes may decode for a while, so a step counts only in the middle of a long streak
     * of events that decode.
     */
    uint64_t streak = LONG_STREAK;
    uint64_t pending = 0;
    uint64_t pendingAt = 0;
    int64_t longerLessShorter = 0;
    while (peek->cursor.at < peek->stop) {
        const uint64_t start = peek->cursor.at;
        const bool isEvent = EbCtfLookAhead(peek) == CTF_SEES_EVENT &&
                             !IsAllText(&peek->cursor, start) && !FallsToZero(&walk);
        memmove(steps, steps + 1, 3 * sizeof *steps);
        steps[3] = isEvent && walk.last != CTF_NO_TIME ? Distance(&walk, walk.last, peek->time)
                                                       : UINT64_MAX;
        streak = isEvent ? streak + 1 : 0;
        pending = isEvent ? pending : 0;
        if (streak > LONG_STREAK && steps[1] > pending + pending / 2 && steps[1] < most &&
            IsConfirmed(steps)) {
            pending = steps[1];
            pendingAt = streak;
        }
        if (streak >= pendingAt + LONG_STREAK || peek->cursor.at >= peek->stop) {
            longest = pending > longest ? pending : longest;
        }
        if (steps[0] < most && steps[1] < most && steps[2] < most && steps[3] < most) {
            longerLessShorter += steps[1] > 2 * longest ? 1 : -1;
        }
        walk.last = isEvent ? peek->time : CTF_NO_TIME;
        peek->cursor.at = isEvent ? peek->cursor.at : start + 8;
    }
    return 2 * (longerLessShorter > 0 ? most : longest);
}

static uint64_t TryRun(const Walk *from, uint64_t at, bool isLikelyStart);

/* The end of the line of text that starts at this bit, or 0 if none does. */
static uint64_t
EndOfLine(const Walk *walk, uint64_t at)
{
    const uint8_t *bytes = walk->peek.cursor.packet;
    for (; at % 8 == 0 && at < walk->peek.stop && IsText(bytes[at / 8]); at += 8) {
        if (bytes[at / 8] == '\n' || (bytes[at / 8] == '\r' && bytes[at / 8 + 1] != '\n')) {
            return at + 8;
        }
    }
    return 0;
}

/* Whether the events from this bit on have ordinary steps, for a few events or up to a line. */
static bool
CarriesOn(const Walk *from, uint64_t at)
{
    Walk walk = *from;
    walk.peek.cursor.at = at;
    for (uint32_t i = 0; i < RUN_LENGTH / 2; i++) {
        const uint64_t start = walk.peek.cursor.at;
        const EbCtfSeen seen = EbCtfLookAhead(&walk.peek);
        if (seen != CTF_SEES_EVENT || !IsOrdinary(&walk, walk.last, walk.peek.time) ||
            FallsToZero(&walk) || (i == 0 && IsAllText(&walk.peek.cursor, start))) {
            return seen == CTF_SEES_END || (i > 0 && EndOfLine(&walk, start) != 0);
        }
        walk.last = walk.peek.time;
    }
    return true;
}

/* The end of the lines of text that start at this bit, if good events follow them; else 0. */
static uint64_t
SkipLines(const Walk *from, uint64_t at)
{
    do {
        at = EndOfLine(from, at);
    } while (at != 0 && !CarriesOn(from, at) &&
             !(from->last == CTF_NO_TIME && TryRun(from, at, true)));
    return at;
}

static EbCtfSeen
AdvancePastLines(Walk *walk)
{
    const Walk before = *walk;
    const EbCtfSeen seen = Advance(walk);
    const uint64_t next = seen == CTF_SEES_EVENT || before.last == CTF_NO_TIME
                              ? 0
                              : SkipLines(&before, before.peek.cursor.at);
    if (next == 0) {
        return seen;
    }
    *walk = before;
    walk->peek.cursor.at = next;
    return Advance(walk);
}

/*
 * The end of the first event, if a run of events with ordinary steps starts at this bit; else 0.
 * The test is laxer at a likely start: the start of the file, or the end of its opening text.
 */
static uint64_t
TryRun(const Walk *from, uint64_t at, bool isLikelyStart)
{
    Walk walk = *from;
    walk.peek.cursor.at = at;
    walk.last = walk.lastButOne = CTF_NO_TIME;
    if (Advance(&walk) != CTF_SEES_EVENT) {
        return 0;
    }
    const uint64_t second = walk.peek.cursor.at;
    const bool isStamped = walk.last != CTF_NO_TIME;
    const bool startsWithZeros = IsStampZero(&walk.peek) && walk.peek.cursor.id == 0;
    if (!isLikelyStart && IsStampZero(&walk.peek)) {
        return 0;
    }
    for (uint32_t i = 1; i < RUN_LENGTH; i++) {
        const EbCtfSeen seen = AdvancePastLines(&walk);
        if (seen != CTF_SEES_EVENT) {
            return seen == CTF_SEES_END && (isLikelyStart || i > RUN_LENGTH / 2) ? second : 0;
        }
        if (startsWithZeros && IsStampZero(&walk.peek) && walk.peek.cursor.id == 0) {
            return 0;
        }
        if (isStamped && !IsOrdinary(&walk, walk.lastButOne, walk.last) &&
            !(isLikelyStart && Distance(&walk, walk.lastButOne, walk.last) < OPENING_STEP)) {
            return 0;
        }
    }
    return second;
}

/* The walk has met damage at bit `at`. The suspect events before it start at bit `suspects`. */
static void
PlanSkip(EbCtfStream *stream, const Walk *walk, uint64_t at, uint64_t suspects, bool isCut)
{
    EbCtfScan *scan = &stream->scan;
    scan->resume = SkipLines(walk, at);
    scan->skipsText = scan->resume != 0;
    for (uint64_t next = at / 8 * 8 + 8; scan->resume == 0 && next < scan->end; next += 8) {
        scan->resume = TryRun(walk, next, false);
    }
    scan->isActive = scan->resume != 0 || !isCut;
    scan->resume = scan->resume ? scan->resume : scan->end;
    stream->stop = !scan->isActive ? scan->end : scan->skipsText ? at : suspects;
}

void
EbCtfScanOn(EbCtfStream *stream)
{
    Walk walk = StartWalk(stream);
    uint64_t starts[SUSPECT_EVENTS + 1];
    for (size_t i = 0; i < EB_COUNT_OF(starts); i++) {
        starts[i] = stream->cursor.at;
    }
    EbCtfSeen seen;
    while ((seen = Advance(&walk)) == CTF_SEES_EVENT) {
        memmove(starts, starts + 1, SUSPECT_EVENTS * sizeof *starts);
        starts[SUSPECT_EVENTS] = walk.peek.cursor.at;
    }
    if (seen == CTF_SEES_END) {
        stream->scan.isActive = false;
        stream->stop = stream->scan.end;
    } else {
        PlanSkip(stream, &walk, starts[SUSPECT_EVENTS], starts[0], seen == CTF_SEES_CUT);
    }
}

void
EbCtfStartScan(EbCtfStream *stream)
{
    const uint64_t start = stream->cursor.at;
    stream->scan.end = stream->stop;
    stream->scan.ordinaryStep = LearnOrdinaryStep(stream);
    const Walk walk = StartWalk(stream);
    if (start >= stream->stop || TryRun(&walk, start, true)) {
        EbCtfScanOn(stream);
    } else {
        PlanSkip(stream, &walk, start, start, false);
    }
}

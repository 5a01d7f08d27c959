#include "formats/ctf/recover.h"

#include "formats/ctf/ahead.h"

/* In nanoseconds. */
enum { SHORT_STEP = 1000000, LEAST_ORDINARY_STEP = 1 << 24, RACE = 100000, OPENING_STEP = 1 << 27 };

/* In events. Damage starts before it shows, and a run may fall into step only at its second. */
enum { RUN_LENGTH = 8, MARGIN_BEFORE = 4, TELLING_CHAIN = 16 };

/* A fork, with the times of the two events before its next. Either may be CTF_NO_TIME. */
typedef struct Walk {
    EbCtfStream fork;
    uint64_t period; /* in which the stamps wrap, or 0 */
    EbTime last;
    EbTime lastButOne;
} Walk;

static Walk
StartWalk(const EbCtfStream *stream)
{
    const EbCtfStreamClass *streamClass = stream->streamClass;
    Walk walk = {EbCtfFork(stream), EbCtfWrapPeriod(streamClass->stampBits, streamClass->frequency),
                 CTF_NO_TIME, CTF_NO_TIME};
    walk.fork.stop = stream->scan.end;
    return walk;
}

/* As the stamps alone give it, and 0 for the slight step back of a race. */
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
    return from != CTF_NO_TIME && Distance(walk, from, to) <= walk->fork.scan.ordinaryStep;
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

/* Stricter, as any two stamps are within a long ordinary step of each other by chance. */
static bool
IsClose(const Walk *walk, EbTime from, EbTime to)
{
    return IsOrdinary(walk, from, to) &&
           (!walk->period || Distance(walk, from, to) <= walk->period / 64);
}

/* The zeros that pad a name may pass for an event. */
static bool
IsStampZero(const EbCtfStream *fork)
{
    const uint32_t bits = fork->streamClass->stampBits;
    const uint64_t mask = bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
    return bits >= 24 && (fork->cursor.clock & mask) == 0;
}

static bool
FallsToZero(const Walk *walk)
{
    return walk->last != CTF_NO_TIME && walk->fork.time != walk->last && IsStampZero(&walk->fork);
}

/* A long step is real if the events after it go on from there, and not from before it. */
static bool
IsRefuted(const Walk *walk, uint64_t start)
{
    EbCtfStream fork = walk->fork;
    if (IsClose(walk, walk->lastButOne, fork.time)) {
        return true;
    }
    for (uint32_t i = 0; i < TELLING_CHAIN; i++) {
        const EbCtfSight sight = EbCtfLookAhead(&fork);
        if (sight != CTF_SEES_EVENT) {
            return sight != CTF_SEES_END;
        }
        if (IsClose(walk, walk->last, fork.time) || IsStampZero(&fork) ||
            (i == 0 && IsAllText(&fork.cursor, start))) {
            return true;
        }
    }
    return false;
}

static EbCtfSight
Advance(Walk *walk)
{
    EbCtfStream *fork = &walk->fork;
    const uint64_t start = fork->cursor.at;
    const EbCtfSight sight = EbCtfLookAhead(fork);
    if (sight != CTF_SEES_EVENT) {
        return sight;
    }
    if (FallsToZero(walk)) {
        return CTF_SEES_DAMAGE;
    }
    if (!IsOrdinary(walk, walk->last, fork->time) && fork->time != CTF_NO_TIME &&
        (walk->last == CTF_NO_TIME ? IsAllText(&fork->cursor, start) : IsRefuted(walk, start))) {
        return CTF_SEES_DAMAGE;
    }
    walk->lastButOne = walk->last;
    walk->last = fork->time;
    return sight;
}

static bool
AreAlike(uint64_t a, uint64_t b)
{
    return (a > b ? a - b : b - a) < a / 64;
}

/* Whether the second of four steps is real. A wild stamp makes two long ones, of any lengths. */
static bool
IsBorneOut(const uint64_t steps[4])
{
    return (steps[0] < SHORT_STEP && steps[2] < SHORT_STEP && steps[3] < SHORT_STEP) ||
           (AreAlike(steps[1], steps[0]) && AreAlike(steps[1], steps[2]));
}

/* Twice the longest step that is borne out. Where most steps are longer still, any is ordinary. */
static uint64_t
LearnOrdinaryStep(const EbCtfStream *stream)
{
    Walk walk = StartWalk(stream);
    EbCtfStream *fork = &walk.fork;
    const uint64_t most = walk.period ? walk.period - walk.period / 16 : 60 * EB_SECOND;
    uint64_t steps[4] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    uint64_t longest = LEAST_ORDINARY_STEP / 2;

    /* Bytes that are out of step may decode for a while, so a step counts only deep in a chain. */
    uint64_t chain = TELLING_CHAIN;
    uint64_t pending = 0;
    uint64_t pendingAt = 0;
    int64_t longerLessShorter = 0;
    while (fork->cursor.at < fork->stop) {
        const uint64_t start = fork->cursor.at;
        const bool isEvent = EbCtfLookAhead(fork) == CTF_SEES_EVENT &&
                             !IsAllText(&fork->cursor, start) && !FallsToZero(&walk);
        memmove(steps, steps + 1, 3 * sizeof *steps);
        steps[3] = isEvent && walk.last != CTF_NO_TIME ? Distance(&walk, walk.last, fork->time)
                                                       : UINT64_MAX;
        chain = isEvent ? chain + 1 : 0;
        pending = isEvent ? pending : 0;
        if (chain > TELLING_CHAIN && steps[1] > pending + pending / 2 && steps[1] < most &&
            IsBorneOut(steps)) {
            pending = steps[1];
            pendingAt = chain;
        }
        if (chain >= pendingAt + TELLING_CHAIN || fork->cursor.at >= fork->stop) {
            longest = pending > longest ? pending : longest;
        }
        if (steps[0] < most && steps[1] < most && steps[2] < most && steps[3] < most) {
            longerLessShorter += steps[1] > 2 * longest ? 1 : -1;
        }
        walk.last = isEvent ? fork->time : CTF_NO_TIME;
        fork->cursor.at = isEvent ? fork->cursor.at : start + 8;
    }
    return 2 * (longerLessShorter > 0 ? most : longest);
}

static uint64_t TryRun(const Walk *from, uint64_t at, bool isLikelyStart);

/* The end of the line of text that starts at this bit, or 0 if none does. */
static uint64_t
EndOfLine(const Walk *walk, uint64_t at)
{
    const uint8_t *bytes = walk->fork.cursor.packet;
    for (; at % 8 == 0 && at < walk->fork.stop && IsText(bytes[at / 8]); at += 8) {
        if (bytes[at / 8] == '\n' || (bytes[at / 8] == '\r' && bytes[at / 8 + 1] != '\n')) {
            return at + 8;
        }
    }
    return 0;
}

/* Whether the events from this bit on carry on in time, for a few or up to the next line. */
static bool
CarriesOn(const Walk *from, uint64_t at)
{
    Walk walk = *from;
    walk.fork.cursor.at = at;
    for (uint32_t i = 0; i < RUN_LENGTH / 2; i++) {
        const uint64_t start = walk.fork.cursor.at;
        const EbCtfSight sight = EbCtfLookAhead(&walk.fork);
        if (sight != CTF_SEES_EVENT || !IsOrdinary(&walk, walk.last, walk.fork.time) ||
            FallsToZero(&walk) || (i == 0 && IsAllText(&walk.fork.cursor, start))) {
            return sight == CTF_SEES_END || (i > 0 && EndOfLine(&walk, start) != 0);
        }
        walk.last = walk.fork.time;
    }
    return true;
}

/* The end of the whole lines of text at this bit, if the events go on there unharmed; else 0. */
static uint64_t
SkipLines(const Walk *from, uint64_t at)
{
    do {
        at = EndOfLine(from, at);
    } while (at != 0 && !CarriesOn(from, at) &&
             !(from->last == CTF_NO_TIME && TryRun(from, at, true)));
    return at;
}

static EbCtfSight
AdvancePastLines(Walk *walk)
{
    const Walk before = *walk;
    const EbCtfSight sight = Advance(walk);
    const uint64_t next = sight == CTF_SEES_EVENT || before.last == CTF_NO_TIME
                              ? 0
                              : SkipLines(&before, before.fork.cursor.at);
    if (next == 0) {
        return sight;
    }
    *walk = before;
    walk->fork.cursor.at = next;
    return Advance(walk);
}

/*
 * The end of the first event, if a run of events with ordinary steps starts at this bit; else 0.
 * Less is asked of a likely start, which is that of the file or the end of its opening lines.
 */
static uint64_t
TryRun(const Walk *from, uint64_t at, bool isLikelyStart)
{
    Walk walk = *from;
    walk.fork.cursor.at = at;
    walk.last = walk.lastButOne = CTF_NO_TIME;
    if (Advance(&walk) != CTF_SEES_EVENT) {
        return 0;
    }
    const uint64_t second = walk.fork.cursor.at;
    const bool isStamped = walk.last != CTF_NO_TIME;
    const bool startsWithZeros = IsStampZero(&walk.fork) && walk.fork.cursor.id == 0;
    if (!isLikelyStart && IsStampZero(&walk.fork)) {
        return 0;
    }
    for (uint32_t i = 1; i < RUN_LENGTH; i++) {
        const EbCtfSight sight = AdvancePastLines(&walk);
        if (sight != CTF_SEES_EVENT) {
            return sight == CTF_SEES_END && (isLikelyStart || i > RUN_LENGTH / 2) ? second : 0;
        }
        if (startsWithZeros && IsStampZero(&walk.fork) && walk.fork.cursor.id == 0) {
            return 0;
        }
        if (isStamped && !IsOrdinary(&walk, walk.lastButOne, walk.last) &&
            !(isLikelyStart && Distance(&walk, walk.lastButOne, walk.last) < OPENING_STEP)) {
            return 0;
        }
    }
    return second;
}

/* The walk has met damage at the bit `at`. `margin` is the start of the events just before. */
static void
PlanSkip(EbCtfStream *stream, const Walk *walk, uint64_t at, uint64_t margin, bool isCut)
{
    EbCtfScan *scan = &stream->scan;
    scan->resume = SkipLines(walk, at);
    scan->skipsText = scan->resume != 0;
    for (uint64_t next = at / 8 * 8 + 8; scan->resume == 0 && next < scan->end; next += 8) {
        scan->resume = TryRun(walk, next, false);
    }
    scan->isActive = scan->resume != 0 || !isCut;
    scan->resume = scan->resume ? scan->resume : scan->end;
    stream->stop = !scan->isActive ? scan->end : scan->skipsText ? at : margin;
}

void
EbCtfScanOn(EbCtfStream *stream)
{
    Walk walk = StartWalk(stream);
    uint64_t starts[MARGIN_BEFORE + 1];
    for (size_t i = 0; i < EB_COUNT_OF(starts); i++) {
        starts[i] = stream->cursor.at;
    }
    EbCtfSight sight;
    while ((sight = Advance(&walk)) == CTF_SEES_EVENT) {
        memmove(starts, starts + 1, MARGIN_BEFORE * sizeof *starts);
        starts[MARGIN_BEFORE] = walk.fork.cursor.at;
    }
    if (sight == CTF_SEES_END) {
        stream->scan.isActive = false;
        stream->stop = stream->scan.end;
    } else {
        PlanSkip(stream, &walk, starts[MARGIN_BEFORE], starts[0], sight == CTF_SEES_CUT);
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

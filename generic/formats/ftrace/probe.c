/*
 * The text has no magic, and what a terminal showed may come before it. So it is known by the
 * kernel's header, or else by events that outnumber the stray lines after the first of them.
 */
#include "formats/ftrace/probe.h"

#include "formats/ftrace/lines.h"

enum { SHORTEST_GUESS = 8 };

typedef struct Tally {
    size_t remarks;
    size_t events;
    size_t strays; /* after the first event */
    size_t noise;  /* before it */
    bool hasHeader;
} Tally;

static void
CountLine(EbSpan line, Tally *tally)
{
    EbLineHead head;
    EbSpan frame;
    if (EbParseHead(line, &head)) {
        tally->events++;
        return;
    }
    const EbRemarkKind kind = EbParseRemark(line).kind;
    tally->events += kind == EB_REMARK_LOST || kind == EB_REMARK_UNTIMED;
    tally->remarks += kind != EB_REMARK_NONE && !EbSpanIsEmpty(line);
    tally->hasHeader |= kind == EB_REMARK_TRACER || kind == EB_REMARK_EMPTY ||
                        EbSpanStarts(line, "# perf version : ");
    if (kind == EB_REMARK_NONE && !EbParseFrame(line, &frame)) {
        *(tally->events > 0 ? &tally->strays : &tally->noise) += 1;
    }
}

static bool
IsText(EbSpan text)
{
    for (const char *at = text.at; at < text.end; at++) {
        if ((uint8_t)*at < '\a') {
            return false;
        }
    }
    return true;
}

EbMatch
EbProbeFtrace(const EbProbe *probe)
{
    if (!probe->head) {
        return EB_NO_MATCH;
    }
    EbSpan rest = {(const char *)probe->head, (const char *)probe->head + probe->length};
    EbTake(&rest, EB_BYTE_ORDER_MARK);
    Tally tally = {0};
    EbSpan line = rest;
    for (; EbTakeThrough(&rest, "\n"); line = rest) {
        line.end = rest.at - 1;
        if (tally.events == 0 && !tally.hasHeader && !IsText(line)) {
            return EB_NO_MATCH;
        }
        CountLine(EbTrimLine(line), &tally);
        if (tally.hasHeader && tally.noise == 0) {
            return EB_MATCHES;
        }
    }
    EbLineHead head;
    tally.events += EbParseHead(line, &head);
    if (tally.events > tally.strays && (tally.hasHeader || 4 * tally.events > tally.noise)) {
        return EB_MATCHES;
    }

    /* A listener must not wait for more of another protocol. */
    const bool isPromising = tally.noise == 0 || tally.remarks + tally.events > 0;
    return isPromising && probe->length >= SHORTEST_GUESS && IsText(line) ? EB_UNDECIDED
                                                                          : EB_NO_MATCH;
}

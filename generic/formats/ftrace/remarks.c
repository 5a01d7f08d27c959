#include "formats/ftrace/lines.h"

static bool
TakeCounts(EbSpan *rest, EbRemark *remark)
{
    return EbTakeDecimal(rest, &remark->count) && EbTake(rest, "/") &&
           EbTakeDecimal(rest, &remark->written) && EbTakeThrough(rest, "#P:") &&
           EbTakeDecimal(rest, &remark->cpu);
}

static EbRemarkKind
ParseComment(EbSpan rest, EbRemark *remark)
{
    if (EbTake(&rest, "##### CPU ") && EbTakeDecimal(&rest, &remark->cpu) &&
        EbSpanStarts(rest, " buffer started")) {
        return EB_REMARK_STARTED;
    }
    if (EbTake(&rest, "# tracer: ")) {
        remark->text = rest;
        return EB_REMARK_TRACER;
    }
    if (EbTake(&rest, "# entries-in-buffer/entries-written: ") ||
        (EbTake(&rest, "# latency: ") && EbTakeThrough(&rest, "#"))) {
        return TakeCounts(&rest, remark) ? EB_REMARK_TOTALS : EB_REMARK_COMMENT;
    }
    if (EbTake(&rest, "# nrcpus online : ") && EbTakeDecimal(&rest, &remark->cpu)) {
        return EB_REMARK_TOTALS;
    }
    if (EbTake(&rest, "# os release : ") ||
        (EbTakeThrough(&rest, " latency trace v") && EbTakeThrough(&rest, " on "))) {
        remark->text = rest;
        return EB_REMARK_RELEASE;
    }
    return EB_REMARK_COMMENT;
}

/* What follows "CPU:", from the kernel or from trace-cmd. */
static bool
ParseLoss(EbSpan rest, EbRemark *remark)
{
    if (!EbTakeDecimal(&rest, &remark->cpu) || !EbTake(&rest, " [")) {
        return false;
    }
    const bool isKernels = EbTake(&rest, "LOST ");
    if (EbTakeDecimal(&rest, &remark->count)) {
        EbTakeBlanks(&rest);
    }
    return EbSpanIs(rest, isKernels ? "EVENTS]" : "EVENTS DROPPED]");
}

/* What follows "cpu)" at the start of a line. */
static EbRemarkKind
ParseGraphRemark(EbSpan rest, EbRemark *remark)
{
    EbLineHead next;
    if (EbTakeThrough(&rest, " => ") && EbParseTask(rest, &next)) {
        remark->count = (uint64_t)next.pid;
        return EB_REMARK_HANDOVER;
    }
    return EbTakeThrough(&rest, "|  ") ? EB_REMARK_UNTIMED : EB_REMARK_NONE;
}

static EbRemarkKind
ParseRemark(EbSpan line, EbRemark *remark)
{
    if (EbSpanIsEmpty(line) || EbSpanStarts(line, "--------") || EbSpanStarts(line, "version = ") ||
        EbSpanStarts(line, "capturing trace...") || EbSpanIs(line, "TRACE:")) {
        return EB_REMARK_COMMENT;
    }
    if (*line.at == '#') {
        return ParseComment(line, remark);
    }
    EbSpan rest = line;
    if (EbTake(&rest, "cpus=") && EbTakeDecimal(&rest, &remark->cpu) && EbSpanIsEmpty(rest)) {
        return EB_REMARK_TOTALS;
    }
    rest = line;
    if (EbTake(&rest, "CPU ") && EbTakeDecimal(&rest, &remark->cpu) &&
        EbSpanIs(rest, " is empty")) {
        return EB_REMARK_EMPTY;
    }
    rest = line;
    if (EbTakeDecimal(&rest, &remark->cpu) && EbTake(&rest, ") ")) {
        return ParseGraphRemark(rest, remark);
    }

    /* An instance's name may come first. */
    rest = line;
    if (EbSpanEnds(EbTakeWord(&rest), ":")) {
        line = EbTrim(rest);
    }
    return EbTake(&line, "CPU:") && ParseLoss(line, remark) ? EB_REMARK_LOST : EB_REMARK_NONE;
}

EbRemark
EbParseRemark(EbSpan line)
{
    EbRemark remark = {.kind = EB_REMARK_NONE};
    remark.kind = ParseRemark(EbTrim(line), &remark);
    return remark;
}

bool
EbParseFrame(EbSpan line, EbSpan *function)
{
    const bool isIndented = EbTakeBlanks(&line);
    if (EbTake(&line, "=>")) {
        EbTakeBlanks(&line);
        *function = EbTakeWord(&line);
    } else {
        uint64_t address;
        EbSpan digits = *function = EbTakeWord(&line);
        if (!isIndented || !EbTakeHex(&digits, &address) || !EbSpanIsEmpty(digits)) {
            return false;
        }
        EbSpan symbol = line;
        if (EbSpanEnds(line, ")") && EbTakeThrough(&line, " (")) {
            symbol.end = line.at - strlen(" (");
        }
        symbol = EbTrim(symbol);
        *function = EbSpanIsEmpty(symbol) || EbSpanIs(symbol, "[unknown]") ? *function : symbol;
    }
    EbSpan offset = *function;
    if (EbTakeThrough(&offset, "+0x")) {
        function->end = offset.at - strlen("+0x");
    }
    return true;
}

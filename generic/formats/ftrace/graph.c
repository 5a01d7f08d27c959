/*
 * The function_graph tracer's own layout, which trace-cmd uses too. After a duration and a bar, and
 * indented by its depth, a line has one of these:
 *
 *     name() {     an entry
 *     }            an exit, with the name in a comment if the entry may be missing
 *     name();      a call with no event inside it, stamped at its entry
 *     a comment    any other event
 */
#include "formats/ftrace/log.h"

enum { MICROSECOND = 1000, DEEPEST = 4095 };

typedef struct Call {
    EbLineHead head;
    EbTime time;
    uint64_t depth;
    EbTextField function;
} Call;

/* Each CPU has its own idle task. */
static uint64_t
KeyOf(const Call *call)
{
    const uint64_t task =
        call->head.pid > 0 ? (uint64_t)call->head.pid + EB_MAX_CPUS : (uint64_t)call->head.cpu;
    return task * (DEEPEST + 1) + call->depth;
}

static bool
AddCallEvent(EbTextLog *log, const char *name, const Call *call)
{
    EbClearFields(&log->fields);
    EbPutField(&log->fields, call->function);
    EbPutNumber(&log->fields, "depth", EB_AS_INT, call->depth);
    return EbAddNamedEvent(log, name, &call->head, call->time);
}

static bool
Enter(EbTextLog *log, const Call *call)
{
    EbEngine *engine = log->import->base->engine;
    EbTextField function = call->function;
    if (function.kind == EB_AS_TEXT) {
        const char *name = EbKeepText(&log->types, function.text);
        if (!name) {
            return false;
        }
        function.text = EbSpanOf(name);
    }
    uint32_t index = EbMapGet(&log->openCalls, KeyOf(call));
    if (index == EB_NONE) {
        index = (uint32_t)log->functions.count;
        if (!EB_PUSH(engine, &log->functions, function) ||
            !EbMapPut(engine, &log->openCalls, KeyOf(call), index)) {
            return false;
        }
    }
    log->functions.items[index] = function;
    return AddCallEvent(log, "funcgraph_entry", call);
}

/* The comment may hold only a result. The name is empty if nothing gives it. */
static bool
Exit(EbTextLog *log, Call *call, EbSpan comment)
{
    const EbTextField nameless = {call->function.name, EB_AS_TEXT, .text = EbSpanOf("")};
    const uint32_t index = EbMapGet(&log->openCalls, KeyOf(call));
    if (!EbTake(&comment, " /* ") || !EbTakeValue(&comment, EB_AS_SYMBOL, &call->function) ||
        EbPeek(comment) == '=') {
        call->function = index == EB_NONE ? nameless : log->functions.items[index];
    }
    if (index != EB_NONE) {
        log->functions.items[index] = nameless;
    }
    return AddCallEvent(log, "funcgraph_exit", call);
}

static bool
ReadComment(EbTextLog *log, Call *call, EbSpan text)
{
    EbTakeEnding(&text, "*/");
    text = EbTrim(text);
    EbSpan rest = text;
    const EbSpan name = EbTakeIdentifier(&rest);
    if (EbSpanStarts(name, "sys_") || (EbIsLetter(EbPeek(name)) && EbSpanStarts(rest, ": ") &&
                                       !EbSpanStarts(name, "funcgraph_"))) {
        call->head.body = text;
        return EbReadBody(log, &call->head, call->time, EbSpanOf(""));
    }
    EbClearFields(&log->fields);
    EbPutText(&log->fields, "ip", EbSpanOf(""));
    EbPutText(&log->fields, "buf", text);
    return EbAddNamedEvent(log, "print", &call->head, call->time);
}

/* Takes the column of the duration, if there is one. A mark before the number says it is long. */
static uint64_t
TakeDuration(EbSpan *body)
{
    uint64_t duration = 0;
    uint64_t step;
    EbSpan rest = EbTrim(*body);
    if (EbPeek(rest) != '\0' && strchr("+!#*@$", *rest.at)) {
        rest.at++;
        EbTakeBlanks(&rest);
    }
    if (EbTakeFixedPoint(&rest, MICROSECOND, &duration, &step) ? EbTakeThrough(&rest, "|")
                                                               : EbTake(&rest, "|")) {
        *body = rest;
    }
    return duration;
}

bool
EbReadGraphBody(EbTextLog *log, const EbLineHead *head, EbTime time, EbSpan body)
{
    EbTextCpu *cpu = &log->cpus[head->cpu];
    log->isGraph = true;

    /* Stamps are coarser than durations, so a line may seem to be inside the call before it. */
    const bool isInside = time < cpu->returned && cpu->returned - time < 2 * (EbTime)MICROSECOND;
    Call call = {*head, isInside ? cpu->returned : time, .function.name = EbSpanOf("func")};
    const uint64_t duration = TakeDuration(&body);
    const EbSpan indented = body;
    EbTakeBlanks(&body);
    const uint64_t indent = (uint64_t)(body.at - indented.at) / 2;
    call.depth = indent > DEEPEST ? DEEPEST : indent - (indent > 0);

    /* Arrows mark where an interrupt begins and ends. */
    if (EbSpanStarts(body, "=====") || EbSpanStarts(body, "<=====")) {
        return true;
    }
    if (EbTake(&body, "/*")) {
        return ReadComment(log, &call, body);
    }
    if (EbTake(&body, "}")) {
        return Exit(log, &call, body);
    }
    if (EbTakeValue(&body, EB_AS_SYMBOL, &call.function) && EbPeek(body) == '(') {
        if (EbTakeThrough(&body, ") {")) {
            return Enter(log, &call);
        }
        if (EbTakeThrough(&body, ");") && duration < (uint64_t)(INT64_MAX - call.time)) {
            const bool isEntered = AddCallEvent(log, "funcgraph_entry", &call);
            cpu->returned = call.time += (EbTime)duration;
            return isEntered && AddCallEvent(log, "funcgraph_exit", &call);
        }
    }
    return EbWarnOfLine(log, "this is no line of a function graph, and is left out");
}

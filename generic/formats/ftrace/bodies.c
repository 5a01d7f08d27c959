/*
 * Finds out which event a body is. Most start with its name and a colon. The kernel prints system
 * calls, markers, stacks and its tracers' own events with no name.
 */
#include <stdio.h>

#include "formats/ftrace/log.h"
#include "import/tracefs/markers.h"

enum { LONGEST_EVENT_NAME = 128 };

/* One line's event. */
typedef struct Entry {
    EbTextLog *log;
    const EbLineHead *head;
    EbTime time;
    EbSpan more;
} Entry;

/* Old kernels print a marker's address, which is 0, where later ones print this function. */
static bool
IsBareMarker(EbSpan body)
{
    return EbSpanStarts(body, "tracing_mark_write") || EbSpanStarts(body, "0: ");
}

/* A span or a counter is one line, so a stray line after it is damage, and must not change it. */
static bool
IsSpanOrCounter(EbSpan body)
{
    if (EbTake(&body, "print:")) {
        EbTakeBlanks(&body);
    }
    return (EbSpanStarts(body, "ip=") ? EbTakeThrough(&body, " buf=")
                                      : EbTakeThrough(&body, ": ")) &&
           EbParseMarker((const uint8_t *)body.at, EbSpanLength(body)).kind != EB_MARKS_NOTHING;
}

EbSequel
EbSequelOf(const EbLineHead *head)
{
    const EbSpan body = head->body;
    if (head->layout == EB_LAYOUT_PERF || EbPeek(body) == '<' ||
        EbSpanStarts(body, "kernel_stack:") || EbSpanStarts(body, "user_stack:")) {
        return EB_FRAMES_FOLLOW;
    }
    if (IsBareMarker(body) || EbSpanStarts(body, "print:")) {
        return IsSpanOrCounter(body) ? EB_NO_SEQUEL : EB_TEXT_FOLLOWS;
    }
    return EbSpanStarts(body, "bprint:") ? EB_TEXT_FOLLOWS : EB_NO_SEQUEL;
}

static EbTextEvent *
FindEvent(EbTextLog *log, EbSpan name)
{
    return EbFindTextEvent(&log->types, name, EbSpanOf(""));
}

bool
EbAddNamedEvent(EbTextLog *log, const char *name, const EbLineHead *head, EbTime time)
{
    EbTextEvent *event = FindEvent(log, EbSpanOf(name));
    return event && EbAddTextRecord(&log->types, event, head, time, &log->fields);
}

static inline bool
AddRecord(const Entry *entry, EbTextEvent *event)
{
    EbTextLog *log = entry->log;
    if (!EbSpanIsEmpty(entry->more)) {
        EbPutText(&log->fields, event->family == EB_STACK_EVENT ? "caller" : "perf_callchain",
                  entry->more);
    }
    return EbAddTextRecord(&log->types, event, entry->head, entry->time, &log->fields);
}

/* Returns false if a field that the model needs is missing. */
static bool
SplitFields(const EbTextEvent *event, EbSpan text, EbTextFields *fields)
{
    EbClearFields(fields);
    if (EbIsShapeless(event)) {
        EbPutText(fields, "text", text);
        return EbConformFields(event->grammar, EB_AS_ANY, fields);
    }
    EbSpan afterKey = text;
    EbTakeIdentifier(&afterKey);
    const bool hasArguments = event->family == EB_SYSCALL_ENTRY && EbPeek(afterKey) != '=';
    if (hasArguments) {
        EbSplitArguments(text, fields);
    } else {
        EbSplitPairs(text, fields);
    }
    const EbTextKind argumentKind = hasArguments ? EB_AS_HEX : EB_AS_UNSIGNED;
    return EbConformFields(event->grammar,
                           event->family == EB_SYSCALL_ENTRY ? argumentKind : EB_AS_ANY, fields);
}

/*
 * trace-cmd's short form of a switch is so short that a task's name can imitate its first half. The
 * true half has the pid of the line.
 */
static bool
MatchSwitch(const EbGrammar *grammar, const EbLineHead *head, EbSpan text, EbTextFields *fields)
{
    if (!EbMatchPatterns(grammar, text, fields)) {
        return false;
    }
    if (fields->items[EB_PREV_PID].number == (uint64_t)head->pid) {
        return true;
    }
    const EbSpan rest = {fields->items[EB_NEXT_COMM].text.at, text.end};
    if (EbMatchPatterns(grammar, rest, fields) &&
        fields->items[EB_PREV_PID].number == (uint64_t)head->pid) {
        fields->items[EB_PREV_COMM].text.at = text.at;
        return true;
    }
    return EbMatchPatterns(grammar, text, fields);
}

static bool
ReadFields(const Entry *entry, EbTextEvent *event, EbSpan text)
{
    EbTextLog *log = entry->log;
    if (!event) {
        return false;
    }
    if (event->family == EB_GRAPH_EVENT && memchr(text.at, '|', EbSpanLength(text))) {
        return EbReadGraphBody(log, entry->head, entry->time, text);
    }
    if (event->family == EB_STACK_EVENT && (EbPeek(text) == '<' || EbSpanStarts(text, "=>"))) {
        text.at = text.end;
    }
    const bool isMatched = event->family == EB_SWITCH_EVENT
                               ? MatchSwitch(event->grammar, entry->head, text, &log->fields)
                               : EbMatchPatterns(event->grammar, text, &log->fields);
    if (!isMatched && !SplitFields(event, text, &log->fields)) {
        char fault[EB_MESSAGE_SPACE];
        snprintf(fault, sizeof fault, "this %s lacks some of its fields, and so has no effect",
                 event->name.at);
        return EbWarnOfLine(log, fault) && AddRecord(entry, event);
    }
    if (event->family == EB_SWITCH_EVENT) {
        EbLearnFromSwitch(log->types.states, &log->fields);
    }
    log->hasBareWakeUps |= event->family == EB_WAKE_UP_EVENT && entry->head->flags == EB_NOT_SHOWN;
    log->hasInterrupts |= event->family == EB_INTERRUPT_EVENT;
    log->isRepeatable = !log->isGraph;
    return AddRecord(entry, event);
}

/* `sys_futex(...)` is sys_enter_futex, and `sys_futex -> ...` is sys_exit_futex. */
static bool
ReadSyscall(const Entry *entry, const char *prefix, EbSpan call, EbSpan text)
{
    char name[sizeof "sys_enter_" + LONGEST_EVENT_NAME];
    const size_t length = strlen(prefix);
    memcpy(name, prefix, length + 1);
    memcpy(name + length, call.at, EbSpanLength(call));
    return ReadFields(
        entry, FindEvent(entry->log, (EbSpan){name, name + length + EbSpanLength(call)}), text);
}

/* The tracer whose lines look like this, or NULL. Its patterns have the last word. */
static const char *
GuessTracer(const EbTextLog *log, EbSpan body)
{
    uint64_t number;
    EbSpan rest = body;
    if (EbTake(&rest, "#")) {
        return EbTakeThrough(&rest, "inner/outer") ? "hwlat" : "timerlat";
    }
    if (EbTakeDecimal(&rest, &number) && (EbPeek(rest) == ':' || EbPeek(rest) == ' ') &&
        !EbSpanStarts(rest, " <-")) {
        return *rest.at == ' '                 ? "osnoise"
               : EbTakeThrough(&rest, " ==> ") ? "context_switch"
                                               : "wakeup";
    }
    return !log->hasNoTracer || EbTakeThrough(&rest, " <-") ? "function" : NULL;
}

static bool
ReadNameless(const Entry *entry, EbSpan body)
{
    EbTextLog *log = entry->log;
    const bool isUserStack = EbSpanIs(body, "<user stack trace>");
    if (isUserStack || EbSpanIs(body, "<stack trace>")) {
        return ReadFields(
            entry, FindEvent(log, EbSpanOf(isUserStack ? "user_stack" : "kernel_stack")), body);
    }
    EbClearFields(&log->fields);
    if (EbSpanIs(body, "UNKNOWN TYPE 5")) {
        log->lacksMarkers = true;
        return EbAddNamedEvent(log, "print", entry->head, entry->time);
    }
    const char *tracer = IsBareMarker(body) ? "print" : GuessTracer(log, body);
    EbTextEvent *event = tracer ? FindEvent(log, EbSpanOf(tracer)) : NULL;
    if (tracer && !event) {
        return false;
    }
    if (event && EbMatchPatterns(event->grammar, body, &log->fields)) {
        return AddRecord(entry, event);
    }
    EbPutText(&log->fields, "text", body);
    return EbAddNamedEvent(log, "unknown", entry->head, entry->time);
}

/* A sample has an address, then perhaps a symbol and a file. With a call chain it has none. */
static bool
ReadPerfSample(const Entry *entry, EbSpan name, const uint64_t *period, EbSpan text)
{
    EbTextLog *log = entry->log;
    EbTextFields *fields = &log->fields;
    EbTextEvent *event = EbFindTextEvent(&log->types, name, EbSpanOf("perf"));
    EbClearFields(fields);
    uint64_t address;
    EbSpan rest = text;
    if (EbTakeHex(&rest, &address) && (EbTakeBlanks(&rest) || EbSpanIsEmpty(rest))) {
        EbPutNumber(fields, "perf_ip", EB_AS_UNSIGNED, address);
        text = rest;
    }
    if (period) {
        EbPutNumber(fields, "perf_period", EB_AS_UNSIGNED, *period);
    }
    if (!EbSpanIsEmpty(text)) {
        EbPutText(fields, "text", text);
    }
    return event && AddRecord(entry, event);
}

/* With the field `ip`, perf puts the kernel's address, and perhaps its symbol, after the fields. */
static EbSpan
WithoutAddress(EbSpan text)
{
    uint64_t address;
    for (EbSpan rest = text; EbTakeThrough(&rest, " ffff");) {
        const char *start = rest.at - strlen(" ffff");
        if (EbTakeHex(&rest, &address) && rest.at - start == (int)strlen(" ffffffff81000000") &&
            (EbSpanIsEmpty(rest) || EbPeek(rest) == ' ')) {
            return EbTrim((EbSpan){text.at, start});
        }
    }
    return text;
}

/* A tracepoint is `subsystem:name`, and a counter may have modifiers, as in `cycles:pp`. */
static bool
ReadPerfBody(const Entry *entry, EbSpan rest)
{
    uint64_t period;
    EbSpan afterPeriod = rest;
    const bool hasPeriod = EbTakeDecimal(&afterPeriod, &period) && EbTakeBlanks(&afterPeriod);
    rest = hasPeriod ? afterPeriod : rest;
    EbSpan word = EbTakeWord(&rest);
    EbTakeBlanks(&rest);
    if (!EbTakeEnding(&word, ":") || EbSpanIsEmpty(word) ||
        EbSpanLength(word) > LONGEST_EVENT_NAME) {
        return ReadPerfSample(entry, EbSpanOf("unknown"), NULL, entry->head->body);
    }
    EbSpan name = word;
    if (!EbTakeThrough(&name, ":") || strspn(name.at, "ukhpPGHSDIWeb") >= EbSpanLength(name)) {
        return ReadPerfSample(entry, word, hasPeriod ? &period : NULL, rest);
    }
    const EbSpan subsystem = {word.at, name.at - 1};
    EbTextEvent *event = EbFindTextEvent(&entry->log->types, name, subsystem);
    return event &&
           ReadFields(entry, event, EbIsStrict(event->grammar) ? WithoutAddress(rest) : rest);
}

bool
EbReadBody(EbTextLog *log, const EbLineHead *head, EbTime time, EbSpan more)
{
    const Entry entry = {log, head, time, more};
    if (head->layout == EB_LAYOUT_PERF) {
        return ReadPerfBody(&entry, head->body);
    }
    EbSpan rest = head->body;
    EbSpan name = EbTakeIdentifier(&rest);
    if (!EbIsLetter(EbPeek(name)) || EbSpanLength(name) > LONGEST_EVENT_NAME ||
        IsBareMarker(name)) {
        return ReadNameless(&entry, head->body);
    }
    if (EbTake(&rest, ":")) {
        EbTakeBlanks(&rest);
        return ReadFields(&entry, FindEvent(log, name), rest);
    }
    if (EbTake(&name, "sys_")) {
        if (EbTake(&rest, " -> ")) {
            return ReadSyscall(&entry, "sys_exit_", name, rest);
        }
        if (EbTake(&rest, "(") && EbTakeEnding(&rest, ")")) {
            return ReadSyscall(&entry, "sys_enter_", name, rest);
        }
    }
    return ReadNameless(&entry, head->body);
}

#include "formats/ftrace/lines.h"

enum {
    NAME_COLUMNS = 16,
    LATENCY_NAME_COLUMNS = 8,
    FARTHEST_PID = 160, /* a column; an instance's name and a long task's name fit before it */
    MOST_FLAGS = 8
};

enum {
    IRQS_OFF = 0x01,
    NEEDS_RESCHEDULE = 0x04,
    IN_HARDIRQ = 0x08,
    IN_SOFTIRQ = 0x10,
    IN_NMI = 0x40
};

/* When the kernel dumps its trace to the console, each line gets the time of that too. */
static EbSpan
WithoutConsoleTime(EbSpan line)
{
    EbSpan rest = {line.at + 1, line.end};
    uint64_t time;
    uint64_t step;
    EbTakeBlanks(&rest);
    return EbTakeFixedPoint(&rest, EB_SECOND, &time, &step) && step == 1000 && EbTake(&rest, "] ")
               ? rest
               : line;
}

EbSpan
EbTrimLine(EbSpan line)
{
    if (EB_RARELY(EbPeek(line) == '[')) {
        line = WithoutConsoleTime(line);
    }
    while (line.end > line.at && (EbIsBlank(line.end[-1]) || line.end[-1] == '\r')) {
        line.end--;
    }
    EbTakeEnding(&line, "\\n\\");
    return line;
}

static inline bool
TakeId(EbSpan *rest, int32_t *id)
{
    uint64_t number;
    if (!EbTakeDecimal(rest, &number) || number > INT32_MAX) {
        return false;
    }
    *id = (int32_t)number;
    return true;
}

/* Kernels differ in how many flags they show, but no other column uses the context's letters. */
static inline bool
TakeFlags(EbSpan *rest, EbLineHead *head)
{
    static const uint8_t contexts[UINT8_MAX + 1] = {['h'] = IN_HARDIRQ,
                                                    ['s'] = IN_SOFTIRQ,
                                                    ['H'] = IN_HARDIRQ | IN_SOFTIRQ,
                                                    ['z'] = IN_NMI,
                                                    ['Z'] = IN_NMI | IN_HARDIRQ};
    const EbSpan word = EbTakeIdentifier(rest);
    if (EbSpanLength(word) < 3 || EbSpanLength(word) > MOST_FLAGS || EbIsDigit(*word.at)) {
        return false;
    }
    const int reschedule = word.at[1] | 0x20;
    int32_t flags = ((word.at[0] | 0x20) == 'd' ? IRQS_OFF : 0) |
                    (reschedule == 'n' || reschedule == 'b' ? NEEDS_RESCHEDULE : 0);
    for (const char *at = word.at + 2; at < word.end; at++) {
        flags |= contexts[(uint8_t)*at];
    }
    head->flags = flags;
    return true;
}

/* trace-cmd report -R prints the flags as a number. */
static bool
TakeRawFlags(EbSpan *rest, EbLineHead *head)
{
    uint64_t flags;
    if (!EbTake(rest, "-0x") || !EbTakeHex(rest, &flags) || flags > UINT8_MAX) {
        return false;
    }
    head->flags = (int32_t)flags;
    return true;
}

/* Seconds with a fraction, microseconds with their unit, or a bare count. */
static inline bool
TakeStamp(EbSpan *rest, EbLineHead *head)
{
    EbTakeBlanks(rest);
    head->stampText = (EbSpan){rest->at, rest->at};
    if (EbTakeFixedPoint(rest, EB_SECOND, &head->stamp, &head->step)) {
        head->stampText.end = rest->at;
        if (head->step < EB_SECOND) {
            return true;
        }
        head->stamp /= EB_SECOND;
    } else if (!EbTakeDecimal(rest, &head->stamp)) {
        return false;
    }
    head->step = EbTake(rest, "us") || EbTake(rest, " us") ? 1000 : 0;
    if (head->step == 0) {
        return true;
    }
    const bool fits = head->stamp < INT64_MAX / 1000;
    head->stamp *= 1000;

    /* A mark says how long it is until the next line. */
    rest->at += EbPeek(*rest) != '\0' && strchr(" +!#*@$", *rest->at);
    return fits;
}

static inline bool
TakeStampAndBody(EbSpan rest, EbLineHead *head)
{
    if (!TakeStamp(&rest, head) || !EbTake(&rest, ":") || !EbTakeBlanks(&rest)) {
        return false;
    }

    /* trace-cmd's --ts-diff adds the time since the line before. */
    if (EB_RARELY(EbSpanStarts(rest, "(+")) && EbTakeThrough(&rest, ")")) {
        EbTakeBlanks(&rest);
    }
    head->body = rest;
    return true;
}

/* trace-cmd leaves no blank before a wide stamp, or before raw flags. */
static inline bool
TakeCpu(EbSpan *rest, EbLineHead *head)
{
    if (!TakeId(rest, &head->cpu) || !EbTake(rest, "]")) {
        return false;
    }
    EbTakeBlanks(rest);
    return true;
}

/* The column holds dashes where the kernel does not know the process. */
static bool
TakeTgid(EbSpan *rest, EbLineHead *head)
{
    int32_t tgid = 0;
    EbTakeBlanks(rest);
    while (EbTake(rest, "-")) {
        tgid = EB_NOT_SHOWN;
    }
    if (tgid == 0 && !TakeId(rest, &tgid)) {
        return false;
    }
    head->process = tgid > 0 ? (uint32_t)tgid : 0;
    return EbTake(rest, ")") && EbTakeBlanks(rest);
}

static inline void
SetTask(EbSpan name, EbLineHead *head)
{
    EbTakeBlanks(&name);
    uint64_t id;
    EbSpan rest = name;
    const bool isPlaceholder =
        EbTake(&rest, "<") ? EbSpanIs(rest, "...>") || head->pid == 0 ||
                                 (EbTakeDecimal(&rest, &id) && EbSpanIs(rest, ">"))
                           : EbTake(&rest, ":") && EbTakeDecimal(&rest, &id) && EbSpanIsEmpty(rest);
    head->task = (EbSpan){name.at, isPlaceholder ? name.at : name.end};
}

/* trace-cmd puts an instance's name and a colon before the column of the task's name. */
static inline void
SetInstanceAndTask(EbSpan text, size_t columns, EbLineHead *head)
{
    if (EB_RARELY(EbSpanLength(text) > columns + 2)) {
        EbSpan instance = {text.at, text.end - columns};
        if (EbTakeEnding(&instance, ": ")) {
            head->instance = EbTrim(instance);
            text.at = text.end - columns;
        }
    }
    SetTask(text, head);
}

static inline void
ClearHead(EbSpan line, EbLayout layout, EbLineHead *head)
{
    head->layout = layout;
    head->instance = head->task = (EbSpan){line.at, line.at};
    head->pid = head->cpu = head->flags = EB_NOT_SHOWN;
    head->process = 0;
}

static bool
ParseFtraceHead(EbSpan line, const char *dash, EbLineHead *head)
{
    EbSpan rest = {dash + 1, line.end};
    ClearHead(line, EB_LAYOUT_FTRACE, head);
    if (!TakeId(&rest, &head->pid) || !EbTakeBlanks(&rest) ||
        (EbTake(&rest, "(") && !TakeTgid(&rest, head))) {
        return false;
    }
    const bool isLatency = !EbTake(&rest, "[");
    if (isLatency ? !TakeId(&rest, &head->cpu) : !TakeCpu(&rest, head)) {
        return false;
    }
    const bool hasFlags = isLatency || !EbIsDigit(EbPeek(rest));
    if ((hasFlags && !(EbPeek(rest) == '-' ? TakeRawFlags(&rest, head) : TakeFlags(&rest, head))) ||
        !TakeStampAndBody(rest, head)) {
        return false;
    }
    SetInstanceAndTask((EbSpan){line.at, dash}, isLatency ? LATENCY_NAME_COLUMNS : NAME_COLUMNS,
                       head);
    return true;
}

/* perf gives -1 for a thread that is exiting. */
static bool
TakePerfId(EbSpan *rest, int32_t *id)
{
    *id = EB_NOT_SHOWN;
    return EbTake(rest, "-1") || TakeId(rest, id);
}

static bool
ParsePerfHead(EbSpan line, const char *afterName, EbLineHead *head)
{
    EbSpan rest = {afterName, line.end};
    ClearHead(line, EB_LAYOUT_PERF, head);
    EbTakeBlanks(&rest);
    if (!TakePerfId(&rest, &head->pid)) {
        return false;
    }
    if (EbTake(&rest, "/")) {
        head->process = head->pid > 0 ? (uint32_t)head->pid : 0;
        if (!TakePerfId(&rest, &head->pid)) {
            return false;
        }
    }
    if (!EbTakeBlanks(&rest) || (EbTake(&rest, "[") && !TakeCpu(&rest, head)) ||
        !TakeStampAndBody(rest, head) || (head->step != 1 && head->step != 1000)) {
        return false;
    }
    SetTask((EbSpan){line.at, afterName}, head);
    return true;
}

bool
EbParseTask(EbSpan text, EbLineHead *head)
{
    text = EbTrim(text);
    EbSpan digits = {text.end, text.end};
    while (digits.at > text.at && EbIsDigit(digits.at[-1])) {
        digits.at--;
    }
    EbSpan name = {text.at, digits.at};
    if (!EbTakeEnding(&name, "-") || !TakeId(&digits, &head->pid)) {
        return false;
    }
    SetTask(name, head);
    return true;
}

static bool
ParseGraphHead(EbSpan line, EbLineHead *head)
{
    EbSpan rest = line;
    ClearHead(line, EB_LAYOUT_GRAPH, head);
    if (!TakeStamp(&rest, head) || head->step == 0) {
        return false;
    }
    rest = EbTrim(rest);
    if (!EbTake(&rest, "|") || !EbTakeBlanks(&rest) || !TakeId(&rest, &head->cpu) ||
        !EbTake(&rest, ") ")) {
        return false;
    }

    /* The task's column is 14 wide, or more for a long pid, and a name may hold a bar. */
    for (size_t i = 14; i < 20 && i < EbSpanLength(rest); i++) {
        if (rest.at[i] == '|' && EbParseTask((EbSpan){rest.at, rest.at + i}, head)) {
            rest.at += i + 1;
            break;
        }
    }
    EbSpan afterFlags = EbTrim(rest);
    if (TakeFlags(&afterFlags, head) && EbTakeBlanks(&afterFlags) && EbTake(&afterFlags, "|")) {
        rest = afterFlags;
    } else {
        head->flags = EB_NOT_SHOWN;
    }
    head->body = rest;
    return true;
}

static inline bool
ParseHeadAt(EbSpan line, const char *afterName, EbLineHead *head)
{
    return *afterName == '-' ? ParseFtraceHead(line, afterName, head)
                             : *afterName == ' ' && ParsePerfHead(line, afterName, head);
}

/*
 * A name may look like a head, and so may a marker's text. The tools pad a name to a width that no
 * name exceeds and no head fits in, so that column is tried first, and then each from the left.
 */
bool
EbParseHead(EbSpan line, EbLineHead *head)
{
    const size_t length = EbSpanLength(line);
    if (length > NAME_COLUMNS &&
        (line.at[NAME_COLUMNS] == '-' || line.at[NAME_COLUMNS - 1] != ' ') &&
        ParseHeadAt(line, line.at + NAME_COLUMNS, head)) {
        return true;
    }
    if (EbPeek(line) == '#') {
        return false;
    }
    if (ParseGraphHead(line, head) || ParsePerfHead(line, line.at, head)) {
        return true;
    }
    for (size_t i = 1; i < length && i < FARTHEST_PID && line.at[i] != '\r'; i++) {
        if ((line.at[i] == '-' || line.at[i - 1] != ' ') && ParseHeadAt(line, line.at + i, head)) {
            return true;
        }
    }
    return false;
}

bool
EbHasStamp(EbSpan line)
{
    for (uint64_t fraction; EbTakeThrough(&line, ".");) {
        const char *start = line.at;
        if (EbTakeDecimal(&line, &fraction) && line.at - start >= 6 && EbPeek(line) == ':') {
            return true;
        }
    }
    return false;
}

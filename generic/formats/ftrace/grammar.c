/*
 * Compiles a row of known.c, and reads bodies by it.
 */
#include "formats/ftrace/known.h"

/* A kernel thread's name may be longer than a task's 15 bytes. */
enum { MOST_KNOWN_FIELDS = 12, LONGEST_NAME = 64, DROPPED = MOST_KNOWN_FIELDS };

typedef struct KnownField {
    EbSpan name;
    EbTextKind kind;
} KnownField;

/* A field, and the literal text after it. */
typedef struct Step {
    KnownField field;
    uint32_t place; /* among the event's fields, or DROPPED */
    EbSpan literal;
} Step;

typedef struct Pattern {
    EbSpan opening;
    uint32_t stepCount;
    uint32_t fieldCount;
    uint64_t namesHash;
    Step steps[MOST_KNOWN_FIELDS];
} Pattern;

struct EbGrammar {
    uint32_t fieldCount;
    uint32_t neededCount;
    uint32_t patternCount;
    KnownField fields[MOST_KNOWN_FIELDS];
    Pattern patterns[];
};

static EbTextKind
KindOfLetter(char letter)
{
    static const uint8_t kinds[] = {
        ['i'] = EB_AS_INT,      ['l'] = EB_AS_LONG,       ['u'] = EB_AS_UNSIGNED,
        ['x'] = EB_AS_HEX,      ['s'] = EB_AS_SECONDS,    ['r'] = EB_AS_RESULT,
        ['n'] = EB_AS_NAME,     ['t'] = EB_AS_TEXT,       ['f'] = EB_AS_SYMBOL,
        ['S'] = EB_AS_STATE,    ['M'] = EB_AS_TIMER_MODE, ['C'] = EB_AS_CONTEXT,
        ['F'] = EB_AS_FUTEX_OP, ['H'] = EB_AS_HANDLED};
    return (EbTextKind)kinds[(uint8_t)letter];
}

static EbSpan
TakeUntilField(EbSpan *rest)
{
    const EbSpan literal = {rest->at, rest->at + strcspn(rest->at, "$")};
    rest->at = literal.end;
    return literal;
}

static EbSpan
TakeFieldName(EbSpan *rest, EbSpan literalBefore)
{
    EbSpan name = {rest->at, rest->at};
    while (EbIsLetter(*name.end)) {
        name.end++;
    }
    rest->at = name.end;
    if (EbSpanIsEmpty(name)) {
        name = (EbSpan){literalBefore.end - 1, literalBefore.end - 1};
        while (name.at > literalBefore.at && EbIsLetter(name.at[-1])) {
            name.at--;
        }
    }
    return name;
}

static void
CompilePattern(const EbGrammar *grammar, EbSpan text, Pattern *pattern)
{
    *pattern = (Pattern){.opening = TakeUntilField(&text)};
    for (EbSpan literal = pattern->opening; EbTake(&text, "$");) {
        const EbSpan name = TakeFieldName(&text, literal);
        literal = TakeUntilField(&text);
        pattern->steps[pattern->stepCount++] = (Step){{name, EB_AS_NAME}, DROPPED, literal};
    }
    for (uint32_t i = 0; i < grammar->fieldCount; i++) {
        for (Step *step = pattern->steps; step < pattern->steps + pattern->stepCount; step++) {
            if (EbSpansEqual(step->field.name, grammar->fields[i].name)) {
                step->field = grammar->fields[i];
                step->place = pattern->fieldCount++;
                pattern->namesHash = EbHashSpan(pattern->namesHash, step->field.name);
            }
        }
    }
}

const EbGrammar *
EbCompileGrammar(EbArena *arena, const EbKnownEvent *event)
{
    uint32_t count = 0;
    while (count < EB_MOST_PATTERNS && event->patterns[count]) {
        count++;
    }
    EbGrammar *grammar = EbArenaAllocate(arena, sizeof *grammar + count * sizeof(Pattern));
    if (!grammar) {
        return NULL;
    }
    *grammar = (EbGrammar){.patternCount = count};
    for (EbSpan rest = EbSpanOf(event->fields); !EbSpanIsEmpty(rest); EbTakeBlanks(&rest)) {
        const EbSpan name = EbTakeIdentifier(&rest);
        const EbSpan kind = EbTakeWord(&rest);
        grammar->fields[grammar->fieldCount++] = (KnownField){name, KindOfLetter(kind.at[1])};
        grammar->neededCount = EbSpanEnds(kind, ";") ? grammar->fieldCount : grammar->neededCount;
    }
    for (uint32_t i = 0; i < count; i++) {
        CompilePattern(grammar, EbSpanOf(event->patterns[i]), &grammar->patterns[i]);
    }
    return grammar;
}

bool
EbIsStrict(const EbGrammar *grammar)
{
    for (uint32_t i = 0; i < grammar->fieldCount; i++) {
        if (grammar->fields[i].kind == EB_AS_TEXT) {
            return false;
        }
    }
    return grammar->fieldCount > 0;
}

static bool
TakePadded(EbSpan *rest, EbSpan literal)
{
    for (const char *at = literal.at; at < literal.end; at++) {
        if (*at == ' ' ? !EbTakeBlanks(rest) : !EbTakeSpan(rest, (EbSpan){at, at + 1})) {
            return false;
        }
    }
    return true;
}

static inline bool
TakeLiteral(EbSpan *rest, EbSpan literal)
{
    return EbTakeSpan(rest, literal) || TakePadded(rest, literal);
}

static bool MatchSteps(const Step *step, const Step *end, EbSpan rest, EbTextField *fields);

/*
 * A text may hold the literal that follows it, so it is the shortest that lets the rest of the body
 * match. The limit on a name's length keeps this quick.
 */
static bool
MatchText(const Step *step, const Step *end, EbSpan rest, EbTextField *fields)
{
    EbTextField *field = &fields[step->place];
    field->kind = EB_AS_TEXT;
    field->text = rest;
    if (EbSpanIsEmpty(step->literal)) {
        return true;
    }
    const bool isLimited = step->field.kind == EB_AS_NAME && EbSpanLength(rest) > LONGEST_NAME;
    const char *limit = isLimited ? rest.at + LONGEST_NAME : rest.end;
    const char first = *step->literal.at;
    for (const char *at = rest.at; at < limit; at++) {
        EbSpan after = {at, rest.end};
        if (*at == first && TakeLiteral(&after, step->literal) &&
            MatchSteps(step + 1, end, after, fields)) {
            field->text.end = at;
            return true;
        }
    }
    return false;
}

static bool
MatchSteps(const Step *step, const Step *end, EbSpan rest, EbTextField *fields)
{
    for (; step < end; step++) {
        const EbTextKind kind = step->field.kind;
        fields[step->place].name = step->field.name;
        if (kind == EB_AS_NAME || kind == EB_AS_TEXT) {
            return MatchText(step, end, rest, fields);
        }
        if (!EbTakeValue(&rest, kind, &fields[step->place]) || !TakeLiteral(&rest, step->literal)) {
            return false;
        }
    }
    return EbSpanIsEmpty(rest);
}

bool
EbMatchPatterns(const EbGrammar *grammar, EbSpan body, EbTextFields *fields)
{
    for (uint32_t i = 0; i < grammar->patternCount; i++) {
        const Pattern *pattern = &grammar->patterns[i];
        EbSpan rest = body;
        if (TakeLiteral(&rest, pattern->opening) &&
            MatchSteps(pattern->steps, pattern->steps + pattern->stepCount, rest, fields->items)) {
            fields->count = pattern->fieldCount;
            fields->namesHash = pattern->namesHash;
            return true;
        }
    }
    return false;
}

/* Moves the field of that name back to `place`, if it is there or later. */
static bool
MoveField(EbTextFields *fields, EbSpan name, uint32_t place)
{
    for (uint32_t i = place; i < fields->count; i++) {
        const EbTextField field = fields->items[i];
        if (EbSpansEqual(field.name, name)) {
            memmove(fields->items + place + 1, fields->items + place, (i - place) * sizeof field);
            fields->items[place] = field;
            return true;
        }
    }
    return false;
}

bool
EbConformFields(const EbGrammar *grammar, EbTextKind otherKind, EbTextFields *fields)
{
    bool isWhole = true;
    uint32_t place = 0;
    for (uint32_t i = 0; i < grammar->fieldCount; i++) {
        const KnownField *known = &grammar->fields[i];

        /* A system call's arguments are hexadecimal from the kernel, but not from trace-cmd. */
        const bool isArgument = known->kind == EB_AS_FUTEX_OP ||
                                (known->kind == EB_AS_HEX && otherKind == EB_AS_UNSIGNED);
        bool isRead = MoveField(fields, known->name, place);
        if (isRead) {
            EbTextField *field = &fields->items[place++];
            isRead = (isArgument && EbConvertField(field, otherKind)) ||
                     EbConvertField(field, known->kind);
        }
        isWhole &= isRead || i >= grammar->neededCount;
    }
    fields->namesHash = 0;
    for (uint32_t i = 0; i < fields->count; i++) {
        EbTextField *field = &fields->items[i];
        fields->namesHash = EbHashSpan(fields->namesHash, field->name);
        if (i >= place && !EbSpanEnds(field->name, "comm") && !EbSpanIs(field->name, "text")) {
            EbConvertField(field, otherKind);
        }
    }
    return isWhole;
}

#include "import/tracefs/printfmt.h"

#include "import/linux.h"

enum { DEEPEST_EXPRESSION = 32 };

/* Takes a text in quotes, whose opening quote has been taken, and returns what is inside. */
static EbByteReader
TakeQuoted(EbByteReader *text)
{
    EbByteReader inside = *text;
    while (text->at < text->end && *text->at != '"') {
        text->at += *text->at == '\\' && EbBytesLeft(text) > 1 ? 2 : 1;
    }
    inside.end = text->at;
    EbTakeIf(text, "\"", 1);
    return inside;
}

/* Takes all up to the next comma that is in no brackets or quotes, and drops the comma. */
static EbByteReader
TakeArgument(EbByteReader *text)
{
    EbByteReader argument = *text;
    for (int depth = 0; text->at < text->end;) {
        argument.end = text->at;
        const uint8_t character = *text->at++;
        depth += (character == '(' || character == '{') - (character == ')' || character == '}');
        if (character == '"') {
            TakeQuoted(text);
        } else if (character == ',' && depth == 0) {
            return argument;
        }
    }
    argument.end = text->end;
    return argument;
}

/* Whether the argument is "REC->field" with nothing after it, and at most a cast before it. */
static bool
IsJustField(EbByteReader argument, const char *field)
{
    if (memchr(argument.at, '?', EbBytesLeft(&argument)) || !EbSkipPast(&argument, "REC->") ||
        !EbTakeIf(&argument, field, strlen(field))) {
        return false;
    }
    while (EbTakeIf(&argument, ")", 1) || EbTakeIf(&argument, " ", 1)) {
    }
    return argument.at == argument.end;
}

EbPrinted
EbHowFieldIsPrinted(EbByteReader printFormat, const char *field)
{
    EbByteReader format = TakeArgument(&printFormat);
    while (EbSkipPast(&format, "%")) {
        if (EbTakeIf(&format, "%", 1)) {
            continue;
        }
        for (; format.at < format.end && strchr("-+#. 0123456789*", *format.at); format.at++) {
            if (*format.at == '*') {
                TakeArgument(&printFormat);
            }
        }
        if (IsJustField(TakeArgument(&printFormat), field)) {
            return EbTakeIf(&format, "s", 1)                                  ? EB_PRINTED_AS_STRING
                   : EbTakeIf(&format, "ps", 2) || EbTakeIf(&format, "pf", 2) ? EB_PRINTED_AS_SYMBOL
                   : EbTakeIf(&format, "pS", 2) || EbTakeIf(&format, "pF", 2) ? EB_PRINTED_AS_PLACE
                                                                              : EB_PRINTED_PLAIN;
        }
    }
    return EB_PRINTED_PLAIN;
}

/* The kernel's macros bracket every operation, so the operators need no precedence. */
static uint64_t
Evaluate(EbByteReader *text, int depth)
{
    uint64_t value = 0;
    for (char operation = '|'; operation && depth < DEEPEST_EXPRESSION;) {
        uint64_t operand;
        EbSkipBlanks(text);
        if (EbTakeIf(text, "(", 1)) {
            operand = Evaluate(text, depth + 1);
            EbTakeIf(text, ")", 1);
        } else {
            operand = EbTakeDigits(text, EbTakeIf(text, "0x", 2) ? 16 : 10);
        }
        value = operation == '|'   ? value | operand
                : operation == '+' ? value + operand
                                   : value << operand % 64;
        EbSkipBlanks(text);
        operation = (char)(EbTakeIf(text, "|", 1)    ? '|'
                           : EbTakeIf(text, "+", 1)  ? '+'
                           : EbTakeIf(text, "<<", 2) ? '<'
                                                     : '\0');
    }
    return value;
}

/* The table is a list of `{ 0x01, "S" }`. The bit above the last of them marks a preemption. */
bool
EbReadStateTable(EbByteReader printFormat, EbStateTable *table)
{
    *table = (EbStateTable){0};
    size_t count = 0;
    while (EbSkipPast(&printFormat, "{")) {
        const uint64_t value = Evaluate(&printFormat, 0);
        EbSkipPast(&printFormat, "\"");
        const EbByteReader letters = TakeQuoted(&printFormat);
        for (size_t bit = 0; bit < EB_COUNT_OF(table->meanings); bit++) {
            if (value == UINT64_C(1) << bit) {
                /* W is a task that is being woken, and not the I that trace-cmd prints as W. */
                const bool isWaking = letters.at < letters.end && *letters.at == 'W';
                table->meanings[bit] =
                    isWaking ? 0
                             : (uint16_t)EbLinuxStateOfLetters(letters.at, EbBytesLeft(&letters));
                table->hasIdle |= letters.at < letters.end && *letters.at == 'I';
                count = bit + 1 > count ? bit + 1 : count;
            }
        }
    }
    for (size_t bit = count; bit < EB_COUNT_OF(table->meanings); bit++) {
        table->meanings[bit] = EB_LINUX_PREEMPTED;
    }
    return count > 0;
}

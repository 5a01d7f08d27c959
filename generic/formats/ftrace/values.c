/*
 * Numbers and symbols, in each way that the kernel, trace-cmd and perf print them.
 */
#include "formats/ftrace/fields.h"

enum { LARGEST_ERRNO = 4095, POINTER_DIGITS = 16 };

typedef struct Number {
    uint64_t bits;
    bool isNegative;
    bool isHex;
} Number;

static inline bool
TakeSigned(EbSpan *rest, Number *number)
{
    number->isNegative = EbTake(rest, "-");
    if (!EbTakeDecimal(rest, &number->bits)) {
        return false;
    }
    number->bits = number->isNegative ? 0 - number->bits : number->bits;
    number->isNegative &= number->bits != 0;
    return !number->isNegative || number->bits > INT64_MAX;
}

/*
 * The `fields` option prints "0xffffffff (-1)". It prints pointers in the same way, so only a
 * number that is narrow or near 0 is taken to be negative.
 */
static bool
TakeHexAndDecimal(EbSpan *rest, Number *number)
{
    *number = (Number){.isHex = true};
    if (!EbTakeHex(rest, &number->bits)) {
        return false;
    }
    EbSpan after = *rest;
    Number decimal;
    if (EbTake(&after, " (") && TakeSigned(&after, &decimal) && EbTake(&after, ")")) {
        *rest = after;
        number->isHex = number->bits > INT64_MAX;
        if (decimal.isNegative && (number->bits <= UINT32_MAX || 0 - decimal.bits <= UINT16_MAX)) {
            *number = (Number){decimal.bits, .isNegative = true};
        }
    }
    return true;
}

static inline bool
TakeNumber(EbSpan *rest, Number *number)
{
    number->isHex = false;
    if (EB_RARELY(EbTake(rest, "0x"))) {
        return TakeHexAndDecimal(rest, number);
    }
    if (EB_RARELY(EbTake(rest, "("))) {
        return TakeSigned(rest, number) && EbTake(rest, ")");
    }
    return TakeSigned(rest, number);
}

static bool
TakeHiddenPointer(EbSpan *rest)
{
    return EbPeek(*rest) == '(' && (EbTake(rest, "(____ptrval____)") || EbTake(rest, "(ptrval)") ||
                                    EbTake(rest, "(null)") || EbTake(rest, "(nil)"));
}

static bool
TakePointer(EbSpan *rest, uint64_t *pointer)
{
    *pointer = 0;
    EbTake(rest, "0x");
    if (!TakeHiddenPointer(rest) && !EbTakeHex(rest, pointer)) {
        return false;
    }
    EbSpan after = *rest;
    Number remark;
    if (EbTake(&after, " (") && TakeNumber(&after, &remark) && EbTake(&after, ")")) {
        *rest = after;
    }
    return true;
}

static bool
IsWholePointer(EbSpan text, uint64_t *pointer)
{
    return TakePointer(&text, pointer) && EbSpanIsEmpty(text);
}

/* Drops what the options sym-offset and sym-addr add, and the name of a module. */
static void
SkipAfterSymbol(EbSpan *rest)
{
    uint64_t number;
    while ((EbTake(rest, "+0x") || EbTake(rest, "/0x")) && EbTakeHex(rest, &number)) {
    }
    EbSpan after = *rest;
    if (EbTake(&after, " [") && EbTakeThrough(&after, "]")) {
        *rest = after;
    }
    after = *rest;
    if ((EbTake(&after, " <") && EbTakeHex(&after, &number) && EbTake(&after, ">")) ||
        (EbTake(&after, " (0x") && EbTakeHex(&after, &number) && EbTake(&after, ")"))) {
        *rest = after;
    }
}

static bool
TakeSymbol(EbSpan *rest, EbTextField *field)
{
    uint64_t address = 0;
    const bool isHidden = TakeHiddenPointer(rest);
    const EbSpan name = EbTakeIdentifier(rest);
    const bool isAddress =
        isHidden || ((EbIsDigit(EbPeek(name)) || EbSpanLength(name) == POINTER_DIGITS) &&
                     IsWholePointer(name, &address));
    if (isAddress) {
        *field = (EbTextField){field->name, EB_AS_ADDRESS, .number = address};
    } else {
        *field = (EbTextField){field->name, EB_AS_TEXT, .text = name};
    }
    SkipAfterSymbol(rest);

    /* The `fields` option repeats an address in decimal. */
    EbSpan after = *rest;
    if (isAddress && EbTake(&after, " (-") && EbTakeThrough(&after, ")")) {
        *rest = after;
    }
    return isAddress || !EbSpanIsEmpty(name);
}

/* Digits padded with zeros may be hexadecimal, and are a number only if they fill 64 bits. */
static bool
TakeAny(EbSpan *rest, EbTextField *field)
{
    EbSpan after = *rest;
    const EbSpan word = EbTakeWord(&after);
    const bool isPadded = EbSpanLength(word) >= 8 && word.at[0] == '0' && word.at[1] != 'x';
    Number number;
    after = *rest;
    if (!isPadded && TakeNumber(&after, &number) &&
        (EbSpanIsEmpty(after) || EbSpanIs(after, " [ns]"))) {
        const bool isSigned = number.isNegative || (!number.isHex && number.bits <= INT64_MAX);
        field->kind = isSigned ? EB_AS_LONG : EB_AS_UNSIGNED;
        field->number = number.bits;
        rest->at = rest->end;
        return true;
    }
    field->kind = EB_AS_UNSIGNED;
    return (EbSpanLength(word) == POINTER_DIGITS || EbPeek(word) == '(') &&
           TakePointer(rest, &field->number);
}

/* Whether this is a small negative number of 32 bits that was printed with no sign. */
static inline bool
HasLostSign(uint64_t number)
{
    return number <= UINT32_MAX && number > UINT32_MAX - LARGEST_ERRNO;
}

static inline bool
TakeInteger(EbSpan *rest, EbTextKind kind, EbTextField *field)
{
    Number number;
    if (!TakeNumber(rest, &number)) {
        return false;
    }

    /* In a wake-up, trace-cmd prints SCHED_DEADLINE's priority as 4294967295. */
    if (EB_RARELY(HasLostSign(number.bits)) && kind == EB_AS_INT) {
        number = (Number){number.bits | ~(uint64_t)UINT32_MAX, .isNegative = true};
    }
    field->kind = kind;
    field->number = number.bits;
    return kind == EB_AS_LONG || kind == EB_AS_UNSIGNED ||
           ((int64_t)number.bits == (int32_t)number.bits && number.isNegative == number.bits >> 63);
}

static bool
TakeResult(EbSpan *rest, EbTextField *field)
{
    if (!TakeInteger(rest, EB_AS_LONG, field)) {
        return false;
    }

    /* A 32-bit kernel prints an error with eight digits. */
    if (HasLostSign(field->number)) {
        field->number |= ~(uint64_t)UINT32_MAX;
    }
    return true;
}

static bool
TakeSeconds(EbSpan *rest, EbTextField *field)
{
    uint64_t step;
    EbSpan after = *rest;
    if (!EbTakeFixedPoint(&after, EB_SECOND, &field->number, &step) || step == EB_SECOND) {
        return TakeInteger(rest, EB_AS_UNSIGNED, field);
    }
    field->kind = EB_AS_UNSIGNED;
    *rest = after;
    return true;
}

/* A number, or the words that stand for it. */
static inline bool
TakeCode(EbSpan *rest, EbTextKind kind, EbTextField *field)
{
    if (EbIsDigit(EbPeek(*rest))) {
        return TakeInteger(rest, kind == EB_AS_STATE ? EB_AS_STATE_NUMBER : EB_AS_UNSIGNED, field);
    }
    field->kind = kind;
    field->text = EbTakeWord(rest);
    return !EbSpanIsEmpty(field->text);
}

bool
EbTakeValue(EbSpan *rest, EbTextKind kind, EbTextField *field)
{
    if (kind == EB_AS_TEXT || kind == EB_AS_NAME) {
        field->kind = EB_AS_TEXT;
        field->text = *rest;
        rest->at = rest->end;
        return true;
    }
    EbTakeBlanks(rest);
    switch (kind) {
    case EB_AS_INT:
    case EB_AS_LONG:
    case EB_AS_UNSIGNED:
        return TakeInteger(rest, kind, field);
    case EB_AS_HEX:
        field->kind = EB_AS_UNSIGNED;
        return TakePointer(rest, &field->number);
    case EB_AS_SECONDS:
        return TakeSeconds(rest, field);
    case EB_AS_RESULT:
        return TakeResult(rest, field);
    case EB_AS_SYMBOL:
        return TakeSymbol(rest, field);
    case EB_AS_ANY:
        return TakeAny(rest, field);
    default:
        return TakeCode(rest, kind, field);
    }
}

bool
EbConvertField(EbTextField *field, EbTextKind kind)
{
    EbTextField converted = *field;
    EbSpan rest = field->text;
    if (!EbTakeValue(&rest, kind, &converted) || !EbSpanIsEmpty(rest)) {
        return false;
    }
    *field = converted;
    return true;
}

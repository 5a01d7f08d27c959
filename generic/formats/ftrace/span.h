/*
 * A piece of a line. A function that takes something off a span's front changes nothing if it
 * returns false.
 */
#ifndef EB_SPAN_H
#define EB_SPAN_H

#include "util/value.h"

typedef struct EbSpan {
    const char *at;
    const char *end;
} EbSpan;

static inline EbSpan
EbSpanOf(const char *text)
{
    return (EbSpan){text, text + strlen(text)};
}

static inline size_t
EbSpanLength(EbSpan span)
{
    return (size_t)(span.end - span.at);
}

static inline bool
EbSpanIsEmpty(EbSpan span)
{
    return span.at == span.end;
}

/* The first character, or NUL. */
static inline char
EbPeek(EbSpan span)
{
    return (char)(span.at < span.end ? *span.at : 0);
}

static inline bool
EbIsBlank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool
EbIsDigit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool
EbIsLetter(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_';
}

static inline uint64_t
EbLoadText(const char *text, size_t size)
{
    return EbLoad((const uint8_t *)text, size, false);
}

/* The texts here are so short that a call to memcmp would take longer than comparing them. */
static inline bool
EbSameText(const char *a, const char *b, size_t length)
{
    if (length >= 8) {
        for (size_t i = 0; i + 8 < length; i += 8) {
            if (EbLoadText(a + i, 8) != EbLoadText(b + i, 8)) {
                return false;
            }
        }
        return EbLoadText(a + length - 8, 8) == EbLoadText(b + length - 8, 8);
    }
    if (length >= 4) {
        return EbLoadText(a, 4) == EbLoadText(b, 4) &&
               EbLoadText(a + length - 4, 4) == EbLoadText(b + length - 4, 4);
    }
    return length == 0 ||
           (a[0] == b[0] && a[length / 2] == b[length / 2] && a[length - 1] == b[length - 1]);
}

static inline bool
EbTakeSpan(EbSpan *span, EbSpan start)
{
    const size_t length = EbSpanLength(start);
    if (EbSpanLength(*span) < length || !EbSameText(span->at, start.at, length)) {
        return false;
    }
    span->at += length;
    return true;
}

static inline bool
EbTake(EbSpan *span, const char *start)
{
    const size_t length = strlen(start);
    if (EbSpanLength(*span) < length || memcmp(span->at, start, length) != 0) {
        return false;
    }
    span->at += length;
    return true;
}

static inline bool
EbSpanStarts(EbSpan span, const char *start)
{
    return EbTake(&span, start);
}

static inline bool
EbSpansEqual(EbSpan a, EbSpan b)
{
    return EbSpanLength(a) == EbSpanLength(b) && EbSameText(a.at, b.at, EbSpanLength(a));
}

static inline bool
EbSpanIs(EbSpan span, const char *text)
{
    return EbTake(&span, text) && EbSpanIsEmpty(span);
}

static inline bool
EbTakeEnding(EbSpan *span, const char *ending)
{
    const size_t length = strlen(ending);
    if (EbSpanLength(*span) < length || memcmp(span->end - length, ending, length) != 0) {
        return false;
    }
    span->end -= length;
    return true;
}

static inline bool
EbSpanEnds(EbSpan span, const char *ending)
{
    return EbTakeEnding(&span, ending);
}

/* Takes all up to the first occurrence of the text, and that too. */
static inline bool
EbTakeThrough(EbSpan *span, const char *text)
{
    for (EbSpan rest = *span; rest.at < rest.end; rest.at++) {
        if (*rest.at == *text && EbTake(&rest, text)) {
            *span = rest;
            return true;
        }
    }
    return false;
}

static inline bool
EbTakeBlanks(EbSpan *span)
{
    const char *start = span->at;
    const char *at = start;
    while (at < span->end && EbIsBlank(*at)) {
        at++;
    }
    span->at = at;
    return at > start;
}

static inline EbSpan
EbTrim(EbSpan span)
{
    EbTakeBlanks(&span);
    while (span.end > span.at && EbIsBlank(span.end[-1])) {
        span.end--;
    }
    return span;
}

/* Takes all up to the next blank. */
static inline EbSpan
EbTakeWord(EbSpan *span)
{
    EbSpan word = {span->at, span->at};
    while (word.end < span->end && !EbIsBlank(*word.end)) {
        word.end++;
    }
    span->at = word.end;
    return word;
}

/* Takes a name as C has them, in which the compiler may have put dots. */
static inline EbSpan
EbTakeIdentifier(EbSpan *span)
{
    EbSpan name = {span->at, span->at};
    while (name.end < span->end &&
           (EbIsLetter(*name.end) || EbIsDigit(*name.end) || *name.end == '.')) {
        name.end++;
    }
    span->at = name.end;
    return name;
}

static inline bool
EbTakeDecimal(EbSpan *span, uint64_t *number)
{
    enum { SAFE_DIGITS = 19 };
    const char *at = span->at;
    uint64_t sum = 0;
    for (; at < span->end && EbIsDigit(*at); at++) {
        sum = sum * 10 + (uint64_t)(*at - '0');
    }
    const size_t length = (size_t)(at - span->at);
    *number = sum;
    if (length == 0 ||
        (EB_RARELY(length > SAFE_DIGITS) && !EbParseUnsigned(span->at, length, number))) {
        return false;
    }
    span->at = at;
    return true;
}

/* Takes hexadecimal digits with no prefix. */
static inline bool
EbTakeHex(EbSpan *span, uint64_t *number)
{
    const char *at = span->at;
    uint64_t sum = 0;
    for (; at < span->end && (EbIsDigit(*at) || ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'f'));
         at++) {
        sum = sum << 4 | (uint64_t)(EbIsDigit(*at) ? *at - '0' : (*at | 0x20) - 'a' + 10);
    }
    if (at == span->at || at - span->at > 16) {
        return false;
    }
    *number = sum;
    span->at = at;
    return true;
}

/*
 * Takes a number with or without a fraction, and multiplies it by `unit`, a power of ten. Sets
 * `step` to what its last digit is worth.
 */
static inline bool
EbTakeFixedPoint(EbSpan *span, uint64_t unit, uint64_t *number, uint64_t *step)
{
    static const uint32_t powers[] = {1,      10,      100,      1000,      10000,
                                      100000, 1000000, 10000000, 100000000, 1000000000};
    EbSpan rest = *span;
    uint64_t whole;
    uint64_t fraction = 0;
    size_t decimals = 0;
    if (!EbTakeDecimal(&rest, &whole) || whole >= INT64_MAX / unit) {
        return false;
    }
    if (EbTake(&rest, ".")) {
        const char *start = rest.at;
        decimals = EbTakeDecimal(&rest, &fraction) ? (size_t)(rest.at - start) : SIZE_MAX;
    }
    if (decimals >= EB_COUNT_OF(powers) || powers[decimals] > unit) {
        return false;
    }
    *step = (uint32_t)unit / powers[decimals];
    *number = whole * unit + fraction * *step;
    *span = rest;
    return true;
}

static inline uint64_t
EbMixHash(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

/* Quicker than EbHashBytes, as it takes several bytes at a time. Its high bits are the best. */
static inline uint64_t
EbHashSpan(uint64_t hash, EbSpan span)
{
    const size_t length = EbSpanLength(span);
    hash += length;
    if (length >= 8) {
        for (size_t i = 0; i + 8 < length; i += 8) {
            hash = EbMixHash(hash, EbLoadText(span.at + i, 8));
        }
        return EbMixHash(hash, EbLoadText(span.end - 8, 8));
    }
    uint64_t word = 0;
    for (size_t i = 0; i < length; i++) {
        word = (word | (uint8_t)span.at[i]) << 8;
    }
    return EbMixHash(hash, word);
}

#endif

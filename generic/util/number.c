#include "util/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char digitPairs[] = "00010203040506070809101112131415161718192021222324"
                                 "25262728293031323334353637383940414243444546474849"
                                 "50515253545556575859606162636465666768697071727374"
                                 "75767778798081828384858687888990919293949596979899";

/* Writes the number's last `count` digits. */
static inline char *
WriteDigits(char *out, uint64_t number, unsigned count)
{
    char *at = out + count;
    for (; at - out >= 2; number /= 100) {
        at -= 2;
        memcpy(at, &digitPairs[number % 100 * 2], 2);
    }
    if (at > out) {
        *out = (char)('0' + number % 10);
    }
    return out + count;
}

char *
EbWriteUnsigned(char *out, uint64_t number)
{
    unsigned count = 1;
    for (uint64_t power = 10; count < 20 && number >= power; power *= 10) {
        count++;
    }
    return WriteDigits(out, number, count);
}

static uint64_t
WriteSign(char **out, int64_t number)
{
    if (number >= 0) {
        return (uint64_t)number;
    }
    *(*out)++ = '-';
    return 0 - (uint64_t)number;
}

char *
EbWriteSigned(char *out, int64_t number)
{
    const uint64_t magnitude = WriteSign(&out, number);
    return EbWriteUnsigned(out, magnitude);
}

char *
EbWriteHex(char *out, uint64_t number)
{
    unsigned count = 1;
    while (count < 16 && number >> 4 * count) {
        count++;
    }
    *out++ = '0';
    *out++ = 'x';
    while (count-- > 0) {
        *out++ = "0123456789abcdef"[number >> 4 * count & 15];
    }
    return out;
}

char *
EbWriteTime(char *out, EbTime time)
{
    const uint64_t magnitude = WriteSign(&out, time);
    out = EbWriteUnsigned(out, magnitude / EB_SECOND);
    *out++ = '.';
    char *end = WriteDigits(out, magnitude % EB_SECOND, 9);
    while (end > out + 6 && end[-1] == '0') {
        end--;
    }
    return end;
}

char *
EbWriteReal(char *out, double number, bool isFloat)
{
    if (!isfinite(number)) {
        const char *word = isnan(number) ? "NaN" : number > 0 ? "Inf" : "-Inf";
        return out + snprintf(out, EB_NUMBER_SPACE, "%s", word);
    }
    int length = 0;
    for (int digits = isFloat ? 6 : 15; digits <= 17; digits++) {
        length = snprintf(out, EB_NUMBER_SPACE, "%.*g", digits, number);
        if ((isFloat ? (double)strtof(out, NULL) : strtod(out, NULL)) == number) {
            break;
        }
    }
    if (!strpbrk(out, ".e")) {
        out[length++] = '.';
        out[length++] = '0';
    }
    return out + length;
}

/* 16 or more for what is not a digit. */
static unsigned
DigitValue(char character)
{
    if (character >= '0' && character <= '9') {
        return (unsigned)(character - '0');
    }
    const int lower = character | 0x20;
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : 16;
}

bool
EbParseUnsigned(const char *text, size_t length, uint64_t *number)
{
    const bool isHex = length > 2 && text[0] == '0' && (text[1] | 0x20) == 'x';
    const unsigned radix = isHex ? 16 : 10;
    uint64_t value = 0;
    for (size_t i = isHex ? 2 : 0; i < length; i++) {
        const unsigned digit = DigitValue(text[i]);
        if (digit >= radix || value > (UINT64_MAX - digit) / radix) {
            return false;
        }
        value = value * radix + digit;
    }
    *number = value;
    return length > 0;
}

static const char *
SkipDigits(const char *text)
{
    while (DigitValue(*text) < 10) {
        text++;
    }
    return text;
}

static const char *
SkipSpace(const char *text)
{
    while (*text == ' ' || *text == '\t' || *text == '\n' || *text == '\r') {
        text++;
    }
    return text;
}

/* Reads an exponent and a unit, both optional, as the power of ten that gives nanoseconds. */
static bool
ParseScale(const char *text, long *power)
{
    static const struct {
        const char *name;
        int power;
    } units[] = {{"", 9},   {"s", 9},         {"ms", 6},       {"us", 3},
                 {"ns", 0}, {"\xc2\xb5s", 3}, {"\xce\xbcs", 3}};

    long exponent = 0;
    if ((*text | 0x20) == 'e') {
        const char *digits = text + 1 + (text[1] == '-' || text[1] == '+');
        const char *end = SkipDigits(digits);
        if (end == digits || end - digits > 4) {
            return false;
        }
        exponent = strtol(text + 1, NULL, 10);
        text = end;
    }
    text = SkipSpace(text);
    for (size_t i = 0; i < EB_COUNT_OF(units); i++) {
        const size_t length = strlen(units[i].name);
        if (strncmp(text, units[i].name, length) == 0 && *SkipSpace(text + length) == '\0') {
            *power = exponent + units[i].power;
            return true;
        }
    }
    return false;
}

bool
EbParseTime(const char *text, EbTime *time)
{
    text = SkipSpace(text);
    const bool isNegative = *text == '-';
    text += isNegative || *text == '+';
    const char *point = SkipDigits(text);
    const char *end = *point == '.' ? SkipDigits(point + 1) : point;
    long power;
    if (end - text == (*point == '.') || !ParseScale(end, &power)) {
        return false;
    }

    /* Takes the digits down to nanoseconds, and one more to round by. */
    int64_t value = 0;
    for (long wanted = (long)(point - text) + power; wanted >= 0; wanted--) {
        text += text == point && text < end;
        const int64_t digit = text < end ? *text++ - '0' : 0;
        if (wanted > 0 ? value > (INT64_MAX - digit) / 10 : digit >= 5 && value == INT64_MAX) {
            return false;
        }
        value = wanted > 0 ? value * 10 + digit : value + (digit >= 5);
    }
    *time = isNegative ? -value : value;
    return true;
}

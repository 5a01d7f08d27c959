#include "query/samples.h"

#include <stdio.h>

#define SIGN_BIT (UINT64_C(1) << 63)

enum { RADIX_BITS = 11, FEW = 24, KEYS_BETWEEN_POLLS = 1 << 18 };

/* The passes over many keys poll, if there is an engine. After a failed poll they do nothing. */
typedef struct Pace {
    const EbEngine *engine;
    bool isStopped;
} Pace;

/* The end of the stretch of keys that a pass takes next, which is `first` if there is none. */
static size_t
NextStretch(Pace *pace, size_t first, size_t count)
{
    if (pace->engine && count > KEYS_BETWEEN_POLLS && !pace->isStopped) {
        pace->isStopped = !EbPoll(pace->engine, first, count);
    }
    return pace->isStopped                      ? first
           : count - first > KEYS_BETWEEN_POLLS ? first + KEYS_BETWEEN_POLLS
                                                : count;
}

bool
EbSamplesAddAll(EbEngine *engine, EbSamples *samples, const EbSamples *more)
{
    for (size_t i = 0; i < more->keys.count; i++) {
        if (!EbSamplesAdd(engine, samples, more->keys.items[i], more->maxAt)) {
            return false;
        }
    }
    return true;
}

uint64_t
EbSignedKey(int64_t number)
{
    return (uint64_t)number ^ SIGN_BIT;
}

uint64_t
EbRealKey(double number)
{
    const uint64_t bits = EbRealValue(number).natural;
    return (bits & SIGN_BIT) ? ~bits : bits | SIGN_BIT;
}

static EbValue
ValueOf(uint64_t key, EbValueKind kind)
{
    if (kind == EB_VALUE_REAL) {
        key = (key & SIGN_BIT) ? key ^ SIGN_BIT : ~key;
    }
    return (EbValue){.kind = kind, .natural = kind == EB_VALUE_SIGNED ? key ^ SIGN_BIT : key};
}

static void
SortFew(uint64_t *keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const uint64_t key = keys[i];
        size_t j = i;
        for (; j > 0 && keys[j - 1] > key; j--) {
            keys[j] = keys[j - 1];
        }
        keys[j] = key;
    }
}

/*
 * The key of a rank, from 0. Each round counts the keys in slices of their range, and moves those
 * of the right slice to the front. Unlike quickselect it has no bad case: six rounds do for any.
 */
static uint64_t
Select(Pace *pace, uint64_t *keys, size_t count, size_t rank, uint64_t low, uint64_t high)
{
    while (low < high && count > FEW) {
        unsigned shift = 0;
        while ((high - low) >> shift >> RADIX_BITS) {
            shift++;
        }
        uint32_t slices[1 << RADIX_BITS] = {0};
        for (size_t i = 0, end; (end = NextStretch(pace, i, count)) > i;) {
            for (; i < end; i++) {
                slices[(keys[i] - low) >> shift]++;
            }
        }
        if (pace->isStopped) {
            return low;
        }
        uint64_t slice = 0;
        for (; rank >= slices[slice]; slice++) {
            rank -= slices[slice];
        }
        const uint64_t origin = low;
        if (shift == 0) {
            return origin + slice;
        }
        size_t kept = 0;
        low = UINT64_MAX;
        high = 0;
        for (size_t i = 0, end; (end = NextStretch(pace, i, count)) > i;) {
            for (; i < end; i++) {
                const uint64_t key = keys[i];
                if ((key - origin) >> shift == slice) {
                    keys[i] = keys[kept];
                    keys[kept++] = key;
                    low = key < low ? key : low;
                    high = key > high ? key : high;
                }
            }
        }
        count = kept;
    }
    if (low == high || pace->isStopped) {
        return low;
    }
    SortFew(keys, count);
    return keys[rank];
}

uint64_t
EbSampleAtRank(EbSamples *samples, size_t rank)
{
    return Select(&(Pace){0}, samples->keys.items, samples->keys.count, rank, 0, samples->max);
}

/* A sum of fewer than 2^32 keys: high * 2^32 + low. */
typedef struct Sum {
    uint64_t high;
    uint64_t low;
    bool isNegative;
} Sum;

/* For fewer than 2^32 parts. Returns the remainder. */
static uint64_t
Divide(Sum *sum, uint64_t parts)
{
    const uint64_t rest = sum->high % parts << 32 | sum->low;
    sum->high /= parts;
    sum->low = rest / parts;
    return rest % parts;
}

static Sum
AddUp(const EbSamples *samples, EbValueKind kind, uint64_t *min)
{
    Sum sum = {0};
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < samples->keys.count; i++) {
        const uint64_t key = samples->keys.items[i];
        sum.high += key >> 32;
        sum.low += key & UINT32_MAX;
        least = key < least ? key : least;
    }
    *min = least;
    sum.high += sum.low >> 32;
    sum.low &= UINT32_MAX;

    const uint64_t bias = kind == EB_VALUE_SIGNED ? (uint64_t)samples->keys.count << 31 : 0;
    if (sum.high >= bias) {
        return (Sum){sum.high - bias, sum.low, false};
    }
    return (Sum){bias - sum.high - (sum.low > 0), (0 - sum.low) & UINT32_MAX, true};
}

static void
WriteSum(char *out, Sum sum, EbValueKind kind)
{
    char last[EB_NUMBER_SPACE];
    const uint64_t rest = Divide(&sum, EB_SECOND);
    const uint64_t billions = sum.high << 32 | sum.low;
    if (sum.isNegative) {
        *out++ = '-';
    }
    if (kind == EB_VALUE_TIME) {
        *EbWriteTime(last, (EbTime)rest) = '\0';
    } else {
        *EbWriteUnsigned(last, rest + (billions > 0 ? EB_SECOND : 0)) = '\0';
    }
    /* The first digit of `last` then only holds a place. */
    const bool hasBillions = billions > 0;
    if (hasBillions) {
        out = EbWriteUnsigned(out, billions);
    }
    snprintf(out, EB_SUM_SPACE - 22, "%.20s", last + hasBillions);
}

static EbValue
Mean(Sum sum, size_t count, EbValueKind kind)
{
    const uint64_t rest = Divide(&sum, count);
    const uint64_t whole = sum.high << 32 | sum.low;
    if (kind == EB_VALUE_TIME) {
        return EbTimeValue((EbTime)(whole + (2 * rest >= count)));
    }
    const double mean = whole < UINT64_C(1) << 21 ? (double)(whole * count + rest) / (double)count
                                                  : (double)whole + (double)rest / (double)count;
    return EbRealValue(sum.isNegative ? -mean : mean);
}

static EbSummary
Summarize(Pace *pace, EbSamples *samples, EbValueKind kind)
{
    EbSummary summary = {0};
    const size_t count = samples->keys.count;
    uint64_t *keys = samples->keys.items;
    uint64_t min;
    const Sum sum = AddUp(samples, kind, &min);
    double realSum = 0;
    for (size_t i = 0; kind == EB_VALUE_REAL && i < count; i++) {
        realSum += ValueOf(keys[i], kind).real;
    }
    if (kind == EB_VALUE_REAL) {
        EbWriteReal(summary.sum, realSum, false);
    } else {
        WriteSum(summary.sum, sum, kind);
    }
    if (count > 0) {
        const size_t median = (count + 1) / 2 - 1;
        const size_t high = (size_t)(((uint64_t)count * 99 + 99) / 100) - 1;
        summary.min = ValueOf(min, kind);
        summary.mean =
            kind == EB_VALUE_REAL ? EbRealValue(realSum / (double)count) : Mean(sum, count, kind);
        summary.p50 = ValueOf(Select(pace, keys, count, median, min, samples->max), kind);
        summary.p99 = ValueOf(Select(pace, keys, count, high, min, samples->max), kind);
        summary.max = ValueOf(samples->max, kind);
        summary.maxAt = EbTimeValue(samples->maxAt);
    }
    return summary;
}

EbSummary
EbSummarize(EbSamples *samples, EbValueKind kind)
{
    return Summarize(&(Pace){0}, samples, kind);
}

bool
EbSummarizeMany(const EbEngine *engine, EbSamples *samples, EbValueKind kind, EbSummary *summary)
{
    Pace pace = {engine, samples->keys.count > FEW && !EbPoll(engine, 0, samples->keys.count)};
    *summary = Summarize(&pace, samples, kind);
    return !pace.isStopped;
}

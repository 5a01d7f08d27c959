/*
 * A set of numbers, all kept, so that its percentiles are exact.
 */
#ifndef EB_SAMPLES_H
#define EB_SAMPLES_H

#include "util/memory.h"
#include "util/value.h"

/* All zeros is an empty set. It holds keys: unsigned numbers in the order of the values. */
typedef struct EbSamples {
    EB_ARRAY(uint64_t) keys;
    uint64_t max;
    EbTime maxAt; /* the earliest time of the largest */
} EbSamples;

static inline bool
EbSamplesAdd(EbEngine *engine, EbSamples *samples, uint64_t key, EbTime time)
{
    if (EB_RARELY(key >= samples->max) &&
        (key > samples->max || time < samples->maxAt || samples->keys.count == 0)) {
        samples->max = key;
        samples->maxAt = time;
    }
    return EB_PUSH(engine, &samples->keys, key);
}

bool EbSamplesAddAll(EbEngine *engine, EbSamples *samples, const EbSamples *more);

/* The key of a signed or a real number. An unsigned number or a duration is its own key. */
uint64_t EbSignedKey(int64_t number);
uint64_t EbRealKey(double number);

/* The key of a rank, from 0. It reorders the keys. */
uint64_t EbSampleAtRank(EbSamples *samples, size_t rank);

enum { EB_SUM_SPACE = 48 };

/* With no samples, all but the sum is empty. */
typedef struct EbSummary {
    EbValue min;
    EbValue mean; /* a real, but for times, which are rounded to a nanosecond */
    EbValue p50;  /* by nearest rank */
    EbValue p99;
    EbValue max;
    EbValue maxAt;
    char sum[EB_SUM_SPACE]; /* as text, since it may need more than 64 bits */
} EbSummary;

/* `kind` says what the keys stand for: UNSIGNED, SIGNED, REAL or TIME. It reorders the keys. */
EbSummary EbSummarize(EbSamples *samples, EbValueKind kind);

/* The same, with polls. If one fails, the percentiles are wrong. */
bool EbSummarizeMany(const EbEngine *engine, EbSamples *samples, EbValueKind kind,
                     EbSummary *summary);

static inline void
EbSamplesFree(EbEngine *engine, EbSamples *samples)
{
    EbFree(engine, samples->keys.items);
}

#endif

/*
 * Each value is turned into a tier and a 64-bit code that compare as the value does. A stable radix
 * sort then goes over the keys, from the last to the first.
 */
#include "export/order.h"

#include <math.h>

#include "util/keysort.h"
#include "util/names.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

/* Integers take two tiers, as the signed and the unsigned do not fit in 64 bits together. */
typedef enum Tier { FIRST_NUMBERS, LAST_NUMBERS, TEXTS, MISSING } Tier;

typedef struct Text {
    const char *text;
    uint32_t number; /* in order of appearance */
} Text;

/* An event's place is its index in `rows`, which are in the order of time. */
typedef struct Sort {
    EbEngine *engine;
    const EbRow *rows;
    size_t count;
    uint32_t *order; /* the places, as sorted so far */
    uint32_t *spare;
    uint64_t *codes; /* by place, for the present key */
    uint8_t *tiers;
} Sort;

/* The different texts of one key. */
typedef struct Vocabulary {
    EbNames numbers;
    EB_ARRAY(Text) texts;
    EbBuffer spelling;
} Vocabulary;

static bool
NumberText(EbEngine *engine, Vocabulary *vocabulary, const EbValue *value, uint64_t *code)
{
    EbBufferClear(&vocabulary->spelling);
    EbAppendValue(&vocabulary->spelling, value);
    const char *text = EbBufferText(&vocabulary->spelling);
    EbName *name = text ? EbNamesAdd(&vocabulary->numbers, text) : NULL;
    if (!name) {
        return false;
    }
    if (name->value == EB_NONE) {
        name->value = (uint32_t)vocabulary->texts.count;
        if (!EB_PUSH(engine, &vocabulary->texts, ((Text){name->text, name->value}))) {
            return false;
        }
    }
    *code = name->value;
    return true;
}

static int
CompareTexts(const void *a, const void *b)
{
    return strcmp(((const Text *)a)->text, ((const Text *)b)->text);
}

/* Replaces each text's number with its rank. */
static void
RankTexts(const Sort *sort, const Vocabulary *vocabulary, bool isDescending)
{
    const size_t count = vocabulary->texts.count;
    uint32_t *ranks = sort->spare;
    EbSortIfUnsorted(vocabulary->texts.items, count, sizeof(Text), CompareTexts);
    for (size_t i = 0; i < count; i++) {
        ranks[vocabulary->texts.items[i].number] = (uint32_t)(isDescending ? count - 1 - i : i);
    }
    for (size_t place = 0; count > 0 && place < sort->count; place++) {
        if (sort->tiers[place] == TEXTS) {
            sort->codes[place] = ranks[sort->codes[place]];
        }
    }
}

/* Where a field has reals, its integers are compared as reals too. */
static Tier
EncodeNumber(const EbValue *value, bool hasReals, bool isDescending, uint64_t *code)
{
    const bool isSigned = value->kind == EB_VALUE_SIGNED || value->kind == EB_VALUE_TIME;
    bool isNegative = isSigned && value->integer < 0;
    *code = value->natural;
    if (hasReals) {
        const double real = value->kind == EB_VALUE_REAL ? value->real
                            : isSigned                   ? (double)value->integer
                                                         : (double)value->natural;
        const double size = fabs(real);
        memcpy(code, &size, sizeof size);
        isNegative = real < 0;
        *code = isNegative ? ~*code : *code;
    }
    *code = isDescending ? ~*code : *code;
    return isNegative != isDescending ? FIRST_NUMBERS : LAST_NUMBERS;
}

static bool
Encode(const Sort *sort, const EbSortKey *key)
{
    const bool hasReals = EbFieldKinds(&key->field, NULL) & EB_KIND(REAL);
    Vocabulary vocabulary = {.numbers.arena.engine = sort->engine, .spelling.engine = sort->engine};
    bool isGood = true;
    for (size_t first = 0; isGood && first < sort->count; first += EB_BLOCK_ROWS) {
        const size_t end = first + EB_BLOCK_ROWS;
        const size_t count = (end < sort->count ? end : sort->count) - first;
        EbValue values[EB_BLOCK_ROWS];
        EbFieldGather(&key->field, sort->rows + first, count, values);
        for (size_t i = 0; isGood && i < count; i++) {
            const EbValue *value = &values[i];
            uint64_t *code = &sort->codes[first + i];
            Tier tier = TEXTS;
            if (value->kind == EB_VALUE_EMPTY ||
                (value->kind == EB_VALUE_REAL && isnan(value->real))) {
                tier = MISSING;
                *code = 0;
            } else if (1U << value->kind & EB_NUMBER_KINDS) {
                tier = EncodeNumber(value, hasReals, key->isDescending, code);
            } else {
                isGood = NumberText(sort->engine, &vocabulary, value, code);
            }
            sort->tiers[first + i] = (uint8_t)tier;
        }
        isGood = isGood && EbPoll(sort->engine, first, sort->count);
    }
    if (isGood) {
        RankTexts(sort, &vocabulary, key->isDescending);
    }
    EbNamesFree(&vocabulary.numbers);
    EbFree(sort->engine, vocabulary.texts.items);
    EbBufferFree(&vocabulary.spelling);
    return isGood;
}

/* The tier is the digit above the code's last. */
static inline size_t
DigitAt(const Sort *sort, size_t place, unsigned shift)
{
    return shift < 64 ? (size_t)(sort->codes[place] >> shift) % DIGITS : sort->tiers[place];
}

static bool
SortByDigit(Sort *sort, unsigned shift)
{
    uint32_t starts[DIGITS] = {0};
    for (size_t place = 0; place < sort->count; place++) {
        starts[DigitAt(sort, place, shift)]++;
    }
    if (starts[DigitAt(sort, 0, shift)] == sort->count) {
        return EbPoll(sort->engine, sort->count, sort->count);
    }
    for (uint32_t digit = 0, start = 0; digit < DIGITS; digit++) {
        const uint32_t count = starts[digit];
        starts[digit] = start;
        start += count;
    }
    uint32_t *sorted = sort->spare;
    for (size_t i = 0; i < sort->count; i++) {
        sorted[starts[DigitAt(sort, sort->order[i], shift)]++] = sort->order[i];
        if (!EbPollAtStep(sort->engine, i, sort->count)) {
            return false;
        }
    }
    sort->spare = sort->order;
    sort->order = sorted;
    return true;
}

static bool
SortRows(EbEngine *engine, const EbSortKey *keys, size_t keyCount, const EbSortedRows *rows)
{
    Sort sort = {.engine = engine, .rows = rows->items, .count = rows->count};
    bool isGood = (sort.order = EbAllocate(engine, sort.count, sizeof *sort.order)) &&
                  (sort.spare = EbAllocate(engine, sort.count, sizeof *sort.spare)) &&
                  (sort.codes = EbAllocate(engine, sort.count, sizeof *sort.codes)) &&
                  (sort.tiers = EbAllocate(engine, sort.count, sizeof *sort.tiers));
    for (uint32_t place = 0; isGood && place < sort.count; place++) {
        sort.order[place] = place;
    }
    for (size_t key = keyCount; isGood && key-- > 0;) {
        isGood = Encode(&sort, &keys[key]);
        for (unsigned shift = 0; isGood && shift < 64 + DIGIT_BITS; shift += DIGIT_BITS) {
            isGood = SortByDigit(&sort, shift);
        }
    }
    if (isGood) {
        for (size_t i = 0; i < sort.count; i++) {
            sort.spare[i] = rows->items[sort.order[i]];
        }
        memcpy(rows->items, sort.spare, sort.count * sizeof *rows->items);
    }
    EbFree(engine, sort.order);
    EbFree(engine, sort.spare);
    EbFree(engine, sort.codes);
    EbFree(engine, sort.tiers);
    return isGood;
}

bool
EbSortEvents(EbFilter *filter, const EbSortKey *keys, size_t keyCount, EbSortedRows *rows)
{
    EbEngine *engine = filter->base->engine;
    EbScan scan = {0};
    bool isGood = EbScanBegin(&scan, filter);
    while (isGood && EbScanMore(&scan)) {
        isGood = EB_RESERVE(engine, rows, scan.count);
        for (size_t i = 0; isGood && i < scan.count; i++) {
            rows->items[rows->count++] = scan.rows[i];
        }
    }
    return EbScanEnd(&scan) && isGood &&
           (rows->count == 0 || SortRows(engine, keys, keyCount, rows));
}

#include "query/statistics.h"

#include <math.h>

#include "query/scan.h"
#include "util/pairids.h"

/* Types may give one name to different kinds of number. Only a real can stand for them all. */
static bool
ChooseKind(EbStatistics *statistics, const EbFilter *filter, const EbField *field)
{
    const unsigned kinds = EbFieldKinds(field, filter->types);
    if (kinds && !(kinds & EB_NUMBER_KINDS)) {
        return EB_FAIL(filter->base->engine, EB_ERROR_VALUE, "field", NULL,
                       "the field is not a number: statistics need one, but -by takes any field");
    }
    bool hasWideUnsigned = false;
    statistics->isFloat = kinds == EB_KIND(REAL);
    for (size_t i = 0; field->parameters && i < filter->base->types.count; i++) {
        if (filter->types[i]) {
            const EbEncoding encoding =
                filter->base->types.items[i]->parameters[field->parameters[i]].encoding;
            hasWideUnsigned |= encoding.kind == EB_VALUE_UNSIGNED && encoding.size == 8;
            statistics->isFloat &= encoding.size == sizeof(float);
        }
    }
    const bool hasSigned = kinds & EB_KIND(SIGNED);
    statistics->kind = kinds & EB_KIND(REAL) || (hasSigned && hasWideUnsigned) ? EB_VALUE_REAL
                       : hasSigned                                             ? EB_VALUE_SIGNED
                       : (kinds & EB_KIND(TIME))                               ? EB_VALUE_TIME
                                                                               : EB_VALUE_UNSIGNED;
    return true;
}

/* The types of a log that the filter leaves out must not have a say in the kind. */
static bool
ForgetOtherParts(EbFilter *filter)
{
    for (uint32_t i = 0; i < filter->base->parts.count; i++) {
        if (!EbPassesPart(filter, i) && !EbFilterOutPart(filter, i)) {
            return false;
        }
    }
    return true;
}

/* False for what is no number. */
static inline bool
KeyOf(const EbValue *value, EbValueKind kind, uint64_t *key)
{
    if (kind == EB_VALUE_SIGNED) {
        *key = EbSignedKey(value->integer);
    } else if (kind != EB_VALUE_REAL) {
        *key = value->natural;
    } else if (value->kind == EB_VALUE_REAL) {
        *key = EbRealKey(value->real);
        return !isnan(value->real);
    } else {
        *key = EbRealKey(value->kind == EB_VALUE_SIGNED ? (double)value->integer
                                                        : (double)value->natural);
    }
    return 1U << value->kind & EB_NUMBER_KINDS;
}

static bool
AddRows(EbStatistics *statistics, const EbScan *scan, const EbField *field, const EbField *by)
{
    EbEngine *engine = field->base->engine;
    EbValue values[EB_BLOCK_ROWS];
    EbValue groupKeys[EB_BLOCK_ROWS];
    uint64_t times[EB_BLOCK_ROWS];
    EbFieldGather(field, scan->rows, scan->count, values);
    EbScanColumn(scan, EB_COLUMN_TIME, times);
    if (by) {
        EbFieldGather(by, scan->rows, scan->count, groupKeys);
    }
    EbGroupSamples *group = statistics->groups.items;
    for (size_t i = 0; i < scan->count; i++) {
        uint64_t key;
        if (!KeyOf(&values[i], statistics->kind, &key)) {
            continue;
        }
        if (by) {
            const uint32_t number =
                EbNumberKey(engine, &statistics->numbers, EbValueKey(&groupKeys[i]));
            group =
                EB_ITEM(engine, &statistics->groups, number, (EbGroupSamples){.key = groupKeys[i]});
        }
        if (!group || !EbSamplesAdd(engine, &group->samples, key, (EbTime)times[i])) {
            return false;
        }
    }
    return true;
}

bool
EbGatherStatistics(EbStatistics *statistics, EbFilter *filter, const EbField *field,
                   const EbField *by)
{
    EbEngine *engine = filter->base->engine;
    if (!EbCheckSingleValued(field) || (by && !EbCheckSingleValued(by)) ||
        !EbFilterHaving(filter, field) || !ForgetOtherParts(filter) ||
        !ChooseKind(statistics, filter, field) ||
        (!by && !EB_PUSH(engine, &statistics->groups, (EbGroupSamples){0}))) {
        return false;
    }
    EbScan scan;
    bool isGood =
        EbScanBegin(&scan, filter) &&
        (by || EB_RESERVE(engine, &statistics->groups.items->samples.keys, scan.end - scan.next));
    while (isGood && EbScanMore(&scan)) {
        isGood = AddRows(statistics, &scan, field, by);
    }
    return EbScanEnd(&scan) && isGood;
}

void
EbStatisticsFree(EbEngine *engine, EbStatistics *statistics)
{
    for (size_t i = 0; i < statistics->groups.count; i++) {
        EbSamplesFree(engine, &statistics->groups.items[i].samples);
    }
    EbFree(engine, statistics->groups.items);
    EbMapFree(engine, &statistics->numbers);
}

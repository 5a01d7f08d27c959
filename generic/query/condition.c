#include "query/condition.h"

#include <math.h>
#include <stdlib.h>

#include "index/objects.h"
#include "util/text.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

static bool
ReadComparison(EbCondition *condition, const char *word)
{
    static const struct {
        const char *word;
        unsigned orders;
    } comparisons[] = {{"==", EQUAL},  {"!=", LESS | GREATER | UNORDERED},
                       {"<", LESS},    {"<=", LESS | EQUAL},
                       {">", GREATER}, {">=", GREATER | EQUAL},
                       {"&", 0},       {"glob", 0}};
    for (size_t i = 0; i < EB_COUNT_OF(comparisons); i++) {
        if (strcmp(word, comparisons[i].word) == 0) {
            condition->passingOrders = comparisons[i].orders;
            condition->isGlob = *word == 'g';
            return true;
        }
    }
    return EB_FAIL(condition->shown.engine, EB_ERROR_VALUE, "operator", NULL,
                   "bad operator \"%.200s\": must be ==, !=, <, <=, >, >=, & or glob", word);
}

static bool
ReadObject(EbCondition *condition, const char *text, uint64_t *id)
{
    EbObjectKey key;
    if (!EbParseObject(condition->field.base, text, &key)) {
        return false;
    }
    condition->part = EbIsMerged(condition->field.base) ? key.part : EB_NONE;
    *id = key.id;
    return true;
}

static EbValue
ReadNumber(EbCondition *condition, const char *text)
{
    const EbField *field = &condition->field;
    EbValue value = {.kind = EB_VALUE_EMPTY};
    const size_t length = strlen(text);
    char *end;
    if (field->kind == EB_FIELD_TIME) {
        value.kind = EbParseTime(text, &value.integer) ? EB_VALUE_TIME : EB_VALUE_EMPTY;
    } else if (*text == '-' && EbParseUnsigned(text + 1, length - 1, &value.natural) &&
               value.natural <= (uint64_t)INT64_MAX + 1) {
        value = EbSignedValue((int64_t)(0 - value.natural));
    } else if (*text != '-' &&
               (field->parameters ? ReadObject(condition, text, &value.natural)
                                  : EbParseUnsigned(text, length, &value.natural))) {
        value.kind = EB_VALUE_UNSIGNED;
    } else {
        value.real = strtod(text, &end);
        value.kind = length > 0 && !*end && !isnan(value.real) ? EB_VALUE_REAL : EB_VALUE_EMPTY;
    }
    return value;
}

/* Whether the operand is a valid pattern for -type or -class, but equals no type's field. */
static bool
IsOnlyPattern(const EbCondition *condition, EbVocabulary vocabulary)
{
    const EbBase *base = condition->field.base;
    bool matches = false;
    for (size_t i = 0; i < base->types.count; i++) {
        const EbValue value = EbFieldOfType(&condition->field, base->types.items[i]);
        if (strcmp((const char *)value.bytes, condition->text) == 0) {
            return false;
        }
        matches |= EbTypeHas(base->types.items[i], vocabulary, condition->text);
    }
    return matches;
}

static bool
CheckName(const EbCondition *condition, const char *field)
{
    const EbBase *base = condition->field.base;
    const EbFieldKind kind = condition->field.kind;
    if (kind == EB_FIELD_CONTEXT) {
        return EbContextsFind(&base->contexts, condition->text) != EB_NONE;
    }
    const EbVocabulary vocabulary = kind == EB_FIELD_CLASS ? EB_CLASS_NAMES : EB_TYPE_NAMES;
    return EbBaseKnows(base, vocabulary, condition->text) &&
           (!IsOnlyPattern(condition, vocabulary) ||
            EB_FAIL(base->engine, EB_ERROR_VALUE, "operand", NULL,
                    "no event's %s is exactly \"%.200s\": give it to %s instead", field,
                    condition->text, kind == EB_FIELD_CLASS ? "-class" : "-type"));
}

/* Rejects an operand that can never match, so that a typo does not pass for an empty result. */
static bool
CheckOperand(const EbCondition *condition, const char *field)
{
    const unsigned kinds = EbFieldKinds(&condition->field, NULL);
    const unsigned orders = condition->passingOrders;
    const bool isEquality = orders == EQUAL || orders & UNORDERED;
    if (condition->isGlob || (isEquality && !*condition->text)) {
        return true;
    }
    if (isEquality && !condition->field.parameters && kinds == EB_KIND(TEXT)) {
        return CheckName(condition, field);
    }
    const bool isGood = orders == 0 ? EbIsInteger(&condition->number) && kinds != EB_KIND(TEXT)
                                    : condition->number.kind != EB_VALUE_EMPTY || kinds == 0 ||
                                          kinds & ~EB_NUMBER_KINDS;
    const char *wanted = condition->field.kind == EB_FIELD_TIME ? "a time" : "a number";
    return isGood ||
           EB_FAIL(condition->shown.engine, EB_ERROR_VALUE, "operand", NULL,
                   "cannot test %.200s against \"%.200s\": %s%s", field, condition->text,
                   orders == 0 ? "& takes integers" : "expected ", orders == 0 ? "" : wanted);
}

bool
EbConditionInit(EbCondition *condition, const EbBase *base, const char *field,
                const char *comparison, const char *operand)
{
    *condition = (EbCondition){.part = EB_NONE, .shown.engine = base->engine};
    if (EbFieldInit(&condition->field, base, field) && EbCheckSingleValued(&condition->field) &&
        ReadComparison(condition, comparison)) {
        condition->number = ReadNumber(condition, operand);
        condition->text = EbDuplicate(base->engine, operand);
        if (condition->text && CheckOperand(condition, field)) {
            return true;
        }
    }
    EbConditionFree(condition);
    return false;
}

void
EbConditionFree(EbCondition *condition)
{
    EbFieldFree(&condition->field);
    EbFree(condition->shown.engine, condition->text);
    EbBufferFree(&condition->shown);
}

static inline bool
IsNegative(const EbValue *value)
{
    return (value->kind == EB_VALUE_SIGNED || value->kind == EB_VALUE_TIME) && value->integer < 0;
}

static double
AsReal(const EbValue *value)
{
    return value->kind == EB_VALUE_REAL ? value->real
           : IsNegative(value)          ? (double)value->integer
                                        : (double)value->natural;
}

static inline unsigned
OrderOfNaturals(uint64_t a, uint64_t b)
{
    return 1U << ((a >= b) + (a > b));
}

static unsigned
OrderOfNumbers(const EbValue *value, const EbValue *operand)
{
    if (value->kind == EB_VALUE_REAL || operand->kind == EB_VALUE_REAL) {
        /* A FLOAT that is shown as 0.1 should equal 0.1. */
        const bool isFloat = value->kind == EB_VALUE_REAL && value->encoding.size == sizeof(float);
        const double a = AsReal(value);
        const double b = isFloat ? (double)(float)AsReal(operand) : AsReal(operand);
        return a < b ? LESS : a > b ? GREATER : a == b ? EQUAL : UNORDERED;
    }
    if (IsNegative(value) != IsNegative(operand)) {
        return IsNegative(value) ? LESS : GREATER;
    }
    return OrderOfNaturals(value->natural, operand->natural);
}

bool
EbConditionHolds(EbCondition *condition, const EbValue *value)
{
    if (value->kind == EB_VALUE_EMPTY) {
        return condition->passingOrders == EQUAL && !*condition->text;
    }
    if (!condition->isGlob && condition->passingOrders == 0) {
        return EbIsInteger(value) && value->natural & condition->number.natural;
    }
    if (!condition->isGlob && 1U << value->kind & EB_NUMBER_KINDS) {
        return condition->passingOrders & (condition->number.kind == EB_VALUE_EMPTY
                                               ? UNORDERED
                                               : OrderOfNumbers(value, &condition->number));
    }
    condition->shown.length = 0;
    EbAppendValue(&condition->shown, value);
    const char *text = EbBufferText(&condition->shown);
    if (!text || condition->isGlob) {
        return text && EbGlobMatches(condition->text, text);
    }
    const int order = strcmp(text, condition->text);
    return condition->passingOrders & (order < 0 ? LESS : order > 0 ? GREATER : EQUAL);
}

/* The common case, an unsigned comparison: inline, and with no branch on the data. */
static inline bool
NaturalPasses(uint64_t number, unsigned orders, uint64_t operand)
{
    return orders ? orders & OrderOfNaturals(number, operand) : number & operand;
}

/* The operand is an object of one log in a merge. The same id in another log is not equal to it. */
static size_t
SiftByObject(EbCondition *condition, EbRow *rows, size_t count, const EbValue *values)
{
    const EbBase *base = condition->field.base;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const bool isForeign = EbIsInteger(&values[i]) &&
                               EbPartOfContext(base, EbContextAt(base, rows[i])) != condition->part;
        rows[kept] = rows[i];
        kept += isForeign ? (condition->passingOrders & UNORDERED) != 0
                          : EbConditionHolds(condition, &values[i]);
    }
    return kept;
}

size_t
EbConditionSift(EbCondition *condition, EbRow *rows, size_t count)
{
    const EbValue *number = &condition->number;
    const bool isPlain = !condition->isGlob && !IsNegative(number) &&
                         (number->kind == EB_VALUE_UNSIGNED || number->kind == EB_VALUE_TIME);
    const unsigned orders = condition->passingOrders;
    const uint64_t operand = number->natural;
    size_t kept = 0;
    EbColumn column;
    if (isPlain && EbFieldIsColumn(&condition->field, &column)) {
        uint64_t cells[EB_BLOCK_ROWS];
        EbColumnsGather(&condition->field.base->columns, column, rows, count, cells);
        for (size_t i = 0; i < count; i++) {
            rows[kept] = rows[i];
            kept += NaturalPasses(cells[i], orders, operand);
        }
        return kept;
    }
    EbValue values[EB_BLOCK_ROWS];
    EbFieldGather(&condition->field, rows, count, values);
    if (condition->part != EB_NONE && !condition->isGlob) {
        return SiftByObject(condition, rows, count, values);
    }
    for (size_t i = 0; i < count; i++) {
        rows[kept] = rows[i];
        kept += isPlain && values[i].kind == EB_VALUE_UNSIGNED
                    ? NaturalPasses(values[i].natural, orders, operand)
                    : EbConditionHolds(condition, &values[i]);
    }
    return kept;
}

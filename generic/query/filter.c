#include "query/filter.h"

#include "util/text.h"

EbFilter
EbFilterOf(EbBase *base)
{
    return (EbFilter){.base = base, .from = INT64_MIN, .to = INT64_MAX};
}

void
EbFilterFree(EbFilter *filter)
{
    if (!filter->base) {
        return;
    }
    EbEngine *engine = filter->base->engine;
    for (size_t i = 0; i < filter->conditions.count; i++) {
        EbConditionFree(&filter->conditions.items[i]);
    }
    EbFree(engine, filter->conditions.items);
    EbFree(engine, filter->contexts);
    EbFree(engine, filter->types);
    EbFree(engine, filter->typePattern);
    *filter = (EbFilter){0};
}

static bool *
Mask(EbEngine *engine, bool **mask, size_t count)
{
    if (!*mask) {
        *mask = EbAllocate(engine, count, sizeof **mask);
        for (size_t i = 0; *mask && i < count; i++) {
            (*mask)[i] = true;
        }
    }
    return *mask;
}

static bool *
ContextMask(EbFilter *filter)
{
    return Mask(filter->base->engine, &filter->contexts, filter->base->contexts.all.count);
}

static bool *
TypeMask(EbFilter *filter)
{
    return Mask(filter->base->engine, &filter->types, filter->base->types.count);
}

bool
EbFilterContext(EbFilter *filter, uint32_t context)
{
    bool *mask = ContextMask(filter);
    for (size_t i = 0; mask && i < filter->base->contexts.all.count; i++) {
        mask[i] &= i == context;
    }
    return mask != NULL;
}

bool
EbFilterContextSet(EbFilter *filter, const bool *contexts)
{
    bool *mask = contexts ? ContextMask(filter) : NULL;
    for (size_t i = 0; mask && i < filter->base->contexts.all.count; i++) {
        mask[i] &= contexts[i];
    }
    return mask || !contexts;
}

bool
EbFilterOutPart(EbFilter *filter, uint32_t part)
{
    if (!ContextMask(filter) || !TypeMask(filter)) {
        return false;
    }
    const EbPart unwanted = EbPartAt(filter->base, part);
    memset(filter->contexts + unwanted.contexts.first, false, unwanted.contexts.count);
    memset(filter->types + unwanted.types.first, false, unwanted.types.count);
    return true;
}

/* Keeps the contexts that the words stand for, or with `isKept` false the others. */
static bool
FilterByWords(EbFilter *filter, const char *const *words, size_t count, bool isKept)
{
    const EbBase *base = filter->base;
    EbChosen chosen = {EbAllocateZeroed(base->engine, base->contexts.all.count, sizeof(bool)),
                       filter->naming};
    bool *mask =
        chosen.marks && EbChooseContexts(base, words, count, &chosen) ? ContextMask(filter) : NULL;
    for (size_t i = 0; mask && i < base->contexts.all.count; i++) {
        mask[i] &= chosen.marks[i] == isKept;
    }
    filter->naming = chosen.naming;
    EbFree(base->engine, chosen.marks);
    return mask != NULL;
}

bool
EbFilterContexts(EbFilter *filter, const char *const *patterns, size_t count)
{
    return FilterByWords(filter, patterns, count, true);
}

bool
EbFilterTypes(EbFilter *filter, EbVocabulary vocabulary, const char *const *patterns, size_t count)
{
    const EbBase *base = filter->base;
    for (size_t i = 0; i < count; i++) {
        if (!EbBaseKnows(base, vocabulary, patterns[i])) {
            return false;
        }
    }
    bool *mask = TypeMask(filter);
    for (size_t i = 0; mask && i < base->types.count; i++) {
        const EbType *type = base->types.items[i];
        bool matches = false;
        for (size_t j = 0; j < count && !matches; j++) {
            matches = vocabulary == EB_TYPE_NAMES ? EbTypeMatches(type, patterns[j])
                                                  : EbGlobMatches(patterns[j], type->className);
        }
        mask[i] &= matches;
    }
    if (mask && vocabulary == EB_TYPE_NAMES && count == 1 && !filter->typePattern) {
        filter->typePattern = EbDuplicate(base->engine, patterns[0]);
        return filter->typePattern != NULL;
    }
    return mask != NULL;
}

bool
EbFilterOperations(EbFilter *filter, unsigned operations)
{
    bool *mask = TypeMask(filter);
    for (size_t i = 0; mask && i < filter->base->types.count; i++) {
        mask[i] &= operations >> filter->base->types.items[i]->role.operation & 1;
    }
    return mask != NULL;
}

bool
EbFilterHaving(EbFilter *filter, const EbField *field)
{
    bool *mask = field->parameters ? TypeMask(filter) : NULL;
    for (size_t i = 0; mask && i < filter->base->types.count; i++) {
        mask[i] &= field->parameters[i] != EB_NONE;
    }
    return mask || !field->parameters;
}

/* Folds a test of the type or context into a mask, so that it need not be run for each event. */
static bool
Fold(EbFilter *filter, EbCondition *condition)
{
    const EbBase *base = filter->base;
    const bool isOfType = EbIsTypeField(&condition->field);
    bool *mask = isOfType ? TypeMask(filter) : ContextMask(filter);
    for (uint32_t i = 0; mask && i < (isOfType ? base->types.count : base->contexts.all.count);
         i++) {
        const EbValue value = isOfType ? EbFieldOfType(&condition->field, base->types.items[i])
                                       : EbTextValue(EbContextOf(base, i)->name);
        mask[i] &= EbConditionHolds(condition, &value);
    }
    return mask && !condition->shown.failed;
}

bool
EbFilterWhere(EbFilter *filter, const char *field, const char *comparison, const char *operand)
{
    const bool isEqual = strcmp(comparison, "==") == 0;
    if (strcmp(field, "context") == 0 && (isEqual || strcmp(comparison, "!=") == 0) && *operand &&
        !strpbrk(operand, "*?[")) {
        return FilterByWords(filter, &operand, 1, isEqual);
    }
    EbCondition condition;
    if (!EbConditionInit(&condition, filter->base, field, comparison, operand)) {
        return false;
    }
    bool isFolded = false;
    if (condition.field.kind <= EB_FIELD_CONTEXT) {
        isFolded = Fold(filter, &condition);
    } else if ((EbConditionHolds(&condition, &(EbValue){.kind = EB_VALUE_EMPTY}) ||
                EbFilterHaving(filter, &condition.field)) &&
               EB_PUSH(filter->base->engine, &filter->conditions, condition)) {
        return true;
    }
    EbConditionFree(&condition);
    return isFolded;
}

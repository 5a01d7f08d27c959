/*
 * Which events a query is about. A filter starts by passing all, and each call narrows it.
 * It knows the contexts and types that the base had when it was made.
 */
#ifndef EB_FILTER_H
#define EB_FILTER_H

#include "index/objects.h"
#include "query/condition.h"

/* All zeros may be freed. */
typedef struct EbFilter {
    EbBase *base;
    EbTime from; /* both inclusive */
    EbTime to;
    bool *contexts; /* by number; NULL passes all */
    bool *types;
    char *typePattern; /* one that every passing type matches, for the index; or NULL */
    bool hasObject;
    EbObjectKey object; /* its part may be EB_NONE, for any */
    bool hasCpu;
    uint64_t cpu;
    EB_ARRAY(EbCondition) conditions;
} EbFilter;

EbFilter EbFilterOf(EbBase *base);
void EbFilterFree(EbFilter *filter);

/* A pattern that matches nothing known is an error. */
bool EbFilterContexts(EbFilter *filter, const char *const *patterns, size_t count);
bool EbFilterTypes(EbFilter *filter, EbVocabulary vocabulary, const char *const *patterns,
                   size_t count);

bool EbFilterContext(EbFilter *filter, uint32_t context);

/* Keeps the contexts that are true in the array, if there is one. */
bool EbFilterContextSet(EbFilter *filter, const bool *contexts);

/* Leaves out the contexts and the types of a part. */
bool EbFilterOutPart(EbFilter *filter, uint32_t part);

/* Keeps the types whose operation has its bit, 1 << operation, in the set. */
bool EbFilterOperations(EbFilter *filter, unsigned operations);

/* Keeps the types that have the field. */
bool EbFilterHaving(EbFilter *filter, const EbField *field);

bool EbFilterWhere(EbFilter *filter, const char *field, const char *comparison,
                   const char *operand);

static inline bool
EbPassesContext(const EbFilter *filter, uint32_t context)
{
    return !filter->contexts || filter->contexts[context];
}

static inline bool
EbPassesPart(const EbFilter *filter, uint32_t part)
{
    return EbIsPartAmong(filter->base, part, filter->contexts);
}

static inline bool
EbPassesTime(const EbFilter *filter, EbTime time)
{
    return time >= filter->from && time <= filter->to;
}

#endif

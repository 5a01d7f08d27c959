/*
 * Selects the events of a query. A new filter passes every event, and each call narrows it. A
 * filter covers only the contexts and types that the base had when the filter was made.
 */
#ifndef EB_FILTER_H
#define EB_FILTER_H

#include "index/objects.h"
#include "query/condition.h"
#include "store/lookup.h"

/* A zeroed filter is safe to free. */
typedef struct EbFilter {
    EbBase *base;
    EbTime from; /* both inclusive */
    EbTime to;
    bool *contexts; /* by number; NULL passes all */
    EbNaming naming;
    bool *types;
    char *typePattern; /* matches every passing type, so a scan can use its index; or NULL */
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

/* Keeps the contexts that are flagged in the array. NULL keeps all. */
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

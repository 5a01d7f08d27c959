/*
 * Puts several bases on one time line. A merge shares its inputs' sources and copies all else, so
 * it outlives the inputs, and does not grow with them. Merging merges gives one part for each log.
 */
#ifndef EB_MERGE_H
#define EB_MERGE_H

#include "store/parts.h"

typedef struct EbMergeInput {
    const EbBase *base;
    EbTime offset; /* if any is negative, all are raised until the least is 0 */
    const char *prefix;
    bool mayAlterPrefix; /* the prefix may be altered to make it safe and unique */
} EbMergeInput;

/* There is at least one input. */
EbBase *EbMerge(EbEngine *engine, const EbMergeInput *inputs, size_t count);

#endif

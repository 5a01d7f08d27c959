/*
 * Puts several bases on one time line. The merge shares their sources and copies all else, so it
 * outlives them, and does not grow when they do. A merge of merges has all their logs as its parts.
 */
#ifndef EB_MERGE_H
#define EB_MERGE_H

#include "store/parts.h"

typedef struct EbMergeInput {
    const EbBase *base;
    EbTime offset; /* if any is negative, all are raised until the least is 0 */
    const char *prefix;
    bool isPrefixFree; /* it may be changed, to make it safe and unique */
} EbMergeInput;

/* There is at least one input. */
EbBase *EbMerge(EbEngine *engine, const EbMergeInput *inputs, size_t count);

#endif

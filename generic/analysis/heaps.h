/*
 * The steps by which the analysis `memory` arrives at each partition's bytes in use.
 */
#ifndef EB_HEAPS_H
#define EB_HEAPS_H

#include "analysis/analysis.h"

typedef struct EbHeapChange {
    EbObjectKey partition;
    EbRow row;
    EbRow allocationRow; /* of the block */
    uint64_t size;
    bool isFreed; /* a resize frees one block and adds another, in the same row */
} EbHeapChange;

typedef bool EbVisitHeapChange(void *clientData, const EbHeapChange *change);

/* Visits the changes in the order of the log. A block whose allocation was not seen has none. */
bool EbTraceHeaps(const EbRequest *request, EbVisitHeapChange *visit, void *clientData);

#endif

/*
 * Turns the steps of deliveries.h into the changes of each queue's depth, in the order of time. As
 * in the analysis `queues`, a message counts until its receiver runs with it.
 */
#ifndef EB_DEPTHS_H
#define EB_DEPTHS_H

#include "analysis/deliveries.h"

typedef struct EbQueueDepth {
    EbObjectKey object;
    int64_t depth;
    int64_t left;            /* messages at the end of the log, or at a gap if more steps come */
    EbRow row;               /* of the latest change */
    EB_ARRAY(EbRow) returns; /* of the receivers that have yet to run, in descending order */
} EbQueueDepth;

/* The caller sets the first three members, and zeroes the rest. */
typedef struct EbDepths {
    const EbBase *base;
    bool (*changed)(void *clientData, size_t number, const EbQueueDepth *queue);
    void *clientData;
    EB_ARRAY(EbQueueDepth) queues; /* by the number that deliveries give them */
} EbDepths;

bool EbFollowDepth(EbDepths *depths, const EbDelivery *delivery);

/* After the last step, makes a queue's remaining changes. */
bool EbEndDepth(EbDepths *depths, size_t number);

void EbDepthsFree(EbDepths *depths);

#endif

/*
 * Matches each receive or take with the send or give that it got: first in, first out, but for
 * urgent messages.
 *
 * A log shows calls and waits, and not what a queue held. So what was there before the log is
 * worked out from the receives that found something unsent, and whatever seems to be there when a
 * receiver blocks was in fact lost.
 *
 * A call that failed (EbHasCallFailed, in waits/waits.h) is visited as called, but enters or gets
 * nothing. So does a send that finds its queue full (capacity.h). A flush is a send that enters
 * once for each waiter, and is delivered to it.
 */
#ifndef EB_DELIVERIES_H
#define EB_DELIVERIES_H

#include "analysis/checkpoint.h"

typedef enum EbDeliveryStep {
    EB_SEND_CALLED,
    EB_RECEIVE_CALLED,
    EB_ENTERED, /* the message is now in the queue */
    EB_DELIVERED,
    EB_GAVE_UP,      /* a receiver's wait ended with nothing, as by a timeout */
    EB_TAKEN_UNSEEN, /* by a receive that the log lacks, of the context whose wait now shows that */
    EB_LOST,
    EB_LEFT, /* in the queue at the end of the log, or where a gap in the log begins */

    /* These two are about no object. */
    EB_RESUMING, /* the first step, if earlier steps are skipped: restore the visitor's state */
    EB_SAVING    /* the trace has reached the new checkpoint: save the visitor's state */
} EbDeliveryStep;

typedef struct EbDelivery {
    EbDeliveryStep step;
    uint32_t queue; /* the object's number, as objects first occur */
    EbObjectKey object;
    EbRow row;          /* of the step; for EB_ENTERED before the log, 0 */
    EbRow sendRow;      /* or EB_NONE, where that was not logged */
    uint32_t context;   /* that made the call, or got or missed the delivery */
    const EbWait *wait; /* the receiver's, or NULL if it did not block */
} EbDelivery;

typedef bool EbVisitDelivery(void *clientData, const EbDelivery *delivery);

/*
 * Visits every step in order: of some semaphores or queues, or with none given of all queues. The
 * objects must be the same as for the old checkpoint. The trace may drop that checkpoint, and may
 * move the new one to an earlier row.
 */
bool EbTraceDeliveries(EbBase *base, const EbObjectKey *objects, size_t count,
                       EbResumption *resumption, EbVisitDelivery *visit, void *clientData);

#endif

/*
 * Runs the model on a second thread. The reader's events are collected in a batch, with copies of
 * the slots that they need, and the thread applies one batch while the reader fills the next. If
 * the source can fill slots from a locator, the thread does that, as copying between cores is slow.
 *
 * Meanwhile the second thread owns the model and the base's contexts, types and rows. The reader
 * keeps the base's `info` and the source, and learns of a failure when it hands a batch over.
 */
#ifndef EB_RELAY_H
#define EB_RELAY_H

#include "import/maps/model.h"

typedef struct EbRelay EbRelay;

bool EbRelayEvent(EbRelay *relay, const EbMappedEvent *event, const EbSlot *slots);

/* Waits until the model has applied every event. */
bool EbFlushRelay(EbRelay *relay);

/* Ends the thread, and drops the events that are left. */
void EbCloseRelay(EbMapped *model);

#endif

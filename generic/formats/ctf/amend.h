/*
 * Some releases of Zephyr log a timeout with timer_status_sync_blocking, but do not declare that
 * field in their metadata. Such metadata gets a second, amended class for the event, with the
 * field. At the event's first occurrence, the events after it show which class is right.
 */
#ifndef EB_CTF_AMEND_H
#define EB_CTF_AMEND_H

#include "formats/ctf/streams.h"

/* Like EbCtfCompile, but adds the amended class if the metadata may need it. */
bool EbCtfCompileAmended(EbCtfTrace *trace);

/* Call this once the classes have types. Hides the event's id, so that a stream stops there. */
void EbCtfDeferAmendment(const EbCtfTrace *trace);

/* Chooses between the two classes for good. The stream's next event must have their id. */
void EbCtfSettleAmendment(const EbCtfStream *stream);

#endif

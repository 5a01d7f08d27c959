/*
 * Some releases of Zephyr log a timeout with timer_status_sync_blocking, and do not declare it in
 * their metadata. Such metadata gets a second, amended class for that event. Where the event first
 * occurs, the events that follow show which of the two classes the stream has.
 */
#ifndef EB_CTF_AMEND_H
#define EB_CTF_AMEND_H

#include "formats/ctf/streams.h"

/* Like EbCtfCompile, but adds the amended class if the metadata may need it. */
bool EbCtfCompileAmended(EbCtfTrace *trace);

/* Once the classes have types: makes the event's id unknown, so that a stream stops at it. */
void EbCtfDeferAmendment(const EbCtfTrace *trace);

/* Gives the id its type for good. The stream's next event has that id. */
void EbCtfSettleAmendment(const EbCtfStream *stream);

#endif

/*
 * Mends the times of events whose stamps step back or jump, as eventbase-ctf(n) describes. What
 * cannot be mended with certainty becomes a caveat.
 */
#ifndef EB_CTF_CLOCK_H
#define EB_CTF_CLOCK_H

#include "formats/ctf/ahead.h"

/* Before the first event. `*frequency` is the user's, or 0, and is cleared if there is no clock. */
bool EbCtfStartClocks(EbBase *base, const EbCtfSource *source, EbCtfStream *streams, size_t count,
                      uint64_t *frequency);

/*
 * For the event that has just been passed, from the bit `start`, if it is not within the plain
 * step of the one before. Returns a time that is not before that one's, or INT64_MAX for damage.
 */
EbTime EbCtfMendTime(EbCtfStream *stream, const EbCtfType *type, EbTime time, uint64_t start);

void EbCtfNoteStepBack(EbCtfStream *stream, EbTime from, EbTime to);

/* These two are for a base that has all its events. */
bool EbCtfReportClock(const EbCtfStream *stream);
EbTime EbCtfWithinLog(const EbBase *base, EbTime time);

#endif

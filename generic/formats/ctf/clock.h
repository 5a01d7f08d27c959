/*
 * Corrects the times of events whose stamps step back or jump, as eventbase-ctf(n) describes. What
 * cannot be corrected with certainty becomes a caveat.
 *
 * A step is the time from one event of a stream to the next. A jump is a step of unknown length,
 * where the stamps start again from 0. Zephyr's stamps come from a 32-bit cycle counter, converted
 * to 32 bits of nanoseconds, so the stamp and the counter wrap at different times.
 */
#ifndef EB_CTF_CLOCK_H
#define EB_CTF_CLOCK_H

#include "formats/ctf/ahead.h"

/* Call this before the first event. `*frequency` is the user's or 0; it is cleared if unused. */
bool EbCtfStartClocks(EbBase *base, const EbCtfSource *source, EbCtfStream *streams, size_t count,
                      uint64_t *frequency);

/*
 * For the event just read, which starts at bit `start`, if its step is negative or longer than
 * `uncheckedStep`. Returns a time no earlier than the previous event's, or INT64_MAX for damage.
 */
EbTime EbCtfCorrectTime(EbCtfStream *stream, const EbCtfType *type, EbTime time, uint64_t start);

void EbCtfNoteStepBack(EbCtfStream *stream, EbTime from, EbTime to);

/* These two need a base with all its events. The second clamps a trace's time to the log's. */
bool EbCtfReportClock(const EbCtfStream *stream);
EbTime EbCtfWithinLog(const EbBase *base, EbTime time);

#endif

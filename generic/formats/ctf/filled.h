/*
 * Detects a Zephyr event that was only partly written to its buffer. The buffer's unused bytes
 * (zeros or 0xff) fill in the rest, so the event still decodes.
 */
#ifndef EB_CTF_FILLED_H
#define EB_CTF_FILLED_H

#include "formats/ctf/streams.h"

/*
 * For the event that has just been read, if it reaches beyond the stream's `stop`. Complete events
 * often end in zeros too, so this is true only if an earlier event shows what is missing.
 */
bool EbCtfIsFilledIn(const EbCtfStream *stream, const EbCtfType *type);

#endif

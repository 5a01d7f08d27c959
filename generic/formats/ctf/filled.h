/*
 * Tells whether a buffer's unused end begins inside a Zephyr event, which then still decodes.
 */
#ifndef EB_CTF_FILLED_H
#define EB_CTF_FILLED_H

#include "formats/ctf/streams.h"

/*
 * For the event that has just been passed, if it reaches beyond the stream's stop. Whole events
 * often end in zeros, so this is true only where an earlier event shows what is missing.
 */
bool EbCtfIsFilledIn(const EbCtfStream *stream, const EbCtfType *type);

#endif

/*
 * For -recover: goes ahead in a stream that has no packets, such as a capture from a serial line,
 * and says which stretches can be trusted. Nothing marks where an event starts, so it goes by
 * whether the bytes decode, and by whether their stamps fit those around them.
 */
#ifndef EB_CTF_RECOVER_H
#define EB_CTF_RECOVER_H

#include "formats/ctf/streams.h"

/*
 * Both set the stream's `stop` to the end of the stretch that starts at its cursor. The scout is
 * then active if something is to be skipped there. The first is for the start of the file.
 */
void EbCtfStartScan(EbCtfStream *stream);
void EbCtfScanOn(EbCtfStream *stream);

#endif

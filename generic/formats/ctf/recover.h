/*
 * For -recover: scans ahead in a stream that has no packets, such as a capture from a serial line,
 * and finds the stretches that can be trusted. Nothing marks where an event starts, so the tests
 * are whether the bytes decode, and whether each stamp fits its neighbours. A step is the time from
 * one event to the next. It is ordinary if it is no longer than a limit learned from the stream.
 */
#ifndef EB_CTF_RECOVER_H
#define EB_CTF_RECOVER_H

#include "formats/ctf/streams.h"

/*
 * Both set the stream's `stop` to the end of the trusted stretch that starts at its cursor, and set
 * `scan.isActive` if bytes must be skipped there. EbCtfStartScan is for the start of the file.
 */
void EbCtfStartScan(EbCtfStream *stream);
void EbCtfScanOn(EbCtfStream *stream);

#endif

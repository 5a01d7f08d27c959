/*
 * Finds the streams and ends of streams that are missing, where the packets that are there do not
 * show it.
 */
#ifndef EB_CTF_EXTENT_H
#define EB_CTF_EXTENT_H

#include "formats/ctf/streams.h"

/* Notes damage if LTTng's index lists packets past the file's end. Other bytes are passed by. */
void EbCtfCheckIndex(const EbCtfFile *file, const uint8_t *index, size_t size, EbCtfLosses *losses);

/* For a base that has all its events: doubts the stretches that only some streams cover. */
bool EbCtfCheckExtents(EbBase *base, const EbCtfStream *streams, size_t count);

/* Doubts a kernel's trace from LTTng if tasks are put on a CPU that has no stream. */
bool EbCtfCheckCpus(EbBase *base, const EbCtfStream *streams, size_t count,
                    const bool isTarget[EB_MAX_CPUS]);

#endif

/*
 * Finds missing streams, and missing starts and ends of streams, which the remaining packets do not
 * reveal by themselves.
 */
#ifndef EB_CTF_EXTENT_H
#define EB_CTF_EXTENT_H

#include "formats/ctf/streams.h"

/* Notes damage if LTTng's index lists packets past the file's end. Ignores an invalid index. */
void EbCtfCheckIndex(const EbCtfFile *file, const uint8_t *index, size_t size, EbCtfLosses *losses);

/* For a base with all its events: adds caveats for the times that only some streams cover. */
bool EbCtfCheckExtents(EbBase *base, const EbCtfStream *streams, size_t count);

/* Adds a caveat to an LTTng kernel trace if tasks are sent to a CPU that has no stream. */
bool EbCtfCheckCpus(EbBase *base, const EbCtfStream *streams, size_t count,
                    const bool isTarget[EB_MAX_CPUS]);

#endif

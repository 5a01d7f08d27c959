/*
 * Turns the streams of a trace.dat file into records.
 */
#ifndef EB_TRACEDAT_STREAMS_H
#define EB_TRACEDAT_STREAMS_H

#include "formats/tracedat/file.h"

/* `frequency` is that of the stamps, or 0 if they are nanoseconds or the file converts them. */
bool EbDatReadStreams(EbDatFile *file, uint64_t frequency);

#endif

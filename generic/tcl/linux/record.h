/*
 * Runs a program under the recorder. unix/record.c supplies this on Linux. Text is in the system's
 * encoding, and what fails sets errno.
 */
#ifndef EB_RECORD_H
#define EB_RECORD_H

#include "formats/calls/format.h"
#include "util/engine.h"

/* Makes the file, from a header with only the user's choices in it. A ring of 0 bytes is none. */
bool EbCreateRecording(const char *path, EbCallsHeader *header, uint64_t ringBytes);

/* Passes on the signals that this process gets. The status is the shell's: 128 + a signal. */
bool EbRunProgram(char *const arguments[], int *status, int *fatalSignal);

/* Adds the readable names of C++ functions, if it can, and gives the header as it is by now. */
bool EbFinishRecording(const char *path, EbCallsHeader *header);

#endif

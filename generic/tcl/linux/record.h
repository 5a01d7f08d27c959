/*
 * Runs a program under the recorder. unix/record.c supplies this on Linux. Text is in the system's
 * encoding, and a function that fails sets errno.
 */
#ifndef EB_RECORD_H
#define EB_RECORD_H

#include "formats/calls/format.h"
#include "util/engine.h"

/* Creates the file. `header` comes with only the user's options set. 0 bytes means no ring. */
bool EbCreateRecording(const char *path, EbCallsHeader *header, uint64_t ringBytes);

/* Forwards signals to the program. As in a shell, a fatal signal gives the status 128 + signal. */
bool EbRunProgram(char *const arguments[], int *status, int *fatalSignal);

/* Adds demangled C++ function names, if possible, and reads back the file's current header. */
bool EbFinishRecording(const char *path, EbCallsHeader *header);

#endif

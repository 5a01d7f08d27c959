/* Writes a finished run's journal as a trace of another kernel, in the Common Trace Format. */

#ifndef WVRSIM_TRACE_H
#define WVRSIM_TRACE_H

#include "kernel.h"

void zephyrWrite(Kernel *kernel);
void linuxWrite(Kernel *kernel);

/* trace.c: what the two have in common */
typedef ARRAY(uint8_t) Bytes;

typedef struct {
    const char *name;
    const char *fields; /* in TSDL */
} EventType;

FILE *traceCreateFile(const Kernel *kernel, const char *name);
void traceDeclareEvents(FILE *metadata, const EventType *types, size_t count, size_t firstId);
void traceSave(const Kernel *kernel, const char *name, Bytes *bytes); /* frees the bytes */
void appendInteger(const Kernel *kernel, Bytes *bytes, uint64_t value, size_t size);
void appendText(Bytes *bytes, const char *text, size_t size); /* cut or padded, with a NUL */

/* Squeezes VxWorks's priorities into 0 to 92. Those below 10, and multiples of 10, stay apart. */
int32_t tracePriority(uint32_t priority);

#endif

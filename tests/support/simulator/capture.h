/* Which part of the run reaches the log: it may start late, and lose a stretch in its middle. */

#ifndef WVRSIM_CAPTURE_H
#define WVRSIM_CAPTURE_H

#include "clock.h"

/* What stands in a file for each byte of a lost stretch. No record starts so. */
enum { NOISE = 0x7b };

/* All in counts of the clock. */
typedef struct {
    uint64_t start;
    uint64_t end; /* NEVER if the number of records ends the run */
    uint64_t lossStart;
    uint64_t lossEnd;
    uint64_t firstEvent; /* these two are of the file that the facts are about */
    uint64_t lastEvent;
} Capture;

Capture captureCreate(const Options *options, const Clock *clock);
bool captureLoses(const Capture *capture, uint64_t count);
void captureNoteEvent(Capture *capture, uint64_t count);

#endif

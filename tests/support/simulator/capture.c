#include "capture.h"

Capture
captureCreate(const Options *options, const Clock *clock)
{
    const uint64_t start = clock->now + clockCounts(clock, 1000 * options->skip);
    const uint64_t length = clockCounts(clock, 1000 * options->duration);
    return (Capture){
        .start = start,
        .end = options->duration > 0 ? start + length : NEVER,
        .lossStart = start + length / 2,
        .lossEnd = start + length / 2 + clockCounts(clock, 1000 * options->loss),
        .firstEvent = NEVER,
    };
}

bool
captureLoses(const Capture *capture, uint64_t count)
{
    return count >= capture->lossStart && count < capture->lossEnd;
}

void
captureNoteEvent(Capture *capture, uint64_t count)
{
    if (capture->firstEvent == NEVER) {
        capture->firstEvent = count;
    }
    capture->lastEvent = count;
}

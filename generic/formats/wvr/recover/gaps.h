/*
 * For -recover: shows what the scan has skipped, as warnings, gaps and unknown states.
 */
#ifndef EB_WVR_GAPS_H
#define EB_WVR_GAPS_H

#include "formats/wvr/kernel.h"
#include "formats/wvr/recover/scan.h"

enum { WVR_CAUSE_SPACE = 512 };

typedef struct EbWvrGaps {
    uint64_t count;
    uint64_t bytes;
    size_t warningCount; /* of the base, after the latest warning of a skip */
    EbRow firstKnown;    /* only a context with a row from here on has a known state */

    bool isOpen; /* no record has come since the skip, whose gap is below */
    EbWvrRecord start;
    const char *cause;
    uint32_t cpu;
} EbWvrGaps;

/* `isLast` says that nothing could be read after the skip. */
void EbWvrDescribeSkip(const EbWvrSkip *skip, bool isLast, char text[WVR_CAUSE_SPACE]);

/* The skip starts at the first unread byte. `time` is that of the last record before it. */
bool EbWvrOpenGap(EbWvrGaps *gaps, EbWvrKernel *kernel, const EbWvrSkip *skip, EbTime time);

/* Call this before the next record is applied, with that record's time. */
bool EbWvrCloseGap(EbWvrGaps *gaps, EbWvrKernel *kernel, EbTime time);

/* Sums up at the end of the log. `isCutShort` says that more is missing there. */
bool EbWvrEndGaps(const EbWvrGaps *gaps, EbWvrKernel *kernel, bool isCutShort);

#endif

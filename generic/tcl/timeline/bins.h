/* A histogram as a Tcl value, in the form that library/viewer/histogram-layout.tcl describes. */
#ifndef EB_BINS_H
#define EB_BINS_H

#include "tcl/package.h"
#include "timeline/histogram.h"

/* A dict with at least: time value context length. NULL on failure. */
typedef Tcl_Obj *EbOccurrenceProc(const void *items, size_t index);

/* Reads two words: the steps, and how many occurrences to keep. Fails with the engine's error. */
bool EbGetBinning(EbPackage *package, Tcl_Obj *const words[], EbBinning *binning);

/* A dict of `count`, `isWhole` and `bins`; or NULL, with the engine's error. Polls. */
Tcl_Obj *EbNewHistogram(EbPackage *package, EbValueSource source, EbBinning binning,
                        EbOccurrenceProc *describe);

#endif

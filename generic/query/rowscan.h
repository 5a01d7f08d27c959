/*
 * Scans for callers that think in rows rather than in times, or that go backwards.
 */
#ifndef EB_ROWSCAN_H
#define EB_ROWSCAN_H

#include "query/scan.h"

/* EbScanBegin for the rows from `first` to before `end`, in place of the filter's times. */
bool EbScanBeginRows(EbScan *scan, EbFilter *filter, EbRow first, EbRow end);

/* In place of every EbScanMore: gives the last batch first. The rows of a batch still ascend. */
bool EbScanMoreBackwards(EbScan *scan);

#endif

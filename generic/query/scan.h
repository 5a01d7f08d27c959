/*
 * Iterates over the events that pass a filter, up to a block at a time. A scan reads the shortest
 * index that applies, and builds a missing index only if that costs about as much as the scan.
 */
#ifndef EB_SCAN_H
#define EB_SCAN_H

#include "index/selection.h"
#include "query/filter.h"

/* A zeroed scan is safe to pass to EbScanEnd. */
typedef struct EbScan {
    EbFilter *filter;
    EbSelection *index; /* NULL to go through every row */
    size_t first;       /* first, next and end are positions in the index, or else rows */
    size_t next;
    size_t end;
    bool testsContext;
    bool testsType;
    bool testsObject;
    bool hasFailed;
    size_t count;
    EbRow rows[EB_BLOCK_ROWS];
} EbScan;

/* The filter must outlast the scan. Events that the base gains later are left out. */
bool EbScanBegin(EbScan *scan, EbFilter *filter);

/* The same for the rows from `first` to before `end`, in place of the filter's times. */
bool EbScanBeginRows(EbScan *scan, EbFilter *filter, EbRow first, EbRow end);

/* Finds one or more rows, or returns false: at the end, or with `hasFailed` set. */
bool EbScanMore(EbScan *scan);

/* In place of every EbScanMore: gives the last batch first. The rows of a batch still ascend. */
bool EbScanMoreBackwards(EbScan *scan);

/* Returns false if the scan has failed. */
bool EbScanEnd(EbScan *scan);

static inline void
EbScanColumn(const EbScan *scan, EbColumn column, uint64_t *values)
{
    EbColumnsGather(&scan->filter->base->columns, column, scan->rows, scan->count, values);
}

bool EbCountEvents(EbFilter *filter, uint64_t *count);

/* A scan that gives one row at a time. */
typedef struct EbWalk {
    EbScan scan;
    size_t place;
} EbWalk;

static inline bool
EbWalkBegin(EbWalk *walk, EbFilter *filter)
{
    walk->place = 0;
    return EbScanBegin(&walk->scan, filter);
}

/* EB_NONE at the end. */
static inline EbRow
EbWalkNext(EbWalk *walk)
{
    if (walk->place >= walk->scan.count) {
        walk->place = 0;
        if (!EbScanMore(&walk->scan)) {
            return EB_NONE;
        }
    }
    return walk->scan.rows[walk->place++];
}

#endif

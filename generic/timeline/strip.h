/*
 * A range of time divided into pixels, with a cell for what one track (see pyramid.h) did in each.
 * Single events are read only where fewer than eight share a pixel. Elsewhere a summary is spread
 * over the pixels that it touches. Only summaries up to one pixel long are used, or leaves up to
 * two, so no activity is lost, or drawn further than that from its true time.
 */
#ifndef EB_STRIP_H
#define EB_STRIP_H

#include "timeline/pyramid.h"

typedef struct EbCell {
    float busy; /* nanoseconds */
    float ready;
    uint32_t shownSet;
    EbMajority vote;
} EbCell;

/* A zeroed strip is valid and empty. */
typedef struct EbStrip {
    int width;
    EbTime from;
    EbTime to;
    EB_ARRAY(EbTime) edges; /* the first nanosecond of each pixel, and `to` */
    EB_ARRAY(EbCell) cells;
} EbStrip;

/* The width is positive, and 0 <= from < to. */
bool EbStripLayOut(EbStrip *strip, EbEngine *engine, int width, EbTime from, EbTime to);
void EbStripFree(const EbStrip *strip, EbEngine *engine);

/* The first pixel that shows a time, or the nearest to it. */
int EbPixelOf(const EbStrip *strip, EbTime time);

/* Several pixels may show the same nanosecond. */
static inline EbTime
EbPixelLength(const EbStrip *strip, int x)
{
    const EbTime length = strip->edges.items[x + 1] - strip->edges.items[x];
    return length > 0 ? length : 1;
}

void EbStripClear(const EbStrip *strip);

/* These add to the cells. The track must be up to date. */
void EbStripAddContext(const EbStrip *strip, const EbPyramid *pyramid, uint32_t context);
void EbStripAddCpu(const EbStrip *strip, const EbPyramid *pyramid, uint32_t cpu);

/* Adds a track like a CPU's, in which each of the rows starts or ends a run of any context. */
void EbStripAddSwitches(const EbStrip *strip, const EbPyramid *pyramid, const EbTrack *track,
                        const EbRowList *rows, uint32_t part);

#endif

/*
 * How states and events are drawn. A shown state reduces a context's kind and state bits to one of
 * a few patterns; library/viewer calls it a "look". Each has its own pattern as well as a colour,
 * so that a picture can be read in grey. The caller supplies the colours.
 */
#ifndef EB_STYLE_H
#define EB_STYLE_H

#include "store/context.h"
#include "timeline/raster.h"

/* In order of precedence, for states that share a pixel. Those before READY count as busy. */
typedef enum EbShownState {
    EB_SHOWN_INHERITED,
    EB_SHOWN_RUNNING,
    EB_SHOWN_LOCKED,
    EB_SHOWN_INTERRUPT,
    EB_SHOWN_IDLE,
    EB_SHOWN_READY,
    EB_SHOWN_PENDED,
    EB_SHOWN_DELAYED,
    EB_SHOWN_SUSPENDED,
    EB_SHOWN_UNKNOWN,
    EB_SHOWN_NOTHING
} EbShownState;

/* A `shownSet` has the bit 1 << shown for each of its states. */
enum { EB_BUSY_STATES = (1 << EB_SHOWN_READY) - 1 };

typedef enum EbShape {
    EB_SHAPE_DOWN,
    EB_SHAPE_UP,
    EB_SHAPE_DIAMOND,
    EB_SHAPE_SQUARE,
    EB_SHAPE_DISC,
    EB_SHAPE_RING,
    EB_SHAPE_CROSS,
    EB_SHAPE_TICK,
    EB_SHAPE_COUNT
} EbShape;

enum { EB_HUE_COUNT = 8, EB_MAX_SCALE = 4 };

typedef struct EbStyle {
    double scale; /* 1 on a screen of 96 dots per inch */
    EbColor stateColors[EB_SHOWN_NOTHING];
    EbColor paper;
    EbColor link;
    EbColor arrow;
    EbColor path;
    EbColor markers[EB_SHAPE_COUNT];
    EbColor hues[EB_HUE_COUNT]; /* tell the contexts on a CPU apart */
    EbStamp stamps[EB_SHAPE_COUNT];
} EbStyle;

/* Makes the stamps too. The scale is from 1 to EB_MAX_SCALE. */
void EbSetScale(EbStyle *style, double scale);

static inline int
EbScaled(const EbStyle *style, double length)
{
    return (int)(length * style->scale + 0.5);
}

EbShownState EbShownStateOf(EbContextKind kind, uint32_t state);
const char *EbShownStateName(EbShownState shown);

/* `box` is the full bar. The states that are not busy mostly use only its middle. */
void EbDrawState(const EbRaster *raster, const EbStyle *style, EbShownState shown, EbBox box);

void EbDrawShape(const EbRaster *raster, const EbStyle *style, EbShape shape, int x, int y,
                 EbColor color);

#endif

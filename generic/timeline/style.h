/*
 * How a context looks in a state. Each look has a shape of its own as well as a colour, so that a
 * picture can be read in grey. The colours are the caller's.
 */
#ifndef EB_STYLE_H
#define EB_STYLE_H

#include "store/context.h"
#include "timeline/raster.h"

/* Where several share a pixel, the first of the busy ones and the first of the others are shown. */
typedef enum EbLook {
    EB_LOOK_INHERITED,
    EB_LOOK_RUNNING,
    EB_LOOK_LOCKED,
    EB_LOOK_INTERRUPT,
    EB_LOOK_IDLE,
    EB_LOOK_READY,
    EB_LOOK_PENDED,
    EB_LOOK_DELAYED,
    EB_LOOK_SUSPENDED,
    EB_LOOK_UNKNOWN,
    EB_LOOK_NOTHING
} EbLook;

/* Sets of looks have the bit 1 << look for each. */
enum { EB_BUSY_LOOKS = (1 << EB_LOOK_READY) - 1 };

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
    double scale; /* pixels for each one of a screen of 96 dots an inch */
    EbColor looks[EB_LOOK_NOTHING];
    EbColor paper;
    EbColor link;
    EbColor arrow;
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

EbLook EbLookOf(EbContextKind kind, uint32_t state);
const char *EbLookName(EbLook look);

/* The box is that of a full bar, of which most looks take only the middle. */
void EbDrawLook(const EbRaster *raster, const EbStyle *style, EbLook look, EbBox box);

/* Draws a shape about its center. */
void EbDrawShape(const EbRaster *raster, const EbStyle *style, EbShape shape, int x, int y,
                 EbColor color);

#endif

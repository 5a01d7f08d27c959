/*
 * A picture in memory, and the drawing primitives. Everything is clipped, so a caller may draw
 * shapes that are only partly visible. The raster does not own its pixels.
 */
#ifndef EB_RASTER_H
#define EB_RASTER_H

#include "util/engine.h"

/* 0xRRGGBB. */
typedef uint32_t EbColor;

enum { EB_OPAQUE = 255, EB_PIXEL_SIZE = 3, EB_STAMP_LIMIT = 64 };

/* `right` and `bottom` are exclusive. */
typedef struct EbBox {
    int left;
    int top;
    int right;
    int bottom;
} EbBox;

typedef struct EbPoint {
    double x;
    double y;
} EbPoint;

typedef struct EbRaster {
    uint8_t *pixels; /* red, green and blue, line by line */
    int width;
    int height;
    EbBox clip;
} EbRaster;

/* A small square shape with smooth edges, as the opacity of each pixel. */
typedef struct EbStamp {
    int size;
    uint8_t opacity[EB_STAMP_LIMIT][EB_STAMP_LIMIT];
} EbStamp;

static inline int
EbLesser(int a, int b)
{
    return a < b ? a : b;
}

static inline int
EbGreater(int a, int b)
{
    return a > b ? a : b;
}

static inline EbBox
EbOverlap(EbBox a, EbBox b)
{
    return (EbBox){EbGreater(a.left, b.left), EbGreater(a.top, b.top), EbLesser(a.right, b.right),
                   EbLesser(a.bottom, b.bottom)};
}

EbColor EbMix(EbColor under, EbColor over, int opacity);
void EbFill(const EbRaster *raster, EbBox box, EbColor color);
void EbTint(const EbRaster *raster, EbBox box, EbColor color, int opacity);
void EbPutStamp(const EbRaster *raster, const EbStamp *stamp, int left, int top, EbColor color);

/* How much of the pixel at x and y a line with round ends covers, from 0 to EB_OPAQUE. */
int EbLineCoverage(EbPoint from, EbPoint to, double width, int x, int y);

void EbDrawLine(const EbRaster *raster, EbPoint from, EbPoint to, double width, EbColor color);

#endif

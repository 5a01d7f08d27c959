/*
 * A font of pen strokes, for pictures that are made without a display and so without its fonts. It
 * has ASCII, the micro sign and the ellipsis; any other character is drawn as a box.
 */
#ifndef EB_FONT_H
#define EB_FONT_H

#include "timeline/raster.h"

/* The text is UTF-8. At a scale of 1 it is like a font of 12 pixels; the scale is at most 4. */
int EbTextWidth(const char *text, double scale);
void EbDrawText(const EbRaster *raster, const char *text, double scale, int left, int middle,
                EbColor color);

#endif

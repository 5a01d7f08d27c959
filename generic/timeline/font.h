/*
 * A stroke font, for pictures that are made without a display and so without system fonts. It
 * covers ASCII, the micro sign and the ellipsis; any other character is drawn as a box.
 */
#ifndef EB_FONT_H
#define EB_FONT_H

#include "timeline/raster.h"

/* The text is UTF-8. A scale of 1 resembles a 12-pixel font; the scale is at most 4. */
int EbTextWidth(const char *text, double scale);
void EbDrawText(const EbRaster *raster, const char *text, double scale, int left, int middle,
                EbColor color);

#endif

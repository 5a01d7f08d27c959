#include "timeline/raster.h"

#include <math.h>
#include <string.h>

/* Below this many pixels, writing a line costs less than calling memcpy. */
enum { NARROW = 8 };

static uint8_t *
PixelAt(const EbRaster *raster, int x, int y)
{
    return raster->pixels + ((size_t)y * (size_t)raster->width + (size_t)x) * EB_PIXEL_SIZE;
}

static inline void
Blend(uint8_t *pixel, EbColor color, int opacity)
{
    for (int i = 0; i < EB_PIXEL_SIZE; i++) {
        const int ink = (int)(color >> (16 - 8 * i) & 0xff);
        pixel[i] = (uint8_t)((unsigned)(ink * opacity + pixel[i] * (EB_OPAQUE - opacity)) / 255);
    }
}

EbColor
EbMix(EbColor under, EbColor over, int opacity)
{
    uint8_t pixel[] = {(uint8_t)(under >> 16), (uint8_t)(under >> 8), (uint8_t)under};
    Blend(pixel, over, opacity);
    return (EbColor)pixel[0] << 16 | (EbColor)pixel[1] << 8 | pixel[2];
}

void
EbFill(const EbRaster *raster, EbBox box, EbColor color)
{
    box = EbOverlap(box, raster->clip);
    const int width = box.right - box.left;
    for (int y = box.top; width > 0 && y < box.bottom; y++) {
        uint8_t *pixel = PixelAt(raster, box.left, y);
        if (y > box.top && width >= NARROW) {
            memcpy(pixel, PixelAt(raster, box.left, box.top), (size_t)width * EB_PIXEL_SIZE);
            continue;
        }
        for (int x = 0; x < width; x++) {
            *pixel++ = (uint8_t)(color >> 16);
            *pixel++ = (uint8_t)(color >> 8);
            *pixel++ = (uint8_t)color;
        }
    }
}

void
EbTint(const EbRaster *raster, EbBox box, EbColor color, int opacity)
{
    box = EbOverlap(box, raster->clip);
    for (int y = box.top; box.left < box.right && y < box.bottom; y++) {
        uint8_t *pixel = PixelAt(raster, box.left, y);
        for (int x = box.left; x < box.right; x++, pixel += EB_PIXEL_SIZE) {
            Blend(pixel, color, opacity);
        }
    }
}

void
EbPutStamp(const EbRaster *raster, const EbStamp *stamp, int left, int top, EbColor color)
{
    const EbBox whole = {left, top, left + stamp->size, top + stamp->size};
    const EbBox box = EbOverlap(whole, raster->clip);
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left; x < box.right; x++) {
            Blend(PixelAt(raster, x, y), color, stamp->opacity[y - top][x - left]);
        }
    }
}

static double
Clamp(double value, double least, double most)
{
    return value < least ? least : value > most ? most : value;
}

int
EbLineCoverage(EbPoint from, EbPoint to, double width, int x, int y)
{
    const EbPoint line = {to.x - from.x, to.y - from.y};
    const EbPoint pixel = {x + 0.5 - from.x, y + 0.5 - from.y};
    const double square = line.x * line.x + line.y * line.y;
    const double along =
        square > 0 ? Clamp((pixel.x * line.x + pixel.y * line.y) / square, 0, 1) : 0;
    const EbPoint away = {pixel.x - along * line.x, pixel.y - along * line.y};
    const double distance = sqrt(away.x * away.x + away.y * away.y);
    return (int)(EB_OPAQUE * Clamp(width / 2 + 0.5 - distance, 0, 1));
}

/* The line's x at the height y, or the x of its nearer end if it does not reach y. */
static double
XAtHeight(EbPoint from, EbPoint to, double y)
{
    if (from.y == to.y) {
        return y < from.y ? from.x : to.x;
    }
    return from.x + (to.x - from.x) * Clamp((y - from.y) / (to.y - from.y), 0, 1);
}

void
EbDrawLine(const EbRaster *raster, EbPoint from, EbPoint to, double width, EbColor color)
{
    const EbBox clip = raster->clip;
    const double reach = width / 2 + 0.5;
    const int top = (int)Clamp(fmin(from.y, to.y) - reach, clip.top, clip.bottom);
    const int bottom = (int)Clamp(fmax(from.y, to.y) + reach + 1, clip.top, clip.bottom);
    for (int y = top; y < bottom; y++) {
        const double above = XAtHeight(from, to, y - reach);
        const double below = XAtHeight(from, to, y + 1 + reach);
        const int left = (int)Clamp(fmin(above, below) - reach, clip.left, clip.right);
        const int right = (int)Clamp(fmax(above, below) + reach + 1, clip.left, clip.right);
        for (int x = left; x < right; x++) {
            Blend(PixelAt(raster, x, y), color, EbLineCoverage(from, to, width, x, y));
        }
    }
}

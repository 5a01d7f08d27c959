#include "timeline/style.h"

#include <math.h>
#include <stdlib.h>

enum { STAMP_SIZE = 7, SAMPLES = 4, PATTERN_OPACITY = 170, WASH_OPACITY = 90 };

/* The shapes fill the square from -1 to 1, in which y grows downwards. */
static bool
IsInside(EbShape shape, double x, double y)
{
    const double square = x * x + y * y;
    switch (shape) {
    case EB_SHAPE_DOWN:
        return fabs(x) <= (1 - y) / 2;
    case EB_SHAPE_UP:
        return fabs(x) <= (1 + y) / 2;
    case EB_SHAPE_DIAMOND:
        return fabs(x) + fabs(y) <= 1.1;
    case EB_SHAPE_SQUARE:
        return fmax(fabs(x), fabs(y)) <= 5.0 / STAMP_SIZE;
    case EB_SHAPE_DISC:
        return square <= 0.6;
    case EB_SHAPE_RING:
        return square <= 0.85 && square >= 0.3;
    case EB_SHAPE_CROSS:
        return fabs(fabs(x) - fabs(y)) <= 0.3 && square <= 1.4;
    default:
        return fabs(x) <= 1.0 / STAMP_SIZE && y >= -3.0 / STAMP_SIZE;
    }
}

static void
MakeStamp(EbStamp *stamp, EbShape shape, int size)
{
    const double step = 2.0 / (size * SAMPLES);
    *stamp = (EbStamp){.size = size};
    for (int y = 0; y < size * SAMPLES; y++) {
        for (int x = 0; x < size * SAMPLES; x++) {
            uint8_t *opacity = &stamp->opacity[y / SAMPLES][x / SAMPLES];
            if (IsInside(shape, (x + 0.5) * step - 1, (y + 0.5) * step - 1)) {
                *opacity = (uint8_t)EbLesser(*opacity + 256 / (SAMPLES * SAMPLES), EB_OPAQUE);
            }
        }
    }
}

void
EbSetScale(EbStyle *style, double scale)
{
    style->scale = scale;
    for (EbShape shape = 0; shape < EB_SHAPE_COUNT; shape++) {
        MakeStamp(&style->stamps[shape], shape, EbScaled(style, STAMP_SIZE) | 1);
    }
}

static EbShownState
RunningState(EbContextKind kind, uint32_t state)
{
    switch (kind) {
    case EB_INTERRUPT:
        return EB_SHOWN_INTERRUPT;
    case EB_IDLE:
        return EB_SHOWN_IDLE;
    case EB_UNKNOWN:
        return EB_SHOWN_UNKNOWN;
    default:
        return state & EB_INHERITED ? EB_SHOWN_INHERITED
               : state & EB_LOCKED  ? EB_SHOWN_LOCKED
                                    : EB_SHOWN_RUNNING;
    }
}

EbShownState
EbShownStateOf(EbContextKind kind, uint32_t state)
{
    if (state & EB_STATE_UNKNOWN) {
        return EB_SHOWN_UNKNOWN;
    }
    if (state & EB_RUNNING) {
        return RunningState(kind, state);
    }
    if (kind != EB_TASK || state & EB_DEAD) {
        return EB_SHOWN_NOTHING;
    }
    return (state & (EB_SUSPENDED | EB_STOPPED)) ? EB_SHOWN_SUSPENDED
           : state & EB_PENDED                   ? EB_SHOWN_PENDED
           : state & EB_DELAYED                  ? EB_SHOWN_DELAYED
                                                 : EB_SHOWN_READY;
}

const char *
EbShownStateName(EbShownState shown)
{
    static const char *const names[] = {"inherited", "running", "locked", "interrupt",
                                        "idle",      "ready",   "pended", "delayed",
                                        "suspended", "unknown", "nothing"};
    return names[shown];
}

static EbBox
Middle(EbBox box, int height)
{
    box.top = (box.top + box.bottom) / 2 - height / 2;
    box.bottom = box.top + height;
    return box;
}

/* Dashes are aligned to the picture, not the box, so that adjacent boxes join up. */
static void
DrawDashes(const EbRaster *raster, EbBox box, int length, int period, EbColor color)
{
    for (int x = box.left - box.left % period; x < box.right; x += period) {
        EbFill(raster, EbOverlap(box, (EbBox){x, box.top, x + length, box.bottom}), color);
    }
}

static void
DrawHatching(const EbRaster *raster, const EbStyle *style, EbBox box, EbColor color)
{
    const int period = EbScaled(style, 6);
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left - (box.left + y - box.top) % period; x < box.right; x += period) {
            const EbBox stroke = {x, y, x + EbScaled(style, 1.5), y + 1};
            EbTint(raster, EbOverlap(box, stroke), color, PATTERN_OPACITY);
        }
    }
}

static void
DrawZigzag(const EbRaster *raster, const EbStyle *style, EbBox box)
{
    const int rise = EbScaled(style, 4);
    const int thickness = EbScaled(style, 2);
    const int top = Middle(box, rise + thickness).top;
    for (int x = box.left; x < box.right; x++) {
        const int y = top + abs(x % (2 * rise) - rise);
        EbTint(raster, (EbBox){x, y, x + 1, y + thickness}, style->paper, PATTERN_OPACITY);
    }
}

static void
DrawHollow(const EbRaster *raster, EbBox box, int thickness, EbColor color)
{
    EbTint(raster, box, color, WASH_OPACITY);
    EbFill(raster, (EbBox){box.left, box.top, box.right, box.top + thickness}, color);
    EbFill(raster, (EbBox){box.left, box.bottom - thickness, box.right, box.bottom}, color);
}

void
EbDrawState(const EbRaster *raster, const EbStyle *style, EbShownState shown, EbBox box)
{
    if (shown == EB_SHOWN_NOTHING) {
        return;
    }
    const EbColor color = style->stateColors[shown];
    const int thin = EbScaled(style, 1);
    const int thick = EbScaled(style, 2);
    if (shown < EB_SHOWN_READY) {
        EbFill(raster, box, color);
    }
    switch (shown) {
    case EB_SHOWN_INHERITED:
        DrawZigzag(raster, style, box);
        break;
    case EB_SHOWN_LOCKED:
        DrawHatching(raster, style, Middle(box, box.bottom - box.top - 2 * thick), style->paper);
        break;
    case EB_SHOWN_READY:
        DrawHollow(raster, Middle(box, EbScaled(style, 6)), thin, color);
        break;
    case EB_SHOWN_PENDED:
        EbFill(raster, Middle(box, thick), color);
        break;
    case EB_SHOWN_DELAYED:
        DrawDashes(raster, Middle(box, thick), 3 * thick, 5 * thick, color);
        break;
    case EB_SHOWN_SUSPENDED:
        DrawDashes(raster, Middle(box, thick), thick, 3 * thick, color);
        break;
    case EB_SHOWN_UNKNOWN:
        DrawHatching(raster, style, box, color);
        break;
    default:
        break;
    }
}

void
EbDrawShape(const EbRaster *raster, const EbStyle *style, EbShape shape, int x, int y,
            EbColor color)
{
    const EbStamp *stamp = &style->stamps[shape];
    EbPutStamp(raster, stamp, x - stamp->size / 2, y - stamp->size / 2, color);
}

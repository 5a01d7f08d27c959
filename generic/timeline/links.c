/*
 * Links between rows: a thin line at each context switch, and an arrow from a waker to the task
 * that it wakes. Links are drawn behind the bars, so that they cannot hide a short run.
 */
#include <math.h>

#include "timeline/plot.h"
#include "waits/waits.h"

/* No links are drawn if the view has more events per pixel than this. */
enum { EVENTS_PER_PIXEL = 4 };

/* Nor are links drawn if they would be closer than this many pixels, on average. */
enum { SWITCH_SPACING = 7, ARROW_SPACING = 24 };

/* This many events before the view are read too, as an interrupt there may cause a wake-up. */
enum { LEAD_IN = 1024 };

typedef struct Span {
    int top;
    int bottom;
} Span;

static bool
FindRowsInView(const EbPlot *plot, EbRow *first, EbRow *end)
{
    const EbBase *base = plot->base;
    const EbStrip *strip = &plot->strip;
    *first = EbColumnsSeek(&base->columns, strip->from);
    *end =
        strip->to >= EbBaseEnd(base) ? EbBaseCount(base) : EbColumnsSeek(&base->columns, strip->to);
    return *end > *first && *end - *first <= (EbRow)(strip->width * EVENTS_PER_PIXEL);
}

static int
MiddleOf(EbBox box)
{
    return (box.top + box.bottom) / 2;
}

static bool
WasRunning(const EbBase *base, uint32_t context, EbRow row)
{
    const EbRow last = EbRowListBefore(&EbContextOf(base, context)->rows, row);
    return last != EB_NONE && EbStateAt(base, last) & EB_RUNNING;
}

/* Says whether the pixel had no line yet. */
static bool
AddSwitch(const EbPlot *plot, Span *spans, uint32_t from, uint32_t to, EbRow row)
{
    EbBox a;
    EbBox b;
    if (!EbBarOfContext(plot, from, &a) || !EbBarOfContext(plot, to, &b)) {
        return false;
    }
    Span *span = &spans[EbPixelOf(&plot->strip, EbTimeAt(plot->base, row))];
    const bool isNew = span->top == span->bottom;
    const Span line = {EbLesser(MiddleOf(a), MiddleOf(b)), EbGreater(MiddleOf(a), MiddleOf(b))};
    *span =
        isNew ? line : (Span){EbLesser(line.top, span->top), EbGreater(line.bottom, span->bottom)};
    return isNew;
}

/* Returns the number of pixels that have a line. */
static int
FindSwitches(const EbPlot *plot, EbRow first, EbRow end, Span *spans)
{
    const EbBase *base = plot->base;
    uint32_t running[EB_MAX_CPUS];
    int count = 0;
    for (size_t i = 0; i < EB_MAX_CPUS; i++) {
        running[i] = EB_NONE;
    }
    for (EbRow row = first; row < end; row++) {
        const uint32_t context = EbContextAt(base, row);
        uint32_t *last = &running[EbCpuAt(base, row) % EB_MAX_CPUS];
        if (EbStateAt(base, row) & EB_RUNNING) {
            count += *last != context && AddSwitch(plot, spans, *last, context, row);
            *last = context;
        } else if (*last == EB_NONE && WasRunning(base, context, row)) {
            *last = context;
        }
    }
    return count;
}

bool
EbDrawSwitches(const EbPlot *plot)
{
    const int width = plot->strip.width;
    EbRow first;
    EbRow end;
    if (!FindRowsInView(plot, &first, &end)) {
        return true;
    }
    Span *spans = EbAllocateZeroed(plot->base->engine, (size_t)width, sizeof *spans);
    if (!spans) {
        return false;
    }
    const int room = width / EbScaled(&plot->style, SWITCH_SPACING);
    const int count = FindSwitches(plot, first, end, spans);
    for (int x = 0; count < room && x < width; x++) {
        const int left = plot->area.left + x;
        const EbBox line = {left, spans[x].top, left + (int)plot->style.scale, spans[x].bottom};
        /* The lines fade as they get denser, so that they do not vanish all at once. */
        EbTint(&plot->raster, line, plot->style.link, EB_OPAQUE - 200 * count / room);
    }
    EbFree(plot->base->engine, spans);
    return true;
}

/* The index in `endedWaits` of the first wait that ends at or after the row. */
static size_t
SeekEnd(const EbWaits *waits, EbRow row)
{
    size_t low = 0;
    size_t high = waits->endedWaits.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (waits->all.items[waits->endedWaits.items[middle]].endRow < row) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void
DrawArrow(const EbPlot *plot, EbPoint from, EbPoint to)
{
    const EbStyle *style = &plot->style;
    const double angle = atan2(from.y - to.y, from.x - to.x);
    const double barb = 5.5 * style->scale;
    EbDrawLine(&plot->raster, from, to, style->scale, style->arrow);
    for (int i = -2; i <= 2; i++) {
        const EbPoint end = {to.x + barb * cos(angle + 0.22 * i),
                             to.y + barb * sin(angle + 0.22 * i)};
        EbDrawLine(&plot->raster, to, end, style->scale, style->arrow);
    }
}

static double
CenterOf(const EbPlot *plot, EbTime time)
{
    const EbStrip *strip = &plot->strip;
    const double x = time >= strip->from ? EbPixelOf(strip, time)
                                         : (double)(time - strip->from) * strip->width /
                                               (double)(strip->to - strip->from);
    return plot->area.left + x + (int)plot->style.scale / 2.0;
}

/* The arrow starts at the waker's last event: an interrupt may exit before the wake-up is done. */
static void
DrawWakeup(const EbPlot *plot, const EbWait *wait)
{
    EbBox waker;
    EbBox woken;
    if (wait->waker == wait->context || !EbBarOfContext(plot, wait->waker, &waker) ||
        !EbBarOfContext(plot, wait->context, &woken)) {
        return;
    }
    const EbBase *base = plot->base;
    const EbRow last = EbRowListBefore(&EbContextOf(base, wait->waker)->rows, wait->endRow);
    const EbRow cause = last != EB_NONE ? last : wait->endRow;
    const bool isDown = woken.top > waker.top;
    DrawArrow(
        plot, (EbPoint){CenterOf(plot, EbTimeAt(base, cause)), isDown ? waker.bottom : waker.top},
        (EbPoint){CenterOf(plot, EbTimeAt(base, wait->endRow)), isDown ? woken.top : woken.bottom});
}

bool
EbDrawWakeups(const EbPlot *plot)
{
    EbRow first;
    EbRow end;
    if (!FindRowsInView(plot, &first, &end)) {
        return true;
    }
    /* Derives only the waits in view. Deriving all of a long log's would stall the first zoom. */
    EbWaits *waits = EbWaitsOfRows(plot->base, first > LEAD_IN ? first - LEAD_IN : 0, end);
    if (!waits) {
        return false;
    }
    const size_t start = SeekEnd(waits, first);
    const size_t count = SeekEnd(waits, end) - start;
    const size_t room = (size_t)(plot->strip.width / EbScaled(&plot->style, ARROW_SPACING));
    for (size_t i = 0; count <= room && i < count; i++) {
        DrawWakeup(plot, &waits->all.items[waits->endedWaits.items[start + i]]);
    }
    EbWaitsDestroy(plot->base->engine, waits);
    return true;
}

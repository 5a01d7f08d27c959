/*
 * Draws a critical path as one line. It runs just below the bar of each step's context, where it
 * hides no state, and risers join the steps. Where a step's row is hidden or scrolled away, the
 * line goes on, thinly, along the edge of the rows.
 */
#include "timeline/plot.h"

enum { STEP_WIDTH = 3, RISER_WIDTH = 2, DASH_LENGTH = 5, EARLY_OPACITY = 120 };

/* If steps are on average narrower than this many pixels, the risers would hide the bars. */
enum { LEAST_SPACING = 8 };

/* The heights between which a line is drawn. */
typedef struct Level {
    int top;
    int bottom;
} Level;

/* The number of steps that start before a time. */
static size_t
CountBefore(const EbPlot *plot, EbTime time)
{
    size_t low = 0;
    size_t high = plot->path.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (plot->path.items[middle].start < time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static Level
LevelOf(const EbPlot *plot, const EbPathStep *step)
{
    const int thin = EbScaled(&plot->style, 1);
    const EbBox area = plot->area;
    EbBox bar;
    if (!(EbBarOrFoldOf(plot, step->context, &bar) || EbBarOrFoldOf(plot, step->awaited, &bar)) ||
        bar.bottom < area.top) {
        return (Level){area.top, area.top + thin};
    }
    if (bar.bottom >= area.bottom) {
        return (Level){area.bottom - thin, area.bottom};
    }
    const int top = bar.bottom + thin;
    return (Level){top, top + EbScaled(&plot->style, STEP_WIDTH)};
}

static EbColor
ColorOf(const EbPlot *plot, const EbPathStep *step)
{
    return step->isEarly ? EbMix(plot->style.paper, plot->style.path, EARLY_OPACITY)
                         : plot->style.path;
}

static int
XOf(const EbPlot *plot, EbTime time)
{
    return time >= plot->strip.to ? plot->area.right
                                  : plot->area.left + EbPixelOf(&plot->strip, time);
}

void
EbDrawPathStep(const EbPlot *plot, const EbPathStep *step, EbBox box)
{
    const int dash = step->isUnknown ? EbScaled(&plot->style, DASH_LENGTH) : box.right - box.left;
    for (int x = box.left; x < box.right; x += 2 * dash) {
        EbFill(&plot->raster, (EbBox){x, box.top, EbLesser(x + dash, box.right), box.bottom},
               ColorOf(plot, step));
    }
}

static void
DrawSteps(const EbPlot *plot, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        const EbPathStep *step = &plot->path.items[i];
        if (step->end >= plot->strip.from) {
            const Level level = LevelOf(plot, step);
            const int left = XOf(plot, step->start);
            const int right = EbGreater(XOf(plot, step->end), left + 1);
            EbDrawPathStep(plot, step, (EbBox){left, level.top, right, level.bottom});
        }
    }
}

/* A riser passes beside the lower bar: before it on the way down, and after it on the way up. */
static void
DrawRisers(const EbPlot *plot, size_t first, size_t end)
{
    const int width = EbScaled(&plot->style, RISER_WIDTH);
    EbBox drawn[2] = {{0}}; /* the latest riser each way, as thousands may share a pixel */
    for (size_t i = first + 1; i < end; i++) {
        const EbPathStep *step = &plot->path.items[i];
        const Level from = LevelOf(plot, step - 1);
        const Level to = LevelOf(plot, step);
        const bool isDown = to.top > from.top;
        const int left = XOf(plot, step->start) - (isDown ? width : 0);
        const EbBox riser = {left, EbLesser(from.top, to.top), left + width,
                             EbGreater(from.bottom, to.bottom)};
        EbBox *last = &drawn[isDown];
        if (from.top != to.top &&
            (left != last->left || riser.top < last->top || riser.bottom > last->bottom)) {
            EbFill(&plot->raster, riser, ColorOf(plot, step));
            *last = riser;
        }
    }
}

void
EbDrawPath(const EbPlot *plot, bool isOverBars)
{
    const size_t before = CountBefore(plot, plot->strip.from);
    const size_t first = before > 0 ? before - 1 : 0;
    const size_t end = CountBefore(plot, plot->strip.to);
    const size_t room = (size_t)(plot->strip.width / EbScaled(&plot->style, LEAST_SPACING));
    if (isOverBars == (end - first <= room)) {
        DrawRisers(plot, first, end);
    }
    if (isOverBars) {
        DrawSteps(plot, first, end);
    }
}

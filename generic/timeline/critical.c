/*
 * Draws a critical path as one line. It runs just below the bar of each step's context, where it
 * hides no state, and risers join the steps. Where a step's row is hidden or scrolled away, the
 * line goes on, thinly, along the edge of the rows.
 *
 * In each pixel the line is with the row that has most of the pixel's time. Briefer steps, such as
 * the clock's interrupts, show as a faint hairline behind the bars.
 */
#include "timeline/plot.h"

enum { STEP_WIDTH = 3, RISER_WIDTH = 2, DASH_LENGTH = 5 };
enum { EARLY_OPACITY = 120, BRIEF_OPACITY = 110, DASH_GAP_OPACITY = 40 };

/* Risers that are on average closer than this many pixels go behind the bars. */
enum { LEAST_SPACING = 8 };

/* The heights between which a line is drawn. */
typedef struct Level {
    int top;
    int bottom;
} Level;

/* The path within one pixel's time. */
typedef struct Column {
    const EbPathStep *step; /* one that looks like most of the pixel, or NULL */
    Level level;            /* of that step */
    Level reach;            /* of all the steps */
    EbMajority vote;
} Column;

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

static Level
Spanning(Level a, Level b)
{
    return (Level){EbLesser(a.top, b.top), EbGreater(a.bottom, b.bottom)};
}

static void
AddStep(const EbPlot *plot, const EbPathStep *step, Column *columns)
{
    const EbStrip *strip = &plot->strip;
    const EbTime *edges = strip->edges.items;
    const Level level = LevelOf(plot, step);
    const uint32_t look = (uint32_t)level.top * 4 + step->isEarly * 2U + step->isUnknown;
    for (int x = EbPixelOf(strip, step->start); x < strip->width && edges[x] < step->end; x++) {
        const EbTime limit = edges[x] + EbPixelLength(strip, x);
        const EbTime from = step->start > edges[x] ? step->start : edges[x];
        const EbTime to = step->end < limit ? step->end : limit;
        Column *column = &columns[x];
        column->reach = column->step ? Spanning(column->reach, level) : level;
        EbAddVote(&column->vote, look, (float)(to - from));
        if (!column->step || column->vote.leader == look) {
            column->step = step;
            column->level = level;
        }
    }
}

void
EbDrawPathStep(const EbPlot *plot, const EbPathStep *step, EbBox box)
{
    const int dash = EbScaled(&plot->style, DASH_LENGTH);
    for (int x = box.left; x < box.right; x++) {
        const bool isInGap = step->isUnknown && x / dash % 2 == 1;
        EbTint(&plot->raster, (EbBox){x, box.top, x + 1, box.bottom}, ColorOf(plot, step),
               isInGap ? DASH_GAP_OPACITY : EB_OPAQUE);
    }
}

static bool
HasRiser(const Column *columns, int x)
{
    return x > 0 && columns[x].step && columns[x - 1].step &&
           columns[x].level.top != columns[x - 1].level.top;
}

/* Leaves as a hairline each excursion that is no wider than the line, and follows a longer stay. */
static void
Smooth(const EbPlot *plot, Column *columns)
{
    const int widest = EbScaled(&plot->style, STEP_WIDTH);
    for (int x = 1, stayed = 0; x < plot->strip.width; x++) {
        stayed++;
        if (!HasRiser(columns, x)) {
            continue;
        }
        const Column *home = &columns[x - 1];
        const int last = EbLesser(x + EbLesser(widest, stayed / 2), plot->strip.width - 1);
        int back = x;
        while (back <= last && columns[back].step && columns[back].level.top != home->level.top) {
            back++;
        }
        for (; back <= last && columns[back].step && x < back; x++) {
            Column *column = &columns[x];
            column->step = home->step;
            column->level = home->level;
            column->reach = Spanning(column->reach, home->level);
        }
        stayed = 0;
    }
}

/* A riser passes beside the lower bar: before it on the way down, and after it on the way up. */
static void
DrawRiser(const EbPlot *plot, const Column *columns, int x)
{
    const int width = EbScaled(&plot->style, RISER_WIDTH);
    const Level from = columns[x - 1].level;
    const Level to = columns[x].level;
    const int left = plot->area.left + x - (to.top > from.top ? width : 0);
    EbFill(
        &plot->raster,
        (EbBox){left, EbLesser(from.top, to.top), left + width, EbGreater(from.bottom, to.bottom)},
        ColorOf(plot, columns[x].step));
}

static void
DrawColumns(const EbPlot *plot, const Column *columns, bool isOverBars)
{
    const int width = plot->strip.width;
    int risers = 0;
    for (int x = 0; x < width; x++) {
        risers += HasRiser(columns, x);
    }
    const bool isCrowded = risers > width / EbScaled(&plot->style, LEAST_SPACING);
    for (int x = 0; x < width; x++) {
        const Column *column = &columns[x];
        const int left = plot->area.left + x;
        if (column->step && isOverBars) {
            EbDrawPathStep(plot, column->step,
                           (EbBox){left, column->level.top, left + 1, column->level.bottom});
        } else if (column->step && column->reach.bottom - column->reach.top >
                                       column->level.bottom - column->level.top) {
            EbTint(&plot->raster, (EbBox){left, column->reach.top, left + 1, column->reach.bottom},
                   ColorOf(plot, column->step), BRIEF_OPACITY);
        }
        if (isOverBars != isCrowded && HasRiser(columns, x)) {
            DrawRiser(plot, columns, x);
        }
    }
}

bool
EbDrawWithPath(EbPlot *plot, bool (*drawRows)(EbPlot *))
{
    const EbStrip *strip = &plot->strip;
    const size_t before = CountBefore(plot, strip->from);
    const size_t end = CountBefore(plot, strip->to);
    if (end == 0) {
        return drawRows(plot);
    }
    Column *columns = EbAllocateZeroed(plot->base->engine, (size_t)strip->width, sizeof *columns);
    if (!columns) {
        return false;
    }
    for (size_t i = before > 0 ? before - 1 : 0; i < end; i++) {
        AddStep(plot, &plot->path.items[i], columns);
    }
    Smooth(plot, columns);
    DrawColumns(plot, columns, false);
    const bool isDrawn = drawRows(plot);
    DrawColumns(plot, columns, true);
    EbFree(plot->base->engine, columns);
    return isDrawn;
}

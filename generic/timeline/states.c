/*
 * Draws the rows of contexts, CPUs and folded groups. A pixel with one state shows that state's
 * pattern. A pixel that is only partly busy gets a wash, a pale tint of the run's colour, so that
 * even the shortest run shows. The busy fraction is filled from the bottom, with the ready fraction
 * on top.
 */
#include <string.h>

#include "timeline/plot.h"

enum { WASH_OPACITY = 115, LONE_WASH_OPACITY = 200, LEAST_LABEL_WIDTH = 28 };
enum { WAITING_STATES = (1 << EB_SHOWN_NOTHING) - (1 << EB_SHOWN_PENDED) };

/* One pixel's column of a bar. Equal neighbours are drawn as one box. */
typedef struct Column {
    EbShownState shown;
    EbColor color;
    int busy; /* `busy` and `ready` are heights; both 0 if the pixel shows a single state */
    int ready;
    int wash;
} Column;

static EbShownState
FirstStateIn(uint32_t shownSet)
{
    EbShownState shown = 0;
    while (shown < EB_SHOWN_NOTHING && !(shownSet & 1U << shown)) {
        shown++;
    }
    return shown;
}

static bool
IsBusyAt(const EbStrip *strip, int x)
{
    return x >= 0 && x < strip->width && (strip->cells.items[x].shownSet & EB_BUSY_STATES);
}

/* An isolated pixel needs a stronger tint than a wide band, to be as visible. */
static int
WashAt(const EbPlot *plot, int x)
{
    const int reach = (int)plot->style.scale;
    return IsBusyAt(&plot->strip, x - reach) || IsBusyAt(&plot->strip, x + reach)
               ? WASH_OPACITY
               : LONE_WASH_OPACITY;
}

static Column
ColumnAt(const EbPlot *plot, int x, int height)
{
    const EbCell *cell = &plot->strip.cells.items[x];
    const float unit = (float)height / (float)EbPixelLength(&plot->strip, x);
    const int busy = EbLesser((int)(cell->busy * unit + 0.5F), height);
    const int ready = (int)(cell->ready * unit + 0.5F);
    const uint32_t waits = cell->shownSet & WAITING_STATES;
    const EbShownState shown = FirstStateIn(cell->shownSet);
    if (shown >= EB_SHOWN_READY) {
        return (Column){.shown = waits && 2 * ready < height ? FirstStateIn(waits) : shown};
    }
    if (busy == height) {
        return (Column){.shown = shown, .color = plot->style.stateColors[shown]};
    }
    const int least = EbGreater(busy, EbScaled(&plot->style, 2));
    return (Column){shown, plot->style.stateColors[shown], least, EbLesser(ready, height - least),
                    WashAt(plot, x)};
}

static Column
CpuColumnAt(const EbPlot *plot, int x, int height)
{
    Column column = ColumnAt(plot, x, height);
    if (column.shown < EB_SHOWN_READY) {
        const uint32_t owner = plot->strip.cells.items[x].vote.leader;
        column.shown = EB_SHOWN_RUNNING;
        column.color = EbContextOf(plot->base, owner)->kind == EB_INTERRUPT
                           ? plot->style.stateColors[EB_SHOWN_INTERRUPT]
                           : plot->style.hues[owner % EB_HUE_COUNT];
    }
    return column;
}

static void
DrawColumn(const EbPlot *plot, Column column, EbBox box)
{
    const EbRaster *raster = &plot->raster;
    if (column.busy > 0) {
        const int busyTop = box.bottom - column.busy;
        const int readyTop = busyTop - column.ready;
        EbFill(raster, (EbBox){box.left, box.top, box.right, readyTop},
               EbMix(plot->style.paper, column.color, column.wash));
        EbFill(raster, (EbBox){box.left, readyTop, box.right, busyTop},
               plot->style.stateColors[EB_SHOWN_READY]);
        EbFill(raster, (EbBox){box.left, busyTop, box.right, box.bottom}, column.color);
    } else if (column.shown == EB_SHOWN_RUNNING) {
        EbFill(raster, box, column.color);
    } else {
        EbDrawState(raster, &plot->style, column.shown, box);
    }
}

/* On a high-DPI screen one pixel is too thin to see, so an isolated run is widened to a line. */
static void
WidenLoneRuns(const EbStrip *strip, int least)
{
    EbCell *cells = strip->cells.items;
    for (int x = 0, width = 0; least > 1 && x < strip->width; x++) {
        if (!IsBusyAt(strip, x) && width > 0 && width < least) {
            cells[x] = cells[x - 1];
        }
        width = IsBusyAt(strip, x) ? width + 1 : 0;
    }
}

static inline void
DrawStrip(const EbPlot *plot, EbBox bar, Column (*columnAt)(const EbPlot *, int, int))
{
    const int height = bar.bottom - bar.top;
    WidenLoneRuns(&plot->strip, (int)plot->style.scale);
    Column open = columnAt(plot, 0, height);
    int start = 0;
    for (int x = 1; x <= plot->strip.width; x++) {
        const Column next =
            x < plot->strip.width ? columnAt(plot, x, height) : (Column){.busy = -1};
        if (memcmp(&next, &open, sizeof next) != 0) {
            DrawColumn(plot, open, (EbBox){bar.left + start, bar.top, bar.left + x, bar.bottom});
            open = next;
            start = x;
        }
    }
}

bool
EbDrawContextRow(EbPlot *plot, const EbPlotRow *row, EbBox box)
{
    EbStripClear(&plot->strip);
    EbStripAddContext(&plot->strip, plot->pyramid, row->subject);
    DrawStrip(plot, EbBarOf(&plot->style, box), ColumnAt);
    EbDrawMarkers(plot, row->subject);
    return true;
}

/* A group's track does not know which of its members ran, so all runs look alike. */
static Column
FoldColumnAt(const EbPlot *plot, int x, int height)
{
    Column column = ColumnAt(plot, x, height);
    if (column.shown < EB_SHOWN_READY) {
        column.shown = EB_SHOWN_RUNNING;
        column.color = plot->style.stateColors[EB_SHOWN_RUNNING];
    }
    return column;
}

bool
EbDrawFoldedRow(EbPlot *plot, const EbPlotRow *row, EbBox box)
{
    const EbBox bar = EbBarOf(&plot->style, box);
    if (plot->folds.indexed < EbBaseCount(plot->base)) {
        EbDrawState(&plot->raster, &plot->style, EB_SHOWN_UNKNOWN, bar);
        return true;
    }
    EbStripClear(&plot->strip);
    EbStripAddFold(&plot->strip, plot->pyramid, &plot->folds, row->subject);
    DrawStrip(plot, bar, FoldColumnAt);
    return true;
}

/* The context that ran the most in a pixel that is mostly busy, or EB_NONE. */
static uint32_t
OwnerAt(const EbStrip *strip, int x)
{
    const EbCell *cell = &strip->cells.items[x];
    return 2 * cell->busy > (float)EbPixelLength(strip, x) ? cell->vote.leader : EB_NONE;
}

static bool
LabelOwners(EbPlot *plot, EbBox bar)
{
    for (int start = 0, x = 1; x <= plot->strip.width; x++) {
        const uint32_t owner = OwnerAt(&plot->strip, start);
        if (x < plot->strip.width && OwnerAt(&plot->strip, x) == owner) {
            continue;
        }
        if (owner != EB_NONE && x - start >= EbScaled(&plot->style, LEAST_LABEL_WIDTH)) {
            const EbLabel label = {{bar.left + start, bar.top, bar.left + x, bar.bottom},
                                   EbContextOf(plot->base, owner)->name};
            if (!EB_PUSH(plot->base->engine, &plot->labels, label)) {
                return false;
            }
        }
        start = x;
    }
    return true;
}

bool
EbDrawCpuRow(EbPlot *plot, const EbPlotRow *row, EbBox box)
{
    const int margin = EbScaled(&plot->style, 3);
    const EbBox bar = {box.left, box.top + margin, box.right, box.bottom - margin};
    if (!EbIndexCpus(plot->pyramid)) {
        return false;
    }
    EbStripClear(&plot->strip);
    EbStripAddCpu(&plot->strip, plot->pyramid, row->subject);
    DrawStrip(plot, bar, CpuColumnAt);
    return LabelOwners(plot, bar);
}

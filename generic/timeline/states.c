/*
 * The rows of contexts and of CPUs. A pixel that holds one state shows its look. One that holds a
 * run and something else is washed with the run's colour, so that the shortest run is seen, and
 * filled from the bottom by how busy it was; the time that was spent ready is stacked on that.
 */
#include <string.h>

#include "timeline/plot.h"

enum { WASH_OPACITY = 115, LONE_WASH_OPACITY = 200, LEAST_LABEL_WIDTH = 28 };
enum { WAITING_LOOKS = (1 << EB_LOOK_NOTHING) - (1 << EB_LOOK_PENDED) };

/* Neighbours that are equal in all of this are drawn as one. */
typedef struct Column {
    EbLook look;
    EbColor color;
    int busy; /* heights; both 0 for a pixel that is drawn as its look */
    int ready;
    int wash;
} Column;

static EbLook
FirstOf(uint32_t looks)
{
    EbLook look = 0;
    while (look < EB_LOOK_NOTHING && !(looks & 1U << look)) {
        look++;
    }
    return look;
}

static bool
IsBusyAt(const EbStrip *strip, int x)
{
    return x >= 0 && x < strip->width && (strip->cells.items[x].looks & EB_BUSY_LOOKS);
}

/* A thin stroke needs more colour than a band does, to be seen as well. */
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
    const uint32_t waits = cell->looks & WAITING_LOOKS;
    const EbLook look = FirstOf(cell->looks);
    if (look >= EB_LOOK_READY) {
        return (Column){.look = waits && 2 * ready < height ? FirstOf(waits) : look};
    }
    if (busy == height) {
        return (Column){.look = look, .color = plot->style.looks[look]};
    }
    const int least = EbGreater(busy, EbScaled(&plot->style, 2));
    return (Column){look, plot->style.looks[look], least, EbLesser(ready, height - least),
                    WashAt(plot, x)};
}

static Column
CpuColumnAt(const EbPlot *plot, int x, int height)
{
    Column column = ColumnAt(plot, x, height);
    if (column.look < EB_LOOK_READY) {
        const uint32_t owner = plot->strip.cells.items[x].vote.leader;
        column.look = EB_LOOK_RUNNING;
        column.color = EbContextOf(plot->base, owner)->kind == EB_INTERRUPT
                           ? plot->style.looks[EB_LOOK_INTERRUPT]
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
               plot->style.looks[EB_LOOK_READY]);
        EbFill(raster, (EbBox){box.left, busyTop, box.right, box.bottom}, column.color);
    } else if (column.look == EB_LOOK_RUNNING) {
        EbFill(raster, box, column.color);
    } else {
        EbDrawLook(raster, &plot->style, column.look, box);
    }
}

/* On a dense screen one pixel is too fine to see, so a lone run is made as wide as a line. */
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

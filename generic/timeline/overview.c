/*
 * The whole log at a glance: how busy the CPUs were, with a ribbon below for how dense events are.
 */
#include <math.h>

#include "timeline/plot.h"

/* Adds the time in which each CPU idled, and says how many such contexts there are. */
static int
AddIdleTime(const EbPlot *plot)
{
    int count = 0;
    for (uint32_t i = 0; i < plot->base->contexts.all.count; i++) {
        if (EbContextOf(plot->base, i)->kind == EB_IDLE) {
            EbStripAddContext(&plot->strip, plot->pyramid, i);
            count++;
        }
    }
    return count;
}

static void
DrawLoad(const EbPlot *plot, EbBox box, int cpus)
{
    const int height = box.bottom - box.top;
    for (int x = 0; x < plot->strip.width; x++) {
        const float whole = (float)cpus * (float)EbPixelLength(&plot->strip, x);
        const float load = 1 - plot->strip.cells.items[x].busy / whole;
        const int top = box.bottom - (int)ceilf(load * (float)height - 0.01F);
        EbFill(&plot->raster, (EbBox){box.left + x, top, box.left + x + 1, box.bottom},
               plot->style.looks[EB_LOOK_RUNNING]);
    }
}

/* It leaves each pixel's count in its cell. */
static void
DrawDensity(const EbPlot *plot, EbBox box)
{
    const EbStrip *strip = &plot->strip;
    float most = 1;
    EbRow before = 0;
    for (int x = 0; x < strip->width; x++) {
        const EbRow next = EbColumnsSeek(&plot->base->columns, strip->edges.items[x + 1]);
        strip->cells.items[x].ready = (float)(next - before);
        most = fmaxf(most, strip->cells.items[x].ready);
        before = next;
    }
    for (int x = 0; x < strip->width; x++) {
        EbTint(&plot->raster, (EbBox){box.left + x, box.top, box.left + x + 1, box.bottom},
               plot->style.arrow, (int)(EB_OPAQUE * sqrtf(strip->cells.items[x].ready / most)));
    }
}

bool
EbDrawOverview(EbPlot *plot, EbBox box)
{
    const EbTime end = EbBaseEnd(plot->base);
    if (!EbStripCut(&plot->strip, plot->base->engine, box.right - box.left, 0, end > 0 ? end : 1) ||
        !EbIndexContexts(plot->pyramid)) {
        return false;
    }
    EbStripClear(&plot->strip);
    const int cpus = AddIdleTime(plot);
    if (cpus > 0 && end > 0) {
        const int ribbon = box.bottom - EbScaled(&plot->style, 4);
        DrawLoad(plot, (EbBox){box.left, box.top, box.right, ribbon - 1}, cpus);
        box.top = ribbon;
    }
    DrawDensity(plot, box);
    return true;
}

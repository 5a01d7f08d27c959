/*
 * The whole log at a glance: how busy the CPUs were, with a ribbon below for how dense events are.
 */
#include <math.h>

#include "store/parts.h"
#include "timeline/plot.h"

/* Adds the idle contexts' run time to the strip, and counts them per part. False if none exists. */
static bool
AddIdleTime(const EbPlot *plot, uint32_t *cpus)
{
    bool isFound = false;
    for (uint32_t i = 0; i < plot->base->contexts.all.count; i++) {
        if (EbContextOf(plot->base, i)->kind == EB_IDLE) {
            EbStripAddContext(&plot->strip, plot->pyramid, i);
            cpus[EbPartOfContext(plot->base, i)]++;
            isFound = true;
        }
    }
    return isFound;
}

/* The CPU time available in a pixel: for each log, its CPUs times the time that it covers. */
static float
CpuTimeAt(const EbPlot *plot, const uint32_t *cpus, int x)
{
    const EbTime left = plot->strip.edges.items[x];
    const EbTime right = left + EbPixelLength(&plot->strip, x);
    float whole = 0;
    for (uint32_t i = 0; i < EbPartCount(plot->base); i++) {
        const EbPart part = EbPartAt(plot->base, i);
        const EbTime from = part.start > left ? part.start : left;
        const EbTime to = part.end < right ? part.end : right;
        whole += to > from ? (float)cpus[i] * (float)(to - from) : 0;
    }
    return whole;
}

static void
DrawLoad(const EbPlot *plot, EbBox box, const uint32_t *cpus)
{
    const int height = box.bottom - box.top;
    for (int x = 0; x < plot->strip.width; x++) {
        const float whole = CpuTimeAt(plot, cpus, x);
        const float load = whole > 0 ? 1 - plot->strip.cells.items[x].busy / whole : 0;
        const int top = box.bottom - (int)ceilf(load * (float)height - 0.01F);
        EbFill(&plot->raster, (EbBox){box.left + x, top, box.left + x + 1, box.bottom},
               plot->style.stateColors[EB_SHOWN_RUNNING]);
    }
}

/* Borrows each cell's `ready` to hold the pixel's event count. */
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
    if (!EbStripLayOut(&plot->strip, plot->base->engine, box.right - box.left, 0,
                       end > 0 ? end : 1) ||
        !EbIndexContexts(plot->pyramid)) {
        return false;
    }
    EbStripClear(&plot->strip);
    uint32_t cpus[EB_MAX_PARTS] = {0};
    if (AddIdleTime(plot, cpus) && end > 0) {
        const int ribbon = box.bottom - EbScaled(&plot->style, 4);
        DrawLoad(plot, (EbBox){box.left, box.top, box.right, ribbon - 1}, cpus);
        box.top = ribbon;
    }
    DrawDensity(plot, box);
    return true;
}

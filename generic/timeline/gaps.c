/*
 * Shows where events were lost, as a band over each affected row, at least one line wide.
 */
#include "store/gaps.h"

#include "timeline/plot.h"

enum { BAND_OPACITY = 56, EDGE_OPACITY = 200 };

static bool
HasGap(const EbPlot *plot, const EbPlotRow *row, int x)
{
    const EbTime from = plot->strip.edges.items[x];
    const EbTime to = from + EbPixelLength(&plot->strip, x);
    if (row->kind->subject == EB_OF_CONTEXT) {
        return EbCrossesGap(plot->base, row->subject, from, to);
    }
    const uint32_t cpu = row->kind->subject == EB_OF_CPU ? row->subject : EB_NONE;
    return EbFindGap(plot->base, from, to, cpu) != NULL;
}

void
EbDrawGaps(const EbPlot *plot, const EbPlotRow *row, EbBox box)
{
    const EbStrip *strip = &plot->strip;
    if (!EbFindGap(plot->base, strip->from, strip->to, EB_NONE)) {
        return;
    }
    /* Borrows the palette's red. Unlike any state's bar, the band fills the row's whole height. */
    const EbColor color = plot->style.stateColors[EB_SHOWN_INHERITED];
    const int line = EbScaled(&plot->style, 1);
    for (int first = 0, end; first < strip->width; first = end + 1) {
        end = first;
        while (end < strip->width && HasGap(plot, row, end)) {
            end++;
        }
        EbBox band = {box.left + first, box.top, box.left + end, box.bottom};
        if (end > first && first > 0) {
            const EbBox edge = {band.left, box.top, band.left + line, box.bottom};
            EbTint(&plot->raster, edge, color, EDGE_OPACITY);
            band.left = edge.right;
        }
        if (end > first && end < strip->width && band.right > band.left) {
            const EbBox edge = {band.right - line, box.top, band.right, box.bottom};
            EbTint(&plot->raster, edge, color, EDGE_OPACITY);
            band.right = edge.left;
        }
        EbTint(&plot->raster, band, color, BAND_OPACITY);
    }
}

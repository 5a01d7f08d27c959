/*
 * Draws a series. Each line of pixels shows the exact extremes of its points, so that no outlier is
 * lost. The caller chooses the scale, and draws its lines and labels.
 */
#ifndef EB_CHART_H
#define EB_CHART_H

#include "timeline/series/series.h"
#include "timeline/strip.h"

typedef struct EbChart {
    const EbBase *base;
    const EbSeries *series;
    const EbRaster *raster;
    const EbStyle *style;
    const EbStrip *strip; /* as wide as the box */
    EbBox box;
    double low; /* the values of the box's last and first rows of pixels; low < high */
    double high;
    EbTime slice; /* the length of the slices of a load, or 0 for each pixel's own */
    EbColor ink;
    EbColor missInk;
} EbChart;

bool EbDrawChart(const EbChart *chart);

/* The extremes of what a chart of [from, to] shows, which includes what lasts into that time. */
EbExtremes EbExtremesInView(const EbSeries *series, EbTime from, EbTime to);

#endif

#include "timeline/series/chart.h"

/* How much of the ink an area under the values has, and one between the least and the greatest. */
enum { FAINT = 30, PALE = 70, MEDIUM = 140 };

/* A chart, with the extremes of each line of pixels. */
typedef struct Lines {
    const EbChart *chart;
    const EbExtremes *cells;
    int count;
    size_t firstPoint;
    int thin;
    int thick;
    int reach; /* of a marker, from its middle */
} Lines;

static int
YOf(const EbChart *chart, double value)
{
    const double share = (value / 2 - chart->low / 2) / (chart->high / 2 - chart->low / 2);
    const int rows = chart->box.bottom - chart->box.top - 1;
    return chart->box.bottom - 1 - (int)((share > 1 ? 1 : share > 0 ? share : 0) * rows + 0.5);
}

static EbColor
Paled(const EbChart *chart, EbColor ink, int opacity)
{
    return EbMix(chart->style->paper, ink, opacity);
}

/* Includes both ends, which may come in either order. */
static void
FillLine(const EbChart *chart, int x, int width, int y, int otherY, EbColor color)
{
    const int left = chart->box.left + x;
    EbFill(chart->raster,
           (EbBox){left, EbLesser(y, otherY), EbLesser(left + width, chart->box.right),
                   EbGreater(y, otherY) + 1},
           color);
}

static void
DrawUnknown(const EbChart *chart, int first, int end, int top, int bottom)
{
    const EbBox box = {chart->box.left + first, top, chart->box.left + end, bottom};
    const EbColor color = chart->style->stateColors[EB_SHOWN_UNKNOWN];
    EbFill(chart->raster, box, Paled(chart, color, PALE / 2));
    EbDrawState(chart->raster, chart->style, EB_SHOWN_UNKNOWN, box);
}

static bool
IsUnlogged(const EbChart *chart, int x)
{
    const EbTime from = chart->strip->edges.items[x];
    const EbTime to = from + EbPixelLength(chart->strip, x);
    return to <= chart->series->from || from > chart->series->to ||
           (chart->base->info.gaps.count > 0 &&
            EbGapInSeries(chart->base, chart->series, from, to));
}

/* The gaps, and the time that the series does not cover. */
static void
DrawUnlogged(const EbChart *chart)
{
    for (int first = 0, end; first < chart->strip->width; first = end + 1) {
        end = first;
        while (end < chart->strip->width && IsUnlogged(chart, end)) {
            end++;
        }
        if (end > first) {
            DrawUnknown(chart, first, end, chart->box.top, chart->box.bottom);
        }
    }
}

static void
DrawMarker(const EbChart *chart, EbShape shape, int x, int y, EbColor color)
{
    EbDrawShape(chart->raster, chart->style, shape, chart->box.left + x, y, color);
}

static bool
IsOver(const EbChart *chart, double value)
{
    return chart->series->hasLimit && value > chart->series->limit;
}

/* What is over the limit has the colour of a miss. */
static void
FillValues(const Lines *lines, int x, int width, double least, double greatest, int opacity)
{
    const EbChart *chart = lines->chart;
    FillLine(chart, x, width, YOf(chart, least), YOf(chart, greatest),
             Paled(chart, chart->ink, opacity));
    if (IsOver(chart, greatest)) {
        FillLine(chart, x, width, YOf(chart, fmax(least, chart->series->limit)),
                 YOf(chart, greatest), Paled(chart, chart->missInk, opacity));
    }
}

/* Whether a value is so many pixels above all those around it, or with the sign -1 below them. */
static bool
StandsOut(const Lines *lines, int x, int sign, int pixels, int around)
{
    const EbChart *chart = lines->chart;
    const EbExtremes *cells = lines->cells;
    const double margin =
        pixels * (chart->high - chart->low) / (chart->box.bottom - chart->box.top);
    const double own = (sign > 0 ? cells[x].greatest : -cells[x].least) - margin;
    const int last = EbLesser(x + around, lines->count - 1);
    for (int i = EbGreater(x - around, 0); i <= last; i++) {
        const double other = sign > 0 ? cells[i].greatest : -cells[i].least;
        if (i < x ? other >= own : i > x && other > own) {
            return false;
        }
    }
    return true;
}

/* From an occurrence's start to its end, at the height of its value. */
static void
DrawLength(const Lines *lines, const EbSeriesPoint *point)
{
    const EbChart *chart = lines->chart;
    const EbStrip *strip = chart->strip;
    if (point->length > 0 && point->length > strip->from - point->time) {
        const int x = EbPixelOf(strip, point->time);
        const bool endsInView = point->length < strip->to - point->time;
        const int end = endsInView ? EbPixelOf(strip, point->time + point->length) : strip->width;
        const int y = YOf(chart, point->value);
        FillLine(chart, x, end - x, y, y + lines->thin - 1,
                 Paled(chart, point->flags & EB_MISSED ? chart->missInk : chart->ink, MEDIUM));
    }
}

static void
DrawStems(const Lines *lines, bool isSparse)
{
    const EbChart *chart = lines->chart;
    const EbSeriesPoint *points = chart->series->points.items;
    size_t next = lines->firstPoint;
    if (next > 0) {
        DrawLength(lines, &points[next - 1]);
    }
    for (int x = 0; x < lines->count; x++) {
        const EbExtremes *cell = &lines->cells[x];
        const double top = fmax(cell->greatest, cell->greatestOpen);
        if (isSparse && cell->count == 1) {
            DrawLength(lines, &points[next]);
        }
        if (EbIsFinite(top)) {
            FillValues(lines, x, isSparse ? lines->thin : 1, fmin(0, cell->least), fmax(0, top),
                       isSparse ? MEDIUM : PALE);
        }
        next += cell->count;
    }
}

static void
DrawExtreme(const Lines *lines, int x, int sign, bool isSparse)
{
    const EbChart *chart = lines->chart;
    const double value = sign > 0 ? lines->cells[x].greatest : lines->cells[x].least;
    const bool isMiss = IsOver(chart, value);
    const EbColor ink = isMiss ? chart->missInk : chart->ink;
    const int y = YOf(chart, value);
    if (isSparse ||
        (isMiss && sign > 0 ? StandsOut(lines, x, sign, 0, 2 * lines->reach)
                            : StandsOut(lines, x, sign, lines->reach, 16 * lines->reach))) {
        DrawMarker(chart, isMiss ? EB_SHAPE_DIAMOND : EB_SHAPE_DISC, x, y, ink);
    } else {
        FillLine(chart, x, lines->thick, y, y + sign * (lines->thick - 1), ink);
    }
}

/* Where the points are too many for a marker each, those that stand out get one. */
static void
DrawPoints(const Lines *lines)
{
    const EbChart *chart = lines->chart;
    int used = 0;
    for (int x = 0; x < lines->count; x++) {
        used += lines->cells[x].count > 0;
    }
    const bool isSparse = used * lines->reach <= lines->count;
    if (chart->series->shape == EB_STEMS) {
        DrawStems(lines, isSparse);
    }
    for (int x = 0; x < lines->count; x++) {
        if (lines->cells[x].least < lines->cells[x].greatest) {
            FillValues(lines, x, 1, lines->cells[x].least, lines->cells[x].greatest, MEDIUM);
        }
    }
    for (int x = 0; x < lines->count; x++) {
        if (lines->cells[x].least < lines->cells[x].greatest) {
            DrawExtreme(lines, x, -1, isSparse);
        }
    }
    for (int x = 0; x < lines->count; x++) {
        const EbExtremes *cell = &lines->cells[x];
        if (cell->least <= cell->greatest) {
            DrawExtreme(lines, x, 1, isSparse);
        }
        if (cell->flags & EB_AT_LEAST) {
            DrawMarker(chart, EB_SHAPE_UP, x, YOf(chart, cell->greatestOpen),
                       IsOver(chart, cell->greatestOpen) ? chart->missInk : chart->style->arrow);
        }
        if (cell->flags & EB_NO_VALUE) {
            DrawMarker(chart, EB_SHAPE_CROSS, x, chart->box.top, chart->missInk);
        }
    }
}

/* A level that is only a lower bound is fainter, and its line is dashed. */
static void
DrawStep(const Lines *lines, int x, const EbExtremes *cell, int changes)
{
    const EbChart *chart = lines->chart;
    const double greatest = fmax(cell->greatest, cell->greatestOpen);
    const bool isOpen = cell->flags & EB_AT_LEAST;
    const int top = YOf(chart, greatest);
    const int bottom = isOpen ? top : YOf(chart, cell->least);
    FillLine(chart, x, 1, bottom, chart->box.bottom - 1,
             Paled(chart, chart->ink, isOpen ? FAINT : PALE));
    FillLine(chart, x, 1, top, bottom, changes > 1 ? Paled(chart, chart->ink, MEDIUM) : chart->ink);
    if (!isOpen || changes > 0 || x / (2 * lines->thick) % 2 == 0) {
        FillLine(chart, x, 1, top - lines->thick / 2, top + (lines->thick - 1) / 2, chart->ink);
    }
}

static void
DrawSteps(const Lines *lines)
{
    const EbChart *chart = lines->chart;
    const EbSeries *series = chart->series;
    const EbTime *edges = chart->strip->edges.items;
    size_t next = lines->firstPoint;
    for (int x = 0; x < lines->count && edges[x] <= series->to; x++) {
        EbExtremes cell = lines->cells[x];
        const int changes = cell.count > 1 ? 2 : (int)cell.count;
        if (next > 0) {
            EbAddToExtremes(&cell, &series->points.items[next - 1]);
        }
        next += lines->cells[x].count;
        if (cell.flags & EB_NO_VALUE) {
            DrawUnknown(chart, x, x + 1, chart->box.top, chart->box.bottom);
        }
        if (EbIsFinite(fmax(cell.greatest, cell.greatestOpen))) {
            DrawStep(lines, x, &cell, changes);
        }
    }
}

/* What is unknown lies on top of what is known to be busy, as it may have been busy too. */
static void
DrawLoad(const EbChart *chart)
{
    const EbStrip *strip = chart->strip;
    const int thin = EbScaled(chart->style, 1);
    EbShares shares = {0};
    for (int x = 0; x < strip->width; x++) {
        const EbTime time = strip->edges.items[x];
        if (time < chart->series->from || time >= chart->series->to) {
            continue;
        }
        if (chart->slice == 0 || time >= shares.to) {
            const EbTime length = chart->slice ? chart->slice : EbPixelLength(strip, x);
            shares =
                EbLoadOfSlice(chart->series, time - (chart->slice ? time % length : 0), length);
        }
        const int top = YOf(chart, shares.busy);
        if (shares.unknown > 0) {
            DrawUnknown(chart, x, x + 1, YOf(chart, shares.busy + shares.unknown), top + 1);
        }
        if (shares.busy > 0) {
            FillLine(chart, x, 1, top, chart->box.bottom - 1, Paled(chart, chart->ink, MEDIUM));
            FillLine(chart, x, 1, top - thin + 1, top, chart->ink);
        }
    }
}

/* Of several pixels that show one nanosecond, the first gets its points. The last gets the end. */
static void
FindEdges(const EbStrip *strip, EbTime *edges)
{
    for (int x = 0; x <= strip->width; x++) {
        const EbTime edge = strip->edges.items[x];
        const bool isRepeated = x > 0 && edge == strip->edges.items[x - 1];
        edges[x] = edge + ((isRepeated || x == strip->width) && edge < INT64_MAX);
    }
}

bool
EbDrawChart(const EbChart *chart)
{
    const EbSeries *series = chart->series;
    DrawUnlogged(chart);
    if (series->shape == EB_SHARES) {
        DrawLoad(chart);
        return true;
    }
    EbEngine *engine = chart->base->engine;
    const size_t count = (size_t)chart->strip->width;
    EbTime *edges = EbAllocate(engine, count + 1, sizeof *edges);
    EbExtremes *cells = edges ? EbAllocate(engine, count, sizeof *cells) : NULL;
    const bool isGood = cells != NULL;
    if (isGood) {
        FindEdges(chart->strip, edges);
        EbGatherExtremes(series, edges, count, cells);
        const Lines lines = {chart,
                             cells,
                             chart->strip->width,
                             EbFirstPointFrom(series, chart->strip->from),
                             EbScaled(chart->style, 1),
                             EbScaled(chart->style, 2),
                             EbScaled(chart->style, 3)};
        (series->shape == EB_STEPS ? DrawSteps : DrawPoints)(&lines);
    }
    EbFree(engine, cells);
    EbFree(engine, edges);
    return isGood;
}

EbExtremes
EbExtremesInView(const EbSeries *series, EbTime from, EbTime to)
{
    EbExtremes extremes;
    EbGatherExtremes(series, (const EbTime[]){from, to + (to < INT64_MAX)}, 1, &extremes);
    const size_t first = EbFirstPointInView(series, from);
    if (first < series->points.count && series->points.items[first].time < from) {
        EbAddToExtremes(&extremes, &series->points.items[first]);
    }
    return extremes;
}

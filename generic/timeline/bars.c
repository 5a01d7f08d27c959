/*
 * Draws a thread's calls as nested bars, with a lane for each depth. The cost depends on the
 * pixels, not the calls: after each bar, a seek skips the calls that end in pixels already drawn.
 */
#include "index/callindex.h"
#include "timeline/plot.h"

enum { LANE_HEIGHT = 16, MARGIN = 5, LEAST_LABEL_WIDTH = 22 };

int
EbCallsRowHeight(const EbStyle *style, size_t levels)
{
    const int lanes = levels < EB_MAX_LANES ? (int)levels : EB_MAX_LANES;
    return lanes * EbScaled(style, LANE_HEIGHT) + 2 * EbScaled(style, MARGIN);
}

/* The index in the lane of the call that is open at a time, or else of the next call. */
static size_t
PlaceAt(const EbBase *base, const EbRowList *lane, EbTime time)
{
    const size_t after = EbCountUpTo(base, lane, time - 1);
    return after - (after > 0 &&
                    EbCallEnd(base, EbCallIndexSoFar(base), EbRowListAt(lane, after - 1)) >= time);
}

EbRow
EbCallAt(const EbPlot *plot, uint32_t context, int y, EbTime from, EbTime to)
{
    const EbContextCalls *calls = &EbCallIndexSoFar(plot->base)->contexts.items[context];
    const int margin = EbScaled(&plot->style, MARGIN);
    const int level = (y - margin) / EbScaled(&plot->style, LANE_HEIGHT);
    if (y < margin || level >= EB_MAX_LANES || (size_t)level >= calls->levels.count) {
        return EB_NONE;
    }
    const EbRowList *lane = &calls->levels.items[level];
    const size_t place = PlaceAt(plot->base, lane, from);
    const EbRow entry = place < EbRowListCount(lane) ? EbRowListAt(lane, place) : EB_NONE;
    return entry != EB_NONE && EbTimeAt(plot->base, entry) <= to ? entry : EB_NONE;
}

/* A function has the same hue wherever it is. */
static bool
DrawCall(EbPlot *plot, EbRow entry, EbBox bar, EbBuffer *name)
{
    EbBufferClear(name);
    EbAppendFunction(name, plot->base, entry);
    if (!EbBufferText(name)) {
        return false;
    }
    const int width = bar.right - bar.left;
    bar.right -= width > 3;
    EbFill(&plot->raster, bar,
           plot->style.hues[(EbHashBytes(name->bytes, name->length) >> 32) % EB_HUE_COUNT]);
    if (width < EbScaled(&plot->style, LEAST_LABEL_WIDTH)) {
        return true;
    }
    const EbLabel label = {bar, EbArenaString(&plot->labelTexts, name->bytes, name->length)};
    return label.text && EB_PUSH(plot->base->engine, &plot->labels, label);
}

static bool
DrawLane(EbPlot *plot, const EbRowList *lane, EbBox box, EbBuffer *name)
{
    const EbBase *base = plot->base;
    const EbStrip *strip = &plot->strip;
    int free = 0;
    for (size_t place = PlaceAt(base, lane, strip->from); place < EbRowListCount(lane);) {
        const EbRow entry = EbRowListAt(lane, place);
        if (EbTimeAt(base, entry) > strip->to) {
            break;
        }
        const EbTime end = EbCallEnd(base, EbCallIndexSoFar(base), entry);
        const int left = EbGreater(free, EbPixelOf(strip, EbTimeAt(base, entry)));
        free = end >= strip->to ? strip->width : EbGreater(left + 1, EbPixelOf(strip, end));
        if (!DrawCall(plot, entry, (EbBox){box.left + left, box.top, box.left + free, box.bottom},
                      name)) {
            return false;
        }
        if (free >= strip->width) {
            break;
        }
        const size_t next = PlaceAt(base, lane, strip->edges.items[free]);
        place = next > place ? next : place + 1;
    }
    return true;
}

bool
EbDrawCallsRow(EbPlot *plot, const EbPlotRow *row, EbBox box)
{
    const EbCallIndex *index = EbIndexCalls(plot->base);
    if (!index) {
        return false;
    }
    const EbContextCalls *calls = &index->contexts.items[row->subject];
    const int height = EbScaled(&plot->style, LANE_HEIGHT);
    EbBuffer name = {.engine = plot->base->engine};
    bool isGood = true;
    int top = box.top + EbScaled(&plot->style, MARGIN);
    for (size_t level = 0; isGood && level < calls->levels.count && top + height <= box.bottom;
         level++, top += height) {
        if (top + height > plot->area.top && top < plot->area.bottom) {
            const EbBox lane = {box.left, top, box.right, top + height - 1};
            isGood = DrawLane(plot, &calls->levels.items[level], lane, &name);
        }
    }
    EbBufferFree(&name);
    return isGood;
}

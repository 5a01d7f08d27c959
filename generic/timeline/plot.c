#include "timeline/plot.h"

static const EbRowKind rowKinds[] = {
    {"context", EB_OF_CONTEXT, EbDrawContextRow}, {"cpu", EB_OF_CPU, EbDrawCpuRow},
    {"calls", EB_OF_CONTEXT, EbDrawCallsRow},     {"heading", EB_OF_GROUP, NULL},
    {"folded", EB_OF_GROUP, EbDrawFoldedRow},     {0},
};

const EbRowKind *
EbRowKinds(void)
{
    return rowKinds;
}

void
EbPlotClearRows(EbPlot *plot)
{
    plot->rows.count = 0;
    plot->rowOfContext.count = 0;
    plot->rowOfFold.count = 0;
}

bool
EbPlotAddRow(EbPlot *plot, const EbRowKind *kind, uint32_t subject, int height)
{
    EbEngine *engine = plot->base->engine;
    const size_t count = plot->rows.count;
    const int top =
        count ? plot->rows.items[count - 1].top + plot->rows.items[count - 1].height : 0;
    if (top > INT32_MAX / 2) {
        return EB_FAIL(engine, EB_ERROR_LIMIT, "rows", NULL, "a timeline cannot have so many rows");
    }
    EbRowPlaces *places = kind->draw == EbDrawContextRow  ? &plot->rowOfContext
                          : kind->draw == EbDrawFoldedRow ? &plot->rowOfFold
                                                          : NULL;
    while (places && places->count <= subject) {
        if (!EB_PUSH(engine, places, EB_NONE)) {
            return false;
        }
    }
    if (!EB_PUSH(engine, &plot->rows, ((EbPlotRow){kind, subject, top, height}))) {
        return false;
    }
    if (places) {
        places->items[subject] = (uint32_t)count;
    }
    return true;
}

void
EbPlotFree(EbPlot *plot)
{
    EbEngine *engine = plot->base->engine;
    EbFree(engine, plot->rows.items);
    EbFree(engine, plot->rowOfContext.items);
    EbFree(engine, plot->rowOfFold.items);
    EbClearFolds(&plot->folds, engine);
    EbFree(engine, plot->path.items);
    EbFree(engine, plot->isTypeHidden.items);
    EbFree(engine, plot->shapes.items);
    EbFree(engine, plot->labels.items);
    EbArenaFree(&plot->labelTexts);
    EbStripFree(&plot->strip, engine);
}

static EbBox
BoxOf(const EbPlot *plot, const EbPlotRow *row)
{
    const int top = plot->area.top - plot->scroll + row->top;
    return (EbBox){plot->area.left, top, plot->area.right, top + row->height};
}

EbBox
EbBarOf(const EbStyle *style, EbBox row)
{
    return (EbBox){row.left, row.top + EbScaled(style, 9), row.right,
                   row.bottom - EbScaled(style, 3)};
}

static bool
IsShown(const EbRowPlaces *places, uint32_t subject)
{
    return subject < places->count && places->items[subject] != EB_NONE;
}

static bool
FindBar(const EbPlot *plot, const EbRowPlaces *places, uint32_t subject, EbBox *bar)
{
    if (!IsShown(places, subject)) {
        return false;
    }
    *bar = EbBarOf(&plot->style, BoxOf(plot, &plot->rows.items[places->items[subject]]));
    return true;
}

bool
EbBarOfContext(const EbPlot *plot, uint32_t context, EbBox *bar)
{
    return FindBar(plot, &plot->rowOfContext, context, bar);
}

bool
EbBarOrFoldOf(const EbPlot *plot, uint32_t context, EbBox *bar)
{
    return EbBarOfContext(plot, context, bar) ||
           FindBar(plot, &plot->rowOfFold, EbFoldOf(&plot->folds, context), bar);
}

static size_t
FirstRowInSight(const EbPlot *plot)
{
    size_t low = 0;
    size_t high = plot->rows.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (BoxOf(plot, &plot->rows.items[middle]).bottom <= plot->area.top) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool
DrawRows(EbPlot *plot)
{
    for (size_t i = FirstRowInSight(plot); i < plot->rows.count; i++) {
        const EbPlotRow *row = &plot->rows.items[i];
        const EbBox box = BoxOf(plot, row);
        if (box.top >= plot->area.bottom) {
            break;
        }
        if (row->kind->draw && !row->kind->draw(plot, row, box)) {
            return false;
        }
        EbDrawGaps(plot, row, box);
    }
    return true;
}

bool
EbPlotDraw(EbPlot *plot, EbBox area, int scroll, EbTime from, EbTime to)
{
    const EbBox clip = plot->raster.clip;
    plot->area = area;
    plot->scroll = scroll;
    plot->labels.count = 0;
    EbArenaFree(&plot->labelTexts);
    plot->labelTexts = (EbArena){.engine = plot->base->engine};
    plot->raster.clip = EbOverlap(clip, area);
    const bool isDrawn =
        EbStripLayOut(&plot->strip, plot->base->engine, area.right - area.left, from, to) &&
        EbIndexContexts(plot->pyramid) && EbDrawSwitches(plot) && EbDrawWakeups(plot) &&
        EbDrawWithPath(plot, DrawRows);
    plot->raster.clip = clip;
    return isDrawn;
}

static bool
IsListed(const EbPlot *plot, EbRow row)
{
    return !EbIsTypeHidden(plot, (uint32_t)EbColumnAt(&plot->base->columns, EB_COLUMN_TYPE, row));
}

/* A step back from 0 wraps, and so ends each loop like a step past the end. */
EbRow
EbPlotStep(const EbPlot *plot, EbRow row, bool isForward, uint32_t context)
{
    const size_t step = isForward ? 1 : SIZE_MAX;
    if (context == EB_NONE) {
        for (size_t next = row + step; next < EbBaseCount(plot->base); next += step) {
            if (IsShown(&plot->rowOfContext, EbContextAt(plot->base, (EbRow)next)) &&
                IsListed(plot, (EbRow)next)) {
                return (EbRow)next;
            }
        }
        return EB_NONE;
    }
    const EbRowList *rows = &EbContextOf(plot->base, context)->rows;
    size_t place = isForward ? EbRowListSeek(rows, row + 1) : EbRowListSeek(rows, row) - 1;
    for (; place < EbRowListCount(rows); place += step) {
        if (IsListed(plot, EbRowListAt(rows, place))) {
            return EbRowListAt(rows, place);
        }
    }
    return EB_NONE;
}

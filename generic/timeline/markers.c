/*
 * Markers: a small shape above the context's bar for each event, with a shape and colour per class.
 */
#include <string.h>

#include "timeline/plot.h"

/* A row needs SPACING pixels per marker and at most SCANNED events in view, or it shows none. */
enum { SPACING = 8, SCANNED = 2048, CLOSEST = 4 };

/* A class with no shape of its own borrows a shape that no class in this log uses, if any. */
static EbShape
Borrow(const char *owners[EB_SHAPE_COUNT], const char *className)
{
    static const EbShape lent[] = {EB_SHAPE_UP, EB_SHAPE_SQUARE, EB_SHAPE_DISC, EB_SHAPE_DOWN,
                                   EB_SHAPE_CROSS};
    for (size_t i = 0; *className && i < EB_COUNT_OF(lent); i++) {
        if (!owners[lent[i]] || strcmp(owners[lent[i]], className) == 0) {
            owners[lent[i]] = className;
            return lent[i];
        }
    }
    return EB_SHAPE_RING;
}

void
EbLendShapes(EbPlot *plot)
{
    const EbType *const *types = plot->base->types.items;
    const char *owners[EB_SHAPE_COUNT] = {0};
    for (size_t i = 0; i < plot->shapes.count; i++) {
        owners[plot->shapes.items[i]] = types[i]->className;
    }
    for (size_t i = 0; i < plot->shapes.count; i++) {
        if (plot->shapes.items[i] == EB_SHAPE_RING && types[i]->isSearchable) {
            plot->shapes.items[i] = Borrow(owners, types[i]->className);
        }
    }
}

static EbShape
ShapeOfType(const EbPlot *plot, uint32_t type)
{
    return type < plot->shapes.count ? plot->shapes.items[type] : EB_SHAPE_RING;
}

bool
EbHasMarker(const EbPlot *plot, EbRow row)
{
    const uint32_t number = (uint32_t)EbColumnAt(&plot->base->columns, EB_COLUMN_TYPE, row);
    return plot->base->types.items[number]->isSearchable && !EbIsTypeHidden(plot, number);
}

void
EbDrawMarker(const EbPlot *plot, EbRow row)
{
    const EbEvent event = EbEventAt(plot->base, row);
    EbBox bar;
    if (EbBarOfContext(plot, event.context, &bar)) {
        const EbShape shape = ShapeOfType(plot, event.type);
        const int x = bar.left + EbPixelOf(&plot->strip, event.time);
        const int y = bar.top - plot->style.stamps[shape].size / 2 - EbScaled(&plot->style, 1) - 1;
        EbDrawShape(&plot->raster, &plot->style, shape, x, y, plot->style.markers[shape]);
    }
}

/* User events are rare and informative, so a nearby marker never suppresses them. */
static bool
IsUserEvent(const EbPlot *plot, EbRow row)
{
    return ShapeOfType(plot, EbEventAt(plot->base, row).type) == EB_SHAPE_DIAMOND;
}

void
EbDrawMarkers(const EbPlot *plot, uint32_t context)
{
    const EbRowList *list = &EbContextOf(plot->base, context)->rows;
    const size_t first = EbCountUpTo(plot->base, list, plot->strip.from - 1);
    const size_t count = EbCountUpTo(plot->base, list, plot->strip.to) - first;
    const size_t room = (size_t)(plot->strip.width / EbScaled(&plot->style, SPACING));
    EbRow rows[SCANNED];
    size_t markers = 0;
    if (count > SCANNED) {
        return;
    }
    EbRowListCopy(list, first, count, rows);
    for (size_t i = 0; i < count && markers <= room; i++) {
        if (EbHasMarker(plot, rows[i])) {
            rows[markers++] = rows[i];
        }
    }
    int free = 0;
    for (size_t i = 0; markers <= room && i < markers; i++) {
        const int x = EbPixelOf(&plot->strip, EbTimeAt(plot->base, rows[i]));
        if (x >= free || IsUserEvent(plot, rows[i])) {
            EbDrawMarker(plot, rows[i]);
            free = x + EbScaled(&plot->style, CLOSEST);
        }
    }
}

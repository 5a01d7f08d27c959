/*
 * Draws the rows of a timeline over a range of time. A plot draws no text, since the caller owns
 * the fonts: it lists the labels and their boxes instead. An EbPlotRow is a row of the picture,
 * whereas an EbRow is an event.
 *
 * A new kind of row is one function like EbDrawContextRow, and one entry in plot.c's table.
 */
#ifndef EB_PLOT_H
#define EB_PLOT_H

#include "timeline/folds.h"

typedef struct EbPlot EbPlot;
typedef struct EbPlotRow EbPlotRow;

typedef enum EbRowSubject { EB_OF_CONTEXT, EB_OF_CPU, EB_OF_GROUP } EbRowSubject;

typedef struct EbRowKind {
    const char *name;
    EbRowSubject subject;
    bool (*draw)(EbPlot *plot, const EbPlotRow *row, EbBox box);
} EbRowKind;

struct EbPlotRow {
    const EbRowKind *kind;
    uint32_t subject;
    int top; /* from the top of the first row */
    int height;
};

/* From each subject to its place among the rows, or EB_NONE if it is not shown. */
typedef EB_ARRAY(uint32_t) EbRowPlaces;

typedef struct EbLabel {
    EbBox box;
    const char *text;
} EbLabel;

typedef struct EbPathStep {
    EbTime start;
    EbTime end;
    uint32_t context;
    uint32_t awaited; /* whose row serves if `context` has none */
    bool isEarly;     /* before the job's release */
    bool isUnknown;
} EbPathStep;

/* In the order of time. */
typedef EB_ARRAY(EbPathStep) EbCriticalPath;

/* With only `base` and `pyramid` set, a plot is valid and has no rows. */
struct EbPlot {
    EbBase *base;
    EbPyramid *pyramid;
    EbStyle style;
    EB_ARRAY(EbPlotRow) rows;
    EbRowPlaces rowOfContext;
    EbRowPlaces rowOfFold;
    EbFolds folds;
    EbCriticalPath path;
    EB_ARRAY(bool) isTypeHidden;
    EB_ARRAY(EbShape) shapes; /* by type */

    /* The picture that is being drawn. */
    EbRaster raster;
    EbBox area;
    int scroll; /* pixels scrolled off the top of the area */
    EbStrip strip;
    EB_ARRAY(EbLabel) labels;
    EbArena labelTexts; /* label texts that the base does not hold */
};

/* The table ends with a NULL name. */
const EbRowKind *EbRowKinds(void);

void EbPlotClearRows(EbPlot *plot);
bool EbPlotAddRow(EbPlot *plot, const EbRowKind *kind, uint32_t subject, int height);
void EbPlotFree(EbPlot *plot);

/* Draws the rows within the area of the plot's raster, and lists their labels. */
bool EbPlotDraw(EbPlot *plot, EbBox area, int scroll, EbTime from, EbTime to);

/* False if the context has no row. Else gives the box of its bar, which may be out of sight. */
bool EbBarOfContext(const EbPlot *plot, uint32_t context, EbBox *bar);

/* The same, but a context in a folded group has the bar of the heading. */
bool EbBarOrFoldOf(const EbPlot *plot, uint32_t context, EbBox *bar);

/* The part of a row in which states are drawn. Event markers go above it. */
EbBox EbBarOf(const EbStyle *style, EbBox row);

static inline bool
EbIsTypeHidden(const EbPlot *plot, uint32_t type)
{
    return type < plot->isTypeHidden.count && plot->isTypeHidden.items[type];
}

/* The next or previous event of a shown context and type, or of one context; else EB_NONE. */
EbRow EbPlotStep(const EbPlot *plot, EbRow row, bool isForward, uint32_t context);

/* states.c */
bool EbDrawContextRow(EbPlot *plot, const EbPlotRow *row, EbBox box);
bool EbDrawCpuRow(EbPlot *plot, const EbPlotRow *row, EbBox box);
bool EbDrawFoldedRow(EbPlot *plot, const EbPlotRow *row, EbBox box);

/* bars.c. Calls that are deeper than the lanes are not drawn. */
enum { EB_MAX_LANES = 64 };
int EbCallsRowHeight(const EbStyle *style, size_t levels);
bool EbDrawCallsRow(EbPlot *plot, const EbPlotRow *row, EbBox box);

/* The entry of a call in the time range, `y` below the row's top, or EB_NONE. Index calls first. */
EbRow EbCallAt(const EbPlot *plot, uint32_t context, int y, EbTime from, EbTime to);

/* markers.c. A marker stands for one event. A row too crowded to read has no markers. */

/* Once `shapes` is filled in, gives unused shapes to the classes that have the default ring. */
void EbLendShapes(EbPlot *plot);
void EbDrawMarkers(const EbPlot *plot, uint32_t context);
void EbDrawMarker(const EbPlot *plot, EbRow row);
bool EbHasMarker(const EbPlot *plot, EbRow row);

/* links.c. Links too are drawn only where there is room. */
bool EbDrawSwitches(const EbPlot *plot);
bool EbDrawWakeups(const EbPlot *plot);

/* critical.c. A path is drawn in two layers: behind the rows, and over them. */
bool EbDrawWithPath(EbPlot *plot, bool (*drawRows)(EbPlot *));
void EbDrawPathStep(const EbPlot *plot, const EbPathStep *step, EbBox box);

/* gaps.c */
void EbDrawGaps(const EbPlot *plot, const EbPlotRow *row, EbBox box);

/* overview.c */
bool EbDrawOverview(EbPlot *plot, EbBox box);

#endif

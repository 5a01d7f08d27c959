/*
 * eventbase::Painter creates a command that draws a base into a picture and does hit testing. The
 * command is private to library/viewer, which does the layout, and is deleted with its base. Times
 * are integer nanoseconds, colours are 0xRRGGBB, and boxes are {left top right bottom}.
 */
#ifndef EB_PAINTER_H
#define EB_PAINTER_H

#include "tcl/handle.h"
#include "timeline/plot.h"

enum { EB_MAX_SIDE = 32767 };

typedef struct EbPainter {
    EbDependent dependent;
    EbPlot plot;
    Tcl_Obj *shapes;  /* a dict from event class to marker shape; the default is the ring */
    Tcl_Obj *picture; /* the bytes of a PPM file, in which the plot's raster lies */
} EbPainter;

static inline EbPlot *
EbPlotOf(const EbCall *call)
{
    return &((EbPainter *)call->clientData)->plot;
}

static inline int
EbOutcome(const EbCall *call, bool isGood)
{
    return isGood ? TCL_OK : EbTclError(call->package);
}

/* These leave their error in the interpreter. */
bool EbGetWithin(const EbCall *call, Tcl_Obj *word, int64_t least, int64_t most, int64_t *number);
bool EbGetContext(const EbCall *call, Tcl_Obj *word, uint32_t *context);
bool EbGetElements(const EbCall *call, Tcl_Obj *list, Tcl_Size expected, Tcl_Obj ***elements);
bool EbGetBox(const EbCall *call, int reach, EbBox *box); /* from the first argument */
bool EbGetArea(const EbCall *call, EbBox *box); /* likewise, and at least one pixel wide */
bool EbGetColor(const EbCall *call, Tcl_Obj *word, EbColor *color);

/* painterseries.c */
EbSubcommandProc EbPainterChart;
EbSubcommandProc EbPainterExtremes;
EbSubcommandProc EbPainterLoad;
EbSubcommandProc EbPainterNearestPoint;
EbSubcommandProc EbPainterSeriesAt;

/* painterrows.c */
EbSubcommandProc EbPainterGroups;
EbSubcommandProc EbPainterIndexGroups;
EbSubcommandProc EbPainterPath;
EbSubcommandProc EbPainterPathSample;
EbSubcommandProc EbPainterRows;

/* probe.c */
EbSubcommandProc EbPainterActive;
EbSubcommandProc EbPainterContexts;
EbSubcommandProc EbPainterEvent;
EbSubcommandProc EbPainterExtent;
EbSubcommandProc EbPainterLatest;
EbSubcommandProc EbPainterNearest;
EbSubcommandProc EbPainterRunner;
EbSubcommandProc EbPainterStep;

/* probecalls.c */
EbSubcommandProc EbPainterCall;
EbSubcommandProc EbPainterCallRows;

#endif

/*
 * eventbase::Painter makes a command that draws a base into a picture, and says what lies where.
 * The scripts in library/viewer lay the picture out. It is private to them, takes times as whole
 * nanoseconds, colours as 0xRRGGBB and boxes as {left top right bottom}, and goes with its base.
 */
#ifndef EB_PAINTER_H
#define EB_PAINTER_H

#include "tcl/handle.h"
#include "timeline/plot.h"

typedef struct EbPainter {
    EbDependent dependent;
    EbPlot plot;
    Tcl_Obj *shapes;  /* a dict from classes of event to their shapes; any other has the ring */
    Tcl_Obj *picture; /* the bytes of a PPM file, in which the plot's raster lies */
} EbPainter;

static inline EbPlot *
EbPlotOf(const EbCall *call)
{
    return &((EbPainter *)call->clientData)->plot;
}

/* These leave their error in the interpreter. */
bool EbGetWithin(const EbCall *call, Tcl_Obj *word, int64_t least, int64_t most, int64_t *number);
bool EbGetContext(const EbCall *call, Tcl_Obj *word, uint32_t *context);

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

/*
 * eventbase::Series measures a series, and creates a command that holds it. The command is private
 * to the script library, and is deleted with its base. Times are integer nanoseconds.
 */
#ifndef EB_SERIESCMD_H
#define EB_SERIESCMD_H

#include "tcl/handle.h"
#include "timeline/series/series.h"

/* The series of a command, which must be of this base. NULL with the engine's error. */
const EbSeries *EbFindSeries(const EbHandle *handle, Tcl_Obj *name);

/* A whole number where it is one. */
Tcl_Obj *EbNewSeriesValue(double value);

/* A dict: time value length context seq isAtLeast isMiss, each of which may be empty. Or NULL. */
Tcl_Obj *EbNewSeriesPoint(EbHandle *handle, const EbSeries *series, size_t index);

/* A dict: title kind shape limit count from to caveats. */
Tcl_Obj *EbNewSeriesInfo(const EbSeries *series, Tcl_Obj *title, Tcl_Obj *caveats);

/* seriesspec.c */

/* An object as a series takes it and shows it: by its label, or else by its id in hexadecimal. */
void EbAppendObjectWord(EbBuffer *text, const EbBase *base, EbObjectKey object);

/* Measures what the words name. Gives a new title, and a new list of caveats. */
bool EbMeasureSpec(const EbCall *call, Tcl_Obj *spec, EbSeries *series, Tcl_Obj **title,
                   Tcl_Obj **caveats);

#endif

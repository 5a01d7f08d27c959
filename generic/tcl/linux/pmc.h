/*
 * What eventbase::pmc shares with eventbase::Record. Both are for Linux only.
 */
#ifndef EB_PMC_H
#define EB_PMC_H

#include "tcl/linux/counter.h"
#include "tcl/package.h"

/* Allocates a counter, and returns its event; or NULL, with the error in the interpreter. */
const EbCounterEvent *EbAllocateNamedCounter(EbPackage *package, Tcl_Obj *name, int pid,
                                             EbCounter *counter);

/* Sets the interpreter's error from errno, and returns TCL_ERROR. The reason may be NULL. */
int EbPosixError(Tcl_Interp *interp, const char *action, Tcl_Obj *subject, const char *reason);

#endif

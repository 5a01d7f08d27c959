/*
 * The commands that ebtest has only on Unix.
 */
#ifndef COMMANDS_H
#define COMMANDS_H

#include <tcl.h>

void CreateTerminalCommands(Tcl_Interp *interp);

#endif

/*
 * What the system knows of a terminal. unix/terminal.c and win/terminal.c supply it.
 */
#ifndef EB_TERMINAL_H
#define EB_TERMINAL_H

#include <stdbool.h>

typedef struct EbTerminal {
    unsigned columns; /* 0 if the terminal does not say */
    bool takesColor;  /* as escape sequences */
} EbTerminal;

/* `handle` is the system's, as Tcl passes one. Returns false if that is no terminal. */
bool EbDescribeTerminal(void *handle, EbTerminal *terminal);

#endif

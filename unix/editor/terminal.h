/*
 * The terminal while a line is edited: its keys, and the signals that concern it. Ctrl-C is not
 * among those, as it reaches the editor as a cancel of the script.
 */
#ifndef EB_EDITOR_TERMINAL_H
#define EB_EDITOR_TERMINAL_H

#include <stdbool.h>

/* Call it once. It fails with errno. */
bool EbTerminalInit(void);

/*
 * Between these two, the terminal marks what is pasted, and gets its present modes back if the
 * process exits, is killed or is stopped.
 */
void EbTerminalTake(void);
void EbTerminalGiveBack(void);

typedef enum EbTerminalNews {
    EB_TERMINAL_QUIET,
    EB_TERMINAL_BYTE,
    EB_TERMINAL_CLOSED,
    EB_TERMINAL_RESIZED,
    EB_TERMINAL_CONTINUED /* after a stop, which has given it back */
} EbTerminalNews;

/* Handles one of Tcl's events. It reads no more than a byte, as the rest may be a command's. */
EbTerminalNews EbTerminalAwait(char *byte);

#endif

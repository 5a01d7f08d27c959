/*
 * The terminal while a line is edited: its keys, and the signals that concern it. Ctrl-C is not
 * among those, as it reaches the editor as a cancel of the script.
 */
#ifndef EB_KEYBOARD_H
#define EB_KEYBOARD_H

#include <stdbool.h>

/* Call it once. A terminal can mark where pasted text starts and ends. */
bool EbKeyboardInit(bool marksPastes);

/* Between these two, the terminal gets its modes back if the process exits, dies or is stopped. */
void EbKeyboardTake(void);
void EbKeyboardGiveBack(void);

typedef enum EbKeyboardNews {
    EB_KEYBOARD_QUIET,
    EB_KEYBOARD_BYTE,
    EB_KEYBOARD_CLOSED,
    EB_KEYBOARD_RESIZED,
    EB_KEYBOARD_CONTINUED /* after a stop, which has given it back */
} EbKeyboardNews;

/* Handles one of Tcl's events. It reads no more than a byte, as the rest may be a command's. */
EbKeyboardNews EbKeyboardAwait(char *byte);

#endif

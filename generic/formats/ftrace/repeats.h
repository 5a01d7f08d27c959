/*
 * Remembers recent lines. Most of a scheduler's lines repeat an earlier line in all but the time,
 * and such a line needs no parsing: its record is a copy of the earlier line's.
 */
#ifndef EB_REPEATS_H
#define EB_REPEATS_H

#include "formats/ftrace/types.h"

enum { EB_REPEAT_BITS = 14 };

/* Starts as zeros. */
typedef struct EbRepeats {
    struct EbRepeat *byHash[1 << EB_REPEAT_BITS];
    struct EbRepeat **slot; /* for the line that was last looked for, or NULL if it is unfit */
    EbSpan stamp;           /* of that line */
} EbRepeats;

/* If the line is a repeat, sets the head, except for its body, and returns the earlier record. */
const EbTextRecord *EbFindRepeat(EbRepeats *repeats, EbSpan line, EbLineHead *head);

/* Remembers the line that was last looked for. */
bool EbRememberLine(EbRepeats *repeats, EbArena *arena, EbSpan line, const EbLineHead *head,
                    const EbTextRecord *record);

#endif

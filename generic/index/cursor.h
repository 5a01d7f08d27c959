/*
 * A position in a base, which steps through the events that match its locks (see selection.h). A
 * cursor holds a row number, and so stays valid while the base grows.
 */
#ifndef EB_CURSOR_H
#define EB_CURSOR_H

#include "index/selection.h"

/* With only `base` set, a cursor is unlocked and on the first event. */
typedef struct EbCursor {
    EbBase *base;
    EbRow row;
    bool isPastEnd;         /* the cursor is just before `row`, which does not exist yet */
    EbSelection *selection; /* NULL when nothing is locked */
    size_t nextPlace;       /* 1 + the index of `row` in the selection; 0 if unknown */
} EbCursor;

typedef enum EbMove { EB_MOVE_FAILED = -1, EB_STAYED, EB_MOVED } EbMove;

EbCursorLocks EbLocksOfCursor(const EbCursor *cursor);

/* Never moves the cursor. */
bool EbCursorLock(EbCursor *cursor, const EbCursorLocks *locks);

EbMove EbCursorNext(EbCursor *cursor);
EbMove EbCursorPrevious(EbCursor *cursor);

/* Goes to the first allowed event at or after the time; EB_STAYED means past the end. */
EbMove EbCursorSeek(EbCursor *cursor, EbTime time);

void EbCursorFree(EbCursor *cursor);

#endif

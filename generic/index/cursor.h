/*
 * A position in a base that moves among the events that its locks allow. It holds a row number, and
 * so stays valid while the base grows.
 */
#ifndef EB_CURSOR_H
#define EB_CURSOR_H

#include "index/selection.h"

/* All zeros but for the base is an unlocked cursor on the first event. */
typedef struct EbCursor {
    EbBase *base;
    EbRow row;
    bool isPastEnd;         /* then it is just before `row`, which does not exist yet */
    EbSelection *selection; /* NULL when nothing is locked */
    size_t nextPlace;       /* after the row's in the selection; 0 if that is not known */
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

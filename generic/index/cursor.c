#include "index/cursor.h"

EbCursorLocks
EbLocksOfCursor(const EbCursor *cursor)
{
    return cursor->selection ? cursor->selection->locks : (EbCursorLocks){.context = EB_NONE};
}

bool
EbCursorLock(EbCursor *cursor, const EbCursorLocks *locks)
{
    EbSelection *selection = NULL;
    if (locks->context != EB_NONE || locks->type || locks->hasObject) {
        selection = EbSelect(cursor->base, locks);
        if (!selection) {
            return false;
        }
    }
    EbSelectionRelease(cursor->selection);
    cursor->selection = selection;
    cursor->nextPlace = 0;
    return true;
}

void
EbCursorFree(EbCursor *cursor)
{
    EbSelectionRelease(cursor->selection);
    cursor->selection = NULL;
}

static inline EbMove
MoveTo(EbCursor *cursor, EbRow row)
{
    cursor->row = row;
    cursor->isPastEnd = false;
    return EB_MOVED;
}

static inline EbMove
MoveToPlace(EbCursor *cursor, const EbRowList *rows, size_t place)
{
    if (place >= EbRowListCount(rows)) {
        return EB_STAYED;
    }
    cursor->nextPlace = place + 1;
    return MoveTo(cursor, EbRowListAt(rows, place));
}

EbMove
EbCursorNext(EbCursor *cursor)
{
    const EbRow next = cursor->row + !cursor->isPastEnd;
    if (!cursor->selection) {
        return next < EbBaseCount(cursor->base) ? MoveTo(cursor, next) : EB_STAYED;
    }
    const EbRowList *rows = EbSelectedRows(cursor->base, cursor->selection);
    if (!rows) {
        return EB_MOVE_FAILED;
    }
    return MoveToPlace(cursor, rows,
                       cursor->nextPlace > 0 ? cursor->nextPlace : EbRowListSeek(rows, next));
}

EbMove
EbCursorPrevious(EbCursor *cursor)
{
    if (!cursor->selection) {
        return cursor->row > 0 ? MoveTo(cursor, cursor->row - 1) : EB_STAYED;
    }
    const EbRowList *rows = EbSelectedRows(cursor->base, cursor->selection);
    if (!rows) {
        return EB_MOVE_FAILED;
    }
    const size_t place =
        cursor->nextPlace > 0 ? cursor->nextPlace - 1 : EbRowListSeek(rows, cursor->row);
    return place > 0 ? MoveToPlace(cursor, rows, place - 1) : EB_STAYED;
}

EbMove
EbCursorSeek(EbCursor *cursor, EbTime time)
{
    const EbRow row = EbColumnsSeek(&cursor->base->columns, time);
    if (cursor->selection) {
        const EbRowList *rows = EbSelectedRows(cursor->base, cursor->selection);
        if (!rows) {
            return EB_MOVE_FAILED;
        }
        if (MoveToPlace(cursor, rows, EbRowListSeek(rows, row)) == EB_MOVED) {
            return EB_MOVED;
        }
    } else if (row < EbBaseCount(cursor->base)) {
        return MoveTo(cursor, row);
    }
    cursor->row = EbBaseCount(cursor->base);
    cursor->isPastEnd = true;
    cursor->nextPlace = 0;
    return EB_STAYED;
}

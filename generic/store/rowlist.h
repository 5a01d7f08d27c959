/*
 * An ascending list of row numbers that only grows: the form of every index. Full chunks are
 * packed into an arena that the list's owner supplies; the rest waits in a plain array.
 */
#ifndef EB_ROWLIST_H
#define EB_ROWLIST_H

#include "store/packed.h"
#include "util/memory.h"

/* An event's place in the log, from 0. */
typedef uint32_t EbRow;

enum { EB_CHUNK_ROWS = 256 };

/* All zeros is an empty list. */
typedef struct EbRowList {
    EB_ARRAY(EbRow) tail;
    EB_ARRAY(EbPacked) chunks;
} EbRowList;

static inline size_t
EbRowListCount(const EbRowList *list)
{
    return list->chunks.count * EB_CHUNK_ROWS + list->tail.count;
}

static inline EbRow
EbRowListAt(const EbRowList *list, size_t place)
{
    const size_t chunk = place / EB_CHUNK_ROWS;
    return chunk < list->chunks.count
               ? (EbRow)EbPackedAt(&list->chunks.items[chunk], place % EB_CHUNK_ROWS)
               : list->tail.items[place - list->chunks.count * EB_CHUNK_ROWS];
}

bool EbRowListMakeRoom(EbRowList *list, EbArena *arena);

static inline bool
EbRowListAppend(EbRowList *list, EbArena *arena, EbRow row)
{
    if (EB_RARELY(list->tail.count == list->tail.capacity) && !EbRowListMakeRoom(list, arena)) {
        return false;
    }
    list->tail.items[list->tail.count++] = row;
    return true;
}

/* The place of the first row that is at least `row`, or else the count. */
size_t EbRowListSeek(const EbRowList *list, EbRow row);

/* The last row before `row`, or else EB_NONE. */
static inline EbRow
EbRowListBefore(const EbRowList *list, EbRow row)
{
    const size_t place = EbRowListSeek(list, row);
    return place > 0 ? EbRowListAt(list, place - 1) : EB_NONE;
}

void EbRowListCopy(const EbRowList *list, size_t place, size_t count, EbRow *rows);
void EbRowListFree(EbRowList *list, EbEngine *engine);

#endif

#include "store/rowlist.h"

#include <string.h>

bool
EbRowListMakeRoom(EbRowList *list, EbArena *arena)
{
    /* The tail doubles from 4, and so comes to be exactly one chunk. */
    if (list->tail.count < EB_CHUNK_ROWS) {
        return EB_RESERVE(arena->engine, &list->tail, 1);
    }
    const size_t count = list->chunks.count;
    EbPacked chunk = {.width = count > 0 ? list->chunks.items[count - 1].width : 0};
    if (!EbPack32(arena, list->tail.items, EB_CHUNK_ROWS, list->tail.items[0], &chunk) ||
        !EB_PUSH(arena->engine, &list->chunks, chunk)) {
        return false;
    }
    list->tail.count = 0;
    return true;
}

size_t
EbRowListSeek(const EbRowList *list, EbRow row)
{
    if (list->tail.count > 0 && list->tail.items[0] < row) {
        const EbPacked tail = {list->tail.items, 0, sizeof(EbRow)};
        return list->chunks.count * EB_CHUNK_ROWS + EbPackedSeek(&tail, list->tail.count, row);
    }
    size_t low = 0;
    size_t high = list->chunks.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (list->chunks.items[middle].origin < row) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low == 0) {
        return 0;
    }
    low--;
    return low * EB_CHUNK_ROWS + EbPackedSeek(&list->chunks.items[low], EB_CHUNK_ROWS, row);
}

void
EbRowListCopy(const EbRowList *list, size_t place, size_t count, EbRow *rows)
{
    const size_t packedCount = list->chunks.count * EB_CHUNK_ROWS;
    while (count > 0 && place < packedCount) {
        const size_t first = place % EB_CHUNK_ROWS;
        const size_t taken = count < EB_CHUNK_ROWS - first ? count : EB_CHUNK_ROWS - first;
        EbUnpack32(&list->chunks.items[place / EB_CHUNK_ROWS], first, taken, rows);
        place += taken;
        rows += taken;
        count -= taken;
    }
    if (count > 0) {
        memcpy(rows, list->tail.items + (place - packedCount), count * sizeof *rows);
    }
}

void
EbRowListFree(EbRowList *list, EbEngine *engine)
{
    EbFree(engine, list->tail.items);
    EbFree(engine, list->chunks.items);
}

#include "store/rollback.h"

#include "store/derived.h"

/* Needs no allocation: once a list has filled a chunk, its tail has room for a whole chunk. */
static void
Shorten(EbRowList *list, size_t count)
{
    const size_t chunk = count / EB_CHUNK_ROWS;
    if (chunk < list->chunks.count) {
        EbRowListCopy(list, chunk * EB_CHUNK_ROWS, EB_CHUNK_ROWS, list->tail.items);
        list->chunks.count = chunk;
    }
    list->tail.count = count % EB_CHUNK_ROWS;
}

/* Contexts get their first rows in the order of their creation, so the empty ones are last. */
static void
DropEmptyContexts(EbBase *base)
{
    EbContexts *contexts = &base->contexts;
    while (contexts->all.count > 0) {
        EbContext *last = &contexts->all.items[contexts->all.count - 1];
        if (EbRowListCount(&last->rows) > 0) {
            break;
        }
        EbRowListFree(&last->rows, base->engine);
        contexts->all.count--;
    }
    for (size_t i = 0; i < contexts->byName.entries.count; i++) {
        EbName *name = &contexts->byName.entries.items[i];
        name->value = name->value < contexts->all.count ? name->value : EB_NONE;
    }
}

void
EbRollBack(EbBase *base)
{
    base->columns.draft.count = EbBaseCount(base) - base->columns.draft.first;
    for (size_t i = 0; i < base->contexts.all.count; i++) {
        EbRowList *rows = &base->contexts.all.items[i].rows;
        const size_t published = EbRowListSeek(rows, EbBaseCount(base));
        if (published < EbRowListCount(rows)) {
            Shorten(rows, published);
        }
    }
    DropEmptyContexts(base);
    EbInvalidateDerived(base);
}

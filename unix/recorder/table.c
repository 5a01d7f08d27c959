#include "table.h"

#include "file.h"

enum { FEWEST_SLOTS = 1024 };

static void
Place(EbTable *table, const EbSlot *entry)
{
    size_t i = EbHomeOf(table, entry->key[0], entry->key[1]);
    while (table->slots[i].key[0] != 0) {
        i = (i + 1) & table->mask;
    }
    table->used++;
    table->slots[i].key[1] = entry->key[1];
    table->slots[i].value = entry->value;
    EB_STORE(&table->slots[i].key[0], entry->key[0]);
}

static EbTable *
Rebuild(const EbTable *old)
{
    size_t live = 0;
    for (size_t i = 0; old && i <= old->mask; i++) {
        live += old->slots[i].key[0] > EB_FORGOTTEN;
    }
    size_t size = FEWEST_SLOTS;
    while (size < 4 * live) {
        size *= 2;
    }
    EbTable *table = EbMapMemory(sizeof *table + size * sizeof *table->slots);
    if (!table) {
        EbNoteLoss(CALLS_LOST_TO_MEMORY);
        return NULL;
    }
    table->mask = size - 1;
    for (size_t i = 0; old && i <= old->mask; i++) {
        if (old->slots[i].key[0] > EB_FORGOTTEN) {
            Place(table, &old->slots[i]);
        }
    }
    return table;
}

bool
EbInsert(EbTable **handle, uint64_t first, uint64_t second, uint64_t value)
{
    EbTable *table = *handle;
    if (!table || table->used > table->mask / 2) {
        table = Rebuild(table);
    }
    if (table) {
        Place(table, &(EbSlot){{first, second}, value});
        EB_STORE(handle, table);
    }
    return table;
}

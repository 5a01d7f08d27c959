/*
 * A hash table that any thread may read without a lock while another thread adds to it. After
 * growing, the old table is never freed, as a reader may still be using it.
 */
#ifndef EB_RECORDER_TABLE_H
#define EB_RECORDER_TABLE_H

#include "system.h"

/* No key starts with 0, which marks a free slot, nor with 1, which marks a forgotten one. */
enum { EB_FORGOTTEN = 1 };

typedef struct EbSlot {
    uint64_t key[2];
    uint64_t value;
} EbSlot;

typedef struct EbTable {
    size_t mask;
    size_t used;
    EbSlot slots[];
} EbTable;

EB_ALWAYS_INLINE size_t
EbHomeOf(const EbTable *table, uint64_t first, uint64_t second)
{
    return ((first * 31 + second) * UINT64_C(0x9e3779b97f4a7c15) >> 32) & table->mask;
}

/* 0 if the key is absent. A table starts as NULL. */
EB_ALWAYS_INLINE uint64_t
EbLookUp(EbTable *const *handle, uint64_t first, uint64_t second)
{
    const EbTable *table = EB_LOAD(handle);
    if (!table) {
        return 0;
    }
    for (size_t i = EbHomeOf(table, first, second);; i = (i + 1) & table->mask) {
        const uint64_t found = EB_LOAD(&table->slots[i].key[0]);
        if (found == first && table->slots[i].key[1] == second) {
            return table->slots[i].value;
        }
        if (found == 0) {
            return 0;
        }
    }
}

/* Call only in a pause, with the process's lock. */
bool EbInsert(EbTable **handle, uint64_t first, uint64_t second, uint64_t value);

#endif

/*
 * Sorts events by their fields.
 */
#ifndef EB_ORDER_H
#define EB_ORDER_H

#include "query/scan.h"

typedef struct EbSortKey {
    EbField field;
    bool isDescending;
} EbSortKey;

typedef EB_ARRAY(EbRow) EbSortedRows;

/*
 * Fills an empty array with the rows that pass the filter. In either direction, numbers come before
 * texts, and those before events that lack the field. Equal events keep their order. The caller
 * frees the array, even after a failure.
 */
bool EbSortEvents(EbFilter *filter, const EbSortKey *keys, size_t keyCount, EbSortedRows *rows);

#endif

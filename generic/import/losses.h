/*
 * What a log of records lacks: its gaps, and the warnings that say why it is incomplete.
 */
#ifndef EB_LOSSES_H
#define EB_LOSSES_H

#include <stdarg.h>

#include "store/base.h"

/* Starts as zeros. The owner frees the items of `pending`. */
typedef struct EbLosses {
    EB_ARRAY(EbGap) pending; /* by the target's clock; those that are not gaps of the base yet */
    uint64_t damageCount;
    const char *lastDamage; /* among the warnings */
} EbLosses;

/* Marks the log as incomplete. Only the first few warnings are kept. */
bool EbNoteDamage(EbLosses *losses, EbBase *base, uint64_t offset, const char *format,
                  va_list arguments);

/* Makes gaps of the pending losses. The first event must have set the base's origin. */
bool EbListGaps(EbLosses *losses, EbBase *base);

/* Call this after the last event and the last warning. */
bool EbEndLosses(EbLosses *losses, EbBase *base);

#endif

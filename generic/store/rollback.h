/*
 * Undoes a reader's unfinished work, so that a live base stays usable after the reader fails.
 */
#ifndef EB_ROLLBACK_H
#define EB_ROLLBACK_H

#include "store/base.h"

/* Drops the unpublished rows, and any context that is then left with no rows. It cannot fail. */
void EbRollBack(EbBase *base);

#endif

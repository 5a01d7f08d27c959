/*
 * For a base that is in use while it is read, and so must outlast its reader's failure.
 */
#ifndef EB_ROLLBACK_H
#define EB_ROLLBACK_H

#include "store/base.h"

/* Forgets the rows that were not published, and contexts that have no others. It cannot fail. */
void EbRollBack(EbBase *base);

#endif

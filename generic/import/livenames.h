/*
 * The names of tasks in a live log, for a kernel whose tasks are often renamed. While the log
 * grows, each task has its latest name. At its end, tasks of one name are numbered as a load
 * numbers them.
 */
#ifndef EB_LIVENAMES_H
#define EB_LIVENAMES_H

#include "import/maps/model.h"

bool EbApplyLatestNames(EbMapped *model);

/* Call this before EbEndRules, which then names the tasks as if they had had no names. */
bool EbWithdrawNames(const EbMapped *model);

#endif

/*
 * When a context runs, by the states of its events.
 */
#ifndef EB_RUNS_H
#define EB_RUNS_H

#include "store/base.h"

static inline bool
EbIsReady(uint32_t state)
{
    return !(state & (EB_RUNNING | EB_WAIT_BITS | EB_STATE_UNKNOWN));
}

/* The first row from `row` on at which the context runs, or EB_NONE. */
EbRow EbNextRun(const EbBase *base, uint32_t context, EbRow row);

/* The row at which the context's last run before `row` began, or EB_NONE. */
EbRow EbLastRun(const EbBase *base, uint32_t context, EbRow row);

#endif

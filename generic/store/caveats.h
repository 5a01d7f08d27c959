/*
 * A caveat is a reason to doubt a result. A reader records those that hold for the log itself, and
 * an analysis adds its own (analysis/doubt.h). No rule passes while a caveat bears on it, unless
 * the result has bounds that allow for the caveat.
 */
#ifndef EB_CAVEATS_H
#define EB_CAVEATS_H

#include "store/base.h"

/* The `to` of a caveat that lasts to the end of the log. */
#define EB_FOREVER INT64_MAX

/*
 * For readers: records a caveat on a stretch of the log's time, and adds its text to the warnings.
 * A gap needs none, and nor does a log that is marked as not complete.
 */
bool EbBaseDoubt(EbBase *base, EbCaveatKind kind, EbTime from, EbTime to, const char *format, ...)
    EB_PRINTF(5);

/*
 * The same for one task over the whole log, with no warning. The text must outlast the base, and is
 * shown after the task's name.
 */
bool EbBaseDoubtTask(EbBase *base, uint32_t context, EbCaveatKind kind, const char *text);

#endif

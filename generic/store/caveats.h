/*
 * A caveat is a reason to doubt a result. A reader records the caveats of the log itself, and an
 * analysis adds its own (analysis/doubt.h). A CI rule cannot pass while a caveat affects its
 * result, unless the result has bounds that allow for the caveat.
 */
#ifndef EB_CAVEATS_H
#define EB_CAVEATS_H

#include "store/base.h"

/* The `to` of a caveat that lasts to the end of the log. */
#define EB_FOREVER INT64_MAX

/*
 * For readers: records a caveat on a time range, and adds its text to the warnings. Gaps and
 * incomplete logs are doubted already, and need no caveat.
 */
bool EbBaseDoubt(EbBase *base, EbCaveatKind kind, EbTime from, EbTime to, const char *format, ...)
    EB_PRINTF(5);

/*
 * Records a caveat on one task for the whole log, with no warning. The text is shown after the
 * task's name, and must outlive the base.
 */
bool EbBaseDoubtTask(EbBase *base, uint32_t context, EbCaveatKind kind, const char *text);

#endif

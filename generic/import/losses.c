#include "import/losses.h"

#include <inttypes.h>

#include "store/gaps.h"

enum { MOST_WARNINGS = 10 };

bool
EbNoteDamage(EbLosses *losses, EbBase *base, uint64_t offset, const char *format, va_list arguments)
{
    if (++losses->damageCount > MOST_WARNINGS) {
        return true;
    }
    char text[EB_MESSAGE_SPACE];
    EbFormatMessage(text, format, arguments);
    base->info.isComplete = false;
    base->info.damageOffset = offset;
    if (!EbBaseWarn(base, "%s", text)) {
        return false;
    }
    losses->lastDamage = base->info.warnings.items[base->info.warnings.count - 1];
    return true;
}

bool
EbListGaps(EbLosses *losses, EbBase *base)
{
    EbLogInfo *info = &base->info;
    if (losses->pending.count == 0) {
        return true;
    }
    for (size_t i = 0; i < losses->pending.count; i++) {
        EbGap gap = losses->pending.items[i];
        gap.from = gap.from > info->origin ? gap.from - info->origin : 0;
        gap.to = gap.to > info->origin ? gap.to - info->origin : 0;
        if (!EB_PUSH(base->engine, &info->gaps, gap)) {
            return false;
        }
    }
    losses->pending.count = 0;
    EbSortGaps(base);
    return true;
}

/* The last warning of an incomplete log must say why it is incomplete, as -strict quotes it. */
static bool
EndWithDamage(const EbLosses *losses, EbBase *base)
{
    if (losses->damageCount > MOST_WARNINGS) {
        return EbBaseWarn(base, "in all, the log is damaged in %" PRIu64 " places",
                          losses->damageCount);
    }
    const char **warnings = base->info.warnings.items;
    for (size_t i = 1; i < base->info.warnings.count; i++) {
        if (warnings[i - 1] == losses->lastDamage) {
            warnings[i - 1] = warnings[i];
            warnings[i] = losses->lastDamage;
        }
    }
    return true;
}

bool
EbEndLosses(EbLosses *losses, EbBase *base)
{
    if (!EbListGaps(losses, base)) {
        return false;
    }
    for (size_t i = 0; i < base->info.gaps.count; i++) {
        EbGap *gap = &base->info.gaps.items[i];
        gap->from = gap->from < EbBaseEnd(base) ? gap->from : EbBaseEnd(base);
        gap->to = gap->to < EbBaseEnd(base) ? gap->to : EbBaseEnd(base);
    }
    EbSortGaps(base);
    return EndWithDamage(losses, base);
}

#include "util/prefault.h"

#include <stdatomic.h>

enum { STRETCH = 4 << 20 };

static void
Join(EbPrefaulter *prefaulter)
{
    if (prefaulter->hasThread) {
        EbThreadJoin(&prefaulter->thread);
        prefaulter->hasThread = false;
    }
}

static void
Prefault(void *argument)
{
    EbPrefaulter *prefaulter = argument;
    EbPopulate(prefaulter->start, STRETCH);
    prefaulter->isAtWork = false;
}

void
EbPrefaultAhead(EbPrefaulter *prefaulter, const uint8_t *position, const uint8_t *end)
{
    const uint8_t *start = prefaulter->start ? prefaulter->start + STRETCH : position;
    start = start < position ? position : start;
    /* On a busy machine the thread may be slow to run, and is then not worth waiting for. */
    if (start - position > STRETCH || end - start < STRETCH || prefaulter->isAtWork) {
        return;
    }
    Join(prefaulter);
    prefaulter->start = start;
    if (prefaulter->isByHand) {
        prefaulter->pending = start;
        return;
    }
    if (!EbHasSecondCore()) {
        return;
    }
    prefaulter->isAtWork = true;
    prefaulter->thread = (EbThread){.run = Prefault, .argument = prefaulter};
    prefaulter->hasThread = EbThreadStart(&prefaulter->thread);
}

void
EbPrefaultNow(EbPrefaulter *prefaulter)
{
    const uint8_t *start = atomic_exchange(&prefaulter->pending, NULL);
    if (start) {
        EbPopulate(start, STRETCH);
    }
}

void
EbPrefaultStop(EbPrefaulter *prefaulter)
{
    Join(prefaulter);
    prefaulter->start = NULL;
    prefaulter->isAtWork = false;
}

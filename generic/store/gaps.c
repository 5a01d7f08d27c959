#include "store/gaps.h"

#include <stdlib.h>

static int
CompareGaps(const void *left, const void *right)
{
    const EbGap *a = left;
    const EbGap *b = right;
    return a->from != b->from ? (a->from > b->from) - (a->from < b->from)
           : a->cpu != b->cpu ? (a->cpu > b->cpu) - (a->cpu < b->cpu)
                              : (a->to > b->to) - (a->to < b->to);
}

void
EbSortGaps(EbBase *base)
{
    EbGap *gaps = base->info.gaps.items;
    if (base->info.gaps.count > 0) {
        qsort(gaps, base->info.gaps.count, sizeof *gaps, CompareGaps);
    }
    for (size_t i = 0; i < base->info.gaps.count; i++) {
        gaps[i].reach = i > 0 && gaps[i - 1].reach > gaps[i].to ? gaps[i - 1].reach : gaps[i].to;
    }
}

bool
EbAppendGap(EbBase *base, EbGap gap)
{
    const size_t count = base->info.gaps.count;
    const EbTime reach = count > 0 ? base->info.gaps.items[count - 1].reach : gap.to;
    gap.reach = reach > gap.to ? reach : gap.to;
    return EB_PUSH(base->engine, &base->info.gaps, gap);
}

const EbGap *
EbFindGap(const EbBase *base, EbTime from, EbTime to, uint32_t cpu)
{
    const EbGap *gaps = base->info.gaps.items;
    size_t low = 0;
    for (size_t high = base->info.gaps.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (gaps[middle].reach > from) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    for (; low < base->info.gaps.count && gaps[low].from < to; low++) {
        const EbGap *gap = &gaps[low];
        if (gap->to > from && (cpu == EB_NONE || gap->cpu == EB_NONE || gap->cpu == cpu)) {
            return gap;
        }
    }
    return NULL;
}

static uint32_t
CpuNear(const EbBase *base, const EbRowList *rows, EbTime time)
{
    return EbCpuAt(base, EbRowListAt(rows, EbNearestPlace(base, rows, time)));
}

const EbGap *
EbGapMet(const EbBase *base, uint32_t context, EbTime from, EbTime to)
{
    const EbRowList *rows = &EbContextOf(base, context)->rows;
    const EbTime justAfter = to + (to < INT64_MAX);
    if (!EbFindGap(base, from, justAfter, EB_NONE) || EbRowListCount(rows) == 0) {
        return NULL;
    }
    /* An interval that ends just as a gap starts may have been cut short by the gap. */
    const EbRow last = EbRowListBefore(rows, EbRowAfter(base, to));
    const EbTime end = last != EB_NONE && EbStateAt(base, last) & EB_STATE_UNKNOWN ? justAfter : to;
    const EbGap *onFirst = EbFindGap(base, from, end, CpuNear(base, rows, from));
    const EbGap *onLast = EbFindGap(base, from, end, CpuNear(base, rows, to));
    return onFirst && (!onLast || onFirst < onLast) ? onFirst : onLast;
}

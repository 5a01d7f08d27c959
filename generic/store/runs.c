#include "store/runs.h"

EbRow
EbNextRun(const EbBase *base, uint32_t context, EbRow row)
{
    const EbRowList *rows = &EbContextOf(base, context)->rows;
    for (size_t place = EbRowListSeek(rows, row); place < EbRowListCount(rows); place++) {
        if (EbStateAt(base, EbRowListAt(rows, place)) & EB_RUNNING) {
            return EbRowListAt(rows, place);
        }
    }
    return EB_NONE;
}

EbRow
EbLastRun(const EbBase *base, uint32_t context, EbRow row)
{
    const EbRowList *rows = &EbContextOf(base, context)->rows;
    EbRow start = EB_NONE;
    for (size_t place = EbRowListSeek(rows, row); place-- > 0;) {
        if (EbStateAt(base, EbRowListAt(rows, place)) & EB_RUNNING) {
            start = EbRowListAt(rows, place);
        } else if (start != EB_NONE) {
            break;
        }
    }
    return start;
}

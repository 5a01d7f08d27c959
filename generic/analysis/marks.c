#include "analysis/marks.h"

bool
EbVisitMarks(EbFilter *starts, EbFilter *ends, EbVisitMark *visit, void *clientData)
{
    EbWalk startWalk = {0};
    EbWalk endWalk = {0};
    bool isGood = EbWalkBegin(&startWalk, starts) && EbWalkBegin(&endWalk, ends);
    EbRow start = EbWalkNext(&startWalk);
    EbRow end = EbWalkNext(&endWalk);
    while (isGood && (start != EB_NONE || end != EB_NONE)) {
        if (end <= start) {
            isGood = visit(clientData, end, true);
            end = EbWalkNext(&endWalk);
        } else {
            isGood = visit(clientData, start, false);
            start = EbWalkNext(&startWalk);
        }
    }
    isGood = EbScanEnd(&startWalk.scan) && isGood;
    return EbScanEnd(&endWalk.scan) && isGood;
}

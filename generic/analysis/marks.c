#include "analysis/marks.h"

bool
EbVisitMarks(EbRequest *request, EbVisitMark *visit, void *clientData)
{
    EbWalk starts = {0};
    EbWalk ends = {0};
    bool isGood = EbWalkBegin(&starts, &request->start) && EbWalkBegin(&ends, &request->end);
    EbRow start = EbWalkNext(&starts);
    EbRow end = EbWalkNext(&ends);
    while (isGood && (start != EB_NONE || end != EB_NONE)) {
        if (end <= start) {
            isGood = visit(clientData, end, true);
            end = EbWalkNext(&ends);
        } else {
            isGood = visit(clientData, start, false);
            start = EbWalkNext(&starts);
        }
    }
    isGood = EbScanEnd(&starts.scan) && isGood;
    return EbScanEnd(&ends.scan) && isGood;
}

/*
 * An arrow for each wake-up, from the waker to where the task runs again. Perfetto draws a flow
 * only between slices, so each end is an instant.
 */
#include "export/pftrace/trace.h"
#include "store/gaps.h"

typedef struct Titles {
    EbTitle wake;
    EbTitle resume;
    EbTitle ready; /* in place of `resume`, for a task that does not run within the window */
} Titles;

static void
WriteArrow(EbTrace *trace, const Titles *titles, const EbWait *wait, uint64_t flow)
{
    const EbBase *base = trace->base;
    const EbTime time = EbTimeAt(base, wait->endRow);
    EbBeginTrackEvent(trace, TYPE_INSTANT, trace->threads[wait->waker].track, time, titles->wake);
    EbProtoFixed64(trace->out, EVENT_FLOW_IDS, flow);
    EbEndPacket(trace);

    const bool resumes = wait->resumeRow != EB_NONE && EbTimeAt(base, wait->resumeRow) <= trace->to;
    const EbTime end = resumes ? EbTimeAt(base, wait->resumeRow) : time;
    const bool isKnown = resumes && !EbCrossesGap(base, wait->context, time, end);
    EbBeginTrackEvent(trace, TYPE_INSTANT, trace->threads[wait->context].track,
                      isKnown ? end : time, isKnown ? titles->resume : titles->ready);
    EbProtoFixed64(trace->out, EVENT_TERMINATING_FLOW_IDS, flow);
    EbEndPacket(trace);
}

bool
EbWriteArrows(EbTrace *trace)
{
    const EbWaits *waits = trace->waits;
    const EbRow first = EbColumnsSeek(&trace->base->columns, trace->from);
    const EbRow end = EbRowAfter(trace->base, trace->to);
    Titles titles;
    titles.wake = EbInternTitle(trace, "wakeup", "wake");
    titles.resume = EbInternTitle(trace, "wakeup", "resume");
    titles.ready = EbInternTitle(trace, "wakeup", "ready");
    bool isGood = true;
    for (size_t i = 0; isGood && i < waits->endedWaits.count; i++) {
        const EbWait *wait = &waits->all.items[waits->endedWaits.items[i]];
        if (wait->endRow >= first && wait->endRow < end && wait->waker != EB_NONE &&
            wait->waker != wait->context && EbPassesContext(trace->filter, wait->waker) &&
            EbPassesContext(trace->filter, wait->context)) {
            WriteArrow(trace, &titles, wait, i + 1);
        }
        isGood = EbExportDrain(trace->export) &&
                 EbPollAtStep(trace->base->engine, i, waits->endedWaits.count);
    }
    return isGood;
}

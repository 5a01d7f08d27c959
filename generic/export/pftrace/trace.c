#include "export/pftrace/trace.h"

static bool
FindWaits(EbTrace *trace)
{
    for (uint32_t part = 0; part < EbPartCount(trace->base); part++) {
        if (EbPartInfo(trace->base, part)->level >= EB_LEVEL_SWITCHES) {
            trace->waits = EbWaitsOf(trace->base);
            return trace->waits != NULL;
        }
    }
    return true;
}

static bool
WriteThreads(EbTrace *trace)
{
    bool isGood = EbNumberThreads(trace);
    for (uint32_t i = 0; isGood && i < trace->base->contexts.all.count; i++) {
        if (EbPassesContext(trace->filter, i)) {
            EbTrackOfThread(trace, i);
            isGood = EbExportDrain(trace->export);
        }
    }
    return isGood;
}

static bool
WriteWindow(EbTrace *trace)
{
    return FindWaits(trace) &&
           (!trace->waits || (EbWriteSchedule(trace) && EbWriteJobs(trace) &&
                              EbWritePriorities(trace) && EbWriteQueues(trace))) &&
           EbWriteGaps(trace) && EbWriteCalls(trace) && EbWriteEvents(trace) &&
           (!trace->waits || EbWriteArrows(trace));
}

bool
EbExportPftrace(EbExport *export)
{
    EbFilter *filter = export->filter;
    EbBase *base = filter->base;
    EbEngine *engine = base->engine;
    EbTrace trace = {.export = export,
                     .out = &export->text,
                     .filter = filter,
                     .base = base,
                     .from = filter->from > 0 ? filter->from : 0,
                     .to = filter->to < EbBaseEnd(base) ? filter->to : EbBaseEnd(base),
                     .name.engine = engine};
    for (size_t i = 0; i < EB_COUNT_OF(trace.interned); i++) {
        trace.interned[i].arena.engine = engine;
    }
    const bool isGood = EbRefuseFields(export, "pftrace") && EbBeginTrace(&trace) &&
                        WriteThreads(&trace) && (trace.from > trace.to || WriteWindow(&trace));
    for (size_t i = 0; i < EB_COUNT_OF(trace.interned); i++) {
        EbNamesFree(&trace.interned[i]);
    }
    for (size_t i = 0; trace.types && i < base->types.count; i++) {
        EbFree(engine, trace.types[i].parameterNames);
    }
    EbFree(engine, trace.types);
    EbFree(engine, trace.threads);
    EbFree(engine, trace.processes.items);
    EbBufferFree(&trace.name);
    return isGood;
}

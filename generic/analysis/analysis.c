#include "analysis/analysis.h"

static const EbAnalysis *const analyses[] = {
    &ebBlocking,   &ebCpu,  &ebDeadlocks, &ebExplain, &ebInterrupts, &ebIntervals,
    &ebInversions, &ebJobs, &ebMemory,    &ebProfile, &ebQueues,     &ebSpans,
};

const EbAnalysis *
EbFindAnalysis(EbEngine *engine, const char *name)
{
    EbBuffer names = {.engine = engine};
    for (size_t i = 0; i < EB_COUNT_OF(analyses); i++) {
        if (strcmp(name, analyses[i]->name) == 0) {
            return analyses[i];
        }
    }
    for (size_t i = 0; i < EB_COUNT_OF(analyses); i++) {
        EbAppendString(&names, i == 0 ? "" : i + 1 < EB_COUNT_OF(analyses) ? ", " : ", or ");
        EbAppendString(&names, analyses[i]->name);
    }
    if (EbBufferText(&names)) {
        EbSetError(engine, EB_ERROR_LOOKUP, "analysis", name,
                   "unknown analysis \"%.200s\": must be %s", name, names.bytes);
    }
    EbBufferFree(&names);
    return NULL;
}

bool
EbRequireLevel(const EbBase *base, EbLevel level, const char *asker)
{
    if (base->info.level >= level) {
        return true;
    }
    if (base->info.level == EB_LEVEL_EVENTS) {
        return EB_FAIL(base->engine, EB_ERROR_UNLOGGED, "states", NULL,
                       "%s needs to know which task runs, but this log does not say: log the "
                       "kernel's context switches too, or give a mapping that names them",
                       asker);
    }
    if (level == EB_LEVEL_STATES) {
        return EB_FAIL(base->engine, EB_ERROR_UNLOGGED, "states", NULL,
                       "%s needs to know why tasks wait, but this log has only context switches: "
                       "log task state transitions, or wake-ups, too",
                       asker);
    }
    return EB_FAIL(base->engine, EB_ERROR_UNLOGGED, "objects", NULL,
                   "%s needs the calls on semaphores, queues and memory, but this log has none: "
                   "log at the highest level, with those objects instrumented",
                   asker);
}

static bool
RequireTimer(const EbBase *base, const char *asker)
{
    return base->info.clock == EB_CLOCK_TIMER ||
           EB_FAIL(base->engine, EB_ERROR_UNLOGGED, "timer", NULL,
                   "%s needs real times, but this log only numbers its events: log again with a "
                   "timestamp driver on the target",
                   asker);
}

bool
EbAnalyze(const EbAnalysis *analysis, EbRequest *request, EbTable *table)
{
    EbBase *base = request->base;
    const bool hasList = EbIsList(request) && analysis->listColumns;
    if (!EbTableAddColumns(table, hasList ? analysis->listColumns : analysis->columns) ||
        (analysis->prepare && !analysis->prepare(request, table))) {
        return false;
    }
    if (request->given & EB_OPTION(DESCRIBE)) {
        return true;
    }
    if ((analysis->needsTimer && !RequireTimer(base, analysis->name)) ||
        !EbRequireLevel(base, analysis->level, analysis->name)) {
        return false;
    }
    request->meaning = analysis->needsMeaning ? EbMeaningOf(base) : NULL;
    uint32_t *order =
        request->meaning || !analysis->needsMeaning ? EbContextsInOrder(&base->contexts) : NULL;
    request->order = order;
    const bool hasRun = order && analysis->run(request, table);
    EbFree(base->engine, order);
    return hasRun && !table->hasFailed;
}

void
EbRequestFree(EbRequest *request)
{
    EbFilterFree(&request->window);
    EbFilterFree(&request->start);
    EbFilterFree(&request->end);
    EbFilterFree(&request->events);
    EbFieldFree(&request->key);
    EbMapFree(request->base->engine, &request->waitsOn.objects);
}

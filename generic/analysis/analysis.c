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

/* Leaves out a log of a merge, which lacks what the asker needs. */
static bool
LeaveOut(EbRequest *request, uint32_t part, const char *asker, const char *need)
{
    if (EbIsMerged(request->base) && EbPassesPart(&request->window, part)) {
        EbCaveat caveat = EbCaveatOnPart(request->base, part, EB_CAVEAT_BOARD);
        caveat.text =
            EbTableText(request->table, "%s leaves this log out, as it needs %s", asker, need);
        EbAddCaveat(request->table, request->base, caveat);
    }
    EbFilter *const filters[] = {&request->window, &request->start, &request->end,
                                 &request->events};
    for (size_t i = 0; i < EB_COUNT_OF(filters); i++) {
        if (filters[i]->base && !EbFilterOutPart(filters[i], part)) {
            return false;
        }
    }
    return true;
}

bool
EbRequireLevel(EbRequest *request, EbLevel level, const char *asker)
{
    const EbBase *base = request->base;
    static const char *const needs[] = {
        [EB_LEVEL_SWITCHES] = "the context switches (the level switches)",
        [EB_LEVEL_STATES] = "the tasks' state transitions or wake-ups (the level states)",
        [EB_LEVEL_OBJECTS] = "the calls on semaphores, queues and memory (the level objects)"};
    EbLevel best = EB_LEVEL_EVENTS;
    for (uint32_t i = 0; i < EbPartCount(base); i++) {
        const EbLevel own = EbPartInfo(base, i)->level;
        best = own > best && EbPassesPart(&request->window, i) ? own : best;
        if (own < level && !LeaveOut(request, i, asker, needs[level])) {
            return false;
        }
    }
    if (best >= level) {
        return true;
    }
    if (best == EB_LEVEL_EVENTS) {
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
RequireTimer(EbRequest *request, const char *asker)
{
    const EbBase *base = request->base;
    bool hasTimer = false;
    for (uint32_t i = 0; i < EbPartCount(base); i++) {
        if (EbPartInfo(base, i)->clock == EB_CLOCK_TIMER) {
            hasTimer |= EbPassesPart(&request->window, i);
        } else if (!LeaveOut(request, i, asker, "a timestamp driver on the target")) {
            return false;
        }
    }
    return hasTimer ||
           EB_FAIL(base->engine, EB_ERROR_UNLOGGED, "timer", NULL,
                   "%s needs real times, but this log only numbers its events: log again with a "
                   "timestamp driver on the target",
                   asker);
}

/* A level does not say which kinds of object the target had instrumented. */
static void
DoubtCalls(const EbRequest *request, uint32_t part, const EbCallKind *kind)
{
    if (EbPassesPart(&request->window, part) && !EbPartHasCalls(request->base, part, kind)) {
        EbCaveat caveat = EbCaveatOnPart(request->base, part, EB_CAVEAT_UNLOGGED);
        caveat.text = EbTableText(
            request->table,
            "the log has no calls %s: if any were made, instrument those objects too", kind->name);
        EbAddCaveat(request->table, request->base, caveat);
    }
}

static bool
RequireCalls(EbRequest *request, const EbCallKind *kind, const char *asker)
{
    const EbBase *base = request->base;
    bool canShow = false;
    for (uint32_t i = 0; i < EbPartCount(base); i++) {
        if (EbPartCanShowCalls(base, i, kind)) {
            canShow |= EbPassesPart(&request->window, i);
            DoubtCalls(request, i, kind);
        } else if (!LeaveOut(request, i, asker,
                             EbTableText(request->table, "the calls %s", kind->name))) {
            return false;
        }
    }
    return canShow ||
           EB_FAIL(base->engine, EB_ERROR_UNLOGGED, "objects", NULL,
                   "%s needs the calls %s, but this log has none: log at the highest level, "
                   "with those calls traced, or give a mapping that names them with %s",
                   asker, kind->name, kind->mapActions);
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
    request->table = table;
    table->wantsBounds = request->given & EB_OPTION(BOUNDS);
    EbDoubtLog(table, &request->window);
    if ((analysis->needsTimer && !RequireTimer(request, analysis->name)) ||
        (analysis->calls && !RequireCalls(request, analysis->calls, analysis->name)) ||
        !EbRequireLevel(request, analysis->level, analysis->name)) {
        return false;
    }
    request->waits = analysis->needsWaits ? EbWaitsOf(base) : NULL;
    uint32_t *order =
        request->waits || !analysis->needsWaits ? EbContextsInOrder(&base->contexts) : NULL;
    request->order = order;
    const bool hasRun = order && analysis->run(request, table);
    EbFree(base->engine, order);
    return hasRun && !table->hasFailed;
}

bool
EbNoteOpen(const EbRequest *request, uint32_t context, EbTime from, EbTime to, EbSamples *open,
           const char *column, const char *reason)
{
    if (!request->table->wantsBounds || to < from || !EbIsWanted(request, context, from)) {
        return true;
    }
    const EbTime age = EbKnownEnd(request->base, context, from, to) - from;
    if (!EbIsList(request)) {
        return EbSamplesAdd(request->base->engine, open, (uint64_t)age, from);
    }
    EbBoundOpenOccurrence(request->table, EbUnsignedValue(context), column, from, age, reason);
    return true;
}

bool
EbNoteOpenInterval(const EbRequest *request, uint32_t context, EbTime from, EbTime to,
                   EbSamples *open, const char *column, const char *reason)
{
    EbTime longestFrom = from;
    EbTime longestTo = from;
    for (EbTime start = from; request->table->wantsBounds && start < to;) {
        const EbGap *gap = EbGapMet(request->base, context, start, to);
        const EbTime end = gap ? gap->from : to;
        if (end - start > longestTo - longestFrom) {
            longestFrom = start;
            longestTo = end;
        }
        start = gap && gap->to > start ? gap->to : to;
    }
    return EbNoteOpen(request, context, longestFrom, longestTo, open, column, reason);
}

void
EbRequestFree(EbRequest *request)
{
    EbFilterFree(&request->window);
    EbFilterFree(&request->start);
    EbFilterFree(&request->end);
    EbFilterFree(&request->events);
    EbFieldFree(&request->key);
    EbFree(request->base->engine, request->waitsOn.objects.items);
    EbFree(request->base->engine, request->waitsOn.sleeps.items);
    EbFree(request->base->engine, request->models);
}

#include "analysis/analysis.h"

#include <stdlib.h>

const EbAnalysis *const ebAnalyses[] = {
#define EB_ANALYSIS(name) &eb##name,
#include "analysis/analyses.def"
#undef EB_ANALYSIS
    NULL};

enum { ANALYSIS_COUNT = EB_COUNT_OF(ebAnalyses) - 1 };

static int
CompareNames(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const EbAnalysis *
FindAnalysis(EbEngine *engine, const char *name)
{
    const char *names[ANALYSIS_COUNT];
    for (size_t i = 0; i < ANALYSIS_COUNT; i++) {
        names[i] = ebAnalyses[i]->name;
        if (strcmp(name, names[i]) == 0) {
            return ebAnalyses[i];
        }
    }
    qsort((void *)names, ANALYSIS_COUNT, sizeof *names, CompareNames);
    EbBuffer list = {.engine = engine};
    for (size_t i = 0; i < ANALYSIS_COUNT; i++) {
        EbAppendString(&list, i == 0 ? "" : i + 1 < ANALYSIS_COUNT ? ", " : ", or ");
        EbAppendString(&list, names[i]);
    }
    if (EbBufferText(&list)) {
        EbSetError(engine, EB_ERROR_LOOKUP, "analysis", name,
                   "unknown analysis \"%.200s\": must be %s", name, list.bytes);
    }
    EbBufferFree(&list);
    return NULL;
}

bool
EbRequestInit(EbRequest *request, EbBase *base, const char *name)
{
    const EbAnalysis *analysis = FindAnalysis(base->engine, name);
    *request = (EbRequest){.analysis = analysis, .base = base, .window = EbFilterOf(base)};
    if (!analysis || !analysis->options) {
        return analysis != NULL;
    }
    request->options = EbAllocateZeroed(base->engine, 1, analysis->optionsSize);
    for (const EbOptionSpec *spec = analysis->options; request->options && spec->name; spec++) {
        if (spec->kind == EB_OPTION_DURATION) {
            EbOptionIn(request->options, spec)->duration = INT64_MAX;
        }
    }
    return request->options != NULL;
}

static void
FreeOptions(EbEngine *engine, const EbOptionSpec *specs, void *options)
{
    for (const EbOptionSpec *spec = specs; spec->name; spec++) {
        EbOptionValue *value = EbOptionIn(options, spec);
        EbFree(engine, value->words);
        if (spec->kind == EB_OPTION_FILTER) {
            EbFilterFree(&value->filter);
        } else if (spec->kind == EB_OPTION_FIELD) {
            EbFieldFree(&value->field);
        } else if (spec->kind == EB_OPTION_WAITS) {
            EbFree(engine, value->waits.objects.items);
            EbFree(engine, value->waits.sleeps.items);
        }
    }
    EbFree(engine, options);
}

void
EbRequestFree(EbRequest *request)
{
    if (request->options) {
        FreeOptions(request->base->engine, request->analysis->options, request->options);
    }
    EbFilterFree(&request->window);
    EbFree(request->base->engine, request->models);
}

bool
EbPrepareAnalysis(const EbRequest *request, EbTable *table)
{
    const EbAnalysis *analysis = request->analysis;
    const bool hasList = EbIsList(request) && analysis->listColumns;
    return EbTableAddColumns(table, hasList ? analysis->listColumns : analysis->columns) &&
           (!analysis->prepare || analysis->prepare(request, table));
}

static bool
HasRequiredOptions(const EbRequest *request)
{
    const EbAnalysis *analysis = request->analysis;
    for (const EbOptionSpec *spec = analysis->options; spec && spec->name; spec++) {
        if (spec->isRequired && !EbOptionIn(request->options, spec)->isGiven) {
            return EB_FAIL(request->base->engine, EB_ERROR_VALUE, "option", NULL,
                           "%s needs the option %s%s", analysis->name, spec->name,
                           spec->kind == EB_OPTION_FILTER ? ", with a filter such as {-type user1}"
                                                          : "");
        }
    }
    return true;
}

bool
EbAnalyze(EbRequest *request, EbTable *table)
{
    const EbAnalysis *analysis = request->analysis;
    EbBase *base = request->base;
    request->table = table;
    EbDoubtLog(table, &request->window);
    if (!HasRequiredOptions(request) || !EbRequire(request, analysis->needs, analysis->name) ||
        !EbPoll(base->engine, 0, EbBaseCount(base)) ||
        (analysis->traits & EB_USES_WAITS && !(request->waits = EbWaitsOf(base)))) {
        return false;
    }
    uint32_t *order = EbContextsInOrder(&base->contexts);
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

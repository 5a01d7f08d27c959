/*
 * Reads the words that name a series, such as {response tControl -deadline 2ms}, and measures it.
 */
#include <inttypes.h>
#include <stdio.h>

#include "tcl/analyses.h"
#include "tcl/queries.h"
#include "tcl/timeline/seriescmd.h"
#include "timeline/series/measure.h"

typedef struct Spec {
    EbCall call; /* whose arguments are the words after the first */
    const char *const *texts;
    EbSeries *series;
    EbRequest request;
    EbTable table;
    EbBuffer title;
} Spec;

static void
Entitle(Spec *spec, const char *first, const char *second)
{
    EbAppendString(&spec->title, first);
    EbAppendString(&spec->title, second);
}

/* The first of the call's arguments is skipped, as `eb analyze` has the analysis's name there. */
static bool
GetRequest(Spec *spec, const EbCall *call, const char *analysis, const char *alsoRefused)
{
    const char *const refused[] = {"-bounds", "-caveats", "-describe", "-progress", alsoRefused};
    EbAnalysisWords words = {0};
    if (!EbRequestInit(&spec->request, call->base, analysis) ||
        !EbGetAnalysisWords(call, spec->request.analysis, &words)) {
        return false;
    }
    for (size_t i = 0; i < EB_COUNT_OF(refused); i++) {
        if (refused[i] && EbWordOf(&words, refused[i])) {
            return EB_FAIL(call->base->engine, EB_ERROR_VALUE, "option", NULL,
                           "this series does not take the option %s", refused[i]);
        }
    }
    spec->request.table = &spec->table;
    return EbGetRequest(call, &words, &spec->request);
}

static bool
Response(Spec *spec)
{
    const EbBase *base = spec->call.base;
    const uint32_t task = EbFindOneContext(base, spec->texts[0]);
    if (task == EB_NONE) {
        return false;
    }
    const EbContext *context = EbContextOf(base, task);
    if (context->kind != EB_TASK) {
        return EB_FAIL(base->engine, EB_ERROR_VALUE, "context", NULL,
                       "%s is not a task, and so has no responses", context->name);
    }
    Entitle(spec, "Response of ", context->name);
    return GetRequest(spec, &spec->call, "jobs", "-context") &&
           EbFilterContext(&spec->request.window, task) &&
           EbMeasureResponses(spec->series, &spec->request, task);
}

static bool
Load(Spec *spec)
{
    const EbBase *base = spec->call.base;
    uint64_t cpu = EB_NONE;
    if (spec->call.objc == 0) {
        Entitle(spec, "CPU load", "");
    } else if (!EbGetUnsigned(spec->call.package, spec->call.objv[0], &cpu)) {
        return false;
    } else if (cpu >= base->info.cpus) {
        return EB_FAIL(base->engine, EB_ERROR_LOOKUP, "cpu", spec->texts[0],
                       "there is no CPU %" PRIu64 ": the log has %" PRIu32 ", numbered from 0", cpu,
                       base->info.cpus);
    } else {
        Entitle(spec, "Load of CPU ", spec->texts[0]);
    }
    return EbMeasureLoad(spec->series, &spec->request, (uint32_t)cpu);
}

void
EbAppendObjectWord(EbBuffer *text, const EbBase *base, EbObjectKey object)
{
    const char *label = EbObjectLabel(base, object);
    if (!label && EbIsMerged(base)) {
        EbAppendString(text, base->parts.items[object.part].prefix);
        EbAppendChar(text, '/');
    }
    char id[EB_NUMBER_SPACE];
    snprintf(id, sizeof id, "0x%" PRIx64, object.id);
    EbAppendString(text, label ? label : id);
}

/* Also names the object in the title, and leaves the other logs of a merge out of the request. */
static bool
GetObject(Spec *spec, const char *title, EbObjectKey *object)
{
    EbBase *base = spec->call.base;
    if (!EbParseOneObject(base, spec->texts[0], object)) {
        return false;
    }
    EbAppendString(&spec->title, title);
    EbAppendObjectWord(&spec->title, base, *object);
    bool isGood = true;
    for (uint32_t i = 0; isGood && i < base->parts.count; i++) {
        isGood = i == object->part || EbFilterOutPart(&spec->request.window, i);
    }
    return isGood;
}

static bool
Queue(Spec *spec)
{
    EbObjectKey object;
    return GetObject(spec, "Depth of queue ", &object) &&
           EbMeasureDepth(spec->series, &spec->request, object);
}

static bool
Heap(Spec *spec)
{
    EbObjectKey object;
    if (spec->call.objc == 0) {
        Entitle(spec, "Heap in use", "");
        return EbMeasureHeap(spec->series, &spec->request, NULL);
    }
    return GetObject(spec, "Heap in use in ", &object) &&
           EbMeasureHeap(spec->series, &spec->request, &object);
}

/* The values of the options that choose what is plotted, as in "size of memAlloc, tNet". */
static void
EntitleChoices(Spec *spec, int first)
{
    static const char *const choosers[] = {"-class",  "-context", "-having",
                                           "-object", "-type",    "-where"};
    const char *separator = " of ";
    for (int i = first; i + 1 < spec->call.objc; i++) {
        for (size_t j = 0; j < EB_COUNT_OF(choosers); j++) {
            if (strcmp(spec->texts[i], choosers[j]) == 0) {
                Entitle(spec, separator, spec->texts[i + 1]);
                separator = ", ";
            }
        }
    }
}

static bool
Field(Spec *spec)
{
    const EbCall *call = &spec->call;
    EbQuery query;
    EbField field = {0};
    static const char prefix[] = "params.";
    const bool hasPrefix = strncmp(spec->texts[0], prefix, strlen(prefix)) == 0;
    Entitle(spec, spec->texts[0] + (hasPrefix ? strlen(prefix) : 0), "");
    EntitleChoices(spec, 1);
    const bool isGood = EbGetQuery(call, call->objc - 1, call->objv + 1, 0, &query) &&
                        EbFieldInit(&field, call->base, spec->texts[0]) &&
                        EbMeasureField(spec->series, &query.filter, &field, &spec->table);
    EbFieldFree(&field);
    EbFilterFree(&query.filter);
    return isGood;
}

/* -having is the series' own option, and so is taken out of the words for the analysis. */
static bool
Measure(Spec *spec)
{
    EbEngine *engine = spec->call.base->engine;
    Tcl_Obj **words = EbAllocate(engine, (size_t)spec->call.objc, sizeof(Tcl_Obj *));
    Tcl_Obj *pairs = NULL;
    EbCall call = spec->call;
    call.objv = words;
    call.objc = 0;
    for (int i = 1; words && i < spec->call.objc; i++) {
        if (i > 1 && i + 1 < spec->call.objc && strcmp(spec->texts[i], "-having") == 0) {
            pairs = spec->call.objv[++i];
        } else {
            words[call.objc++] = spec->call.objv[i];
        }
    }
    Entitle(spec, spec->texts[0], ": ");
    Entitle(spec, spec->texts[1], "");
    EntitleChoices(spec, 2);
    EbWords having = {0};
    const bool isGood =
        words && (!pairs || EbGetWords(call.package, pairs, &having)) &&
        (having.count % 2 == 0 || EB_FAIL(engine, EB_ERROR_VALUE, "option", NULL,
                                          "-having takes pairs of a column and a value")) &&
        GetRequest(spec, &call, spec->texts[0], NULL) &&
        EbMeasureColumn(spec->series, &spec->request, spec->texts[1], having.texts, having.count);
    EbWordsFree(call.package, &having);
    EbFree(engine, words);
    return isGood;
}

static bool
Dispatch(Spec *spec, const EbWords *words)
{
    static const struct {
        const char *name;
        bool (*measure)(Spec *spec);
        int fewestArguments;
        int mostArguments;
        const char *usage;
    } kinds[] = {
        {"field", Field, 1, EB_ANY_NUMBER, "FIELD ?FILTER?"},
        {"heap", Heap, 0, 1, "?PARTITION?"},
        {"load", Load, 0, 1, "?CPU?"},
        {"measure", Measure, 2, EB_ANY_NUMBER, "ANALYSIS COLUMN ?OPTIONS?"},
        {"queue", Queue, 1, 1, "OBJECT"},
        {"response", Response, 1, EB_ANY_NUMBER, "TASK ?OPTIONS?"},
    };
    EbEngine *engine = spec->call.base->engine;
    const char *name = words->count > 0 ? words->texts[0] : "";
    for (size_t i = 0; i < EB_COUNT_OF(kinds); i++) {
        if (strcmp(name, kinds[i].name) != 0) {
            continue;
        }
        spec->call.objc = (int)words->count - 1;
        spec->call.objv = words->objects + 1;
        spec->texts = words->texts + 1;
        if (spec->call.objc < kinds[i].fewestArguments ||
            spec->call.objc > kinds[i].mostArguments) {
            return EB_FAIL(engine, EB_ERROR_VALUE, "series", NULL,
                           "bad series: should be \"%s %s\"", name, kinds[i].usage);
        }
        return kinds[i].measure(spec);
    }
    return EB_FAIL(engine, EB_ERROR_VALUE, "series", NULL,
                   "bad series \"%.200s\": must start with field, heap, load, measure, queue or "
                   "response",
                   name);
}

bool
EbMeasureSpec(const EbCall *call, Tcl_Obj *list, EbSeries *series, Tcl_Obj **title,
              Tcl_Obj **caveats)
{
    EbEngine *engine = call->base->engine;
    Spec spec = {.call = *call,
                 .series = series,
                 .request = EbRequestFor(&ebCpu, call->base),
                 .table.arena.engine = engine,
                 .title.engine = engine};
    spec.request.table = &spec.table;
    *series = EbSeriesOf(call->base);
    EbWords words;
    const bool isGood = EbGetWords(call->package, list, &words) && Dispatch(&spec, &words) &&
                        !spec.table.hasFailed && EbBufferText(&spec.title) &&
                        EbSummarizeSeries(engine, series) &&
                        (*caveats = EbNewCaveats(call, &spec.table));
    if (isGood) {
        *title = EbNewString(call->package, spec.title.bytes);
    }
    EbBufferFree(&spec.title);
    EbTableFree(&spec.table);
    EbRequestFree(&spec.request);
    EbWordsFree(call->package, &words);
    return isGood;
}

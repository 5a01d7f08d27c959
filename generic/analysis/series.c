/*
 * samples and counters: the figures that a log's events carry, as opposed to those that eventbase
 * measures. Durations, such as a timer's latency, are kept apart by CPU, and counters by process.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/analysis.h"
#include "util/pairids.h"

typedef struct Series {
    const char *name;
    uint64_t place; /* the CPU, or the process */
    int64_t last;
    EbSamples values;
} Series;

typedef struct Tally {
    const EbRequest *request;
    bool isOfDurations;
    EbBuffer text;
    EbNames names;
    EbPairIds numbers;
    EB_ARRAY(Series) series;
    uint64_t negatives;
} Tally;

/* NULL on failure. */
static Series *
SeriesOf(Tally *tally, EbRow row, const EbEvent *event)
{
    const EbBase *base = tally->request->base;
    const EbContext *context = EbContextOf(base, event->context);
    EbBufferClear(&tally->text);
    if (EbIsMerged(base)) {
        EbAppendString(&tally->text, base->parts.items[context->part].prefix);
        EbAppendChar(&tally->text, '/');
    }
    EbAppendSeries(&tally->text, base->types.items[event->type], event->locator);
    EbName *name = EbBufferText(&tally->text) ? EbNamesAdd(&tally->names, tally->text.bytes) : NULL;
    if (!name) {
        return NULL;
    }
    name->value = (uint32_t)(name - tally->names.entries.items);
    const uint64_t place = tally->isOfDurations ? EbCpuAt(base, row) : context->process;
    const uint32_t number = EbNumberPair(base->engine, &tally->numbers, place, name->value);
    const char *kept =
        number == tally->series.count ? EbTableText(tally->request->table, "%s", name->text) : NULL;
    return EB_ITEM(base->engine, &tally->series, number, ((Series){.name = kept, .place = place}));
}

static void
PutIdentity(const Tally *tally, const Series *series, EbTable *table)
{
    EbPut(table, EbTextValue(series->name));
    EbPutIf(table, tally->isOfDurations || series->place != 0, EbUnsignedValue(series->place));
}

static bool
AddEvent(Tally *tally, EbRow row)
{
    const EbRequest *request = tally->request;
    const EbBase *base = request->base;
    const EbEvent event = EbEventAt(base, row);
    const EbType *type = base->types.items[event.type];
    const EbValue amount = EbParameterValue(type, event.locator, type->role.amount);
    if (!EbIsInteger(&amount)) {
        return true;
    }
    const int64_t value = amount.integer;
    if (tally->isOfDurations && value < 0) {
        tally->negatives += EbPassesTime(&request->window, event.time);
        return true;
    }
    const EbTime start =
        tally->isOfDurations ? EbClampFor(base, event.context, event.time - value) : event.time;
    if (!EbPassesTime(&request->window, start)) {
        return true;
    }
    Series *series = SeriesOf(tally, row, &event);
    if (!series) {
        return false;
    }
    if (EbIsList(request)) {
        PutIdentity(tally, series, request->table);
        EbPutContext(request->table, event.context);
        EbPutTime(request->table, start);
        EbPut(request->table, tally->isOfDurations ? EbTimeValue(value) : EbSignedValue(value));
        return !request->table->hasFailed;
    }
    series->last = value;
    return EbSamplesAdd(base->engine, &series->values,
                        tally->isOfDurations ? (uint64_t)value : EbSignedKey(value), start);
}

static int
CompareSeries(const void *left, const void *right)
{
    const Series *a = left;
    const Series *b = right;
    const int order = strcmp(a->name, b->name);
    return order != 0 ? order : (a->place > b->place) - (a->place < b->place);
}

static void
PutSeries(const Tally *tally, Series *series, EbTable *table)
{
    const EbValueKind kind = tally->isOfDurations ? EB_VALUE_TIME : EB_VALUE_SIGNED;
    PutIdentity(tally, series, table);
    EbPutCount(table, series->values.keys.count);
    if (tally->isOfDurations) {
        EbTime total = 0;
        for (size_t i = 0; i < series->values.keys.count; i++) {
            total = EbSaturatedSum(total, (EbTime)series->values.keys.items[i]);
        }
        EbPutTime(table, total);
    }
    EbPutSummary(table, EbSummarize(&series->values, kind));
    EbPut(table, (EbValue){.kind = kind, .integer = series->last});
}

static void
DoubtNegatives(const Tally *tally, EbTable *table)
{
    const EbBase *base = tally->request->base;
    for (uint32_t part = 0; tally->negatives > 0 && part < EbPartCount(base); part++) {
        if (EbPartHasCalls(base, part, 1U << EB_DURATION)) {
            EbCaveat caveat = EbCaveatOnPart(base, part, EB_CAVEAT_CLOCK);
            caveat.text = EbTableText(table, "samples that are negative are left out: %" PRIu64,
                                      tally->negatives);
            EbAddCaveat(table, base, caveat);
        }
    }
}

static bool
RequireEvents(const EbRequest *request, EbOperation operation, const char *remedy)
{
    for (uint32_t part = 0; part < EbPartCount(request->base); part++) {
        if (EbPassesPart(&request->window, part) &&
            EbPartHasCalls(request->base, part, 1U << operation)) {
            return true;
        }
    }
    return EB_FAIL(request->base->engine, EB_ERROR_UNLOGGED, "samples", NULL,
                   "%s needs events that carry them, but this log has none: %s",
                   request->analysis->name, remedy);
}

static bool
Tabulate(const EbRequest *request, EbOperation operation, EbTable *table)
{
    EbEngine *engine = request->base->engine;
    Tally tally = {.request = request,
                   .isOfDurations = operation == EB_DURATION,
                   .text.engine = engine,
                   .names.arena.engine = engine};
    EbFilter events = EbFilterOf(request->base);
    events.from = request->window.from;
    EbWalk walk = {0};
    bool isGood = EbFilterOperations(&events, 1U << operation) &&
                  EbFilterContextSet(&events, request->window.contexts) &&
                  EbWalkBegin(&walk, &events);
    for (EbRow row; isGood && (row = EbWalkNext(&walk)) != EB_NONE;) {
        isGood = AddEvent(&tally, row);
    }
    isGood = EbScanEnd(&walk.scan) && isGood;
    if (isGood && tally.series.count > 0) {
        qsort(tally.series.items, tally.series.count, sizeof(Series), CompareSeries);
    }
    for (size_t i = 0; i < tally.series.count; i++) {
        if (isGood && !EbIsList(request)) {
            PutSeries(&tally, &tally.series.items[i], table);
        }
        EbSamplesFree(engine, &tally.series.items[i].values);
    }
    if (isGood) {
        DoubtNegatives(&tally, table);
        EbSortRows(table, "start", false);
    }
    EbFilterFree(&events);
    EbFree(engine, tally.series.items);
    EbPairIdsFree(engine, &tally.numbers);
    EbNamesFree(&tally.names);
    EbBufferFree(&tally.text);
    return isGood;
}

static bool
RunSamples(EbRequest *request, EbTable *table)
{
    return RequireEvents(request, EB_DURATION,
                         "on Linux, record with rtla, or with the tracer timerlat or osnoise") &&
           Tabulate(request, EB_DURATION, table);
}

static bool
RunCounters(EbRequest *request, EbTable *table)
{
    return RequireEvents(request, EB_COUNTER, "on Linux, write C|PID|NAME|VALUE to trace_marker") &&
           Tabulate(request, EB_COUNTER, table);
}

const EbAnalysis ebSamples = {
    .name = "samples",
    .about = "the times that a tracer measured, such as timerlat's and osnoise's",
    .needs = EB_NEEDS_TIMER,
    .columns = "series:text cpu:count count:count total:duration duration* last:duration",
    .listColumns = "series:text cpu:count context:context start:time duration:duration",
    .mainColumns = "series cpu count durationMin durationMean durationP50 durationP99 durationMax "
                   "durationMaxAt last",
    .measure = "duration",
    .countColumn = "count",
    .report = {.title = "Samples",
               .introduction = "These times were measured by the tracer itself.",
               .rankedBy = "durationMax"},
    .run = RunSamples,
};

const EbAnalysis ebCounters = {
    .name = "counters",
    .about = "the values of the counters that programs log",
    .needs = EB_NEEDS_TIMER,
    .columns = "series:text pid:count count:count valueMin:number valueMean:number "
               "valueP50:number valueP99:number valueMax:number valueMaxAt:time last:number",
    .listColumns = "series:text pid:count context:context start:time value:number",
    .report = {.title = "Counters",
               .introduction = "Each logged value counts once, however long it lasts.",
               .rankedBy = "count"},
    .run = RunCounters,
};

/*
 * samples and counters: the figures that a log's events carry, as opposed to those that eventbase
 * measures. Durations, such as a timer's latency, are kept apart by CPU, and counters by process.
 */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/analysis.h"
#include "util/pairids.h"

/* The tracer timerlat logs these two for each firing of a CPU's timer, in this order. */
static const char timerInterrupt[] = "timerlat irq";
static const char timerThread[] = "timerlat thread";
static const char neverRan[] =
    "a timer has fired, but its thread has not run when the log ends, or loses sight of it";

typedef struct Series {
    const char *name;
    uint64_t place; /* the CPU, or the process */
    EbValue last;   /* empty until there is a value */
    EbSamples values;
    EbSamples open;
} Series;

/* A timer that has fired, and whose thread has not yet logged its latency. */
typedef struct Firing {
    bool isOpen;
    uint32_t context; /* that was interrupted */
    EbTime due;
} Firing;

typedef struct Tally {
    const EbRequest *request;
    bool isOfDurations;
    EbBuffer text;
    EbNames names;
    EbPairIds numbers;
    EB_ARRAY(Series) series;
    Firing *firings; /* by CPU */
    uint64_t unfitCount;
} Tally;

/* Starts a series' name in the tally's text, with the board of a merge. Returns its length. */
static size_t
BeginName(Tally *tally, uint32_t context)
{
    const EbBase *base = tally->request->base;
    EbBufferClear(&tally->text);
    if (EbIsMerged(base)) {
        EbAppendString(&tally->text, base->parts.items[EbPartOfContext(base, context)].prefix);
        EbAppendChar(&tally->text, '/');
    }
    return tally->text.length;
}

/* The series whose name is in the tally's text. Reals and integers do not mix. NULL on failure. */
static Series *
SeriesAt(Tally *tally, uint64_t place, bool isReal)
{
    const EbBase *base = tally->request->base;
    EbName *name = EbBufferText(&tally->text) ? EbNamesAdd(&tally->names, tally->text.bytes) : NULL;
    if (!name) {
        return NULL;
    }
    name->value = (uint32_t)(name - tally->names.entries.items);
    const uint32_t number =
        EbNumberPair(base->engine, &tally->numbers, 2 * place + isReal, name->value);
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

static void
FollowTimer(Firing *firing, const char *series, uint32_t context, EbTime due)
{
    if (strcmp(series, timerInterrupt) == 0) {
        *firing = (Firing){true, context, due};
    } else if (strcmp(series, timerThread) == 0) {
        firing->isOpen = false;
    }
}

static bool
AddEvent(Tally *tally, EbRow row)
{
    const EbRequest *request = tally->request;
    const EbBase *base = request->base;
    const EbEvent event = EbEventAt(base, row);
    const EbType *type = base->types.items[event.type];
    const EbValue amount = EbParameterValue(type, event.locator, type->role.amount);
    const int64_t value = EbIsInteger(&amount) ? amount.integer : 0;
    const EbTime start = tally->isOfDurations && value > 0
                             ? EbClampFor(base, event.context, event.time - value)
                             : event.time;
    const size_t boardLength = BeginName(tally, event.context);
    EbAppendSeries(&tally->text, type, event.locator);
    if (!EbBufferText(&tally->text)) {
        return false;
    }
    const uint32_t cpu = EbCpuAt(base, row);
    if (tally->isOfDurations) {
        FollowTimer(&tally->firings[cpu], tally->text.bytes + boardLength, event.context, start);
    }
    if (!EbIsWanted(request, event.context, start)) {
        return true;
    }
    const bool isReal =
        amount.kind == EB_VALUE_REAL && !tally->isOfDurations && isfinite(amount.real);
    if (!(isReal || EbIsInteger(&amount)) || (tally->isOfDurations && value < 0)) {
        tally->unfitCount++;
        return true;
    }
    Series *series = SeriesAt(
        tally, tally->isOfDurations ? cpu : EbContextOf(base, event.context)->process, isReal);
    if (!series) {
        return false;
    }
    series->last = isReal                 ? amount
                   : tally->isOfDurations ? EbTimeValue(value)
                                          : EbSignedValue(value);
    if (EbIsList(request)) {
        PutIdentity(tally, series, request->table);
        EbPutContext(request->table, event.context);
        EbPutTime(request->table, start);
        EbPut(request->table, series->last);
        return !request->table->hasFailed;
    }
    return EbSamplesAdd(base->engine, &series->values,
                        isReal                 ? EbRealKey(amount.real)
                        : tally->isOfDurations ? (uint64_t)value
                                               : EbSignedKey(value),
                        start);
}

/* A thread that never runs logs no latency, though it has the worst. */
static bool
AddOpenFiring(Tally *tally, uint32_t cpu)
{
    const EbRequest *request = tally->request;
    const EbBase *base = request->base;
    const Firing *firing = &tally->firings[cpu];
    if (!firing->isOpen || !EbPassesTime(&request->window, firing->due)) {
        return true;
    }
    BeginName(tally, firing->context);
    EbAppendString(&tally->text, timerThread);
    const size_t former = tally->series.count;
    Series *series = SeriesAt(tally, cpu, false);
    if (!series) {
        return false;
    }

    /* Only its earlier samples show that the thread is among those of -context. */
    if (tally->series.count > former && !EbPassesContext(&request->window, firing->context)) {
        return true;
    }
    const EbTime end = EbEndFor(base, firing->context);
    const EbTime age = EbKnownEnd(base, firing->context, firing->due, end) - firing->due;
    if (EbIsList(request)) {
        const EbValue subject = EbTextValue(series->name);
        EbCountOpenRow(request->table, subject, firing->due, neverRan);
        EbBoundOpenOccurrence(request->table, subject, "duration", firing->due, age, neverRan);
    }
    return EbSamplesAdd(base->engine, &series->open, (uint64_t)age, firing->due);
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
    const size_t count = series->values.keys.count;
    PutIdentity(tally, series, table);
    EbPutCount(table, count);
    if (tally->isOfDurations) {
        EbTime total = 0;
        for (size_t i = 0; i < count; i++) {
            total = EbSaturatedSum(total, (EbTime)series->values.keys.items[i]);
        }
        EbPutTime(table, total);
        EbPutMeasure(table, &series->values, &series->open, neverRan);
        if (series->open.keys.count > 0) {
            const EbValue withOpen = EbTimeValue(EbSaturatedSum(total, (EbTime)series->open.max));
            EbBoundCell(table, "total", withOpen, withOpen, series->open.maxAt, neverRan);
        }
    } else {
        /* A float is shown with no more digits than it has. */
        EbSummary summary;
        table->hasFailed |=
            !EbSummarizeMany(table->arena.engine, &series->values, series->last.kind, &summary);
        summary.min.encoding = summary.mean.encoding = summary.p50.encoding = series->last.encoding;
        summary.p99.encoding = summary.max.encoding = series->last.encoding;
        EbPutSummary(table, summary);
    }
    EbPut(table, series->last);
}

static void
DoubtUnfitSamples(const Tally *tally, EbTable *table)
{
    const EbBase *base = tally->request->base;
    for (uint32_t part = 0; tally->unfitCount > 0 && part < EbPartCount(base); part++) {
        const bool areTimes = tally->isOfDurations;
        if (EbPartHasCalls(base, part, 1U << (areTimes ? EB_DURATION : EB_COUNTER))) {
            EbCaveat caveat =
                EbCaveatOnPart(base, part, areTimes ? EB_CAVEAT_CLOCK : EB_CAVEAT_UNLOGGED);
            caveat.text =
                EbTableText(table, "%s are left out: %" PRIu64,
                            areTimes ? "samples that are negative"
                                     : "values that are neither whole numbers nor finite floats",
                            tally->unfitCount);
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
                   .names.arena.engine = engine,
                   .firings = EbAllocateZeroed(engine, EB_MAX_CPUS, sizeof(Firing))};
    EbFilter events = EbFilterOf(request->base);
    events.from = request->window.from;
    EbWalk walk = {0};
    bool isGood = tally.firings && EbFilterOperations(&events, 1U << operation) &&
                  EbWalkBegin(&walk, &events);
    for (EbRow row; isGood && (row = EbWalkNext(&walk)) != EB_NONE;) {
        isGood = AddEvent(&tally, row);
    }
    isGood = EbScanEnd(&walk.scan) && isGood;
    for (uint32_t cpu = 0; isGood && cpu < EB_MAX_CPUS; cpu++) {
        isGood = AddOpenFiring(&tally, cpu);
    }
    if (isGood && tally.series.count > 0) {
        qsort(tally.series.items, tally.series.count, sizeof(Series), CompareSeries);
    }
    for (size_t i = 0; i < tally.series.count; i++) {
        Series *series = &tally.series.items[i];
        const bool isEmpty = series->values.keys.count + series->open.keys.count == 0;
        if (isGood && !EbIsList(request) && !isEmpty) {
            PutSeries(&tally, series, table);
        }
        EbSamplesFree(engine, &series->values);
        EbSamplesFree(engine, &series->open);
    }
    if (isGood) {
        DoubtUnfitSamples(&tally, table);
        EbSortRows(table, "start", false);
    }
    EbFilterFree(&events);
    EbFree(engine, tally.series.items);
    EbFree(engine, tally.firings);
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

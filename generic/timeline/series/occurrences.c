/*
 * The series that have a point for each job, for each row of an analysis, or for each event.
 */
#include "analysis/jobs/jobs.h"
#include "timeline/series/measure.h"
#include "util/keysort.h"

static int
CompareTimes(const void *left, const void *right)
{
    const EbSeriesPoint *a = left;
    const EbSeriesPoint *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

/* The first `sortedCount` points are in order. The others, which are usually few, join them. */
static bool
MergePoints(EbEngine *engine, EbSeries *series, size_t sortedCount)
{
    EbSeriesPoint *points = series->points.items;
    size_t count = series->points.count - sortedCount;
    if (count == 0) {
        return true;
    }
    EbSeriesPoint *others = EbAllocate(engine, count, sizeof *others);
    if (!others) {
        return false;
    }
    memcpy(others, points + sortedCount, count * sizeof *others);
    EbSortIfUnsorted(others, count, sizeof *others, CompareTimes);
    while (count > 0) {
        EbSeriesPoint *last = &points[sortedCount + count - 1];
        *last = sortedCount > 0 && points[sortedCount - 1].time > others[count - 1].time
                    ? points[--sortedCount]
                    : others[--count];
    }
    EbFree(engine, others);
    return true;
}

static void
KeepWindow(EbSeries *series, const EbFilter *window)
{
    series->from = EbMaxTime(series->from, window->from);
    series->to = EbMinTime(series->to, window->to);
}

typedef struct Responses {
    EbAnalysis analysis; /* first, so that the request leads here */
    EbEngine *engine;
    const EbFilter *window;
    EbSeries *series;
    EB_ARRAY(EbSeriesPoint) others; /* of the jobs that did not finish, which come in any order */
} Responses;

static bool
AddJob(void *clientData, const EbJob *job)
{
    Responses *responses = clientData;
    const EbTime response = job->end - job->release;
    EbSeriesPoint point = {job->release, (double)response, {response}, job->context, 0};
    if (!EbPassesTime(responses->window, job->release)) {
        return true;
    }
    if (job->outcome == EB_FINISHED) {
        return EB_PUSH(responses->engine, &responses->series->points, point);
    }
    point.flags = EB_AT_LEAST;
    if (job->outcome == EB_NEVER_RUN) {
        point = (EbSeriesPoint){job->release, 0, {-1}, job->context, EB_NO_VALUE | EB_MISSED};
    }
    return EB_PUSH(responses->engine, &responses->others, point);
}

static bool
FindResponses(EbRequest *request, EbTable *table)
{
    (void)table;
    request->boundsJobs = true;
    return EbFindJobs(request, AddJob, (Responses *)request->analysis);
}

bool
EbMeasureResponses(EbSeries *series, EbRequest *request, uint32_t task)
{
    EbEngine *engine = request->base->engine;
    Responses responses = {ebJobs, engine, &request->window, .series = series};
    responses.analysis.run = FindResponses;
    request->analysis = &responses.analysis;
    bool isGood = EbPrepareAnalysis(request, request->table) && EbAnalyze(request, request->table);
    request->analysis = &ebJobs;
    const size_t finished = series->points.count;
    EbSortIfUnsorted(series->points.items, finished, sizeof(EbSeriesPoint), CompareTimes);
    for (size_t i = 0; isGood && i < responses.others.count; i++) {
        isGood = EB_PUSH(engine, &series->points, responses.others.items[i]);
    }
    EbFree(engine, responses.others.items);
    series->kind = EB_SERIES_DURATION;
    series->hasLimit = EbHasDeadline(request, task);
    series->limit = (double)EbDeadline(request, task);
    EbConfineSeries(series, request->base, EbPartOfContext(request->base, task));
    KeepWindow(series, &request->window);
    return isGood && MergePoints(engine, series, finished);
}

/* False for what is no finite number. */
static bool
GetNumber(const EbValue *value, double *number)
{
    *number = value->kind == EB_VALUE_REAL ? value->real
              : value->kind == EB_VALUE_SIGNED || value->kind == EB_VALUE_TIME
                  ? (double)value->integer
                  : (double)value->natural;
    return 1U << value->kind & EB_NUMBER_KINDS && isfinite(*number);
}

/* The places of a table's columns. One that it lacks has the count of columns. */
typedef struct Listing {
    const EbBase *base;
    const EbTable *table;
    size_t value;
    size_t time;
    size_t context;
    size_t length;
    size_t finished;
    const char *const *having;
    size_t havingCount;
    EbBuffer text;
} Listing;

static size_t
FirstColumnOf(const EbTable *table, EbColumnKind kind)
{
    size_t i = 0;
    while (i < table->columns.count && table->columns.items[i].kind != kind) {
        i++;
    }
    return i;
}

static bool
GetKind(EbColumnKind column, EbSeriesKind *kind)
{
    *kind = column == EB_DURATION_COLUMN  ? EB_SERIES_DURATION
            : column == EB_PERCENT_COLUMN ? EB_SERIES_PERCENT
            : column == EB_COUNT_COLUMN   ? EB_SERIES_COUNT
            : column == EB_BYTES_COLUMN   ? EB_SERIES_BYTES
                                          : EB_SERIES_NUMBER;
    return *kind != EB_SERIES_NUMBER || column == EB_NUMBER_COLUMN;
}

static bool
RefuseColumn(const EbRequest *request, const char *name, bool wantsNumber)
{
    const EbTable *table = request->table;
    EbBuffer list = {.engine = request->base->engine};
    EbSeriesKind kind;
    for (size_t i = 0; i < table->columns.count; i++) {
        if (!wantsNumber || GetKind(table->columns.items[i].kind, &kind)) {
            EbAppendString(&list, list.length > 0 ? ", " : "");
            EbAppendString(&list, table->columns.items[i].name);
        }
    }
    const char *names = EbBufferText(&list);
    if (names) {
        EbSetError(list.engine, EB_ERROR_LOOKUP, "column", name,
                   "the list of %s has no %scolumn \"%.200s\": it has %s", request->analysis->name,
                   wantsNumber ? "numeric " : "", name, names);
    }
    EbBufferFree(&list);
    return false;
}

static bool
FindColumns(Listing *listing, const EbRequest *request, const char *column, EbSeriesKind *kind)
{
    const EbTable *table = listing->table;
    const size_t width = table->columns.count;
    listing->value = EbFindColumn(table, column);
    listing->time = FirstColumnOf(table, EB_TIME_COLUMN);
    listing->context = FirstColumnOf(table, EB_CONTEXT_COLUMN);
    listing->finished = EbFindColumn(table, "finished");
    if (EbFindColumn(table, "start") < width) {
        listing->time = EbFindColumn(table, "start");
    } else if (!request->analysis->run || listing->time == width) {
        return EB_FAIL(request->base->engine, EB_ERROR_VALUE, "series", NULL,
                       "%s lists no occurrences to plot", request->analysis->name);
    }
    if (listing->value == width || !GetKind(table->columns.items[listing->value].kind, kind)) {
        return RefuseColumn(request, column, true);
    }
    const char *measure = request->analysis->measure;
    listing->length = EbFindColumn(table, measure ? measure : "duration");
    if (listing->length == width ||
        table->columns.items[listing->length].kind != EB_DURATION_COLUMN) {
        listing->length = FirstColumnOf(table, EB_DURATION_COLUMN);
    }
    for (size_t i = 0; i < listing->havingCount; i += 2) {
        if (EbFindColumn(table, listing->having[i]) == width) {
            return RefuseColumn(request, listing->having[i], false);
        }
    }
    return true;
}

/* An object may be given by its label, or by its id in any base. */
static bool
IsShownAs(Listing *listing, EbColumnKind kind, const EbValue *cell, const char *text)
{
    const EbBase *base = listing->base;
    EbObjectKey object;
    if (kind == EB_CONTEXT_COLUMN && cell->kind == EB_VALUE_UNSIGNED) {
        return strcmp(EbContextOf(base, (uint32_t)cell->natural)->name, text) == 0;
    }
    if (kind == EB_OBJECT_COLUMN && EbIsInteger(cell)) {
        return EbParseObject(base, text, &object) &&
               EbMeansObject(object, EbObjectOfValue(base, cell));
    }
    listing->text.length = 0;
    EbAppendValue(&listing->text, cell);
    const char *shown = EbBufferText(&listing->text);
    return shown && strcmp(shown, text) == 0;
}

/* Only the first `count` cells of the row are known. */
static bool
IsKept(Listing *listing, const EbValue *cells, size_t count)
{
    for (size_t i = 0; i < listing->havingCount; i += 2) {
        const size_t column = EbFindColumn(listing->table, listing->having[i]);
        if (column >= count || !IsShownAs(listing, listing->table->columns.items[column].kind,
                                          &cells[column], listing->having[i + 1])) {
            return false;
        }
    }
    return true;
}

static uint32_t
ContextIn(const EbValue *cell)
{
    return cell->kind == EB_VALUE_UNSIGNED ? (uint32_t)cell->natural : EB_NONE;
}

static bool
AddRow(EbSeries *series, Listing *listing, const EbValue *cells)
{
    const size_t width = listing->table->columns.count;
    EbSeriesPoint point = {cells[listing->time].integer, 0, {-1}, EB_NONE, 0};
    if (cells[listing->time].kind != EB_VALUE_TIME ||
        !GetNumber(&cells[listing->value], &point.value) || !IsKept(listing, cells, width)) {
        return !listing->text.failed;
    }
    if (listing->length < width && cells[listing->length].kind == EB_VALUE_TIME) {
        point.length = cells[listing->length].integer;
    }
    if (listing->context < width) {
        point.context = ContextIn(&cells[listing->context]);
    }
    if (listing->finished < width && series->kind == EB_SERIES_DURATION &&
        cells[listing->finished].natural == 0) {
        point.flags = EB_AT_LEAST;
    }
    return EB_PUSH(listing->base->engine, &series->points, point);
}

/* An occurrence that has not ended has no row, but a bound with its age. */
static bool
AddOpenOccurrence(EbSeries *series, Listing *listing, const EbBound *bound)
{
    if (bound->row != EB_NO_ROW || bound->at < 0 || bound->atLeast.kind != EB_VALUE_TIME ||
        bound->atMost.kind != EB_VALUE_TIME || bound->atLeast.integer != bound->atMost.integer ||
        strcmp(bound->column, listing->table->columns.items[listing->value].name) != 0 ||
        !IsKept(listing, &bound->subject, 1)) {
        return !listing->text.failed;
    }
    const EbTime age = bound->atLeast.integer;
    const uint32_t context = listing->context == 0 ? ContextIn(&bound->subject) : EB_NONE;
    return EB_PUSH(listing->base->engine, &series->points,
                   ((EbSeriesPoint){bound->at, (double)age, {age}, context, EB_AT_LEAST}));
}

static void
FindLimit(EbSeries *series, const EbRequest *request, const char *column)
{
    const EbAnalysis *analysis = request->analysis;
    if (!analysis->measure || strcmp(column, analysis->measure) != 0) {
        return;
    }
    const uint32_t task = analysis == &ebJobs ? EbOnlyTask(request) : EB_NONE;
    EbTime limit = task == EB_NONE ? INT64_MAX : EbDeadline(request, task);
    for (const EbOptionSpec *spec = analysis->options; spec && spec->name; spec++) {
        if (strcmp(spec->name, "-deadline") == 0 && EbOptionIn(request->options, spec)->isGiven) {
            limit = EbOptionIn(request->options, spec)->duration;
        }
    }
    series->hasLimit = limit < INT64_MAX;
    series->limit = (double)limit;
}

bool
EbMeasureColumn(EbSeries *series, EbRequest *request, const char *column, const char *const *having,
                size_t havingCount)
{
    EbEngine *engine = request->base->engine;
    EbTable *table = request->table;
    Listing listing = {request->base, table, .having = having, .havingCount = havingCount,
                       .text.engine = engine};
    request->isList = table->wantsBounds = true;
    bool isGood = EbPrepareAnalysis(request, table) &&
                  FindColumns(&listing, request, column, &series->kind) &&
                  EbAnalyze(request, table);
    const size_t width = table->columns.count;
    for (size_t i = 0; isGood && i < table->cells.count; i += width) {
        isGood = EbPollAtStep(engine, i / width, table->cells.count / width) &&
                 AddRow(series, &listing, &table->cells.items[i]);
    }
    const size_t listed = series->points.count;
    EbSortIfUnsorted(series->points.items, listed, sizeof(EbSeriesPoint), CompareTimes);
    for (size_t i = 0; isGood && i < table->bounds.count; i++) {
        isGood = AddOpenOccurrence(series, &listing, &table->bounds.items[i]);
    }
    EbBufferFree(&listing.text);
    FindLimit(series, request, column);
    KeepWindow(series, &request->window);
    return isGood && MergePoints(engine, series, listed);
}

static bool
AddEvents(EbSeries *series, const EbScan *scan, const EbField *field)
{
    EbValue values[EB_BLOCK_ROWS];
    uint64_t times[EB_BLOCK_ROWS];
    uint64_t contexts[EB_BLOCK_ROWS];
    if (!EB_RESERVE(field->base->engine, &series->points, scan->count)) {
        return false;
    }
    EbFieldGather(field, scan->rows, scan->count, values);
    EbScanColumn(scan, EB_COLUMN_TIME, times);
    EbScanColumn(scan, EB_COLUMN_CONTEXT, contexts);
    for (size_t i = 0; i < scan->count; i++) {
        EbSeriesPoint *point = &series->points.items[series->points.count];
        *point = (EbSeriesPoint){(EbTime)times[i], .row = scan->rows[i],
                                 .context = (uint32_t)contexts[i]};
        series->points.count += GetNumber(&values[i], &point->value);
    }
    return true;
}

bool
EbMeasureField(EbSeries *series, EbFilter *filter, const EbField *field, EbTable *table)
{
    if (!EbCheckSingleValued(field) || !EbFilterHaving(filter, field)) {
        return false;
    }
    const unsigned kinds = EbFieldKinds(field, filter->types);
    if (kinds && !(kinds & EB_NUMBER_KINDS)) {
        return EB_FAIL(filter->base->engine, EB_ERROR_VALUE, "field", NULL,
                       "the field is not a number, and so cannot be plotted");
    }
    series->shape = EB_DOTS;
    series->kind = kinds == EB_KIND(TIME) ? EB_SERIES_DURATION : EB_SERIES_NUMBER;
    series->cpu = filter->hasCpu && filter->cpu < EB_MAX_CPUS ? (uint32_t)filter->cpu : EB_NONE;
    KeepWindow(series, filter);
    EbDoubtLog(table, filter);
    EbTrustOrder(table, filter);
    EbScan scan;
    bool isGood = EbScanBegin(&scan, filter);
    while (isGood && EbScanMore(&scan)) {
        isGood = AddEvents(series, &scan, field);
    }
    return EbScanEnd(&scan) && isGood;
}

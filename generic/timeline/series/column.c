/*
 * A column of an analysis's list: a point for each row, and for each occurrence that is still open.
 */
#include "analysis/jobs/jobs.h"
#include "timeline/series/measure.h"

/* The places of a table's columns. One that it lacks has the count of columns. */
typedef struct Listing {
    const EbBase *base;
    const EbTable *table;
    size_t value;
    size_t time;
    size_t context;
    size_t length;
    size_t finished;
    size_t unfinished;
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
    listing->unfinished = EbFindColumn(table, "unfinished");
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
        !EbNumberOfValue(&cells[listing->value], &point.value) || !IsKept(listing, cells, width)) {
        return !listing->text.failed;
    }
    if (listing->length < width && cells[listing->length].kind == EB_VALUE_TIME) {
        point.length = cells[listing->length].integer;
    }
    if (listing->context < width) {
        point.context = ContextIn(&cells[listing->context]);
    }
    if (series->kind == EB_SERIES_DURATION &&
        ((listing->finished < width && cells[listing->finished].natural == 0) ||
         (listing->unfinished < width && cells[listing->unfinished].natural != 0))) {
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

/* A task's worst job may have a bound beside its row, or beside the bound of its age. */
static void
DropRepeats(EbSeries *series)
{
    EbSeriesPoint *points = series->points.items;
    size_t kept = 0;
    for (size_t i = 0; i < series->points.count; i++) {
        bool isRepeat = false;
        for (size_t j = kept; points[i].flags & EB_AT_LEAST && points[i].context != EB_NONE &&
                              !isRepeat && j-- > 0 && points[j].time == points[i].time;) {
            isRepeat = points[j].context == points[i].context && points[j].value == points[i].value;
        }
        points[kept] = points[i];
        kept += !isRepeat;
    }
    series->points.count = kept;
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
    for (size_t i = 0; isGood && i < table->bounds.count; i++) {
        isGood = EbPollAtStep(engine, i, table->bounds.count) &&
                 AddOpenOccurrence(series, &listing, &table->bounds.items[i]);
    }
    EbBufferFree(&listing.text);
    FindLimit(series, request, column);
    EbKeepWindow(series, &request->window);
    isGood = isGood && EbMergePoints(engine, series, listed);
    DropRepeats(series);
    return isGood;
}

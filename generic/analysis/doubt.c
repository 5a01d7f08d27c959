#include "analysis/doubt.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "store/gaps.h"

const char *
EbTableText(EbTable *table, const char *format, ...)
{
    char text[EB_MESSAGE_SPACE];
    va_list arguments;
    va_start(arguments, format);
    EbFormatMessage(text, format, arguments);
    va_end(arguments);
    const char *kept = EbArenaString(&table->arena, text, strlen(text));
    table->hasFailed |= !kept;
    return kept ? kept : "";
}

EbTimeText
EbTextOfTime(EbTime time)
{
    EbTimeText result = {{0}};
    *EbWriteTime(result.text, time) = '\0';
    return result;
}

EbTimeText
EbTextOfDuration(EbTime duration)
{
    const EbTime millisecond = EB_SECOND / 1000;
    const EbTime unit = duration >= EB_SECOND     ? EB_SECOND
                        : duration >= millisecond ? millisecond
                                                  : millisecond / 1000;
    const bool isSmall = duration < millisecond;
    const EbTime perUnit = isSmall ? 10 : 1000;
    const EbTime step = unit / perUnit;
    const EbTime steps = duration / step + (2 * (duration % step) >= step);
    EbTimeText result;
    snprintf(result.text, sizeof result.text, "%" PRId64 ".%0*d %s", steps / perUnit,
             isSmall ? 1 : 3, (int)(steps % perUnit),
             unit == EB_SECOND ? "s"
             : isSmall         ? "\xc2\xb5s"
                               : "ms");
    return result;
}

EbCaveat
EbCaveatOnPart(const EbBase *base, uint32_t part, EbCaveatKind kind)
{
    return (EbCaveat){.kind = kind,
                      .part = part,
                      .context = EB_NONE,
                      .from = EbIsMerged(base) ? base->parts.items[part].start : 0,
                      .to = EbPartEnd(base, part)};
}

EbCaveat
EbCaveatOnContext(const EbBase *base, uint32_t context, EbCaveatKind kind)
{
    EbCaveat caveat = EbCaveatOnPart(base, EbPartOfContext(base, context), kind);
    caveat.context = context;
    return caveat;
}

void
EbAddCaveat(EbTable *table, const EbBase *base, EbCaveat caveat)
{
    if (EbIsMerged(base) && caveat.context == EB_NONE) {
        caveat.text =
            EbTableText(table, "%s: %s", base->parts.items[caveat.part].prefix, caveat.text);
    }
    table->hasFailed |= !EB_PUSH(base->engine, &table->caveats, caveat);
}

/* The gaps with which an incomplete log begins and ends are no holes. */
static void
DoubtHoles(EbTable *table, const EbFilter *window, uint32_t part)
{
    const EbBase *base = window->base;
    const EbGap *first = NULL;
    EbCaveat caveat = EbCaveatOnPart(base, part, EB_CAVEAT_LOST);
    const EbTime end = caveat.to;
    const EbTime start = EbPartInfo(base, part)->isComplete ? -1 : caveat.from;
    uint64_t count = 0;
    for (size_t i = 0; i < base->info.gaps.count; i++) {
        const EbGap *gap = &base->info.gaps.items[i];
        if (gap->to > window->from && gap->from < window->to && gap->from < end &&
            gap->to > start && (gap->cpu == EB_NONE || EbPartOfCpu(base, gap->cpu) == part)) {
            caveat.to = count++ == 0 || gap->to > caveat.to ? gap->to : caveat.to;
            first = first ? first : gap;
        }
    }
    if (!first) {
        return;
    }
    caveat.from = first->from;
    caveat.isHole = true;
    caveat.text = EbTableText(
        table, "the window has %s from %s to %s%s (%s), so the figures lack what happened there",
        count == 1 ? "a hole" : EbTableText(table, "%" PRIu64 " holes, the first", count),
        EbTextOfTime(first->from).text, EbTextOfTime(first->to).text,
        first->cpu == EB_NONE ? "" : EbTableText(table, " on CPU %" PRIu32, first->cpu),
        first->cause);
    EbAddCaveat(table, base, caveat);
}

static void
DoubtProcesses(EbTable *table, const EbBase *base, uint32_t part)
{
    bool *lacksProcess = EbAllocateZeroed(base->engine, base->contexts.all.count, sizeof(bool));
    EbBuffer names = {.engine = base->engine};
    for (uint32_t i = 0; lacksProcess && i < base->contexts.all.count; i++) {
        const EbContext *context = EbContextOf(base, i);
        lacksProcess[i] = context->part == part && context->kind == EB_TASK && !context->process;
    }
    if (lacksProcess) {
        EbAppendSomeContexts(&names, base, lacksProcess);
    }
    table->hasFailed |= !lacksProcess || !EbBufferText(&names);
    if (!table->hasFailed && names.length > 0) {
        EbCaveat caveat = EbCaveatOnPart(base, part, EB_CAVEAT_UNLOGGED);
        caveat.text =
            EbTableText(table,
                        "a process may lack threads, as the log does not show the "
                        "process of %s; name threads by tid:N, or " EB_HOW_TO_LOG_PROCESSES,
                        names.bytes);
        EbAddCaveat(table, base, caveat);
    }
    EbBufferFree(&names);
    EbFree(base->engine, lacksProcess);
}

void
EbDoubtLog(EbTable *table, const EbFilter *window)
{
    const EbBase *base = window->base;
    for (uint32_t part = 0; part < EbPartCount(base); part++) {
        if (!EbPassesPart(window, part)) {
            continue;
        }
        DoubtHoles(table, window, part);
        if (window->naming.isByProcess[part]) {
            DoubtProcesses(table, base, part);
        }

        /* Not every loss can be dated, so this bears on any window. */
        if (!EbPartInfo(base, part)->isComplete) {
            EbCaveat caveat = EbCaveatOnPart(base, part, EB_CAVEAT_LOST);
            caveat.from = caveat.to;
            caveat.text = "the log is not complete";
            EbAddCaveat(table, base, caveat);
        }
    }

    /* What starts in the window is measured to its end, so a later fault bears on it too. */
    for (size_t i = 0; i < base->info.caveats.count; i++) {
        EbCaveat caveat = base->info.caveats.items[i];
        const EbTime end = EbPartEnd(base, caveat.part);
        const bool isOfTask = caveat.context != EB_NONE;
        if (caveat.to < window->from || !(isOfTask ? EbPassesContext(window, caveat.context)
                                                   : EbPassesPart(window, caveat.part))) {
            continue;
        }
        if (isOfTask) {
            caveat.text =
                EbTableText(table, "%s %s", EbContextOf(base, caveat.context)->name, caveat.text);
        }
        caveat.to = caveat.to < end ? caveat.to : end;
        EbAddCaveat(table, base, caveat);
    }
}

static void
AddBound(EbTable *table, EbBound bound)
{
    table->hasFailed = table->hasFailed ||
                       (table->wantsBounds && !EB_PUSH(table->arena.engine, &table->bounds, bound));
}

void
EbTrustOrder(EbTable *table, const EbFilter *window)
{
    if (window->from != INT64_MIN || window->to != INT64_MAX) {
        return;
    }
    const char *withdrawn = NULL;
    size_t keptCount = 0;
    for (size_t i = 0; i < table->caveats.count; i++) {
        const EbCaveat caveat = table->caveats.items[i];
        const char *why = EbPartInfo(window->base, caveat.part)->whyInSteps;
        if (why && strstr(caveat.text, why)) {
            withdrawn = caveat.text;
        } else {
            table->caveats.items[keptCount++] = caveat;
        }
    }
    table->caveats.count = keptCount;
    for (size_t i = 0; withdrawn && i < table->cells.count; i++) {
        const size_t column = i % table->columns.count;
        if (table->cells.items[i].kind == EB_VALUE_TIME) {
            AddBound(table, (EbBound){i / table->columns.count, table->cells.items[i - column],
                                      table->columns.items[column].name, EbTimeValue(0),
                                      EbTimeValue(EB_FOREVER), -1, withdrawn});
        }
    }
}

static size_t
LastRow(const EbTable *table)
{
    return (table->cells.count - 1) / table->columns.count;
}

/* The bound that a figure of the last row has so far, or NULL. */
static EbBound *
FindBound(const EbTable *table, const char *column)
{
    const size_t row = LastRow(table);
    const size_t count = table->bounds.count;

    /* A row has at most two bounds for each column, and they are the latest. */
    for (size_t i = count; i-- > 0 && count - i <= 2 * table->columns.count;) {
        EbBound *bound = &table->bounds.items[i];
        if (bound->row == row && strcmp(bound->column, column) == 0) {
            return bound;
        }
    }
    return NULL;
}

void
EbBoundCell(EbTable *table, const char *column, EbValue atLeast, EbValue atMost, EbTime at,
            const char *reason)
{
    if (table->hasFailed || !table->wantsBounds) {
        return;
    }
    const size_t row = LastRow(table);
    const EbBound bound = {
        row, table->cells.items[row * table->columns.count], column, atLeast, atMost, at, reason};
    EbBound *former = FindBound(table, column);
    if (former) {
        *former = bound;
    } else {
        AddBound(table, bound);
    }
}

void
EbRaiseBound(EbTable *table, const char *column, EbValue atMost, EbTime at, const char *reason)
{
    if (!table->hasFailed) {
        const EbBound *former = FindBound(table, column);
        const size_t cell = LastRow(table) * table->columns.count + EbFindColumn(table, column);
        EbBoundCell(table, column, former ? former->atLeast : table->cells.items[cell], atMost, at,
                    reason);
    }
}

void
EbLowerBound(EbTable *table, const char *column, EbValue atLeast, const char *reason)
{
    if (!table->hasFailed) {
        const EbBound *former = FindBound(table, column);
        const size_t cell = LastRow(table) * table->columns.count + EbFindColumn(table, column);
        EbBoundCell(table, column, atLeast, former ? former->atMost : table->cells.items[cell], -1,
                    reason);
    }
}

/* Whether the column is the measure itself, or a figure of it that one long occurrence can raise.
 */
static bool
IsRaisedBy(const char *column, const char *measure)
{
    const size_t length = strlen(measure);
    const char *figure = strncmp(column, measure, length) == 0 ? column + length : "-";
    return !*figure || *figure == 'P' || strcmp(figure, "Mean") == 0 || strcmp(figure, "Max") == 0;
}

void
EbRaiseMeasure(EbTable *table, const char *measure, EbTime atMost, EbTime at, const char *reason)
{
    for (size_t i = 0; !table->hasFailed && i < table->columns.count; i++) {
        const char *name = table->columns.items[i].name;
        const EbBound *former = FindBound(table, name);
        const EbValue *most = former
                                  ? &former->atMost
                                  : &table->cells.items[LastRow(table) * table->columns.count + i];
        if (IsRaisedBy(name, measure) && most->kind == EB_VALUE_TIME && most->integer < atMost) {
            EbRaiseBound(table, name, EbTimeValue(atMost), at, reason);
        }
    }
}

void
EbBoundUnlisted(EbTable *table, EbValue subject, const char *column, EbValue atLeast,
                EbValue atMost, EbTime at, const char *reason)
{
    AddBound(table, (EbBound){EB_NO_ROW, subject, column, atLeast, atMost, at, reason});
}

void
EbBoundUnlistedMeasure(EbTable *table, EbValue subject, const char *measure, EbTime atLeast,
                       EbTime atMost, EbTime at, const char *reason)
{
    for (size_t i = 0; table->wantsBounds && i < table->columns.count; i++) {
        const char *name = table->columns.items[i].name;
        if (IsRaisedBy(name, measure)) {
            const bool isLongest = strcmp(name, measure) == 0 || strstr(name, "Max");
            EbBoundUnlisted(table, subject, name, EbTimeValue(isLongest ? atLeast : 0),
                            EbTimeValue(atMost), at, reason);
        }
    }
}

void
EbCountOpenRow(EbTable *table, EbValue subject, EbTime start, const char *reason)
{
    EbBoundUnlisted(table, subject, "rows", EbUnsignedValue(1), EbUnsignedValue(1), start, reason);
}

void
EbDoubtRow(EbTable *table, const char *reason)
{
    EbBoundCell(table, "rows", EbUnsignedValue(0), EbUnsignedValue(1), -1, reason);
}

static bool
KeepSamples(EbTable *table, const EbSamples *ended, const EbSamples *open, const char *reason)
{
    EbEngine *engine = table->arena.engine;
    if (!EB_PUSH(engine, &table->kept, ((EbKeptSamples){table->cells.count, .reason = reason}))) {
        return false;
    }
    EbKeptSamples *kept = &table->kept.items[table->kept.count - 1];
    return EbSamplesAddAll(engine, &kept->ended, ended) &&
           EbSamplesAddAll(engine, &kept->open, open);
}

void
EbPutMeasure(EbTable *table, EbSamples *ended, const EbSamples *open, const char *reason)
{
    enum { FIGURES = 4 }; /* before the last cell: the mean, two percentiles and the greatest */
    const bool hasEnded = ended->keys.count > 0;
    table->hasFailed |= table->keepsSamples && !KeepSamples(table, ended, open, reason);
    EbSummary all;
    table->hasFailed |= !EbSummarizeMany(table->arena.engine, ended, EB_VALUE_TIME, &all);
    EbPutSummary(table, all);
    if (!table->wantsBounds || open->keys.count == 0 || table->hasFailed ||
        (table->hasFailed = !EbSamplesAddAll(table->arena.engine, ended, open) ||
                            !EbSummarizeMany(table->arena.engine, ended, EB_VALUE_TIME, &all))) {
        return;
    }
    const EbValue figures[FIGURES] = {all.mean, all.p50, all.p99, all.max};
    const EbValue subject = table->cells.items[LastRow(table) * table->columns.count];
    for (size_t i = 0; i < FIGURES; i++) {
        const size_t cell = table->cells.count - 1 - FIGURES + i;
        const char *column = table->columns.items[cell % table->columns.count].name;
        if (!hasEnded) {
            EbBoundUnlisted(table, subject, column, figures[i], figures[i], open->maxAt, reason);
        } else if (figures[i].natural > table->cells.items[cell].natural) {
            EbBoundCell(table, column, figures[i], figures[i], open->maxAt, reason);
        }
    }
}

void
EbBoundOpenOccurrence(EbTable *table, EbValue subject, const char *column, EbTime start, EbTime age,
                      const char *reason)
{
    EbBoundUnlistedMeasure(table, subject, column, age, age, start, reason);
}

EbTime
EbLifeEnd(const EbBase *base, uint32_t context)
{
    const EbRow last = EbRowListBefore(&EbContextOf(base, context)->rows, EbBaseCount(base));
    const uint32_t state = last == EB_NONE ? EB_RUNNING : EbStateAt(base, last);
    const bool isGone = EbIsPlaceholder(base, context) ? !(state & EB_RUNNING) : state & EB_DEAD;
    return isGone ? EbTimeAt(base, last) : EbEndFor(base, context);
}

EbTime
EbKnownEnd(const EbBase *base, uint32_t context, EbTime from, EbTime to)
{
    const EbGap *gap = base->info.gaps.count > 0 ? EbGapMet(base, context, from, to) : NULL;
    return !gap ? to : gap->from > from ? gap->from : from;
}

/*
 * The Trace Event format, which Perfetto's UI opens. Each log is a process, and each context a
 * thread. A context's calls, or else its states, are slices; other events are instants. The whole
 * filter selects instants, but only its times and contexts select slices, which are clipped.
 */
#include "export/export.h"
#include "export/quoting.h"
#include "index/calls.h"

static void
AppendNumber(EbBuffer *text, uint64_t number)
{
    const EbValue value = EbUnsignedValue(number);
    EbAppendValue(text, &value);
}

static void
AppendMicroseconds(EbBuffer *text, const char *key, EbTime time)
{
    const char fraction[] = {'.', (char)('0' + time / 100 % 10), (char)('0' + time / 10 % 10),
                             (char)('0' + time % 10)};
    EbAppendString(text, key);
    AppendNumber(text, (uint64_t)time / 1000);
    EbAppend(text, fraction, sizeof fraction);
}

/* Tids start above the pids: Perfetto takes tid 0 for idle, and tid == pid for a main thread. */
static void
BeginEvent(EbBuffer *text, const EbBase *base, const char *phase, uint32_t context,
           const char *name)
{
    EbAppendString(text, ",\n{\"ph\":\"");
    EbAppendString(text, phase);
    EbAppendString(text, "\",\"pid\":");
    AppendNumber(text, (uint64_t)EbPartOfContext(base, context) + 1);
    EbAppendString(text, ",\"tid\":");
    AppendNumber(text, (uint64_t)context + EbPartCount(base) + 1);
    EbAppendString(text, ",\"name\":");
    EbAppendJsonString(text, name);
}

static void
NameProcesses(EbBuffer *text, const EbBase *base)
{
    for (uint32_t i = 0; i < EbPartCount(base); i++) {
        EbAppendString(text, i > 0 ? ",\n" : "");
        EbAppendString(text, "{\"ph\":\"M\",\"pid\":");
        AppendNumber(text, (uint64_t)i + 1);
        EbAppendString(text, ",\"name\":\"process_name\",\"args\":{\"name\":");
        EbAppendJsonString(text, EbIsMerged(base) ? base->parts.items[i].prefix : base->info.os);
        EbAppendString(text, "}}");
    }
}

static void
NameThread(EbBuffer *text, const EbBase *base, uint32_t context, size_t place)
{
    BeginEvent(text, base, "M", context, "thread_name");
    EbAppendString(text, ",\"args\":{\"name\":");
    EbAppendJsonString(text, EbContextOf(base, context)->name);
    EbAppendString(text, "}}");
    BeginEvent(text, base, "M", context, "thread_sort_index");
    EbAppendString(text, ",\"args\":{\"sort_index\":");
    AppendNumber(text, place);
    EbAppendString(text, "}}");
}

/* NULL for a state that leaves the track empty. */
static const char *
StateName(const EbContext *context, uint32_t state)
{
    if (state & EB_RUNNING) {
        return state & EB_INHERITED ? "running (inherited)"
               : state & EB_LOCKED  ? "running (locked)"
                                    : "running";
    }
    if (context->kind != EB_TASK || state & (EB_DEAD | EB_STATE_UNKNOWN)) {
        return NULL;
    }
    return state & EB_STOPPED     ? "stopped"
           : state & EB_SUSPENDED ? "suspended"
           : state & EB_PENDED    ? "pended"
           : state & EB_DELAYED   ? "delayed"
                                  : "ready";
}

static bool
WriteSlice(EbExport *export, uint32_t context, const char *name, EbTime start, EbTime end)
{
    if (name && end > start) {
        BeginEvent(&export->text, export->filter->base, "X", context, name);
        AppendMicroseconds(&export->text, ",\"cat\":\"state\",\"ts\":", start);
        AppendMicroseconds(&export->text, ",\"dur\":", end - start);
        EbAppendChar(&export->text, '}');
    }
    return EbExportDrain(export);
}

static bool
WriteStates(EbExport *export, uint32_t context)
{
    const EbFilter *filter = export->filter;
    const EbBase *base = filter->base;
    const EbContext *about = EbContextOf(base, context);
    const EbRow end = EbRowAfter(base, filter->to);
    size_t place = EbRowListSeek(&about->rows, EbColumnsSeek(&base->columns, filter->from));
    const char *name =
        place > 0 ? StateName(about, EbStateAt(base, EbRowListAt(&about->rows, place - 1))) : NULL;
    EbTime start = filter->from;
    for (; place < EbRowListCount(&about->rows) && EbRowListAt(&about->rows, place) < end;
         place++) {
        const EbRow row = EbRowListAt(&about->rows, place);
        const char *next = StateName(about, EbStateAt(base, row));
        if (!EbPollAtStep(base->engine, place, EbRowListCount(&about->rows))) {
            return false;
        }
        if (next && name ? strcmp(next, name) != 0 : next != name) {
            if (!WriteSlice(export, context, name, start, EbTimeAt(base, row))) {
                return false;
            }
            name = next;
            start = EbTimeAt(base, row);
        }
    }
    return WriteSlice(export, context, name, start,
                      filter->to < EbEndFor(base, context) ? filter->to : EbEndFor(base, context));
}

/* -limit caps the calls too, since a recording's events are exported as calls. */
static bool
WriteCalls(EbExport *export, EbCallWalk *walk, uint32_t context, uint64_t *count)
{
    const EbFilter *filter = export->filter;
    bool hasCalls = false;
    EbCallWalkBegin(walk, context);
    for (EbCallStep step; (step = EbCallWalkStep(walk)) != EB_WALK_ENDED;) {
        const EbFrame *frame = EbTopFrame(walk);
        const EbTime start = frame->entry.time > filter->from ? frame->entry.time : filter->from;
        const EbTime end = walk->latest.time < filter->to ? walk->latest.time : filter->to;
        hasCalls = true;
        if (step == EB_WALK_ENTERED || end < start || (*count)++ >= export->limit) {
            continue;
        }
        BeginEvent(&export->text, export->filter->base, "X", context,
                   EbFunctionName(walk, frame->function));
        AppendMicroseconds(&export->text, ",\"cat\":\"call\",\"ts\":", start);
        AppendMicroseconds(&export->text, ",\"dur\":", end - start);
        EbAppendString(&export->text, ",\"args\":");
        EbAppendJsonParameters(&export->text, filter->base->types.items[frame->entry.type],
                               frame->entry.locator);
        EbAppendChar(&export->text, '}');
        if (!EbExportDrain(export)) {
            return false;
        }
    }
    return !walk->hasFailed && (hasCalls || WriteStates(export, context));
}

static bool
WriteInstants(EbExport *export)
{
    const EbBase *base = export->filter->base;
    EbBuffer *text = &export->text;
    EbWalk walk = {0};
    bool isGood = EbFilterOperations(export->filter, ~(1U << EB_IMPLIED | EB_CALL_OPERATIONS)) &&
                  EbWalkBegin(&walk, export->filter);
    EbRow row = EbWalkNext(&walk);
    for (uint64_t count = 0; isGood && row != EB_NONE && count < export->limit; count++) {
        const EbEvent event = EbEventAt(base, row);
        const EbType *type = base->types.items[event.type];
        BeginEvent(text, base, "i", event.context, type->name);
        EbAppendString(text, ",\"cat\":");
        EbAppendJsonString(text, *type->className ? type->className : "event");
        AppendMicroseconds(text, ",\"s\":\"t\",\"ts\":", event.time);
        EbAppendString(text, ",\"args\":");
        EbAppendJsonParameters(text, type, event.locator);
        EbAppendChar(text, '}');
        isGood = EbExportDrain(export);
        row = EbWalkNext(&walk);
    }
    return EbScanEnd(&walk.scan) && isGood;
}

bool
EbExportPerfetto(EbExport *export)
{
    const EbBase *base = export->filter->base;
    EbBuffer *text = &export->text;
    if (export->fields) {
        return EB_FAIL(base->engine, EB_ERROR_VALUE, "option", NULL,
                       "the perfetto format has no choice of fields");
    }
    EbAppendString(text, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
    NameProcesses(text, base);
    uint32_t *order = EbContextsInOrder(&base->contexts);
    EbCallWalk *walk = order && EbHasCalls(base, NULL) ? EbCallWalkCreate(base) : NULL;
    uint64_t callCount = 0;
    bool isGood = order && (walk || !EbHasCalls(base, NULL));
    for (size_t i = 0; isGood && i < base->contexts.all.count; i++) {
        if (EbPassesContext(export->filter, order[i])) {
            NameThread(text, base, order[i], i);
            isGood = walk ? WriteCalls(export, walk, order[i], &callCount)
                          : WriteStates(export, order[i]);
        }
    }
    EbCallWalkDestroy(walk);
    EbFree(base->engine, order);
    isGood = isGood && WriteInstants(export);
    EbAppendString(text, "\n]}\n");
    return isGood;
}

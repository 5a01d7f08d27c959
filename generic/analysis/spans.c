/*
 * spans: the time from an event that matches -start to the one that closes it. A span belongs to
 * the context of its start.
 *
 * In a merge, a log that has both starts and ends pairs its own. Only the others pair across logs.
 */
#include "analysis/marks.h"
#include "analysis/placeholders.h"

static const char stillOpen[] = "a span is still open at the end of the log";

typedef struct Options {
    EbOptionValue start;
    EbOptionValue end;
    EbOptionValue key;
    EbOptionValue order;
} Options;

enum { FIFO, LIFO };

/* The open starts of one key form a ring. The map points at the start to be closed next. */
typedef struct Start {
    EbRow row; /* EB_NONE while it is spare */
    uint32_t next;
    uint32_t previous;
} Start;

typedef struct Account {
    bool hasMarks;
    EbRow firstLoneEnd; /* that closes no span; or 0 */
    uint64_t unmatched;
    EbSamples durations;
    EbSamples open;
} Account;

typedef struct Tally {
    const EbRequest *request;
    EbTable *table;
    const EbField *key; /* or NULL */
    bool isFifo;
    Account *accounts;
    bool hasMarks[EB_MAX_PARTS][2]; /* by part: starts, and ends */
    EbObjectMap open;               /* by key */
    EB_ARRAY(Start) starts;
    uint32_t spare;
    EbUnnamed unnamed;
} Tally;

static uint32_t
PartAt(const EbBase *base, EbRow row)
{
    return EbIsMerged(base) ? EbPartOfContext(base, EbContextAt(base, row)) : 0;
}

static bool
NoteMark(void *clientData, EbRow row, bool isEnd)
{
    Tally *tally = clientData;
    tally->hasMarks[PartAt(tally->request->base, row)][isEnd] = true;
    return true;
}

/* The logs that pair across each other share the keys of part 0, and the rest follow. */
static EbObjectKey
KeyAt(const Tally *tally, EbRow row, const EbValue *value)
{
    const uint32_t part = PartAt(tally->request->base, row);
    const bool pairsItsOwn = tally->hasMarks[part][0] && tally->hasMarks[part][1];
    return (EbObjectKey){EbValueKey(value), pairsItsOwn ? part + 1 : 0};
}

static void
CountUnmatched(Tally *tally, EbRow row)
{
    const EbBase *base = tally->request->base;
    const uint32_t context = EbContextAt(base, row);
    tally->accounts[context].unmatched += EbIsWanted(tally->request, context, EbTimeAt(base, row));
}

static bool
Open(Tally *tally, EbObjectKey key, EbRow row)
{
    EbEngine *engine = tally->request->base->engine;
    if (tally->spare == EB_NONE) {
        if (!EB_PUSH(engine, &tally->starts, ((Start){EB_NONE, EB_NONE, EB_NONE}))) {
            return false;
        }
        tally->spare = (uint32_t)tally->starts.count - 1;
    }
    Start *starts = tally->starts.items;
    const uint32_t added = tally->spare;
    const uint32_t first = EbObjectMapGet(&tally->open, key);
    tally->spare = starts[added].next;
    starts[added] =
        first == EB_NONE ? (Start){row, added, added} : (Start){row, first, starts[first].previous};
    starts[starts[added].previous].next = added;
    starts[starts[added].next].previous = added;
    return (first != EB_NONE && tally->isFifo) || EbObjectMapPut(engine, &tally->open, key, added);
}

/* EB_NONE if the key has none open. */
static EbRow
TakeStart(Tally *tally, EbObjectKey key)
{
    const uint32_t taken = EbObjectMapGet(&tally->open, key);
    if (taken >= tally->starts.count) {
        return EB_NONE;
    }
    Start *starts = tally->starts.items;
    const Start start = starts[taken];
    starts[start.previous].next = start.next;
    starts[start.next].previous = start.previous;
    starts[taken] = (Start){EB_NONE, tally->spare, EB_NONE};
    tally->spare = taken;
    EbMap *keys = &tally->open.byPart.items[key.part];
    if (start.next == taken) {
        EbMapRemove(keys, key.id);
    } else {
        EbMapProbe(keys, key.id)->value = start.next;
    }
    return start.row;
}

/* `end` is when the span was last known to be open, but for any gap. */
static bool
NoteOpen(const Tally *tally, EbRow startRow, EbTime end)
{
    const EbBase *base = tally->request->base;
    const uint32_t context = EbContextAt(base, startRow);
    if (EbIsList(tally->request) && EbIsWanted(tally->request, context, EbTimeAt(base, startRow))) {
        EbCountOpenRow(tally->table, EbUnsignedValue(context), EbTimeAt(base, startRow), stillOpen);
    }
    return EbNoteOpen(tally->request, context, EbTimeAt(base, startRow), end,
                      &tally->accounts[context].open, "duration", stillOpen);
}

static bool
Close(Tally *tally, EbRow startRow, EbRow endRow)
{
    const EbRequest *request = tally->request;
    const EbBase *base = request->base;
    const uint32_t context = EbContextAt(base, startRow);
    const EbTime start = EbTimeAt(base, startRow);
    const EbTime duration = EbTimeAt(base, endRow) - start;
    if (EbCrossesGap(base, context, start, start + duration)) {
        return NoteOpen(tally, startRow, start + duration);
    }
    if (!EbIsWanted(request, context, start) ||
        (PartAt(base, endRow) != PartAt(base, startRow) &&
         EbCrossesGap(base, EbContextAt(base, endRow), start, start + duration))) {
        return true;
    }
    if (!EbIsList(request)) {
        return EbSamplesAdd(base->engine, &tally->accounts[context].durations, (uint64_t)duration,
                            start);
    }
    EbPutContext(tally->table, context);
    EbPutTime(tally->table, start);
    EbPutTime(tally->table, duration);
    EbPutContext(tally->table, EbContextAt(base, endRow));
    if (tally->key) {
        EbPut(tally->table, EbFieldAt(tally->key, startRow));
    }
    return true;
}

static bool
Visit(void *clientData, EbRow row, bool isEnd)
{
    Tally *tally = clientData;
    const EbRequest *request = tally->request;
    const uint32_t context = EbContextAt(request->base, row);
    const EbValue key = tally->key ? EbFieldAt(tally->key, row) : EbUnsignedValue(context);
    const bool hasKey = key.kind != EB_VALUE_EMPTY;
    Account *account = &tally->accounts[context];
    account->hasMarks = true;
    if (hasKey && !isEnd) {
        return Open(tally, KeyAt(tally, row, &key), row);
    }
    const EbRow startRow = hasKey ? TakeStart(tally, KeyAt(tally, row, &key)) : EB_NONE;
    if (startRow == EB_NONE) {
        account->firstLoneEnd = isEnd && account->firstLoneEnd == 0 ? row : account->firstLoneEnd;
        CountUnmatched(tally, row);
        return true;
    }
    return EbNoteIfUnnamed(request->base, &tally->unnamed, EbContextAt(request->base, startRow),
                           startRow, row) &&
           Close(tally, startRow, row);
}

/* A span that a placeholder leaves open is not that of a task whose own marks all pair up. */
static EbRow
FindUnnamedEnd(const void *accounts, uint32_t task, EbRow startRow)
{
    const Account *account = (const Account *)accounts + task;
    return account->firstLoneEnd > startRow ? account->firstLoneEnd
           : account->hasMarks              ? startRow
                                            : EB_NONE;
}

static bool
Run(EbRequest *request, EbTable *table)
{
    EbEngine *engine = request->base->engine;
    Options *options = request->options;
    EbFilter *starts = &options->start.filter;
    EbFilter *ends = &options->end.filter;
    Tally tally = {.request = request,
                   .table = table,
                   .key = options->key.isGiven ? &options->key.field : NULL,
                   .isFifo = options->order.isGiven && options->order.choice == FIFO,
                   .accounts = EbForEachContext(request, sizeof(Account)),
                   .spare = EB_NONE};
    tally.unnamed = (EbUnnamed){.findEnd = FindUnnamedEnd, .clientData = tally.accounts};
    bool isGood = tally.accounts &&
                  (!EbIsMerged(request->base) || EbVisitMarks(starts, ends, NoteMark, &tally)) &&
                  EbVisitMarks(starts, ends, Visit, &tally);
    for (size_t i = 0; isGood && i < tally.starts.count; i++) {
        const EbRow row = tally.starts.items[i].row;
        isGood = EbPollAtStep(engine, i, tally.starts.count);
        if (isGood && row != EB_NONE) {
            /* With a key, another context can end the span after its own has died. */
            const uint32_t context = EbContextAt(request->base, row);
            CountUnmatched(&tally, row);
            isGood = EbNoteIfUnnamed(request->base, &tally.unnamed, context, row, EB_NONE) &&
                     NoteOpen(&tally, row,
                              tally.key ? EbEndFor(request->base, context)
                                        : EbLifeEnd(request->base, context));
        }
    }
    isGood = isGood && EbBoundUnnamed(request, &tally.unnamed, "duration");
    for (size_t i = 0; tally.accounts && i < EbContextCount(request); i++) {
        Account *account = &tally.accounts[request->order[i]];
        if (isGood && !EbIsList(request) &&
            account->durations.keys.count + account->unmatched > 0) {
            EbPutContext(table, request->order[i]);
            EbPutCount(table, account->durations.keys.count);
            EbPutMeasure(table, &account->durations, &account->open, stillOpen);
            EbPutCount(table, account->unmatched);
        }
        EbSamplesFree(engine, &account->open);
        EbSamplesFree(engine, &account->durations);
    }
    EbFree(engine, tally.accounts);
    EbFree(engine, tally.starts.items);
    EbFree(engine, tally.unnamed.occurrences.items);
    EbObjectMapFree(engine, &tally.open);
    EbSortRows(table, "start", false);
    return isGood;
}

static bool
Prepare(const EbRequest *request, EbTable *table)
{
    const Options *options = request->options;
    return !options->key.isGiven || (EbCheckSingleValued(&options->key.field) &&
                                     (!EbIsList(request) || EbTableAddColumns(table, "key:text")));
}

static const char *const orders[] = {[FIFO] = "fifo", [LIFO] = "lifo", NULL};

static const EbOptionSpec optionSpecs[] = {
    {"-start", EB_OPTION_FILTER, offsetof(Options, start), .isRequired = true,
     .example = "-type user1"},
    {"-end", EB_OPTION_FILTER, offsetof(Options, end), .isRequired = true,
     .example = "-type user2"},
    {"-key", EB_OPTION_FIELD, offsetof(Options, key),
     .help = "pair a start with the end that has the same value"},
    {"-order", EB_OPTION_CHOICE, offsetof(Options, order), .choices = orders,
     .help = "fifo pairs an end with the earliest start, not the latest"},
    {0},
};

static const EbAddition addition = {.sums = "count unmatched"};

const EbAnalysis ebSpans = {
    .name = "spans",
    .about = "the time from each --start event to its --end event",
    .options = optionSpecs,
    .optionsSize = sizeof(Options),
    .needs = EB_NEEDS_TIMER,
    .columns = "context:context count:count duration* unmatched:count",
    .listColumns = "context:context start:time duration:duration endContext:context",
    .mainColumns = "context count durationMin durationP50 durationP99 durationMax durationMaxAt "
                   "unmatched",
    .measure = "duration",
    .countColumn = "count",
    .prepare = Prepare,
    .addition = &addition,
    .run = Run,
};

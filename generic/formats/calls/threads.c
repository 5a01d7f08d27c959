#include "formats/calls/threads.h"

#include <stdlib.h>

enum { WORD = 8, LONGEST_RECORD = WORD * (1 + CALLS_ARGUMENTS + CALLS_MAX_COUNTERS) };

typedef struct Thread {
    const EbCallsRun *run;
    const EbCallsRun *firstRun;
    const EbCallsRun *lastRun;
    const uint8_t *at; /* the record of its next event */
    uint64_t time;     /* of that event */
    uint64_t depth;
    uint32_t context;
} Thread;

typedef struct Merge {
    const EbImport *import;
    EbBase *base;
    EbCallsSource *source;
    EbCallsDamage *damage;
    uint64_t siteCount;
    uint64_t origin;
    uint32_t types[1 << CALLS_KIND_BITS]; /* EB_NONE until an event has that kind */
    uint32_t sizes[1 << CALLS_KIND_BITS];
    EB_ARRAY(Thread) heap; /* the earliest first */
} Merge;

/* Notes the damage that ends a thread, and returns false. */
static bool
Stop(const Merge *merge, const uint8_t *at, const char *cause)
{
    EbCallsNoteDamage(merge->damage, EbBytesOffset(&merge->source->bytes, at), cause);
    return false;
}

static void
StartRun(Thread *thread, const EbCallsRun *run)
{
    const uint64_t time = CALLS_FIELD(run->start, EbCallsChunk, time);
    thread->run = run;
    thread->at = run->start + sizeof(EbCallsChunk);
    thread->time = time > thread->time ? time : thread->time;
}

/* A process may have died between writing a record's values and its head. */
static bool
IsRestBlank(const uint8_t *at, const uint8_t *end)
{
    uint8_t any = 0;
    for (ptrdiff_t i = LONGEST_RECORD; i < end - at; i++) {
        any |= at[i];
    }
    return any == 0;
}

static bool
IsEntry(EbCallsRecordKind kind)
{
    return kind < CALLS_EXIT || kind == CALLS_STILL_OPEN;
}

/*
 * An exit is no event if a ring has lost its entry. Each run repeats the calls that are open at its
 * start, and only the first run's are events.
 */
static bool
IsEvent(const Thread *thread, EbCallsRecordKind kind)
{
    return kind == CALLS_STILL_OPEN ? thread->run == thread->firstRun
                                    : kind != CALLS_DELAY && (IsEntry(kind) || thread->depth > 0);
}

/* Moves to the thread's next event, and says whether there is one. */
static bool
FindEvent(const Merge *merge, Thread *thread)
{
    for (;;) {
        const uint8_t *at = thread->at;
        const size_t left = (size_t)(thread->run->end - at);
        const uint64_t head = left >= WORD ? EbLoad(at, WORD, false) : 0;
        const EbCallsRecordKind kind = EbCallsKindOf(head);
        if (head == 0 && !IsRestBlank(at, thread->run->end)) {
            return Stop(merge, at, "has zeros among a thread's records");
        }
        if (head == 0 && thread->run == thread->lastRun) {
            return false;
        }
        if (head == 0) {
            StartRun(thread, thread->run + 1);
            continue;
        }
        if (kind == CALLS_END || kind >= CALLS_KIND_COUNT) {
            return Stop(merge, at, "has a record of an unknown kind");
        }
        if (merge->sizes[kind] > left) {
            return !thread->run->isCutOff && Stop(merge, at, "has a record that leaves its chunk");
        }
        if (kind != CALLS_DELAY && EbCallsSiteOf(head) - 1 >= merge->siteCount) {
            return Stop(merge, at, "has a record of an unknown function");
        }
        if (thread->time > INT64_MAX || (thread->time += EbCallsDelayOf(head)) > INT64_MAX) {
            return Stop(merge, at, "has a time past 2^63 ns");
        }
        if (IsEvent(thread, kind)) {
            return true;
        }
        merge->base->info.records++;
        thread->at += merge->sizes[kind];
    }
}

/*
 * Appends the thread's next event, and those after it up to a time, for as long as they are plain.
 * This is where a load spends its time, so the state is in locals.
 */
static void
AppendEvents(const Merge *merge, Thread *thread, uint64_t until)
{
    EbRows *draft = &merge->base->columns.draft;
    const uint8_t *at = thread->at;
    const uint8_t *end = thread->run->end;
    const uint32_t context = thread->context;
    const uint64_t origin = merge->origin;
    uint64_t time = thread->time;
    uint64_t depth = thread->depth;
    size_t row = draft->count;
    EbCallsRecordKind kind = EbCallsKindOf(EbLoad(at, WORD, false));
    for (;;) {
        draft->time[row] = (EbTime)(time - origin);
        draft->locator[row] = (uintptr_t)at;
        draft->context[row] = context;
        draft->type[row] = merge->types[kind];
        draft->state[row] = EB_STATE_UNKNOWN;
        draft->cpu[row++] = 0;
        depth += 2 * (uint64_t)IsEntry(kind) - 1;
        at += merge->sizes[kind];
        if (row >= EB_BLOCK_ROWS || end - at < LONGEST_RECORD || depth == 0) {
            break;
        }
        const uint64_t head = EbLoad(at, WORD, false);
        const uint64_t next = time + (head >> CALLS_DELAY_SHIFT);
        kind = EbCallsKindOf(head);
        if (merge->types[kind] == EB_NONE || kind == CALLS_STILL_OPEN || next >= until ||
            EbCallsSiteOf(head) - 1 >= merge->siteCount) {
            break;
        }
        time = next;
    }
    merge->base->info.records += row - draft->count;
    draft->count = row;
    thread->at = at;
    thread->time = time;
    thread->depth = depth;
}

static bool
IsEarlier(const Thread *a, const Thread *b)
{
    return a->time != b->time ? a->time < b->time : a->run->thread < b->run->thread;
}

static void
SiftDown(const Merge *merge, size_t at)
{
    Thread *heap = merge->heap.items;
    for (size_t child; (child = 2 * at + 1) < merge->heap.count; at = child) {
        child += child + 1 < merge->heap.count && IsEarlier(&heap[child + 1], &heap[child]);
        if (!IsEarlier(&heap[child], &heap[at])) {
            return;
        }
        const Thread later = heap[at];
        heap[at] = heap[child];
        heap[child] = later;
    }
}

static bool
PublishBlock(const Merge *merge)
{
    const EbImport *import = merge->import;
    return EbBasePublish(merge->base) &&
           (!import->path || EbPoll(merge->base->engine, import->done, import->total));
}

static bool
Drain(Merge *merge)
{
    Thread *heap = merge->heap.items;
    for (size_t i = merge->heap.count / 2; i-- > 0;) {
        SiftDown(merge, i);
    }
    merge->origin = merge->heap.count > 0 ? heap->time : 0;
    while (merge->heap.count > 0) {
        uint64_t until = INT64_MAX;
        for (size_t i = 1; i <= 2 && i < merge->heap.count; i++) {
            until = heap[i].time < until ? heap[i].time : until;
        }
        const EbCallsRecordKind kind = EbCallsKindOf(EbLoad(heap->at, WORD, false));
        if (merge->types[kind] == EB_NONE &&
            (merge->types[kind] = EbBaseAddType(merge->base, &merge->source->types[kind])) ==
                EB_NONE) {
            return false;
        }
        AppendEvents(merge, heap, until);
        if (merge->base->columns.draft.count >= EB_BLOCK_ROWS && !PublishBlock(merge)) {
            return false;
        }
        if (!FindEvent(merge, heap)) {
            *heap = heap[--merge->heap.count];
        }
        SiftDown(merge, 0);
    }
    return EbBasePublish(merge->base);
}

/* A thread is known by the last name that it had. */
static bool
AddContext(Merge *merge, Thread *thread)
{
    const uint8_t *chunk = thread->lastRun->start;
    const EbValue name = EbCallsText(chunk + offsetof(EbCallsChunk, threadName),
                                     sizeof((EbCallsChunk *)0)->threadName);
    const EbContext model = {.kind = EB_TASK,
                             .hasId = true,
                             .id = CALLS_FIELD(chunk, EbCallsChunk, tid),
                             .process = CALLS_FIELD(chunk, EbCallsChunk, pid),
                             .priority = EB_NO_PRIORITY};
    thread->context =
        EbContextsAdd(&merge->base->contexts, &model, (const char *)name.bytes, name.length);
    return thread->context != EB_NONE && EB_PUSH(merge->base->engine, &merge->heap, *thread);
}

/* Takes an unbroken series of a thread's runs: the last series in a ring, and else the first. */
static bool
AddThread(Merge *merge, const EbCallsRun *first, const EbCallsRun *last, bool isRing)
{
    static const char broken[] = "lacks the chunk that comes before the one";
    if (!isRing && first->sequence != 0) {
        Stop(merge, first->start, broken);
        return true;
    }
    for (const EbCallsRun *run = first; run < last; run++) {
        if (run[1].sequence == run->sequence + 1) {
            continue;
        }
        if (isRing) {
            first = run + 1;
        } else {
            Stop(merge, run[1].start, broken);
            last = run;
        }
    }
    Thread thread = {.firstRun = first, .lastRun = last};
    StartRun(&thread, first);
    return !FindEvent(merge, &thread) || AddContext(merge, &thread);
}

static int
CompareRuns(const void *left, const void *right)
{
    const EbCallsRun *a = left;
    const EbCallsRun *b = right;
    const uint64_t first = (uint64_t)a->thread << 32 | a->sequence;
    const uint64_t second = (uint64_t)b->thread << 32 | b->sequence;
    return (first > second) - (first < second);
}

static bool
AddThreads(Merge *merge, bool isRing)
{
    EbCallsRun *runs = merge->source->runs.items;
    const size_t count = merge->source->runs.count;
    if (count > 0) {
        qsort(runs, count, sizeof *runs, CompareRuns);
    }
    for (size_t first = 0, last = 0; last < count; last++) {
        if (last + 1 == count || runs[last + 1].thread != runs[first].thread) {
            if (!AddThread(merge, &runs[first], &runs[last], isRing)) {
                return false;
            }
            first = last + 1;
        }
    }
    return true;
}

bool
EbCallsMergeThreads(const EbImport *import, EbCallsSource *source, const uint8_t *header,
                    EbCallsDamage *damage, uint64_t *origin)
{
    EbBase *base = import->base;
    Merge merge = {.import = import,
                   .base = base,
                   .source = source,
                   .damage = damage,
                   .siteCount = CALLS_FIELD(header, EbCallsHeader, siteCount)};
    for (EbCallsRecordKind kind = CALLS_END; kind < CALLS_KIND_COUNT; kind++) {
        merge.sizes[kind] = WORD * EbCallsWordCount(kind, source->counterCount);
    }
    memset(merge.types, 0xff, sizeof merge.types);
    const bool isMerged =
        AddThreads(&merge, CALLS_FIELD(header, EbCallsHeader, ringSlots) > 0) && Drain(&merge);
    EbFree(base->engine, merge.heap.items);
    *origin = merge.origin;
    return isMerged;
}

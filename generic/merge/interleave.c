/*
 * The inputs are cut into windows of time. Each input's rows in a window are unpacked, and then all
 * are sorted together, which takes no longer for many inputs than for two. A sort key has the row's
 * time within the window in its high bits, and its index among the unpacked rows in the low.
 *
 * Windows are grouped in batches. While one batch is appended to the merge, a second thread fills
 * the next. That thread only reads the inputs, and allocates nothing.
 */
#include "merge/interleave.h"

#include "store/parts.h"
#include "util/keysort.h"
#include "util/platform.h"

enum {
    USUAL_ROWS = 4096, /* in a window: few enough to stay in the cache */
    LEAST_QUOTA = 128,
    BATCH_ROWS = 1 << 17, /* enough to be worth the start of a thread */
    LEAST_BATCHES = 4,    /* a smaller merge goes window by window, on one thread */
    PLACE_BITS = 16,
    PLACE_MASK = (1 << PLACE_BITS) - 1
};
_Static_assert(USUAL_ROWS <= PLACE_MASK && LEAST_QUOTA <= PLACE_MASK / EB_MAX_PARTS,
               "a key has room for any place");

#define LONGEST_WINDOW ((EbTime)(UINT64_MAX >> PLACE_BITS))
#define NEVER INT64_MAX /* the time of a row past the last */

/* The rows already have the merge's context, type and CPU numbers. */
typedef struct Window {
    EbTime start;
    EbTime last;
    uint32_t count;
    uint64_t *keys;
    uint64_t *locator;
    uint32_t *context;
    uint32_t *type;
    uint32_t *state;
    uint32_t *cpu;
} Window;

/* The read position in one input. */
typedef struct Position {
    const EbPlacedBase *placed;
    EbRow row;
    EbTime time;       /* of that row */
    EbTime timeBeyond; /* of the row `quota` rows later */
} Position;

typedef struct Merger {
    size_t count;
    EbRow quota; /* the most rows that one input may add to a window */
    Position positions[EB_MAX_PARTS];
    uint64_t *spareKeys;
} Merger;

typedef struct Batch {
    Merger *merger;
    size_t room;
    size_t count;
    Window windows[BATCH_ROWS / USUAL_ROWS];
} Batch;

static EbTime
TimeOf(const EbPlacedBase *placed, EbRow row)
{
    return row < EbBaseCount(placed->base) ? EbTimeAt(placed->base, row) + placed->offset : NEVER;
}

static Position
PositionAt(const EbPlacedBase *placed, EbRow row, EbRow quota)
{
    return (Position){placed, row, TimeOf(placed, row), TimeOf(placed, row + quota)};
}

static void
UnpackWithOffset(EbPacked packed, uint32_t offset, size_t first, size_t count, uint32_t *values)
{
    packed.origin += offset;
    EbUnpack32(&packed, first, count, values);
}

/* Unpacks up to `most` rows of one block, stopping after the time `last`. Returns how many. */
EB_VECTORIZED static EbRow
TakeFromBlock(Window *window, const EbPlacedBase *placed, EbRow row, EbRow most, EbTime last)
{
    const EbPacked *packed = EbBlockOf(&placed->base->columns, row)->columns;
    const size_t first = row % EB_BLOCK_ROWS;
    const size_t place = window->count;
    uint64_t *restrict keys = window->keys + place;
    uint32_t *restrict cpus = window->cpu + place;

    EbUnpack64(&packed[EB_COLUMN_TIME], first, most, keys);
    const EbTime shift = placed->offset - window->start;
    const EbTime ownLast = last - placed->offset;
    size_t count = 0;
    for (size_t i = 0; i < most; i++) {
        count += (EbTime)keys[i] <= ownLast;
        keys[i] = (keys[i] + (uint64_t)shift) << PLACE_BITS | (place + i);
    }
    EbUnpack64(&packed[EB_COLUMN_LOCATOR], first, count, window->locator + place);
    UnpackWithOffset(packed[EB_COLUMN_CONTEXT], placed->firstContext, first, count,
                     window->context + place);
    UnpackWithOffset(packed[EB_COLUMN_TYPE], placed->firstType, first, count, window->type + place);
    EbUnpack32(&packed[EB_COLUMN_STATE], first, count, window->state + place);
    EbUnpack32(&packed[EB_COLUMN_CPU], first, count, cpus);
    for (size_t i = 0; i < count; i++) {
        cpus[i] = placed->cpus[cpus[i]];
    }
    window->count += (uint32_t)count;
    return (EbRow)count;
}

/* Adds an input's rows up to the time `last`, but no more than its quota. */
static void
Take(Window *window, Position *position, EbRow quota, EbTime last)
{
    const EbPlacedBase *placed = position->placed;
    const EbRow beyond = position->row + quota;
    const EbRow end = beyond < EbBaseCount(placed->base) ? beyond : EbBaseCount(placed->base);
    EbRow row = position->row;
    while (row < end && TimeOf(placed, row) <= last) {
        row += TakeFromBlock(window, placed, row, EbRowsInBlock(row, end), last);
    }
    *position = PositionAt(placed, row, quota);

    /* The hardware prefetcher tracks a few streams, but not six columns for each input. */
    EbColumnsPrefetch(&placed->base->columns, beyond, row + quota);
}

/*
 * Starts the window at the earliest unread row, and ends it at the first time at which an input
 * would exceed its quota. Returns that limiting input, or the number of inputs if there is none.
 */
static size_t
PlaceWindow(const Merger *merger, Window *window)
{
    const Position *positions = merger->positions;
    EbTime start = NEVER;
    for (size_t i = 0; i < merger->count; i++) {
        start = positions[i].time < start ? positions[i].time : start;
    }
    EbTime last = start < NEVER - LONGEST_WINDOW ? start + LONGEST_WINDOW : NEVER - 1;
    size_t limiting = merger->count;
    for (size_t i = merger->count; i-- > 0;) {
        if (positions[i].timeBeyond <= last) {
            last = positions[i].timeBeyond;
            limiting = i;
        }
    }
    window->start = start;
    window->last = last;
    return limiting;
}

static void
SortWindow(Merger *merger, Window *window)
{
    uint64_t *sorted = EbSortKeys(window->keys, merger->spareKeys, window->count, PLACE_BITS,
                                  (uint64_t)(window->last - window->start));
    if (sorted != window->keys) {
        merger->spareKeys = window->keys;
        window->keys = sorted;
    }
}

/* Returns false once all the inputs are exhausted. */
static bool
FillWindow(Merger *merger, Window *window)
{
    const size_t limiting = PlaceWindow(merger, window);
    window->count = 0;
    size_t basesTaken = 0;
    for (size_t i = 0; i < merger->count; i++) {
        /* The limiting input keeps a row at time `last`, so later inputs' ties must wait for it. */
        const EbTime last = i <= limiting ? window->last : window->last - 1;
        if (merger->positions[i].time <= last) {
            Take(window, &merger->positions[i], merger->quota, last);
            basesTaken++;
        }
    }
    if (basesTaken > 1) {
        SortWindow(merger, window);
    }
    return window->count > 0;
}

static void
FillBatch(void *argument)
{
    Batch *batch = argument;
    batch->count = 0;
    while (batch->count < batch->room && FillWindow(batch->merger, &batch->windows[batch->count])) {
        batch->count++;
    }
}

static void
CopyRows(EbRows *restrict draft, const Window *window, const uint64_t *keys, size_t count)
{
    for (size_t i = 0, row = draft->count; i < count; i++, row++) {
        const size_t place = keys[i] & PLACE_MASK;
        draft->time[row] = window->start + (EbTime)(keys[i] >> PLACE_BITS);
        draft->locator[row] = window->locator[place];
        draft->context[row] = window->context[place];
        draft->type[row] = window->type[place];
        draft->state[row] = window->state[place];
        draft->cpu[row] = window->cpu[place];
    }
    draft->count += count;
}

static bool
PublishWindow(EbBase *merged, const Window *window)
{
    const EbRow first = EbBaseCount(merged);
    const EbRow end = first + window->count;
    for (EbRow row = first; row < end; row = EbBaseCount(merged)) {
        CopyRows(&merged->columns.draft, window, window->keys + (row - first),
                 EbRowsInBlock(row, end));
        if (!EbBasePublish(merged)) {
            return false;
        }
    }
    return true;
}

/* Also fills `next`: at the same time if a thread can be used, and otherwise afterwards. */
static bool
PublishBatch(EbBase *merged, const Batch *batch, Batch *next)
{
    EbThread thread = {.run = FillBatch, .argument = next};
    const bool hasThread = next->room > 1 && EbThreadStart(&thread);
    bool isGood = true;
    for (size_t i = 0; isGood && i < batch->count; i++) {
        isGood = PublishWindow(merged, &batch->windows[i]);
    }
    if (hasThread) {
        EbThreadJoin(&thread);
    } else {
        FillBatch(next);
    }
    return isGood;
}

static bool
AllocateWindow(Window *window, EbArena *arena, size_t rows)
{
    uint64_t **const wide[] = {&window->keys, &window->locator};
    uint32_t **const narrow[] = {&window->context, &window->type, &window->state, &window->cpu};
    bool isGood = true;
    for (size_t i = 0; isGood && i < EB_COUNT_OF(wide); i++) {
        isGood = (*wide[i] = EbArenaAllocate(arena, rows * sizeof(uint64_t))) != NULL;
    }
    for (size_t i = 0; isGood && i < EB_COUNT_OF(narrow); i++) {
        isGood = (*narrow[i] = EbArenaAllocate(arena, rows * sizeof(uint32_t))) != NULL;
    }
    return isGood;
}

static bool
AllocateBatch(Batch *batch, EbArena *arena, size_t rows)
{
    bool isGood = true;
    for (size_t i = 0; isGood && i < batch->room; i++) {
        isGood = AllocateWindow(&batch->windows[i], arena, rows);
    }
    return isGood;
}

bool
EbInterleave(EbBase *merged, const EbPlacedBase *bases, size_t count)
{
    const size_t quota = USUAL_ROWS / count > LEAST_QUOTA ? USUAL_ROWS / count : LEAST_QUOTA;
    const size_t rows = quota * count;
    Merger merger = {.count = count, .quota = (EbRow)quota};
    uint64_t events = 0;
    for (size_t i = 0; i < count; i++) {
        merger.positions[i] = PositionAt(&bases[i], 0, merger.quota);
        events += EbBaseCount(bases[i].base);
    }
    const size_t windows = BATCH_ROWS / (rows > USUAL_ROWS ? rows : USUAL_ROWS);
    const size_t room = events / BATCH_ROWS < LEAST_BATCHES ? 1 : windows;
    Batch batches[] = {{.merger = &merger, .room = room}, {.merger = &merger, .room = room}};
    EbArena arena = {.engine = merged->engine};
    merger.spareKeys = EbArenaAllocate(&arena, rows * sizeof *merger.spareKeys);
    bool isGood = merger.spareKeys && AllocateBatch(&batches[0], &arena, rows) &&
                  AllocateBatch(&batches[1], &arena, rows);
    if (isGood) {
        FillBatch(&batches[0]);
    }
    for (size_t turn = 0; isGood && batches[turn].count > 0; turn = 1 - turn) {
        isGood = PublishBatch(merged, &batches[turn], &batches[1 - turn]) &&
                 EbPoll(merged->engine, EbBaseCount(merged), events);
    }
    EbArenaFree(&arena);
    return isGood;
}

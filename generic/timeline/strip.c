#include "timeline/strip.h"

#include <string.h>

#include "store/parts.h"

/* A walk along a track, from left to right. */
typedef struct Walk {
    const EbStrip *strip;
    const EbPyramid *pyramid;
    const EbTrack *track;
    const EbRowList *rows;
    bool isCpu;
    EbTime end;   /* of the track's log */
    EbTime pixel; /* the duration of a pixel */
    EbTime longestLeaf;
    size_t place;
    EbTime time; /* of the event at `place` */
    int x;
} Walk;

bool
EbStripLayOut(EbStrip *strip, EbEngine *engine, int width, EbTime from, EbTime to)
{
    if (!EB_RESERVE(engine, &strip->edges, (size_t)width + 1) ||
        !EB_RESERVE(engine, &strip->cells, (size_t)width)) {
        return false;
    }
    strip->width = width;
    strip->from = from;
    strip->to = to;
    const EbTime span = to - from;
    for (int x = 0; x <= width; x++) {
        strip->edges.items[x] = from + span / width * x + span % width * x / width;
    }
    return true;
}

void
EbStripFree(const EbStrip *strip, EbEngine *engine)
{
    EbFree(engine, strip->edges.items);
    EbFree(engine, strip->cells.items);
}

int
EbPixelOf(const EbStrip *strip, EbTime time)
{
    if (time <= strip->from) {
        return 0;
    }
    const EbPacked edges = {strip->edges.items, 0, sizeof(EbTime)};
    const int x = (int)EbPackedSeek(&edges, (size_t)strip->width, (uint64_t)time);
    return x < strip->width && strip->edges.items[x] == time ? x : x - 1;
}

void
EbStripClear(const EbStrip *strip)
{
    memset(strip->cells.items, 0, (size_t)strip->width * sizeof *strip->cells.items);
}

/* Spreads a summary, which starts at the walk's time, over its pixels, and moves to its end. */
static inline void
Spread(Walk *walk, const EbTrackSummary *summary)
{
    const EbStrip *strip = walk->strip;
    const EbTime *edges = strip->edges.items;
    const EbTime start = walk->time;
    const EbTime end = summary->end;
    const bool isBusy = summary->shownSet & EB_BUSY_STATES;
    walk->time = end;
    if (start == end ? !isBusy || end < strip->from : end <= strip->from) {
        return;
    }
    int x = walk->x;
    while (x < strip->width - 1 && edges[x] < start && edges[x + 1] <= start) {
        x++;
    }
    for (;; x++) {
        const EbTime left = start > edges[x] ? start : edges[x];
        const EbTime limit = edges[x] + EbPixelLength(strip, x);
        const float unit = (float)((end < limit ? end : limit) - left) * (1.0F / EB_WHOLE);
        EbCell *cell = &strip->cells.items[x];
        cell->busy += unit * (float)summary->busy;
        cell->ready += unit * (float)summary->ready;
        cell->shownSet |= summary->shownSet;
        if (walk->isCpu && isBusy) {
            EbAddVote(&cell->vote, summary->owner, unit * (float)summary->busy);
        }
        if (x == strip->width - 1 || edges[x + 1] >= end) {
            break;
        }
    }
    walk->x = x;
}

/*
 * Keeps the first row and each row at which the shown state changes, or for a CPU every row.
 * Returns how many. A track's events lie far apart, so each unread timestamp saves a cache miss.
 */
static size_t
KeepChanges(const Walk *walk, EbRow *rows, size_t count, EbShownState *shownStates,
            uint32_t *owners)
{
    const EbPyramid *pyramid = walk->pyramid;
    uint32_t states[EB_LEAF_EVENTS];
    for (size_t i = 0; i < count; i++) {
        states[i] = EbStateAt(pyramid->base, rows[i]);
    }
    if (walk->isCpu) {
        for (size_t i = 0; i < count; i++) {
            owners[i] = EbContextAt(pyramid->base, rows[i]);
            shownStates[i] = EbCpuShownState(pyramid, owners[i], states[i]);
        }
        return count;
    }
    size_t kept = 0;
    for (size_t i = 0, last = SIZE_MAX; i < count; i++) {
        const EbShownState shown = pyramid->shownFor[walk->track->kind][states[i]];
        shownStates[kept] = shown;
        rows[kept] = rows[i];
        kept += shown != last;
        last = shown;
    }
    return kept;
}

/* Prefetches the next leaf's events, if that leaf is too long for its summary to be used. */
static void
PrefetchNextLeaf(const Walk *walk)
{
#if defined(__GNUC__)
    const size_t next = walk->place / EB_LEAF_EVENTS + 1;
    const EbTrackLevel *leaves = walk->track->levels.items;
    if (!leaves || next >= leaves->count ||
        leaves->items[next].end - leaves->items[next - 1].end <= walk->longestLeaf) {
        return;
    }
    EbRow rows[EB_LEAF_EVENTS];
    EbRowListCopy(walk->rows, next * EB_LEAF_EVENTS, EB_LEAF_EVENTS, rows);
    for (size_t i = 0; i < EB_LEAF_EVENTS; i++) {
        const EbBlock *block = EbBlockOf(&walk->pyramid->base->columns, rows[i]);
        const EbPacked *times = &block->columns[EB_COLUMN_TIME];
        const EbPacked *states = &block->columns[EB_COLUMN_STATE];
        const uintptr_t place = rows[i] % EB_BLOCK_ROWS;
        __builtin_prefetch((const void *)((uintptr_t)times->distances + place * times->width));
        __builtin_prefetch((const void *)((uintptr_t)states->distances + place * states->width));
    }
#else
    (void)walk;
#endif
}

/* Reads single events up to the next leaf. The last event's state lasts to the end of the log. */
static void
ReadEvents(Walk *walk)
{
    const EbBase *base = walk->pyramid->base;
    const size_t left = walk->track->events - walk->place;
    const size_t toLeaf = EB_LEAF_EVENTS - walk->place % EB_LEAF_EVENTS;
    const bool isLast = left <= toLeaf;
    const size_t count = isLast ? left : toLeaf;
    EbRow rows[EB_LEAF_EVENTS];
    EbShownState shownStates[EB_LEAF_EVENTS];
    EbTime ends[EB_LEAF_EVENTS];
    uint32_t owners[EB_LEAF_EVENTS] = {0};
    PrefetchNextLeaf(walk);
    EbRowListCopy(walk->rows, walk->place, count, rows);
    const size_t kept = KeepChanges(walk, rows, count, shownStates, owners);
    const EbTime end =
        !isLast ? walk->track->levels.items[0].items[walk->place / EB_LEAF_EVENTS].end : walk->end;
    for (size_t i = 0; i < kept; i++) {
        ends[i] = i + 1 < kept ? EbTimeAt(base, rows[i + 1]) : end;
    }
    for (size_t i = 0; i < kept && walk->time < walk->strip->to; i++) {
        Spread(walk, &(EbTrackSummary){ends[i], owners[i], (uint16_t)(1U << shownStates[i]),
                                       shownStates[i] < EB_SHOWN_READY ? EB_WHOLE : 0,
                                       shownStates[i] == EB_SHOWN_READY ? EB_WHOLE : 0});
    }
    walk->place += count;
}

/* Takes the largest summary that starts here and is short enough, if there is one. */
static bool
ReadSummary(Walk *walk)
{
    const EbTrackSummary *best = NULL;
    size_t size = 0;
    for (size_t i = 0; i < walk->track->levels.count; i++) {
        const EbTrackLevel *level = &walk->track->levels.items[i];
        const size_t bits = EB_LEAF_BITS + i * EB_FAN_BITS;
        const size_t index = walk->place >> bits;
        if (index << bits != walk->place || index >= level->count ||
            level->items[index].end - walk->time > (i == 0 ? walk->longestLeaf : walk->pixel)) {
            break;
        }
        best = &level->items[index];
        size = (size_t)1 << bits;
    }
    if (best) {
        Spread(walk, best);
        walk->place += size;
    }
    return best != NULL;
}

/* A run that starts at the log's very end falls in no pixel, so it is shown in the last pixel. */
static void
AddEnd(const Walk *walk)
{
    const EbBase *base = walk->pyramid->base;
    const EbStrip *strip = walk->strip;
    if (walk->isCpu || strip->to != walk->end) {
        return;
    }
    for (size_t i = EbCountUpTo(base, walk->rows, strip->to - 1); i < walk->track->events; i++) {
        const uint32_t state = EbStateAt(base, EbRowListAt(walk->rows, i));
        strip->cells.items[strip->width - 1].shownSet |=
            1U << walk->pyramid->shownFor[walk->track->kind][state] & EB_BUSY_STATES;
    }
}

static void
AddTrack(Walk *walk)
{
    const EbBase *base = walk->pyramid->base;
    const EbStrip *strip = walk->strip;
    if (walk->track->events == 0) {
        return;
    }
    const size_t before = EbCountUpTo(base, walk->rows, strip->from - 1);
    walk->pixel = (strip->to - strip->from) / strip->width;
    walk->longestLeaf = walk->pixel < INT64_MAX / 2 ? 2 * walk->pixel : INT64_MAX;
    walk->place = before > 0 ? before - 1 : 0;
    walk->time = EbTimeAt(base, EbRowListAt(walk->rows, walk->place));
    while (walk->place < walk->track->events && walk->time < strip->to) {
        /* The first summaries reach back to time 0, before the first event. */
        if (walk->place == 0 || !ReadSummary(walk)) {
            ReadEvents(walk);
        }
    }
    AddEnd(walk);
}

void
EbStripAddContext(const EbStrip *strip, const EbPyramid *pyramid, uint32_t context)
{
    AddTrack(&(Walk){.strip = strip,
                     .pyramid = pyramid,
                     .track = &pyramid->contexts.items[context],
                     .rows = &EbContextOf(pyramid->base, context)->rows,
                     .end = EbEndFor(pyramid->base, context)});
}

void
EbStripAddSwitches(const EbStrip *strip, const EbPyramid *pyramid, const EbTrack *track,
                   const EbRowList *rows, uint32_t part)
{
    AddTrack(&(Walk){.strip = strip,
                     .pyramid = pyramid,
                     .track = track,
                     .rows = rows,
                     .isCpu = true,
                     .end = EbPartEnd(pyramid->base, part)});
}

void
EbStripAddCpu(const EbStrip *strip, const EbPyramid *pyramid, uint32_t cpu)
{
    const EbCpuTrack *own = &pyramid->cpus.items[cpu];
    EbStripAddSwitches(strip, pyramid, &own->track, &own->switches,
                       EbPartOfCpu(pyramid->base, cpu));
}

#include "timeline/pyramid.h"

enum { FAN = 1 << EB_FAN_BITS };

EbPyramid *
EbPyramidCreate(const EbBase *base)
{
    EbPyramid *pyramid = EbAllocateZeroed(base->engine, 1, sizeof *pyramid);
    if (!pyramid) {
        return NULL;
    }
    pyramid->base = base;
    pyramid->arena.engine = base->engine;
    for (EbContextKind kind = 0; kind <= EB_IDLE; kind++) {
        for (uint32_t state = 0; state < EB_STATE_COUNT; state++) {
            pyramid->shownFor[kind][state] = (uint8_t)EbShownStateOf(kind, state);
        }
    }
    return pyramid;
}

void
EbTrackFree(const EbTrack *track, EbEngine *engine)
{
    for (size_t i = 0; i < track->levels.count; i++) {
        EbFree(engine, track->levels.items[i].items);
    }
    EbFree(engine, track->levels.items);
}

static void
Empty(EbPyramid *pyramid)
{
    EbEngine *engine = pyramid->base->engine;
    for (size_t i = 0; i < pyramid->contexts.count; i++) {
        EbTrackFree(&pyramid->contexts.items[i], engine);
    }
    for (size_t i = 0; i < pyramid->cpus.count; i++) {
        EbTrackFree(&pyramid->cpus.items[i].track, engine);
        EbRowListFree(&pyramid->cpus.items[i].switches, engine);
    }
    EbArenaFree(&pyramid->arena);
    pyramid->arena = (EbArena){.engine = engine};
    pyramid->contexts.count = pyramid->cpus.count = 0;
    pyramid->contextsIndexed = pyramid->cpusIndexed = 0;
}

void
EbPyramidDestroy(EbPyramid *pyramid)
{
    if (pyramid) {
        EbEngine *engine = pyramid->base->engine;
        Empty(pyramid);
        EbFree(engine, pyramid->contexts.items);
        EbFree(engine, pyramid->cpus.items);
        EbFree(engine, pyramid);
    }
}

static uint8_t
Share(float part, float whole)
{
    return (uint8_t)(int)(whole > 0 ? part / whole * EB_WHOLE + 0.5F : 0);
}

/* Combines the last FAN summaries. A level's first summary starts at time 0, like the track. */
static EbTrackSummary
Combine(const EbTrackLevel *level)
{
    const EbTrackSummary *parts = level->items + level->count - FAN;
    const EbTime start = level->count > FAN ? parts[-1].end : 0;
    EbTrackSummary sum = {.end = start};
    EbMajority vote = {0};
    float busy = 0;
    float ready = 0;
    for (size_t i = 0; i < FAN; i++) {
        const float unit = (float)(parts[i].end - sum.end) / EB_WHOLE;
        busy += unit * (float)parts[i].busy;
        ready += unit * (float)parts[i].ready;
        if (parts[i].shownSet & EB_BUSY_STATES) {
            EbAddVote(&vote, parts[i].owner, unit * (float)parts[i].busy);
        }
        sum.shownSet |= parts[i].shownSet;
        sum.end = parts[i].end;
    }
    sum.owner = vote.leader;
    sum.busy = Share(busy, (float)(sum.end - start));
    sum.ready = Share(ready, (float)(sum.end - start));
    return sum;
}

static bool
CloseSummary(EbEngine *engine, EbTrack *track)
{
    const float length = (float)(track->latest - track->start);
    EbTrackSummary summary = {track->latest, track->vote.leader, (uint16_t)track->shownSet,
                              Share((float)track->busy, length),
                              Share((float)track->ready, length)};
    track->start = track->latest;
    track->busy = track->ready = 0;
    track->shownSet = 0;
    track->vote.lead = 0;
    for (size_t i = 0;; i++) {
        if (i == track->levels.count && !EB_PUSH(engine, &track->levels, (EbTrackLevel){0})) {
            return false;
        }
        EbTrackLevel *level = &track->levels.items[i];
        if (!EB_PUSH(engine, level, summary)) {
            return false;
        }
        if (level->count % FAN != 0) {
            return true;
        }
        summary = Combine(level);
    }
}

/* Branch-free, as states are unpredictable. Even a run of zero length is recorded in the set. */
static inline bool
AddEvent(EbEngine *engine, EbTrack *track, EbTime time, uint8_t shown)
{
    const EbTime length = time - track->latest;
    const bool isBusy = track->shown < EB_SHOWN_READY;
    track->busy += length & -(EbTime)isBusy;
    track->ready += length & -(EbTime)(track->shown == EB_SHOWN_READY);
    track->shownSet |= (uint32_t)(isBusy | (length > 0)) << track->shown;
    track->latest = time;
    track->shown = shown;
    const uint32_t before = track->events++;
    return !EB_RARELY(before % EB_LEAF_EVENTS == 0) || before == 0 || CloseSummary(engine, track);
}

bool
EbTrackAdd(EbTrack *track, EbEngine *engine, EbTime time, EbShownState shown)
{
    return AddEvent(engine, track, time, (uint8_t)shown);
}

static bool
AddContextEvents(EbPyramid *pyramid, const EbRows *rows)
{
    EbEngine *engine = pyramid->base->engine;
    EbTrack *tracks = pyramid->contexts.items;
    const size_t count = rows->count;
    for (size_t i = 0; i < count; i++) {
        EbTrack *track = &tracks[rows->context[i]];
        if (!AddEvent(engine, track, rows->time[i],
                      pyramid->shownFor[track->kind][rows->state[i]])) {
            return false;
        }
    }
    return true;
}

static bool
AddSwitch(EbPyramid *pyramid, EbCpuTrack *cpu, EbRow row, EbTime time, EbShownState shown)
{
    if (cpu->track.shown < EB_SHOWN_READY) {
        EbAddVote(&cpu->track.vote, cpu->context, (float)(time - cpu->track.latest));
    }
    cpu->stop = EB_NONE;
    return EbRowListAppend(&cpu->switches, &pyramid->arena, row) &&
           AddEvent(pyramid->base->engine, &cpu->track, time, (uint8_t)shown);
}

/* Records a pending stop, unless another context starts at the same time, as is usual. */
static bool
FlushStop(EbPyramid *pyramid, EbCpuTrack *cpu, EbTime now)
{
    const EbTime time = cpu->stop == EB_NONE ? now : EbTimeAt(pyramid->base, cpu->stop);
    if (time == now) {
        return true;
    }
    const bool isAdded = AddSwitch(pyramid, cpu, cpu->stop, time, EB_SHOWN_NOTHING);
    cpu->context = EB_NONE;
    return isAdded;
}

static bool
AddCpuEvents(EbPyramid *pyramid, const EbRows *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        if (rows->cpu[i] >= pyramid->cpus.count) {
            continue;
        }
        EbCpuTrack *cpu = &pyramid->cpus.items[rows->cpu[i]];
        const uint32_t context = rows->context[i];
        const EbRow row = rows->first + (EbRow)i;
        if (!(rows->state[i] & EB_RUNNING)) {
            cpu->stop = context == cpu->context && cpu->stop == EB_NONE ? row : cpu->stop;
        } else if (context != cpu->context || cpu->stop != EB_NONE) {
            if (!FlushStop(pyramid, cpu, rows->time[i]) ||
                !AddSwitch(pyramid, cpu, row, rows->time[i],
                           EbCpuShownState(pyramid, context, EB_RUNNING))) {
                return false;
            }
            cpu->context = context;
        }
    }
    return true;
}

static bool
CatchUp(EbPyramid *pyramid, EbRow *indexed, unsigned wanted,
        bool (*add)(EbPyramid *, const EbRows *))
{
    const EbBase *base = pyramid->base;
    if (*indexed == EbBaseCount(base)) {
        return true;
    }
    EbRows *rows = EbAllocate(base->engine, 1, sizeof *rows);
    bool isGood = rows != NULL;
    wanted |= EB_WANT(TIME) | EB_WANT(CONTEXT) | EB_WANT(STATE);
    while (isGood && EbColumnsRead(&base->columns, *indexed, EbBaseCount(base), wanted, rows)) {
        isGood = add(pyramid, rows);
        *indexed += (EbRow)rows->count;
        isGood = isGood && EbPoll(base->engine, *indexed, EbBaseCount(base));
    }
    EbFree(base->engine, rows);
    return isGood;
}

bool
EbIndexContexts(EbPyramid *pyramid)
{
    const EbBase *base = pyramid->base;
    bool isGood = true;
    for (size_t i = pyramid->contexts.count; isGood && i < base->contexts.all.count; i++) {
        const EbTrack track = {.shown = EB_SHOWN_NOTHING,
                               .kind = (uint8_t)base->contexts.all.items[i].kind};
        isGood = EB_PUSH(base->engine, &pyramid->contexts, track);
    }
    isGood = isGood && CatchUp(pyramid, &pyramid->contextsIndexed, 0, AddContextEvents);
    if (!isGood) {
        Empty(pyramid);
    }
    return isGood;
}

bool
EbIndexCpus(EbPyramid *pyramid)
{
    const EbCpuTrack fresh = {.track.shown = EB_SHOWN_NOTHING, .context = EB_NONE, .stop = EB_NONE};
    bool isGood = true;
    while (isGood && pyramid->cpus.count < pyramid->base->info.cpus) {
        isGood = EB_PUSH(pyramid->base->engine, &pyramid->cpus, fresh);
    }
    isGood = isGood && CatchUp(pyramid, &pyramid->cpusIndexed, EB_WANT(CPU), AddCpuEvents);
    for (size_t i = 0; isGood && i < pyramid->cpus.count; i++) {
        isGood = FlushStop(pyramid, &pyramid->cpus.items[i], EbBaseEnd(pyramid->base));
    }
    if (!isGood) {
        Empty(pyramid);
    }
    return isGood;
}

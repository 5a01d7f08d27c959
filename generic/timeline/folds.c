#include "timeline/folds.h"

#include "store/parts.h"

static const EbFoldTrack freshTrack = {.track.shown = EB_SHOWN_NOTHING};

static void
EmptyTracks(EbFolds *folds, EbEngine *engine)
{
    for (size_t i = 0; i < folds->tracks.count; i++) {
        EbTrackFree(&folds->tracks.items[i].track, engine);
        EbRowListFree(&folds->tracks.items[i].changes, engine);
        folds->tracks.items[i] = freshTrack;
    }
    for (size_t i = 0; i < folds->members.count; i++) {
        folds->members.items[i].isRunning = false;
    }
    EbArenaFree(&folds->arena);
    folds->arena = (EbArena){.engine = engine};
    folds->indexed = 0;
}

void
EbClearFolds(EbFolds *folds, EbEngine *engine)
{
    EmptyTracks(folds, engine);
    EbFree(engine, folds->members.items);
    EbFree(engine, folds->tracks.items);
    *folds = (EbFolds){.arena.engine = engine};
}

bool
EbAddFold(EbFolds *folds, const EbBase *base)
{
    for (uint32_t part = 0; part < EbPartCount(base); part++) {
        if (!EB_PUSH(base->engine, &folds->tracks, freshTrack)) {
            return false;
        }
    }
    folds->count++;
    return true;
}

bool
EbJoinFold(EbFolds *folds, const EbBase *base, uint32_t context)
{
    while (folds->members.count <= context) {
        if (!EB_PUSH(base->engine, &folds->members, ((EbMember){EB_NONE, false}))) {
            return false;
        }
    }
    folds->members.items[context].group = folds->count - 1;
    return true;
}

static EbFoldTrack *
TrackOf(const EbFolds *folds, const EbBase *base, uint32_t group, uint32_t part)
{
    return &folds->tracks.items[(size_t)group * EbPartCount(base) + part];
}

static bool
AddEvents(EbFolds *folds, const EbPyramid *pyramid, const EbRows *rows)
{
    const EbBase *base = pyramid->base;
    for (size_t i = 0; i < rows->count; i++) {
        const uint32_t context = rows->context[i];
        if (EbFoldOf(folds, context) == EB_NONE) {
            continue;
        }
        EbMember *member = &folds->members.items[context];
        const EbShownState shown = EbCpuShownState(pyramid, context, rows->state[i]);
        const bool isRunning = shown != EB_SHOWN_NOTHING;
        if (isRunning == member->isRunning) {
            continue;
        }
        member->isRunning = isRunning;
        EbFoldTrack *fold = TrackOf(folds, base, member->group, EbPartOfContext(base, context));
        const uint32_t others = isRunning ? fold->running++ : --fold->running;
        if (others == 0 &&
            !(EbRowListAppend(&fold->changes, &folds->arena, rows->first + (EbRow)i) &&
              EbTrackAdd(&fold->track, base->engine, rows->time[i], shown))) {
            return false;
        }
    }
    return true;
}

bool
EbIndexFolds(EbFolds *folds, const EbPyramid *pyramid, EbRow most)
{
    const EbBase *base = pyramid->base;
    const EbRow left = EbBaseCount(base) - folds->indexed;
    if (left == 0) {
        return true;
    }
    const EbRow end = folds->indexed + (left < most ? left : most);
    const unsigned wanted = EB_WANT(TIME) | EB_WANT(CONTEXT) | EB_WANT(STATE);
    EbRows *rows = EbAllocate(base->engine, 1, sizeof *rows);
    bool isGood = rows != NULL;
    while (isGood && EbColumnsRead(&base->columns, folds->indexed, end, wanted, rows)) {
        isGood = AddEvents(folds, pyramid, rows);
        folds->indexed += (EbRow)rows->count;
    }
    EbFree(base->engine, rows);
    if (!isGood) {
        EmptyTracks(folds, base->engine);
    }
    return isGood;
}

void
EbStripAddFold(const EbStrip *strip, const EbPyramid *pyramid, const EbFolds *folds, uint32_t group)
{
    for (uint32_t part = 0; part < EbPartCount(pyramid->base); part++) {
        const EbFoldTrack *fold = TrackOf(folds, pyramid->base, group, part);
        EbStripAddSwitches(strip, pyramid, &fold->track, &fold->changes, part);
    }
}

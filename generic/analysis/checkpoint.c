#include "analysis/checkpoint.h"

#include "store/derived.h"
#include "util/map.h"

/* Enough for a script that asks a few different questions in turn. */
enum { MOST_CHECKPOINTS = 8 };

typedef struct EbCheckpointShelf {
    EbCheckpoint *checkpoints[MOST_CHECKPOINTS]; /* the least recently used first */
    size_t count;
} Shelf;

static void
FreeCheckpoint(EbCheckpoint *checkpoint)
{
    if (checkpoint) {
        EbEngine *engine = checkpoint->arena.engine;
        EbArenaFree(&checkpoint->arena);
        EbFree(engine, checkpoint);
    }
}

static void
Destroy(EbBase *base, void *table)
{
    (void)base;
    Shelf *shelf = table;
    for (size_t i = 0; i < shelf->count; i++) {
        FreeCheckpoint(shelf->checkpoints[i]);
    }
}

static EbCheckpoint *
TakeOut(Shelf *shelf, size_t place)
{
    EbCheckpoint *taken = shelf->checkpoints[place];
    for (shelf->count--; place < shelf->count; place++) {
        shelf->checkpoints[place] = shelf->checkpoints[place + 1];
    }
    return taken;
}

/* The checkpoint that leaves the least to do before `next`, or NULL. */
static EbCheckpoint *
TakeNearest(Shelf *shelf, const EbCheckpoint *next)
{
    size_t nearest = SIZE_MAX;
    for (size_t i = 0; i < shelf->count; i++) {
        const EbCheckpoint *kept = shelf->checkpoints[i];
        if (kept->user == next->user && kept->contextsHash == next->contextsHash &&
            kept->row <= next->row &&
            (nearest == SIZE_MAX || kept->row > shelf->checkpoints[nearest]->row)) {
            nearest = i;
        }
    }
    return nearest == SIZE_MAX ? NULL : TakeOut(shelf, nearest);
}

static void
Keep(Shelf *shelf, EbCheckpoint *checkpoint)
{
    if (shelf->count == MOST_CHECKPOINTS) {
        FreeCheckpoint(TakeOut(shelf, 0));
    }
    shelf->checkpoints[shelf->count++] = checkpoint;
}

bool
EbBeginResumption(const EbRequest *request, EbCheckpointUser user, EbResumption *resumption)
{
    static const EbDerivedKind checkpoints = {sizeof(Shelf), NULL, Destroy, NULL};
    EbBase *base = request->base;
    EbRow row = EbColumnsSeek(&base->columns, request->window.from);
    if (row == 0 || base->info.gaps.count > 0 || EbIsMerged(base)) {
        return true;
    }
    /* The last row may be a call whose result is still to come. */
    if (row == EbBaseCount(base)) {
        row = EbColumnsSeek(&base->columns, EbTimeAt(base, row - 1));
    }
    const EbWaits *waits = EbWaitsOf(base);
    Shelf *shelf = waits ? EbDerived(base, &checkpoints) : NULL;
    EbCheckpoint *next = shelf ? EbAllocateZeroed(base->engine, 1, sizeof *next) : NULL;
    if (!next) {
        return false;
    }
    const bool *contexts = request->window.contexts;
    next->user = user;
    next->contextsHash = contexts ? EbHashBytes(contexts, EbContextCount(request)) : 0;
    next->row = row;
    next->revision = waits->revision;
    next->arena.engine = base->engine;
    *resumption = (EbResumption){shelf, TakeNearest(shelf, next), next};
    if (resumption->from && resumption->from->revision != waits->revision) {
        EbDropCheckpoint(resumption);
    }
    return true;
}

void
EbEndResumption(EbResumption *resumption, bool hasSucceeded)
{
    Shelf *shelf = resumption->shelf;
    EbCheckpoint *from = resumption->from;
    const bool isComplete = hasSucceeded && EbSaveRow(resumption) > 0;

    /* The old checkpoint may be another question's, which has a wider window. */
    if (from && (!isComplete ||
                 (from->row < EbSaveRow(resumption) && shelf->count + 2 <= MOST_CHECKPOINTS))) {
        Keep(shelf, from);
    } else {
        FreeCheckpoint(from);
    }
    if (isComplete) {
        Keep(shelf, resumption->next);
    } else {
        FreeCheckpoint(resumption->next);
    }
}

void
EbDropCheckpoint(EbResumption *resumption)
{
    FreeCheckpoint(resumption->from);
    resumption->from = NULL;
}

void *
EbSave(const EbResumption *resumption, const void *items, size_t count, size_t size)
{
    return EbArenaCopy(&resumption->next->arena, items, count * size);
}

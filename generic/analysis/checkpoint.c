#include "analysis/checkpoint.h"

#include "store/derived.h"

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
    EbCheckpoint **homes = table;
    for (size_t i = 0; i < EB_CHECKPOINT_USERS; i++) {
        FreeCheckpoint(homes[i]);
    }
}

bool
EbBeginResumption(const EbRequest *request, EbCheckpointUser user, EbResumption *resumption)
{
    static const EbDerivedKind checkpoints = {sizeof(EbCheckpoint *[EB_CHECKPOINT_USERS]), NULL,
                                              Destroy, NULL};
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
    EbCheckpoint **homes = waits ? EbDerived(base, &checkpoints) : NULL;
    EbCheckpoint *next = homes ? EbAllocateZeroed(base->engine, 1, sizeof *next) : NULL;
    if (!next) {
        return false;
    }
    next->row = row;
    next->revision = waits->revision;
    next->arena.engine = base->engine;
    *resumption = (EbResumption){&homes[user], homes[user], next};
    homes[user] = NULL;
    if (resumption->from &&
        (resumption->from->row > row || resumption->from->revision != waits->revision)) {
        EbDropCheckpoint(resumption);
    }
    return true;
}

void
EbEndResumption(EbResumption *resumption, bool hasSucceeded)
{
    if (resumption->home) {
        const bool isComplete = hasSucceeded && EbSaveRow(resumption) > 0;
        FreeCheckpoint(*resumption->home);
        FreeCheckpoint(isComplete ? resumption->from : resumption->next);
        *resumption->home = isComplete ? resumption->next : resumption->from;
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

/*
 * Some analyses must follow a log from its start, even to answer about its last second. Such an
 * analysis saves its state just before the window, where that state does not yet depend on the
 * window. The next question with the same or a later start resumes from there.
 *
 * Later rows can overturn what earlier rows seemed to show. Each analysis checks its own premises,
 * and drops the checkpoint if any has changed, so that the answer is always that of a full pass.
 */
#ifndef EB_CHECKPOINT_H
#define EB_CHECKPOINT_H

#include "analysis/analysis.h"

typedef enum EbCheckpointUser { EB_FOR_JOBS, EB_FOR_QUEUES } EbCheckpointUser;

typedef struct EbCheckpoint {
    EbCheckpointUser user;
    uint64_t contextsHash; /* of -context; only a hint, as the premises have the contexts too */
    EbRow row;             /* where to resume; every row before it has an earlier time */
    uint64_t revision;     /* of the waits */
    EbArena arena;         /* holds all that is saved */
    struct EbSavedTrace *trace;
    void *state; /* the analysis's own */
} EbCheckpoint;

/* One question's checkpoints. All zeros is a full pass that saves nothing. */
typedef struct EbResumption {
    struct EbCheckpointShelf *shelf; /* in the base */
    EbCheckpoint *from;              /* or NULL, to start at the first row */
    EbCheckpoint *next;              /* being made, or NULL */
} EbResumption;

/*
 * Takes the checkpoint out of the base until EbEndResumption, because a script may ask another
 * question at any poll. A log with gaps, a merge, and a question with no start get no checkpoints.
 */
bool EbBeginResumption(const EbRequest *request, EbCheckpointUser user, EbResumption *resumption);

/* Leaves the new checkpoint in the base if it is complete, and the old if there is room. */
void EbEndResumption(EbResumption *resumption, bool hasSucceeded);

/* For when the premises of the old checkpoint no longer hold. */
void EbDropCheckpoint(EbResumption *resumption);

static inline EbRow
EbResumeRow(const EbResumption *resumption)
{
    return resumption->from ? resumption->from->row : 0;
}

/* 0 if nothing is to be saved. */
static inline EbRow
EbSaveRow(const EbResumption *resumption)
{
    return resumption->next ? resumption->next->row : 0;
}

/* For a state that cannot be saved. The old checkpoint then stays. */
static inline void
EbAbandonSave(const EbResumption *resumption)
{
    resumption->next->row = 0;
}

/* Abandons the new checkpoint if it lies after this row, whose meaning may yet change. */
static inline void
EbNoteUnsettledRow(const EbResumption *resumption, EbRow row)
{
    if (row < EbSaveRow(resumption)) {
        EbAbandonSave(resumption);
    }
}

/* Copies an array into the new checkpoint. NULL on failure. */
void *EbSave(const EbResumption *resumption, const void *items, size_t count, size_t size);

/* Appends a saved array to an EB_ARRAY. */
#define EB_RESTORE(engine, array, saved, savedCount)                                          \
    ((savedCount) == 0 ||                                                                     \
     (EB_RESERVE(engine, array, savedCount) &&                                                \
      (memcpy((array)->items + (array)->count, saved, (savedCount) * sizeof *(array)->items), \
       (array)->count += (savedCount), true)))

/* Limits a filter to the rows between two checkpoints. `end` may be EB_NONE. */
static inline void
EbFilterBetween(EbFilter *filter, EbRow first, EbRow end)
{
    filter->from = first > 0 ? EbTimeAt(filter->base, first) : INT64_MIN;
    filter->to = end == EB_NONE ? INT64_MAX : EbTimeAt(filter->base, end) - 1;
}

#endif

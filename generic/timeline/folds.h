/*
 * When any member of a group of contexts ran, which is what a folded group's heading shows. Adding
 * up the members' own tracks would cost more with each member, so a group has a track of its own,
 * with an event wherever its first member starts or its last member stops. Idling is not running.
 *
 * The logs of a merged base end at different times, so a group has one track for each log.
 */
#ifndef EB_FOLDS_H
#define EB_FOLDS_H

#include "timeline/strip.h"

typedef struct EbFoldTrack {
    EbTrack track;
    EbRowList changes;
    uint32_t running; /* a count of members */
} EbFoldTrack;

typedef struct EbMember {
    uint32_t group; /* or EB_NONE */
    bool isRunning;
} EbMember;

/* Zeroed, there are no groups. */
typedef struct EbFolds {
    uint32_t count;
    EB_ARRAY(EbMember) members;   /* by context */
    EB_ARRAY(EbFoldTrack) tracks; /* by group, and then by part */
    EbRow indexed;
    EbArena arena;
} EbFolds;

/* Leaves no groups. */
void EbClearFolds(EbFolds *folds, EbEngine *engine);

/* These are for after EbClearFolds and before EbIndexFolds. A member joins the latest group. */
bool EbAddFold(EbFolds *folds, const EbBase *base);
bool EbJoinFold(EbFolds *folds, const EbBase *base, uint32_t context);

/* Adds up to `most` more events to the tracks. A failure empties the tracks. */
bool EbIndexFolds(EbFolds *folds, const EbPyramid *pyramid, EbRow most);

static inline uint32_t
EbFoldOf(const EbFolds *folds, uint32_t context)
{
    return context < folds->members.count ? folds->members.items[context].group : EB_NONE;
}

/* The tracks must be up to date. */
void EbStripAddFold(const EbStrip *strip, const EbPyramid *pyramid, const EbFolds *folds,
                    uint32_t group);

#endif

/*
 * A multi-resolution index, which makes drawing cost per pixel and not per event. A track is the
 * history of one context, or of what ran on one CPU. Each leaf of a track summarizes 16 events, and
 * each summary above covers four of the level below. That takes 1.3 bytes per event.
 *
 * The pyramid is built in one pass when first needed, and extended when the base has grown.
 */
#ifndef EB_PYRAMID_H
#define EB_PYRAMID_H

#include "store/base.h"
#include "timeline/style.h"

enum { EB_LEAF_BITS = 4, EB_LEAF_EVENTS = 1 << EB_LEAF_BITS, EB_FAN_BITS = 2, EB_WHOLE = 255 };

/* A summary starts where the previous summary of its level ends. */
typedef struct EbTrackSummary {
    EbTime end;
    uint32_t owner; /* on a CPU, the context that ran the most */
    uint16_t shownSet;
    uint8_t busy; /* fractions of the summary's time, where EB_WHOLE is 1 */
    uint8_t ready;
} EbTrackSummary;

/* A weighted Boyer-Moore vote: finds the context that ran over half of the time, if any did. */
typedef struct EbMajority {
    uint32_t leader;
    float lead;
} EbMajority;

typedef EB_ARRAY(EbTrackSummary) EbTrackLevel;

typedef struct EbTrack {
    /* The summary that is still open. */
    EbTime start;
    EbTime latest;
    EbTime busy;
    EbTime ready;
    EbMajority vote;
    uint32_t shownSet;
    uint32_t events;
    uint8_t shown; /* since the latest event */
    uint8_t kind;

    EB_ARRAY(EbTrackLevel) levels;
} EbTrack;

typedef struct EbCpuTrack {
    EbTrack track;
    EbRowList switches;
    uint32_t context; /* since the latest switch, or EB_NONE */
    EbRow stop;       /* where `context` stopped, if nothing has started since; or EB_NONE */
} EbCpuTrack;

typedef struct EbPyramid {
    const EbBase *base;
    EB_ARRAY(EbTrack) contexts;
    EB_ARRAY(EbCpuTrack) cpus;
    EbRow contextsIndexed;
    EbRow cpusIndexed;
    EbArena arena;
    uint8_t shownFor[EB_IDLE + 1][EB_STATE_COUNT]; /* EbShownStateOf, as a table */
} EbPyramid;

/* A new track is zeroed, but for `shown`, which is EB_SHOWN_NOTHING. */
bool EbTrackAdd(EbTrack *track, EbEngine *engine, EbTime time, EbShownState shown);
void EbTrackFree(const EbTrack *track, EbEngine *engine);

EbPyramid *EbPyramidCreate(const EbBase *base);
void EbPyramidDestroy(EbPyramid *pyramid);

/* These bring the contexts' or the CPUs' tracks up to date. A failure empties the pyramid. */
bool EbIndexContexts(EbPyramid *pyramid);
bool EbIndexCpus(EbPyramid *pyramid);

/* The state that a CPU's row shows after an event of its track. */
static inline EbShownState
EbCpuShownState(const EbPyramid *pyramid, uint32_t context, uint32_t state)
{
    const EbContextKind kind = EbContextOf(pyramid->base, context)->kind;
    return state & EB_RUNNING && kind != EB_IDLE ? pyramid->shownFor[kind][EB_RUNNING]
                                                 : EB_SHOWN_NOTHING;
}

static inline void
EbAddVote(EbMajority *vote, uint32_t context, float weight)
{
    vote->lead += vote->leader == context ? weight : -weight;
    if (vote->lead <= 0) {
        *vote = (EbMajority){context, -vote->lead};
    }
}

#endif

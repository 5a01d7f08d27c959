/*
 * The index that makes a picture cost by the pixel, not by the event. A track is the history of one
 * context, or of who ran on one CPU. Its lowest level sums up each 16 of its events, and each
 * further level four summaries of the level below, which takes 1.3 bytes for an event.
 *
 * The pyramid is made in one pass when it is first needed, and catches up when the base has grown.
 */
#ifndef EB_PYRAMID_H
#define EB_PYRAMID_H

#include "store/base.h"
#include "timeline/style.h"

enum { EB_LEAF_BITS = 4, EB_LEAF_EVENTS = 1 << EB_LEAF_BITS, EB_FAN_BITS = 2, EB_WHOLE = 255 };

/* It starts where the one before it ends. */
typedef struct EbTrackSummary {
    EbTime end;
    uint32_t owner; /* on a CPU, the context that ran the most */
    uint16_t looks;
    uint8_t busy; /* shares of its time, of EB_WHOLE */
    uint8_t ready;
} EbTrackSummary;

/* Finds, in constant space, the context that has more than half of some time, if any has. */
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
    uint32_t looks;
    uint32_t events;
    uint8_t look; /* since the latest event */
    uint8_t kind;

    EB_ARRAY(EbTrackLevel) levels;
} EbTrack;

typedef struct EbCpuTrack {
    EbTrack track;
    EbRowList switches;
    uint32_t context; /* since the latest switch, or EB_NONE */
    EbRow stop;       /* where it stopped running, while no other has started; or EB_NONE */
} EbCpuTrack;

typedef struct EbPyramid {
    const EbBase *base;
    EB_ARRAY(EbTrack) contexts;
    EB_ARRAY(EbCpuTrack) cpus;
    EbRow contextsIndexed;
    EbRow cpusIndexed;
    EbArena arena;
    uint8_t looks[EB_IDLE + 1][EB_STATE_COUNT];
} EbPyramid;

EbPyramid *EbPyramidCreate(const EbBase *base);
void EbPyramidDestroy(EbPyramid *pyramid);

/* Each brings its tracks up to date. A failure empties the pyramid. */
bool EbIndexContexts(EbPyramid *pyramid);
bool EbIndexCpus(EbPyramid *pyramid);

/* How a CPU looks after an event of its track. */
static inline EbLook
EbCpuLook(const EbPyramid *pyramid, uint32_t context, uint32_t state)
{
    const EbContextKind kind = EbContextOf(pyramid->base, context)->kind;
    return state & EB_RUNNING && kind != EB_IDLE ? pyramid->looks[kind][EB_RUNNING]
                                                 : EB_LOOK_NOTHING;
}

static inline void
EbWeighIn(EbMajority *vote, uint32_t context, float weight)
{
    vote->lead += vote->leader == context ? weight : -weight;
    if (vote->lead <= 0) {
        *vote = (EbMajority){context, -vote->lead};
    }
}

#endif

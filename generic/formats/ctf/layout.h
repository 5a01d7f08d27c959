/*
 * Compiles a trace's metadata, once, into the steps that decode its packets and events.
 */
#ifndef EB_CTF_LAYOUT_H
#define EB_CTF_LAYOUT_H

#include "formats/ctf/steps.h"
#include "util/map.h"

enum { CTF_MAX_FIELDS = 10000 }; /* of an event, with those of its headers */
enum { CTF_COMMON_IDS = 256 };

typedef struct EbCtfEventClass {
    uint64_t id;
    const char *name;
    struct EbCtfStreamClass *stream;
    EbCtfLayout body;       /* all that follows the header */
    bool needsHeaders;      /* the body uses a header's field, or shows one */
    bool needsPacket;       /* decoding the body needs the packet's start or end */
    uint32_t cpuSlot;       /* of its field cpu_id, or EB_NONE */
    struct EbCtfType *type; /* see source.h; NULL until the trace is mapped */
} EbCtfEventClass;

typedef struct EbCtfStreamClass {
    uint64_t id;
    const struct EbCtfTrace *trace;
    const EbCtfStep *packetHeader;
    const EbCtfStep *packetContext;
    const EbCtfStep *eventHeader;
    uint32_t roles[CTF_ROLE_COUNT];  /* the packet's slots, or EB_NONE */
    uint64_t frequency;              /* 0 if there is no clock */
    EbTime offset;                   /* of the clock's zero */
    const EbCtfClock *droppedOffset; /* the clock, if its offset is too large to apply */
    uint32_t stampBits;              /* of the events' stamps, if all have one size; else 0 */
    bool eventsGiveCpu;              /* every event has a `cpuSlot`, and no packet does */
    const EbCtfEventClass *amended;  /* see amend.h; NULL if there is none, or once it is settled */
    EbMap eventById;
    struct EbCtfType *commonTypes[CTF_COMMON_IDS]; /* by id, to save the look-up; or NULL */
    uint64_t defaultId;                            /* for events whose headers give none */
} EbCtfStreamClass;

typedef struct EbCtfTrace {
    EbCtfMetadata metadata;
    EbCtfStreamClass *streams; /* at least one; the arrays are in the metadata's arena */
    size_t streamCount;
    EbMap streamById;
    EbCtfEventClass *events;
    size_t eventCount;
    uint32_t slotCount; /* the most that any event needs */
    uint64_t actions;   /* that the mapping gives its events */
} EbCtfTrace;

bool EbCtfCompile(EbCtfTrace *trace);
void EbCtfTraceFree(EbCtfTrace *trace);

/*
 * skim.c: returns a shorter program that ends at the same position, but reads only the slots marked
 * in `isNeeded`. It also marks the lengths and selectors that it needs. The cursor must already be
 * aligned for the first of `steps`.
 */
const EbCtfStep *EbCtfSkim(EbArena *arena, const EbCtfStep *steps, bool *isNeeded);

#endif

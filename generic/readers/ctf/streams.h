/*
 * From files to events. packets.c finds each file's packets and puts the files together into
 * streams, and streams.c passes a stream's events one at a time. Both go on past damage.
 */
#ifndef EB_CTF_STREAMS_H
#define EB_CTF_STREAMS_H

#include "readers/ctf/source.h"

/* The time of events before a stream's first stamp. */
#define CTF_NO_TIME INT64_MIN

typedef struct EbCtfFile {
    const char *name; /* for messages */
    const EbCtfTrace *trace;
    size_t order; /* as it was added */
    const uint8_t *bytes;
    size_t size;
    const char *loss;   /* NULL, or how it is known that bytes are missing */
    size_t firstPacket; /* among the source's */
    size_t packetCount;

    /* Of its first packet. */
    const EbCtfStreamClass *streamClass;
    bool hasStreamId;
    uint64_t streamId;
    uint64_t begin;
    uint64_t sequence;
} EbCtfFile;

/* What packets say of themselves. What they leave out is 0. */
typedef struct EbCtfPacketInfo {
    uint64_t values[CTF_ROLE_COUNT];
    uint8_t bits[CTF_ROLE_COUNT]; /* 0 if it is left out */
    uint64_t totalBits;
} EbCtfPacketInfo;

/* What the streams of a load share. */
typedef struct EbCtfLosses {
    EbBase *base;
    EbArena *arena;
    EB_ARRAY(const char *) warnings;
    uint64_t unlisted; /* the warnings beyond those */
    bool hasFailed;    /* for want of memory */
} EbCtfLosses;

typedef struct EbCtfStream {
    /* The current event. With no type, it marks where the stream loses track of its CPU. */
    EbTime time; /* by the trace's clock */
    EbCtfType *type;
    uint64_t locator;
    EbCtfCursor cursor;
    uint32_t cpu;

    bool followsCpu;  /* its trace says what its CPU does */
    bool isScheduled; /* that, or another trace does */
    uint32_t context; /* for the events that are in no other, or EB_NONE */

    const EbCtfStreamClass *streamClass;
    EbCtfSource *source;
    EbCtfLosses *losses;
    const EbCtfFile *file; /* the current one; those of a stream are adjacent */
    const EbCtfFile *lastFile;
    const char *name;
    uint64_t bytesDone; /* of the files before */
    size_t nextPacket;  /* in that file */
    size_t expected;    /* the byte at which it should start */
    EbCtfPacketInfo packet;
    const EbCtfFile *packetFile;
    uint64_t packetClock;
    bool hasPacket;
    bool isCut;       /* the file ends before the packet does */
    bool owesMark;    /* at the end of the packet */
    EbTime lastSign;  /* the latest time before which nothing is known to be missing */
    EbTime ceiling;   /* above which a time is damage */
    uint32_t openGap; /* among the base's, or EB_NONE */
    uint32_t droppedGap;
    uint64_t fieldClock; /* for events whose time is a field */
    uint64_t longestStepBack;
    uint64_t stepsBack;
    uint64_t droppedEvents;
    uint64_t lostPackets;
} EbCtfStream;

/* packets.c */

/* Notes damage in a file, which makes the log incomplete. */
void EbCtfReportDamage(EbCtfLosses *losses, const char *name, uint64_t offset, const char *format,
                       ...) EB_PRINTF(4);

/* Adds the file's packets to the source. */
bool EbCtfFindPackets(EbCtfSource *source, EbCtfFile *file, EbCtfSlot *slots, EbCtfLosses *losses);

/* Decodes a packet's header and context, and leaves the cursor at its first event. */
void EbCtfEnterPacket(const EbCtfPacket *packet, EbCtfCursor *cursor, EbCtfPacketInfo *info);

/* In bits. `*content` comes in as all that is left, which is so if the packet gives no size. */
void EbCtfPacketSizes(const EbCtfPacketInfo *info, uint64_t *content, uint64_t *total);

/* Puts the files of each stream next to each other, in the order of their packets. */
void EbCtfSortFiles(EbCtfFile *files, size_t count);
bool EbCtfAreOneStream(const EbCtfFile *a, const EbCtfFile *b);

/* streams.c */

/* Puts the stream's next events on this CPU, which the log then has. */
void EbCtfSetCpu(EbCtfStream *stream, uint64_t cpu);

/* Goes to the next event, or returns false. Gaps are added to the base, by the trace's clock. */
bool EbCtfNextEvent(EbCtfStream *stream);

#endif

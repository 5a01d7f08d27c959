/*
 * From files to events. packets.c finds each file's packets, order.c puts them together into
 * streams, and streams.c passes a stream's events one at a time. All go on past damage.
 */
#ifndef EB_CTF_STREAMS_H
#define EB_CTF_STREAMS_H

#include "formats/ctf/source.h"

/* The time of events before a stream's first stamp. */
#define CTF_NO_TIME INT64_MIN

/* A packet, with what it takes to find its place in a stream. */
typedef struct EbCtfPlace {
    EbCtfPacket packet;
    bool followsDamage;
    bool isCut;           /* the file ends before the packet does */
    uint8_t streamIdBits; /* these three are 0 for what the packet leaves out */
    uint8_t sequenceBits;
    uint8_t stampBits;
    uint64_t streamId;
    uint64_t cpu;
    uint64_t sequence;
    uint64_t begin;
    uint64_t end;
    uint64_t key; /* to sort by */
} EbCtfPlace;

/* A stream file, or where that holds the packets of several streams, those of one. */
typedef struct EbCtfFile {
    const char *name; /* for messages */
    const EbCtfTrace *trace;
    size_t order; /* as it was added */
    const uint8_t *bytes;
    size_t size;
    const char *loss;    /* NULL, or how it is known that bytes are missing */
    const char *lastGap; /* the cause of a gap after its last packet, or NULL */
    EbCtfPlace *places;  /* in the order of the stream; they last as long as the load */
    size_t packetCount;
    bool isShared;        /* with other streams */
    bool sharesNumbering; /* their packets are numbered together, and none is missing */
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

typedef EB_ARRAY(EbCtfFile) EbCtfFiles;

/* A stretch of a stream in which something has happened so many times. */
typedef struct EbCtfTally {
    uint64_t count;
    EbTime from;
    EbTime to;
    size_t offset; /* of the first time */
} EbCtfTally;

/* What clock.c knows of a stream's stamps. Durations are in nanoseconds. */
typedef struct EbCtfTimekeeper {
    uint64_t plainStep; /* from one event to the next, up to which there is nothing to look into */
    EbTime shift;       /* that mending has added to the times so far */
    uint64_t fieldFrequency; /* in place of the mapping's, or 0 */
    bool isZephyr;           /* its stamps are a 32-bit counter's value, converted to nanoseconds */
    bool isAlone;            /* the log has no other stream */
    uint64_t counterPeriod;  /* of such a counter, or 0 if it is not known */
    uint64_t counterZero;    /* the clock when that counter read 0, or later */
    bool knowsCounterZero;
    uint64_t longestSteps[2]; /* to any other event, and to an interrupt */
    const uint8_t *surveyed;  /* the steps up to here are among those */
    uint64_t longestStepBack;
    uint64_t stepsBack;
    EbCtfTally held;  /* steps back that leave times in doubt */
    EbCtfTally jumps; /* of an unknown length */
} EbCtfTimekeeper;

/* What scout.c has found in a stream that has no packets. Positions are in bits. */
typedef struct EbCtfScan {
    bool isActive;
    uint64_t ordinaryStep; /* in nanoseconds */
    uint64_t end;          /* where events stop */
    uint64_t resume;       /* where they go on after the stretch that is being read */
    bool skipsText;        /* all that lies between is a console's lines, and nothing is lost */
    uint64_t textBytes;
} EbCtfScan;

typedef struct EbCtfStream {
    /* The current event. With no type, it marks where the stream loses track of its CPU. */
    EbTime time; /* by the trace's clock */
    EbCtfType *type;
    uint64_t locator;
    EbCtfCursor cursor;
    uint32_t cpu;
    uint64_t stop; /* no event is read from this bit of the packet on */

    bool hasManyCpus; /* its events say which they are on */
    bool followsCpu;  /* its trace says what its CPU does */

    const EbCtfStreamClass *streamClass;
    EbCtfSource *source;
    EbCtfLosses *losses;
    const EbCtfFile *file; /* the current one; those of a stream are adjacent */
    const EbCtfFile *lastFile;
    const char *name;
    uint64_t bytesDone;
    size_t nextPacket; /* in that file */
    bool hasLeftFile;
    bool recovers;
    EbSlot *spareSlots; /* for looking ahead; all streams have the same */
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
    EbCtfTimekeeper clock;
    EbCtfScan scan;
    EbTime firstBegin;      /* of its first packet, or CTF_NO_TIME */
    uint64_t firstSequence; /* and that packet's number */
    uint64_t droppedEvents;
    uint64_t lostPackets;
} EbCtfStream;

/* packets.c */

/* Notes damage in a file, which makes the log incomplete. */
void EbCtfReportDamage(EbCtfLosses *losses, const char *name, uint64_t offset, const char *format,
                       ...) EB_PRINTF(4);

/* Adds the file's packets to the source, and gives the file its places, which the caller frees. */
bool EbCtfFindPackets(EbCtfSource *source, EbCtfFile *file, EbSlot *slots, EbCtfLosses *losses);

/* Decodes a packet's header and context, and leaves the cursor at its first event. */
void EbCtfEnterPacket(const EbCtfPacket *packet, EbCtfCursor *cursor, EbCtfPacketInfo *info);

/* In bits. `*content` comes in as all that is left, which is so if the packet gives no size. */
void EbCtfPacketSizes(const EbCtfPacketInfo *info, uint64_t *content, uint64_t *total);

/* The bytes from this offset on are what a buffer holds before it is written: zeros, or 0xff. */
size_t EbCtfFindUnused(const uint8_t *bytes, size_t size);

bool EbCtfIsFromLttng(const EbCtfTrace *trace);

/* order.c */

/* Adds the file to the others, as one for each stream that it holds, with its packets in order. */
bool EbCtfSplitFile(EbEngine *engine, EbCtfFile file, EbCtfFiles *files);

/* Puts the files of each stream next to each other, in the order of their packets. */
void EbCtfSortFiles(EbCtfFile *files, size_t count);
bool EbCtfAreOneStream(const EbCtfFile *a, const EbCtfFile *b);

/* streams.c */

/* Puts the stream's next events on this CPU, which the log then has. */
void EbCtfSetCpu(EbCtfStream *stream, uint64_t cpu);

/* Goes to the next event, or returns false. Gaps are added to the base, by the trace's clock. */
bool EbCtfNextEvent(EbCtfStream *stream);

/* The end of the current packet, or its start if it gives none. */
EbTime EbCtfPacketEnd(const EbCtfStream *stream);

/* Whether the packet says where it ends. If not, it is all of its file. */
static inline bool
EbCtfIsSized(const EbCtfPacketInfo *packet)
{
    return packet->bits[CTF_TOTAL_SIZE] || packet->bits[CTF_CONTENT_SIZE];
}

/* The byte of the current file in which a bit of the current packet is. */
static inline size_t
EbCtfOffsetOf(const EbCtfStream *stream, uint64_t at)
{
    return (size_t)(stream->cursor.packet - stream->file->bytes) + (size_t)(at / 8);
}

#endif

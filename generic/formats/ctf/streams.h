/*
 * From files to events. packets.c finds each file's packets, order.c joins them into streams, and
 * streams.c reads a stream's events one at a time. All three continue after damage.
 */
#ifndef EB_CTF_STREAMS_H
#define EB_CTF_STREAMS_H

#include "formats/ctf/source.h"

/* The time of events before a stream's first stamp. */
#define CTF_NO_TIME INT64_MIN

/* A packet, with the header fields that determine its place in a stream. */
typedef struct EbCtfPlace {
    EbCtfPacket packet;
    bool followsDamage;
    bool isCut;           /* the file ends before the packet does */
    uint8_t streamIdBits; /* these three are 0 if the packet lacks the field */
    uint8_t sequenceBits;
    uint8_t stampBits;
    uint64_t streamId;
    uint64_t cpu;
    uint64_t sequence;
    uint64_t begin;
    uint64_t end;
    uint64_t key; /* to sort by */
} EbCtfPlace;

/* A stream file. A file with the packets of several streams is split into one for each stream. */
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
    bool isShared;        /* the file also holds other streams */
    bool sharesNumbering; /* those streams number their packets together, and none is missing */
} EbCtfFile;

/* The fields of a packet's header and context, by role. A missing field is 0. */
typedef struct EbCtfPacketInfo {
    uint64_t values[CTF_ROLE_COUNT];
    uint8_t bits[CTF_ROLE_COUNT]; /* 0 if the field is missing */
    uint64_t totalBits;
} EbCtfPacketInfo;

/* What the streams of a load share. */
typedef struct EbCtfLosses {
    EbBase *base;
    EbArena *arena;
    EB_ARRAY(const char *) warnings;
    uint64_t unlisted; /* the number of further warnings */
    bool hasFailed;    /* out of memory */
} EbCtfLosses;

typedef EB_ARRAY(EbCtfFile) EbCtfFiles;

/* How often something has happened in a stream, and the time range that it affects. */
typedef struct EbCtfTally {
    uint64_t count;
    EbTime from;
    EbTime to;
    size_t offset; /* in the file, of the first occurrence */
} EbCtfTally;

/* What clock.c knows of a stream's stamps; clock.h has the terms. Durations are in ns. */
typedef struct EbCtfClockState {
    uint64_t uncheckedStep;  /* a step up to this long needs no check */
    EbTime shift;            /* the sum of the corrections so far */
    uint64_t fieldFrequency; /* overrides the frequency of a `time` rule, or 0 */
    bool isZephyr;           /* its stamps are a 32-bit counter's value, converted to nanoseconds */
    bool isOnlyStream;
    uint64_t counterPeriod; /* of the counter behind the stamps, or 0 if unknown */
    uint64_t counterZero;   /* the time when that counter read 0, or a later time */
    bool knowsCounterZero;
    uint64_t longestSteps[2]; /* [1] of steps to an interrupt's entry, [0] of the rest */
    const uint8_t *sampledTo; /* `longestSteps` includes the steps up to this byte */
    uint64_t longestStepBack;
    uint64_t stepsBack;
    EbCtfTally clamped; /* steps back that leave times in doubt */
    EbCtfTally jumps;
} EbCtfClockState;

/* What recover.c has found in a stream that has no packets. Positions are in bits. */
typedef struct EbCtfScan {
    bool isActive;         /* there are bytes to skip at the stream's `stop` */
    uint64_t ordinaryStep; /* in nanoseconds; a longer step is suspect */
    uint64_t end;          /* where events stop */
    uint64_t resume;       /* where events resume after the skipped bytes */
    bool skipsText;        /* the skipped bytes are console lines, so no event is lost */
    uint64_t textBytes;
} EbCtfScan;

typedef struct EbCtfStream {
    /* The current event. With no type, it is a loss mark: the CPU's events are missing here. */
    EbTime time; /* by the trace's clock */
    EbCtfType *type;
    uint64_t locator;
    EbCtfCursor cursor;
    uint32_t cpu;
    uint64_t stop; /* no event is read from this bit of the packet on */

    bool hasManyCpus; /* each event gives its own CPU */
    bool followsCpu;  /* its trace has switches or interrupts */

    const EbCtfStreamClass *streamClass;
    EbCtfSource *source;
    EbCtfLosses *losses;
    const EbCtfFile *file; /* the current file; a stream's files are adjacent */
    const EbCtfFile *lastFile;
    const char *name;
    uint64_t bytesDone;
    size_t nextPacket; /* in that file */
    bool hasLeftFile;
    bool recovers;
    EbSlot *spareSlots; /* for peeking ahead; shared by all streams */
    EbCtfPacketInfo packet;
    const EbCtfFile *packetFile;
    uint64_t packetClock;
    bool hasPacket;
    bool isCut;          /* the file ends before the packet does */
    bool needsLossMark;  /* the packet dropped events, so a loss mark follows it */
    EbTime intactUntil;  /* no event is known to be missing before this time */
    EbTime ceiling;      /* a time from here on is damage */
    uint32_t openGap;    /* an index in the base's gaps, or EB_NONE */
    uint32_t droppedGap; /* the same, for the events that this packet dropped */
    uint64_t fieldClock; /* for events whose time is a field */
    EbCtfClockState clock;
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

/* In bits. Pass the rest of the file in `*content`, the default if the packet gives no size. */
void EbCtfPacketSizes(const EbCtfPacketInfo *info, uint64_t *content, uint64_t *total);

/* The offset of a buffer's unwritten end, from which all bytes are zeros or all are 0xff. */
size_t EbCtfFindUnused(const uint8_t *bytes, size_t size);

bool EbCtfIsFromLttng(const EbCtfTrace *trace);

/* order.c */

/* Adds an item to `files` for each stream that the file holds, with its packets in order. */
bool EbCtfSplitFile(EbEngine *engine, EbCtfFile file, EbCtfFiles *files);

/* Puts the files of each stream next to each other, in the order of their packets. */
void EbCtfSortFiles(EbCtfFile *files, size_t count);
bool EbCtfAreOneStream(const EbCtfFile *a, const EbCtfFile *b);

/* streams.c */

/* Puts the stream's next events on this CPU, and raises the log's count of CPUs if needed. */
void EbCtfSetCpu(EbCtfStream *stream, uint64_t cpu);

/* Goes to the next event or loss mark; false at the end. Adds gaps to the base, in trace time. */
bool EbCtfNextEvent(EbCtfStream *stream);

/* The end of the current packet, or its start if it gives none. */
EbTime EbCtfPacketEnd(const EbCtfStream *stream);

/* Whether the packet says where it ends. If not, it is all of its file. */
static inline bool
EbCtfIsSized(const EbCtfPacketInfo *packet)
{
    return packet->bits[CTF_TOTAL_SIZE] || packet->bits[CTF_CONTENT_SIZE];
}

/* The offset in the current file of bit `at` of the current packet. */
static inline size_t
EbCtfOffsetOf(const EbCtfStream *stream, uint64_t at)
{
    return (size_t)(stream->cursor.packet - stream->file->bytes) + (size_t)(at / 8);
}

#endif

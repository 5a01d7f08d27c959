/*
 * The layout of a recording, which the recorder writes and the reader reads. doc/calls-format.md
 * explains it. Users keep these files: change nothing here without a new version.
 */
#ifndef EB_CALLS_FORMAT_H
#define EB_CALLS_FORMAT_H

#include <stdint.h>

#define CALLS_MAGIC "EBCALLS\n"
#define CALLS_CHUNK_MAGIC UINT32_C(0x4b4e4843) /* "CHNK" */

/* The variable that names the file to a recorded program, and to the programs that it starts. */
#define CALLS_VARIABLE "EVENTBASE_RECORDING"

enum {
    CALLS_VERSION = 1,
    CALLS_PAGE = 4096, /* the header is a page, and a chunk is whole pages */
    CALLS_MAX_CHUNK = 1 << 20,
    CALLS_MAX_COUNTERS = 8,
    CALLS_MAX_TEXT = 3968, /* with its NUL */
    CALLS_ARGUMENTS = 4
};

/* What has called the recorder. */
enum { CALLS_SAW_HOOKS = 1, CALLS_SAW_FENTRY = 2, CALLS_SAW_NAMED = 4 };

typedef enum EbCallsLoss {
    CALLS_LOST_IN_HANDLER,
    CALLS_LOST_TO_SPACE,
    CALLS_LOST_TO_FILE,
    CALLS_LOST_TO_MEMORY,
    CALLS_LOST_TO_RING,
    CALLS_LOST_TO_COUNTERS
} EbCallsLoss;

static inline const char *
EbCallsLossText(uint64_t loss)
{
    static const char *const texts[] = {
        "a signal handler made them inside the recorder, and too many or without returning",
        "the disk was full, or the file at its limit",
        "the program could no longer write to the file",
        "the program was out of memory",
        "the ring was too small for so many threads",
        "a thread's counters could not be read",
    };
    return loss <= CALLS_LOST_TO_COUNTERS ? texts[loss] : "the cause is not known";
}

typedef struct EbCallsCounter {
    uint32_t type;
    uint32_t excludesKernel;
    uint64_t config;
    char name[32];
} EbCallsCounter;

/* All recorded processes map this, and change its counts atomically. */
typedef struct EbCallsHeader {
    char magic[8];
    uint32_t version;
    uint32_t seen;
    uint64_t claimedEnd;
    uint64_t writtenEnd;
    uint64_t chunkCount;
    uint64_t lostEvents;
    uint64_t lostFrom; /* a time, or 0 */
    uint32_t loss;
    uint32_t nameCount;
    uint32_t siteCount;
    uint32_t threadCount;
    uint32_t spaceCount;
    uint32_t moduleCount;
    uint64_t ringTurn;
    uint32_t ringSlots;
    uint32_t ringSlotSize;
    uint32_t wantsValues;
    uint32_t maxDepth; /* 0 is any */
    uint32_t counterCount;
    uint32_t unused;
    char machine[16];
    EbCallsCounter counters[CALLS_MAX_COUNTERS];
    char filters[3584]; /* each is + or -, a glob and a NUL */
} EbCallsHeader;

#ifdef __GNUC__
/* For `writtenEnd`. */
static inline void
EbCallsRaise(volatile uint64_t *end, uint64_t least) /* NOLINT(readability-non-const-parameter) */
{
    for (uint64_t known = 0; known < least;) {
        known = __sync_val_compare_and_swap(end, known, least);
    }
}
#endif

typedef enum EbCallsChunkKind { CALLS_BLANK, CALLS_NAMES, CALLS_RECORDS } EbCallsChunkKind;

/* All after `owner` is for a chunk of records. */
typedef struct EbCallsChunk {
    uint32_t magic;
    uint32_t size;
    uint32_t kind;
    uint32_t owner; /* the process that is writing this slot of a ring, or 0 */
    uint32_t thread;
    uint32_t sequence;
    uint32_t pid;
    uint32_t tid;
    uint64_t time;
    uint32_t space;
    uint32_t unused;
    char threadName[16];
} EbCallsChunk;

typedef enum EbCallsEntryKind {
    CALLS_NAME = 1,
    CALLS_SITE,
    CALLS_MODULE,
    CALLS_SYMBOL
} EbCallsEntryKind;

/*
 * An entry in a chunk of names starts with this. The entry of a name or a symbol ends in its text.
 */
typedef struct EbCallsEntry {
    uint16_t kind;
    uint16_t size;
    uint32_t id; /* a symbol has its module's id */
} EbCallsEntry;

static inline uint16_t
EbCallsEntrySize(uint64_t bodySize)
{
    return (uint16_t)((sizeof(EbCallsEntry) + bodySize + 7) / 8 * 8);
}

typedef struct EbCallsSite {
    uint32_t function;
    uint32_t caller; /* or 0 */
} EbCallsSite;

typedef struct EbCallsModule {
    uint32_t space;
    uint32_t pid;
    uint64_t time;
    uint64_t start;
    uint64_t end;
} EbCallsModule;

typedef struct EbCallsSymbol {
    uint64_t address;
    uint64_t size;
} EbCallsSymbol;

typedef enum EbCallsRecordKind {
    CALLS_END,
    CALLS_ENTER,
    CALLS_ENTER_WITH_ARGUMENTS,
    CALLS_RESUME,
    CALLS_EXIT,
    CALLS_EXIT_WITH_VALUE,
    CALLS_UNWIND,
    CALLS_SUSPEND,
    CALLS_STILL_OPEN,
    CALLS_DELAY,
    CALLS_KIND_COUNT
} EbCallsRecordKind;

/* A record's first word is its kind, its site, and the nanoseconds since the record before. */
enum { CALLS_KIND_BITS = 4, CALLS_SITE_BITS = 26, CALLS_DELAY_SHIFT = 30 };

#define CALLS_MAX_ID ((UINT32_C(1) << CALLS_SITE_BITS) - 1)
#define CALLS_MAX_DELAY (UINT64_MAX >> CALLS_DELAY_SHIFT)

static inline uint64_t
EbCallsHead(EbCallsRecordKind kind, uint32_t site, uint64_t delay)
{
    return (uint64_t)kind | (uint64_t)site << CALLS_KIND_BITS | delay << CALLS_DELAY_SHIFT;
}

static inline EbCallsRecordKind
EbCallsKindOf(uint64_t head)
{
    return (EbCallsRecordKind)(head & ((1U << CALLS_KIND_BITS) - 1));
}

static inline uint32_t
EbCallsSiteOf(uint64_t head)
{
    return (uint32_t)(head >> CALLS_KIND_BITS) & CALLS_MAX_ID;
}

/* A delay record has no site, and spends those bits on time too. */
static inline uint64_t
EbCallsDelayOf(uint64_t head)
{
    return head >> (EbCallsKindOf(head) == CALLS_DELAY ? CALLS_KIND_BITS : CALLS_DELAY_SHIFT);
}

/* The words of values come after the head, and then those of the counters. */
static inline uint32_t
EbCallsValueCount(EbCallsRecordKind kind)
{
    return kind == CALLS_ENTER_WITH_ARGUMENTS ? CALLS_ARGUMENTS : kind == CALLS_EXIT_WITH_VALUE;
}

static inline uint32_t
EbCallsWordCount(EbCallsRecordKind kind, uint32_t counterCount)
{
    return kind == CALLS_DELAY ? 1 : 1 + EbCallsValueCount(kind) + counterCount;
}

_Static_assert(sizeof(EbCallsHeader) == CALLS_PAGE, "the header is a page");
_Static_assert(sizeof(EbCallsChunk) == 64, "a chunk's header has no padding");

#endif

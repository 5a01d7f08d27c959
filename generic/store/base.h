/*
 * The event base: events in log order, their contexts and types, and what the log says of itself.
 * It knows no log format. A reader fills it, and may go on doing so: a published row never changes,
 * and whatever is derived from rows catches up from a high-water mark when it is next needed.
 */
#ifndef EB_BASE_H
#define EB_BASE_H

#include "store/columns.h"
#include "store/context.h"
#include "store/labels.h"
#include "store/source.h"

enum { EB_MAX_CPUS = 1024 };

typedef enum EbClockKind { EB_CLOCK_TIMER, EB_CLOCK_SEQUENCE, EB_CLOCK_NONE } EbClockKind;

/* How much was logged: just events; also who ran; why tasks wait; the calls on kernel objects. */
typedef enum EbLevel {
    EB_LEVEL_EVENTS,
    EB_LEVEL_SWITCHES,
    EB_LEVEL_STATES,
    EB_LEVEL_OBJECTS
} EbLevel;

/* A record that describes the log, and is no event. A remark's first parameter is `comment`. */
typedef struct EbNote {
    const EbType *type;
    uint64_t locator;
    EbTime time;
} EbNote;

/* See gaps.h. */
typedef struct EbGap {
    uint32_t cpu; /* or EB_NONE */
    EbTime from;
    EbTime to;
    const char *cause;
    EbTime reach; /* the latest end of this and the gaps before it */
} EbGap;

/* Why a result may not be the truth. See caveats.h. */
typedef enum EbCaveatKind {
    EB_CAVEAT_LOST,     /* events were dropped, overwritten, damaged or cut off */
    EB_CAVEAT_CLOCK,    /* times may be wrong */
    EB_CAVEAT_SCHEDULE, /* the log does not show reliably which task ran */
    EB_CAVEAT_UNLOGGED, /* a class of events that the result needs was not logged */
    EB_CAVEAT_BOARD,    /* a log of a merge is left out */
    EB_CAVEAT_MODEL,    /* the log fits several accounts of a task's jobs */
    EB_CAVEAT_KINDS
} EbCaveatKind;

typedef struct EbCaveat {
    EbCaveatKind kind;
    uint32_t part;    /* which log of a merge the caveat is about */
    uint32_t context; /* or EB_NONE, for all of that log's contexts */
    EbTime from;
    EbTime to;
    const char *text;    /* what is missing, and what would settle it */
    const char *options; /* the analysis's options that would settle it, or NULL */
    bool isBounded;      /* the result's bounds allow for it */
    bool isHole;         /* the caveat is about gaps inside the window */
} EbCaveat;

typedef struct EbLogInfo {
    const char *format;
    const char *os;
    EbValue board;
    bool isBigEndian;
    uint32_t cpus;
    EbClockKind clock;
    uint64_t frequency;
    const char *whyInSteps; /* NULL, or a constant that says why times count ticks or events */
    bool hasOrigin;
    EbTime origin; /* what the log's own clock read at time 0 */
    EbLevel level;
    bool hasLinuxScheduler;
    bool hasFutexCalls;
    bool isOfMicrocontroller;
    uint64_t records;
    bool isComplete;
    uint64_t damageOffset; /* where an incomplete log ends; its last warning says why */
    EB_ARRAY(const char *) warnings;
    EB_ARRAY(const char *) definitionFiles;
    EB_ARRAY(EbNote) notes;
    EB_ARRAY(EbGap) gaps;
    EB_ARRAY(EbCaveat) caveats; /* beside those that the gaps and `isComplete` imply */
} EbLogInfo;

/* See derived.h. */
typedef struct EbDerivedTable {
    const struct EbDerivedKind *kind;
    void *table;
} EbDerivedTable;

typedef struct EbBase {
    EbEngine *engine;
    EbLogInfo info;
    EbContexts contexts;
    EB_ARRAY(const EbType *) types; /* numbered as they are first seen; owned by their sources */
    EB_ARRAY(EbSource *) sources;
    EB_ARRAY(struct EbPart) parts; /* both are empty except in a merge; see parts.h */
    EB_ARRAY(uint32_t) partByType;
    EbArena arena; /* for the contexts' indexes */
    EbArena texts; /* apart, as a reader may warn while another thread publishes */
    EbLabels labels;
    EB_ARRAY(EbDerivedTable) derived;
    EbColumns columns;
} EbBase;

typedef struct EbEvent {
    EbTime time;
    uint64_t locator;
    uint32_t context;
    uint32_t type;
    uint32_t state;
} EbEvent;

EbBase *EbBaseCreate(EbEngine *engine);
void EbBaseDestroy(EbBase *base);

/* For readers. */

bool EbBaseAddSource(EbBase *base, EbSource *source);
uint32_t EbBaseAddType(EbBase *base, const EbType *type);
bool EbBaseWarn(EbBase *base, const char *format, ...) EB_PRINTF(2);

/* Indexes and publishes the draft's new rows. Call this at the latest when the draft is full. */
bool EbBasePublish(EbBase *base);

/* For everything else. */

static inline EbRow
EbBaseCount(const EbBase *base)
{
    return base->columns.count;
}

static inline EbTime
EbTimeAt(const EbBase *base, EbRow row)
{
    return (EbTime)EbColumnAt(&base->columns, EB_COLUMN_TIME, row);
}

static inline uint32_t
EbContextAt(const EbBase *base, EbRow row)
{
    return (uint32_t)EbColumnAt(&base->columns, EB_COLUMN_CONTEXT, row);
}

static inline uint32_t
EbStateAt(const EbBase *base, EbRow row)
{
    return (uint32_t)EbColumnAt(&base->columns, EB_COLUMN_STATE, row);
}

static inline const EbType *
EbTypeAt(const EbBase *base, EbRow row)
{
    return base->types.items[EbColumnAt(&base->columns, EB_COLUMN_TYPE, row)];
}

static inline uint32_t
EbCpuAt(const EbBase *base, EbRow row)
{
    return (uint32_t)EbColumnAt(&base->columns, EB_COLUMN_CPU, row);
}

static inline EbEvent
EbEventAt(const EbBase *base, EbRow row)
{
    return (EbEvent){EbTimeAt(base, row), EbColumnAt(&base->columns, EB_COLUMN_LOCATOR, row),
                     EbContextAt(base, row),
                     (uint32_t)EbColumnAt(&base->columns, EB_COLUMN_TYPE, row),
                     EbStateAt(base, row)};
}

static inline const EbContext *
EbContextOf(const EbBase *base, uint32_t context)
{
    return &base->contexts.all.items[context];
}

static inline bool
EbIsPlaceholder(const EbBase *base, uint32_t context)
{
    return EbContextOf(base, context)->kind == EB_UNKNOWN;
}

/* The time of the last event, or 0. */
EbTime EbBaseEnd(const EbBase *base);

/* The first row that is later than the time, or else the count of rows. */
EbRow EbRowAfter(const EbBase *base, EbTime time);

/* The next row of the same context, or EB_NONE. */
EbRow EbNextOwnRow(const EbBase *base, EbRow row);

/* The number of the list's events up to and including a time. */
size_t EbCountUpTo(const EbBase *base, const EbRowList *list, EbTime time);

/* The place in the list of the row nearest in time, the earlier on a tie. The list has rows. */
size_t EbNearestPlace(const EbBase *base, const EbRowList *list, EbTime time);

/* The number of events of each type. The caller frees the array. */
uint64_t *EbCountTypes(EbBase *base);

/* Gives a lookup error unless the pattern matches something that occurs or is defined. */
bool EbBaseKnows(const EbBase *base, EbVocabulary vocabulary, const char *pattern);

#endif

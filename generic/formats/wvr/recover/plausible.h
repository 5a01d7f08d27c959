/*
 * Tells a log's true records from bytes that merely decode, by what the log has held so far. It
 * changes nothing in the base, and so may be tried on any bytes. doc/wvr.md gives the rules.
 */
#ifndef EB_WVR_PLAUSIBLE_H
#define EB_WVR_PLAUSIBLE_H

#include "formats/wvr/actions.h"
#include "store/base.h"

/* What keeps bytes from being the next record. */
typedef enum EbWvrFault {
    WVR_NO_FAULT,
    WVR_FAULT_CUT,
    WVR_FAULT_ID,
    WVR_FAULT_LENGTH,
    WVR_FAULT_ZEROS,
    WVR_FAULT_CPU,
    WVR_FAULT_NESTING,
    WVR_FAULT_NEXT_LOG,
    WVR_FAULT_OTHER_TARGET /* a next log with another revision or timer */
} EbWvrFault;

typedef struct EbWvrPeek {
    const uint8_t *start;
    EbWvrFault fault;
    uint16_t id;
    size_t size; /* with a fault, as far as the record was followed */
    EbWvrAction action;
    bool isStamped;
    bool endsInText; /* a control record, such as a task's name */
    uint32_t stamp;  /* with an unknown id, what would be its stamp */
    uint32_t cpu;    /* that the record moves to, or EB_NONE */
} EbWvrPeek;

typedef struct EbWvrPlausibility {
    const EbWvrSource *source;
    struct EbWvrKind *kinds; /* by id */
    bool isInHeader;
    uint64_t eventCount;
    uint64_t frequency;
    uint64_t period;
    bool wasUsual; /* the latest record is like those before it */
    bool hasStamp;
    uint32_t stamp;    /* the latest that is trusted */
    uint64_t longStep; /* the longest recent step between two stamps */
    uint64_t heldStep; /* the same among the records that are not yet trusted */
    bool mayLackCpus;  /* part of an SMP system's header was skipped */
    uint32_t cpuCount;
    bool hasCpu[EB_MAX_CPUS];
} EbWvrPlausibility;

/* How far a run of records may go. */
typedef enum EbWvrBound {
    WVR_MORE_TO_COME,
    WVR_LOG_ENDS,
    WVR_RECORD_ENDS /* the bytes are those of one long record */
} EbWvrBound;

/* What comes before a run. */
typedef enum EbWvrSetting {
    WVR_AFTER_DAMAGE,
    WVR_AFTER_RECORD, /* a true record, of unknown length */
    WVR_IN_DATA       /* of a record, which can hold anything, and so needs far more evidence */
} EbWvrSetting;

typedef enum EbWvrVerdict { WVR_IMPLAUSIBLE, WVR_UNDECIDED, WVR_PLAUSIBLE } EbWvrVerdict;

bool EbWvrPlausibilityInit(EbWvrPlausibility *plausibility, EbEngine *engine,
                           const EbWvrSource *source);

/* Sizes up the record that would start here. */
EbWvrPeek EbWvrPeekAt(const EbWvrPlausibility *plausibility, const uint8_t *start, size_t left);

/* Whether an unknown id is that of a true record, which only lacks a definition. */
bool EbWvrIsUndefined(const EbWvrPlausibility *plausibility, const EbWvrPeek *record,
                      uint32_t stamp);

/* The only CPU that an interrupt or a tick has come on so far; else EB_NONE. */
uint32_t EbWvrHomeOf(const EbWvrPlausibility *plausibility, const EbWvrPeek *record);

/*
 * Learns from a record or an unknown id. `stamp` is that of the record before. Returns false if the
 * record changes the timer.
 */
bool EbWvrLearn(EbWvrPlausibility *plausibility, const EbWvrPeek *record, uint32_t stamp,
                uint32_t cpu);

/* The records so far, up to one with this stamp, have proved true. */
void EbWvrTrust(EbWvrPlausibility *plausibility, uint32_t stamp);

/* Whether true records start here; if so, the first `*doubtful` bytes are to be left out. */
EbWvrVerdict EbWvrCheckRun(const EbWvrPlausibility *plausibility, const uint8_t *start, size_t left,
                           EbWvrBound bound, EbWvrSetting setting, size_t *doubtful);

#endif

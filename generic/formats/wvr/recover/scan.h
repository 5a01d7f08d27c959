/*
 * For -recover: runs ahead of the tokenizer, and says which bytes to cut and which to skip. Damage
 * shows only some records after it starts, so the latest records are held back until later records
 * confirm them. The result depends on the bytes alone, and not on when they arrive.
 */
#ifndef EB_WVR_SCAN_H
#define EB_WVR_SCAN_H

#include "formats/wvr/recover/plausible.h"

/* In bytes. A longer record may have a wrong length, and hide other records. */
enum { WVR_LONG_RECORD = 64 };

/* All positions are offsets in the log. */
typedef struct EbWvrSkip {
    uint64_t from;
    uint64_t to;
    uint64_t faultOffset;
    EbWvrFault fault;
    uint16_t id; /* of the record with the fault */
    bool isUndefined;
    uint32_t cpu; /* of the records after it; EB_NONE if nothing shows that it has changed */
} EbWvrSkip;

typedef enum EbWvrReport {
    WVR_SCAN_GOES_ON,
    WVR_SCAN_WAITS, /* for more bytes */
    WVR_SCAN_SKIPS, /* after the trusted bytes comes `skip` */
    WVR_SCAN_STOPS, /* the same, but nothing can be read after it */
    WVR_SCAN_ENDS   /* the log ends, as it would without -recover */
} EbWvrReport;

typedef enum EbWvrErrand { WVR_WALKING, WVR_SEARCHING, WVR_FINDING_CPU } EbWvrErrand;

typedef struct EbWvrScan {
    uint64_t trusted; /* the tokenizer may go up to here */
    EbWvrSkip skip;

    EbWvrPlausibility plausibility;
    uint64_t headerEnd; /* so far */
    EbWvrErrand errand;
    uint64_t at;    /* of the next record */
    uint64_t probe; /* how far a search has come */
    uint32_t stamp; /* the latest before `at` */
    uint32_t cpu;
    uint32_t likeliestCpu; /* after a skip */
    int lead;              /* of that CPU over the others, in votes */
    uint16_t depths[EB_MAX_CPUS];

    /* Of the records between `trusted` and `at`. */
    uint32_t heldCount;
    uint32_t usualCount; /* in a row, at the end */
    uint64_t datedEnd;   /* the end of the last record with a stamp */
    uint64_t longStart;  /* the start of the last long record, or 0 */
    uint32_t datedCpu;
    uint32_t trustedCpu;
} EbWvrScan;

/* Returns NULL if memory runs out. The source's target and definitions must be known. */
EbWvrScan *EbWvrScanCreate(EbEngine *engine, const EbWvrSource *source);
void EbWvrScanFree(EbEngine *engine, EbWvrScan *scan);

/* Goes on as far as the bytes allow, or to the next skip. */
EbWvrReport EbWvrScanAhead(EbWvrScan *scan, bool isAtEnd);

#endif

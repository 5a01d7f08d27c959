/*
 * Cuts a .wvr log into records and gives each its time. A record does not carry its length, so this
 * learns each id's shape from the definitions when the id first occurs.
 */
#ifndef EB_WVR_RECORDS_H
#define EB_WVR_RECORDS_H

#include "formats/wvr/actions.h"
#include "formats/wvr/clock.h"
#include "store/base.h"

/* Why no more records were taken. */
typedef enum EbWvrStop {
    WVR_GO_ON,      /* the batch is full, or the header has ended */
    WVR_NEEDS_MORE, /* of the record at the first unread byte */
    WVR_ONLY_ZEROS, /* so far: padding, unless something else follows */
    WVR_NEW_ID,     /* which EbWvrLearnNext must look up */
    WVR_UNKNOWN_ID,
    WVR_LONG_FIELD,
    WVR_LATE_TIME,
    WVR_FAILED
} EbWvrStop;

typedef EB_ARRAY(EbWvrRecord) EbWvrRecords;

typedef struct EbWvrTokenizer {
    EbBase *base;
    EbWvrSource *source;
    EbWvrShape *shapes; /* by id */
    EB_ARRAY(const EbDefinition *) layouts;
    EbMap layoutById;
    EbWvrClock clock;
    EbWvrRecords batch;
    size_t timed; /* how many of the batch have their final time; the rest have no stamp */
    EbTime lastTime;
    uint64_t heldCount;  /* of the records that are WVR_WAS_HELD */
    uint64_t zerosEnd;   /* the offset up to which the bytes were found to be zeros */
    uint64_t firstCall;  /* the offset of the first call on an object, or 0 */
    uint64_t firstZeros; /* the offset of the first zeros that were read as records */
    size_t firstZerosSize;
    size_t withheld; /* so many of the last bytes are not to be cut */
    bool isAtEnd;    /* no more bytes will follow those that may be cut */
} EbWvrTokenizer;

bool EbWvrTokenizerInit(EbWvrTokenizer *tokenizer, EbBase *base, EbWvrSource *source);
void EbWvrTokenizerFree(EbWvrTokenizer *tokenizer);

/* Makes the type and the shape of a new id. The id must have a layout. */
bool EbWvrLearnShape(EbWvrTokenizer *tokenizer, uint16_t id);

/* Adds control records to the batch, without times, up to the first event. */
EbWvrStop EbWvrCutHeader(EbWvrTokenizer *tokenizer);

/* Once the clock is set, runs it over the header's stamps and empties the batch. */
EbWvrStop EbWvrPassHeader(EbWvrTokenizer *tokenizer);

/* Learns the id at the first unread byte, after WVR_NEW_ID. */
EbWvrStop EbWvrLearnNext(EbWvrTokenizer *tokenizer);

/*
 * Adds some records to the batch: many for another thread, or else few, to stay in the cache. This
 * does not touch the base, which that thread may be filling.
 */
EbWvrStop EbWvrCut(EbWvrTokenizer *tokenizer, bool isForWorker);

/* At the log's end, gives the last time to the records that wait for a stamp. */
void EbWvrTimeTheRest(EbWvrTokenizer *tokenizer);

/* Moves the timed records from the batch to `taken`, which must be empty. */
bool EbWvrTakeTimed(EbWvrTokenizer *tokenizer, EbWvrRecords *taken);

#endif

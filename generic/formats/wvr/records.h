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
    size_t room;  /* for the next EbWvrCut */
    EbWvrStop stop; /* of the latest EbWvrCut */
    EbTime lastTime;
    uint64_t heldCount;  /* of the records that are WVR_WAS_HELD */
    uint64_t zerosEnd;   /* the offset up to which the bytes were found to be zeros */
    uint64_t firstCall;  /* the offset of the record that raised the level, or 0 */
    uint64_t firstZeros; /* the offset of the first run that was read as records */
    size_t firstZerosSize;
    size_t withheld; /* so many of the last bytes are not to be cut */
    bool isAtEnd;    /* no more bytes will follow those that may be cut */
} EbWvrTokenizer;

bool EbWvrTokenizerInit(EbWvrTokenizer *tokenizer, EbBase *base, EbWvrSource *source);
void EbWvrTokenizerFree(EbWvrTokenizer *tokenizer);

/* Gives a new id, which must have a layout, its type and its shape. */
bool EbWvrLearnShape(EbWvrTokenizer *tokenizer, uint16_t id);

/* Adds control records to the batch, without times, up to the first event. */
EbWvrStop EbWvrCutHeader(EbWvrTokenizer *tokenizer);

/* Once the clock is set, runs it over the header's stamps and empties the batch. */
EbWvrStop EbWvrPassHeader(EbWvrTokenizer *tokenizer);

/* Learns the id at the first unread byte, after WVR_NEW_ID. */
EbWvrStop EbWvrLearnNext(EbWvrTokenizer *tokenizer);

/* Makes room for a batch that will be applied at once, or else for a large batch, for a worker. */
bool EbWvrMakeRoom(EbWvrTokenizer *tokenizer, bool isForWorker);

/*
 * Adds records to the batch, which must hold no timed records, and sets `stop`. This is a job for
 * an EbWorker: it writes only to the tokenizer and to the bytes' `unread`, and leaves the base be.
 */
void EbWvrCut(void *tokenizer);

/* At the log's end, gives the last time to the records that wait for a stamp. */
void EbWvrTimeTheRest(EbWvrTokenizer *tokenizer);

/* Moves the timed records from the batch to `taken`, which must be empty. */
bool EbWvrTakeTimed(EbWvrTokenizer *tokenizer, EbWvrRecords *taken);

#endif

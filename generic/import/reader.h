/*
 * A reader of a log that is one run of bytes. It is pushed the bytes in pieces of any size, and
 * gives the same base however they are cut. Each format extends this structure with its own.
 */
#ifndef EB_READER_H
#define EB_READER_H

#include "util/engine.h"

typedef struct EbReader EbReader;

typedef struct EbReaderMethods {
    /* Says how many bytes are likely to come, and fails if that is too many. */
    bool (*expect)(EbReader *reader, uint64_t size);

    /* Where to put the next bytes, so that they need no copying. It may lower `*size`. */
    uint8_t *(*reserve)(EbReader *reader, size_t *size);

    /* Reads the bytes that were put there, and publishes each event whose time is final. */
    bool (*push)(EbReader *reader, size_t size);

    /* Ends the log. `loss` is NULL, or says how it is known that bytes are missing. */
    bool (*finish)(EbReader *reader, const char *loss);

    void (*destroy)(EbReader *reader);
} EbReaderMethods;

struct EbReader {
    const EbReaderMethods *methods;
    bool recovers; /* set it before the first push, to go on past damage where that can be done */
    bool hasEnded; /* damage has ended the log, so that more bytes are of no use */
};

#endif

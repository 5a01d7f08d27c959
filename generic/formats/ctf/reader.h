/*
 * Reads CTF traces into a base. The caller gives the maps, then each trace's metadata followed by
 * that trace's stream files. EbCtfRead then merges all their events by time.
 *
 * Damage to a stream is a warning, and does not affect the other streams. Names are copied.
 */
#ifndef EB_CTF_READER_H
#define EB_CTF_READER_H

#include "import/maps/rules.h"

typedef struct EbCtfReader EbCtfReader;

/* Called now and then with the number of stream bytes read so far. Return false to cancel. */
typedef bool EbCtfProgress(void *clientData, uint64_t done);

/* A whole file, from EbAllocate, with EB_CTF_SPARE_BYTES of room after it. */
typedef struct EbCtfContents {
    uint8_t *bytes;
    size_t size;
    const char *loss; /* NULL, or says how it is known that bytes are missing */
} EbCtfContents;

enum { EB_CTF_SPARE_BYTES = 16 };

EbCtfReader *EbCtfReaderCreate(EbBase *base);
void EbCtfReaderDestroy(EbCtfReader *reader);

/* For EbReadMaps. */
EbRuleSet *EbCtfRuleSet(EbCtfReader *reader);

/* These two take ownership of the bytes, even if they fail. */
bool EbCtfAddMetadata(EbCtfReader *reader, const char *file, EbCtfContents contents);
bool EbCtfAddStreamFile(EbCtfReader *reader, const char *name, EbCtfContents contents);

/* LTTng's index for the stream file of this name, which may be missing. Frees the bytes. */
bool EbCtfAddIndex(EbCtfReader *reader, const char *name, EbCtfContents contents);

typedef struct EbCtfOptions {
    uint64_t frequency; /* of the counter that the stamps come from, or 0 */
    bool recovers;      /* from damage in a stream that has no packets */
} EbCtfOptions;

/* Reads all events. Also clears the options that do not apply to these traces. */
bool EbCtfRead(EbCtfReader *reader, EbCtfOptions *options, EbCtfProgress *progress,
               void *clientData);

#endif

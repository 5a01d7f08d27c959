/*
 * Reads a VxWorks event log into a base. It is pushed the bytes in pieces of any size, and gives
 * the same base however they are cut. Damage ends the log with a warning, and is no failure.
 */
#ifndef EB_WVR_READER_H
#define EB_WVR_READER_H

#include "base/base.h"
#include "definitions/definitions.h"

typedef struct EbWvrReader EbWvrReader;

/* Pushes the definitions for a log of this revision. */
typedef bool EbWvrDefine(void *clientData, uint32_t revision, EbDefinitionStack *definitions);

/* The base and the file's name, which is for messages, must outlast the reader. */
EbWvrReader *EbWvrReaderCreate(EbBase *base, const char *file, EbWvrDefine *define,
                               void *clientData);
void EbWvrReaderDestroy(EbWvrReader *reader);

/* Says how many bytes are likely to come, and fails if that is too many. */
bool EbWvrExpect(EbWvrReader *reader, uint64_t size);

/* Where to put the next bytes, so that they need no copying. It may lower `*size`. */
uint8_t *EbWvrReserve(EbWvrReader *reader, size_t *size);

/* Reads the bytes that were put there, and publishes each event whose time is final. */
bool EbWvrPush(EbWvrReader *reader, size_t size);

/* Whether damage has ended the log, so that more bytes are of no use. */
bool EbWvrHasEnded(const EbWvrReader *reader);

/* Ends the log. `loss` is NULL, or says how it is known that bytes are missing. */
bool EbWvrFinish(EbWvrReader *reader, const char *loss);

#endif

/*
 * Reads a VxWorks event log into a base. Damage is no failure: it gives a warning, and ends the log
 * or, if the reader recovers, is skipped.
 */
#ifndef EB_WVR_READER_H
#define EB_WVR_READER_H

#include "formats/wvr/definitions/definitions.h"
#include "import/reader.h"
#include "store/base.h"

/* Pushes the definitions for a log of this revision. */
typedef bool EbWvrDefine(void *clientData, uint32_t revision, EbDefinitionStack *definitions);

/* The base and the file's name, which is for messages, must outlast the reader. */
EbReader *EbWvrReaderCreate(EbBase *base, const char *file, EbWvrDefine *define, void *clientData);

#endif

/*
 * Reads a recording of function calls into a base. Threads write their chunks at their own pace,
 * so no event's place is final, and none is published, until the file ends.
 */
#ifndef EB_CALLS_READER_H
#define EB_CALLS_READER_H

#include "import/reader.h"
#include "store/base.h"

/* The base and the file's name, which is for messages, must outlast the reader. */
EbReader *EbCallsReaderCreate(EbBase *base, const char *file);

#endif

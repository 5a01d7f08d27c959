/*
 * Quoting for CSV and JSON. The input must be printable already: see util/text.h.
 */
#ifndef EB_QUOTING_H
#define EB_QUOTING_H

#include "store/source.h"

/*
 * Quotes the text from `start` to the buffer's end as one cell. Text that a spreadsheet would take
 * for a formula is prefixed with an apostrophe.
 */
void EbQuoteCsv(EbBuffer *buffer, size_t start);

void EbAppendCsv(EbBuffer *buffer, const EbValue *value);
void EbAppendJson(EbBuffer *buffer, const EbValue *value);
void EbAppendJsonString(EbBuffer *buffer, const char *text);

/* An event's parameters, as an object. */
void EbAppendJsonParameters(EbBuffer *buffer, const EbType *type, uint64_t locator);

#endif

/*
 * Keeps text as text in CSV and JSON. What is quoted is printable already: see util/text.h.
 */
#ifndef EB_QUOTING_H
#define EB_QUOTING_H

#include "store/source.h"

/*
 * Makes the text from `start` to the buffer's end one cell. What a spreadsheet would take for a
 * formula gets an apostrophe first.
 */
void EbQuoteCsv(EbBuffer *buffer, size_t start);

void EbAppendCsv(EbBuffer *buffer, const EbValue *value);
void EbAppendJson(EbBuffer *buffer, const EbValue *value);
void EbAppendJsonString(EbBuffer *buffer, const char *text);

/* An event's parameters, as an object. */
void EbAppendJsonParameters(EbBuffer *buffer, const EbType *type, uint64_t locator);

#endif

/*
 * What differs in a listing of events on a terminal: an object is shown by its label, or else as an
 * address in hexadecimal, and a long line goes on below.
 */
#ifndef EB_SCREEN_H
#define EB_SCREEN_H

#include "query/field.h"

static inline size_t
EbCountCharacters(const char *bytes, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        count += (bytes[i] & 0xc0) != 0x80;
    }
    return count;
}

/* Appends a field's value in an event of this type. */
void EbAppendScreenValue(EbBuffer *text, const EbField *field, uint64_t type, const EbValue *value);

/* For a column of objects. Labels that are longer than `most` do not count. */
size_t EbWidthOfObjects(const EbBase *base, size_t most);

void EbAppendScreenParameters(EbBuffer *text, const EbBase *base, uint64_t type, uint64_t locator,
                              const char *separator);

/* Breaks the text from `start` on into lines, at spaces. A word is never broken. */
void EbWrapLine(EbBuffer *text, size_t start, size_t width);

#endif

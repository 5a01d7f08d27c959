/*
 * Text from a log, which is meant to be UTF-8 but may be anything.
 */
#ifndef EB_TEXT_H
#define EB_TEXT_H

#include "util/buffer.h"

#define EB_BAD_CHARACTER UINT32_MAX

/* Reads one character, or one ill-formed sequence as EB_BAD_CHARACTER, and returns its length. */
size_t EbNextCharacter(const uint8_t *bytes, size_t length, uint32_t *character);

/* Excludes control characters, those that break or reorder a line, and those that XML forbids. */
bool EbIsPrintable(uint32_t character);

/* Appends the bytes as UTF-8, with \xNN for each that is not part of a printable character. */
void EbAppendPrintable(EbBuffer *buffer, const uint8_t *bytes, size_t length);

/* Like EbAppendPrintable, into an array of `size` bytes. Truncates, and always adds a NUL. */
void EbCopyPrintable(char *copy, size_t size, const char *text);

/* Quotes the printable text from `start` to the buffer's end as one element of a Tcl list. */
void EbQuoteElement(EbBuffer *buffer, size_t start);

/* Matches as Tcl's `string match` does: *, ?, [a-z] and backslash. */
bool EbGlobMatches(const char *pattern, const char *text);

#endif

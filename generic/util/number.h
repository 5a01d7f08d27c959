/*
 * Integers and times, to and from exact decimal text. The writers add no NUL, and return the end
 * of what they wrote. They exist because printf is too slow to run once for each event.
 */
#ifndef EB_NUMBER_H
#define EB_NUMBER_H

#include "util/engine.h"

/* Nanoseconds, from the start of the log or as a duration. */
typedef int64_t EbTime;

#define EB_SECOND INT64_C(1000000000)

/* Room for the output of any function below, and a NUL. */
enum { EB_NUMBER_SPACE = 32 };

char *EbWriteUnsigned(char *out, uint64_t number);
char *EbWriteSigned(char *out, int64_t number);
char *EbWriteHex(char *out, uint64_t number);

/* Seconds with six decimals, and up to nine where fewer would lose something. */
char *EbWriteTime(char *out, EbTime time);

/* The shortest text that reads back as the same float or double. */
char *EbWriteReal(char *out, double number, bool isFloat);

/* Decimal, also with leading zeros, or hex after 0x. */
bool EbParseUnsigned(const char *text, size_t length, uint64_t *number);

/* Seconds, or a number and a unit (s, ms, us, µs, ns), rounded to the nearest nanosecond. */
bool EbParseTime(const char *text, EbTime *time);

#endif

/*
 * Cuts the text of a .e file into words and single marks, and knows where each one is.
 */
#ifndef EB_SCANNER_H
#define EB_SCANNER_H

#include <string.h>

#include "util/engine.h"

typedef struct EbToken {
    const char *text;
    size_t length; /* 0 at the end of the file */
    bool isWord;
    uint32_t line;
    const char *lineStart;
} EbToken;

typedef struct EbScanner {
    const char *end;
    EbToken token;
} EbScanner;

/* Leaves the scanner on the first token. */
void EbScanStart(EbScanner *scanner, const char *text, size_t length);
void EbScanNext(EbScanner *scanner);

static inline bool
EbTokenIs(const EbToken *token, const char *text)
{
    return token->length == strlen(text) && memcmp(token->text, text, token->length) == 0;
}

/* In characters, from 1. */
uint32_t EbTokenColumn(const EbToken *token);

#endif

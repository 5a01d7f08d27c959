#include "formats/wvr/definitions/scanner.h"

#include <string.h>

static bool
StartsWith(const char *at, const char *end, const char *prefix)
{
    const size_t length = strlen(prefix);
    return (size_t)(end - at) >= length && memcmp(at, prefix, length) == 0;
}

static bool
IsLineEnd(char character)
{
    return character == '\n' || character == '\r';
}

/*
 * The length of the white space here, or 0. WindView's files are Tcl, and so may have semicolons
 * and continued lines; text pasted from a manual has no-break spaces and byte order marks.
 */
static size_t
SpaceAt(const char *at, const char *end)
{
    switch (*at) {
    case ' ':
    case '\t':
    case '\n':
    case '\r':
    case '\f':
    case '\v':
    case ';':
        return 1;
    case '\\':
        return at + 1 < end && IsLineEnd(at[1]);
    case '\xc2':
        return StartsWith(at, end, "\xc2\xa0") ? 2 : 0;
    case '\xef':
        return StartsWith(at, end, "\xef\xbb\xbf") ? 3 : 0;
    default:
        return 0;
    }
}

static bool
IsMark(char character)
{
    return character == '{' || character == '}' || character == '(' || character == ')' ||
           character == '|' || character == '*';
}

static const char *
SkipBlanks(const char *at, const char *end, EbToken *token)
{
    bool isInComment = false;
    while (at < end) {
        if (IsLineEnd(*at)) {
            at += StartsWith(at, end, "\r\n") ? 2 : 1;
            token->line++;
            token->lineStart = at;
            isInComment = false;
        } else if (isInComment || *at == '#') {
            isInComment = true;
            at++;
        } else if (SpaceAt(at, end) > 0) {
            at += SpaceAt(at, end);
        } else {
            break;
        }
    }
    return at;
}

void
EbScanNext(EbScanner *scanner)
{
    EbToken *token = &scanner->token;
    const char *end = scanner->end;
    const char *at = SkipBlanks(token->text + token->length, end, token);
    token->text = at;
    while (at < end && !IsMark(*at) && *at != '#' && SpaceAt(at, end) == 0) {
        at++;
    }
    token->isWord = at > token->text;
    token->length = token->isWord ? (size_t)(at - token->text) : at < end;
}

void
EbScanStart(EbScanner *scanner, const char *text, size_t length)
{
    *scanner = (EbScanner){text + length, {.text = text, .line = 1, .lineStart = text}};
    EbScanNext(scanner);
}

uint32_t
EbTokenColumn(const EbToken *token)
{
    uint32_t column = 1;
    for (const char *at = token->lineStart; at < token->text; at++) {
        column += (*at & 0xc0) != 0x80;
    }
    return column;
}

#include <stdio.h>

#include "formats/ctf/tsdl.h"

enum { NO_DIGIT = 99 };

static unsigned
DigitOf(char c)
{
    if (c >= '0' && c <= '9') {
        return (unsigned)(c - '0');
    }
    c |= 'a' - 'A';
    return c >= 'a' && c <= 'z' ? (unsigned)(c - 'a' + 10) : NO_DIGIT;
}

static bool
IsInWord(char c)
{
    return c == '_' || DigitOf(c) != NO_DIGIT;
}

/* Some tracers pad the text with NULs. */
static bool
IsBlank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r') || c == '\0';
}

static void
Spoil(EbTsdl *tsdl, const char *what)
{
    tsdl->token.kind = TSDL_BAD;
    tsdl->token.text = what;
}

/*
 * Skips blanks and comments. Returns false if a comment never ends. The text ends with a NUL, so
 * looking one character ahead is safe.
 */
static bool
SkipBlanks(EbTsdl *tsdl)
{
    enum { NO_COMMENT, TO_LINE_END, TO_MARK } comment = NO_COMMENT;
    for (; tsdl->at < tsdl->end; tsdl->at++) {
        const char *at = tsdl->at;
        if (*at == '\n') {
            tsdl->line++;
            comment = comment == TO_MARK ? TO_MARK : NO_COMMENT;
        } else if (comment == TO_MARK && at[0] == '*' && at[1] == '/') {
            comment = NO_COMMENT;
            tsdl->at++;
        } else if (comment == NO_COMMENT && at[0] == '/' && (at[1] == '*' || at[1] == '/')) {
            comment = *++tsdl->at == '*' ? TO_MARK : TO_LINE_END;
            tsdl->token.line = tsdl->line;
        } else if (comment == NO_COMMENT && !IsBlank(*at)) {
            break;
        }
    }
    return comment != TO_MARK;
}

static void
ScanNumber(EbTsdl *tsdl)
{
    const bool isHex = tsdl->at[0] == '0' && (tsdl->at[1] == 'x' || tsdl->at[1] == 'X');
    const unsigned radix = isHex ? 16 : tsdl->at[0] == '0' ? 8 : 10;
    EbTsdlToken *token = &tsdl->token;
    token->kind = TSDL_NUMBER;
    token->number = 0;
    tsdl->at += isHex ? 2 : 0;
    for (unsigned digit; (digit = DigitOf(*tsdl->at)) < radix; tsdl->at++) {
        if (token->number > (UINT64_MAX - digit) / radix) {
            Spoil(tsdl, "a number of more than 64 bits");
        }
        token->number = token->number * radix + digit;
    }
    tsdl->at += IsInWord(*tsdl->at) ? strspn(tsdl->at, "uUlL") : 0;
    if (IsInWord(*tsdl->at)) {
        Spoil(tsdl, "a malformed number");
    }
}

static void
ScanString(EbTsdl *tsdl)
{
    const char quote = *tsdl->at++;
    tsdl->token.kind = TSDL_STRING;
    for (; tsdl->at < tsdl->end && *tsdl->at != quote; tsdl->at++) {
        tsdl->at += *tsdl->at == '\\' && tsdl->at + 1 < tsdl->end;
        tsdl->line += *tsdl->at == '\n';
    }
    if (tsdl->at == tsdl->end) {
        Spoil(tsdl, "a string that never ends");
    } else {
        tsdl->at++;
    }
}

void
EbTsdlNext(EbTsdl *tsdl)
{
    if (!SkipBlanks(tsdl)) {
        Spoil(tsdl, "a comment that never ends");
        return;
    }
    const char *start = tsdl->at;
    tsdl->token = (EbTsdlToken){.kind = TSDL_MARK, .text = start, .line = tsdl->line};
    if (start == tsdl->end) {
        tsdl->token.kind = TSDL_END;
    } else if (DigitOf(*start) < 10) {
        ScanNumber(tsdl);
    } else if (IsInWord(*start)) {
        tsdl->token.kind = TSDL_WORD;
        while (IsInWord(*tsdl->at)) {
            tsdl->at++;
        }
    } else if (*start == '"' || *start == '\'') {
        ScanString(tsdl);
    } else if (*start < ' ' || *start > '~') {
        Spoil(tsdl, "a byte that is not ASCII text");
    } else {
        const bool isEllipsis = start[0] == '.' && start[1] == '.' && start[2] == '.';
        tsdl->at += isEllipsis ? 3 : start[0] == ':' && start[1] == '=' ? 2 : 1;
    }
    tsdl->token.length = (size_t)(tsdl->at - start);
}

bool
EbTsdlExpected(const EbTsdl *tsdl, const char *what)
{
    const EbTsdlToken *token = &tsdl->token;
    if (token->kind == TSDL_WORD || token->kind == TSDL_MARK || token->kind == TSDL_NUMBER) {
        return CTF_MISTAKE(tsdl->metadata, token->line, "expected %s, but found \"%.*s\"", what,
                           token->length < 60 ? (int)token->length : 60, token->text);
    }
    return CTF_MISTAKE(tsdl->metadata, token->line, "expected %s, but found %s", what,
                       token->kind == TSDL_BAD   ? token->text
                       : token->kind == TSDL_END ? "the end of the file"
                                                 : "a string");
}

bool
EbTsdlExpect(EbTsdl *tsdl, const char *text)
{
    if (EbTsdlAccept(tsdl, text)) {
        return true;
    }
    char quoted[16];
    snprintf(quoted, sizeof quoted, "\"%s\"", text);
    return EbTsdlExpected(tsdl, quoted);
}

bool
EbTsdlExtend(EbTsdl *tsdl, char name[TSDL_NAME_SPACE], char separator)
{
    size_t length = strlen(name);
    if (length + tsdl->token.length + 2 > TSDL_NAME_SPACE) {
        return CTF_PAST_LIMIT(tsdl->metadata, "name", tsdl->token.line,
                              "a name may have at most %d characters", TSDL_NAME_SPACE - 2);
    }
    if (length > 0) {
        name[length++] = separator;
    }
    memcpy(name + length, tsdl->token.text, tsdl->token.length);
    name[length + tsdl->token.length] = '\0';
    EbTsdlNext(tsdl);
    return true;
}

bool
EbTsdlPath(EbTsdl *tsdl, char path[TSDL_NAME_SPACE])
{
    *path = '\0';
    do {
        if (tsdl->token.kind != TSDL_WORD) {
            return EbTsdlExpected(tsdl, "a name");
        }
        if (!EbTsdlExtend(tsdl, path, '.')) {
            return false;
        }
    } while (EbTsdlAccept(tsdl, "."));
    return true;
}

/* Reads what follows a backslash, as C does. */
static char
Unescape(const char **at)
{
    static const char letters[] = "abfnrtv";
    const char first = **at;
    const bool isHex = first == 'x' || first == 'X';
    const unsigned radix = isHex ? 16 : 8;
    if (!isHex && DigitOf(first) >= radix) {
        const char *letter = first ? strchr(letters, first) : NULL;
        ++*at;
        return (char)(letter ? "\a\b\f\n\r\t\v"[letter - letters] : first);
    }
    unsigned code = 0;
    const char *end = *at + 3;
    for (*at += isHex; *at < end && DigitOf(**at) < radix; ++*at) {
        code = code * radix + DigitOf(**at);
    }
    return (char)code;
}

const char *
EbTsdlText(EbTsdl *tsdl)
{
    const EbTsdlToken token = tsdl->token;
    if (token.kind != TSDL_WORD && token.kind != TSDL_STRING) {
        EbTsdlExpected(tsdl, "a name");
        return NULL;
    }
    EbTsdlNext(tsdl);
    char *text = EbArenaString(tsdl->metadata->arena, token.text, token.length);
    if (text && token.kind == TSDL_STRING) {
        char *out = text;
        for (const char *at = token.text + 1; at < token.text + token.length - 1; out++) {
            *out = *at++;
            if (*out == '\\') {
                *out = Unescape(&at);
            }
        }
        *out = '\0';
    }
    return text;
}

bool
EbTsdlParseValue(EbTsdl *tsdl, EbTsdlValue *value)
{
    *value = (EbTsdlValue){.line = tsdl->token.line};
    if (tsdl->token.kind == TSDL_STRING) {
        value->text = EbTsdlText(tsdl);
        return value->text != NULL;
    }
    if (tsdl->token.kind == TSDL_WORD) {
        char path[TSDL_NAME_SPACE];
        if (EbTsdlPath(tsdl, path)) {
            value->text = EbArenaString(tsdl->metadata->arena, path, strlen(path));
        }
        return value->text != NULL;
    }
    value->isNegative = !EbTsdlAccept(tsdl, "+") && EbTsdlAccept(tsdl, "-");
    if (tsdl->token.kind != TSDL_NUMBER) {
        return EbTsdlExpected(tsdl, "a value");
    }
    value->number = value->isNegative ? 0 - tsdl->token.number : tsdl->token.number;
    EbTsdlNext(tsdl);
    return true;
}

bool
EbTsdlNumber(const EbTsdl *tsdl, const EbTsdlValue *value, uint64_t *number)
{
    *number = value->number;
    return (!value->text && !value->isNegative) ||
           CTF_MISTAKE(tsdl->metadata, value->line, "expected a number of 0 or more");
}

bool
EbTsdlChoose(const EbTsdl *tsdl, const EbTsdlValue *value, const char *const *choices,
             const char *what, size_t *choice)
{
    char digits[EB_NUMBER_SPACE];
    *EbWriteSigned(digits, (int64_t)value->number) = '\0';
    const char *text = value->text ? value->text : digits;
    for (*choice = 0; choices[*choice]; ++*choice) {
        if (strcmp(text, choices[*choice]) == 0) {
            return true;
        }
    }
    return CTF_MISTAKE(tsdl->metadata, value->line, "expected %s, but found \"%.60s\"", what, text);
}

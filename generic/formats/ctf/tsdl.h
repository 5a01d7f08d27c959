/*
 * The parser of TSDL, the metadata language of CTF 1.8. tsdltokens.c cuts the text into tokens,
 * tsdltypes.c parses types, and tsdl.c the blocks that use them.
 */
#ifndef EB_CTF_TSDL_H
#define EB_CTF_TSDL_H

#include <string.h>

#include "formats/ctf/metadata.h"
#include "util/names.h"

enum { TSDL_NAME_SPACE = 1024 };

typedef enum EbTsdlTokenKind {
    TSDL_END,
    TSDL_WORD,
    TSDL_NUMBER,
    TSDL_STRING,
    TSDL_MARK,
    TSDL_BAD /* a lexical error, which `text` describes */
} EbTsdlTokenKind;

typedef struct EbTsdlToken {
    EbTsdlTokenKind kind;
    const char *text;
    size_t length;
    uint64_t number;
    uint32_t line;
} EbTsdlToken;

/* A declared type. `hidden` is the outer scope's symbol of the same name, or EB_NONE. */
typedef struct EbTsdlSymbol {
    const char *name;
    const EbCtfClass *fieldClass;
    uint32_t hidden;
} EbTsdlSymbol;

/* The text from "integer" to its closing brace, all on one line, and the class that it gave. */
typedef struct EbTsdlSpelling {
    const char *text;
    size_t length;
    const EbCtfClass *fieldClass;
} EbTsdlSpelling;

typedef struct EbTsdl {
    EbCtfMetadata *metadata;
    EbEngine *engine;
    const char *at; /* just past the token */
    const char *end;
    uint32_t line;
    EbTsdlToken token;
    EbNames byName;
    EB_ARRAY(EbTsdlSymbol) symbols;
    size_t scopeStart; /* the first symbol of the innermost scope */
    size_t depth;
    EB_ARRAY(EbTsdlSpelling) integers;
} EbTsdl;

/* The right side of an assignment: a number, or else a string or words joined by dots. */
typedef struct EbTsdlValue {
    uint32_t line;
    const char *text; /* NULL for a number */
    uint64_t number;
    bool isNegative;
} EbTsdlValue;

/* tsdltokens.c */

void EbTsdlNext(EbTsdl *tsdl);

/* Whether the token is this word or mark. Inline, so that a literal's length is a constant. */
static inline bool
EbTsdlIs(const EbTsdl *tsdl, const char *text)
{
    const EbTsdlToken *token = &tsdl->token;
    return (token->kind == TSDL_WORD || token->kind == TSDL_MARK) && *token->text == *text &&
           token->length == strlen(text) && memcmp(token->text, text, strlen(text)) == 0;
}

/* Passes the token if it is this word or mark. */
static inline bool
EbTsdlAccept(EbTsdl *tsdl, const char *text)
{
    const bool isThere = EbTsdlIs(tsdl, text);
    if (isThere) {
        EbTsdlNext(tsdl);
    }
    return isThere;
}

/* Like EbTsdlAccept, but any other token is a mistake. */
bool EbTsdlExpect(EbTsdl *tsdl, const char *text);

/* Reports "expected `what`, but found" the current token. Returns false. */
bool EbTsdlExpected(const EbTsdl *tsdl, const char *what);

/* Appends the token to the name, after the separator unless the name is empty, and moves on. */
bool EbTsdlExtend(EbTsdl *tsdl, char name[TSDL_NAME_SPACE], char separator);

/* Reads words that are joined by dots, such as packet.header. */
bool EbTsdlPath(EbTsdl *tsdl, char path[TSDL_NAME_SPACE]);

/* Reads a word or a string, and returns a copy in the metadata's arena. */
const char *EbTsdlText(EbTsdl *tsdl);

bool EbTsdlParseValue(EbTsdl *tsdl, EbTsdlValue *value);
bool EbTsdlNumber(const EbTsdl *tsdl, const EbTsdlValue *value, uint64_t *number);

/* Finds the value's index in `choices`, which ends with NULL. `what` goes into the error. */
bool EbTsdlChoose(const EbTsdl *tsdl, const EbTsdlValue *value, const char *const *choices,
                  const char *what, size_t *choice);

/* tsdltypes.c */

bool EbTsdlByteOrder(const EbTsdl *tsdl, const EbTsdlValue *value, EbCtfOrder *order);

/* Reads a type where no field name follows, as after ":=". */
const EbCtfClass *EbTsdlType(EbTsdl *tsdl);

bool EbTsdlAtDeclaration(const EbTsdl *tsdl);

/* A typedef, a typealias, or a named structure, variant or enumeration, with its semicolon. */
bool EbTsdlDeclaration(EbTsdl *tsdl);

/* Pass the result of EbTsdlOpenScope to the matching EbTsdlCloseScope. */
size_t EbTsdlOpenScope(EbTsdl *tsdl);
void EbTsdlCloseScope(EbTsdl *tsdl, size_t outerStart);

#endif

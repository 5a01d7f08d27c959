/*
 * The parser of TSDL, the metadata language of CTF 1.8. tsdltokens.c cuts the text into tokens,
 * tsdltypes.c parses types, and tsdl.c the blocks that use them.
 */
#ifndef EB_CTF_TSDL_H
#define EB_CTF_TSDL_H

#include "formats/ctf/metadata.h"
#include "util/names.h"

enum { TSDL_NAME_SPACE = 1024 };

typedef enum EbTsdlTokenKind {
    TSDL_END,
    TSDL_WORD,
    TSDL_NUMBER,
    TSDL_STRING,
    TSDL_MARK,
    TSDL_BAD /* matches nothing; its text says what it is */
} EbTsdlTokenKind;

typedef struct EbTsdlToken {
    EbTsdlTokenKind kind;
    const char *text;
    size_t length;
    uint64_t number;
    uint32_t line;
} EbTsdlToken;

/* A type's name, which may hide one of an outer scope. */
typedef struct EbTsdlSymbol {
    const char *name;
    const EbCtfClass *fieldClass;
    uint32_t hidden;
} EbTsdlSymbol;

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

/* Whether the token is this word or mark. The second passes it if so; the third fails if not. */
bool EbTsdlIs(const EbTsdl *tsdl, const char *text);
bool EbTsdlAccept(EbTsdl *tsdl, const char *text);
bool EbTsdlExpect(EbTsdl *tsdl, const char *text);

/* Says what should stand in the token's place, and returns false. */
bool EbTsdlExpected(const EbTsdl *tsdl, const char *what);

/* Adds the token to a name, after the separator unless it is the first, and passes it. */
bool EbTsdlExtend(EbTsdl *tsdl, char name[TSDL_NAME_SPACE], const char *separator);

/* Words joined by dots. */
bool EbTsdlPath(EbTsdl *tsdl, char path[TSDL_NAME_SPACE]);

/* A word or a string, kept in the arena. */
const char *EbTsdlText(EbTsdl *tsdl);

bool EbTsdlParseValue(EbTsdl *tsdl, EbTsdlValue *value);
bool EbTsdlNumber(const EbTsdl *tsdl, const EbTsdlValue *value, uint64_t *number);

/* The value's place among the choices, which end with NULL. `what` names them for the error. */
bool EbTsdlChoose(const EbTsdl *tsdl, const EbTsdlValue *value, const char *const *choices,
                  const char *what, size_t *choice);

/* tsdltypes.c */

bool EbTsdlByteOrder(const EbTsdl *tsdl, const EbTsdlValue *value, EbCtfOrder *order);

/* A type that no field's name follows. */
const EbCtfClass *EbTsdlType(EbTsdl *tsdl);

bool EbTsdlAtDeclaration(const EbTsdl *tsdl);

/* A typedef, a typealias, or a named structure, variant or enumeration, with its semicolon. */
bool EbTsdlDeclaration(EbTsdl *tsdl);

/* Opening a scope returns what closing it needs. */
size_t EbTsdlOpenScope(EbTsdl *tsdl);
void EbTsdlCloseScope(EbTsdl *tsdl, size_t outerStart);

#endif

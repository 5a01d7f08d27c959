/*
 * JSON text as a tree whose values know their lines. This is all that touches yajl.
 */
#ifndef EB_CTF_JSON_H
#define EB_CTF_JSON_H

#include "formats/ctf/metadata.h"

typedef enum EbJsonKind {
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
} EbJsonKind;

typedef struct EbJson {
    EbJsonKind kind;
    uint32_t line;
    const char *key;  /* in an object */
    const char *text; /* a string, or a number as it is written */
    struct EbJson *first;
    struct EbJson *next;
    size_t count;
} EbJson;

/* Parses one value into the arena. Advances `*line` from the text's first line to its last. */
const EbJson *EbJsonParse(const EbCtfMetadata *metadata, EbArena *arena, const char *text,
                          size_t length, uint32_t *line);

/* NULL if the object has no such member, or is NULL itself. */
const EbJson *EbJsonMember(const EbJson *object, const char *key);

#endif

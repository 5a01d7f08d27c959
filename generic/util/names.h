/*
 * A table of distinct strings, each with a number that its user may set.
 */
#ifndef EB_NAMES_H
#define EB_NAMES_H

#include "util/arena.h"
#include "util/map.h"
#include "util/memory.h"

typedef struct EbName {
    const char *text; /* lasts as long as the table */
    uint32_t value;   /* EB_NONE at first */
} EbName;

/* To start with an empty table, set the arena's engine and zero the rest. */
typedef struct EbNames {
    EbArena arena;
    EbMap byHash;
    EB_ARRAY(EbName) entries;
} EbNames;

/* Finds the text's entry, or adds one. The pointer is valid until the next addition. */
EbName *EbNamesAdd(EbNames *names, const char *text);

/* The text's value, or EB_NONE. */
uint32_t EbNamesGet(const EbNames *names, const char *text);

void EbNamesFree(EbNames *names);

#endif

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

/* All zeros but for the arena's engine is an empty table. */
typedef struct EbNames {
    EbArena arena;
    EbMap byHash;
    EB_ARRAY(EbName) entries;
} EbNames;

/* Adds the text if it is new. The entry moves at the next addition. */
EbName *EbNamesAdd(EbNames *names, const char *text);

/* The text's value, or EB_NONE. */
uint32_t EbNamesGet(const EbNames *names, const char *text);

void EbNamesFree(EbNames *names);

#endif

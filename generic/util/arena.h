/*
 * Memory that never moves and is freed all at once. Its regions start small, so that a small log
 * costs little, and grow to a size that gets huge pages.
 */
#ifndef EB_ARENA_H
#define EB_ARENA_H

#include "util/engine.h"
#include "util/prefault.h"

/* All zeros but for the engine is an empty arena. Once it is used it must not move. */
typedef struct EbArena {
    EbEngine *engine;
    struct EbRegion *newest;
    size_t used;
    EbPrefaulter prefaulter;
} EbArena;

/* Aligned for any integer or pointer. */
void *EbArenaAllocate(EbArena *arena, size_t size);
void *EbArenaCopy(EbArena *arena, const void *bytes, size_t size);

/* Takes back the latest block, which had this size. */
void EbArenaGiveBack(EbArena *arena, size_t size);

/* Adds a NUL. */
char *EbArenaString(EbArena *arena, const char *text, size_t length);

void EbArenaFree(EbArena *arena);

#endif

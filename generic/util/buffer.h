/*
 * A growing text. It remembers a failed allocation, so a writer can append without checks and test
 * once, with EbBufferText.
 */
#ifndef EB_BUFFER_H
#define EB_BUFFER_H

#include <string.h>

#include "util/engine.h"

/* To start with an empty buffer, set the engine and zero the rest. */
typedef struct EbBuffer {
    EbEngine *engine;
    char *bytes;
    size_t length;
    size_t capacity;
    bool failed;
} EbBuffer;

bool EbBufferGrow(EbBuffer *buffer, size_t extra);

/* Returns room for `extra` bytes and a NUL, or NULL. The caller adds what it wrote to `length`. */
static inline char *
EbBufferRoom(EbBuffer *buffer, size_t extra)
{
    if (EB_RARELY(buffer->capacity - buffer->length <= extra) && !EbBufferGrow(buffer, extra)) {
        return NULL;
    }
    return buffer->bytes + buffer->length;
}

static inline void
EbAppend(EbBuffer *buffer, const void *bytes, size_t length)
{
    char *room = EbBufferRoom(buffer, length);
    if (room) {
        memcpy(room, bytes, length);
        buffer->length += length;
    }
}

static inline void
EbAppendChar(EbBuffer *buffer, char character)
{
    EbAppend(buffer, &character, 1);
}

static inline void
EbAppendString(EbBuffer *buffer, const char *text)
{
    EbAppend(buffer, text, strlen(text));
}

static inline void
EbBufferClear(EbBuffer *buffer)
{
    buffer->length = 0;
    buffer->failed = false;
}

/* The text with a NUL after it, or NULL if any append has failed. */
const char *EbBufferText(EbBuffer *buffer);

void EbBufferFree(EbBuffer *buffer);

#endif

#include "util/buffer.h"

#include "util/memory.h"

enum { FIRST_CAPACITY = 256 };

bool
EbBufferGrow(EbBuffer *buffer, size_t extra)
{
    const size_t needed = buffer->length + extra + 1;
    buffer->bytes = EbGrow(buffer->engine, buffer->bytes, &buffer->capacity,
                           needed < FIRST_CAPACITY ? FIRST_CAPACITY : needed, 1);
    buffer->failed |= buffer->capacity < needed;
    return buffer->capacity >= needed;
}

const char *
EbBufferText(EbBuffer *buffer)
{
    char *end = EbBufferRoom(buffer, 0);
    if (!end || buffer->failed) {
        return NULL;
    }
    *end = '\0';
    return buffer->bytes;
}

void
EbBufferFree(EbBuffer *buffer)
{
    EbFree(buffer->engine, buffer->bytes);
    *buffer = (EbBuffer){.engine = buffer->engine};
}

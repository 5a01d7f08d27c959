#include "trace.h"

#include <stdlib.h>
#include <string.h>

FILE *
traceCreateFile(const Kernel *kernel, const char *name)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", kernel->options->traceFolder, name);
    return createFile(path);
}

void
traceDeclareEvents(FILE *metadata, const EventType *types, size_t count, size_t firstId)
{
    for (size_t i = 0; i < count; i++) {
        fprintf(metadata, "event { name = \"%s\"; id = %zu; fields := struct { %s }; };\n",
                types[i].name, firstId + i, types[i].fields);
    }
}

void
traceSave(const Kernel *kernel, const char *name, Bytes *bytes)
{
    FILE *file = traceCreateFile(kernel, name);
    if (bytes->count > 0) {
        fwrite(bytes->items, 1, bytes->count, file);
    }
    closeFile(file, name);
    free(bytes->items);
}

void
appendInteger(const Kernel *kernel, Bytes *bytes, uint64_t value, size_t size)
{
    uint8_t encoded[sizeof value];
    encodeInteger(encoded, value, size, kernel->options->bigEndian);
    for (size_t i = 0; i < size; i++) {
        APPEND(*bytes, encoded[i]);
    }
}

void
appendText(Bytes *bytes, const char *text, size_t size)
{
    const size_t length = strlen(text);
    for (size_t i = 0; i < size; i++) {
        APPEND(*bytes, i < length && i + 1 < size ? (uint8_t)text[i] : 0);
    }
}

int32_t
tracePriority(uint32_t priority)
{
    return (int32_t)(priority < 10 ? priority : 7 + priority / 3);
}

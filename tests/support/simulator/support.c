#include "support.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void
fail(const char *subject, const char *problem)
{
    fprintf(stderr, "wvrsim: %s: %s\n", subject, problem);
    exit(2);
}

void *
allocateZeroed(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (memory == NULL) {
        fail("calloc", "out of memory");
    }
    return memory;
}

/* Returns the array, moved if need be, with room for one more item. */
void *
makeRoom(void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity) {
        return items;
    }
    *capacity = 2 * count + 4;
    void *larger = *capacity <= SIZE_MAX / size ? realloc(items, *capacity * size) : NULL;
    if (larger == NULL) {
        fail("realloc", "out of memory");
    }
    return larger;
}

FILE *
createFile(const char *path)
{
    FILE *file = fopen(path, "wb");
    if (file == NULL) {
        fail(path, strerror(errno));
    }
    return file;
}

void
closeFile(FILE *file, const char *path)
{
    const bool failedEarlier = ferror(file) != 0;
    if (fclose(file) != 0 || failedEarlier) {
        fail(path, "cannot write the file");
    }
}

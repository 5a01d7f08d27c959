/* Memory and growing arrays. The simulator is a short-lived program, so any failure ends it. */

#ifndef WVRSIM_SUPPORT_H
#define WVRSIM_SUPPORT_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* An index that refers to nothing. */
#define NONE SIZE_MAX

/* All zeros is an empty array. Its owner frees "items". */
#define ARRAY(Type)      \
    struct {             \
        Type *items;     \
        size_t count;    \
        size_t capacity; \
    }

#define APPEND(array, ...)                                                                 \
    ((array).items =                                                                       \
         makeRoom((array).items, (array).count, &(array).capacity, sizeof *(array).items), \
     (array).items[(array).count++] = (__VA_ARGS__))

_Noreturn void fail(const char *subject, const char *problem);
void *allocateZeroed(size_t count, size_t size);
void *makeRoom(void *items, size_t count, size_t *capacity, size_t size);
FILE *createFile(const char *path);
void closeFile(FILE *file, const char *path);

#endif

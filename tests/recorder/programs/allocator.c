/*
 * A program with its own instrumented malloc, which calls a function while it holds its lock.
 */
#include <pthread.h>

#include "program.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Alignas(16) char heap[1 << 24];
static size_t used;

static APART void *
carve(size_t size)
{
    char *block = heap + used + 16;
    memcpy(block - 16, &size, sizeof size);
    used += 16 + (size + 15) / 16 * 16;
    return block;
}

APART void *
malloc(size_t size)
{
    pthread_mutex_lock(&lock);
    void *block = carve(size);
    pthread_mutex_unlock(&lock);
    return block;
}

void
free(void *block)
{
    (void)block;
}

void *
calloc(size_t count, size_t size)
{
    return malloc(count * size);
}

void *
realloc(void *block, size_t size)
{
    const size_t former = block ? ((size_t *)block)[-2] : 0;
    return memcpy(calloc(1, size), block ? block : "", former < size ? former : size);
}

static void *
allocate(void *unused)
{
    for (int i = 0; i < 1000; i++) {
        void *block = malloc(24);
        sink += block != NULL;
        free(block);
    }
    return unused;
}

int
main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, allocate, NULL);
    allocate(NULL);
    return pthread_join(thread, NULL);
}

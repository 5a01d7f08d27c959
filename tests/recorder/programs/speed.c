/*
 * For the benchmarks: makes so many calls in each of so many threads.
 */
#include <pthread.h>

#include "program.h"

static APART long
add(long value)
{
    __asm__ volatile("" : "+r"(value));
    return value + 1;
}

static APART long
addTwice(long value)
{
    return add(add(value));
}

static APART long
addMore(long value)
{
    return add(addTwice(value));
}

static void *
work(void *calls)
{
    long value = 0;
    for (long i = 0; i < (long)calls / 5; i++) {
        value = addMore(value);
    }
    return (void *)value;
}

int
main(int argc, char **argv)
{
    pthread_t other;
    void *calls = (void *)strtol(argv[1], NULL, 10);
    const int hasOther = argc > 2 && strcmp(argv[2], "2") == 0;
    if (hasOther) {
        pthread_create(&other, NULL, work, calls);
    }
    work(calls);
    return hasOther ? pthread_join(other, NULL) : 0;
}

/*
 * For the programs that the tests record. Each runs the case that its first argument names.
 */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define UNSEEN __attribute__((no_instrument_function))
#define APART __attribute__((noinline))

#define CASE(name, statement)         \
    if (strcmp(argv[1], name) == 0) { \
        statement;                    \
    }

static volatile long sink;

static APART __attribute__((unused)) void
leaf(void)
{
    sink++;
}

static UNSEEN __attribute__((unused)) void
leaves(long count)
{
    for (long i = 0; i < count; i++) {
        leaf();
    }
}

#endif

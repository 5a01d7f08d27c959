/*
 * Seeded random numbers that are the same on every platform. C leaves the order of evaluation of
 * arguments and initialisers open, so draw at most once in each expression.
 */

#ifndef WVRSIM_RANDOM_H
#define WVRSIM_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

uint32_t randomBetween(Random *random, uint32_t least, uint32_t most);
size_t randomIndex(Random *random, size_t count);
bool randomChance(Random *random, uint32_t percent);

#endif

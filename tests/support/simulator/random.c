#include "random.h"

/* The high half of SplitMix64, for which any seed is a good one. */
static uint64_t
next32Bits(Random *random)
{
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits >> 32;
}

uint32_t
randomBetween(Random *random, uint32_t least, uint32_t most)
{
    const uint64_t choices = (uint64_t)most - least + 1;
    return least + (uint32_t)((next32Bits(random) * choices) >> 32);
}

size_t
randomIndex(Random *random, size_t count)
{
    return randomBetween(random, 0, (uint32_t)count - 1);
}

bool
randomChance(Random *random, uint32_t percent)
{
    return randomBetween(random, 0, 99) < percent;
}

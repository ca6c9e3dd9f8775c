// Seeded pseudo-random numbers (SplitMix64), so that a seed repeats a run's orders.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_next(Random *random) {
    uint64_t z = random->state += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

static inline uint64_t random_below(Random *random, uint64_t bound) {
    return (uint64_t)(((unsigned __int128)random_next(random) * bound) >> 64);
}

// A generator that depends on the run's seed and the round's number alone.
Random random_for_round(uint64_t round);
// The current round's generator.
Random *round_random(void);
// 0 to count - 1 in random order. The caller frees it.
size_t *random_order(Random *random, size_t count);

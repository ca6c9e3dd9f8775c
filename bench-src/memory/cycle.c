#include "memory/cycle.h"

#include "harness/bench.h"
#include "platform/pages.h"

// A temporal prefetcher, such as the correlated miss cache of Neoverse V1, N2 and V2 (Graviton 3
// and 4), remembers which line followed which, and so learns any one order that repeats. Each word
// of a line therefore belongs to another lap. Large buffers get fewer laps: they are slow to link,
// and one lap is already more history than a core can hold.
enum { MOST_LAPS = CACHE_LINE_BYTES / sizeof(void *), ENOUGH_LOADS = 1 << 20, BUILD_AHEAD = 16 };

// A full-period generator on 0 to 2^bits - 1 (Hull and Dobell: odd increment, multiplier 1 mod 4).
// It visits every line once, in an order that has no stride, and needs no table, so
// building a cycle takes no dependent load.
typedef struct {
    uint64_t state, multiplier, increment, mask, lines;
    int half_bits;
} Permutation;

static Permutation new_permutation(uint64_t lines) {
    int bits = 64 - __builtin_clzll(lines - 1);
    return (Permutation){
        .multiplier = random_next(round_random()) << 3 | 5,
        .increment = random_next(round_random()) | 1,
        .mask = (UINT64_C(1) << bits) - 1,
        .lines = lines,
        .half_bits = (bits + 1) / 2,
    };
}

static inline uint64_t next_line(Permutation *permutation) {
    for (;;) {
        permutation->state =
            (permutation->state * permutation->multiplier + permutation->increment) &
            permutation->mask;
        // The generator's low bits repeat quickly; these two one-to-one steps scatter them.
        uint64_t line = (permutation->state ^ permutation->state >> permutation->half_bits) *
                        0x9e3779b97f4a7c15;
        line &= permutation->mask;
        line ^= line >> permutation->half_bits;
        if (line < permutation->lines)
            return line;
    }
}

// Links one lap onto `at`, through the given word of each line. Returns its last pointer.
static void **link_lap(void **at, void **words, uint64_t lines, Cycle *cycle) {
    Permutation permutation = new_permutation(lines), ahead = permutation;
    for (int i = 0; i < BUILD_AHEAD; i++)
        next_line(&ahead);
    uint64_t first = next_line(&permutation), line = first, steps = 0;
    uint64_t spacing = lines / (2 * WAYPOINTS) + 1, placed = cycle->linked ? WAYPOINTS : 0;
    do {
        __builtin_prefetch(words + next_line(&ahead) * MOST_LAPS, 1);
        at = *at = words + line * MOST_LAPS;
        if (placed < WAYPOINTS && steps == placed * spacing)
            cycle->waypoints[placed++] = at;
        line = next_line(&permutation);
    } while (++steps <= lines && line != first);
    cycle->linked += steps;
    return at;
}

// Written in the order of the walk, which leaves the caches as a whole cycle would.
Cycle link_randomly(char *buffer, uint64_t lines) {
    uint64_t laps = ENOUGH_LOADS / lines;
    Cycle cycle = {.laps = laps > MOST_LAPS ? MOST_LAPS : laps ? laps : 1};
    void *first = buffer, **at = &first;
    for (uint64_t lap = 0; lap < cycle.laps; lap++)
        at = link_lap(at, (void **)buffer + lap, lines, &cycle);
    cycle.first = *at = first;
    return cycle;
}

void chase(void *position, uint64_t loads) {
    void **at = *(void ***)position;
#pragma GCC unroll 16
    for (uint64_t i = 0; i < loads; i++)
        at = *(void *volatile *)at;
    *(void ***)position = at;
}

// A cycle of pointers through a buffer, in an order that no prefetcher can follow.
#pragma once

#include <stdint.h>

enum { WAYPOINTS = 64 };

typedef struct {
    void **first;
    // Evenly spaced over the first half of the first lap: what linking left in a cache lies later.
    void **waypoints[WAYPOINTS];
    uint64_t laps;   // each visits every cache line once, in an order of its own
    uint64_t linked; // pointers written before the cycle closed
} Cycle;

Cycle link_randomly(char *buffer, uint64_t lines);
// A timed body: so many dependent loads from the `void **` that position points at, which it moves.
void chase(void *position, uint64_t loads);

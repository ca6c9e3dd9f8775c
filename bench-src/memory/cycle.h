// A cycle of pointers through a buffer, in an order that no prefetcher can follow.
#pragma once

#include <stdint.h>

typedef struct {
    void **first;
    uint64_t laps;   // each visits every cache line once, in an order of its own
    uint64_t linked; // pointers written before the cycle closed
} Cycle;

Cycle link_randomly(char *buffer, uint64_t lines);

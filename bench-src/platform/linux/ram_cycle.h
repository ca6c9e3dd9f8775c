// A cycle of pointers through RAM, for a series with size= and pages=, and optionally cache=.
#pragma once

#include "harness/series.h"
#include "memory/cycle.h"
#include "platform/pages.h"

typedef struct {
    Pages pages;
    Cycle cycle;
} RamCycle;

// Untouched, so that it can still be given a node.
Pages map_for(const Series *series);
RamCycle link_ram(Pages pages);
// One serves the whole round, since faulting it in is the slow part. A series walks on from where
// the last one stopped, which keeps it clear of the caches.
RamCycle *ram_of_round(const Series *series);
// Records lines, linked_lines, size_bytes, cache_bytes, and what sample_pages() does for huge ones.
void sample_ram(const Series *series, const RamCycle *ram);

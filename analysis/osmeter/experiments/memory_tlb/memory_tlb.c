// One walk over so many cache lines, laid out a page apart or packed together. The caches hold as
// much either way, so the difference is the TLB's.
#include "harness/bench.h"
#include "memory/cycle.h"
#include "platform/page_cache.h"
#include "platform/pages.h"

enum Layout { PACKED, BASE, HUGE, LAYOUTS };

// Each lasts for the round, since faulting it in is the slow part.
static const Pages *buffer_for(enum Layout layout, uint64_t size_bytes) {
    static Pages buffers[LAYOUTS];
    if (buffers[layout].size_bytes < size_bytes) {
        unmap_pages(&buffers[layout]);
        buffers[layout] = map_pages(size_bytes, layout != BASE);
    }
    return &buffers[layout];
}

// Line n goes to page n, at a place that moves with n, so that all cache sets are used alike. The
// second term does that for the larger caches, whose sets go by the page's number too.
static void **spread(char *pages, uint64_t page_size, uint64_t packed_offset) {
    uint64_t line = packed_offset / CACHE_LINE_BYTES, per_page = page_size / CACHE_LINE_BYTES;
    uint64_t place = (line + line / per_page) % per_page * CACHE_LINE_BYTES;
    return (void **)(pages + line * page_size + place + packed_offset % CACHE_LINE_BYTES);
}

// Pages are first touched in the walk's order. Neighbours are then far apart in RAM, so a CPU
// cannot merge them into one TLB entry, as AMD's do.
static void **copy_spread(const char *packed, void **first, char *pages) {
    uint64_t page_size = page_bytes();
    void *start = NULL, **copy = &start, **at = first;
    do {
        copy = *copy = spread(pages, page_size, (uint64_t)((char *)at - packed));
        at = *at;
    } while (at != first);
    return *copy = start;
}

// Also warms the caches and the TLB.
static uint64_t cycle_length(void **first) {
    uint64_t length = 1;
    for (void **at = *first; at != first; at = *at)
        length++;
    return length;
}

static void measure(const Series *series) {
    uint64_t entries = series_number_in(series, "entries", 8, 1 << 20);
    enum Layout layout = SERIES_CHOICE(series, "layout", "packed", "base", "huge");

    uint64_t size_bytes = entries * CACHE_LINE_BYTES;
    const Pages *pages = buffer_for(PACKED, size_bytes);
    Cycle cycle = link_randomly(pages->start, entries);
    void **position = cycle.first;
    if (layout != PACKED) {
        const char *packed = pages->start;
        size_bytes = entries * page_bytes();
        pages = buffer_for(layout, size_bytes);
        position = copy_spread(packed, position, pages->start);
    }
    sample_pages(pages, size_bytes);
    sample_count("cycle_length", cycle_length(position));
    time_body(chase, &position, series_budget_ns(series));

    sample_count("slots", entries * cycle.laps);
    sample_count("size_bytes", size_bytes);
}

EXPERIMENT(memory_tlb, .summary = "One dependent load, by the number of pages in use",
           .example = "entries=16384 layout=base", .measure = measure)

// Dependent loads round a cycle of pointers: each address is the result of the load before it.
#include "harness/bench.h"
#include "platform/pages.h"

enum { LOADS_PER_TURN = 16, BUILD_AHEAD = 16, WARM_UP_LAPS = 3 };

// A full-period generator on 0 to 2^bits - 1 (Hull and Dobell: odd increment, multiplier 1 mod 4).
// It visits every line once, in an order that defeats the prefetcher, and needs no table, so
// building a cycle takes no dependent load.
typedef struct {
    uint64_t state, multiplier, increment, mask, lines;
    int half_bits;
} Tour;

static Tour new_tour(uint64_t lines) {
    int bits = 64 - __builtin_clzll(lines - 1);
    return (Tour){
        .multiplier = random_next(round_random()) << 3 | 5,
        .increment = random_next(round_random()) | 1,
        .mask = (UINT64_C(1) << bits) - 1,
        .lines = lines,
        .half_bits = (bits + 1) / 2,
    };
}

static inline uint64_t next_line(Tour *tour) {
    for (;;) {
        tour->state = (tour->state * tour->multiplier + tour->increment) & tour->mask;
        // The generator's low bits repeat quickly; these two one-to-one steps scatter them.
        uint64_t line = (tour->state ^ tour->state >> tour->half_bits) * 0x9e3779b97f4a7c15;
        line &= tour->mask;
        line ^= line >> tour->half_bits;
        if (line < tour->lines)
            return line;
    }
}

// Written in the order of the walk, which leaves the caches as a whole lap would.
static void **link_randomly(char *buffer, uint64_t lines, uint64_t *linked) {
    Tour tour = new_tour(lines), ahead = tour;
    for (int i = 0; i < BUILD_AHEAD; i++)
        next_line(&ahead);
    void **first = (void **)(buffer + next_line(&tour) * CACHE_LINE_BYTES), **at = first;
    do {
        __builtin_prefetch(buffer + next_line(&ahead) * CACHE_LINE_BYTES, 1);
        at = *at = buffer + next_line(&tour) * CACHE_LINE_BYTES;
        ++*linked;
    } while (at != first && *linked <= lines);
    return first;
}

static void **link_by_stride(char *buffer, uint64_t slots, uint64_t stride, uint64_t *linked) {
    for (; *linked < slots; ++*linked)
        *(void **)(buffer + *linked * stride) = buffer + (*linked + 1) % slots * stride;
    return (void **)buffer;
}

static void walk(void *position, uint64_t turns) {
    void **at = *(void ***)position;
    for (uint64_t turn = 0; turn < turns; turn++)
#pragma GCC unroll 16
        for (int i = 0; i < LOADS_PER_TURN; i++)
            at = *(void *volatile *)at;
    *(void ***)position = at;
}

// Follows the pointers themselves, for a few laps if there is time. Returns the length of the
// lap, or 0 if the time ran out first.
static uint64_t warm_up(void ***position, uint64_t budget_ns) {
    void **first = *position, **at = first;
    uint64_t stop_ns = monotonic_ns() + budget_ns, steps = 0, laps = 0, lap = 0;
    while (laps < WARM_UP_LAPS && (++steps % 4096 || monotonic_ns() < stop_ns)) {
        at = *at;
        if (at == first && laps++ == 0)
            lap = steps;
    }
    *position = at;
    return lap;
}

// One mapping of each page size serves the whole round, since faulting it in is the slow part.
static const Pages *buffer_for(const Series *series, uint64_t size_bytes) {
    static Pages buffers[2];
    unsigned huge = SERIES_CHOICE(series, "pages", "base", "huge");
    if (buffers[huge].size_bytes < size_bytes) {
        uint64_t span_bytes = series_number_or(series, "span", 0);
        unmap_pages(&buffers[huge]);
        buffers[huge] = map_pages(span_bytes > size_bytes ? span_bytes : size_bytes, huge);
    }
    return &buffers[huge];
}

static void measure(const Series *series) {
    uint64_t size_bytes = series_number_in(series, "size", 1024, UINT64_C(1) << 40);
    bool random = SERIES_CHOICE(series, "pattern", "random", "stride") == 0;
    uint64_t stride = random ? CACHE_LINE_BYTES : series_number_in(series, "stride", 8, size_bytes);
    if (stride % sizeof(void *))
        bad_usage("stride must be a multiple of %zu", sizeof(void *));
    const Pages *pages = buffer_for(series, size_bytes);

    uint64_t slots = size_bytes / stride, linked = 0;
    void **position = random ? link_randomly(pages->start, slots, &linked)
                             : link_by_stride(pages->start, slots, stride, &linked);
    sample_pages(pages, size_bytes);
    uint64_t lap = warm_up(&position, series_duration_or(series, "warm_ms", 10) * 1000000);
    time_body(walk, &position, series_budget_ns(series));

    sample_count("loads_per_operation", LOADS_PER_TURN);
    sample_count("slots", slots);
    sample_count("cycle_length", lap ? lap : linked);
    sample_count("lap_walked", lap != 0);
}

EXPERIMENT(memory_latency, .summary = "One dependent load, by the size of the working set",
           .example = "size=67108864 pattern=random pages=huge",
           .options = "stride= span= warm_ms=", .measure = measure)

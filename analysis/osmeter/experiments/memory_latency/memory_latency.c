// Dependent loads round a cycle of pointers: each address is the result of the load before it.
#include "harness/bench.h"
#include "memory/cycle.h"
#include "platform/pages.h"

enum { LOADS_PER_TURN = 16, WARM_UP_LAPS = 3 };

static Cycle link_by_stride(char *buffer, uint64_t slots, uint64_t stride) {
    for (uint64_t slot = 0; slot < slots; slot++)
        *(void **)(buffer + slot * stride) = buffer + (slot + 1) % slots * stride;
    return (Cycle){.first = (void **)buffer, .laps = 1, .linked = slots};
}

static void walk(void *position, uint64_t turns) {
    chase(position, turns * LOADS_PER_TURN);
}

// Follows the pointers themselves, round the cycle and for `loads` at least, if there is time.
// Returns the length of the cycle, or 0 if the time ran out first.
static uint64_t warm_up(void ***position, uint64_t loads, uint64_t budget_ns) {
    void **first = *position, **at = first;
    uint64_t stop_ns = monotonic_ns() + budget_ns, steps = 0, length = 0;
    while ((!length || steps < loads) && (++steps % 4096 || monotonic_ns() < stop_ns)) {
        at = *at;
        if (at == first && !length)
            length = steps;
    }
    *position = at;
    return length;
}

// One mapping of each page size serves the whole round, since faulting it in is the slow part.
static const Pages *buffer_for(const Series *series, uint64_t size_bytes) {
    static Pages buffers[2];
    unsigned huge = SERIES_CHOICE(series, "pages", "base", "huge");
    if (huge && !HAS_HUGE_PAGES)
        skip("this system gives a program no huge pages");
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

    uint64_t slots = size_bytes / stride;
    Cycle cycle =
        random ? link_randomly(pages->start, slots) : link_by_stride(pages->start, slots, stride);
    sample_pages(pages, size_bytes);
    void **position = cycle.first;
    uint64_t warm_ns = series_duration_or(series, "warm_ms", 10) * 1000000;
    uint64_t walked = warm_up(&position, WARM_UP_LAPS * slots, warm_ns);
    time_body(walk, &position, series_budget_ns(series));

    sample_count("loads_per_operation", LOADS_PER_TURN);
    sample_count("laps", cycle.laps);
    sample_count("slots", slots * cycle.laps);
    sample_count("cycle_length", walked ? walked : cycle.linked);
    sample_count("lap_walked", walked != 0);
}

EXPERIMENT(memory_latency, .summary = "One dependent load, by the size of the working set",
           .example = "size=67108864 pattern=random pages=huge",
           .options = "stride= span= warm_ms=", .measure = measure)

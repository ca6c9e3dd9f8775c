// The rates of the time counter and of the core's own clock.
#include <time.h>

#include "harness/bench.h"
#include "platform/counter.h"

typedef struct {
    uint64_t ticks, ns;
} Instant;

// The raw clock, because NTP stretches the other one.
static uint64_t raw_ns(void) {
    struct timespec now;
    CHECK(clock_gettime(RAW_CLOCK, &now));
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

// Of several tries, the one that was least delayed between its readings.
static Instant both_clocks(void) {
    Instant best = {0};
    uint64_t narrowest = UINT64_MAX;
    for (int i = 0; i < 16; i++) {
        uint64_t before = counter_read(), ns = raw_ns(), width = counter_read() - before;
        if (width < narrowest) {
            narrowest = width;
            best = (Instant){before + width / 2, ns};
        }
    }
    return best;
}

static void measure(const Series *series) {
    if (SERIES_CHOICE(series, "clock", "counter", "core") == 1) {
        sample_real("hz", core_clock_hz(series_budget_ns(series)));
        return;
    }
    Instant start = both_clocks();
    while (raw_ns() <= start.ns + series_budget_ns(series))
        continue;
    Instant end = both_clocks();
    sample_real("hz", 1e9 * (double)(end.ticks - start.ticks) / (double)(end.ns - start.ns));
    sample_count("invariant", counter_is_invariant());
}

EXPERIMENT(clock, .summary = "Rate of the time counter and of the core", .example = "clock=core",
           .measure = measure)

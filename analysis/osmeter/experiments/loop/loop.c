// An empty loop, timed at several trip counts. The slope is one iteration, free of any fixed cost.
#include "harness/bench.h"

enum { POINTS = 8, TRIPS_PER_POINT = 2048, MOST_REPEATS = 512 };

REAL_FUNCTION UNOPTIMISED static void loop_O0(uint64_t trips) {
    for (uint64_t i = 0; i < trips; i++)
        continue;
}

REAL_FUNCTION static void loop_O2(uint64_t trips) {
    for (uint64_t i = 0; i < trips; i++)
        OPAQUE(i); // keeps the loop, and keeps it from being unrolled
}

static void measure(const Series *series) {
    void (*loop)(uint64_t) = SERIES_CHOICE(series, "opt", "O0", "O2") ? loop_O2 : loop_O0;
    static double times_ns[POINTS][MOST_REPEATS];
    size_t repeats = 0;
    uint64_t stop_ns = monotonic_ns() + series_budget_ns(series);
    // The trip counts take turns, so that a change of clock speed bends no part of the line.
    for (; repeats < 5 || (repeats < MOST_REPEATS && monotonic_ns() < stop_ns); repeats++) {
        for (size_t point = 0; point < POINTS; point++) {
            uint64_t start = monotonic_ns();
            loop((point + 1) * TRIPS_PER_POINT);
            times_ns[point][repeats] = (double)(monotonic_ns() - start);
        }
    }
    for (size_t point = 0; point < POINTS; point++)
        sample_real(formatted("trips_%zu_ns", (point + 1) * TRIPS_PER_POINT),
                    quantile(times_ns[point], repeats, 0.5));
}

EXPERIMENT(loop, .summary = "One iteration of an empty loop", .example = "opt=O2",
           .measure = measure)

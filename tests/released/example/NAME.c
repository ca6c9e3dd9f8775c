#include "harness/bench.h"

static void body(void *state, uint64_t count) {
    volatile uint64_t *happened = state;
    for (uint64_t i = 0; i < count; i++)
        ++*happened; // the operation
}

static void measure(const Series *series) {
    uint64_t happened = 0;
    time_body(body, &happened, series_budget_ns(series));
    sample_count("happened", happened);
}

EXPERIMENT(NAME, .summary = "One line", .example = "key=value",
           .options = "other_key=", .measure = measure)

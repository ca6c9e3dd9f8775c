// What it costs to read a clock, and the smallest step that it shows.
#include <sys/time.h>

#include "harness/bench.h"
#include "platform/counter.h"

typedef struct {
    uint64_t last, smallest_step, backward_steps;
} Watch;

static uint64_t time_of_day_ns(void) {
    struct timeval now;
    CHECK(gettimeofday(&now, NULL));
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_usec * 1000;
}

// The bookkeeping is a few register operations, which run while the next read is under way.
#define DEFINE_READER(name, read)                                                                  \
    static void name(void *state, uint64_t count) {                                                \
        Watch watch = *(Watch *)state;                                                             \
        for (uint64_t i = 0; i < count; i++) {                                                     \
            uint64_t now = read(), step = now - watch.last;                                        \
            watch.backward_steps += now < watch.last;                                              \
            watch.smallest_step = step && step < watch.smallest_step ? step : watch.smallest_step; \
            watch.last = now;                                                                      \
        }                                                                                          \
        *(Watch *)state = watch;                                                                   \
    }

DEFINE_READER(read_counter, counter_read)
DEFINE_READER(read_monotonic, monotonic_ns)
DEFINE_READER(read_time_of_day, time_of_day_ns)

static void measure(const Series *series) {
    Body *const readers[] = {read_counter, read_monotonic, read_time_of_day};
    Body *reader = readers[SERIES_CHOICE(series, "clock", "counter", "monotonic", "gettimeofday")];
    Watch watch = {.smallest_step = UINT64_MAX};

    uint64_t start_ticks = counter_read(), start_ns = monotonic_ns();
    time_body(reader, &watch, series_budget_ns(series));
    double tick_ns = (double)(monotonic_ns() - start_ns) / (double)(counter_read() - start_ticks);

    sample_real("step_ns", (double)watch.smallest_step * (reader == read_counter ? tick_ns : 1));
    sample_count("backward_steps", watch.backward_steps);
}

EXPERIMENT(timer, .summary = "Cost and resolution of reading a clock", .example = "clock=counter",
           .measure = measure)

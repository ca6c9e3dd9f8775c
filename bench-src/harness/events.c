#include "harness/events.h"

#include "harness/sample.h"
#include "harness/timing.h"
#include "platform/usage.h"

enum { FEWEST_EVENTS = 3, MOST_EVENTS = 4096 };

static uint64_t time_event(const Event *event, void *state, Usage *total) {
    if (event->before)
        event->before(state);
    Usage before = usage_now();
    uint64_t start_ns = monotonic_ns();
    event->timed(state);
    uint64_t elapsed_ns = monotonic_ns() - start_ns;
    Usage used = usage_since(before);
    total->minor_faults += used.minor_faults;
    total->major_faults += used.major_faults;
    if (event->after)
        event->after(state);
    return elapsed_ns;
}

static double interquartile_mean(double *values, size_t count) {
    quantile(values, count, 0.5); // sorts them
    size_t left_out = (count + 1) / 4;
    double sum = 0;
    for (size_t i = left_out; i < count - left_out; i++)
        sum += values[i];
    return sum / (double)(count - 2 * left_out);
}

void time_events(Event event, void *state, uint64_t budget_ns) {
    static double times_ns[MOST_EVENTS];
    double overhead_ns = clock_overhead_ns();
    time_event(&event, state, &(Usage){0});

    Usage used = {0};
    size_t count = 0;
    uint64_t stop_ns = monotonic_ns() + budget_ns;
    while (count < FEWEST_EVENTS || (count < MOST_EVENTS && monotonic_ns() < stop_ns))
        times_ns[count++] = (double)time_event(&event, state, &used) - overhead_ns;

    uint64_t operations = event.operations ? event.operations : 1;
    sample_real("ns", interquartile_mean(times_ns, count) / (double)operations);
    sample_count("count", count * operations);
    sample_count("total_count", (count + 1) * operations);
    sample_count("minor_faults", used.minor_faults);
    sample_count("major_faults", used.major_faults);
}

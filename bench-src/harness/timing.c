#include "harness/timing.h"

#include <stdlib.h>

#include "harness/outcome.h"
#include "harness/sample.h"
#include "platform/counter.h"
#include "platform/system.h"
#include "platform/usage.h"

// Batches are short enough for most to fall between two timer interrupts.
enum { FEWEST_BATCHES = 5, MOST_BATCHES = 1024, SHORT_BATCH_NS = 200000 };

uint64_t clock_ns(clockid_t clock) {
    struct timespec now;
    CHECK(clock_gettime(clock, &now));
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t monotonic_ns(void) {
    return clock_ns(STEADY_CLOCK);
}

static int ascending(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double quantile(double *values, size_t count, double share) {
    if (count == 0)
        fail("nothing was timed");
    qsort(values, count, sizeof *values, ascending);
    double place = share * (double)(count - 1);
    size_t below = (size_t)place, above = below + 1 < count ? below + 1 : below;
    return values[below] + (place - (double)below) * (values[above] - values[below]);
}

double clock_overhead_ns(void) {
    enum { GROUPS = 15, READS = 32 };
    double means[GROUPS];
    for (size_t group = 0; group < GROUPS; group++) {
        uint64_t start = monotonic_ns(), end = start;
        for (size_t i = 0; i < READS; i++)
            end = monotonic_ns();
        means[group] = (double)(end - start) / (double)READS;
    }
    return quantile(means, GROUPS, 0.5);
}

static uint64_t time_batch(Body *body, void *state, uint64_t count) {
    uint64_t start = monotonic_ns();
    body(state, count);
    return monotonic_ns() - start;
}

static uint64_t calibrate_counting(Body *body, void *state, uint64_t batch_ns, uint64_t *made) {
    for (uint64_t count = 1; count < UINT64_C(1) << 40; count *= 4) {
        // The quicker of two, so that a cold start or an interrupt does not end the search early.
        uint64_t first = time_batch(body, state, count), second = time_batch(body, state, count);
        uint64_t elapsed_ns = first < second ? first : second;
        *made += 2 * count;
        if (elapsed_ns * 8 >= batch_ns)
            return count * batch_ns / (elapsed_ns + 1) + 1;
    }
    fail("the timed loop takes no time, so the compiler must have removed it");
}

uint64_t calibrate(Body *body, void *state, uint64_t batch_ns) {
    uint64_t made = 0;
    return calibrate_counting(body, state, batch_ns, &made);
}

static uint64_t batch_length_ns(uint64_t budget_ns) {
    if (budget_ns < (uint64_t)SHORT_BATCH_NS * FEWEST_BATCHES)
        return budget_ns / FEWEST_BATCHES + 1000;
    return budget_ns / MOST_BATCHES > SHORT_BATCH_NS ? budget_ns / MOST_BATCHES : SHORT_BATCH_NS;
}

void time_against(Body *body, Body *baseline, void *state, uint64_t budget_ns) {
    double body_ns[MOST_BATCHES] = {0}, baseline_ns[MOST_BATCHES] = {0};
    uint64_t made = 0, elapsed_ns = 0;
    uint64_t count = calibrate_counting(body, state, batch_length_ns(budget_ns), &made);
    double overhead_ns = clock_overhead_ns();
    size_t batches = 0;

    Usage before = usage_now();
    uint64_t stop_ns = monotonic_ns() + budget_ns;
    while (batches < FEWEST_BATCHES || (batches < MOST_BATCHES && monotonic_ns() < stop_ns)) {
        uint64_t batch_ns = time_batch(body, state, count);
        elapsed_ns += batch_ns;
        body_ns[batches] = (double)batch_ns - overhead_ns;
        if (baseline)
            baseline_ns[batches] = (double)time_batch(baseline, state, count) - overhead_ns;
        batches++;
    }
    sample_usage(usage_since(before));

    sample_real("ns", quantile(body_ns, batches, 0.5) / (double)count);
    sample_real("quickest_ns", body_ns[0] / (double)count); // the quantile has sorted them
    if (baseline)
        sample_real("baseline_ns", quantile(baseline_ns, batches, 0.5) / (double)count);
    sample_count("count", count * batches);
    sample_count("elapsed_ns", elapsed_ns);
    sample_count("total_count", made + count * batches);
}

void time_body(Body *body, void *state, uint64_t budget_ns) {
    time_against(body, NULL, state, budget_ns);
}

double core_clock_hz(uint64_t budget_ns) {
    enum { CHAINS = 2048 };
    double rates[MOST_BATCHES], overhead_ns = clock_overhead_ns();
    size_t batches = 0;
    uint64_t stop_ns = monotonic_ns() + budget_ns;
    while (batches < FEWEST_BATCHES || (batches < MOST_BATCHES && monotonic_ns() < stop_ns)) {
        uint64_t start = monotonic_ns();
        dependent_adds(CHAINS);
        double elapsed_ns = (double)(monotonic_ns() - start) - overhead_ns;
        rates[batches++] = 1e9 * (double)(CHAINS * ADDS_PER_CHAIN) / elapsed_ns;
    }
    return quantile(rates, batches, 0.5);
}

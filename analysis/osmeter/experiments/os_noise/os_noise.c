// A loop that only reads the time counter. A long step is time that was taken from it.
#include <string.h>
#include <sys/resource.h>

#include "harness/bench.h"
#include "platform/counter.h"
#include "platform/linux/interrupts.h"

// An interrupt takes longer than that, and a miss in every cache does not.
enum { SHORTEST_GAP_NS = 1000, CALIBRATION_NS = 1000000, MOST_KEPT = 1 << 14 };
enum { OSLAT_STACK_BYTES = 1 << 20 };

static double tick_ns(void) {
    uint64_t start_ticks = counter_read(), start_ns = monotonic_ns(), elapsed_ns;
    while ((elapsed_ns = monotonic_ns() - start_ns) < CALIBRATION_NS)
        continue;
    return (double)elapsed_ns / (double)(counter_read() - start_ticks);
}

static void spin(const Series *series) {
    static double kept_ns[MOST_KEPT];
    memset(kept_ns, 0, sizeof kept_ns); // or our own page faults would be gaps
    double tick = tick_ns();
    uint64_t shortest = (uint64_t)((double)SHORTEST_GAP_NS / tick);
    uint64_t window = (uint64_t)((double)series_budget_ns(series) / tick);
    uint64_t gaps = 0, lost = 0, longest = 0, interrupts = interrupts_of(current_cpu());
    Usage before = usage_now();
    uint64_t start = counter_read(), last = start;
    do {
        uint64_t now = counter_read(), step = now - last;
        last = now;
        longest = step > longest ? step : longest;
        if (step > shortest) {
            kept_ns[gaps++ % MOST_KEPT] = (double)step * tick;
            lost += step;
        }
    } while (last - start <= window);
    sample_usage(usage_since(before));
    if (interrupts)
        sample_count("interrupts", interrupts_of(current_cpu()) - interrupts);
    sample_count("gaps", gaps);
    sample_real("elapsed_ns", (double)(last - start) * tick);
    sample_real("lost_ns", (double)lost * tick);
    sample_real("max_ns", (double)longest * tick);
    sample_real("p99_ns", quantile(kept_ns, gaps < MOST_KEPT ? gaps + !gaps : MOST_KEPT, 0.99));
}

// It spins for a second to warm up, and then for the shortest time that it allows.
static void run_oslat(const Series *series) {
    SERIES_CHOICE(series, "tool", "oslat");
    if (series_is(settings(), "realtime", "1"))
        skip("oslat spins for so long that the kernel would throttle it at real-time priority");
    char *cpu = formatted("%d", current_cpu());
    // It locks its memory, and a thread's usual stack is by itself all that a user may lock.
    struct rlimit stack;
    CHECK(getrlimit(RLIMIT_STACK, &stack));
    CHECK(setrlimit(RLIMIT_STACK, &(struct rlimit){OSLAT_STACK_BYTES, stack.rlim_max}));
    TOOL_RUN(tool_require_rt_test("oslat"), "--cpu-list", cpu, "--cpu-main-thread", cpu,
             "--duration", "1", "--bucket-size", "1024", "--zero-omit", "--quiet");
    CHECK(setrlimit(RLIMIT_STACK, &stack));
}

static void measure(const Series *series) {
    (series_text_or(series, "tool", NULL) ? run_oslat : spin)(series);
}

EXPERIMENT(os_noise, .summary = "The time that is taken from a loop that never sleeps",
           .example = "ms=400", .options = "stats= tool=", .measure = measure)

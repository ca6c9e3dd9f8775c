// Futexes: the two calls that return at once, and two threads on one CPU that wake each other.
#include "platform/linux/futex.h"

#include <pthread.h>

#include "harness/bench.h"
#include "platform/kernel_entries.h"

enum Operation { WAKE_NONE, WAIT_CHANGED, HANDOFF };
enum Turn { OURS, THEIRS, FINISHED };

typedef struct {
    atomic_int turn;
    uint64_t slow_paths; // calls that were to return at once, but slept or woke someone
} Futex;

static void wake_nobody(void *state, uint64_t count) {
    Futex *futex = state;
    for (uint64_t i = 0; i < count; i++)
        futex->slow_paths += futex_wake_one(&futex->turn);
}

static void wait_for_stale_value(void *state, uint64_t count) {
    Futex *futex = state;
    for (uint64_t i = 0; i < count; i++)
        futex->slow_paths += futex_wait(&futex->turn, THEIRS);
}

static void pass_turn(Futex *futex, enum Turn turn) {
    futex->turn = (int)turn;
    futex_wake_one(&futex->turn);
}

static int sleep_while(Futex *futex, enum Turn turn) {
    int now;
    while ((now = futex->turn) == (int)turn)
        futex_wait(&futex->turn, now);
    return now;
}

static void *be_partner(void *futex) {
    while (sleep_while(futex, OURS) != FINISHED)
        pass_turn(futex, OURS);
    return NULL;
}

static void round_trips(void *futex, uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        pass_turn(futex, THEIRS);
        sleep_while(futex, THEIRS);
    }
}

static void time_handoffs(Futex *futex, uint64_t budget_ns) {
    Usage before = usage_now();
    time_body(round_trips, futex, budget_ns);
    Usage used = usage_since(before);
    sample_count("sleeps", used.voluntary_switches);
    sample_count("kernel_switches", used.voluntary_switches + used.involuntary_switches);
}

static void time_lone_calls(Body *calls, Futex *futex, uint64_t budget_ns) {
    time_body(calls, futex, budget_ns);
    sample_count("slow_paths", futex->slow_paths);
    sample_kernel_entries(calls, futex, FUTEX_SYSTEM_CALL);
}

// Every operation starts the partner: from Linux 6.17 a process's first thread gives it a hash
// table of its own, and the figure must not depend on which series came before.
static void time_operation(const Series *series) {
    enum Operation operation = SERIES_CHOICE(series, "op", "wake_none", "wait_changed", "handoff");
    Futex futex = {.turn = OURS};
    pthread_t partner; // it inherits our CPU
    CHECK_ERROR_NUMBER(pthread_create(&partner, NULL, be_partner, &futex));
    if (operation == HANDOFF)
        time_handoffs(&futex, series_budget_ns(series));
    pass_turn(&futex, FINISHED);
    CHECK_ERROR_NUMBER(pthread_join(partner, NULL));
    if (operation != HANDOFF)
        time_lone_calls(operation == WAKE_NONE ? wake_nobody : wait_for_stale_value, &futex,
                        series_budget_ns(series));
}

// Its shortest run is a second.
static void run_perf(const Series *series) {
    SERIES_CHOICE(series, "op", "wait_changed");
    if (current_cpu() != 0)
        skip("perf bench futex moves itself to CPU 0, and another CPU is being measured");
    TOOL_RUN(tool_require_perf(), "bench", "futex", "hash", "--threads", "1", "--futexes", "1",
             "--runtime", "1");
}

static void measure(const Series *series) {
    measure_by_turns(series, time_operation, "perf", run_perf);
}

EXPERIMENT(futex, .summary = "A futex call that returns at once, or a hand-off between threads",
           .example = "op=handoff", .options = "tool= pairs=", .measure = measure)

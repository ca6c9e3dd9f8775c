// Two tasks on one CPU hand a turn back and forth, by a pipe or by yielding. The partner is
// running before timing starts, so its creation is no part of the figure.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/pages.h"

enum Turn { OURS, THEIRS, FINISHED };

typedef struct {
    bool by_pipe, threads, partner_counted;
    int there[2], back[2], alone[2];
    atomic_int turn;
    uint64_t yields, partner_yields, partner_switches;
    int partner_cpu;
} Pair;

static void send_byte(int fd, char byte) {
    if (CHECK(write(fd, &byte, 1)) != 1)
        fail("writing one byte to the pipe wrote nothing");
}

static char receive_byte(int fd) {
    char byte;
    if (CHECK(read(fd, &byte, 1)) != 1)
        fail("the other task closed its pipe before the measurement ended");
    return byte;
}

static int yield_while(Pair *pair, int turn, uint64_t *yields) {
    int now;
    for (; (now = atomic_load(&pair->turn)) == turn; ++*yields)
        CHECK(sched_yield());
    return now;
}

static void *be_partner(void *state) {
    Pair *pair = state;
    pin_to(pair->partner_cpu);
    uint64_t before = 0, after = 0;
    bool counted = count_switches(!pair->threads, &before);
    send_byte(pair->back[1], OURS); // it is ready
    if (pair->by_pipe)
        while (receive_byte(pair->there[0]) != FINISHED)
            send_byte(pair->back[1], OURS);
    else
        while (yield_while(pair, OURS, &pair->partner_yields) != FINISHED)
            atomic_store(&pair->turn, OURS);
    pair->partner_counted = counted && count_switches(!pair->threads, &after);
    pair->partner_switches = after - before;
    pair->partner_cpu = current_cpu();
    return NULL;
}

static void pipe_round_trips(void *state, uint64_t count) {
    Pair *pair = state;
    for (uint64_t i = 0; i < count; i++) {
        send_byte(pair->there[1], THEIRS);
        receive_byte(pair->back[0]);
    }
}

// The same two writes and two reads, with nobody to wake and nothing to wait for.
static void pipe_alone(void *state, uint64_t count) {
    Pair *pair = state;
    for (uint64_t i = 0; i < 2 * count; i++) {
        send_byte(pair->alone[1], OURS);
        receive_byte(pair->alone[0]);
    }
}

static void yield_round_trips(void *state, uint64_t count) {
    Pair *pair = state;
    for (uint64_t i = 0; i < count; i++) {
        atomic_store(&pair->turn, THEIRS);
        yield_while(pair, THEIRS, &pair->yields);
    }
}

// Before the partner exists, a yield finds nothing else to run.
static double lone_yield_ns(void) {
    enum { GROUPS = 31, YIELDS = 8 };
    double means[GROUPS], overhead_ns = clock_overhead_ns();
    for (size_t group = 0; group < GROUPS; group++) {
        uint64_t start = monotonic_ns();
        for (size_t i = 0; i < YIELDS; i++)
            CHECK(sched_yield());
        means[group] = ((double)(monotonic_ns() - start) - overhead_ns) / (double)YIELDS;
    }
    return quantile(means, GROUPS, 0.5);
}

static void take_turns(Pair *pair, uint64_t budget_ns) {
    receive_byte(pair->back[0]);
    uint64_t before, after;
    bool counted = count_switches(!pair->threads, &before);
    if (pair->by_pipe)
        time_against(pipe_round_trips, pipe_alone, pair, budget_ns);
    else
        time_body(yield_round_trips, pair, budget_ns);
    if (counted && count_switches(!pair->threads, &after))
        sample_count("own_switches", after - before);
    atomic_store(&pair->turn, FINISHED);
    send_byte(pair->there[1], FINISHED);
}

static void run_pair(const Series *series) {
    Pair *pair = map_shared(sizeof *pair);
    pair->by_pipe = SERIES_CHOICE(series, "method", "pipe", "yield") == 0;
    pair->threads = SERIES_CHOICE(series, "kind", "process", "thread") == 1;
    if (!pair->by_pipe && !CAN_PIN)
        skip("this system cannot pin two tasks to one CPU, so a yield would not switch them");
    pair->partner_cpu = measuring_cpu(series_number_or(series, "partner", 0));
    int *const pipes[] = {pair->there, pair->back, pair->alone};
    for (size_t i = 0; i < 3; i++)
        open_pipe(pipes[i]);
    if (!pair->by_pipe)
        sample_real("lone_yield_ns", lone_yield_ns());

    if (pair->threads) {
        pthread_t partner;
        CHECK_ERROR_NUMBER(pthread_create(&partner, NULL, be_partner, pair));
        take_turns(pair, series_budget_ns(series));
        CHECK_ERROR_NUMBER(pthread_join(partner, NULL));
    } else {
        pid_t partner = start_child(be_partner, pair, 0);
        take_turns(pair, series_budget_ns(series));
        wait_for_success(partner);
    }
    if (pair->partner_counted)
        sample_count("partner_switches", pair->partner_switches);
    sample_placement("partner_cpu", (uint64_t)pair->partner_cpu);
    sample_count("yields", pair->yields + pair->partner_yields);
    for (size_t i = 0; i < 6; i++)
        CHECK(close(pipes[i / 2][i % 2]));
}

static void run_perf_loops(const Series *series, const char *loops) {
    TOOL_RUN(tool_require_perf(), "bench", "sched", "pipe", "--loop", loops,
             series_is(series, "kind", "thread") ? "--threaded" : NULL);
}

static void run_perf(const Series *series) {
    run_perf_loops(series, series_text_or(series, "loops", "10000"));
}

static void measure(const Series *series) {
    if (series_is(series, "only", "start"))
        run_perf_loops(series, "1");
    else
        measure_by_turns(series, run_pair, "perf", run_perf);
}

EXPERIMENT(switch, .summary = "A context switch between two tasks on one CPU",
           .example = "kind=process method=pipe",
           .options = "partner= tool= pairs= loops= only=", .measure = measure)

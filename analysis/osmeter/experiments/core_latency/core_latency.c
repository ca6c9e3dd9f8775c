// Two threads on two CPUs take turns to raise a number, so its cache line goes to and fro.
#include <pthread.h>
#include <stdatomic.h>

#include "harness/bench.h"

// Some CPUs have lines of 128 bytes, and others fetch lines of 64 in pairs.
enum { APART_BYTES = 128 };
static const uint64_t STOP = UINT64_MAX;

typedef struct {
    _Alignas(APART_BYTES) _Atomic uint64_t ball; // odd while it is the partner's turn
    _Alignas(APART_BYTES) uint64_t returns;
    int partner_cpu;
} Rally;

// Neither side pauses as it spins: a pause instruction can last longer than the transfer.
static void *return_each(void *state) {
    Rally *rally = state;
    uint64_t returns = 0, seen;
    while ((seen = atomic_load_explicit(&rally->ball, memory_order_acquire)) != STOP) {
        if (seen % 2) {
            atomic_store_explicit(&rally->ball, seen + 1, memory_order_release);
            returns++;
        }
    }
    rally->returns = returns;
    rally->partner_cpu = current_cpu();
    return NULL;
}

static void serve(void *state, uint64_t count) {
    Rally *rally = state;
    uint64_t ball = atomic_load(&rally->ball);
    for (uint64_t i = 0; i < count; i++) {
        atomic_store_explicit(&rally->ball, ball + 1, memory_order_release);
        ball += 2;
        while (atomic_load_explicit(&rally->ball, memory_order_acquire) != ball)
            continue;
    }
}

static void measure(const Series *series) {
    size_t cpus = measuring_cpu_count();
    if (cpus < 2)
        skip("a cache line needs two CPUs to travel between, and there is one measuring CPU");
    int first = measuring_cpu(series_number_in(series, "first", 0, cpus - 1));
    int second = measuring_cpu(series_number_in(series, "second", 0, cpus - 1));
    if (first == second)
        bad_usage("first and second must name two CPUs, and both name CPU %d", first);

    Rally rally = {0};
    pthread_t partner;
    pin_to(second); // a new thread inherits this
    CHECK_ERROR_NUMBER(pthread_create(&partner, NULL, return_each, &rally));
    pin_to(first);
    serve(&rally, 1); // until the partner is running
    time_body(serve, &rally, series_budget_ns(series));
    atomic_store(&rally.ball, STOP);
    CHECK_ERROR_NUMBER(pthread_join(partner, NULL));

    sample_count("returns", rally.returns - 1);
    sample_count("first_cpu", (uint64_t)current_cpu());
    sample_count("second_cpu", (uint64_t)rally.partner_cpu);
}

EXPERIMENT(core_latency, .summary = "A cache line bounced between two of the measuring CPUs",
           .example = "first=0 second=1", .measure = measure)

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
} PingPong;

// Neither side pauses as it spins: a pause instruction can last longer than the transfer.
static void *return_each(void *state) {
    PingPong *ping_pong = state;
    uint64_t returns = 0, seen;
    while ((seen = atomic_load_explicit(&ping_pong->ball, memory_order_acquire)) != STOP) {
        if (seen % 2) {
            atomic_store_explicit(&ping_pong->ball, seen + 1, memory_order_release);
            returns++;
        }
    }
    ping_pong->returns = returns;
    ping_pong->partner_cpu = current_cpu();
    return NULL;
}

static void serve(void *state, uint64_t count) {
    PingPong *ping_pong = state;
    uint64_t ball = atomic_load(&ping_pong->ball);
    for (uint64_t i = 0; i < count; i++) {
        atomic_store_explicit(&ping_pong->ball, ball + 1, memory_order_release);
        ball += 2;
        while (atomic_load_explicit(&ping_pong->ball, memory_order_acquire) != ball)
            continue;
    }
}

static void measure(const Series *series) {
    size_t cpus = measuring_cpu_count();
    if (!CAN_PIN)
        skip("this system cannot pin a thread to a CPU, so no pair of CPUs can be named");
    if (cpus < 2)
        skip("it needs two CPUs, and there is one measuring CPU. Use a machine with more");
    int first = measuring_cpu(series_number_in(series, "first", 0, cpus - 1));
    int second = measuring_cpu(series_number_in(series, "second", 0, cpus - 1));
    if (first == second)
        bad_usage("first and second must name two CPUs, and both name CPU %d", first);

    PingPong ping_pong = {0};
    pthread_t partner;
    pin_to(second); // a new thread inherits this
    CHECK_ERROR_NUMBER(pthread_create(&partner, NULL, return_each, &ping_pong));
    pin_to(first);
    serve(&ping_pong, 1); // until the partner is running
    time_body(serve, &ping_pong, series_budget_ns(series));
    atomic_store(&ping_pong.ball, STOP);
    CHECK_ERROR_NUMBER(pthread_join(partner, NULL));

    sample_count("returns", ping_pong.returns - 1);
    sample_count("first_cpu", (uint64_t)current_cpu());
    sample_count("second_cpu", (uint64_t)ping_pong.partner_cpu);
}

EXPERIMENT(core_latency, .summary = "A cache line bounced between two of the measuring CPUs",
           .example = "first=0 second=1", .measure = measure)

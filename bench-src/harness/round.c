// One round: a fresh process that measures the series that the supervisor names, in that order.
// Its standard input is a file that holds the shared state and then the plan.
#include <string.h>
#include <unistd.h>

#include "harness/bench.h"
#include "harness/record.h"
#include "harness/supervisor.h"
#include "platform/load.h"
#include "platform/rounds.h"

enum { WARM_UP_NS = 2000000, LONGEST_WARM_UP_NS = 60000000, CLOCK_READING_NS = 500000 };
enum { SHORTEST_WATCH_NS = 12000000, LONGEST_WATCH_NS = 200000000, CROWDED_DIVISOR = 10 };

static const double WARM_SHARE = 0.9; // of the clock after the longest warm-up

// Lets an idle core speed up. Under some governors that takes longer than a visit lasts, so the
// first round finds the warm clock, and the others wait for it.
static void warm_up(SharedState *shared) {
    bool waits = series_number_or(settings(), "visits", 0) > 0;
    uint64_t stop_ns = monotonic_ns() + (waits ? LONGEST_WARM_UP_NS : 0);
    double hz;
    do
        hz = core_clock_hz(WARM_UP_NS);
    while (monotonic_ns() < stop_ns && (shared->warm_hz == 0 || hz < WARM_SHARE * shared->warm_hz));
    if (monotonic_ns() >= stop_ns) // a core that has slowed for good is waited for only once
        shared->warm_hz = hz;
}

static void write_core_clock(uint64_t round) {
    Record record;
    record_begin(&record, "clock");
    record_count(&record, "round", round);
    record_real(&record, "core_hz", core_clock_hz(CLOCK_READING_NS));
    record_write(&record);
}

// A lone round of a few milliseconds can slip between a busy loop's turns, or lose half its time to
// a task that runs once. So it stays on its CPU until the two can be told apart.
static void watch_a_while(uint64_t round, uint64_t began_ns) {
    load_begin();
    uint64_t from_ns = monotonic_ns(), waited_before_ns = waited_for_cpu_ns(), now_ns;
    while ((now_ns = monotonic_ns()) - began_ns < LONGEST_WATCH_NS) {
        uint64_t waited_ns = waited_for_cpu_ns();
        if (now_ns - from_ns >= SHORTEST_WATCH_NS &&
            waited_ns <= (now_ns - began_ns) / CROWDED_DIVISOR &&
            waited_ns - waited_before_ns <= (now_ns - from_ns) / CROWDED_DIVISOR)
            break;
    }
    load_write(round, &(Series){0});
}

static int run_round(int argc, char **argv) {
    if (argc != 3)
        bad_usage("round is internal. Use: osmeter-bench run EXPERIMENT");
    uint64_t round = parse_number("round", argv[1]);
    round_enter();
    SharedState *shared = shared_state_map(STDIN_FILENO);
    const Plan *plan = plan_read(STDIN_FILENO);
    *settings() = plan->settings;
    const Experiment *experiment = experiment_named(series_text(settings(), "experiment"));

    pin_to(measuring_cpu(0));
    use_planned_priority();
    warm_up(shared);
    write_core_clock(round);

    uint64_t began_ns = monotonic_ns();
    char *rest = NULL;
    for (char *word = strtok_r(argv[2], ",", &rest); word; word = strtok_r(NULL, ",", &rest)) {
        uint64_t index = parse_number("series", word);
        if (index >= plan->count)
            bad_usage("the plan has no series %s", word);
        const Series *series = &plan->series[index];
        // Half the deadline, so that one hung series leaves time for the others.
        uint64_t limit_s = series_duration_or(series, "limit_s", (plan_deadline_s() + 1) / 2);
        shared->series_deadline_ns = limit_s ? unpaused_ns() + limit_s * 1000000000 : UINT64_MAX;
        shared->series_started++;
        sample_begin(series, round);
        series_pauses_begin();
        load_begin();
        experiment->measure(series);
        sample_emit();
        load_write(round, series);
    }
    pin_to(measuring_cpu(0));
    write_core_clock(round);
    if (series_number_or(settings(), "rounds", 1) == 1 && !plan_has_visits())
        watch_a_while(round, began_ns);
    return 0;
}

COMMAND(round, .run = run_round)

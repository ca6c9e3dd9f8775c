#include "harness/schedule.h"

#include <unistd.h>

#include "harness/bench.h"
#include "harness/supervisor.h"

enum { MOST_ROUNDS = 1000000000 };

typedef struct {
    uint64_t allowed_ns, spent_ns, longest_ns;
} Allowance;

// A plan's turns are its rounds and its visits.
typedef struct {
    const Plan *plan;
    Supervisor *supervisor;
    int output_fd;
    uint64_t first_round, rounds, visits;
    uint64_t phase; // so that the plans' long rounds do not all come at once
    uint64_t rounds_past, visits_past;
    Allowance often, joining; // for the series with often=1, and those with visits=N
} Turns;

static uint64_t count_of(const Series *given, const char *key, uint64_t fallback) {
    return series_text_or(given, key, NULL) ? series_number_in(given, key, 0, MOST_ROUNDS)
                                            : fallback;
}

static Turns turns_of(const Plan *plan) {
    const Series *given = &plan->settings;
    uint64_t visit_ns = series_duration_or(given, "visit_ms", MOST_ROUNDS) * 1000000;
    return (Turns){
        .plan = plan,
        .first_round = series_number_or(given, "first_round", 1),
        .rounds = count_of(given, "rounds", 1),
        .visits = count_of(given, "visits", 0),
        .often = {.allowed_ns = visit_ns},
        .joining = {.allowed_ns = 2 * visit_ns},
    };
}

// Where in the whole its next turn belongs, from 0 to 1. Beyond 1 it has none left.
static double due_at(const Turns *turns) {
    uint64_t past = turns->rounds_past + turns->visits_past, all = turns->rounds + turns->visits;
    return past < all ? ((double)past + 0.5) / (double)all : 2;
}

static Turns *next_due(Turns *all, size_t count) {
    Turns *next = all;
    for (Turns *turns = all + 1; turns < all + count; turns++)
        next = due_at(turns) < due_at(next) ? turns : next;
    return due_at(next) <= 1 ? next : NULL;
}

// The longest does not count: it may have had a file to write.
static bool has_time(const Turns *turns, const Allowance *allowance) {
    double share = (double)turns->visits_past / (double)turns->visits;
    return (double)(allowance->spent_ns - allowance->longest_ns) <=
           share * (double)allowance->allowed_ns;
}

static void charge(Allowance *allowance, uint64_t taken_ns) {
    allowance->spent_ns += taken_ns;
    if (taken_ns > allowance->longest_ns)
        allowance->longest_ns = taken_ns;
}

// Whether the turn after `past` is one of `some` that are spread evenly over `all`.
static bool is_among(uint64_t some, uint64_t all, uint64_t past, uint64_t phase) {
    return ((past + 1) * some + phase % all) / all > (past * some + phase % all) / all;
}

// Returns the allowance that pays for it.
static Allowance *choose_for_visit(Turns *turns, bool *wanted) {
    bool may_join = turns->rounds && has_time(turns, &turns->joining), joined = false;
    for (size_t i = 0; i < turns->plan->count; i++) {
        uint64_t joins = may_join ? count_of(&turns->plan->series[i], "visits", 0) : 0;
        wanted[i] = is_among(joins, turns->visits, turns->visits_past, turns->phase);
        joined |= wanted[i];
    }
    for (size_t i = 0; !joined && has_time(turns, &turns->often) && i < turns->plan->count; i++)
        wanted[i] = series_is(&turns->plan->series[i], "often", "1");
    return joined ? &turns->joining : &turns->often;
}

static void choose_for_round(const Turns *turns, bool *wanted) {
    for (size_t i = 0; i < turns->plan->count; i++)
        wanted[i] =
            turns->rounds_past < series_number_or(&turns->plan->series[i], "per_pass", UINT64_MAX);
}

// Returns the time taken, pauses aside.
static uint64_t take_turn(Turns *turns, uint64_t limit_ns) {
    uint64_t past = turns->rounds_past + turns->visits_past;
    bool is_round = is_among(turns->rounds, turns->rounds + turns->visits, past, turns->phase);
    bool wanted[MAX_SERIES];
    Allowance *payer = NULL;
    if (is_round)
        choose_for_round(turns, wanted);
    else
        payer = choose_for_visit(turns, wanted);
    uint64_t began_ns = monotonic_ns();
    uint64_t unpaused =
        supervisor_run_round(turns->supervisor, turns->first_round + past, wanted, limit_ns);
    if (payer) // with the audit, which many CPUs make slow
        charge(payer, monotonic_ns() - began_ns);
    turns->rounds_past += is_round;
    turns->visits_past += !is_round;
    return unpaused;
}

static void append_output(int from, int to) {
    static char buffer[1 << 16];
    CHECK(lseek(from, 0, SEEK_SET));
    for (ssize_t got; (got = CHECK(read(from, buffer, sizeof buffer))) > 0;)
        write_exactly(to, buffer, (size_t)got);
}

int run_plans(const Plan *first) {
    static Turns all[MAX_PLANS];
    size_t count = 0;
    for (const Plan *plan = first; plan; plan = plan->next)
        all[count++] = turns_of(plan);
    uint64_t spread_ns = series_duration_or(&first->settings, "spread_ms", 0) * 1000000;
    uint64_t left_ns =
        series_duration_or(&first->settings, "pass_deadline_s", MOST_ROUNDS) * 1000000000;
    for (size_t i = 0; i < count; i++) {
        // The first plan's records are printed as they come, and the others' are kept until then.
        all[i].output_fd = i ? scratch_file() : copy_descriptor(STDOUT_FILENO);
        all[i].supervisor = supervisor_begin(all[i].plan, all[i].output_fd);
        Random random = random_for_round(all[i].first_round * MAX_PLANS + i);
        all[i].phase = random_next(&random);
    }

    uint64_t began_ns = monotonic_ns();
    for (Turns *turns; !supervisor_must_stop() && (turns = next_due(all, count));) {
        supervisor_sleep_until(began_ns + (uint64_t)(due_at(turns) * (double)spread_ns));
        uint64_t taken_ns = take_turn(turns, left_ns);
        left_ns -= taken_ns < left_ns ? taken_ns : left_ns;
    }

    for (size_t i = 0; i < count; i++)
        supervisor_end(all[i].supervisor);
    for (size_t i = 1; i < count; i++)
        append_output(all[i].output_fd, all[0].output_fd);
    return supervisor_exit_status();
}

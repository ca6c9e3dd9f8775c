#include "harness/supervisor.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "harness/bench.h"
#include "harness/record.h"
#include "platform/audit.h"
#include "platform/counter.h"
#include "platform/rounds.h"
#include "platform/signals.h"

enum { RAW_FORMAT = 1 };

struct Supervisor {
    Plan plan;
    const Experiment *experiment;
    int input_fd, output_fd; // of its rounds
    SharedState *shared;
    uint64_t deadline_ns; // of this round, by unpaused_ns()
    uint64_t paused_ns;   // in this round
    bool given_up[MAX_SERIES];
};

// For all plans together.
static int exit_status;
static double warm_hz;

uint64_t plan_deadline_s(void) {
    return series_duration_or(settings(), "deadline_s", 600);
}

static void write_header(const Supervisor *self) {
    Record record;
    record_begin(&record, "header");
    record_count(&record, "format", RAW_FORMAT);
    record_text(&record, "experiment", self->experiment->name);
    record_count(&record, "pass", series_number_or(settings(), "pass", 1));
    record_count(&record, "seed", series_number_or(settings(), "seed", 0));
    record_text(&record, "architecture", ARCHITECTURE);
    if (!IS_LINUX)
        record_text(&record, "system", SYSTEM_NAME);
    if (wine_version())
        record_text(&record, "wine", wine_version());
    record_text(&record, "cpus", series_text(settings(), "cpus"));
    record_count(&record, "started_unix_s", (uint64_t)CHECK(time(NULL)));
    record_write(&record);
}

static pid_t start_round(Supervisor *self, uint64_t round, const size_t *order, size_t count) {
    char indices[MAX_SERIES * 5 + 1], *end = indices;
    for (size_t i = 0; i < count; i++)
        end += sprintf(end, "%zu,", order[i]);
    self->shared->series_started = 0;
    self->shared->series_deadline_ns = UINT64_MAX;
    return round_start(SELF_COMMAND("round", formatted("%" PRIu64, round), indices),
                       self->input_fd);
}

// Sleeps until the round ends, a time limit is reached or we are asked to stop, and counts the
// pauses since the last beat.
static RoundState await_round(Supervisor *self, pid_t child, Heartbeat last) {
    SharedState *shared = self->shared;
    for (uint64_t stopped_ns = 0;;) {
        RoundState state = round_state(child);
        bool stopped = state.phase == ROUND_STOPPED;
        if (stopped ? stopped_ns / 1000000000 >= (plan_deadline_s() + 1) / 2
                    : state.phase != ROUND_RUNNING || unpaused_ns() >= self->deadline_ns ||
                          unpaused_ns() >= shared->series_deadline_ns)
            return state;
        bool continued = await_event(child, HEARTBEAT_NS);
        if (stop_request())
            return state;
        Heartbeat now = heartbeat_now();
        uint64_t gap_ns = now.at_ns - last.at_ns;
        uint64_t paused_ns = paused_between(last, now, continued);
        stopped_ns = stopped ? stopped_ns + gap_ns - paused_ns : 0;
        paused_ns = stopped ? gap_ns : paused_ns;
        self->paused_ns += paused_ns;
        shared->unpaused_ns += gap_ns - paused_ns;
        last = now;
    }
}

static void report_failure(Supervisor *self, size_t index, uint64_t round, const char *reason) {
    sample_begin(&self->plan.series[index], round);
    sample_emit_problem("failed", reason);
    sample_begin(NULL, 0);
    self->given_up[index] = true;
    exit_status = EXIT_FAILED;
}

static const char *stalled(const Supervisor *self, const char *how) {
    const char *cause = self->experiment->stall_cause;
    return cause ? formatted("%s. %s", how, cause) : how;
}

static const char *out_of_time(const Supervisor *self) {
    if (unpaused_ns() < plan_deadline_s() * 1000000000)
        return "the pass ran out of time, since other experiments were slow or hung";
    return stalled(
        self, formatted("the experiment passed its deadline of %" PRIu64 " s", plan_deadline_s()));
}

static const char *describe_ending(const Supervisor *self, const RoundState *ending) {
    if (ending->phase == ROUND_RUNNING)
        return unpaused_ns() >= self->shared->series_deadline_ns
                   ? stalled(self, "it hung, and was stopped at its time limit")
                   : out_of_time(self);
    if (ending->phase == ROUND_EXITED)
        return formatted("the round ended with status %d", ending->status);
    if (ending->phase == ROUND_STOPPED)
        return "the round was paused by a signal, and never continued";
    if (ending->phase == ROUND_KILLED)
        return "the round was killed, perhaps for lack of memory";
    return formatted("the round crashed: %s", ending->crash);
}

// Runs series from the front of `order` in one process. Returns how many are dealt with.
static size_t run_process(Supervisor *self, uint64_t round, const size_t *order, size_t count) {
    Heartbeat start = heartbeat_now();
    pid_t child = start_round(self, round, order, count);
    RoundState ending = await_round(self, child, start);
    round_kill(child);
    int status = ending.phase == ROUND_EXITED ? ending.status : -1;
    if (status == 0 || stop_request())
        return count;
    if (status == EXIT_USAGE) {
        exit_status = EXIT_USAGE;
        return count;
    }
    size_t started = self->shared->series_started, index = order[started ? started - 1 : 0];
    self->given_up[index] = true;
    if (started && status == EXIT_FAILED) // it has written its own reason
        exit_status = EXIT_FAILED;
    else if (!started || status != EXIT_SKIPPED)
        report_failure(self, index, round, describe_ending(self, &ending));
    return started ? started : 1;
}

bool supervisor_must_stop(void) {
    return stop_request() || exit_status == EXIT_USAGE;
}

void supervisor_sleep_until(uint64_t time_ns) {
    while (!stop_request() && monotonic_ns() < time_ns)
        await_event(0, HEARTBEAT_NS);
}

// The settings, the shared values and the standard output are this plan's from now on.
static void turn_to(const Supervisor *self) {
    *settings() = self->plan.settings;
    shared_state_use(self->shared);
    CHECK(dup2(self->output_fd, STDOUT_FILENO));
}

static void run_in_order(Supervisor *self, uint64_t round, const size_t *order, size_t count) {
    Audit before = audit_begin();
    self->paused_ns = 0;
    self->shared->warm_hz = warm_hz;
    for (size_t done = 0; done < count && !supervisor_must_stop();) {
        if (unpaused_ns() < self->deadline_ns)
            done += run_process(self, round, order + done, count - done);
        else
            report_failure(self, order[done++], round, out_of_time(self));
    }
    warm_hz = self->shared->warm_hz;
    audit_write_since(&before, round, self->paused_ns);
}

uint64_t supervisor_run_round(Supervisor *self, uint64_t round, const bool *wanted,
                              uint64_t limit_ns) {
    turn_to(self);
    uint64_t began_ns = unpaused_ns(), own_ns = plan_deadline_s() * 1000000000;
    self->deadline_ns =
        limit_ns < own_ns && began_ns + limit_ns < own_ns ? began_ns + limit_ns : own_ns;
    Random random = random_for_round(round);
    size_t *order = random_order(&random, self->plan.count), count = 0;
    for (size_t i = 0; i < self->plan.count; i++)
        if (wanted[order[i]] && !self->given_up[order[i]])
            order[count++] = order[i];
    if (count && !supervisor_must_stop())
        run_in_order(self, round, order, count);
    free(order);
    return unpaused_ns() - began_ns;
}

Supervisor *supervisor_begin(const Plan *plan, int output_fd) {
    Supervisor *self = allocate(1, sizeof *self);
    *settings() = plan->settings;
    measuring_cpus_settle();
    plan_deadline_s(); // a wrong one is refused before any output
    self->plan = *plan;
    self->plan.settings = *settings();
    self->experiment = experiment_named(series_text(settings(), "experiment"));
    self->output_fd = output_fd;
    self->input_fd = scratch_file();
    self->shared = shared_state_map(self->input_fd);
    plan_write(&self->plan, self->input_fd);
    catch_stop_requests();
    turn_to(self);
    write_header(self);
    return self;
}

void supervisor_end(Supervisor *self) {
    turn_to(self);
    if (self->experiment->clean_up)
        self->experiment->clean_up();
    if (!supervisor_must_stop()) {
        Record record;
        record_begin(&record, "end");
        record_write(&record);
    }
}

int supervisor_exit_status(void) {
    if (stop_request())
        fail("stopped by a signal: %s", stop_request());
    return exit_status;
}

#include "harness/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "harness/bench.h"
#include "harness/record.h"
#include "platform/audit.h"
#include "platform/counter.h"

enum { RAW_FORMAT = 1, REAP_LIMIT_MS = 3000 };

struct Supervisor {
    Plan plan;
    const Experiment *experiment;
    int plan_fd, shared_fd, output_fd;
    SharedState *shared;
    uint64_t deadline_ns; // of this round, by unpaused_ns()
    uint64_t paused_ns;   // in this round
    bool given_up[MAX_SERIES];
};

// For all plans together.
static sigset_t signals;
static int stop_signal; // asked us to stop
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
    pid_t child = fork_child();
    if (child == 0) {
        CHECK(setpgid(0, 0));
        CHECK(sigprocmask(SIG_UNBLOCK, &signals, NULL));
        CHECK(lseek(self->plan_fd, 0, SEEK_SET));
        CHECK(dup2(self->plan_fd, STDIN_FILENO));
        CHECK(fcntl(self->shared_fd, F_SETFD, 0));
        pin_to(measuring_cpu(0)); // before the exec, so that its memory is on that CPU's node
        execute(SELF_COMMAND("round", formatted("%" PRIu64, round), indices,
                             formatted("%d", self->shared_fd)));
    }
    return child;
}

// Left unreaped, so that its process group's number cannot be reused before it is killed.
static siginfo_t state_of(pid_t child) {
    siginfo_t state = {0};
    CHECK(waitid(P_PID, (id_t)child, &state, WEXITED | WSTOPPED | WNOHANG | WNOWAIT));
    return state;
}

static void kill_round(pid_t child) {
    if ((kill(-child, SIGKILL) < 0 && errno != ESRCH) || kill(child, SIGKILL) < 0)
        fail_errno("stopping a round");
    // A process stuck in a driver cannot be reaped, and must not hang the supervisor too.
    for (int ms = 0; ms < REAP_LIMIT_MS && CHECK(waitpid(child, NULL, WNOHANG)) == 0; ms++)
        CHECK(usleep(1000));
}

// For a beat at most. Returns the signal that ended the wait, if one did.
static int await_signal(void) {
    int received = sigtimedwait(&signals, NULL, &(struct timespec){0, HEARTBEAT_NS});
    if (received < 0 && errno != EAGAIN && errno != EINTR)
        fail_errno("sigtimedwait");
    if (received > 0 && received != SIGCHLD && received != SIGCONT)
        stop_signal = received;
    return received;
}

// Sleeps until the round ends, a time limit is reached or a signal asks us to stop, and counts the
// pauses since the last beat. Returns the round's state, whose pid is 0 if it is still running.
static siginfo_t await_round(Supervisor *self, pid_t child, Heartbeat last) {
    SharedState *shared = self->shared;
    for (uint64_t stopped_ns = 0;;) {
        siginfo_t state = state_of(child);
        bool stopped = state.si_code == CLD_STOPPED;
        if (stopped ? stopped_ns / 1000000000 >= (plan_deadline_s() + 1) / 2
                    : state.si_pid || unpaused_ns() >= self->deadline_ns ||
                          unpaused_ns() >= shared->series_deadline_ns)
            return state;
        int received = await_signal();
        if (stop_signal)
            return state;
        Heartbeat now = heartbeat_now();
        uint64_t gap_ns = now.at_ns - last.at_ns;
        uint64_t paused_ns = paused_between(last, now, received == SIGCONT);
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

static const char *describe_ending(const Supervisor *self, const siginfo_t *ending) {
    if (!ending->si_pid)
        return unpaused_ns() >= self->shared->series_deadline_ns
                   ? stalled(self, "it hung, and was stopped at its time limit")
                   : out_of_time(self);
    if (ending->si_code == CLD_EXITED)
        return formatted("the round ended with status %d", ending->si_status);
    if (ending->si_code == CLD_STOPPED)
        return "the round was paused by a signal, and never continued";
    if (ending->si_status == SIGKILL)
        return "the round was killed, perhaps for lack of memory";
    return formatted("the round crashed: %s", strsignal(ending->si_status));
}

// Runs series from the front of `order` in one process. Returns how many are dealt with.
static size_t run_process(Supervisor *self, uint64_t round, const size_t *order, size_t count) {
    Heartbeat start = heartbeat_now();
    pid_t child = start_round(self, round, order, count);
    siginfo_t ending = await_round(self, child, start);
    kill_round(child);
    int status = ending.si_code == CLD_EXITED ? ending.si_status : -1;
    if (status == 0 || stop_signal)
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
    return stop_signal || exit_status == EXIT_USAGE;
}

void supervisor_sleep_until(uint64_t time_ns) {
    while (!stop_signal && monotonic_ns() < time_ns)
        await_signal();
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

static void block_signals(void) {
    const int awaited[] = {SIGCHLD, SIGCONT, SIGINT, SIGTERM, SIGHUP};
    CHECK(sigemptyset(&signals));
    for (size_t i = 0; i < sizeof awaited / sizeof *awaited; i++)
        CHECK(sigaddset(&signals, awaited[i]));
    CHECK(sigprocmask(SIG_BLOCK, &signals, NULL));
    // An inherited SIG_IGN would have the kernel reap the rounds unseen.
    CHECK(sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL));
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
    self->plan_fd = CHECK(memfd_create("osmeter-plan", MFD_CLOEXEC));
    plan_write(&self->plan, self->plan_fd);
    self->shared_fd = CHECK(memfd_create("osmeter-state", MFD_CLOEXEC));
    self->shared = shared_state_map(self->shared_fd);
    block_signals();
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
    if (stop_signal)
        fail("stopped by a signal: %s", strsignal(stop_signal));
    return exit_status;
}

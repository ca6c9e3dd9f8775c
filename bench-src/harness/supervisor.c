#include "harness/supervisor.h"

#include <errno.h>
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

typedef struct {
    const Plan *plan;
    const Experiment *experiment;
    int plan_fd, shared_fd;
    SharedState *shared;
    sigset_t signals;
    uint64_t deadline_ns; // by unpaused_ns()
    uint64_t paused_ns;   // in this round
    bool given_up[MAX_SERIES];
    int stop_signal; // asked us to stop
    int status;
} Supervisor;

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
        CHECK(sigprocmask(SIG_UNBLOCK, &self->signals, NULL));
        CHECK(lseek(self->plan_fd, 0, SEEK_SET));
        CHECK(dup2(self->plan_fd, STDIN_FILENO));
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
        int received = sigtimedwait(&self->signals, NULL, &(struct timespec){0, HEARTBEAT_NS});
        if (received < 0 && errno != EAGAIN && errno != EINTR)
            fail_errno("sigtimedwait");
        if (received > 0 && received != SIGCHLD && received != SIGCONT) {
            self->stop_signal = received;
            return state;
        }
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
    sample_begin(&self->plan->series[index], round);
    sample_emit_problem("failed", reason);
    sample_begin(NULL, 0);
    self->given_up[index] = true;
    self->status = EXIT_FAILED;
}

static const char *stalled(const Supervisor *self, const char *how) {
    const char *cause = self->experiment->stall_cause;
    return cause ? formatted("%s. %s", how, cause) : how;
}

static const char *out_of_time(const Supervisor *self) {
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
    if (status == 0 || self->stop_signal)
        return count;
    if (status == EXIT_USAGE) {
        self->status = EXIT_USAGE;
        return count;
    }
    size_t started = self->shared->series_started, index = order[started ? started - 1 : 0];
    self->given_up[index] = true;
    if (started && status == EXIT_FAILED) // it has written its own reason
        self->status = EXIT_FAILED;
    else if (!started || status != EXIT_SKIPPED)
        report_failure(self, index, round, describe_ending(self, &ending));
    return started ? started : 1;
}

static bool must_stop(const Supervisor *self) {
    return self->stop_signal || self->status == EXIT_USAGE;
}

static void run_round(Supervisor *self, uint64_t round, uint64_t earlier_rounds) {
    Random random = random_for_round(round);
    size_t *order = random_order(&random, self->plan->count), count = 0;
    for (size_t i = 0; i < self->plan->count; i++) {
        uint64_t wanted = series_number_or(&self->plan->series[order[i]], "per_pass", UINT64_MAX);
        if (!self->given_up[order[i]] && earlier_rounds < wanted)
            order[count++] = order[i];
    }
    Audit before = audit_begin();
    self->paused_ns = 0;
    for (size_t done = 0; done < count && !must_stop(self);) {
        if (unpaused_ns() < self->deadline_ns)
            done += run_process(self, round, order + done, count - done);
        else
            report_failure(self, order[done++], round, out_of_time(self));
    }
    audit_write_since(&before, round, self->paused_ns);
    free(order);
}

static void prepare(Supervisor *self) {
    measuring_cpus_settle();
    self->plan_fd = CHECK(memfd_create("osmeter-plan", MFD_CLOEXEC));
    plan_write(self->plan, self->plan_fd);
    self->shared_fd = CHECK(memfd_create("osmeter-state", 0));
    self->shared = shared_state_map(self->shared_fd);
    self->deadline_ns = unpaused_ns() + plan_deadline_s() * 1000000000;

    const int awaited[] = {SIGCHLD, SIGCONT, SIGINT, SIGTERM, SIGHUP};
    CHECK(sigemptyset(&self->signals));
    for (size_t i = 0; i < sizeof awaited / sizeof *awaited; i++)
        CHECK(sigaddset(&self->signals, awaited[i]));
    CHECK(sigprocmask(SIG_BLOCK, &self->signals, NULL));
    // An inherited SIG_IGN would have the kernel reap the rounds unseen.
    CHECK(sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL));
}

int supervise(const Plan *plan) {
    Supervisor self = {.plan = plan};
    self.experiment = experiment_named(series_text(settings(), "experiment"));
    uint64_t first_round = series_number_or(settings(), "first_round", 1);
    uint64_t rounds = series_number_or(settings(), "rounds", 1);
    prepare(&self);

    write_header(&self);
    for (uint64_t i = 0; i < rounds && !must_stop(&self); i++)
        run_round(&self, first_round + i, i);
    if (self.experiment->clean_up)
        self.experiment->clean_up();

    // Without its end record, the output is recognised as cut off.
    if (self.stop_signal)
        fail("stopped by a signal: %s", strsignal(self.stop_signal));
    if (self.status != EXIT_USAGE) {
        Record record;
        record_begin(&record, "end");
        record_write(&record);
    }
    return self.status;
}

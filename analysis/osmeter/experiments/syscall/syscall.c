// System calls, made so that neither libc nor the vDSO can answer for the kernel.
#include <limits.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/kernel_entries.h"
#include "platform/system_calls.h"

enum { OPEN_AT_ONCE = 16, MOST_TIMINGS = 4096 };

typedef struct {
    enum Call call;
    intptr_t first_argument, second_argument;
    char path[PATH_MAX];
    int pipe_ends[2];
    int opened[2 * OPEN_AT_ONCE];
    size_t opened_count;
} Caller;

static void prepare(Caller *caller, const Series *series) {
    *caller = (Caller){
        .call = SERIES_CHOICE(series, "call", "getppid", "getpid", "getcwd", "dup", "pipe"),
    };
    if (caller->call == GETCWD) {
        caller->first_argument = (intptr_t)caller->path;
        caller->second_argument = sizeof caller->path;
    } else if (caller->call == PIPE) {
        caller->first_argument = (intptr_t)caller->pipe_ends;
    }
}

static void make_calls(void *state, uint64_t count) {
    Caller *caller = state;
    long number = call_number(caller->call);
    for (uint64_t i = 0; i < count; i++) {
        long result = CHECK(system_call(number, caller->first_argument, caller->second_argument));
        if (caller->call == DUP) {
            caller->opened[caller->opened_count++] = (int)result;
        } else if (caller->call == PIPE) {
            caller->opened[caller->opened_count++] = caller->pipe_ends[0];
            caller->opened[caller->opened_count++] = caller->pipe_ends[1];
        }
    }
}

static void close_opened(Caller *caller) {
    while (caller->opened_count)
        CHECK(close_result(caller->opened[--caller->opened_count]));
}

static double time_calls_ns(Caller *caller, uint64_t count, double overhead_ns) {
    uint64_t start = monotonic_ns();
    make_calls(caller, count);
    double elapsed_ns = (double)(monotonic_ns() - start);
    close_opened(caller); // untimed, or the figure would be two calls' cost
    return (elapsed_ns - overhead_ns) / (double)count;
}

static void time_opening_calls(Caller *caller, uint64_t budget_ns) {
    static double timings[MOST_TIMINGS];
    size_t count = 0;
    double overhead_ns = clock_overhead_ns();
    uint64_t stop_ns = monotonic_ns() + budget_ns;
    do
        timings[count++] = time_calls_ns(caller, OPEN_AT_ONCE, overhead_ns);
    while (count < MOST_TIMINGS && monotonic_ns() < stop_ns);
    sample_real("ns", quantile(timings, count, 0.5));
    sample_count("count", count * OPEN_AT_ONCE);
}

// Runs in a process of its own, in which this call has not been made before.
static int time_first_call(int argc, char **argv) {
    if (argc != 2)
        bad_usage("first_call is internal. Use: osmeter-bench run syscall state=first");
    Series series = {0};
    series_add(&series, argv[1]);
    Caller caller;
    prepare(&caller, &series);
    // Our own code is paged in beforehand, so that no page fault is taken for the call's cost.
    make_calls(&caller, 0);
    CHECK(system_call(call_number(UNTIMED_CALL), 0, 0));
    double ns = time_calls_ns(&caller, 1, clock_overhead_ns());
    write_exactly(STDOUT_FILENO, &ns, sizeof ns);
    return 0;
}

static void time_first_calls(const Series *series) {
    static double timings[MOST_TIMINGS];
    size_t count = 0;
    char **argv = SELF_COMMAND("first_call", formatted("call=%s", series_text(series, "call")));
    uint64_t stop_ns = monotonic_ns() + series_budget_ns(series);
    do {
        int result[2];
        open_pipe(result);
        pid_t child = start_program(argv, -1, result[1]);
        CHECK(close(result[1]));
        wait_for_success(child);
        read_exactly(result[0], &timings[count++], sizeof *timings);
        CHECK(close(result[0]));
    } while (count < MOST_TIMINGS && monotonic_ns() < stop_ns);
    sample_real("ns", quantile(timings, count, 0.5));
    sample_count("count", count);
}

static void time_call(const Series *series) {
    Caller caller;
    prepare(&caller, series);
    long number = call_number(caller.call);
    if (SERIES_CHOICE(series, "state", "warm", "first") == 1)
        time_first_calls(series);
    else if (caller.call == DUP || caller.call == PIPE)
        time_opening_calls(&caller, series_budget_ns(series));
    else
        time_body(make_calls, &caller, series_budget_ns(series));

    sample_kernel_entries(make_calls, &caller, number);
    close_opened(&caller);
}

static void run_perf(const Series *series) {
    TOOL_RUN(tool_require_perf(), "bench", "syscall", "basic", "--loop",
             series_text_or(series, "loops", "200000"));
}

static void measure(const Series *series) {
    measure_by_turns(series, time_call, "perf", run_perf);
}

COMMAND(first_call, .run = time_first_call)
EXPERIMENT(syscall, .summary = "One system call, warm or the first in a process",
           .example = "call=getppid state=warm",
           .options = "tool= pairs= loops=", .measure = measure)

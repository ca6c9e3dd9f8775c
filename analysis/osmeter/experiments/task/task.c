// Creating a process, a thread or a program. The new task shares the creator's CPU, and its first
// act is to read the clock.
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/bench.h"
#include "harness/hyperfine.h"
#include "platform/pages.h"

enum { FEWEST_TASKS = 5, MOST_TASKS = 8192 };
enum Moment { BEGAN, RETURNED, STARTED, REAPED, MOMENTS };

typedef struct {
    uint64_t *at_ns; // by Moment, in memory that a forked child shares
    Program *program;
    int program_pipe[2];
} Creator;

static void create_process(Creator *creator) {
    creator->at_ns[BEGAN] = monotonic_ns();
    pid_t child = CHECK(fork());
    if (child == 0) {
        creator->at_ns[STARTED] = monotonic_ns();
        _exit(0);
    }
    creator->at_ns[RETURNED] = monotonic_ns();
    wait_for_success(child);
    creator->at_ns[REAPED] = monotonic_ns();
}

static void *note_start(void *at_ns) {
    *(uint64_t *)at_ns = monotonic_ns();
    return NULL;
}

static void create_thread(Creator *creator) {
    pthread_t thread;
    creator->at_ns[BEGAN] = monotonic_ns();
    CHECK_ERROR_NUMBER(pthread_create(&thread, NULL, note_start, &creator->at_ns[STARTED]));
    creator->at_ns[RETURNED] = monotonic_ns();
    CHECK_ERROR_NUMBER(pthread_join(thread, NULL));
    creator->at_ns[REAPED] = monotonic_ns();
}

static void create_program(Creator *creator) {
    creator->at_ns[BEGAN] = monotonic_ns();
    pid_t child = program_spawn(creator->program);
    creator->at_ns[RETURNED] = monotonic_ns();
    wait_for_success(child);
    creator->at_ns[REAPED] = monotonic_ns();
    read_exactly(creator->program_pipe[0], &creator->at_ns[STARTED], sizeof(uint64_t));
}

// The program that `exec` and hyperfine both start.
static int write_start_time(int argc, char **argv) {
    uint64_t now_ns = monotonic_ns();
    if (argc != 1)
        bad_usage("%s takes no arguments", argv[0]);
    write_exactly(STDOUT_FILENO, &now_ns, sizeof now_ns);
    return 0;
}

static const Creator *prepared(void) {
    static Creator creator;
    if (creator.at_ns)
        return &creator;
    creator.at_ns = map_shared(MOMENTS * sizeof(uint64_t));
    open_pipe(creator.program_pipe);
    creator.program = program_prepare(SELF_COMMAND("started"), creator.program_pipe[1]);
    return &creator;
}

// hyperfine can time only several starts together, so the slow ones among them count in its figure.
static double median_of_groups(const double *times_ns, size_t count) {
    size_t size = count < STARTS_IN_A_COMMAND ? count : STARTS_IN_A_COMMAND, groups = count / size;
    double *means_ns = allocate(groups, sizeof *means_ns);
    for (size_t i = 0; i < groups * size; i++)
        means_ns[i / size] += times_ns[i] / (double)size;
    double median_ns = quantile(means_ns, groups, 0.5);
    free(means_ns);
    return median_ns;
}

static void time_tasks(const Series *series) {
    // Without fork, the only way to a new process is to start a program.
    void (*const creators[])(Creator *) = {CAN_FORK ? create_process : create_program,
                                           create_thread, create_program};
    void (*create)(Creator *) =
        creators[SERIES_CHOICE(series, "kind", "process", "thread", "exec")];
    // Shared memory, which fork does not copy: our own results must not make it dearer.
    double(*times_ns)[MOST_TASKS] = map_shared(MOMENTS * sizeof *times_ns);
    Creator creator = *prepared();
    for (int i = 0; i < WARM_UP_STARTS; i++)
        create(&creator);

    uint64_t forks_before, forks_after, ran = 0,
                                        stop_ns = monotonic_ns() + series_budget_ns(series);
    bool kernel_counts = count_new_tasks(create == create_thread, &forks_before);
    double overhead_ns = clock_overhead_ns();
    size_t count = 0;
    for (; count < FEWEST_TASKS || (count < MOST_TASKS && monotonic_ns() < stop_ns); count++) {
        create(&creator);
        const uint64_t *at_ns = creator.at_ns;
        ran += at_ns[BEGAN] <= at_ns[STARTED] && at_ns[STARTED] <= at_ns[REAPED];
        for (int moment = RETURNED; moment < MOMENTS; moment++)
            times_ns[moment][count] = (double)(at_ns[moment] - at_ns[BEGAN]) - overhead_ns;
    }
    if (kernel_counts && count_new_tasks(create == create_thread, &forks_after))
        sample_count("kernel_forks", forks_after - forks_before);
    sample_real("reaped_in_groups_ns", median_of_groups(times_ns[REAPED], count));
    sample_count("count", count);
    sample_count("children_ran", ran);
    sample_real("returned_ns", quantile(times_ns[RETURNED], count, 0.5));
    sample_real("started_ns", quantile(times_ns[STARTED], count, 0.5));
    sample_real("reaped_ns", quantile(times_ns[REAPED], count, 0.5));
}

static void run_hyperfine(const Series *series) {
    hyperfine_time_starts(series, "start_repeatedly");
}

static void measure(const Series *series) {
    measure_by_turns(series, time_tasks, "hyperfine", run_hyperfine);
}

COMMAND(started, .run = write_start_time)
EXPERIMENT(task, .summary = "Creating a process, a thread or a program", .example = "kind=process",
           .options = "tool= pairs= runs=", .measure = measure)

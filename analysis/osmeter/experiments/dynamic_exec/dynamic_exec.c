// Starting the host's own `true`, which its dynamic loader links with its C library.
#include <spawn.h>
#include <unistd.h>

#include "harness/bench.h"
#include "harness/events.h"
#include "harness/hyperfine.h"
#include "platform/linux/elf_program.h"

static char *dynamic_program(void) {
    char *path = tool_find("true");
    if (!path)
        skip("there is no program named true on the PATH");
    if (!is_dynamic_program(path))
        skip("this host's true is a script or a static program, and so would load no library");
    return path;
}

static void start_and_reap(char *program, uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        pid_t child;
        CHECK_ERROR_NUMBER(
            posix_spawn(&child, program, NULL, NULL, (char *[]){program, NULL}, environ));
        wait_for_success(child);
    }
}

// In groups, as hyperfine has to time them.
static void start_a_group(void *program) {
    start_and_reap(program, STARTS_IN_A_COMMAND);
}

static void time_starts(const Series *series) {
    Usage before = usage_of_children();
    uint64_t forks_before, forks_after;
    bool kernel_counts = count_new_tasks(false, &forks_before);
    time_events((Event){.timed = start_a_group, .operations = STARTS_IN_A_COMMAND},
                dynamic_program(), series_budget_ns(series));
    if (kernel_counts && count_new_tasks(false, &forks_after))
        sample_count("kernel_forks", forks_after - forks_before);
    sample_count("child_faults", usage_between(before, usage_of_children()).minor_faults);
}

static int start_true(int argc, char **argv) {
    if (argc != 2)
        bad_usage("%s takes a count", argv[0]);
    start_and_reap(dynamic_program(), parse_number("count", argv[1]));
    return 0;
}

static void run_hyperfine(const Series *series) {
    dynamic_program();
    hyperfine_time_starts(series, "start_true");
}

static void measure(const Series *series) {
    SERIES_CHOICE(series, "kind", "dynamic_exec");
    measure_by_turns(series, time_starts, "hyperfine", run_hyperfine);
}

COMMAND(start_true, .run = start_true)
EXPERIMENT(dynamic_exec, .summary = "Starting the host's own dynamically linked program",
           .example = "kind=dynamic_exec", .options = "tool= pairs= runs=", .measure = measure)

// `osmeter-bench plan`, up to the first round, which must be given the very plan that was read.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/bench.h"
#include "harness/record.h"
#include "harness/schedule.h"
#include "harness/supervisor.h"
#include "target.h"

static void require_same(const Series *ours, const Series *theirs) {
    if (ours->count != theirs->count)
        abort();
    for (size_t i = 0; i < ours->count; i++)
        if (strcmp(ours->pairs[i].key, theirs->pairs[i].key) != 0 ||
            strcmp(ours->pairs[i].value, theirs->pairs[i].value) != 0)
            abort();
}

static void check_plan(const Plan *plan) {
    int fd = CHECK(memfd_create("plan", 0));
    plan_write(plan, fd);
    CHECK(lseek(fd, 0, SEEK_SET));
    *settings() = (Series){0};
    const Plan *again = plan_read(fd);
    require_same(&plan->settings, &again->settings);
    if (again->count != plan->count || again->next)
        abort();
    for (size_t i = 0; i < plan->count; i++) {
        require_same(&plan->series[i], &again->series[i]);
        Record record;
        record_begin(&record, "sample");
        record_series(&record, "series", &plan->series[i]);
        series_budget_ns(&plan->series[i]);
    }
    *settings() = plan->settings;
    plan_deadline_s();
    CHECK(close(fd));
}

int __wrap_run_plans(const Plan *first) {
    for (const Plan *plan = first; plan; plan = plan->next)
        check_plan(plan);
    return 0;
}

void fuzz_plan(int fd) {
    *settings() = (Series){0};
    CHECK(dup2(fd, STDIN_FILENO));
    const Command *command = commands();
    while (strcmp(command->name, "plan") != 0)
        command = command->next;
    command->run(2, (char *[]){"plan", "-", NULL});
}

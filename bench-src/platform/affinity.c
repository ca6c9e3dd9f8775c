#include "platform/affinity.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/outcome.h"
#include "harness/series.h"
#include "harness/shared_state.h"
#include "platform/scheduler.h"

static int cpus[MOST_CPUS];
static size_t cpu_count;

static void parse_list(const char *list) {
    char *copy = formatted("%s", list), *rest = NULL;
    for (char *range = strtok_r(copy, ",", &rest); range; range = strtok_r(NULL, ",", &rest)) {
        char *dash = strchr(range, '-');
        if (dash)
            *dash = '\0';
        uint64_t first = parse_number("cpus", range);
        uint64_t last = dash ? parse_number("cpus", dash + 1) : first;
        if (first > last || last >= MOST_CPUS || cpu_count + (last - first) >= MOST_CPUS)
            bad_usage("cpus must be a list such as 2,4-7, below %d, not '%s'", MOST_CPUS, list);
        for (uint64_t cpu = first; cpu <= last; cpu++)
            cpus[cpu_count++] = (int)cpu;
    }
    if (cpu_count == 0)
        bad_usage("cpus names no CPU");
    free(copy);
}

size_t measuring_cpu_count(void) {
    if (cpu_count)
        return cpu_count;
    const char *list = series_text_or(settings(), "cpus", NULL);
    if (list) {
        parse_list(list);
        return cpu_count;
    }
    CpuSet allowed = allowed_cpus();
    for (size_t cpu = 0; cpu < MOST_CPUS; cpu++)
        if (cpu_set_has(&allowed, cpu))
            cpus[cpu_count++] = (int)cpu;
    return cpu_count;
}

int measuring_cpu(size_t index) {
    size_t count = measuring_cpu_count();
    return cpus[index % count];
}

void measuring_cpus_settle(void) {
    char pair[MOST_CPUS * 5 + 8], *end = pair + sprintf(pair, "cpus=");
    for (size_t i = 0; i < measuring_cpu_count(); i++)
        end += sprintf(end, "%s%d", i ? "," : "", cpus[i]);
    series_add(settings(), pair);
}

void pin_to(int cpu) {
    CpuSet one = {0};
    cpu_set_add(&one, (size_t)cpu);
    if (!run_on(&one))
        fail_errno("cannot run on CPU %d; is it online and allowed", cpu);
    if (shared_state()) {
        cpu_set_add(&shared_state()->series_cpus, (size_t)cpu);
        cpu_set_add(&shared_state()->round_cpus, (size_t)cpu);
    }
}

void allow_all_measuring_cpus(void) {
    CpuSet all = {0};
    for (size_t i = 0; i < measuring_cpu_count(); i++)
        cpu_set_add(&all, (size_t)cpus[i]);
    if (!run_on(&all))
        fail_errno("cannot run on the measuring CPUs");
}

void use_planned_priority(void) {
    if (series_is(settings(), "realtime", "1"))
        set_realtime(true);
}

void use_ordinary_priority(void) {
    if (series_is(settings(), "realtime", "1"))
        set_realtime(false);
}

#include "platform/affinity.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/outcome.h"
#include "harness/series.h"
#include "harness/shared_state.h"

static int cpus[CPU_SETSIZE];
static size_t cpu_count;

static void parse_list(const char *list) {
    char *copy = formatted("%s", list), *rest = NULL;
    for (char *range = strtok_r(copy, ",", &rest); range; range = strtok_r(NULL, ",", &rest)) {
        char *dash = strchr(range, '-');
        if (dash)
            *dash = '\0';
        uint64_t first = parse_number("cpus", range);
        uint64_t last = dash ? parse_number("cpus", dash + 1) : first;
        if (first > last || last >= CPU_SETSIZE || cpu_count + (last - first) >= CPU_SETSIZE)
            bad_usage("cpus must be a list such as 2,4-7, below %d, not '%s'", CPU_SETSIZE, list);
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
    cpu_set_t allowed;
    CHECK(sched_getaffinity(0, sizeof allowed, &allowed));
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed))
            cpus[cpu_count++] = (int)cpu;
    return cpu_count;
}

int measuring_cpu(size_t index) {
    size_t count = measuring_cpu_count();
    return cpus[index % count];
}

void measuring_cpus_settle(void) {
    char pair[CPU_SETSIZE * 5 + 8], *end = pair + sprintf(pair, "cpus=");
    for (size_t i = 0; i < measuring_cpu_count(); i++)
        end += sprintf(end, "%s%d", i ? "," : "", cpus[i]);
    series_add(settings(), pair);
}

// Several tasks may pin themselves at once.
static void add_atomically(cpu_set_t *set, size_t cpu) {
    const size_t word_bits = 8 * sizeof(unsigned long);
    __atomic_fetch_or((unsigned long *)set + cpu / word_bits, 1UL << cpu % word_bits,
                      __ATOMIC_RELAXED);
}

void pin_to(int cpu) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)cpu, &one);
    if (sched_setaffinity(0, sizeof one, &one) < 0)
        fail_errno("cannot run on CPU %d; is it online and allowed", cpu);
    if (shared_state()) {
        add_atomically(&shared_state()->series_cpus, (size_t)cpu);
        add_atomically(&shared_state()->round_cpus, (size_t)cpu);
    }
}

void allow_all_measuring_cpus(void) {
    cpu_set_t all;
    CPU_ZERO(&all);
    for (size_t i = 0; i < measuring_cpu_count(); i++)
        CPU_SET((size_t)cpus[i], &all);
    CHECK(sched_setaffinity(0, sizeof all, &all));
}

// musl's sched_setscheduler() does nothing but return ENOSYS.
static int set_policy(int policy, int priority) {
    struct sched_param parameters = {.sched_priority = priority};
    return pthread_setschedparam(pthread_self(), policy, &parameters);
}

// Round robin, so that a child that spins cannot keep its parent from meeting its deadline.
void use_planned_priority(void) {
    if (series_is(settings(), "realtime", "1"))
        check_error_number(set_policy(SCHED_RR, 1), "asking for real-time priority");
}

void use_ordinary_priority(void) {
    if (series_is(settings(), "realtime", "1"))
        CHECK_ERROR_NUMBER(set_policy(SCHED_OTHER, 0));
}

int current_cpu(void) {
    return CHECK(sched_getcpu());
}

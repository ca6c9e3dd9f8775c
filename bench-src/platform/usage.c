#include "platform/usage.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>

#include "harness/outcome.h"
#include "harness/sample.h"
#include "platform/procfs.h"

static uint64_t to_ns(struct timeval time) {
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_usec * 1000;
}

static Usage usage_of(int who) {
    struct rusage counts;
    CHECK(getrusage(who, &counts));
    return (Usage){
        .minor_faults = (uint64_t)counts.ru_minflt,
        .major_faults = (uint64_t)counts.ru_majflt,
        .voluntary_switches = (uint64_t)counts.ru_nvcsw,
        .involuntary_switches = (uint64_t)counts.ru_nivcsw,
        .device_read_bytes = (uint64_t)counts.ru_inblock * 512,
        .cpu_ns = to_ns(counts.ru_utime) + to_ns(counts.ru_stime),
    };
}

Usage usage_now(void) {
    return usage_of(RUSAGE_SELF);
}

Usage usage_of_thread(void) {
    return usage_of(RUSAGE_THREAD);
}

Usage usage_of_children(void) {
    return usage_of(RUSAGE_CHILDREN);
}

static void read_run_delay(char *line, void *waited_ns) {
    sscanf(line, "%*u %" SCNu64, (uint64_t *)waited_ns);
}

uint64_t waited_for_cpu_ns(void) {
    uint64_t waited_ns = 0;
    each_line("/proc/self/schedstat", read_run_delay, &waited_ns);
    return waited_ns;
}

#define EACH_FIELD(DO)                                                                             \
    DO(minor_faults);                                                                              \
    DO(major_faults);                                                                              \
    DO(voluntary_switches);                                                                        \
    DO(involuntary_switches);                                                                      \
    DO(device_read_bytes);                                                                         \
    DO(cpu_ns)

Usage usage_between(Usage before, Usage after) {
#define SUBTRACT(field) after.field -= before.field
    EACH_FIELD(SUBTRACT);
    return after;
}

Usage usage_since(Usage before) {
    return usage_between(before, usage_now());
}

void sample_usage(Usage usage) {
#define RECORD(field) sample_count(#field, usage.field)
    EACH_FIELD(RECORD);
}

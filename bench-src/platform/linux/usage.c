#include "platform/usage.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>

#include "platform/posix/posix.h"
#include "platform/procfs.h"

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
    each_line("/proc/thread-self/schedstat", read_run_delay, &waited_ns);
    return waited_ns;
}

bool count_switches(bool alone, uint64_t *switches) {
    (void)alone;
    Usage usage = usage_of_thread();
    *switches = usage.voluntary_switches + usage.involuntary_switches;
    return true;
}

bool count_new_tasks(bool threads, uint64_t *tasks) {
    (void)threads;
    return read_labelled_number("/proc/stat", "processes", tasks) && *tasks;
}

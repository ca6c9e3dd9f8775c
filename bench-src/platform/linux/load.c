#include "platform/load.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "harness/bench.h"
#include "harness/record.h"
#include "platform/procfs.h"

// /proc/stat samples busy time at timer ticks, but clocks idle time exactly and only rounds it.
typedef struct {
    bool known;
    uint64_t idle_ns, interrupt_ns, steal_ns;
} CpuTimes;

typedef struct {
    uint64_t elapsed_ns, own_ns, thread_ns, waited_ns;
    CpuTimes cpus[MOST_CPUS]; // by the kernel's number
} Load;

static Load before, after;

static void read_cpu_times(char *line, void *state) {
    unsigned cpu;
    unsigned long long user, idle, iowait, irq, softirq, steal;
    if (strncmp(line, "cpu", 3) != 0 || !isdigit((unsigned char)line[3]) ||
        sscanf(line, "cpu%u %llu %*u %*u %llu %llu %llu %llu %llu", &cpu, &user, &idle, &iowait,
               &irq, &softirq, &steal) != 7 ||
        cpu >= MOST_CPUS)
        return;
    uint64_t tick_ns = 1000000000 / (uint64_t)CHECK(sysconf(_SC_CLK_TCK));
    ((Load *)state)->cpus[cpu] = (CpuTimes){
        .known = user || idle, // a sandbox may show only zeros
        .idle_ns = (idle + iowait) * tick_ns,
        // Only a kernel that times its interrupts counts hard ones, and leaves them out of a
        // task's.
        .interrupt_ns = irq > softirq / 100 ? (irq + softirq) * tick_ns : 0,
        .steal_ns = steal * tick_ns,
    };
}

static void read_load(Load *load) {
    each_line("/proc/stat", read_cpu_times, load);
    load->waited_ns = waited_for_cpu_ns();
    load->elapsed_ns = monotonic_ns();
    load->thread_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    load->own_ns = usage_now().cpu_ns + usage_of_children().cpu_ns;
}

void load_begin(void) {
    shared_state()->series_cpus = (CpuSet){0};
    pin_to(measuring_cpu(0));
    read_load(&before);
}

#define RISE(field) (after.field > before.field ? after.field - before.field : 0)

void load_write(uint64_t round, const Series *series) {
    read_load(&after);
    CpuTimes total = {0};
    uint64_t cpu_count = 0, least_idle_ns = 0;
    for (size_t cpu = 0; cpu < MOST_CPUS; cpu++) {
        if (!cpu_set_has(&shared_state()->series_cpus, cpu) || !after.cpus[cpu].known)
            continue;
        if (cpu_count++ == 0 || RISE(cpus[cpu].idle_ns) < least_idle_ns)
            least_idle_ns = RISE(cpus[cpu].idle_ns);
        total.idle_ns += RISE(cpus[cpu].idle_ns);
        total.interrupt_ns += RISE(cpus[cpu].interrupt_ns);
        total.steal_ns += RISE(cpus[cpu].steal_ns);
    }
    Record record;
    record_begin(&record, "load");
    record_count(&record, "round", round);
    record_series(&record, "during", series);
    record_count(&record, "cpu_count", cpu_count);
    record_count(&record, "elapsed_ns", RISE(elapsed_ns));
    record_count(&record, "own_ns", RISE(own_ns));
    record_count(&record, "thread_ns", RISE(thread_ns));
    record_count(&record, "waited_ns", RISE(waited_ns));
    record_count(&record, "idle_ns", total.idle_ns);
    record_count(&record, "least_idle_ns", least_idle_ns);
    record_count(&record, "interrupt_ns", total.interrupt_ns);
    record_count(&record, "steal_ns", total.steal_ns);
    record_write(&record);
}

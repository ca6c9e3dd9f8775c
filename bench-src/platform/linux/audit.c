#include "platform/audit.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "harness/bench.h"
#include "harness/record.h"
#include "platform/linux/interrupts.h"
#include "platform/procfs.h"

// The first line names the columns, which leave out offline CPUs.
static void read_interrupts(char *line, void *state) {
    Audit *audit = state;
    static size_t cpu_of_column[MOST_CPUS];
    static size_t columns;
    char *colon = strchr(line, ':');
    if (!colon) {
        size_t count = 0;
        for (char *at = line; count < MOST_CPUS && (at = strstr(at, "CPU")); at += 3)
            cpu_of_column[count++] = strtoul(at + 3, NULL, 10);
        columns = count ? count : columns;
        return;
    }
    bool is_device = colon > line && isdigit((unsigned char)line[strspn(line, " ")]);
    char *at = colon + 1, *end;
    for (size_t column = 0; column < columns; column++, at = end) {
        uint64_t count = strtoull(at, &end, 10);
        if (end == at || cpu_of_column[column] >= MOST_CPUS)
            break;
        CpuAudit *cpu = &audit->cpus[cpu_of_column[column]];
        cpu->interrupts += count;
        cpu->device_interrupts += is_device ? count : 0;
    }
}

uint64_t interrupts_of(int cpu) {
    Audit audit = {0};
    each_line("/proc/interrupts", read_interrupts, &audit);
    return audit.cpus[cpu].interrupts;
}

static void add_number(uint64_t *total, char *path, const char *label) {
    uint64_t number;
    if (read_labelled_number(path, label, &number))
        *total += number;
    free(path);
}

static void read_cpu_quota(char *line, void *state) {
    Audit *audit = state;
    line[strcspn(line, "\n")] = '\0';
    const char *group = strchr(line, '/');
    bool is_v1 = strstr(line, ":cpu:") || strstr(line, ":cpu,");
    if (group && (is_v1 || strncmp(line, "0::", 3) == 0))
        add_number(&audit->quota_throttles,
                   formatted("/sys/fs/cgroup%s%s/cpu.stat", is_v1 ? "/cpu" : "", group),
                   "nr_throttled");
}

static Audit audit_now(void) {
    Audit audit = {.elapsed_ns = monotonic_ns()};
    each_line("/proc/interrupts", read_interrupts, &audit);
    each_line("/proc/self/cgroup", read_cpu_quota, &audit);
    for (size_t i = 0; i < measuring_cpu_count(); i++)
        add_number(&audit.cpus[measuring_cpu(i)].thermal_throttles,
                   formatted("/sys/devices/system/cpu/cpu%d/thermal_throttle/core_throttle_count",
                             measuring_cpu(i)),
                   "");
    return audit;
}

Audit audit_begin(void) {
    shared_state()->round_cpus = (CpuSet){0};
    return audit_now();
}

#define RISE(field) (after.field > before->field ? after.field - before->field : 0)

void audit_write_since(const Audit *before, uint64_t round, uint64_t paused_ns) {
    Audit after = audit_now();
    uint64_t cpu_count = 0;
    CpuAudit total = {0};
    for (size_t cpu = 0; cpu < MOST_CPUS; cpu++) {
        if (!cpu_set_has(&shared_state()->round_cpus, cpu))
            continue;
        cpu_count++;
        total.interrupts += RISE(cpus[cpu].interrupts);
        total.device_interrupts += RISE(cpus[cpu].device_interrupts);
        total.thermal_throttles += RISE(cpus[cpu].thermal_throttles);
    }
    Record record;
    record_begin(&record, "audit");
    record_count(&record, "round", round);
    record_count(&record, "cpu_count", cpu_count);
    record_count(&record, "elapsed_ns", RISE(elapsed_ns));
    record_count(&record, "paused_ns", paused_ns);
    record_count(&record, "interrupts", total.interrupts);
    record_count(&record, "device_interrupts", total.device_interrupts);
    record_count(&record, "thermal_throttles", total.thermal_throttles);
    record_count(&record, "quota_throttles", RISE(quota_throttles));
    record_write(&record);
}

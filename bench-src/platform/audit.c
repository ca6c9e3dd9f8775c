#include "platform/audit.h"

#include <ctype.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/bench.h"
#include "harness/record.h"
#include "platform/procfs.h"

enum { IN_USE_DIVISOR = 10 }; // a CPU is in use if it is over a tenth as busy as the busiest

// A container may hide a file; its counts then stay at zero.
static void each_line(const char *path, void (*read_line)(char *, Audit *), Audit *audit) {
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) >= 0)
        read_line(line, audit);
    free(line);
    CHECK(fclose(file));
}

static void read_cpu_times(char *line, Audit *audit) {
    unsigned cpu;
    unsigned long long user, nice, system, steal;
    if (strncmp(line, "cpu", 3) != 0 || !isdigit((unsigned char)line[3]) ||
        sscanf(line, "cpu%u %llu %llu %llu %*u %*u %*u %*u %llu", &cpu, &user, &nice, &system,
               &steal) != 5 ||
        cpu >= CPU_SETSIZE)
        return;
    uint64_t tick_ns = 1000000000 / (uint64_t)CHECK(sysconf(_SC_CLK_TCK));
    audit->cpus[cpu].busy_ns = (user + nice + system) * tick_ns;
    audit->cpus[cpu].steal_ns = steal * tick_ns;
}

// The first line names the columns, which leave out offline CPUs.
static void read_interrupts(char *line, Audit *audit) {
    static size_t cpu_of_column[CPU_SETSIZE];
    static size_t columns;
    char *colon = strchr(line, ':');
    if (!colon) {
        size_t count = 0;
        for (char *at = line; count < CPU_SETSIZE && (at = strstr(at, "CPU")); at += 3)
            cpu_of_column[count++] = strtoul(at + 3, NULL, 10);
        columns = count ? count : columns;
        return;
    }
    bool is_device = colon > line && isdigit((unsigned char)line[strspn(line, " ")]);
    char *at = colon + 1, *end;
    for (size_t column = 0; column < columns; column++, at = end) {
        uint64_t count = strtoull(at, &end, 10);
        if (end == at || cpu_of_column[column] >= CPU_SETSIZE)
            break;
        CpuAudit *cpu = &audit->cpus[cpu_of_column[column]];
        cpu->interrupts += count;
        cpu->device_interrupts += is_device ? count : 0;
    }
}

static void add_number(uint64_t *total, char *path, const char *label) {
    uint64_t number;
    if (read_labelled_number(path, label, &number))
        *total += number;
    free(path);
}

static void read_cpu_quota(char *line, Audit *audit) {
    line[strcspn(line, "\n")] = '\0';
    const char *group = strchr(line, '/');
    bool is_v1 = strstr(line, ":cpu:") || strstr(line, ":cpu,");
    if (group && (is_v1 || strncmp(line, "0::", 3) == 0))
        add_number(&audit->quota_throttles,
                   formatted("/sys/fs/cgroup%s%s/cpu.stat", is_v1 ? "/cpu" : "", group),
                   "nr_throttled");
}

Audit audit_now(void) {
    Audit audit = {
        .elapsed_ns = monotonic_ns(),
        .own_ns = usage_now().cpu_ns + usage_of_children().cpu_ns,
    };
    each_line("/proc/stat", read_cpu_times, &audit);
    each_line("/proc/interrupts", read_interrupts, &audit);
    each_line("/proc/self/cgroup", read_cpu_quota, &audit);
    for (size_t i = 0; i < measuring_cpu_count(); i++)
        add_number(&audit.cpus[measuring_cpu(i)].thermal_throttles,
                   formatted("/sys/devices/system/cpu/cpu%d/thermal_throttle/core_throttle_count",
                             measuring_cpu(i)),
                   "");
    return audit;
}

#define RISE(field) (after.field > before->field ? after.field - before->field : 0)

// Idle CPUs are left out: on a large host they would dilute any disturbance of the one in use.
void audit_write_since(const Audit *before) {
    Audit after = audit_now();
    uint64_t busiest_ns = 0, in_use = 0;
    for (size_t i = 0; i < measuring_cpu_count(); i++)
        if (RISE(cpus[measuring_cpu(i)].busy_ns) > busiest_ns)
            busiest_ns = RISE(cpus[measuring_cpu(i)].busy_ns);
    CpuAudit total = {0};
    for (size_t i = 0; i < measuring_cpu_count(); i++) {
        int cpu = measuring_cpu(i);
        if (i > 0 && RISE(cpus[cpu].busy_ns) <= busiest_ns / IN_USE_DIVISOR)
            continue;
        in_use++;
        total.busy_ns += RISE(cpus[cpu].busy_ns);
        total.steal_ns += RISE(cpus[cpu].steal_ns);
        total.interrupts += RISE(cpus[cpu].interrupts);
        total.device_interrupts += RISE(cpus[cpu].device_interrupts);
        total.thermal_throttles += RISE(cpus[cpu].thermal_throttles);
    }
    Record record;
    record_begin(&record, "audit");
    record_count(&record, "cpu_count", in_use);
    record_count(&record, "elapsed_ns", RISE(elapsed_ns));
    record_count(&record, "busy_ns", total.busy_ns);
    record_count(&record, "own_ns", RISE(own_ns));
    record_count(&record, "steal_ns", total.steal_ns);
    record_count(&record, "interrupts", total.interrupts);
    record_count(&record, "device_interrupts", total.device_interrupts);
    record_count(&record, "thermal_throttles", total.thermal_throttles);
    record_count(&record, "quota_throttles", RISE(quota_throttles));
    record_write(&record);
}

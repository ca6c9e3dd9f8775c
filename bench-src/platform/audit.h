// What else happened on the measuring CPUs while a plan ran.
#pragma once

#include <sched.h>
#include <stdint.h>

typedef struct {
    uint64_t busy_ns; // running any process
    uint64_t steal_ns;
    uint64_t interrupts, device_interrupts;
    uint64_t thermal_throttles;
} CpuAudit;

typedef struct {
    uint64_t elapsed_ns;
    uint64_t own_ns; // running our processes
    uint64_t quota_throttles;
    CpuAudit cpus[CPU_SETSIZE]; // by the kernel's number
} Audit;

Audit audit_now(void);
void audit_write_since(const Audit *before);

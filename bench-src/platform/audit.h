// What befell the CPUs that a round ran on: interrupts, throttling and pauses.
#pragma once

#include <stdint.h>

#include "platform/scheduler.h"

typedef struct {
    uint64_t interrupts, device_interrupts;
    uint64_t thermal_throttles;
} CpuAudit;

typedef struct {
    uint64_t elapsed_ns;
    uint64_t quota_throttles;
    CpuAudit cpus[MOST_CPUS]; // by the kernel's number
} Audit;

Audit audit_begin(void);
void audit_write_since(const Audit *before, uint64_t round, uint64_t paused_ns);

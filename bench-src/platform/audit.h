// What else happened on the measuring CPUs while a plan ran.
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t elapsed_ns;
    uint64_t busy_ns; // running any process
    uint64_t own_ns;  // running ours
    uint64_t steal_ns;
    uint64_t interrupts, device_interrupts;
    uint64_t thermal_throttles, quota_throttles;
} Audit;

Audit audit_now(void);
void audit_write_since(const Audit *before);

// The kernel's counts of what a process did: the usual evidence, read around a timed region.
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t minor_faults, major_faults;
    uint64_t voluntary_switches, involuntary_switches;
    uint64_t device_read_bytes; // that the block layer was asked for, so not cache hits or holes
    uint64_t cpu_ns;
} Usage;

Usage usage_now(void);         // this process, all threads
Usage usage_of_thread(void);   // the calling thread
Usage usage_of_children(void); // those that have been reaped
Usage usage_between(Usage before, Usage after);
Usage usage_since(Usage before); // until usage_now()
// How long the main thread has been ready to run while another task had its CPU, or 0 if the
// kernel does not say.
uint64_t waited_for_cpu_ns(void);

// Records each field in the sample under its own name.
void sample_usage(Usage usage);

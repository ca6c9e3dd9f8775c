// The kernel's counts of what a process did: the usual evidence, read around a timed region.
// A count that the system does not keep is left out of the sample, never recorded as zero.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// What a Usage may lack; on Linux, nothing. Without FAULT_KINDS, minor_faults holds both kinds.
enum { FAULT_COUNT = 1, FAULT_KINDS = 2, SWITCH_COUNT = 4, DEVICE_COUNT = 8 };

typedef struct {
    uint64_t minor_faults, major_faults;
    uint64_t voluntary_switches, involuntary_switches;
    uint64_t device_read_bytes; // that the block layer was asked for, so not cache hits or holes
    uint64_t volume_read_bytes; // Windows's nearest to that: anyone's, on the data folder's volume
    uint64_t cpu_ns;
    unsigned lacks;
    bool has_volume;
} Usage;

Usage usage_now(void);         // this process, all threads
Usage usage_of_thread(void);   // the calling thread; off Linux, only its cpu_ns
Usage usage_of_children(void); // those that have been reaped; Linux only
Usage usage_between(Usage before, Usage after);
Usage usage_since(Usage before); // until usage_now()
// How long the calling thread has been ready to run while another task had its CPU, or 0 if the
// kernel does not say.
uint64_t waited_for_cpu_ns(void);

// Records each count in the sample under its own name; faults of both kinds, as page_faults.
void sample_usage(Usage usage);
void sample_disk_reads(Usage usage); // only the two counts of bytes

// These may take milliseconds. Each is false if the system does not keep the count.
// The calling thread's. If it is `alone` at work in its process, the process's count will do.
bool count_switches(bool alone, uint64_t *switches);
// This process's major faults, but only where a Usage lacks FAULT_KINDS.
bool count_hard_faults(uint64_t *faults);
// Processes or threads created so far, by us and perhaps by others.
bool count_new_tasks(bool threads, uint64_t *tasks);

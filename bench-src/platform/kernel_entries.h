// Counts real kernel entries: on Linux by tracing a copy of the process, as strace does.
#pragma once

#include <stdbool.h>

#include "harness/sample.h"
#include "harness/timing.h"

// Runs body(state, count), untimed, and counts its entries to one system call; on macOS, to any.
// False on Windows, where tracing is forbidden, or if something else is tracing already.
bool count_kernel_entries(Body *body, void *state, uint64_t count, long system_call,
                          uint64_t *entries);

// Records traced_calls and their kernel_entries, if those can be counted.
static inline void sample_kernel_entries(Body *body, void *state, long system_call) {
    enum { TRACED_CALLS = 16 };
    uint64_t entries;
    if (count_kernel_entries(body, state, TRACED_CALLS, system_call, &entries)) {
        sample_count("traced_calls", TRACED_CALLS);
        sample_count("kernel_entries", entries);
    }
}

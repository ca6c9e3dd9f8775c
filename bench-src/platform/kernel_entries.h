// Counts real kernel entries: on Linux by tracing a copy of the process, as strace does.
#pragma once

#include <stdbool.h>

#include "harness/timing.h"

// Runs body(state, count), untimed, and counts its entries to one system call; on macOS, to any.
// False on Windows, where tracing is forbidden, or if something else is tracing already.
bool count_kernel_entries(Body *body, void *state, uint64_t count, long system_call,
                          uint64_t *entries);

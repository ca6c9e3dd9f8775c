// Memory limits, which bound the file cache too: cgroup v1 and v2. Only Linux has them.
#pragma once

#include <stdint.h>

uint64_t machine_memory_bytes(void);
// The machine's memory, or the limit of this process's container or cgroup if that is less.
uint64_t usable_memory_bytes(void);
// What is left of that for the file cache, and so for anyone who asks: free or cached.
uint64_t available_memory_bytes(void);

// Does the work in a child process under a new limit, which is removed however this process ends.
// If no limit can be set, skips the series and says what would allow one, then the advice.
void run_under_memory_limit(uint64_t limit_bytes, const char *advice, void (*work)(void *state),
                            void *state);

// The portable back end asks no more of a system than POSIX does, and these, which macos/ has.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The nearest thing to pinning: keeps the calling thread off the efficiency cores, as a rule.
void prefer_fast_cores(void);
// What this process has had a disk read. False if the system does not say.
bool count_own_disk_reads(uint64_t *read_bytes);

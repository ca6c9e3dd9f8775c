// The memory hog is a process that holds RAM only to keep it from the file cache. It outlasts the
// rounds, since filling that RAM takes far longer than one of them.
#pragma once

#include <stdint.h>

// Takes all the available memory but window_bytes, unless an earlier round has. Returns how much
// that is. Skips the series if it cannot be had within limit_s.
uint64_t hog_hold(uint64_t window_bytes, uint64_t limit_s);
// How much of it is in RAM, as the kernel reports. Skips the series if the memory hog has let go.
uint64_t hog_resident_bytes(void);
// For an experiment's clean_up. Returns once the memory is free.
void hog_release(void);

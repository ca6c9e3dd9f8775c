// The kernel's count of one CPU's interrupts.
#pragma once

#include <stdint.h>

// Of all kinds, since boot. 0 where a container hides them.
uint64_t interrupts_of(int cpu);

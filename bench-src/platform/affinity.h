// The measuring CPUs: the setting `cpus`, or else all that the process may use.
// Isolated CPUs are not load balanced, so every task is pinned to one named CPU.
#pragma once

#include <stddef.h>

// Writes the list into the settings, before anything is pinned, for the rounds to inherit.
void measuring_cpus_settle(void);
size_t measuring_cpu_count(void);
// Wraps round, so any index names a CPU.
int measuring_cpu(size_t index);

// These act on the calling thread. Without CAN_PIN it runs anywhere, and its CPU is -1.
void pin_to(int cpu);
void allow_all_measuring_cpus(void);
// Real time if the plan asks for it. Without that, neither changes anything.
void use_planned_priority(void);
void use_ordinary_priority(void);
int current_cpu(void);

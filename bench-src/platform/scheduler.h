// Sets of CPUs, and the calls beneath affinity.h.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_CPUS = 1024 };

// Laid out as Linux's cpu_set_t is. On Windows each word is one processor group.
typedef struct {
    uint64_t words[MOST_CPUS / 64];
} CpuSet;

// Atomic, since several tasks may pin themselves at once.
static inline void cpu_set_add(CpuSet *set, size_t cpu) {
    __atomic_fetch_or(&set->words[cpu / 64], UINT64_C(1) << cpu % 64, __ATOMIC_RELAXED);
}

static inline bool cpu_set_has(const CpuSet *set, size_t cpu) {
    return set->words[cpu / 64] >> cpu % 64 & 1;
}

CpuSet allowed_cpus(void);
// These act on the calling thread, and the tasks that it then starts inherit them.
bool run_on(const CpuSet *cpus); // false, with errno set, if it is refused
void set_realtime(bool realtime);

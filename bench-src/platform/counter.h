// The CPU's time counter. It ticks at a fixed rate whatever the core does: ticks are not cycles.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { ADDS_PER_CHAIN = 64 };

#if defined(__x86_64__)
#include <cpuid.h>

#define ARCHITECTURE "x86_64"
// A register operand, because recent Intel cores fold a chain of constant adds at no cost.
#define ADD_CHAIN ".rept 64\n\tadd %1, %0\n\t.endr"

// The fences keep the read from moving past the code around it.
static inline uint64_t counter_read(void) {
    uint32_t low, high;
    __asm__ volatile("lfence\n\trdtsc\n\tlfence" : "=a"(low), "=d"(high) : : "memory");
    return (uint64_t)high << 32 | low;
}

static inline bool counter_is_invariant(void) {
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) && (edx & 1u << 8);
}

#elif defined(__aarch64__)

#define ARCHITECTURE "aarch64"
#define ADD_CHAIN ".rept 64\n\tadd %0, %0, %1\n\t.endr"

static inline uint64_t counter_read(void) {
    uint64_t ticks;
    __asm__ volatile("isb\n\tmrs %0, cntvct_el0\n\tisb" : "=r"(ticks) : : "memory");
    return ticks;
}

// The architecture requires it.
static inline bool counter_is_invariant(void) {
    return true;
}

#else
#error "osmeter measures x86-64 and AArch64"
#endif

// Each add waits for the one before, so each takes one core cycle.
static inline void dependent_adds(uint64_t chains) {
    uint64_t sum = 1, step = chains | 1;
    __asm__ volatile("" : "+r"(step));
    for (uint64_t i = 0; i < chains; i++)
        __asm__ volatile(ADD_CHAIN : "+&r"(sum) : "r"(step) : "cc");
}

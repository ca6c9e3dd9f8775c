// Named compiler barriers. None of them emits an instruction.
#pragma once

// The compiler must compute the value, and may assume nothing about it afterwards.
#define OPAQUE(value) __asm__ volatile("" : "+r"(value))
// The compiler must compute the value.
#define KEEP(value) __asm__ volatile("" : : "r"(value))
// The compiler must finish earlier stores, and load again afterwards.
#define CLOBBER_MEMORY() __asm__ volatile("" : : : "memory")

// Functions that stay functions, on a cache line of their own so that layout does not decide
// their speed.
#ifdef __clang__
#define REAL_FUNCTION __attribute__((noinline, used, aligned(64)))
#define UNOPTIMISED __attribute__((optnone))
#else
#define REAL_FUNCTION __attribute__((noipa, used, aligned(64)))
#define UNOPTIMISED __attribute__((optimize("O0")))
#endif

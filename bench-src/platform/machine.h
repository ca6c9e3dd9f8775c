// What the system says of the machine. What it does not say is 0 or NULL.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_CACHES = 8 };

typedef struct {
    const char *kind; // Data, Instruction or Unified
    uint64_t level, size_bytes, line_bytes;
    uint64_t cpu_count; // that share it
} Cache;

typedef struct {
    const char *hostname, *os, *kernel, *system, *cpu_model;
    const char *virtualization; // "none" on bare metal
    const char *interface;      // that has the address which was asked about
    uint64_t logical_cpus, cores, sockets, nodes;
    uint64_t total_bytes, available_bytes, limit_bytes, page_bytes;
    bool huge_pages;
    size_t cache_count;
    Cache caches[MOST_CACHES];
} Machine;

// With the caches of that CPU. `address` is one of this machine's, as text, or NULL.
Machine describe_machine(int cpu, const char *address);

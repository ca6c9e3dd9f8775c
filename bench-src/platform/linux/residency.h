// A process's own pages: making them resident, freeing them, and the kernel's account of them.
#pragma once

#include <stddef.h>

#include "harness/series.h"

// Skips the series if that is over half of the available memory.
void require_memory(size_t size_bytes);
// A size that the series is going to touch. Skips it too unless that is a whole number of pages.
size_t series_memory_bytes(const Series *series, const char *key);

// Writes the value to one byte in every stride_bytes.
static inline void touch_every(size_t stride_bytes, char *start, size_t size_bytes, char value) {
    for (size_t at = 0; at < size_bytes; at += stride_bytes)
        *(volatile char *)(start + at) = value;
}

// Frees the pages and keeps the mapping, so that the next touches fault again.
void drop_pages(char *start, size_t size_bytes);

// By this process's page tables. 0 for a range that is not mapped.
size_t resident_bytes(char *start, size_t size_bytes);

// Each is 0 where the kernel does not say.
uint64_t mapping_count(void);      // of this process
uint64_t huge_pages_faulted(void); // by all programs

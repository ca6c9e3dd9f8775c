// Maps some memory, writes to its first page, and unmaps it. Put your own operation in body().
#include <sys/mman.h>

#include "harness/bench.h"

// The loop is in here, so that the call of body() costs nothing.
static void body(void *state, uint64_t count) {
    size_t size_bytes = *(const size_t *)state;
    for (uint64_t i = 0; i < count; i++) {
        char *memory =
            mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (memory == MAP_FAILED)
            fail_errno("mmap");
        *(volatile char *)memory = 1;
        CHECK(munmap(memory, size_bytes));
    }
}

// Called once for each series of spec.yml in each round, pinned to a CPU. time_body() records ns,
// count, and the kernel's counts of faults and switches. sample_count() adds a value of your own.
static void measure(const Series *series) {
    size_t size_bytes = series_number(series, "size");
    time_body(body, &size_bytes, series_budget_ns(series));
}

// Each key of a series must be in .example or in .options, as in .options = "kind= threads=".
EXPERIMENT(NAME, .summary = "Mapping memory and touching one page", .example = "size=4096",
           .measure = measure)

// Mapping, protecting and unmapping anonymous memory. It gives no advice on huge pages, so that it
// gets what an ordinary program does on this host.
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/bench.h"
#include "harness/events.h"
#include "platform/linux/residency.h"
#include "platform/page_cache.h"

enum Operation { RESERVE, MAP, PROTECT, UNMAP };

typedef struct {
    enum Operation operation;
    char *start;
    size_t size_bytes, page_bytes;
    int pipe_ends[2];
    uint64_t claimed_bytes, resident_before, resident_after, refused_writes; // over all events
} Mapping;

// MAP_NORESERVE keeps it from merging with a neighbour, which would make the cost a matter of luck.
static void reserve(void *state) {
    Mapping *mapping = state;
    mapping->start = mmap(NULL, mapping->size_bytes, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping->start == MAP_FAILED)
        fail_errno("mapping %zu bytes", mapping->size_bytes);
}

static void map(void *state) {
    Mapping *mapping = state;
    reserve(mapping);
    touch_every(mapping->page_bytes, mapping->start, mapping->size_bytes, 1);
}

static void protect(void *state) {
    Mapping *mapping = state;
    CHECK(mprotect(mapping->start, mapping->size_bytes, PROT_READ));
}

static void release(void *state) {
    Mapping *mapping = state;
    CHECK(munmap(mapping->start, mapping->size_bytes));
}

// The kernel makes the write for us, so its fault comes back as an error and not as a signal.
static bool last_byte_faults(const Mapping *mapping) {
    char byte = 1;
    write_exactly(mapping->pipe_ends[1], &byte, 1);
    if (read(mapping->pipe_ends[0], mapping->start + mapping->size_bytes - 1, 1) == 1)
        return false;
    bool faulted = errno == EFAULT;
    read_exactly(mapping->pipe_ends[0], &byte, 1);
    return faulted;
}

static void prepare(void *state) {
    Mapping *mapping = state;
    if (mapping->operation == PROTECT || mapping->operation == UNMAP) {
        map(mapping);
        mapping->resident_before += resident_bytes(mapping->start, mapping->size_bytes);
    }
}

static void check_and_undo(void *state) {
    Mapping *mapping = state;
    mapping->claimed_bytes += mapping->size_bytes;
    mapping->resident_after += resident_bytes(mapping->start, mapping->size_bytes);
    if (mapping->operation == PROTECT)
        mapping->refused_writes += last_byte_faults(mapping);
    if (mapping->operation != UNMAP)
        release(mapping);
}

static void measure(const Series *series) {
    void (*const operations[])(void *) = {reserve, map, protect, release};
    Mapping mapping = {
        .operation = SERIES_CHOICE(series, "op", "reserve", "map", "protect", "unmap"),
        .size_bytes = series_memory_bytes(series, "size"),
        .page_bytes = page_bytes(),
    };
    CHECK(pipe(mapping.pipe_ends));
    time_events(
        (Event){.before = prepare, .timed = operations[mapping.operation], .after = check_and_undo},
        &mapping, series_budget_ns(series));
    CHECK(close(mapping.pipe_ends[0]));
    CHECK(close(mapping.pipe_ends[1]));
    sample_count("claimed_bytes", mapping.claimed_bytes);
    sample_count("resident_before", mapping.resident_before);
    sample_count("resident_after", mapping.resident_after);
    sample_count("refused_writes", mapping.refused_writes);
}

EXPERIMENT(memory_map, .summary = "Mapping, protecting or unmapping touched pages",
           .example = "op=unmap size=1048576", .measure = measure)

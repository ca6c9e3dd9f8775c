// fork, in a process that has much memory or many mappings. The child waits until it is asked for
// its evidence, so it adds nothing to the figure even if it runs first.
#include <errno.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "harness/bench.h"
#include "harness/events.h"
#include "platform/linux/residency.h"
#include "platform/page_cache.h"

enum { MOST_MAPPINGS = 1000000 };

typedef struct {
    uint64_t resident_bytes, mappings;
} Findings;

typedef struct {
    char *memory;
    size_t size_bytes;
    int sockets[2];
    pid_t child;
    uint64_t claimed_bytes;
    Findings
        children; // the bytes of them all, and the first one's mappings, which are slow to count
} Parent;

static void fork_waiting_child(void *state) {
    Parent *parent = state;
    if ((parent->child = fork_child()) != 0)
        return;
    char asked;
    read_exactly(parent->sockets[1], &asked, 1);
    Findings own = {resident_bytes(parent->memory, parent->size_bytes),
                    parent->claimed_bytes ? 0 : mapping_count()};
    write_exactly(parent->sockets[1], &own, sizeof own);
    _exit(0);
}

static void ask_child(void *state) {
    Parent *parent = state;
    Findings found;
    write_exactly(parent->sockets[0], "", 1);
    wait_for_success(parent->child);
    read_exactly(parent->sockets[0], &found, sizeof found);
    parent->claimed_bytes += parent->size_bytes;
    parent->children.resident_bytes += found.resident_bytes;
    parent->children.mappings += found.mappings;
}

// Of one untouched page each. Neighbours differ in protection, or they would be one mapping.
static char *add_mappings(size_t count, size_t page) {
    char *start = map_untouched(count * page);
    for (size_t i = 1; i < count; i += 2) {
        if (mprotect(start + i * page, page, PROT_READ) == 0)
            continue;
        if (errno == ENOMEM)
            skip("a process may not have %zu mappings: see vm.max_map_count", count);
        fail_errno("mprotect");
    }
    return start;
}

static void measure(const Series *series) {
    size_t page = page_bytes(),
           mappings = series_text_or(series, "mappings", NULL)
                          ? series_number_in(series, "mappings", 1, MOST_MAPPINGS)
                          : 1;
    Parent parent = {.size_bytes = series_memory_bytes(series, "resident")};
    parent.memory = map_untouched(parent.size_bytes);
    touch_every(page, parent.memory, parent.size_bytes, 1);
    char *others = add_mappings(mappings, page);
    CHECK(socketpair(AF_UNIX, SOCK_STREAM, 0, parent.sockets));

    time_events((Event){.timed = fork_waiting_child, .after = ask_child}, &parent,
                series_budget_ns(series));
    sample_count("claimed_bytes", parent.claimed_bytes);
    sample_count("child_resident_bytes", parent.children.resident_bytes);
    sample_count("claimed_mappings", mappings);
    if (parent.children.mappings)
        sample_count("child_mappings", parent.children.mappings);

    CHECK(close(parent.sockets[0]));
    CHECK(close(parent.sockets[1]));
    CHECK(munmap(others, mappings * page));
    CHECK(munmap(parent.memory, parent.size_bytes));
}

EXPERIMENT(task_fork, .summary = "fork, in a process with much memory or many mappings",
           .example = "resident=16777216", .options = "mappings=", .measure = measure)

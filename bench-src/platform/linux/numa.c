#include "platform/linux/numa.h"

#include <errno.h>
#include <glob.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/bench.h"
#include "platform/page_cache.h"
#include "platform/procfs.h"

enum { WORD_BITS = 8 * sizeof(unsigned long) };
enum { PREFERRED_POLICY = 1, ALLOWED_NODES_FLAG = 4 }; // MPOL_PREFERRED, MPOL_F_MEMS_ALLOWED
// The kernel uses one bit fewer of a mask than it is told.
static const unsigned long MASK_BITS = MOST_NODES + 1;

size_t memory_nodes(int nodes[MOST_NODES]) {
    unsigned long mask[MOST_NODES / WORD_BITS] = {0};
    if (syscall(SYS_get_mempolicy, NULL, mask, MASK_BITS, NULL, (long)ALLOWED_NODES_FLAG) < 0) {
        if (errno == ENOSYS)
            skip("this kernel was built without NUMA");
        if (errno == EPERM)
            skip("memory policies are forbidden here. Give the container CAP_SYS_NICE");
        fail_errno("get_mempolicy");
    }
    size_t count = 0;
    for (int node = 0; node < MOST_NODES; node++)
        if (mask[node / WORD_BITS] >> node % WORD_BITS & 1)
            nodes[count++] = node;
    return count;
}

int node_of_cpu(int cpu) {
    glob_t found;
    if (glob(formatted("/sys/devices/system/cpu/cpu%d/node[0-9]*", cpu), 0, NULL, &found) != 0)
        skip("/sys does not tell which node CPU %d is on", cpu);
    int node = atoi(strrchr(found.gl_pathv[0], '/') + strlen("/node"));
    globfree(&found);
    return node;
}

static size_t add_if_node_is_new(int *cpus, size_t count, bool *seen, int cpu) {
    int node = node_of_cpu(cpu);
    if (!seen[node])
        cpus[count++] = cpu;
    seen[node] = true;
    return count;
}

size_t cpu_of_each_node(int cpus[MOST_NODES]) {
    bool seen[MOST_NODES] = {0};
    size_t count = 0;
    for (size_t i = 0; i < measuring_cpu_count(); i++)
        count = add_if_node_is_new(cpus, count, seen, measuring_cpu(i));
    cpu_set_t started_on; // a round is pinned, and its supervisor is not
    CHECK(sched_getaffinity(getppid(), sizeof started_on, &started_on));
    for (int cpu = CPU_SETSIZE; cpu-- > 0;) // a node's first CPUs get most of the system's work
        if (CPU_ISSET((size_t)cpu, &started_on))
            count = add_if_node_is_new(cpus, count, seen, cpu);
    return count;
}

void prefer_node(const Pages *pages, int node) {
    unsigned long mask[MOST_NODES / WORD_BITS] = {0};
    mask[node / WORD_BITS] = 1UL << node % WORD_BITS;
    CHECK(syscall(SYS_mbind, pages->start, pages->size_bytes, (long)PREFERRED_POLICY, mask,
                  MASK_BITS, 0L));
}

typedef struct {
    const Pages *pages;
    const char *label;
    uint64_t base_pages;
} Census;

// A line is a mapping's address and then fields, such as N1=512 for its pages on node 1.
static void count_pages(char *line, void *state) {
    Census *census = state;
    uintptr_t offset = strtoull(line, NULL, 16) - (uintptr_t)census->pages->start;
    const char *field = strstr(line, census->label);
    if (field && offset < census->pages->size_bytes)
        census->base_pages += strtoull(field + strlen(census->label), NULL, 10);
}

uint64_t bytes_on_node(const Pages *pages, int node) {
    Census census = {pages, formatted(" N%d=", node), 0};
    each_line("/proc/self/numa_maps", count_pages, &census);
    return census.base_pages * page_bytes();
}

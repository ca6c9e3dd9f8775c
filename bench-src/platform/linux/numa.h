// NUMA nodes, by the kernel's numbers, which may have gaps. A node may lack CPUs or memory.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "platform/pages.h"

enum { MOST_NODES = 1024 };

// Those whose memory this process may use, in order. Skips if the kernel will not say.
size_t memory_nodes(int nodes[MOST_NODES]);
int node_of_cpu(int cpu);
// One CPU of each node that has any for us: a measuring CPU, or else one that the run was started
// on. Isolated CPUs are usually all on one node.
size_t cpu_of_each_node(int cpus[MOST_NODES]);

// Only a preference: binding to a full node would call the OOM killer. See bytes_on_node().
void prefer_node(const Pages *pages, int node);
uint64_t bytes_on_node(const Pages *pages, int node);

// Dependent loads through one node's RAM, from a CPU of each node in turn. The nodes are the host's
// to tell, so a series gives a sample for each pair.
#include "harness/bench.h"
#include "platform/linux/numa.h"
#include "platform/linux/ram_cycle.h"

enum { SHORTEST_WALK_NS = 2000000 };

static void walk_node(const Series *series, int node, const int *cpus, size_t cpu_count) {
    pin_to(measuring_cpu(0));
    Pages pages = map_for(series);
    prefer_node(&pages, node);
    RamCycle ram = link_ram(pages);
    uint64_t budget_ns = series_budget_ns(series) / cpu_count;
    budget_ns = budget_ns > SHORTEST_WALK_NS ? budget_ns : SHORTEST_WALK_NS;
    for (size_t i = 0; i < cpu_count; i++) {
        pin_to(cpus[i]);
        core_clock_hz(budget_ns / 2); // lets an idle core speed up
        time_body(chase, &ram.cycle.first, budget_ns);
        sample_ram(series, &ram);
        sample_count("bytes_on_node", bytes_on_node(&pages, node));
        sample_count("memory_node", (uint64_t)node);
        sample_count("cpu_node", (uint64_t)node_of_cpu(current_cpu()));
        sample_emit();
    }
    unmap_pages(&pages);
}

static void measure(const Series *series) {
    int nodes[MOST_NODES], cpus[MOST_NODES];
    size_t most = series_number_in(series, "most_nodes", 1, MOST_NODES);
    size_t node_count = memory_nodes(nodes), cpu_count = cpu_of_each_node(cpus), own = 0;
    for (size_t i = 0; i < node_count; i++)
        own = nodes[i] == node_of_cpu(cpus[0]) ? i : own;
    // Of too many, the measuring CPUs' own and others at even steps, which reaches every socket.
    size_t taken = node_count < most ? node_count : most;
    for (size_t i = 0; i < taken; i++)
        walk_node(series, nodes[(own + i * node_count / taken) % node_count], cpus, cpu_count);
}

EXPERIMENT(memory_numa, .summary = "One dependent load from each node's RAM, by each node's CPU",
           .example = "most_nodes=16 size=268435456 pages=huge",
           .options = "cache=", .measure = measure)

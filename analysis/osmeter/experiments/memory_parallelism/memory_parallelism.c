// Several chains of dependent loads through RAM at once. No chain waits for another, so a step of
// them all takes no longer than a step of one, until the core can keep no more loads in flight.
#include <string.h>

#include "harness/bench.h"
#include "platform/linux/ram_cycle.h"

typedef struct {
    void **at[WAYPOINTS];
    uint64_t steps[WAYPOINTS];
    size_t chains, next;
} Walk;

// Each batch takes the next places in turn. All then move at one pace, and none comes upon lines
// that the one ahead has just brought into a cache.
static void step_chains(void *state, uint64_t steps) {
    Walk *walk = state;
    void **at[WAYPOINTS];
    size_t chains = walk->chains;
    for (size_t i = 0; i < chains; i++)
        at[i] = walk->at[(walk->next + i) % WAYPOINTS];
    for (uint64_t step = 0; step < steps; step++)
#pragma GCC unroll 8 // so that more of the core's window of instructions holds loads
        for (size_t i = 0; i < chains; i++)
            at[i] = *(void *volatile *)at[i];
    for (size_t i = 0; i < chains; i++, walk->next = (walk->next + 1) % WAYPOINTS) {
        walk->at[walk->next] = at[i];
        walk->steps[walk->next] += steps;
    }
}

// Follows the pointers again, untimed. Returns the loads of the chains that end where they did.
static uint64_t retrace(void **from[WAYPOINTS], const Walk *walk) {
    for (uint64_t step = 0, moved = 1; moved; step++) {
        moved = 0;
        for (size_t i = 0; i < WAYPOINTS; i++)
            if (step < walk->steps[i]) {
                from[i] = *from[i];
                moved++;
            }
    }
    uint64_t loads = 0;
    for (size_t i = 0; i < WAYPOINTS; i++)
        loads += from[i] == walk->at[i] ? walk->steps[i] : 0;
    return loads;
}

static void measure(const Series *series) {
    Walk walk = {.chains = series_number_in(series, "chains", 1, WAYPOINTS)};
    RamCycle *ram = ram_of_round(series);
    sample_ram(series, ram);
    memcpy(walk.at, ram->cycle.waypoints, sizeof walk.at);
    time_body(step_chains, &walk, series_budget_ns(series));
    sample_count("retraced_steps", retrace(ram->cycle.waypoints, &walk) / walk.chains);
}

EXPERIMENT(memory_parallelism, .summary = "One load of each of several chains through RAM",
           .example = "chains=16 size=268435456 pages=huge",
           .options = "cache=", .measure = measure)

// Timing of what cannot simply be repeated, such as a page's first touch: each event is timed
// alone.
#pragma once

#include <stdint.h>

typedef struct {
    void (*before)(void *state); // optional, and not timed
    void (*timed)(void *state);
    void (*after)(void *state); // likewise
    uint64_t operations;        // in one event; 1 if left out
} Event;

// Repeats the event for about budget_ns, all three parts counted. The first only warms up. Records:
//   ns           one operation, from the mean of the middle half of the events. Like a median it
//                sheds those that were interrupted, but it is finer than the clock's tick
//   count        operations timed, with the minor_faults and major_faults that they took
//   total_count  operations made
void time_events(Event event, void *state, uint64_t budget_ns);

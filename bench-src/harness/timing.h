// Timing by the monotonic clock. A timed body holds its own loop, so that one call costs nothing.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <time.h>

typedef void Body(void *state, uint64_t count);

uint64_t clock_ns(clockid_t clock);
uint64_t monotonic_ns(void);
// What one reading of the clock adds to an interval. Subtract it from a single event's time.
double clock_overhead_ns(void);

// Warms the body up, and finds a count for which one call lasts about batch_ns.
uint64_t calibrate(Body *body, void *state, uint64_t batch_ns);

// Times the body in equal batches for about budget_ns, and records in the sample:
//   ns           one operation, in the median batch, so a batch that was interrupted drops out
//   quickest_ns  the same in the quickest batch: it shows what is possible, not what is usual
//   count        operations timed, and elapsed_ns, their total time
//   total_count  operations made, calibration included
// and what sample_usage() records, for the timed region.
void time_body(Body *body, void *state, uint64_t budget_ns);
// The same, alternating with batches of a matched baseline, which adds baseline_ns.
void time_against(Body *body, Body *baseline, void *state, uint64_t budget_ns);

// The value below which the given share of the values lies. Sorts them.
double quantile(double *values, size_t count, double share);

// The core's clock now, from a chain of adds that take one cycle each.
double core_clock_hz(uint64_t budget_ns);

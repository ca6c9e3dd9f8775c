// The raw values of one series in one round. The harness writes them out when measure() returns.
#pragma once

#include <stdint.h>

#include "harness/series.h"

void sample_count(const char *name, uint64_t value);
void sample_real(const char *name, double value);
void sample_text(const char *name, const char *value);
// A count that rests on current_cpu(). It is left out where tasks cannot be pinned.
void sample_placement(const char *name, uint64_t value);
// Writes the values so far, if any, for a series that gives several samples in one round.
void sample_emit(void);

// For the harness: names the series that later records belong to. NULL ends that.
void sample_begin(const Series *series, uint64_t round);
const Series *sample_series(void);
uint64_t sample_round(void);
void sample_emit_problem(const char *type, const char *reason);

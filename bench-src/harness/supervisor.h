// Runs one plan's rounds: a header, a fresh process and an audit for each round, an end record.
// Settings: experiment, pass, seed, deadline_s. A series that is skipped or fails is not tried
// again.
#pragma once

#include "harness/plan.h"

typedef struct Supervisor Supervisor;

// The records of this plan will go to `output_fd`.
Supervisor *supervisor_begin(const Plan *plan, int output_fd);
// Measures the series that are `wanted`, by index, in shuffled order, and within `limit_ns` as well
// as the plan's own deadline. Returns the time taken, pauses aside: 0 if none was left to measure.
uint64_t supervisor_run_round(Supervisor *self, uint64_t round, const bool *wanted,
                              uint64_t limit_ns);
// Sleeps until that time by the monotonic clock, or until a signal asks us to stop.
void supervisor_sleep_until(uint64_t time_ns);
// A signal or bad usage has ended the rounds of all plans.
bool supervisor_must_stop(void);
// Cleans up. The end record is left out if the rounds were cut short.
void supervisor_end(Supervisor *self);
// Once all have ended.
int supervisor_exit_status(void);

// The seconds that the plan's own rounds may take, pauses aside.
uint64_t plan_deadline_s(void);

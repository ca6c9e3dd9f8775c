// Runs a plan: a header, a fresh process and an audit for each round, an end record.
// Settings: experiment, rounds, first_round, pass, seed, deadline_s.
// A series with per_pass=N runs in the first N rounds only. One that is skipped or fails is not
// tried again.
#pragma once

#include "harness/plan.h"

// Returns the exit status.
int supervise(const Plan *plan);
// The seconds that the whole plan may take, pauses aside.
uint64_t plan_deadline_s(void);

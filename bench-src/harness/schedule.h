// Interleaves the rounds of several plans, so that each is spread over the time of them all. The
// output is each plan's records in turn, from its header to its end.
//
// A plan's settings:
//   rounds       of all its series; one with per_pass=N is in only the first N of them
//   visits       further rounds, at most, of only the series with often=1
//                In a plan with rounds, a series with visits=N takes up to N of them for
//                itself. Such series have twice visit_ms between them
//   visit_ms     for the often series' together; visits are left out, evenly, to keep within it
//   first_round  the number of the first; rounds and visits are numbered together
// The first plan's, for all:
//   spread_ms         the least time over which the rounds are spread, by sleeping between them
//   pass_deadline_s   the time that they may take, pauses and sleep aside
#pragma once

#include "harness/plan.h"

// Returns the exit status.
int run_plans(const Plan *first);

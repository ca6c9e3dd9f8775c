// A plan is one pass of one experiment, as flat text:
//   osmeter-plan 1
//   set experiment=syscall      one setting to a line; its value may hold spaces
//   series call=getppid ms=5
#pragma once

#include "harness/experiment.h"
#include "harness/series.h"

enum { MAX_SERIES = 2048 };

typedef struct {
    size_t count;
    Series *series;
} Plan;

// Reads a plan to its end. Its settings go into settings(), unless they are there already.
Plan plan_read(int fd);
// Writes the settings and the series, for a round to read.
void plan_write(const Plan *plan, int fd);

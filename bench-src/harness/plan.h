// A plan is one pass of one experiment, as flat text:
//   osmeter-plan 1
//   set experiment=syscall      one setting to a line; its value may hold spaces
//   series call=getppid ms=5
// Several plans may follow one another in a file, each with its own first line and settings.
#pragma once

#include "harness/experiment.h"
#include "harness/series.h"

enum { MAX_SERIES = 2048, MAX_PLANS = 128 };

typedef struct Plan {
    Series settings;
    size_t count;
    Series *series;
    struct Plan *next;
} Plan;

// Reads to the end of the file, and returns the first plan. What is in settings() already takes
// the place of a plan's own setting.
Plan *plan_read(int fd);
// Writes this plan alone, for a round to read.
void plan_write(const Plan *plan, int fd);

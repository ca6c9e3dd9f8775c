// Takes a kit's steps, each in a benchmark process of its own, and shows how far it is.
#pragma once

#include <stdbool.h>

#include "kit/files.h"
#include "kit/fit.h"

typedef struct {
    Content records; // of the steps that were finished
    bool failed;     // a series, or a whole step
    int write_error; // that of the results file, or 0
} Measured;

// Each step is added to the results as it ends. A stop request ends it early.
Measured take_steps(const Kit *kit, const Fitted *series, const char *tools_folder);

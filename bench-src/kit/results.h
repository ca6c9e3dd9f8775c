// The one file that a kit brings back: JSON Lines, in which the benchmark's own records stand as
// it wrote them. Any first part of it can be imported. analysis/osmeter/kit/records.py reads it.
#pragma once

#include <stdbool.h>

#include "kit/files.h"
#include "kit/fit.h"

void results_open(const char *path);
// The kit, the settings, the machine and the series.
void results_begin(const Kit *kit, const Machine *machine, const Fitted *series,
                   const char *data_folder);
// The tools' outputs, which are taken out of their folder, and then the records.
void results_add_step(const char *tools_folder, Content records);
void results_add_problem(const char *text);
void results_end(void);
// False, with errno, unless all so far has been written.
bool results_flush(void);

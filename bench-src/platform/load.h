// Who had the CPUs that one series ran on. Work on any other CPU is not its concern.
#pragma once

#include "harness/series.h"

void load_begin(void);
// Writes the record of the time since load_begin().
void load_write(uint64_t round, const Series *series);

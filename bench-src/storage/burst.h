// A cloud volume saves up the reads that it was not asked for, a second's worth or so, and then
// serves them at full speed. A brief visit to an idle disk would meet only that burst, and none of
// the waits that follow it.
#pragma once

#include <stdbool.h>

// Reads a small file of the data folder until the disk is as slow as it is when kept busy. That
// takes a second the first time, and a moment where there is no burst. Only plans with visits do.
void use_up_burst(void);
// Whether that has often found one, in this plan.
bool disk_has_bursts(void);

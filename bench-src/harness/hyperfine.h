// hyperfine's figure for starting a program, without its own launcher's share.
#pragma once

#include "harness/series.h"

enum { WARM_UP_STARTS = 3, STARTS_IN_A_COMMAND = 8 };

// `command` is a subcommand of this binary that takes a count, and starts the program that often.
// hyperfine times it with two counts, whose difference the sample gets as `starts`.
void hyperfine_time_starts(const Series *series, const char *command);

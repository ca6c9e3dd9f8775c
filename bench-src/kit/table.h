// The medians that a kit prints. Intervals and checks are left to `osmeter import`.
#pragma once

#include "kit/fit.h"

// `records` are the benchmark's, as it wrote them. They are cut into lines in place.
void print_table(const Kit *kit, const Fitted *series, char *records);

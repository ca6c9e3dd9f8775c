// Numbers in the text files of /proc and /sys.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The number after `label`, on the first line that begins with it. "" reads the first line.
// False if the file or the line is missing, which varies with the kernel and the container.
bool read_labelled_number(const char *path, const char *label, uint64_t *number);
// Hands over each line. A container may hide the file, which then has none.
void each_line(const char *path, void (*read_line)(char *line, void *state), void *state);

// One-line files in the data folder. Unlike shared_set()'s values, they last from one pass to the
// next.
#pragma once

void state_file_write(const char *name, const char *line);
const char *state_file_read(const char *name); // NULL if there is none
